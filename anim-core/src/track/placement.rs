use std::ops::{Add, Mul};

use glam::{Quat, Vec3};

use crate::{Keyable, Transform};

/// A position and a rotation that move together, such as a camera on a path.
///
/// Its sums and multiples are taken number by number, as splines need. They do not compose transforms.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement {
    /// Where it is.
    pub position: Vec3,
    /// How it is turned.
    pub rotation: Quat,
}

impl Placement {
    /// At `position`, turned by `rotation`.
    #[inline]
    pub const fn new(position: Vec3, rotation: Quat) -> Self {
        Self { position, rotation }
    }
}

impl From<Placement> for Transform {
    #[inline]
    fn from(Placement { position, rotation }: Placement) -> Self {
        Self { translation: position, rotation, scale: Vec3::ONE }
    }
}

impl Keyable for Placement {
    fn is_finite(self) -> bool {
        self.position.is_finite() && self.rotation.is_finite()
    }

    fn normalized(self) -> Self {
        Self { rotation: self.rotation.normalized(), ..self }
    }

    fn aligned_with(self, other: Self) -> Self {
        Self { rotation: self.rotation.aligned_with(other.rotation), ..self }
    }

    fn velocity_to(self, other: Self) -> Self {
        Self::new(self.position.velocity_to(other.position), self.rotation.velocity_to(other.rotation))
    }

    #[inline(always)]
    fn moved(self, velocity: Self, fraction: f32) -> Self {
        Self::new(self.position.moved(velocity.position, fraction), self.rotation.moved(velocity.rotation, fraction))
    }
}

impl Add for Placement {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.position + other.position, self.rotation + other.rotation)
    }
}

impl Mul<f32> for Placement {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self::new(self.position * factor, self.rotation * factor)
    }
}
