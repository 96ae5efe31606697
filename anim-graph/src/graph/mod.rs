mod advance;
mod clocks;
mod direct;
mod glide;
mod heights;
mod inspect;
mod node;
mod ranges;
#[cfg(feature = "graph-files")]
mod reload;
#[cfg(feature = "serde")]
mod saved;
mod size;
mod walk;
mod wiring;

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

pub(crate) use advance::{Timekeeper, checked_step};
use anim_core::Skin;
pub use direct::SyncMode;
pub(crate) use direct::{Direction, parameters_of};
use glide::Running;
pub(crate) use node::{Node, Nodes};
pub(crate) use ranges::{Fate, OpenRange};
pub(crate) use size::spilled_bytes;
use smallvec::SmallVec;
use thin_vec::ThinVec;

use crate::controller::type_name;
use crate::controllers::AnyController;
use crate::evaluator::LastRoutine;
use crate::handle::NodeKey;
use crate::{AnyHandle, Controller, GraphError, Handle, SkinController};

/// One character with its attachments: an arena of controllers, on one or several skeletons.
///
/// A graph is plain data, so a clone is a spawn or a snapshot, and `clone_from` is a rollback. It refuses any edit
/// that would leave it unable to evaluate, and is unchanged when it refuses.
///
/// `graph[handle]` panics on a bad handle; [`get`](Self::get) returns the error. Change a controller through its
/// methods: `mem::swap` with another graph's goes round the checks, and can make evaluation panic.
#[derive(Debug, Default)]
pub struct Graph {
    nodes: Nodes,
    /// Where `advance` starts, in the order that they were added.
    outputs: SmallVec<[NodeKey; 2]>,
    /// A hash of the outputs' skins, by which a crowd groups graphs.
    skins_key: u64,
    last_serial: u32,
    is_clean: bool,
    open_ranges: ThinVec<OpenRange>,
    /// Not part of its state: it only makes most steps faster.
    running: Running,
    /// Nor is this, by which a crowd brings like graphs together.
    pub(crate) last_routine: LastRoutine,
    names: Option<Arc<BTreeMap<NodeKey, Box<str>>>>,
    direction: Option<Box<Direction>>,
    /// Scratch space and the last step's events, once the graph has advanced outside a crowd. Not part of its state.
    timekeeper: Option<Box<Timekeeper>>,
}

impl Graph {
    /// The most controllers on any path from an output down to a clip.
    pub const DEPTH_LIMIT: usize = 256;

    /// An empty graph.
    pub fn new() -> Self {
        Self::default()
    }

    /// The controller behind `handle`.
    #[inline]
    pub fn get<C: Controller>(&self, handle: Handle<C>) -> Result<&C, GraphError> {
        let controller = &self.node(handle.any())?.controller;
        controller.downcast_ref().ok_or_else(|| wrong_type::<C>(controller.kind()))
    }

    /// The controller behind `handle`, to set its parameters. The graph becomes dirty.
    #[inline]
    pub fn get_mut<C: Controller>(&mut self, handle: Handle<C>) -> Result<&mut C, GraphError> {
        self.get(handle)?;
        self.is_clean = false;
        self.nodes[handle.key].controller.downcast_mut().ok_or(GraphError::UnknownHandle)
    }

    pub(crate) fn controller_mut(&mut self, handle: AnyHandle) -> Result<&mut AnyController, GraphError> {
        let key = self.key(handle)?;
        self.is_clean = false;
        Ok(&mut self.nodes[key].controller)
    }

    /// Tells every IK and override controller where the character is, for targets and ground that are in the world. A
    /// [`SkinnedNode`](crate::SkinnedNode) does this itself. If `world` has no inverse, they keep the last that had one.
    pub fn set_world(&mut self, world: anim_core::JointMatrix) {
        self.nodes.values_mut().for_each(|node| self.is_clean &= !node.controller.set_world(world));
    }

    /// Whether `handle` is one of this graph's.
    pub fn contains(&self, handle: impl Into<AnyHandle>) -> bool {
        self.node(handle.into()).is_ok()
    }

    /// `handle` with its type.
    pub fn downcast<C: Controller>(&self, handle: AnyHandle) -> Result<Handle<C>, GraphError> {
        let typed = Handle::new(handle.key, handle.stamp);
        self.get(typed).map(|_| typed)
    }

    /// Whether its poses may have changed since [`mark_clean`](Self::mark_clean). A new or restored graph is dirty.
    #[inline]
    pub fn is_dirty(&self) -> bool {
        !self.is_clean
    }

    /// For an owner that keeps results: says that they are up to date. A crowd and a `SkinnedNode` do this themselves.
    #[inline]
    pub fn mark_clean(&mut self) {
        self.is_clean = true;
    }

    #[inline]
    pub(crate) fn mark_dirty(&mut self) {
        self.is_clean = false;
    }

    /// The skin of each [`SkinController`], in the order that they were added.
    pub fn skins(&self) -> impl Iterator<Item = &Arc<Skin>> {
        self.skin_nodes().map(|(_, skin)| skin)
    }

    /// How many matrices the palettes of all its skins come to.
    pub fn palette_len(&self) -> usize {
        self.skins().map(|skin| skin.joints().len()).sum()
    }

    #[inline]
    pub(crate) fn skin_nodes(&self) -> impl Iterator<Item = (NodeKey, &Arc<Skin>)> {
        let skin = |&key| Some((key, self.nodes[key].controller.downcast_ref::<SkinController>()?.skin()));
        self.outputs.iter().filter_map(skin)
    }

    #[inline]
    pub(crate) fn skins_key(&self) -> u64 {
        self.skins_key
    }

    #[inline]
    pub(crate) fn nodes(&self) -> &Nodes {
        &self.nodes
    }

    /// Where in memory its first controller is. The others follow it.
    pub(crate) fn address(&self) -> usize {
        self.nodes.values().next().map_or(0, |node| std::ptr::from_ref(node).addr())
    }

    #[inline]
    pub(crate) fn node(&self, handle: AnyHandle) -> Result<&Node, GraphError> {
        self.nodes.get(handle.key).filter(|node| node.info.stamp == handle.stamp).ok_or(GraphError::UnknownHandle)
    }

    #[inline]
    pub(crate) fn key(&self, handle: AnyHandle) -> Result<NodeKey, GraphError> {
        self.node(handle).map(|_| handle.key)
    }

    #[inline]
    pub(crate) fn handle(&self, key: NodeKey) -> AnyHandle {
        Handle::new(key, self.nodes[key].info.stamp)
    }
}

fn wrong_type<C>(found: &'static str) -> GraphError {
    GraphError::WrongType { expected: type_name::<C>(), found }
}

impl Clone for Graph {
    fn clone(&self) -> Self {
        Self {
            nodes: self.nodes.clone(),
            outputs: self.outputs.clone(),
            open_ranges: self.open_ranges.clone(),
            names: self.names.clone(),
            direction: self.direction.clone(),
            is_clean: false,
            running: self.running.clone(),
            last_routine: LastRoutine::default(),
            timekeeper: None,
            ..*self
        }
    }

    /// Restores a snapshot into the memory that the graph already has.
    fn clone_from(&mut self, source: &Self) {
        self.nodes.clone_from(&source.nodes);
        self.outputs.clone_from(&source.outputs);
        self.open_ranges.clear();
        self.open_ranges.extend_from_slice(&source.open_ranges);
        self.names.clone_from(&source.names);
        match (&mut self.direction, &source.direction) {
            (Some(mine), Some(theirs)) => mine.restore(theirs),
            (mine, theirs) => mine.clone_from(theirs),
        }
        (self.skins_key, self.last_serial, self.is_clean) = (source.skins_key, source.last_serial, false);
        self.running.clone_from(&source.running);
        if let Some(timekeeper) = &mut self.timekeeper {
            timekeeper.events.clear();
        }
    }
}

impl<C: Controller> Index<Handle<C>> for Graph {
    type Output = C;

    #[inline]
    #[track_caller]
    fn index(&self, handle: Handle<C>) -> &C {
        or_panic(self.get(handle))
    }
}

impl<C: Controller> IndexMut<Handle<C>> for Graph {
    #[inline]
    #[track_caller]
    fn index_mut(&mut self, handle: Handle<C>) -> &mut C {
        or_panic(self.get_mut(handle))
    }
}

#[inline]
#[track_caller]
pub(crate) fn or_panic<T>(result: Result<T, GraphError>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}
