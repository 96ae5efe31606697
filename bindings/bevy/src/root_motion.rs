use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;

/// Keeps an [`Animator`](crate::Animator)'s root motion for the game to take, as physics needs.
///
/// Without it, root motion moves the entity's `Transform`.
#[derive(Component, Clone, Debug, Default)]
pub struct ManualRootMotion(pub(crate) Transform);

impl ManualRootMotion {
    /// Where an entity at `transform` would be after all the motion since the last call. That may be of any number of
    /// frames, so it suits `FixedUpdate`.
    #[must_use = "the motion is gone once it is taken"]
    pub fn take(&mut self, transform: &Transform) -> Transform {
        moved(transform, &std::mem::take(&mut self.0))
    }
}

/// `transform` after a `step` in its own space.
pub(crate) fn moved(transform: &Transform, step: &Transform) -> Transform {
    // Unless it is normalised, a product of many turns grows or shrinks the character.
    let rotation = (transform.rotation * mirrored(step.rotation, transform.scale)).normalize();
    Transform { translation: transform.transform_point(step.translation), rotation, ..*transform }
}

/// The step of a parent that carries its child at `local` through `step`.
pub(crate) fn for_parent(local: &Transform, step: &Transform) -> Transform {
    let rotation = local.rotation * mirrored(step.rotation, local.scale) * local.rotation.inverse();
    let translation = local.transform_point(step.translation) - rotation * local.translation;
    Transform { translation, rotation, scale: Vec3::ONE }
}

/// A turn as it looks through any mirror in `scale`.
fn mirrored(turn: Quat, scale: Vec3) -> Quat {
    let signs = scale.signum();
    Quat::from_vec4((turn.xyz() * signs * signs.element_product()).extend(turn.w))
}
