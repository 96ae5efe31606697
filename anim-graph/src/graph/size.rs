use smallvec::{Array, SmallVec};

use crate::Graph;
use crate::graph::{Node, OpenRange};

pub(crate) fn spilled_bytes<A: Array>(list: &SmallVec<A>) -> usize {
    if list.spilled() { list.capacity() * size_of::<A::Item>() } else { 0 }
}

impl Graph {
    /// The memory that it holds besides its own size, apart from what clones share.
    pub(crate) fn heap_bytes(&self) -> usize {
        // The arena has a version beside each node, and one slot that it never uses.
        (self.nodes.capacity() + 1) * size_of::<(Node, u32)>()
            + self.nodes.values().map(|node| spilled_bytes(&node.inputs) + node.controller.heap_bytes()).sum::<usize>()
            + self.direction_bytes()
            + spilled_bytes(&self.outputs)
            + self.running.heap_bytes()
            + self.open_ranges.capacity() * size_of::<OpenRange>()
    }
}
