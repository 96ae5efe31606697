use glam::Vec3;

use super::GaitMeter;
use crate::{JointMatrix, Pose};

/// The ball of a foot is down when it is under this many leg lengths above its height at rest.
const DOWN: f32 = 0.01;

impl GaitMeter {
    /// The furthest that the ball of a foot strays over the ground while it is down, in world units.
    ///
    /// `frames` are the character's world matrix and pose, in order. A ball is down when it is no more than a
    /// hundredth of a leg's length above its height in the rest pose.
    ///
    /// # Panics
    /// If a pose is of another skeleton.
    pub fn slide(&self, frames: impl IntoIterator<Item = (JointMatrix, Pose)>) -> f32 {
        let rest = self.skeleton.model_matrices(self.skeleton.rest());
        let mut footprints: Vec<Option<(Vec3, Vec3)>> = vec![None; self.soles.len()];
        let (mut matrices, mut furthest) = (Vec::new(), 0.0_f32);
        for (world, pose) in frames {
            self.skeleton.write_model_matrices(&pose, &mut matrices);
            for (footprint, [_, ball]) in footprints.iter_mut().zip(&self.soles) {
                let place = matrices[ball.index()].translation();
                let is_down = self.height(place - rest[ball.index()].translation()) < DOWN * self.leg_length;
                let spot = world.transform_point(self.level(place));
                let (least, most) = footprint.unwrap_or((spot, spot));
                *footprint = is_down.then(|| (least.min(spot), most.max(spot)));
                furthest = footprint.map_or(furthest, |(least, most)| furthest.max(least.distance(most)));
            }
        }
        furthest
    }
}
