//! What a garment, a copied part or a copied frame finds of its own joints and curves in another skeleton.

use super::matching::{exact_names, match_curves, pair_joints, plain_names};
use crate::{Curve, Joint, Skeleton};

impl Skeleton {
    /// For each joint, the joint of `other` with its name. Repeated names go by their parents.
    pub(crate) fn joint_namesakes_in(&self, other: &Self) -> Vec<Option<Joint>> {
        if self.id() == other.id() {
            return self.joints().map(Some).collect();
        }
        // Prefixes stay, since most of a wig's joints start with `hair`, and its `hair_root` is not the body's `root`.
        let mut namesakes = pair_joints(other, self, &[], &[exact_names, plain_names]);
        // The namesake of each joint, or else of its nearest ancestor that has one.
        let mut nearest: Vec<Option<Joint>> = Vec::with_capacity(namesakes.len());
        for joint in self.joints() {
            let name = self.joint_name(joint);
            let above = self.parent(joint).and_then(|parent| nearest[parent.index()]);
            let is_in_place = |found| above.is_none_or(|above| other.lineage(found).any(|it| it == above));
            namesakes[joint.index()] = match (namesakes[joint.index()], other.names.all(name)) {
                _ if name.is_empty() => None,
                // An outfit can have a copy of the rig for each of its pieces.
                (None, &[only]) => Some(Joint(only)).filter(|&only| is_in_place(only)),
                (paired, _) => paired,
            };
            nearest.push(namesakes[joint.index()].or(above));
        }
        namesakes
    }

    /// For each curve, the curve of `other` with its name. Repeated names pair up in order.
    pub(crate) fn curve_namesakes_in(&self, other: &Self) -> Vec<Option<Curve>> {
        if self.id() == other.id() {
            return self.curves().map(Some).collect();
        }
        let namesakes = self.curves().zip(match_curves(other, self, str::to_owned));
        namesakes.map(|(curve, namesake)| namesake.filter(|_| !self.curve_name(curve).is_empty())).collect()
    }
}
