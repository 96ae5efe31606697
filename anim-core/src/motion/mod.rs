mod twist;

use glam::{BVec3, DQuat, DVec3, Quat, Vec3};
pub use twist::Twist;

use crate::{Axis, JointMatrix, Transform};

/// Which parts of a root joint's movement go to the character. The others stay in the pose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct RootAxes {
    /// The model's axes along which it travels.
    pub along: BVec3,
    /// The axis about which it turns, if it does.
    pub yaw: Option<Axis>,
}

impl RootAxes {
    /// Over level ground with Y up, turning. The rise and fall of the body stays in the pose.
    pub const GROUND: Self = Self { along: BVec3::new(true, false, true), yaw: Some(Axis::Y) };
    /// In any direction with Y up, turning, as for a climb.
    pub const ALL: Self = Self { along: BVec3::TRUE, ..Self::GROUND };
}

/// A move of a character, in its own space as it stood before the move.
///
/// It is held in double precision, so that a sum of any number of steps does not drift.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    pub(crate) translation: DVec3,
    pub(crate) rotation: DQuat,
}

impl Motion {
    /// Staying put.
    pub const NONE: Self = Self { translation: DVec3::ZERO, rotation: DQuat::IDENTITY };

    /// How far it goes.
    pub fn translation(&self) -> Vec3 {
        self.translation.as_vec3()
    }

    /// How it ends up turned.
    pub fn rotation(&self) -> Quat {
        self.rotation.as_quat()
    }

    /// The matrix to multiply the character's world matrix by, from the right.
    pub fn to_matrix(&self) -> JointMatrix {
        Transform { translation: self.translation(), rotation: self.rotation(), scale: Vec3::ONE }.to_matrix()
    }

    /// This move, and then `next` from where it ends.
    #[inline]
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        let rotation = self.rotation * next.rotation;
        // One Newton step keeps a long product at unit length.
        let rotation = rotation * (1.5 - 0.5 * rotation.length_squared());
        Self { translation: self.translation + self.rotation * next.translation, rotation }
    }

    /// The move that leads back.
    #[inline]
    #[must_use]
    pub fn inverse(self) -> Self {
        let rotation = self.rotation.conjugate();
        Self { translation: rotation * -self.translation, rotation }
    }
}

impl Default for Motion {
    fn default() -> Self {
        Self::NONE
    }
}

/// `motion`, `count` times over.
#[must_use]
pub fn repeated(motion: Motion, count: u64) -> Motion {
    (0..u64::BITS - count.leading_zeros())
        .rev()
        .fold(Motion::NONE, |sum, bit| if count >> bit & 1 == 1 { sum.then(sum).then(motion) } else { sum.then(sum) })
}
