use std::collections::BTreeMap;

use glam::{DVec3, Mat4, Vec3, Vec4, Vec4Swizzles};

use super::{Ray, RayError};
use crate::{Joint, JointMatrix, Skin};

/// A ball is this much too large, so that rounding hides no capsule.
const ROUNDING: f32 = 1.01;

/// All the points within `radius` of a segment, in the space of a joint. It stretches with the joint's scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    /// What it follows.
    pub joint: Joint,
    /// One end of the segment.
    pub start: Vec3,
    /// The other. If they are the same, the capsule is a ball.
    pub end: Vec3,
    /// Above zero.
    pub radius: f32,
}

/// Where a ray first meets [`Capsules`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CapsuleHit {
    /// Along the ray: zero if it starts inside.
    pub distance: f32,
    /// In model space.
    pub position: Vec3,
    /// Out of the capsule, in model space.
    pub normal: Vec3,
    /// The capsule's joint.
    pub joint: Joint,
    /// Its place in [`Capsules::capsules`].
    pub capsule: usize,
}

/// Capsules on the joints of a skin: hit boxes that all the characters who wear it share.
///
/// A cast reads the palette that a character has already, so there is nothing to update.
#[derive(Clone, Debug)]
pub struct Capsules {
    capsules: Box<[Capsule]>,
    balls: Box<[Ball]>,
    /// From each capsule's space to the mesh's.
    binds: Box<[JointMatrix]>,
    slot_count: usize,
}

/// Around a capsule, in the mesh's space.
#[derive(Clone, Copy, Debug)]
struct Ball {
    /// With 1 after it.
    center: Vec4,
    /// The square of its radius three times, and then 0.
    reach: Vec4,
    slot: usize,
}

impl Capsules {
    /// Checks `capsules`, whose joints must be in `skin`.
    pub fn new(skin: &Skin, capsules: impl IntoIterator<Item = Capsule>) -> Result<Self, RayError> {
        let slots: BTreeMap<_, _> =
            skin.joints().iter().enumerate().rev().map(|(slot, &joint)| (joint, slot)).collect();
        let place = |(index, capsule): (_, Capsule)| {
            let slot =
                slots.get(&capsule.joint).ok_or(RayError::NoSlot { capsule: index, joint: capsule.joint.index() });
            slot.map(|&slot| (slot, capsule))
        };
        Self::on_slots(skin, capsules.into_iter().enumerate().map(place).collect::<Result<_, _>>()?)
    }

    pub(super) fn on_slots(skin: &Skin, placed: Vec<(usize, Capsule)>) -> Result<Self, RayError> {
        let (mut balls, mut binds) = (Vec::new(), Vec::new());
        for (capsule, &(slot, Capsule { joint, start, end, radius })) in placed.iter().enumerate() {
            if !(start.is_finite() && end.is_finite() && radius.is_finite() && radius > 0.0) {
                return Err(RayError::BadCapsule { capsule });
            }
            let bind =
                skin.inverse_binds()[slot].inverse().ok_or(RayError::NoSlot { capsule, joint: joint.index() })?;
            let reach = (radius + start.distance(end) / 2.0) * bind.stretch_bound() * ROUNDING;
            let center = bind.transform_point(start.midpoint(end)).extend(1.0);
            balls.push(Ball { center, reach: Vec3::splat(reach * reach).extend(0.0), slot });
            binds.push(bind);
        }
        let capsules = placed.into_iter().map(|(_, capsule)| capsule).collect();
        Ok(Self { capsules, balls: balls.into(), binds: binds.into(), slot_count: skin.joints().len() })
    }

    /// Each capsule, in the order given.
    pub fn capsules(&self) -> &[Capsule] {
        &self.capsules
    }

    /// The nearest hit of a model-space `ray`, for a character with this `palette`. It allocates nothing.
    ///
    /// # Panics
    /// If `palette` does not have one matrix for each slot of the skin.
    pub fn cast(&self, ray: &Ray, palette: &[JointMatrix]) -> Option<CapsuleHit> {
        assert_eq!(palette.len(), self.slot_count, "a palette has one matrix for each slot of its skin");
        let (crosshair, mut ray, mut nearest) = (Crosshair::new(ray), *ray, None);
        for (capsule, ball) in self.balls.iter().enumerate() {
            let matrix = &palette[ball.slot];
            if !crosshair.cuts(ball, matrix) {
                continue;
            }
            let Some(inverse) = Inverse::new(&(*matrix * self.binds[capsule])) else { continue };
            let (start, step) = (inverse.point(ray.origin), inverse.vector(ray.step.as_dvec3()));
            let Some((distance, outwards)) = self.capsules[capsule].meet(start, step) else { continue };
            if distance as f32 <= ray.length {
                ray.length = distance as f32;
                nearest = Some((capsule, inverse.normal(outwards)));
            }
        }
        nearest.map(|(capsule, normal)| CapsuleHit {
            distance: ray.length,
            position: ray.at(ray.length),
            normal: normal.normalize_or(-ray.step.as_dvec3().normalize()).as_vec3(),
            joint: self.capsules[capsule].joint,
            capsule,
        })
    }
}

/// Two planes that cross along a ray: for each, its normal's three numbers, splatted, and its distance from zero.
struct Crosshair {
    normals: [[Vec4; 3]; 2],
    distances: Vec4,
}

impl Crosshair {
    fn new(ray: &Ray) -> Self {
        let (across, up) = ray.step.normalize().any_orthonormal_pair();
        let normals = [across, up].map(|normal| normal.to_array().map(Vec4::splat));
        Self { normals, distances: Vec4::new(across.dot(ray.origin), up.dot(ray.origin), 0.0, 0.0) }
    }

    /// Whether both planes cut `ball` once `matrix` has moved it. They go to the ball, which needs no inverse.
    #[inline(always)]
    fn cuts(&self, ball: &Ball, JointMatrix([x, y, z]): &JointMatrix) -> bool {
        let plane = |[a, b, c]: [Vec4; 3]| a * Vec4::from(*x) + b * Vec4::from(*y) + c * Vec4::from(*z);
        let (u, v) = (plane(self.normals[0]), plane(self.normals[1]));
        // Four dot products at once: the centre's distance from each plane, and the square of the ball's reach to each.
        let terms =
            Mat4::from_cols(u * ball.center, v * ball.center, u * u * ball.reach, v * v * ball.reach).transpose();
        let sums = (terms.x_axis + terms.y_axis) + (terms.z_axis + terms.w_axis) - self.distances;
        (sums * sums).cmple(sums.zwzw()).bitmask() & 0b11 == 0b11
    }
}

/// The way into a joint's space, in doubles so that a finger can be hit from far away.
struct Inverse {
    rows: [DVec3; 3],
    origin: DVec3,
}

impl Inverse {
    #[inline]
    fn new(matrix: &JointMatrix) -> Option<Self> {
        let [x, y, z] = matrix.precise_axes();
        let factor = Some(x.dot(y.cross(z)).recip()).filter(|factor| factor.is_finite())?;
        let rows = [y.cross(z) * factor, z.cross(x) * factor, x.cross(y) * factor];
        Some(Self { rows, origin: matrix.translation().as_dvec3() })
    }

    fn vector(&self, vector: DVec3) -> DVec3 {
        DVec3::new(self.rows[0].dot(vector), self.rows[1].dot(vector), self.rows[2].dot(vector))
    }

    fn point(&self, point: Vec3) -> DVec3 {
        self.vector(point.as_dvec3() - self.origin)
    }

    /// The way back out, for a normal.
    fn normal(&self, normal: DVec3) -> DVec3 {
        self.rows[0] * normal.x + self.rows[1] * normal.y + self.rows[2] * normal.z
    }
}

impl Capsule {
    /// After how many steps a ray is first inside, and the way out from there.
    #[inline]
    fn meet(&self, origin: DVec3, step: DVec3) -> Option<(f64, DVec3)> {
        let (origin, axis) = (origin - self.start.as_dvec3(), (self.end - self.start).as_dvec3());
        let (radius, length_squared) = (f64::from(self.radius), axis.length_squared());
        let per_length = if length_squared > 0.0 { axis / length_squared } else { DVec3::ZERO };
        let across = |vector: DVec3| vector - axis * vector.dot(per_length);
        // A ray that misses the endless cylinder misses the capsule. One that enters it past an end can meet only that
        // end's ball first.
        let side = enter_ball(across(origin), across(step), radius)?;
        let along = (origin + step * side).dot(per_length);
        let nearest = axis * along.clamp(0.0, 1.0);
        let steps = if (0.0..=1.0).contains(&along) { side } else { enter_ball(origin - nearest, step, radius)? };
        Some((steps, origin + step * steps - nearest))
    }
}

/// After how many steps a ray is first within `radius` of zero.
#[inline]
fn enter_ball(origin: DVec3, step: DVec3, radius: f64) -> Option<f64> {
    let (outside, closing) = (origin.length_squared() - radius * radius, -origin.dot(step));
    if outside <= 0.0 {
        return Some(0.0);
    }
    let discriminant = closing * closing - step.length_squared() * outside;
    (closing > 0.0 && discriminant >= 0.0).then(|| outside / (closing + discriminant.sqrt()))
}
