//! The plain values that cross the boundary.

use anim_graph::glam::Vec3;
use anim_graph::{Bounds, JointMatrix, Transform};

/// A point or a direction.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct AnimVec3 {
    x: f32,
    y: f32,
    z: f32,
}

/// A rotation, as a unit quaternion.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AnimQuat {
    x: f32,
    y: f32,
    z: f32,
    w: f32,
}

/// A scale, then a rotation, then a translation.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AnimTransform {
    translation: AnimVec3,
    rotation: AnimQuat,
    scale: AnimVec3,
}

/// The three rows of an affine matrix for column vectors. The translation is `rows[0..2][3]`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct AnimMatrix {
    pub(crate) rows: [[f32; 4]; 3],
}

/// An axis-aligned box.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AnimBounds {
    min: AnimVec3,
    max: AnimVec3,
}

impl From<Vec3> for AnimVec3 {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<AnimVec3> for Vec3 {
    fn from(AnimVec3 { x, y, z }: AnimVec3) -> Self {
        Self { x, y, z }
    }
}

impl From<Transform> for AnimTransform {
    fn from(Transform { translation, rotation, scale }: Transform) -> Self {
        let [x, y, z, w] = rotation.to_array();
        Self { translation: translation.into(), rotation: AnimQuat { x, y, z, w }, scale: scale.into() }
    }
}

impl From<JointMatrix> for AnimMatrix {
    #[inline]
    fn from(JointMatrix(rows): JointMatrix) -> Self {
        Self { rows }
    }
}

impl From<Bounds> for AnimBounds {
    fn from(Bounds { min, max }: Bounds) -> Self {
        Self { min: min.into(), max: max.into() }
    }
}
