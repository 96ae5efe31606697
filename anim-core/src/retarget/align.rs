//! Posing the model as the motion's reference is posed, so that an A-pose and a T-pose come to mean the same.

use glam::{DMat3, DQuat, DVec3};

use super::body::{Body, Leg};
use super::names::{Humanoid, Role};
use crate::ik::{arc, twist};
use crate::{Joint, JointMap};

/// A bone shorter than this share of its body has no direction worth following.
const LEAST_BONE: f64 = 1e-3;

pub(super) struct Alignment<'a> {
    pub(super) map: &'a JointMap,
    pub(super) from: &'a Body<'a>,
    pub(super) to: &'a Body<'a>,
    /// From the motion's directions to the model's.
    pub(super) turn: DMat3,
    /// These three are in the model's joints.
    pub(super) humanoid: &'a Humanoid,
    pub(super) hips: Joint,
    pub(super) legs: &'a [Leg],
}

/// A direction in the model, and the one in the motion that it should become.
#[derive(Clone, Copy)]
struct Aim {
    own: DVec3,
    wanted: DVec3,
}

impl Alignment<'_> {
    /// For each joint of the model, how it turns in model space to match the motion's reference.
    pub(super) fn turns(&self) -> Vec<DQuat> {
        let model = &self.map.model;
        let mut roles = vec![None; model.joints().len()];
        self.humanoid
            .parts()
            .for_each(|(role, chain)| chain.iter().for_each(|joint| roles[joint.index()] = Some(role)));
        let mut children = self.map.mapped_children();
        let is_thumb = |joint: &Joint| matches!(roles[joint.index()], Some(Role::Finger(_, 0)));
        for children in children.iter_mut().filter(|children| children.len() > 1) {
            children.retain(|child| !is_thumb(child));
        }
        // Where the joints of a trunk or a foot are is the rigger's choice, and says nothing about the pose.
        let feet = self.legs.iter().flat_map(|leg| model.subtree(leg.ankle));
        let is_held = model.marked(feet.chain(model.lineage(self.hips).skip(1)));
        let is_upright = self.from.is_neutral && self.to.is_neutral;
        let least = self.least_lengths();

        let mut turns = vec![DQuat::IDENTITY; model.joints().len()];
        for joint in model.joints() {
            let inherited = model.parent(joint).map_or(DQuat::IDENTITY, |parent| turns[parent.index()]);
            let (role, children) = (roles[joint.index()], &children[joint.index()][..]);
            let is_trunk = matches!(role, Some(Role::Hips | Role::Spine | Role::Neck | Role::Clavicle(_)));
            let leg = self.legs.iter().find(|leg| leg.joints().contains(&joint));
            let (aim, roll) = match (leg, role) {
                (Some(leg), _) if joint == leg.ankle => {
                    turns[joint.index()] = self.foot(leg);
                    continue;
                }
                (Some(leg), _) => (self.aim(joint, &[if joint == leg.hip { leg.knee } else { leg.ankle }]), None),
                _ if is_held[joint.index()] || role == Some(Role::Head) => (None, None),
                _ if is_upright && (is_trunk || (joint == self.hips && !self.legs.is_empty())) => (None, None),
                _ if joint == self.hips && !self.legs.is_empty() => {
                    let chest = self.humanoid.chain(Role::Spine).last();
                    (chest.and_then(|&chest| self.aim(joint, &[chest])), self.across())
                }
                (_, Some(Role::Hand(side))) => {
                    let knuckle = |finger| {
                        self.humanoid
                            .joint(Role::Finger(side, finger))
                            .filter(|&knuckle| self.map.driver(knuckle).is_some())
                    };
                    let palm = knuckle(1)
                        .zip(knuckle(4).or(knuckle(3)))
                        .and_then(|(index, little)| self.aim(index, &[little]));
                    (self.aim(joint, children), palm)
                }
                _ if children.is_empty() => (self.aim_at_ends(joint), None),
                _ => (self.aim(joint, children), None),
            };
            let is_clear = |aim: &Aim| aim.own.length() > least.0 && aim.wanted.length() > least.1;
            let aim = aim.filter(is_clear);
            let swung = aim.map_or(inherited, |aim| arc(inherited * aim.own, aim.wanted) * inherited);
            let axis = aim.map(|aim| aim.wanted.normalize()).or((joint == self.hips).then_some(self.to.up));
            let rolled =
                axis.zip(roll.filter(is_clear)).map(|(axis, roll)| twist(axis, swung * roll.own, roll.wanted) * swung);
            turns[joint.index()] = rolled.unwrap_or(swung).normalize();
        }
        turns
    }

    /// A foot stays flat, and only turns to point the same way.
    fn foot(&self, leg: &Leg) -> DQuat {
        let is_long = |aim: &Aim| {
            self.to.level(aim.own).length() > 0.05 * self.to.leg_length
                && self.to.level(aim.wanted).length() > 0.05 * self.from.leg_length
        };
        let aim = leg.toes.and_then(|toes| self.aim(leg.ankle, &[toes])).filter(is_long).or(self.across());
        aim.map_or(DQuat::IDENTITY, |aim| twist(self.to.up, aim.own, aim.wanted))
    }

    fn across(&self) -> Option<Aim> {
        self.aim(self.legs.get(1)?.hip, &[self.legs[0].hip])
    }

    /// From `joint` to the middle of `others`, unless they lie all around it.
    fn aim(&self, joint: Joint, others: &[Joint]) -> Option<Aim> {
        let (mut sum, mut reach) = (Aim { own: DVec3::ZERO, wanted: DVec3::ZERO }, 0.0);
        for &other in others {
            let Aim { own, wanted } = self.between([self.map.driver(joint)?, self.map.driver(other)?], [joint, other]);
            (sum, reach) = (Aim { own: sum.own + own, wanted: sum.wanted + wanted }, reach + own.length());
        }
        (sum.own.length() > 0.5 * reach).then_some(sum)
    }

    /// The last bone of a chain points at a joint that nothing follows, if it has just one.
    fn aim_at_ends(&self, joint: Joint) -> Option<Aim> {
        let driver = self.map.driver(joint)?;
        Some(self.between([driver, self.map.motion.sole_child(driver)?], [joint, self.map.model.sole_child(joint)?]))
    }

    fn between(&self, from: [Joint; 2], to: [Joint; 2]) -> Aim {
        let span =
            |body: &Body<'_>, [start, end]: [Joint; 2]| body.reference.position(end) - body.reference.position(start);
        Aim { own: span(self.to, to), wanted: self.turn * span(self.from, from) }
    }

    /// In the model, and in the motion.
    fn least_lengths(&self) -> (f64, f64) {
        let top = self.map.driver(self.hips).expect("the hips are mapped");
        let spans = self.map.pairs().map(|(from, to)| self.between([top, from], [self.hips, to]));
        let size =
            spans.fold((0.0, 0.0), |size, span| (span.own.length().max(size.0), span.wanted.length().max(size.1)));
        (size.0 * LEAST_BONE, size.1 * LEAST_BONE)
    }
}
