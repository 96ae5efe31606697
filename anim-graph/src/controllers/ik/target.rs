use std::hash::{Hash, Hasher};

use anim_core::glam::{Quat, Vec3};
use anim_core::internal::{hash_floats, require};
use anim_core::{Goal, IkError, Joint, Keyable, PoseEditor, Skeleton, Socket, Transform};

use super::World;

/// What an IK controller reaches for or looks at.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Target {
    anchor: Anchor,
    position: Vec3,
    /// As [`Goal::axes`].
    axes: Option<[Vec3; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Anchor {
    Model,
    World,
    Joint(Joint),
}

impl Target {
    /// A point in model space.
    #[inline]
    pub fn model(position: Vec3) -> Self {
        Self { anchor: Anchor::Model, position, axes: None }
    }

    /// A point in the world, in which the controller's `set_world` places the character.
    #[inline]
    pub fn world(position: Vec3) -> Self {
        Self { anchor: Anchor::World, position, axes: None }
    }

    /// The position and orientation that a socket has in the controller's input, in the very frame being evaluated.
    pub fn socket(socket: impl Into<Socket>) -> Self {
        let socket = socket.into();
        let Goal { position, axes } = socket.offset().to_matrix().into();
        Self { anchor: Anchor::Joint(socket.joint()), position, axes }
    }

    /// The same, with the tip given this rotation in the target's space.
    #[inline]
    pub fn turned(self, rotation: Quat) -> Self {
        let turned = Transform { rotation: rotation.normalized(), ..Transform::IDENTITY };
        Self { axes: Goal::from(turned.to_matrix()).axes, ..self }
    }

    /// The same, with the tip keeping its local rotation.
    pub fn position_only(self) -> Self {
        Self { axes: None, ..self }
    }

    #[inline]
    pub(super) fn check(&self, skeleton: &Skeleton) -> Result<(), IkError> {
        require(self.position.is_finite(), "a target's position", "finite")?;
        let is_rotation = self.axes.iter().flatten().all(|axis| axis.is_finite());
        require(is_rotation, "a target's rotation", "finite and not zero")?;
        match (self.anchor, skeleton.joints().len()) {
            (Anchor::Joint(joint), count) if joint.index() >= count => {
                Err(IkError::UnknownJoint { joint: joint.index(), count })
            }
            _ => Ok(()),
        }
    }

    /// Where it is in model space.
    #[inline(always)]
    pub(super) fn goal(&self, pose: &mut PoseEditor<'_>, world: &World) -> Goal {
        let goal = Goal { position: self.position, axes: self.axes };
        match self.anchor {
            Anchor::Model => goal,
            Anchor::World => goal.transformed(&world.to_model),
            Anchor::Joint(joint) => goal.transformed(&pose.model(joint)),
        }
    }
}

impl Hash for Target {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.anchor, self.axes.is_some()).hash(hasher);
        self.axes.iter().flatten().chain([&self.position]).for_each(|it| hash_floats(&it.to_array(), hasher));
    }
}
