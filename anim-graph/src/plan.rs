use anim_core::{Channels, Clip, Joint, Mask, Pose, PoseKind, Skeleton, Skin, Ticks};

use crate::controllers::{AnyController, Clamped};
use crate::graph::Nodes;
use crate::handle::NodeKey;
use crate::{AnyHandle, Controller, Graph, GraphError, Layer};

/// One of the poses that a [`Plan`] works on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SlotIndex(u32);

impl SlotIndex {
    /// Less than [`Plan::slot_count`].
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// One operation of a [`Plan`]. A slot has the skeleton of whatever was last sampled, loaded or copied into it.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the fields are those of the `Recorder` method of the same name")]
pub enum Op<'a> {
    Sample {
        into: SlotIndex,
        clip: &'a Clip,
        time: Ticks,
    },
    /// The pose of that kind in which nothing is keyed.
    Clear {
        into: SlotIndex,
        skeleton: &'a Skeleton,
        kind: PoseKind,
    },
    Load {
        into: SlotIndex,
        pose: &'a Pose,
        channels: Channels,
    },
    Copy {
        into: SlotIndex,
        from: SlotIndex,
    },
    Blend {
        into: SlotIndex,
        from: SlotIndex,
        weight: f32,
        mask: Option<&'a Mask>,
    },
    /// `onto` is the kind of pose in `into`.
    Add {
        onto: PoseKind,
        into: SlotIndex,
        from: SlotIndex,
        weight: f32,
        mask: Option<&'a Mask>,
    },
    /// Puts `joint` of `into` where `source` of `from` is, in model space.
    Attach {
        into: SlotIndex,
        from: SlotIndex,
        skeletons: [&'a Skeleton; 2],
        joint: Joint,
        source: Joint,
    },
    /// An output: the next palette.
    Skin {
        from: SlotIndex,
        skin: &'a Skin,
    },
}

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
}

impl<'a> Plan<'a> {
    /// Becomes the plan for every skin of `graph`, in the order that they were added.
    #[inline(always)]
    pub fn record_skins(&mut self, graph: &'a Graph) {
        self.clear();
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
        let key = graph.key(handle.into())?;
        self.clear();
        Ok(self.record(graph.nodes(), key).index)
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
    pub fn recycle<'b>(mut self) -> Plan<'b> {
        self.clear();
        let Self { ops, slot_count, free, shared, recording } = self;
        // Collecting a `Vec` into one of the same layout reuses its buffer.
        Plan { ops: ops.into_iter().map_while(|_| None).collect(), slot_count, free, shared, recording }
    }

    #[inline(always)]
    fn clear(&mut self) {
        self.ops.clear();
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
        match &node.controller {
            AnyController::Interpolator(clip) => clip.record(&mut recorder),
            other => other.record(&mut recorder),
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

    /// Adds an operation that changes `base` by `layer`. A base that others will read is copied first.
    #[inline(always)]
    fn combine(&mut self, base: Slot, layer: Slot, op: impl FnOnce(SlotIndex, SlotIndex) -> Op<'a>) -> Slot {
        let base = if base.is_shared { self.push(base.kind, |into| Op::Copy { into, from: base.index }) } else { base };
        self.ops.push(op(base.index, layer.index));
        self.release(layer);
        base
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

/// What a [`Controller`](crate::Controller) records its operations through.
pub struct Recorder<'a, 'plan> {
    plan: &'plan mut Plan<'a>,
    nodes: &'a Nodes,
    inputs: &'a [NodeKey],
}

impl<'a> Recorder<'a, '_> {
    /// How many inputs the controller has.
    #[inline]
    pub fn input_count(&self) -> usize {
        self.inputs.len()
    }

    /// The pose of input number `input`. Inputs that are not asked for cost nothing.
    #[inline(always)]
    pub fn input(&mut self, input: usize) -> Slot {
        self.plan.record(self.nodes, self.inputs[input])
    }

    /// What input number `input` gives.
    #[inline]
    pub fn signature(&self, input: usize) -> crate::Signature<'a> {
        self.nodes[self.inputs[input]].signature()
    }

    /// The pose of `clip` at `time`.
    #[inline(always)]
    pub fn sample(&mut self, clip: &'a Clip, time: Ticks) -> Slot {
        self.plan.push(clip.kind(), |into| Op::Sample { into, clip, time })
    }

    /// The rest pose, or the additive pose that adds nothing.
    pub fn clear(&mut self, skeleton: &'a Skeleton, kind: PoseKind) -> Slot {
        self.plan.push(kind, |into| Op::Clear { into, skeleton, kind })
    }

    /// The `channels` of `pose`, with the others at rest.
    pub fn load(&mut self, skeleton: &'a Skeleton, pose: &'a Pose, channels: Channels) -> Slot {
        let slot = self.clear(skeleton, PoseKind::Whole);
        self.plan.ops.push(Op::Load { into: slot.index, pose, channels });
        slot
    }

    /// Input `from` blended towards input `to` by `weight`, from 0 to 1. At either end, only one is evaluated.
    #[inline]
    pub fn blend_inputs(&mut self, from: usize, to: usize, weight: f32) -> Slot {
        if weight <= 0.0 {
            self.input(from)
        } else if weight >= 1.0 {
            self.input(to)
        } else {
            let (base, layer) = (self.input(from), self.input(to));
            self.blend(base, layer, weight, None)
        }
    }

    /// `base` moved towards `layer` by `weight`, clamped to 0 to 1, times the mask. All must be for one skeleton.
    #[inline]
    pub fn blend(&mut self, base: Slot, layer: Slot, weight: f32, mask: Option<&'a Mask>) -> Slot {
        let weight = Clamped::<1>::from(weight).into();
        self.plan.combine(base, layer, |into, from| Op::Blend { into, from, weight, mask })
    }

    /// `base` with the additive pose `delta` applied by `weight`, clamped as a [`Layer`]'s is, times the mask.
    #[inline]
    pub fn add(&mut self, base: Slot, delta: Slot, weight: f32, mask: Option<&'a Mask>) -> Slot {
        let (onto, weight) = (base.kind, Clamped::<{ Layer::WEIGHT_LIMIT }>::from(weight).into());
        self.plan.combine(base, delta, |into, from| Op::Add { onto, into, from, weight, mask })
    }

    /// `base` with `joint` put where `source` of `other` is in model space. Each joint comes with its skeleton.
    pub fn attach(
        &mut self,
        base: Slot,
        joint: (&'a Skeleton, Joint),
        other: Slot,
        source: (&'a Skeleton, Joint),
    ) -> Slot {
        let (skeletons, joint, source) = ([joint.0, source.0], joint.1, source.1);
        self.plan.combine(base, other, |into, from| Op::Attach { into, from, skeletons, joint, source })
    }
}
