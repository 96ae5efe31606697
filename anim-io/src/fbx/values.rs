//! From ufbx's numbers to ours.

use anim_core::{JointMatrix, Transform};
use glam::{DQuat, DVec2, DVec3, DVec4, Quat, Vec2, Vec3, Vec4};

pub(super) fn vec2(ufbx::Vec2 { x, y }: ufbx::Vec2) -> Vec2 {
    DVec2::new(x, y).as_vec2()
}

pub(super) fn vec3(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> Vec3 {
    DVec3::new(x, y, z).as_vec3()
}

pub(super) fn vec4(ufbx::Vec4 { x, y, z, w }: ufbx::Vec4) -> Vec4 {
    DVec4::new(x, y, z, w).as_vec4()
}

pub(super) fn quat(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> Quat {
    DQuat::from_xyzw(x, y, z, w).as_quat()
}

pub(super) fn transform(ufbx::Transform { translation, rotation, scale }: ufbx::Transform) -> Transform {
    Transform { translation: vec3(translation), rotation: quat(rotation), scale: vec3(scale) }
}

pub(super) fn matrix(m: &ufbx::Matrix) -> JointMatrix {
    let rows = [[m.m00, m.m01, m.m02, m.m03], [m.m10, m.m11, m.m12, m.m13], [m.m20, m.m21, m.m22, m.m23]];
    JointMatrix(rows.map(|row| row.map(|entry| entry as f32)))
}
