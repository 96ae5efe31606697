//! Every change to a graph's shape. Each checks all that it can refuse before it changes anything.

use std::hash::{Hash, Hasher};
use std::mem;
use std::sync::Arc;

use anim_core::{PoseKind, Skeleton};

use super::node::{Edges, Node, NodeInfo};
use crate::controllers::AnyController;
use crate::duplicate::PERMIT;
use crate::handle::{NodeKey, Stamp};
use crate::state_hasher::StateHasher;
use crate::{AnyHandle, Controller, Duplicate, Graph, GraphError, Handle, Inputs, Unwired, WiringError};

impl Graph {
    /// Adds a controller above the inputs that it names.
    #[doc(alias = "create")]
    pub fn add<C: Controller + Duplicate>(&mut self, unwired: Unwired<C>) -> Result<Handle<C>, GraphError> {
        let inputs = self.edges(&unwired.inputs)?;
        let controller = AnyController::new(unwired.controller);
        let refuse = |cause| GraphError::Wiring { controller: format!("a new {}", controller.kind()), cause };
        let height = self.height_for_new_node(&inputs).map_err(refuse)?;
        let signature = controller.signature(&self.as_inputs(&inputs)).map_err(refuse)?;

        let (skeleton, kind) = (signature.skeleton.clone(), signature.kind);
        let (stamp, is_output) = (Stamp::new(), controller.is_always_output());
        self.last_serial = self.last_serial.wrapping_add(1).max(1);
        let info = NodeInfo {
            stamp,
            serial: self.last_serial,
            users: 0,
            height,
            kind,
            is_output,
            reports_updates: false,
            sync: unwired.sync,
        };
        inputs.iter().for_each(|&input| self.nodes[input].info.users += 1);
        let key = self.nodes.insert(Node { controller, inputs, skeleton, info });
        self.note_needs(key);
        if is_output {
            self.outputs.push(key);
            self.outputs_changed();
        }
        Ok(Handle::new(key, stamp))
    }

    /// Puts another controller of the same type, with its own inputs, behind `handle`.
    ///
    /// If other controllers use it, the new one must give the same skeleton and kind of pose. Parameters stay bound,
    /// except to layers that it does not have.
    pub fn replace<C: Controller + Duplicate>(
        &mut self,
        handle: Handle<C>,
        unwired: Unwired<C>,
    ) -> Result<(), GraphError> {
        self.put(handle, unwired)?;
        if let AnyController::Layer(stack) = &self.nodes[handle.key].controller {
            let count = stack.layer_count();
            self.renumber_layers(handle.any(), |layer| (layer < count).then_some(layer));
        }
        Ok(())
    }

    /// [`replace`](Self::replace), which leaves bindings to the caller.
    fn put<C: Controller + Duplicate>(&mut self, handle: Handle<C>, unwired: Unwired<C>) -> Result<(), GraphError> {
        self.get(handle)?;
        let (key, inputs) = (handle.key, self.edges(&unwired.inputs)?);
        let controller = AnyController::new(unwired.controller);
        let change = self.check_signature(key, &controller, &inputs).map_err(|cause| self.refusal(key, cause))?;
        self.raise_above(key, &inputs).map_err(|cause| self.refusal(key, cause))?;

        inputs.iter().for_each(|&input| self.nodes[input].info.users += 1);
        let old_inputs = mem::replace(&mut self.nodes[key].inputs, inputs);
        old_inputs.iter().for_each(|&input| self.nodes[input].info.users -= 1);
        (self.nodes[key].controller, self.nodes[key].info.sync) = (controller, unwired.sync);
        self.note_needs(key);
        self.rewired(key, change);
        if self.nodes[key].info.is_output {
            self.outputs_changed();
        }
        Ok(())
    }

    /// Replaces input number `input` of a controller. The old one stays in the graph.
    #[doc(alias("setInputController", "setStartController", "setEndController"))]
    pub fn set_input(
        &mut self,
        handle: impl Into<AnyHandle>,
        input: usize,
        new: impl Into<AnyHandle>,
    ) -> Result<(), GraphError> {
        let (key, new) = (self.key(handle.into())?, self.key(new.into())?);
        self.set_edge(key, input, new).map_err(|cause| self.refusal(key, cause))
    }

    fn set_edge(&mut self, key: NodeKey, input: usize, new: NodeKey) -> Result<(), WiringError> {
        let inputs = &mut self.nodes[key].inputs;
        let missing = WiringError::UnknownInput { input, count: inputs.len() };
        let old = mem::replace(inputs.get_mut(input).ok_or(missing)?, new);
        let change = self.check_signature(key, &self.nodes[key].controller, &self.nodes[key].inputs);
        self.nodes[key].inputs[input] = old;
        let change = change?;
        self.raise_above(key, &[new])?;

        self.nodes[key].inputs[input] = new;
        self.nodes[old].info.users -= 1;
        self.nodes[new].info.users += 1;
        self.rewired(key, change);
        Ok(())
    }

    /// Replaces a controller by an edited copy, which may also have other inputs.
    pub(crate) fn edit<C: Controller + Duplicate>(
        &mut self,
        handle: Handle<C>,
        change: impl FnOnce(&mut Unwired<C>) -> Result<(), WiringError>,
    ) -> Result<(), GraphError> {
        let mut unwired =
            Unwired::new(self.get(handle)?.duplicate(PERMIT), self.inputs(handle)?).synchronized(self.sync(handle)?);
        change(&mut unwired).map_err(|cause| self.refusal(handle.key, cause))?;
        self.put(handle, unwired)
    }

    /// Removes a controller that no other uses. Its inputs stay.
    pub fn remove(&mut self, handle: impl Into<AnyHandle>) -> Result<(), GraphError> {
        let key = self.key(handle.into())?;
        if self.nodes[key].info.users > 0 {
            return Err(self.refusal(key, WiringError::InUse));
        }
        self.remove_unused(key);
        Ok(())
    }

    /// Removes a node, and puts one of its inputs in its place. That input must give the same kind of pose.
    pub(crate) fn bypass(&mut self, key: NodeKey, input: usize) {
        let Node { inputs, info, .. } = &self.nodes[key];
        let (heir, NodeInfo { users, is_output, .. }) = (inputs[input], *info);
        self.nodes
            .values_mut()
            .flat_map(|node| &mut node.inputs)
            .filter(|edge| **edge == key)
            .for_each(|edge| *edge = heir);
        self.nodes[heir].info.users += users;
        if is_output && !mem::replace(&mut self.nodes[heir].info.is_output, true) {
            self.outputs.push(heir);
        }
        if self.mover() == Some(key) {
            _ = self.track_root_motion(self.handle(heir));
        }
        self.remove_unused(key);
        self.rewired(heir, None);
    }

    /// Removes every controller that is neither an output nor beneath one, and says how many there were.
    pub fn remove_unreachable(&mut self) -> usize {
        let is_unused = |node: &Node| node.info.users == 0 && !node.info.is_output;
        let before = self.nodes.len();
        let mut unused: Vec<_> = self.nodes.iter().filter(|(_, node)| is_unused(node)).map(|(key, _)| key).collect();
        while let Some(key) = unused.pop() {
            let inputs = self.remove_unused(key);
            unused.extend(inputs.into_iter().filter(|&input| self.nodes.get(input).is_some_and(is_unused)));
        }
        before - self.nodes.len()
    }

    fn remove_unused(&mut self, key: NodeKey) -> Edges {
        if self.mover() == Some(key) {
            self.stop_tracking_root_motion();
        }
        let Some(Node { inputs, info, .. }) = self.nodes.remove(key) else { return Edges::new() };
        self.rebind(Handle::new(key, info.stamp), |_| None);
        inputs.iter().for_each(|&input| self.nodes[input].info.users -= 1);
        if let Some(names) = self.names.as_mut().filter(|names| names.contains_key(&key)) {
            Arc::make_mut(names).remove(&key);
        }
        if info.is_output {
            self.outputs.retain(|output| *output != key);
            self.outputs_changed();
        }
        inputs
    }

    /// Makes [`advance`](Self::advance) run a controller even if no skin uses it.
    pub fn mark_output(&mut self, handle: impl Into<AnyHandle>) -> Result<(), GraphError> {
        let key = self.key(handle.into())?;
        if !mem::replace(&mut self.nodes[key].info.is_output, true) {
            self.outputs.push(key);
            self.running.forget();
        }
        Ok(())
    }

    /// Undoes [`mark_output`](Self::mark_output). Skin and node-transform controllers are outputs regardless.
    pub fn unmark_output(&mut self, handle: impl Into<AnyHandle>) -> Result<(), GraphError> {
        let key = self.key(handle.into())?;
        if !self.nodes[key].controller.is_always_output() {
            self.nodes[key].info.is_output = false;
            self.outputs.retain(|output| *output != key);
            self.running.forget();
        }
        Ok(())
    }

    #[inline]
    pub(super) fn as_inputs<'a>(&'a self, keys: &'a [NodeKey]) -> Inputs<'a> {
        Inputs { nodes: &self.nodes, keys, direction: &self.direction }
    }

    fn edges(&self, inputs: &[AnyHandle]) -> Result<Edges, GraphError> {
        inputs.iter().map(|&input| self.key(input)).collect()
    }

    /// What the node would give with this controller and these inputs, if that is not what it gives now.
    #[inline]
    fn check_signature(
        &self,
        key: NodeKey,
        controller: &AnyController,
        inputs: &[NodeKey],
    ) -> Result<Option<(Arc<Skeleton>, PoseKind)>, WiringError> {
        let signature = controller.signature(&self.as_inputs(inputs))?;
        let node = &self.nodes[key];
        if signature.expect(0, node.signature()).is_ok() {
            Ok(None)
        } else if node.info.users == 0 {
            Ok(Some((signature.skeleton.clone(), signature.kind)))
        } else {
            Err(WiringError::ChangedWhileInUse)
        }
    }

    #[inline]
    fn rewired(&mut self, key: NodeKey, change: Option<(Arc<Skeleton>, PoseKind)>) {
        if let Some((skeleton, kind)) = change {
            (self.nodes[key].skeleton, self.nodes[key].info.kind) = (skeleton, kind);
        }
        self.is_clean = false;
        self.running.forget();
    }

    pub(super) fn outputs_changed(&mut self) {
        self.running.forget();
        let mut hasher = StateHasher::default();
        self.skins().for_each(|skin| skin.id().hash(&mut hasher));
        let skins_key = if self.skins().next().is_some() { hasher.finish() } else { 0 };
        (self.skins_key, self.is_clean) = (skins_key, false);
    }

    #[cold]
    pub(super) fn refusal(&self, key: NodeKey, cause: WiringError) -> GraphError {
        GraphError::Wiring { controller: self.describe(key), cause }
    }
}
