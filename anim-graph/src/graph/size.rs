use crate::controllers::AnyController;
use crate::graph::Node;
use crate::handle::NodeKey;
use crate::step::OpenRange;
use crate::{Graph, Layer};

impl Graph {
    /// The memory that it holds besides its own size, apart from what clones share and a user's controllers own.
    pub(crate) fn heap_bytes(&self) -> usize {
        let spilled = |capacity: usize, is_spilled| if is_spilled { capacity * size_of::<NodeKey>() } else { 0 };
        let of_node = |node: &Node| {
            spilled(node.inputs.capacity(), node.inputs.spilled())
                + match &node.controller {
                    AnyController::Layer(layers) => {
                        layers.layer_count() * (size_of::<Layer>() - size_of::<crate::AnyHandle>())
                    }
                    AnyController::Pose(pose) => pose.pose().bytes(),
                    _ => 0,
                }
        };
        // The arena has a version beside each node, and one slot that it never uses.
        (self.nodes.capacity() + 1) * size_of::<(Node, u32)>()
            + self.nodes.values().map(of_node).sum::<usize>()
            + spilled(self.outputs.capacity(), self.outputs.spilled())
            + self.open_ranges.capacity() * size_of::<OpenRange>()
    }
}
