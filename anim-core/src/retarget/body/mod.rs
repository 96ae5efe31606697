//! How a rig stands: which way is up, where the ground is, and what its feet are.

mod calibrate;
mod leg;
mod sole;
mod toes;

use glam::{DMat3, DVec3};
pub(super) use leg::Leg;
pub(super) use sole::Sole;
pub(super) use toes::Toes;

use super::keys::starts_with_calibration;
use super::posture::{Posture, nearest_axis};
use crate::{Joint, RawClip, Rig, Ticks};

/// Lengths here are shares of a leg's. Legs within this of being each other's mirror image are standing evenly.
const EVEN_STANCE: f64 = 0.04;
/// Where the lowest joint of a foot can be, above zero, for that to be the ground.
const ON_THE_GROUND: std::ops::Range<f64> = -0.05..0.25;

/// The joints that a [`Body`] is measured by.
pub(super) struct Landmarks {
    pub(super) hips: Joint,
    pub(super) head: Option<Joint>,
    /// None, or at least two.
    pub(super) legs: Vec<Leg>,
}

pub(super) struct Body<'a> {
    /// The pose that its motion is measured from, in which its feet are flat.
    pub(super) reference: Posture<'a>,
    pub(super) up: DVec3,
    /// From its second leg towards its first, along a coordinate axis.
    pub(super) across: Option<DVec3>,
    /// Whether the reference is a modelling pose, with the trunk upright, and not a moment of some motion.
    pub(super) is_neutral: bool,
    /// The height of the ground.
    pub(super) ground: f64,
    /// Whether the ground is known only from where the feet go.
    pub(super) is_calibrated: bool,
    /// Where its hips are when it stands at home.
    pub(super) anchor: DVec3,
    pub(super) leg_length: f64,
    pub(super) soles: Vec<Sole>,
}

impl<'a> Body<'a> {
    /// `clips` stand in for a rest pose that does not stand on the ground, as a capture's seldom does.
    pub(super) fn new(rig: Rig<'a>, landmarks: &Landmarks, clips: &[&RawClip]) -> Self {
        let Landmarks { hips, head, legs } = landmarks;
        let mut body = Self::posed(rig, Posture::at_rest(rig.skeleton), landmarks);
        if legs.is_empty() {
            return body;
        }
        if let Some(clip) = clips.first().filter(|_| rig.parts.is_empty()) {
            let mut first = body.reference.clone();
            first.sample(clip, Ticks::ZERO);
            let first = Self::posed(rig, first, landmarks);
            // Some captures rest with every bone along one axis, and some say what upright is in their first frame.
            let spine = |head| (body.reference.position(head) - body.anchor).normalize();
            let is_folded = head.is_some_and(|head| spine(head).dot(body.up) < -0.5);
            if is_folded || (first.is_neutral && starts_with_calibration(clip)) {
                body = first;
                body.calibrate(*hips, legs, clips);
                return body;
            }
        }
        body.stand(rig, *hips, legs, clips);
        body
    }

    fn posed(rig: Rig<'_>, reference: Posture<'a>, Landmarks { hips, legs, .. }: &Landmarks) -> Self {
        let rise = legs.iter().map(|leg| leg.rise(&reference)).sum();
        let mut body = Self {
            up: nearest_axis(rise).or(rig.axes.map(|axes| axes.y_axis)).unwrap_or(DVec3::Y),
            across: None,
            is_neutral: true,
            ground: 0.0,
            is_calibrated: false,
            anchor: reference.position(*hips),
            leg_length: legs.iter().map(|leg| leg.length(&reference)).sum::<f64>() / legs.len().max(1) as f64,
            soles: Vec::new(),
            reference,
        };
        body.face(legs);
        body
    }

    /// The direction of its first leg, up, and the axis square to both.
    pub(super) fn axes(&self) -> Option<DMat3> {
        self.across.map(|across| DMat3::from_cols(across, self.up, across.cross(self.up)))
    }

    pub(super) fn level(&self, vector: DVec3) -> DVec3 {
        vector.reject_from_normalized(self.up)
    }

    /// The way that a leg's knee points, in its thigh's axes: the way that it is bent at rest, or else forwards.
    pub(super) fn knee_direction(&self, leg: &Leg) -> DVec3 {
        let at = |joint| self.reference.position(joint);
        let bent = (at(leg.knee) - at(leg.hip)).reject_from_normalized(leg.rise(&self.reference).normalize_or_zero());
        let front = self.axes().map_or(DVec3::ZERO, |axes| axes.z_axis);
        // Legs that were found by their shape can be in either order.
        let foot = leg.toes.map_or(0.0, |toes| (at(toes) - at(leg.ankle)).dot(front));
        let front = if foot < 0.0 { -front } else { front };
        self.reference[leg.hip].axes.transpose() * if bent.length() > 0.05 * self.leg_length { bent } else { front }
    }

    fn stand(&mut self, rig: Rig<'_>, hips: Joint, legs: &[Leg], clips: &[&RawClip]) {
        let hulls = Sole::hulls(rig, &self.reference, legs);
        let joints = legs.iter().flat_map(|leg| rig.skeleton.subtree(leg.ankle));
        let lowest_joint = joints.map(|joint| self.reference.position(joint).dot(self.up)).fold(f64::MAX, f64::min);
        let lowest_point =
            hulls.iter().flatten().flatten().map(|point| point.at(&self.reference).dot(self.up)).reduce(f64::min);
        let lowest = lowest_point.unwrap_or(lowest_joint);
        let is_grounded = ON_THE_GROUND.contains(&(lowest / self.leg_length));
        let stands = is_grounded && self.is_neutral;
        if !stands && !clips.is_empty() {
            return self.calibrate(hips, legs, clips);
        }
        self.ground = if is_grounded { lowest_point.unwrap_or(lowest.min(0.0)) } else { lowest };
        let sole =
            |(index, leg): (usize, _)| Sole::new(self, leg, self.ground, hulls.as_ref().map(|hulls| &hulls[index][..]));
        self.soles = legs.iter().enumerate().map(sole).collect();
        // A bare skeleton that rests with its hips at the origin plays its clips on the ground.
        if hulls.is_none() && !is_grounded {
            (self.anchor, self.ground) = (self.anchor - self.up * self.ground, 0.0);
        }
    }

    fn face(&mut self, legs: &[Leg]) {
        let [first, second, ..] = legs else { return };
        let gaps = [0, 1, 2].map(|joint| {
            self.reference.position(first.joints()[joint]) - self.reference.position(second.joints()[joint])
        });
        self.across = nearest_axis(self.level(gaps[0]));
        let is_square = |gap: &DVec3| {
            gap.reject_from_normalized(self.across.unwrap_or_default()).length() < EVEN_STANCE * self.leg_length
        };
        self.is_neutral = gaps.iter().all(is_square);
    }
}
