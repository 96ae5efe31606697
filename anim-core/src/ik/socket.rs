use super::IkError;
use super::error::require;
use crate::{Joint, JointMatrix, Keyable, Transform};

/// A place that moves with a joint: where a weapon is held, where its second grip is, or where its muzzle is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(try_from = "(Joint, Transform)"))]
#[cfg_attr(feature = "serde", serde(into = "(Joint, Transform)"))]
pub struct Socket {
    joint: Joint,
    offset: Transform,
}

impl Socket {
    /// The place at `offset` in the space of `joint`. The offset must be finite, and its rotation is normalised.
    pub fn new(joint: Joint, mut offset: Transform) -> Result<Self, IkError> {
        if (offset.rotation.as_dquat().length_squared() - 1.0).abs() > 1e-6 {
            offset.rotation = offset.rotation.normalized();
        }
        require(offset.is_finite(), "a socket's offset", "finite, with a rotation that is not zero")?;
        Ok(Self { joint, offset })
    }

    /// The socket at `offset` from this one, such as a grip on the weapon that this one holds. Shear is lost.
    pub fn then(&self, offset: Transform) -> Result<Self, IkError> {
        let both = self.offset.to_matrix() * Self::new(self.joint, offset)?.offset.to_matrix();
        Self::new(self.joint, Transform::from_matrix(&both))
    }

    /// The joint that it moves with.
    #[inline]
    pub fn joint(&self) -> Joint {
        self.joint
    }

    /// Where it is in that joint's space.
    #[inline]
    pub fn offset(&self) -> Transform {
        self.offset
    }

    /// Its matrix, in the space in which its joint has the matrix `joint`.
    #[inline]
    pub fn matrix(&self, joint: &JointMatrix) -> JointMatrix {
        *joint * self.offset.to_matrix()
    }
}

/// The socket on the joint itself.
impl From<Joint> for Socket {
    fn from(joint: Joint) -> Self {
        Self { joint, offset: Transform::IDENTITY }
    }
}

impl TryFrom<(Joint, Transform)> for Socket {
    type Error = IkError;

    fn try_from((joint, offset): (Joint, Transform)) -> Result<Self, IkError> {
        Self::new(joint, offset)
    }
}

impl From<Socket> for (Joint, Transform) {
    fn from(socket: Socket) -> Self {
        (socket.joint, socket.offset)
    }
}
