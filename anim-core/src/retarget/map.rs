use std::collections::BTreeSet;
use std::sync::Arc;

use super::names::{Humanoid, Role, counterparts, match_joints};
use crate::{Joint, Skeleton};

/// Which joint of a motion's skeleton each joint of a model's follows.
///
/// It prints as text that [`parse`](Self::parse) reads back: a line of `MOTION'S JOINT = MODEL'S JOINT` for each pair.
#[derive(Clone, Debug)]
pub struct JointMap {
    pub(super) motion: Arc<Skeleton>,
    pub(super) model: Arc<Skeleton>,
    /// By the model's joints.
    pub(super) drivers: Vec<Option<Joint>>,
}

impl JointMap {
    /// A map with no pairs.
    pub fn new(motion: &Arc<Skeleton>, model: &Arc<Skeleton>) -> Self {
        Self { motion: motion.clone(), model: model.clone(), drivers: vec![None; model.joints().len()] }
    }

    /// Pairs the parts of two humanoids, whatever the common convention that names them, and then other joints that
    /// have the same name.
    pub fn guess(motion: &Arc<Skeleton>, model: &Arc<Skeleton>) -> Self {
        let named = Self { drivers: match_joints(motion, model, &[]), ..Self::new(motion, model) };
        if motion.id() == model.id() {
            return named;
        }
        let (from, to) = (Humanoid::recognize(motion), Humanoid::recognize(model));
        let mut map = Self::new(motion, model);
        for (role, to) in to.parts() {
            pair_chains(role, from.chain(role), to).for_each(|(from, to)| map.insert(from, to));
        }
        // One name can be two different joints of two bodies, so it counts only where the parents agree as well.
        let are_bodies = from.has_legs() && to.has_legs();
        let roots = |skeleton: &Skeleton, body: &Humanoid| -> BTreeSet<_> {
            body.joint(Role::Hips).into_iter().flat_map(|hips| skeleton.lineage(hips)).collect()
        };
        let (from_roots, to_roots) = (roots(motion, &from), roots(model, &to));
        let mut driven = map.driven();
        for (from, to) in named.pairs() {
            let agree = model.parent(to).and_then(|parent| map.driver(parent)) == motion.parent(from);
            let is_root = from_roots.contains(&from) && to_roots.contains(&to);
            if map.driver(to).is_none() && driven[from.index()].is_none() && (!are_bodies || agree || is_root) {
                map.insert(from, to);
                driven[from.index()] = Some(to);
            }
        }
        map
    }

    /// Makes the model's joint `to` follow the motion's joint `from`.
    ///
    /// # Panics
    /// If either skeleton has no such joint.
    pub fn insert(&mut self, from: Joint, to: Joint) {
        assert!(from.index() < self.motion.joints().len(), "the motion has no joint {}", from.index());
        self.drivers[to.index()] = Some(from);
    }

    /// Leaves the model's joint `to` at rest.
    ///
    /// # Panics
    /// If the model has no such joint.
    pub fn remove(&mut self, to: Joint) {
        self.drivers[to.index()] = None;
    }

    /// The motion's joint that the model's joint `to` follows.
    pub fn driver(&self, to: Joint) -> Option<Joint> {
        *self.drivers.get(to.index())?
    }

    /// Each joint of the motion with the joint of the model that follows it, the model's parents first.
    pub fn pairs(&self) -> impl Iterator<Item = (Joint, Joint)> {
        self.model.joints().filter_map(|to| Some((self.driver(to)?, to)))
    }

    /// For each joint of the motion, the first that follows it.
    pub(super) fn driven(&self) -> Vec<Option<Joint>> {
        let mut driven = vec![None; self.motion.joints().len()];
        self.pairs().for_each(|(from, to)| _ = driven[from.index()].get_or_insert(to));
        driven
    }

    /// For each joint of the model, the nearest one above it that follows anything.
    pub(super) fn mapped_parents(&self) -> Vec<Option<Joint>> {
        self.model.nearest_above(|joint| self.driver(joint).is_some())
    }

    /// For each joint of the model, those whose mapped parent it is.
    pub(super) fn mapped_children(&self) -> Vec<Vec<Joint>> {
        let (parents, mut children) = (self.mapped_parents(), vec![Vec::new(); self.drivers.len()]);
        for (_, joint) in self.pairs() {
            parents[joint.index()].into_iter().for_each(|parent| children[parent.index()].push(joint));
        }
        children
    }

    /// The parent of the model's `joint`, if it follows the parent of what `joint` follows.
    pub(super) fn paired_parent(&self, joint: Joint) -> Option<Joint> {
        let above = self.motion.parent(self.driver(joint)?)?;
        self.model.parent(joint).filter(|&parent| self.driver(parent) == Some(above))
    }

    /// Whether it takes a skeleton to itself.
    pub(super) fn is_identity(&self) -> bool {
        self.motion.id() == self.model.id() && self.model.joints().all(|joint| self.driver(joint) == Some(joint))
    }

    /// The map in which each joint follows the other side's.
    pub(super) fn mirrored(&self) -> Self {
        let twins = counterparts(&self.motion);
        Self { drivers: self.drivers.iter().map(|from| twins[(*from)?.index()]).collect(), ..self.clone() }
    }
}

/// Fingers are matched from the knuckle. Other chains are matched at their ends, and evenly between.
fn pair_chains(role: Role, from: &[Joint], to: &[Joint]) -> impl Iterator<Item = (Joint, Joint)> {
    let count = from.len().min(to.len());
    let pick = move |chain: &[Joint], place: usize| match role {
        Role::Finger(..) => chain[place],
        _ if count == 1 => chain[chain.len() - 1],
        _ => chain[(place * (chain.len() - 1) + (count - 1) / 2) / (count - 1)],
    };
    (0..count).map(move |place| (pick(from, place), pick(to, place)))
}
