//! Putting a new version of a graph file in the place of a running graph.
//!
//! A setting may have been changed by the game or by the file's author. To tell which, a graph keeps its origin: the
//! graph as its file gave it. Where the new file agrees with the origin, the running value stays.

mod carry;

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::sync::Arc;

use carry::Versions;

use super::Node;
use crate::controllers::AnyController;
use crate::handle::NodeKey;
use crate::parameters::ParameterId;
use crate::{AnyHandle, Graph, Handle};

impl Graph {
    /// A graph to build the next version in. It holds this one's controllers, unwired, only to keep their places.
    pub(crate) fn successor(&self) -> Self {
        let mut nodes = self.nodes.clone();
        nodes.values_mut().for_each(|node| node.inputs.clear());
        Self { nodes, ..Self::default() }
    }

    /// Moves the controller that was just added into a place that was kept, so that `kept` is its handle.
    pub(crate) fn take_place<C>(&mut self, added: Handle<C>, kept: Handle<C>) {
        let Some(mut node) = self.nodes.remove(added.key) else { return };
        node.info.stamp = kept.stamp;
        self.nodes[kept.key] = node;
        self.outputs.iter_mut().filter(|key| **key == added.key).for_each(|key| *key = kept.key);
    }

    /// Frees the places that none of the controllers `built` has taken, and makes the graph its own origin.
    pub(crate) fn conclude(&mut self, built: impl Iterator<Item = AnyHandle>) {
        let built: HashSet<_> = built.map(|handle| handle.key).collect();
        self.nodes.retain(|key, _| built.contains(&key));
        self.direction_mut().origin = Some(Arc::new(self.clone()));
    }

    /// Becomes `template`, whose controllers `find` knows by name, and keeps what it can of its state.
    pub(crate) fn become_like(&mut self, template: &Self, find: impl Fn(&str) -> Option<AnyHandle>) {
        let heirs = self.heirs(template, find);
        let origin = self.direction.as_ref().and_then(|direction| direction.origin.as_deref());
        let (origin, mut new) = (origin.map(|origin| origin.with_values_of(self)), template.with_values_of(self));
        let mut lost = Vec::new();
        for (&key, &heir) in &heirs {
            let running = &self.nodes[key];
            let original = origin.as_ref().and_then(|origin| origin.node(self.handle(key)).ok()).unwrap_or(running);
            let versions = Versions { running, original, heirs: &heirs };
            lost.extend((!versions.carry_into(&mut new.nodes[heir])).then_some(heir));
            new.note_needs(heir);
            if let Some(target) = versions.redirection(&new.nodes[heir]) {
                // The file may have put the reference beneath that target since.
                _ = new.set_input(new.handle(heir), 0, new.handle(target));
            }
        }
        lost.into_iter().for_each(|key| new.restart_own_inputs(key));
        if origin.is_some_and(|origin| origin.mover().map(|key| heirs.get(&key)) == new.mover().as_ref().map(Some)) {
            new.track_like(self, &heirs);
        }

        new.open_ranges = std::mem::take(&mut self.open_ranges);
        for range in &mut new.open_ranges {
            // No controller has serial 0, so the next step ends those ranges.
            (range.serial, range.root) = (0, None);
            if let Some(&heir) = self.key(range.controller).ok().and_then(|key| heirs.get(&key)) {
                let info = new.nodes[heir].info;
                (range.controller, range.serial) = (Handle::new(heir, info.stamp), info.serial);
            }
        }
        new.open_ranges.sort_by(|a, b| a.order().cmp(&b.order()));
        new.direction_mut().motion = self.root_motion();
        new.timekeeper = self.timekeeper.take();
        *self = new;
    }

    /// For each controller that `template` still has, its key there. One that was renamed is known by its content.
    fn heirs(&self, template: &Self, find: impl Fn(&str) -> Option<AnyHandle>) -> BTreeMap<NodeKey, NodeKey> {
        let (mut heirs, mut taken, mut left) = (BTreeMap::new(), HashSet::new(), BTreeMap::<_, VecDeque<_>>::new());
        for (key, node) in &self.nodes {
            let namesake = self.name_of(key).and_then(&find).map(|namesake| namesake.key);
            match namesake.filter(|&it| template.nodes[it].controller.kind() == node.controller.kind()) {
                Some(heir) if taken.insert(heir) => _ = heirs.insert(key, heir),
                _ => likeness(node).into_iter().for_each(|likeness| left.entry(likeness).or_default().push_back(key)),
            }
        }
        for (heir, node) in template.nodes.iter().filter(|(heir, _)| !taken.contains(heir)) {
            heirs.extend(likeness(node).and_then(|it| left.get_mut(&it)?.pop_front()).map(|key| (key, heir)));
        }
        heirs
    }

    /// Takes root motion from where `running` does, unless that controller is gone.
    fn track_like(&mut self, running: &Self, heirs: &BTreeMap<NodeKey, NodeKey>) {
        match running.mover().map(|key| heirs.get(&key)) {
            None => self.stop_tracking_root_motion(),
            Some(Some(&heir)) => _ = self.track_root_motion(self.handle(heir)),
            Some(None) => {}
        }
    }

    fn with_values_of(&self, running: &Self) -> Self {
        let mut graph = self.clone();
        for (name, value) in self.parameters() {
            let kept = running.parameter_table().get(ParameterId::of(name));
            // One whose type has changed keeps the file's value.
            _ = graph.set_named(name, kept.unwrap_or(value));
        }
        graph
    }

    /// Starts again whatever is beneath `key` by no other way.
    fn restart_own_inputs(&mut self, key: NodeKey) {
        for input in self.nodes[key].inputs.clone() {
            if !self.nodes[input].is_shared() {
                self.nodes[input].controller.restart();
                self.restart_own_inputs(input);
            }
        }
    }
}

/// The kind of a clip's player or a machine, with the name of its clip or its first state.
fn likeness(node: &Node) -> Option<(&'static str, &str)> {
    let content = match &node.controller {
        AnyController::Interpolator(player) => player.clip.name(),
        AnyController::StateMachine(machine) => &machine.machine().states[0].name,
        _ => return None,
    };
    Some((node.controller.kind(), content))
}
