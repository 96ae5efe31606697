//! Keeps every node higher than its inputs and lower than the depth limit, which is also what rules out cycles.
//!
//! Heights are upper bounds: cutting an edge lowers nothing. So once a reference has pointed at a target, pointing at
//! it again costs one comparison.

use smallvec::SmallVec;

use super::Nodes;
use crate::handle::NodeKey;
use crate::{Graph, WiringError};

const LIMIT: u16 = Graph::DEPTH_LIMIT as u16;
const UNVISITED: u16 = 0;
const VISITING: u16 = u16::MAX;

/// Heights being worked out afresh, by key index, as if one node had other inputs.
struct Survey<'a> {
    nodes: &'a Nodes,
    change: Option<(NodeKey, &'a [NodeKey])>,
    heights: SmallVec<[u16; 256]>,
}

impl Graph {
    pub(super) fn height_for_new_node(&mut self, inputs: &[NodeKey]) -> Result<u16, WiringError> {
        if self.height_above(inputs) > LIMIT {
            self.survey_heights(None)?;
        }
        Some(self.height_above(inputs)).filter(|&height| height <= LIMIT).ok_or(WiringError::TooDeep)
    }

    /// Makes the heights right for `key` to gain `inputs`, unless that would close a cycle or pass the limit.
    #[inline]
    pub(super) fn raise_above(&mut self, key: NodeKey, inputs: &[NodeKey]) -> Result<(), WiringError> {
        if self.height_above(inputs) <= self.nodes[key].info.height {
            return Ok(());
        }
        self.survey_heights(Some((key, inputs)))
    }

    #[inline]
    fn height_above(&self, inputs: &[NodeKey]) -> u16 {
        inputs.iter().map(|&input| self.nodes[input].info.height).max().unwrap_or(0) + 1
    }

    /// Sets the least heights that would be right if a node also had some extra inputs.
    pub(super) fn survey_heights(&mut self, extra: Option<(NodeKey, &[NodeKey])>) -> Result<(), WiringError> {
        let heights = SmallVec::from_elem(UNVISITED, self.nodes.keys().last().map_or(0, |key| key.index() + 1));
        let mut survey = Survey { nodes: &self.nodes, change: extra, heights };
        // The changed node goes first, so that a long cycle is reported as a cycle and not as depth.
        for key in extra.map(|(key, _)| key).into_iter().chain(self.nodes.keys()) {
            survey.height(key, 0)?;
        }
        let heights = survey.heights;
        self.nodes.iter_mut().for_each(|(key, node)| node.info.height = heights[key.index()]);
        Ok(())
    }
}

impl Survey<'_> {
    #[inline]
    fn height(&mut self, key: NodeKey, depth: u16) -> Result<u16, WiringError> {
        match self.heights[key.index()] {
            UNVISITED => self.measure(key, depth),
            VISITING => Err(WiringError::Cycle),
            height => Ok(height),
        }
    }

    fn measure(&mut self, key: NodeKey, depth: u16) -> Result<u16, WiringError> {
        if depth > LIMIT {
            return Err(WiringError::TooDeep);
        }
        self.heights[key.index()] = VISITING;
        let extra = self.change.filter(|&(changed, _)| changed == key).map_or(&[][..], |(_, inputs)| inputs);
        let mut height = 1;
        for inputs in [extra, &self.nodes[key].inputs] {
            for &input in inputs {
                height = height.max(self.height(input, depth + 1)? + 1);
            }
        }
        self.heights[key.index()] = height;
        if height <= LIMIT { Ok(height) } else { Err(WiringError::TooDeep) }
    }
}
