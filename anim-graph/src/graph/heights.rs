//! Keeps every node higher than its inputs and lower than the depth limit, which is also what rules out cycles.
//!
//! Heights are upper bounds: cutting an edge lowers nothing. So once a reference has pointed at a target, pointing at
//! it again costs one comparison.

use smallvec::SmallVec;

use super::{Node, Nodes};
use crate::handle::NodeKey;
use crate::{Graph, WiringError};

const LIMIT: u16 = Graph::DEPTH_LIMIT as u16;
const UNVISITED: u16 = 0;
const VISITING: u16 = u16::MAX;

/// New heights, by key index, for a graph in which one node may have extra inputs.
struct Survey<'a> {
    nodes: &'a Nodes,
    extra: Option<(NodeKey, &'a [NodeKey])>,
    /// With this, no node is lowered, and those no higher than it are not looked at.
    floor: Option<u16>,
    heights: &'a mut [u16],
}

impl Graph {
    pub(super) fn height_for_new_node(&mut self, inputs: &[NodeKey]) -> Result<u16, WiringError> {
        if self.height_above(inputs) > LIMIT {
            self.settle_heights()?;
        }
        Some(self.height_above(inputs)).filter(|&height| height <= LIMIT).ok_or(WiringError::TooDeep)
    }

    /// Makes the heights right for `key` to gain `inputs`, unless that would close a cycle or pass the limit.
    #[inline]
    pub(super) fn raise_above(&mut self, key: NodeKey, inputs: &[NodeKey]) -> Result<(), WiringError> {
        let height = self.nodes[key].info.height;
        if self.height_above(inputs) <= height {
            return Ok(());
        }
        // Only what is higher than `key` can be above it. If that seems too deep, the bounds may just be loose.
        match self.survey(Some((key, inputs)), Some(height)) {
            Err(WiringError::TooDeep) => self.survey(Some((key, inputs)), None),
            result => result,
        }
    }

    /// Sets the least heights that are right.
    pub(super) fn settle_heights(&mut self) -> Result<(), WiringError> {
        self.survey(None, None)
    }

    #[inline]
    fn height_above(&self, inputs: &[NodeKey]) -> u16 {
        inputs.iter().map(|&input| self.nodes[input].info.height).max().unwrap_or(0) + 1
    }

    fn survey(&mut self, extra: Option<(NodeKey, &[NodeKey])>, floor: Option<u16>) -> Result<(), WiringError> {
        let mut heights = SmallVec::<[u16; 256]>::new();
        heights.resize(self.nodes.capacity() + 1, UNVISITED);
        let mut survey = Survey { nodes: &self.nodes, extra, floor, heights: &mut heights };
        // The changed node goes first, so that a long cycle is reported as a cycle and not as depth.
        if let Some((key, _)) = extra {
            survey.measure(key, &self.nodes[key], 0)?;
        }
        for (key, node) in &self.nodes {
            survey.height(key, node, 0)?;
        }
        for (key, node) in self.nodes.iter_mut().filter(|(key, _)| heights[key.index()] != UNVISITED) {
            node.info.height = heights[key.index()];
        }
        Ok(())
    }
}

impl Survey<'_> {
    #[inline(always)]
    fn height(&mut self, key: NodeKey, node: &Node, depth: u16) -> Result<u16, WiringError> {
        match self.heights[key.index()] {
            UNVISITED if self.floor.is_some_and(|floor| node.info.height <= floor) => Ok(node.info.height),
            UNVISITED => self.measure(key, node, depth),
            VISITING => Err(WiringError::Cycle),
            height => Ok(height),
        }
    }

    fn measure(&mut self, key: NodeKey, node: &Node, depth: u16) -> Result<u16, WiringError> {
        if depth > LIMIT {
            return Err(WiringError::TooDeep);
        }
        self.heights[key.index()] = VISITING;
        let extra = self.extra.filter(|&(changed, _)| changed == key).map_or(&[][..], |(_, inputs)| inputs);
        let mut height = self.floor.map_or(1, |_| node.info.height);
        for inputs in [extra, &node.inputs] {
            for &input in inputs {
                height = height.max(self.height(input, &self.nodes[input], depth + 1)? + 1);
            }
        }
        self.heights[key.index()] = height;
        if height <= LIMIT { Ok(height) } else { Err(WiringError::TooDeep) }
    }
}
