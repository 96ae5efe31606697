//! Brings a camera as near to a set of points as it can come and still see them all.

use anim_graph::glam::{Mat3, Mat4, Vec3};
use anim_graph::{Bounds, JointMatrix};
use anyhow::{Result, ensure};

use crate::render::Camera;

const FIELD: f32 = 0.5;
/// The share of the picture's width or height that the points fill.
const FILL: f32 = 0.86;
/// How far the lowest point is above the ground, so that a flat model does not lie in its own shadow.
const CLEARANCE: f32 = 0.002;

/// Where a model is seen from.
#[derive(Clone, Copy, clap::Args)]
pub(crate) struct Angle {
    /// How far round from the front (+Z) the camera is, towards +X
    #[arg(long, value_name = "DEGREES", default_value_t = 30, allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(i16).range(-360..=360))]
    azimuth: i16,
    /// How steeply the camera looks down
    #[arg(long, value_name = "DEGREES", default_value_t = 10, value_parser = clap::value_parser!(u8).range(0..=89))]
    elevation: u8,
}

/// A model on the ground at a size of 1, and a camera on it.
pub(crate) struct Shot {
    pub(super) to_world: JointMatrix,
    pub(super) camera: Camera,
    /// In world space.
    pub(super) bounds: Bounds,
}

/// The height of the ground in model space, under a model that is drawn at `scale` and comes down to `lowest`.
///
/// A leap stays in the air, but a clip that plays far from the rest pose brings the ground with it.
pub(crate) fn ground_level(lowest: f32, rest_floor: f32, scale: f32) -> f32 {
    // A capture rests with its hips at the origin, but walks on it.
    let rest_floor = if rest_floor < 0.0 && lowest > 0.5 * rest_floor { 0.0 } else { rest_floor };
    let floor = if (lowest - scale.recip()..lowest).contains(&rest_floor) { rest_floor } else { lowest };
    floor - CLEARANCE / scale
}

/// The model turns and the camera does not, so that the sun is always on the side that is seen.
pub(super) struct Framing {
    turn: Mat3,
    camera: Camera,
    /// Outwards from the right, left, top and bottom of the view.
    normals: [Vec3; 4],
    /// The farthest that any turned point is along each of those.
    reaches: [f32; 4],
    /// The slopes of the view's sides, across and up.
    spread: [f32; 2],
    bounds: Bounds,
}

impl Framing {
    pub(super) fn new(angle: Angle, aspect: f32) -> Self {
        let forward = Camera::looking_down(f32::from(angle.elevation).to_radians());
        let camera = Camera { eye: Vec3::ZERO, forward, field: FIELD, near: 0.0 };
        let (spread, up) = (camera.spread(aspect).map(|slope| FILL * slope), Vec3::X.cross(forward));
        let sides = [(Vec3::X, spread[0]), (-Vec3::X, spread[0]), (up, spread[1]), (-up, spread[1])];
        Self {
            turn: Mat3::from_rotation_y(-f32::from(angle.azimuth).to_radians()),
            camera,
            normals: sides.map(|(outwards, slope)| outwards - slope * forward),
            reaches: [f32::NEG_INFINITY; 4],
            spread,
            bounds: Bounds::EMPTY,
        }
    }

    /// Takes in `points`, which are in model space.
    pub(super) fn add(&mut self, points: impl Iterator<Item = Vec3>) {
        for point in points.map(|point| self.turn * point) {
            self.bounds = self.bounds.union(Bounds { min: point, max: point });
            self.reaches = std::array::from_fn(|side| self.reaches[side].max(self.normals[side].dot(point)));
        }
    }

    /// `rest_floor` is the height of the model's lowest point at rest.
    pub(super) fn shot(&self, rest_floor: f32) -> Result<Shot> {
        ensure!(!self.bounds.is_empty(), "the model has no triangles and no joints to draw");
        let size = 2.0 * self.bounds.half_extents().max_element();
        ensure!(size.is_finite() && self.bounds.center().is_finite(), "the posed model's size is not finite");
        let scale = if size.is_normal() { size.recip() } else { 1.0 };
        let offset = -scale * self.bounds.center().with_y(ground_level(self.bounds.min.y, rest_floor, scale));
        let placed = Mat4::from_translation(offset) * Mat4::from_scale(Vec3::splat(scale));
        let bounds = self.bounds.transformed(&JointMatrix::from_mat4(placed));

        // Each pair of opposite sides touches the points from one line. The eye is at the farther of the two.
        let [right, left, top, bottom] = self.reaches;
        let forward = self.camera.forward;
        let back = ((right + left) / self.spread[0]).max((top + bottom) / self.spread[1]);
        let eye = 0.5 * (Vec3::X * (right - left) + Vec3::X.cross(forward) * (top - bottom) - forward * back);
        let mut eye = placed.transform_point3(eye);

        // A model that points at the camera, or is a single point, would otherwise touch it.
        let gap = bounds.corners().map(|corner| forward.dot(corner - eye)).into_iter().fold(f32::MAX, f32::min);
        eye -= forward * (0.5 - gap).max(0.0);
        Ok(Shot {
            to_world: JointMatrix::from_mat4(placed * Mat4::from_mat3(self.turn)),
            camera: Camera { eye, near: 0.5 * gap.max(0.5), ..self.camera },
            bounds,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_leap_stays_in_the_air_and_a_capture_walks_on_the_ground() {
        // The lowest point, that at rest, and the ground, for a model 2 tall.
        for (lowest, at_rest, ground) in [(0.6, 0.0, 0.0), (-0.7, -1.0, -1.0), (0.03, -1.0, 0.0), (-0.02, -1.0, -0.02)]
        {
            assert_eq!(ground_level(lowest, at_rest, 0.5), ground - 2.0 * CLEARANCE);
        }
    }
}
