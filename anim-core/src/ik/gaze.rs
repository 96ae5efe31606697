use std::f64::consts::{FRAC_PI_2, PI};
use std::hash::{Hash, Hasher};

use glam::{DQuat, DVec2, DVec3, Vec3};

use super::IkError;
use super::error::{check_descent, check_unit, require, unit};
use super::posing::seen_at_rest;
use crate::id::hash_floats;
use crate::{Joint, JointMatrix, PoseEditor, Skeleton};

/// Within this angle of straight behind or straight up, a target out of bounds lets the yaw return to the centre, so
/// that it never jumps from one limit to the other.
const BLIND_SPOT: f64 = PI / 6.0;

/// How far a [`Gaze`] may turn from its body's forward direction, in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct GazeLimits {
    /// To either side, up to π.
    pub yaw: f32,
    /// Upwards, up to π/2.
    pub up: f32,
    /// Downwards, up to π/2.
    pub down: f32,
}

impl GazeLimits {
    /// Any direction.
    pub const NONE: Self = Self { yaw: PI as f32, up: FRAC_PI_2 as f32, down: FRAC_PI_2 as f32 };

    /// 80° to either side, and 60° up or down.
    pub const HEAD: Self = Self { yaw: 80_f32.to_radians(), up: 60_f32.to_radians(), down: 60_f32.to_radians() };

    fn check(self) -> Result<(), IkError> {
        require((0.0..=Self::NONE.yaw).contains(&self.yaw), "a limit of yaw", "from 0 to π radians")?;
        let are_in_range = [self.up, self.down].iter().all(|pitch| (0.0..=Self::NONE.up).contains(pitch));
        require(are_in_range, "a limit of pitch", "from 0 to π/2 radians")
    }

    /// What [`Bearing`]s are compared with.
    fn bounds(self) -> [f32; 3] {
        [libm::cosf(self.yaw), libm::sinf(self.up), -libm::sinf(self.down)]
    }
}

/// Joints that turn to point the last of them at something: a head, an eye, a turret, or a spine that aims a rifle.
///
/// The *body* is the parent of the first joint. Yaw is about the body's up, so looking round adds no roll.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Gaze {
    /// Each with its share of the turn that the joints before it have left.
    joints: Vec<(Joint, f32)>,
    /// The body's forward, left and up, in its own space.
    body: [Vec3; 3],
    /// The line of sight, in the last joint's space: its direction, and a point on it.
    sight: Vec3,
    eye: Vec3,
    limits: GazeLimits,
    bounds: [f32; 3],
}

impl Gaze {
    /// A gaze that is spread over `joints`, from the body outwards, in proportion to the share that each comes with.
    /// It has the limits of a [head](GazeLimits::HEAD).
    ///
    /// `forward` is where the body and the last joint face in the rest pose. It and `up` are in model space.
    pub fn new(skeleton: &Skeleton, joints: &[(Joint, f32)], forward: Vec3, up: Vec3) -> Result<Self, IkError> {
        let ((first, last), mut joints) = (Self::ends(skeleton, joints)?, joints.to_vec());
        let mut left = 0.0;
        for (_, share) in joints.iter_mut().rev() {
            left += f64::from(*share);
            *share = (f64::from(*share) / left) as f32;
        }
        let (forward, up) = (unit(forward, "a gaze's forward")?, unit(up, "a gaze's up")?);
        require(forward.dot(up).abs() < 0.999, "a gaze's up", "across its forward, not along it")?;
        let sight = seen_at_rest(skeleton, Some(last), forward);
        let [forward, up] = [forward, up].map(|axis| seen_at_rest(skeleton, skeleton.parent(first), axis));
        let side = unit(up.cross(forward), "a gaze's up")?;
        let (body, limits) = ([side.cross(up), side, up], GazeLimits::HEAD);
        Ok(Self { joints, body, sight, eye: Vec3::ZERO, limits, bounds: limits.bounds() })
    }

    /// The same with other limits.
    pub fn with_limits(self, limits: GazeLimits) -> Result<Self, IkError> {
        limits.check().map(|()| Self { limits, bounds: limits.bounds(), ..self })
    }

    /// The same, looking from `eye`, a point in the last joint's space, and not from that joint itself.
    pub fn with_eye(self, eye: Vec3) -> Result<Self, IkError> {
        require(eye.is_finite(), "a gaze's eye", "finite").map(|()| Self { eye, ..self })
    }

    /// The same, looking along `sight`, a direction in the last joint's space, such as that of a barrel.
    pub fn with_sight(self, sight: Vec3) -> Result<Self, IkError> {
        Ok(Self { sight: unit(sight, "a gaze's sight")?, ..self })
    }

    /// Checks that it can be used on `skeleton`.
    pub fn check(&self, skeleton: &Skeleton) -> Result<(), IkError> {
        Self::ends(skeleton, &self.joints).and(self.limits.check())?;
        self.body.iter().chain([&self.sight]).try_for_each(|&axis| check_unit(axis, "a gaze's direction"))?;
        require(self.eye.is_finite() && self.bounds == self.limits.bounds(), "a gaze", "as it was made")
    }

    /// Turns the joints to look at `target`, a point in model space, as far as the limits allow.
    pub fn look_at(&self, pose: &mut PoseEditor<'_>, target: Vec3) {
        let Some(into_body) = pose.parent_model(self.joints[0].0).inverse() else { return };
        let target = into_body.transform_point(target).as_dvec3();
        let (mut parent, mut head) = self.descend(pose, |_, _, _| {});
        let mut own_share = DQuat::IDENTITY;
        if self.joints.len() > 1 {
            let Some(turn) = self.turn(&head, own_share, target) else { return };
            let (axis, mut left) = (turn.xyz().normalize_or_zero(), DVec2::new(turn.w, turn.xyz().length()));
            (parent, head) = self.descend(pose, |pose, (joint, share), parent| {
                let part = part_of(left, share.into());
                left = left.rotate(DVec2::new(part.x, -part.y));
                pose.turn_under(joint, parent, DQuat::from_vec4((axis * part.y).extend(part.x)));
            });
            own_share = DQuat::from_vec4((axis * left.y).extend(left.x));
        }
        // The others have moved the last joint as well as turned it, so it aims afresh.
        if let Some(turn) = self.turn(&head, own_share, target) {
            pose.turn_under(self.joints[self.joints.len() - 1].0, &parent, turn * own_share);
        }
    }

    /// The matrices of the last joint's parent and of that joint, in the body's space. On the way down, `change` is
    /// given each of the other joints, with its parent's matrix.
    #[inline(always)]
    fn descend(
        &self,
        pose: &mut PoseEditor<'_>,
        mut change: impl FnMut(&mut PoseEditor<'_>, (Joint, f32), &JointMatrix),
    ) -> (JointMatrix, JointMatrix) {
        let mut parent = JointMatrix::IDENTITY;
        for &[(joint, share), (next, _)] in self.joints.array_windows() {
            change(pose, (joint, share), &parent);
            parent = pose.parent_given(next, (joint, parent * pose.local(joint).to_matrix()));
        }
        (parent, parent * pose.local(self.joints[self.joints.len() - 1].0).to_matrix())
    }

    /// The shorter turn that points the last joint, whose matrix is `head` turned by `turned`, at `target`, all in the
    /// body's space.
    #[inline(always)]
    fn turn(&self, head: &JointMatrix, turned: DQuat, target: DVec3) -> Option<DQuat> {
        let wanted = target - head.translation().as_dvec3();
        let mut sight = head.transform_vector(self.sight).as_dvec3();
        if self.eye != Vec3::ZERO {
            // The joint must bring to the target that point of the line of sight which is equally far from it.
            sight = sight.try_normalize()?;
            let aside = head.transform_vector(self.eye).as_dvec3().reject_from_normalized(sight);
            let square = aside.length_squared();
            sight = aside + sight * (wanted.length_squared() - square).max(square).sqrt();
        }
        let body = [self.body[0].as_dvec3(), self.body[1].as_dvec3(), self.body[2].as_dvec3()];
        let (from, to) = (Bearing::of(turned * sight, &body)?, self.limited(Bearing::of(wanted, &body)?));
        let [forward, left, up] = body;
        let across = forward * from.yaw.y - left * from.yaw.x;
        let turn = (about(up, from.yaw, to.yaw) * about(across, from.pitch, to.pitch)).normalize();
        Some(if turn.w < 0.0 { -turn } else { turn })
    }

    #[inline(always)]
    fn limited(&self, Bearing { mut yaw, mut pitch }: Bearing) -> Bearing {
        let [widest, highest, lowest] = self.bounds.map(f64::from);
        let mut kept = 1.0;
        if !(lowest..=highest).contains(&pitch.y) {
            let limit = f64::from(if pitch.y > 0.0 { self.limits.up } else { self.limits.down });
            kept = outside_blind_spot(libm::atan2(pitch.x, pitch.y.abs()), FRAC_PI_2 - limit);
            let sine = pitch.y.clamp(lowest, highest);
            pitch = DVec2::new((1.0 - sine * sine).sqrt(), sine);
        }
        if yaw.x < widest || kept < 1.0 {
            let (angle, limit) = (libm::atan2(yaw.y.abs(), yaw.x), f64::from(self.limits.yaw));
            let (sine, cosine) = libm::sincos(angle.min(limit) * outside_blind_spot(PI - angle, PI - limit) * kept);
            yaw = DVec2::new(cosine, sine.copysign(yaw.y));
        }
        Bearing { yaw, pitch }
    }

    /// The first and last of `joints`, if they are fit for a gaze.
    fn ends(skeleton: &Skeleton, joints: &[(Joint, f32)]) -> Result<(Joint, Joint), IkError> {
        require(!joints.is_empty(), "a gaze's joints", "one or more")?;
        let are_shares = joints.iter().all(|(_, share)| share.is_finite() && *share > 0.0);
        require(are_shares, "each joint's share of a gaze", "finite and above 0")?;
        check_descent(skeleton, joints.iter().map(|&(joint, _)| joint))?;
        Ok((joints[0].0, joints[joints.len() - 1].0))
    }
}

impl Hash for Gaze {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.joints.iter().for_each(|(joint, share)| (joint, share.to_bits()).hash(hasher));
        let limits = Vec3::new(self.limits.yaw, self.limits.up, self.limits.down);
        for vector in self.body.iter().chain([&self.sight, &self.eye, &limits]) {
            hash_floats(&vector.to_array(), hasher);
        }
    }
}

/// A direction as two angles, each a cosine and a sine.
struct Bearing {
    yaw: DVec2,
    pitch: DVec2,
}

impl Bearing {
    #[inline(always)]
    fn of(direction: DVec3, body: &[DVec3; 3]) -> Option<Self> {
        let seen = super::turns::dots(body, direction);
        let (level, scale) = (seen.truncate(), seen.length_recip());
        let pitch = DVec2::new(level.length(), seen.z) * scale;
        (scale > 0.0 && scale.is_finite()).then(|| Self { yaw: level.normalize_or(DVec2::X), pitch })
    }
}

/// The turn about `axis` from one angle to another, as a quaternion of any length.
#[inline(always)]
fn about(axis: DVec3, from: DVec2, to: DVec2) -> DQuat {
    let (cosine, sine) = (from.dot(to), from.perp_dot(to));
    let (half_cosine, half_sine) = if cosine > 0.0 { (1.0 + cosine, sine) } else { (sine, 1.0 - cosine) };
    DQuat::from_vec4((axis * half_sine).extend(half_cosine))
}

/// Very nearly `share` of an angle of up to 90°, both as a cosine and a sine.
#[inline(always)]
fn part_of(angle: DVec2, share: f64) -> DVec2 {
    DVec2::X.lerp(angle, share).normalize()
}

/// From 0, for a target in the middle of a blind spot, to 1 for one outside it. The limits leave it only `room`.
fn outside_blind_spot(from_middle: f64, room: f64) -> f64 {
    if room > 0.0 { (from_middle / room.min(BLIND_SPOT)).min(1.0) } else { 1.0 }
}
