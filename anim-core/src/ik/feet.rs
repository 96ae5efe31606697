use std::f32::consts::FRAC_PI_2;
use std::hash::{Hash, Hasher};

use glam::{DVec3, Vec3};

use super::error::{check_descent, check_unit, require, unit};
use super::posing::rest_matrix;
use super::turns::away_from;
use super::{Goal, IkError, Limb};
use crate::id::hash_floats;
use crate::{Joint, JointMatrix, PoseEditor, Skeleton};

/// The ground beneath a foot, as the plane that a ray cast found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Ground {
    /// Any point on it.
    pub point: Vec3,
    /// The direction out of it, of any length.
    pub normal: Vec3,
}

/// The legs that a body stands on, for putting its feet on uneven ground.
///
/// Clips are taken to be made on a level floor through the model's origin. Each foot is moved from that floor to its
/// own ground, so it keeps the height and the angle that it was animated with.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Feet {
    hips: Joint,
    /// Each with the height of its ankle above its sole.
    legs: Vec<(Limb, f32)>,
    up: Vec3,
    max_step: f32,
    /// The cosine and sine of the steepest slope.
    steepest: [f32; 2],
}

impl Feet {
    /// The most legs that one body can have.
    pub const LEG_LIMIT: usize = 128;

    /// `legs` that all hang beneath `hips`, with `up` in model space.
    ///
    /// A foot rises or sinks by up to half the length of the shortest leg, and tilts by up to 45°.
    pub fn new(skeleton: &Skeleton, hips: Joint, legs: &[Limb], up: Vec3) -> Result<Self, IkError> {
        let (up, legs) = (unit(up, "the feet's up")?, legs.iter().map(|leg| (leg.clone(), 0.0)).collect());
        let mut feet = Self { hips, legs, up, max_step: f32::MAX, steepest: [0.5_f32.sqrt(); 2] };
        feet.check(skeleton)?;
        for (leg, ankle_height) in &mut feet.legs {
            let [hip, knee, ankle] = leg.joints().map(|joint| rest_matrix(skeleton, Some(joint)).translation());
            let length = hip.distance(knee) + knee.distance(ankle);
            // Not every rest pose stands on the floor.
            *ankle_height = ankle.dot(up).max(0.0).min(0.25 * length);
            feet.max_step = feet.max_step.min(0.5 * length);
        }
        Ok(feet)
    }

    /// The same, with feet that rise or sink by no more than `height`, in the model's units.
    pub fn with_max_step(self, height: f32) -> Result<Self, IkError> {
        check_step(height).map(|()| Self { max_step: height, ..self })
    }

    /// The same, with feet that tilt by no more than `angle`, in radians.
    pub fn with_max_tilt(self, angle: f32) -> Result<Self, IkError> {
        require((0.0..FRAC_PI_2).contains(&angle), "the feet's tilt", "from 0 to less than π/2 radians")?;
        Ok(Self { steepest: [libm::cosf(angle), libm::sinf(angle)], ..self })
    }

    /// The ankle of each leg, in the order given.
    pub fn ankles(&self) -> impl ExactSizeIterator<Item = Joint> {
        self.legs.iter().map(|(leg, _)| leg.joints()[2])
    }

    /// Which way is up, in model space.
    #[inline]
    pub fn up(&self) -> Vec3 {
        self.up
    }

    /// Checks that they can be used on `skeleton`.
    pub fn check(&self, skeleton: &Skeleton) -> Result<(), IkError> {
        require((1..=Self::LEG_LIMIT).contains(&self.legs.len()), "a body's legs", "from 1 to 128")?;
        for (place, (leg, ankle_height)) in self.legs.iter().enumerate() {
            let root = leg.joints()[0];
            leg.check(skeleton).and(check_descent(skeleton, [self.hips, root])).and(check_step(*ankle_height))?;
            for other in self.legs[..place].iter().map(|(other, _)| other.joints()[0]) {
                let (above, joint) = (root.min(other), root.max(other));
                if above == joint || skeleton.is_above(above, joint) {
                    let [joint, above] = [joint, above].map(|joint| skeleton.joint_name(joint).into());
                    return Err(IkError::NestedLegs { joint, above });
                }
            }
        }
        check_unit(Vec3::new(self.steepest[0], self.steepest[1], 0.0), "the feet's tilt")?;
        check_unit(self.up, "the feet's up").and(check_step(self.max_step))
    }

    /// Puts each foot on the `ground` given for its number, in model space, and raises or lowers the hips with the
    /// lowest. A foot with no ground stays where it is.
    pub fn place(&self, pose: &mut PoseEditor<'_>, ground: impl Fn(usize) -> Option<Ground>) {
        self.place_from(0, f64::INFINITY, pose, &ground);
    }

    /// Places the legs from `first` on, and returns how far the hips moved, which is no higher than `rise`.
    ///
    /// Every leg is measured before the hips move and bent afterwards. Recursion keeps the measures between the two.
    fn place_from(
        &self,
        first: usize,
        rise: f64,
        pose: &mut PoseEditor<'_>,
        ground: &impl Fn(usize) -> Option<Ground>,
    ) -> Vec3 {
        let Some((leg, ankle_height)) = self.legs.get(first) else {
            let shift = if rise.is_finite() { self.up * rise as f32 } else { Vec3::ZERO };
            pose.shift(self.hips, shift);
            return shift;
        };
        let [root, _, ankle] = leg.joints();
        let (parent, posed) = (pose.parent_model(root), leg.posed(pose));
        let Some(into_leg) = parent.inverse() else { return self.place_from(first + 1, rise, pose, ground) };
        let foot = parent * (posed.tip_parent * pose.local(ankle).to_matrix());
        let hip = parent.transform_point(posed.bones.root);
        let found = ground(first).and_then(|ground| self.footing(hip, &foot, f64::from(*ankle_height), ground));
        let (mut goal, allowed) = found.unwrap_or((foot.into(), 0.0));

        let shift = self.place_from(first + 1, rise.min(allowed), pose, ground);
        goal.position -= shift;
        leg.reach_from(pose, posed, goal.transformed(&into_leg), None);
        shift
    }

    /// Where `foot` goes on `ground`, and how far its `hip` may then rise.
    #[inline(always)]
    fn footing(&self, hip: Vec3, foot: &JointMatrix, ankle_height: f64, ground: Ground) -> Option<(Goal, f64)> {
        let (up, ankle, point) = (self.up.as_dvec3(), foot.translation().as_dvec3(), ground.point.as_dvec3());
        let normal = self.walkable(ground.normal.as_dvec3().try_normalize()?);
        let (cosine, max_step) = (normal.dot(up), f64::from(self.max_step));
        let height = (point - ankle.reject_from_normalized(up)).dot(normal) / cosine;
        // The foot tilts about its sole, which so stays over the same spot.
        let lean = (normal - up) * ankle_height;
        let moved = up * height.clamp(-max_step, max_step) + lean;

        // The lean may take the ankle farther from the hip, which then comes down, so as to keep the knee as bent.
        let leg = hip.as_dvec3() - ankle;
        let (tall, wide) = (leg.dot(up), (leg - lean).reject_from_normalized(up));
        let sag = tall - (leg.length_squared() - wide.length_squared()).max(0.0).sqrt();
        let rise = moved.dot(up) - sag.max(0.0).min(ankle_height);

        // The least turn from up to the normal, as two reflections.
        let (halfway, scale) = (up + normal, (1.0 + cosine).recip());
        let tilt = |axis: Vec3| {
            let axis = axis.as_dvec3();
            (axis - halfway * (halfway.dot(axis) * scale) + normal * (2.0 * up.dot(axis))).as_vec3()
        };
        let [_, y, z] = foot.axes();
        height.is_finite().then(|| (Goal { position: (ankle + moved).as_vec3(), axes: Some([tilt(y), tilt(z)]) }, rise))
    }

    /// The nearest to `normal` that a foot can tilt to.
    #[inline(always)]
    fn walkable(&self, normal: DVec3) -> DVec3 {
        let (up, [cosine, sine]) = (self.up.as_dvec3(), self.steepest.map(f64::from));
        if normal.dot(up) >= cosine {
            normal
        } else {
            away_from(up, normal).map_or(up, |downhill| up * cosine + downhill * sine)
        }
    }
}

impl Hash for Feet {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.hips.hash(hasher);
        self.legs.iter().for_each(|(leg, ankle_height)| (leg, ankle_height.to_bits()).hash(hasher));
        hash_floats(&[self.up.x, self.up.y, self.up.z, self.max_step, self.steepest[1]], hasher);
    }
}

fn check_step(height: f32) -> Result<(), IkError> {
    require(height.is_finite() && height >= 0.0, "a foot's height", "finite and not negative")
}
