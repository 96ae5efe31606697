//! Where a model stands in the renderer's world, in which Y is up and a figure is about a unit tall.
//!
//! The model keeps its file's unit and axes, since a graph file is written in those.

use std::f32::consts::PI;

use anim_graph::glam::{Mat4, Vec3};
use anim_graph::{Axes, Bounds, JointMatrix, Model, Motion, Pose};

use crate::measure::triangles;
use crate::picture::ground_level;

/// How far the character can sway before the camera follows it.
const LEASH: f32 = 0.2;
/// Turning by this share of a fan each time spreads any number of spots evenly over it, as in a sunflower.
const GOLDEN_SHARE: f32 = 0.618_034;

#[derive(Clone, Copy)]
pub(crate) struct Stand {
    to_world: JointMatrix,
    /// World units to one of the model's.
    pub(crate) scale: f32,
    /// The width, height and depth of the room that the character's poses take, in the world.
    pub(crate) room: Vec3,
    /// The middle of the character in model space, give or take its swaying.
    anchor: Vec3,
}

impl Stand {
    /// Stands on the ground a model that takes these `poses`, of which there is at least one.
    pub(super) fn new(model: &Model, poses: &[Pose]) -> Self {
        let axes = model.coordinates().axes.unwrap_or(Axes::Y_UP);
        let upright = Mat4::from_mat3(axes.matrix_to(Axes::Y_UP));
        let turned = |bounds: &Bounds| bounds.transformed(&JointMatrix::from_mat4(upright));
        let posed: Vec<_> = poses.iter().map(|pose| measure(model, pose)).collect();
        let size = posed.iter().map(|bounds| 2.0 * bounds.half_extents().max_element()).fold(0.0, f32::max);
        // The size at rest keeps the scale the same from clip to clip, unless the clips are nothing like it.
        let at_rest = 2.0 * model.rest_bounds().half_extents().max_element();
        let size = if (0.5 * size..2.0 * size).contains(&at_rest) { at_rest } else { size };
        let scale = if size.is_normal() { size.recip() } else { 1.0 };

        let all = posed.iter().map(turned).fold(Bounds::EMPTY, Bounds::union);
        let ground = ground_level(all.min.y, turned(&model.rest_bounds()).min.y, scale);
        let widths = posed.iter().map(|bounds| 2.0 * turned(bounds).half_extents()).fold(Vec3::ZERO, Vec3::max);
        let placed = Mat4::from_scale(Vec3::splat(scale)) * Mat4::from_translation(Vec3::NEG_Y * ground) * upright;
        let room = (scale * widths.with_y(all.max.y - ground)).max(Vec3::splat(0.1));
        Self { to_world: JointMatrix::from_mat4(placed), scale, room, anchor: posed[0].center() }
    }

    /// From the model space of a character that has travelled so far.
    pub(crate) fn to_world(self, travel: Motion) -> JointMatrix {
        self.to_world * travel.to_matrix()
    }

    /// Lets the character, which is within `bounds`, pull the point that the camera follows. The room grows to take in
    /// its highest leap, since a graph's poses cannot be measured beforehand.
    pub(super) fn follow(&mut self, bounds: &Bounds) {
        let center = bounds.center();
        if center.is_finite() {
            self.anchor = center + (self.anchor - center).clamp_length_max(LEASH / self.scale);
            self.room.y = self.room.y.max(bounds.transformed(&self.to_world).max.y);
        }
    }

    /// What a camera that follows the character looks at.
    pub(crate) fn focus(&self, travel: Motion) -> Vec3 {
        let [here, travelled] = [Motion::NONE, travel].map(|travel| self.to_world(travel).transform_point(self.anchor));
        travelled.with_y(0.5 * self.room.y + travelled.y - here.y)
    }

    /// From the character to member number `index` of the crowd, which is behind it so as not to hide it.
    pub(crate) fn spot(&self, index: usize) -> Vec3 {
        let (spacing, turn) =
            (0.75 * self.room.x.max(self.room.z).max(0.8), PI * (GOLDEN_SHARE * index as f32).fract());
        let radius = if index == 0 { 0.0 } else { spacing * (index as f32 + 1.0).sqrt() };
        radius * Vec3::new(libm::cosf(turn), 0.0, -libm::sinf(turn))
    }

    /// A round length in the model's units, for the squares on the ground.
    pub(crate) fn square(&self) -> f32 {
        10f32.powi((0.7 / self.scale).log10().round() as i32)
    }
}

/// The box around what is drawn of `pose`, or a point if that has no finite box.
fn measure(model: &Model, pose: &Pose) -> Bounds {
    let bounds = if triangles(model) > 0 {
        Bounds::around(model.posed_parts(pose).flatten().map(|vertex| vertex.position))
    } else {
        Bounds::around(model.skeleton().model_matrices(pose).iter().map(JointMatrix::translation))
    };
    if bounds.diagonal().is_finite() && !bounds.is_empty() { bounds } else { Bounds::around([Vec3::ZERO]) }
}
