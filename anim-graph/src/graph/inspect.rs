//! What tools and debuggers ask of a graph.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use anim_core::{Channels, PoseKind, Skeleton, find_name};
use slotmap::SecondaryMap;

use super::Node;
use super::walk::{Looking, Waiting, Walk};
use crate::handle::NodeKey;
use crate::state_hasher::StateHasher;
use crate::{AnyHandle, Controller, Graph, GraphError, Handle};

impl Graph {
    /// Every controller, in no particular order.
    pub fn handles(&self) -> impl ExactSizeIterator<Item = AnyHandle> {
        self.nodes.keys().map(|key| self.handle(key))
    }

    /// The controllers that [`advance`](Self::advance) starts from.
    pub fn outputs(&self) -> impl ExactSizeIterator<Item = AnyHandle> {
        self.outputs.iter().map(|&key| self.handle(key))
    }

    /// A controller's inputs, in order.
    pub fn inputs<H: Into<AnyHandle>>(
        &self,
        handle: H,
    ) -> Result<impl ExactSizeIterator<Item = AnyHandle> + use<'_, H>, GraphError> {
        Ok(self.node(handle.into())?.inputs.iter().map(|&key| self.handle(key)))
    }

    /// The name of a controller's type, such as `"BlendController"`.
    pub fn kind(&self, handle: impl Into<AnyHandle>) -> Result<&'static str, GraphError> {
        Ok(self.node(handle.into())?.controller.kind())
    }

    /// The skeleton of a controller's pose.
    #[doc(alias("getHierarchy", "getSkeleton"))]
    pub fn skeleton(&self, handle: impl Into<AnyHandle>) -> Result<&Arc<Skeleton>, GraphError> {
        Ok(&self.node(handle.into())?.skeleton)
    }

    /// Whether a controller's pose is whole or additive.
    pub fn pose_kind(&self, handle: impl Into<AnyHandle>) -> Result<PoseKind, GraphError> {
        Ok(self.node(handle.into())?.info.kind)
    }

    /// The properties that a controller and those that it runs animate, as they are wired now.
    #[doc(alias = "outputChannels")]
    pub fn channels(&self, handle: impl Into<AnyHandle>) -> Result<Channels, GraphError> {
        Ok(self.channels_of(self.key(handle.into())?, &mut SecondaryMap::new()))
    }

    fn channels_of(&self, key: NodeKey, known: &mut SecondaryMap<NodeKey, Channels>) -> Channels {
        if let Some(&channels) = known.get(key) {
            return channels;
        }
        let channels = self.nodes[key]
            .controller
            .channels(self.nodes[key].timed_inputs().map(|input| self.channels_of(input, known)).collect());
        known.insert(key, channels);
        channels
    }

    /// A controller's label, if it was given one.
    pub fn name(&self, handle: impl Into<AnyHandle>) -> Result<Option<&str>, GraphError> {
        Ok(self.name_of(self.key(handle.into())?))
    }

    /// The only controller with this [label](Self::set_name), with its type.
    pub fn find<C: Controller>(&self, name: &str) -> Result<Handle<C>, GraphError> {
        self.downcast(self.find_any(name)?)
    }

    /// The only controller with this [label](Self::set_name).
    pub fn find_any(&self, name: &str) -> Result<AnyHandle, GraphError> {
        let labelled = self.names.iter().flat_map(|names| names.iter());
        let place = find_name("controller", name, labelled.clone().map(|(_, label)| &**label))?;
        labelled.map(|(&key, _)| self.handle(key)).nth(place).ok_or(GraphError::UnknownHandle)
    }

    /// Labels a controller, for tools and error messages. Clones share their labels' memory.
    pub fn set_name(&mut self, handle: impl Into<AnyHandle>, name: &str) -> Result<(), GraphError> {
        let key = self.key(handle.into())?;
        Arc::make_mut(self.names.get_or_insert_default()).insert(key, name.into());
        Ok(())
    }

    /// Each running controller and how much it counts towards the outputs, parents first.
    pub fn weights(&self) -> Vec<(AnyHandle, f32)> {
        let mut weights = Vec::new();
        let note = |key, _, weight| weights.push((self.handle(key), weight));
        Looking(&self.nodes, note).start(&self.outputs, &mut Waiting::new());
        weights
    }

    /// One of [`weights`](Self::weights), or 0 for a controller that is not running.
    pub fn weight(&self, handle: impl Into<AnyHandle>) -> Result<f32, GraphError> {
        let (wanted, mut found) = (self.key(handle.into())?, 0.0);
        let note = |key, _, weight| found = if key == wanted { weight } else { found };
        Looking(&self.nodes, note).start(&self.outputs, &mut Waiting::new());
        Ok(found)
    }

    /// A hash of all that decides the graph's poses and events. Machines that made the same calls get the same hash.
    pub fn state_hash(&self) -> u64 {
        let serial = |&key: &NodeKey| self.nodes[key].info.serial;
        let of_node = |node: &Node| {
            let mut hasher = StateHasher::default();
            (node.info.serial, node.info.reports_updates, node.info.sync).hash(&mut hasher);
            hasher.write(node.controller.kind().as_bytes());
            node.inputs.iter().map(serial).chain([0]).for_each(|input| hasher.write_u32(input));
            node.controller.hash_state(&mut hasher);
            hasher.finish()
        };
        let mut hasher = StateHasher::default();
        // A sum, because the arena's order is not part of the state.
        hasher.write_u64(self.nodes.values().map(of_node).fold(0, u64::wrapping_add));
        self.outputs.iter().map(serial).chain([0]).for_each(|output| hasher.write_u32(output));
        for range in &self.open_ranges {
            let root = range.root.map_or(0, |root| self.serial(root));
            (root, range.order()).hash(&mut hasher);
        }
        self.hash_direction(&mut hasher);
        hasher.finish()
    }

    /// What a state hash knows a controller by, since stamps differ between machines.
    pub(crate) fn serial(&self, handle: AnyHandle) -> u32 {
        self.node(handle).map_or(u32::MAX, |node| node.info.serial)
    }

    pub(super) fn name_of(&self, key: NodeKey) -> Option<&str> {
        self.names.as_ref()?.get(&key).map(AsRef::as_ref)
    }

    /// Words for an error message.
    pub(crate) fn describe(&self, key: NodeKey) -> String {
        let Node { controller, info, .. } = &self.nodes[key];
        match self.name_of(key) {
            Some(name) => format!("{} `{name}`", controller.kind()),
            None => format!("{} {}", controller.kind(), info.serial),
        }
    }
}
