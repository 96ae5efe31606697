use glam::{DMat3, DQuat, DVec3};

use super::sole::Point;
use super::{Body, Leg};
use crate::Joint;
use crate::retarget::posture::Posture;

/// The most that toes bend upwards, in radians.
const MOST_BEND: f64 = 1.1;
/// A foot that has tipped forwards this far is lying on its instep, as in kneeling, and its toes are straight.
const OVERTURNED: f64 = 2.0;

/// The part of a foot that bends at the ball.
pub(crate) struct Toes {
    pub(crate) joint: Joint,
    /// Ahead and up when the foot is flat, in the joint's axes.
    directions: [DVec3; 2],
    /// From the joint to the farthest point that it carries.
    length: f64,
}

impl Toes {
    /// None unless the foot has a joint that carries some of `hull` ahead of the ball.
    pub(super) fn new(body: &Body<'_>, leg: &Leg, hull: &[Point]) -> Option<Self> {
        let (posture, skeleton) = (&body.reference, body.reference.skeleton);
        let joint = leg.toes.or(skeleton.sole_child(leg.ankle)).filter(|&toes| skeleton.is_above(leg.ankle, toes))?;
        let ball = posture.position(joint);
        let ahead = body.level(ball - posture.position(leg.ankle)).try_normalize()?;
        let is_carried = skeleton.marked(skeleton.subtree(joint).into_iter());
        let carried = hull.iter().filter(|point| is_carried[point.joint.index()]);
        let spans: Vec<_> = carried.map(|point| point.at(posture) - ball).collect();
        spans.iter().any(|span| span.dot(ahead) > 0.01 * body.leg_length).then(|| Self {
            joint,
            directions: [ahead, body.up].map(|direction| posture[joint].axes.transpose() * direction),
            length: spans.iter().map(|span| span.length()).fold(0.0, f64::max),
        })
    }

    /// The angle that would lay them flat, as far as they can go, if they point down.
    pub(crate) fn dip(&self, posture: &Posture<'_>, up: DVec3) -> f64 {
        let [ahead, above] = self.directions.map(|direction| (posture[self.joint].axes * direction).dot(up));
        let pitch = libm::atan2(-ahead, above);
        // A foot that is on its side has no pitch.
        pitch.min(MOST_BEND).min(2.0 * (OVERTURNED - pitch)).max(0.0) * (ahead * ahead + above * above)
    }

    /// The angle through which they can turn with no point moving farther than `distance`.
    pub(crate) fn angle_within(&self, distance: f64) -> f64 {
        distance / self.length
    }

    /// Bends them upwards.
    pub(crate) fn bend(&self, posture: &mut Posture<'_>, angle: f64) {
        let axes = posture[self.joint].axes;
        let [ahead, above] = self.directions.map(|direction| axes * direction);
        let (sine, cosine) = libm::sincos(angle / 2.0);
        let turn = DMat3::from_quat(DQuat::from_vec4((ahead.cross(above) * sine).extend(cosine)).normalize());
        posture.orient(self.joint, posture.parent(self.joint).axes, turn * axes);
        posture.skeleton.subtree(self.joint).into_iter().for_each(|joint| posture.place(joint));
    }
}
