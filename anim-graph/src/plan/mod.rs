mod op;
mod recorder;

use anim_core::PoseKind;
pub use op::{Op, SlotIndex};
pub use recorder::Recorder;

use crate::graph::Nodes;
use crate::handle::NodeKey;
use crate::{AnyHandle, Controller, Graph, GraphError};

/// A flat list of pose operations: what a graph comes to at one moment, with branches of no weight left out and a
/// shared input done once. It borrows the graph's assets, and can be recorded again without allocating.
#[derive(Debug, Default)]
pub struct Plan<'a> {
    ops: Vec<Op<'a>>,
    slot_count: u32,
    /// For each kind of pose, a bit for each of the first slots that is free again. Slots are not shared between
    /// kinds, so that each keeps the blocks that no clip changes.
    free: [u64; 2],
    /// For each shared controller, the last recording that reached it and the slot that holds its pose.
    shared: Vec<(u64, SlotIndex)>,
    recording: u64,
    /// Whether root motion is taken out of the clips' poses.
    pins_roots: bool,
}

impl<'a> Plan<'a> {
    /// Becomes the plan for every skin of `graph`, in the order that they were added.
    #[inline(always)]
    pub fn record_skins(&mut self, graph: &'a Graph) {
        self.ops.clear();
        self.append_skins(graph);
    }

    /// Adds the plan for another graph's skins, which uses the same slots afresh. They are then counted for it alone.
    #[inline(always)]
    pub(crate) fn append_skins(&mut self, graph: &'a Graph) {
        self.free_slots();
        self.pins_roots = graph.mover().is_some();
        for (key, skin) in graph.skin_nodes() {
            let node = &graph.nodes()[key];
            let slot = self.record(graph.nodes(), if node.is_shared() { key } else { node.inputs[0] });
            self.ops.push(Op::Skin { from: slot.index, skin });
            self.release(slot);
        }
    }

    /// Becomes the plan for the pose of one controller, and says which slot ends up holding it.
    #[inline]
    pub fn record_pose(&mut self, graph: &'a Graph, handle: impl Into<AnyHandle>) -> Result<SlotIndex, GraphError> {
        Ok(self.record_node(graph, graph.key(handle.into())?))
    }

    #[inline]
    pub(crate) fn record_node(&mut self, graph: &'a Graph, key: NodeKey) -> SlotIndex {
        self.clear();
        self.pins_roots = graph.mover().is_some();
        self.record(graph.nodes(), key).index
    }

    /// The operations, in the order to run them.
    #[inline]
    pub fn ops(&self) -> &[Op<'a>] {
        &self.ops
    }

    /// How many poses it works on.
    #[inline]
    pub fn slot_count(&self) -> usize {
        self.slot_count as usize
    }

    /// An empty plan that keeps this one's memory, and borrows nothing.
    #[inline(always)]
    pub(crate) fn recycle<'b>(mut self) -> Plan<'b> {
        self.clear();
        let Self { ops, slot_count, free, shared, recording, pins_roots } = self;
        // Collecting a `Vec` into one of the same layout reuses its buffer.
        Plan { ops: ops.into_iter().map_while(|_| None).collect(), slot_count, free, shared, recording, pins_roots }
    }

    #[inline(always)]
    fn clear(&mut self) {
        self.ops.clear();
        self.free_slots();
    }

    #[inline(always)]
    fn free_slots(&mut self) {
        self.free = [0; 2];
        self.slot_count = 0;
        self.recording += 1;
    }

    #[inline(always)]
    fn record(&mut self, nodes: &'a Nodes, key: NodeKey) -> Slot {
        let node = &nodes[key];
        if node.is_shared() {
            return self.record_shared(nodes, key);
        }
        let mut recorder = Recorder { plan: self, nodes, inputs: &node.inputs };
        // Half of any graph is clips, and they are worth sparing a call.
        match node.controller.lone_clip() {
            Some(clip) => clip.record(&mut recorder),
            None => node.controller.record(&mut recorder),
        }
    }

    fn record_shared(&mut self, nodes: &'a Nodes, key: NodeKey) -> Slot {
        if self.shared.len() <= key.index() {
            self.shared.resize(key.index() + 1, (0, SlotIndex(0)));
        }
        if self.shared[key.index()].0 != self.recording {
            let node = &nodes[key];
            let slot = node.controller.record(&mut Recorder { plan: self, nodes, inputs: &node.inputs });
            self.shared[key.index()] = (self.recording, slot.index);
        }
        Slot { index: self.shared[key.index()].1, kind: nodes[key].info.kind, is_shared: true }
    }

    #[inline(always)]
    fn push(&mut self, kind: PoseKind, op: impl FnOnce(SlotIndex) -> Op<'a>) -> Slot {
        let fresh = self.slot_count;
        let index = SlotIndex(match self.free[kind as usize] {
            0 => std::mem::replace(&mut self.slot_count, fresh + 1),
            free => {
                self.free[kind as usize] &= free - 1;
                free.trailing_zeros()
            }
        });
        self.ops.push(op(index));
        Slot { index, kind, is_shared: false }
    }

    /// Adds an operation that changes `base` by `layer`.
    #[inline(always)]
    fn combine(&mut self, base: Slot, layer: Slot, op: impl FnOnce(SlotIndex, SlotIndex) -> Op<'a>) -> Slot {
        let base = self.owned(base);
        self.ops.push(op(base.index, layer.index));
        self.release(layer);
        base
    }

    /// A slot with the pose of `slot` that nothing else will read.
    #[inline(always)]
    fn owned(&mut self, slot: Slot) -> Slot {
        if slot.is_shared { self.copy(&slot) } else { slot }
    }

    #[inline]
    fn copy(&mut self, slot: &Slot) -> Slot {
        self.push(slot.kind, |into| Op::Copy { into, from: slot.index })
    }

    #[inline(always)]
    fn release(&mut self, slot: Slot) {
        if !slot.is_shared {
            self.free[slot.kind as usize] |= 1_u64.unbounded_shl(slot.index.0);
        }
    }
}

/// A pose that has been planned. Passing it on uses it up, which is how a plan knows that it can reuse the memory.
#[derive(Debug)]
#[must_use]
pub struct Slot {
    index: SlotIndex,
    kind: PoseKind,
    is_shared: bool,
}
