//! The joints by which two mapped skeletons are compared.

use glam::DVec3;

use super::body::Leg;
use super::names::{Humanoid, Role};
use super::posture::Posture;
use crate::{Joint, JointMap};

/// The model's body parts: by its own names if they show legs, or else by those of the joints that it follows.
pub(super) fn humanoid(map: &JointMap) -> Humanoid {
    let (own, motion) = (Humanoid::recognize(&map.model), Humanoid::recognize(&map.motion));
    let driven = map.driven();
    if own.has_legs() || !motion.has_legs() { own } else { motion.carried(|joint| driven[joint.index()]) }
}

/// The pair that carries the body: the hips by name, or what the legs hang from, or the first that is off the origin.
pub(super) fn hips(map: &JointMap, humanoid: &Humanoid, legs: &[Leg]) -> Option<(Joint, Joint)> {
    let pair = |joint: Joint| Some((map.driver(joint)?, joint));
    let seat = legs.iter().map(|leg| Some(leg.hip)).reduce(|a, b| map.model.common_ancestor(a?, b?)).flatten();
    let over_legs = || map.model.lineage(seat?).find_map(pair);
    let rests = [&map.motion, &map.model].map(|skeleton| Posture::at_rest(skeleton));
    let is_raised =
        |&(from, to): &(Joint, Joint)| rests[0].position(from) != DVec3::ZERO && rests[1].position(to) != DVec3::ZERO;
    let top = map.pairs().next()?;
    let mut trunk = std::iter::successors(Some(top), |&(_, joint)| pair(map.model.sole_child(joint)?));
    let raised = || trunk.find(is_raised).filter(|&(_, joint)| map.model.subtree(joint).len() > 2);
    humanoid.joint(Role::Hips).and_then(pair).or_else(over_legs).or_else(raised).or(Some(top))
}
