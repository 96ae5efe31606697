use std::sync::Arc;

use anim_core::{PoseKind, Skeleton};
use slotmap::SlotMap;
use smallvec::SmallVec;

use crate::controllers::{AnyController, share};
use crate::handle::{NodeKey, Stamp};
use crate::{Signature, SyncMode};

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
    pub(crate) sync: SyncMode,
}

impl Node {
    #[inline]
    pub(crate) fn signature(&self) -> Signature<'_> {
        Signature { skeleton: &self.skeleton, kind: self.info.kind }
    }

    #[inline(always)]
    pub(crate) fn input_weight(&self, input: usize) -> Option<f32> {
        self.controller.input_weight(input, self.inputs.len())
    }

    /// The first input from number `from` on that it may run, so that a walk can pass over hundreds that it does not.
    #[inline(always)]
    pub(crate) fn next_input(&self, from: usize) -> Option<(usize, NodeKey)> {
        let input = self.controller.next_input(from).unwrap_or(from);
        self.inputs.get(input).map(|&key| (input, key))
    }

    /// Whether an input gets its time through it, now or once it is chosen.
    pub(crate) fn times_input(&self, input: usize) -> bool {
        self.controller.next_input(0).is_some() || self.input_weight(input).is_some()
    }

    /// The inputs that get their time through it, with those that run now first.
    pub(crate) fn timed_inputs(&self) -> impl DoubleEndedIterator<Item = NodeKey> {
        let those = |runs: bool| {
            (0..self.inputs.len())
                .filter(move |&input| self.times_input(input) && self.input_weight(input).is_some() == runs)
        };
        those(true).chain(those(false)).map(|input| self.inputs[input])
    }

    /// The input whose clock stands for this controller's.
    pub(crate) fn leading_input(&self) -> Option<NodeKey> {
        let input = match (&self.controller, self.controller.switch()) {
            (_, Some(switch)) => switch.current(),
            (AnyController::Layer(_), _) => 0,
            (AnyController::Transition(_), _) => crate::TransitionController::END,
            (other, _) => {
                let weights = (0..self.inputs.len())
                    .filter_map(|input| Some((input, other.input_weight(input, self.inputs.len())?)));
                weights.rev().max_by(|a, b| a.1.total_cmp(&b.1))?.0
            }
        };
        self.inputs.get(input).copied()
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
        share(&mut self.skeleton, &source.skeleton);
        self.info = source.info;
    }
}
