use std::sync::Arc;

use anim_core::{PoseKind, Skeleton};
use slotmap::SlotMap;
use smallvec::SmallVec;

use crate::Signature;
use crate::controllers::AnyController;
use crate::handle::{NodeKey, Stamp};

pub(crate) type Nodes = SlotMap<NodeKey, Node>;
pub(crate) type Edges = SmallVec<[NodeKey; 3]>;

/// A controller in a graph, with its edges.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Node {
    pub(crate) controller: AnyController,
    pub(crate) inputs: Edges,
    #[cfg_attr(feature = "serde", serde(with = "crate::saving::asset"))]
    pub(crate) skeleton: Arc<Skeleton>,
    pub(crate) info: NodeInfo,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct NodeInfo {
    pub(crate) stamp: Stamp,
    /// Its place in the order that controllers were added, from 1. Unlike its key, this survives saving.
    pub(crate) serial: u32,
    /// How many edges lead to it.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) users: u32,
    /// More than the height of any of its inputs, so an edge to a lower node cannot close a cycle.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) height: u16,
    pub(crate) kind: PoseKind,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) is_output: bool,
    pub(crate) reports_updates: bool,
}

impl Node {
    #[inline]
    pub(crate) fn signature(&self) -> Signature<'_> {
        Signature { skeleton: &self.skeleton, kind: self.info.kind }
    }

    /// The inputs that get time through it.
    pub(crate) fn running_inputs(&self) -> impl DoubleEndedIterator<Item = NodeKey> {
        let runs = |&(input, _): &(usize, _)| self.controller.input_weight(input, self.inputs.len()).is_some();
        self.inputs.iter().enumerate().filter(runs).map(|(_, &key)| key)
    }

    /// Whether a walk down from the outputs can reach it more than once.
    #[inline]
    pub(crate) fn is_shared(&self) -> bool {
        self.info.users + u32::from(self.info.is_output) > 1
    }
}

impl Clone for Node {
    fn clone(&self) -> Self {
        let inputs = Edges::from_slice(&self.inputs);
        Self { controller: self.controller.clone(), inputs, skeleton: self.skeleton.clone(), info: self.info }
    }

    fn clone_from(&mut self, source: &Self) {
        self.controller.clone_from(&source.controller);
        self.inputs.clone_from(&source.inputs);
        if !Arc::ptr_eq(&self.skeleton, &source.skeleton) {
            self.skeleton = source.skeleton.clone();
        }
        self.info = source.info;
    }
}
