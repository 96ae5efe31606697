//! Ray casts against a posed model: its triangles, or capsules that stand in for them.

mod capsules;
mod fit;
mod posed;
mod tree;

pub use capsules::{Capsule, CapsuleHit, Capsules};
use glam::Vec3;
pub use posed::{MeshHit, PosedModel};

use crate::JointMatrix;

/// Why a [`Ray`] or [`Capsules`] cannot be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum RayError {
    #[error("a ray needs a finite origin and a direction, but {origin} and {direction} were given")]
    BadRay { origin: Vec3, direction: Vec3 },
    #[error("capsule {capsule} needs finite ends, and a finite radius above zero")]
    BadCapsule { capsule: usize },
    #[error("capsule {capsule} is on joint {joint}, which the skin has no slot for, or one that flattens it")]
    NoSlot { capsule: usize, joint: usize },
    #[error(transparent)]
    Model(#[from] crate::ModelError),
}

/// A half-line or a segment to cast.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    origin: Vec3,
    /// One unit of distance, in the space where the ray was made.
    step: Vec3,
    length: f32,
}

impl Ray {
    /// A ray with no end. `direction` can have any length but zero.
    pub fn new(origin: Vec3, direction: Vec3) -> Result<Self, RayError> {
        let step = direction.as_dvec3().try_normalize().filter(|_| origin.is_finite());
        let step = step.ok_or(RayError::BadRay { origin, direction })?.as_vec3();
        Ok(Self { origin, step, length: f32::INFINITY })
    }

    /// A ray that ends at `end`, such as a bullet's flight in one frame.
    pub fn between(start: Vec3, end: Vec3) -> Result<Self, RayError> {
        Ok(Self::new(start, end - start)?.within(start.distance(end)))
    }

    /// The ray, cut to no more than `length`.
    #[must_use]
    #[inline]
    pub fn within(self, length: f32) -> Self {
        Self { length: self.length.min(length), ..self }
    }

    /// The point at `distance` along it.
    #[inline]
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.step * distance
    }

    /// A world-space ray in the model space of a character whose matrix is `world`, unless that flattens it.
    ///
    /// Distances stay in the world's units, so hits on characters of any scale compare.
    pub fn relative_to(&self, world: &JointMatrix) -> Option<Self> {
        world.inverse().map(|inverse| self.moved(&inverse))
    }

    #[inline]
    fn moved(&self, matrix: &JointMatrix) -> Self {
        Self { origin: matrix.transform_point(self.origin), step: matrix.transform_vector(self.step), ..*self }
    }
}
