//! Bevy has its own version of glam, so values cross as arrays.

use anim_graph::{JointMatrix, Motion};
use bevy_math::{Affine3A, Mat4, Quat, Vec3};
use bevy_transform::components::Transform;

#[inline]
pub(crate) fn transform(local: anim_graph::Transform) -> Transform {
    Transform {
        translation: local.translation.to_array().into(),
        rotation: Quat::from_array(local.rotation.to_array()),
        scale: local.scale.to_array().into(),
    }
}

pub(crate) fn motion(motion: Motion) -> Transform {
    Transform::from_translation(motion.translation().to_array().into())
        .with_rotation(Quat::from_array(motion.rotation().to_array()))
}

#[inline]
pub(crate) fn joint_matrix(affine: Affine3A) -> JointMatrix {
    let [x, y, z, _] = Mat4::from(affine).transpose().to_cols_array_2d();
    JointMatrix([x, y, z])
}

/// Whether they differ by at most `noise`, which is relative for lengths above 1.
#[inline]
pub(crate) fn is_near(a: &Transform, b: &Transform, noise: f32) -> bool {
    let near = |a: Vec3, b: Vec3| a.abs_diff_eq(b, noise * b.abs().max_element().max(1.0));
    let is_same_turn = a.rotation.abs_diff_eq(b.rotation, noise) || a.rotation.abs_diff_eq(-b.rotation, noise);
    is_same_turn && near(a.translation, b.translation) && near(a.scale, b.scale)
}
