use std::ops::{Add, Mul, Sub};

use glam::{DMat3, DQuat, DVec3, Quat, Vec3};

use crate::{JointMatrix, Keyable};

/// A scale, then a rotation, then a translation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Transform {
    /// Applied last.
    pub translation: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// Applied first, along the joint's own axes.
    pub scale: Vec3,
}

impl Transform {
    /// The transform that changes nothing.
    pub const IDENTITY: Self = Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// A translation alone.
    pub const fn from_translation(translation: Vec3) -> Self {
        Self { translation, ..Self::IDENTITY }
    }

    /// The transform `fraction` of the way to `other`, turning along the shorter arc.
    #[must_use]
    pub fn lerp(&self, other: &Self, fraction: f32) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, fraction),
            rotation: self.rotation.interpolate(other.rotation, fraction),
            scale: self.scale.lerp(other.scale, fraction),
        }
    }

    /// The same transform as a matrix.
    #[inline]
    pub fn to_matrix(&self) -> JointMatrix {
        JointMatrix(matrix_rows(1.0, self.rotation.to_array(), self.translation.to_array(), self.scale.to_array()))
    }

    /// The transform nearest to `matrix`, which is finite whenever `matrix` is.
    ///
    /// Shear is lost: the longest axis keeps its direction. A mirror becomes a negative scale in X, and axes of zero
    /// length are given directions square to the others.
    pub fn from_matrix(matrix: &JointMatrix) -> Self {
        let mut axes = matrix.precise_axes();
        let mut scale = DVec3::from_array(axes.map(DVec3::length));
        if axes[0].dot(axes[1].cross(axes[2])) < 0.0 {
            (axes[0], scale.x) = (-axes[0], -scale.x);
        }
        let mut order = [0, 1, 2];
        order.sort_by(|&a, &b| scale[b].abs().total_cmp(&scale[a].abs()));
        let [first, second, third] = order;
        axes[first] = axes[first].normalize_or(DVec3::AXES[first]);
        let along = axes[first];
        let square_to_first =
            |axis: DVec3| Some(axis - along * along.dot(axis)).filter(|square| square.length() > 1e-6);
        let candidates = [axes[second].normalize_or_zero(), DVec3::AXES[second]];
        axes[second] =
            candidates.into_iter().find_map(square_to_first).unwrap_or(along.any_orthonormal_vector()).normalize();
        axes[third] = axes[(third + 1) % 3].cross(axes[(third + 2) % 3]);
        let rotation = DQuat::from_mat3(&DMat3::from_cols(axes[0], axes[1], axes[2])).normalize().as_quat();
        Self { translation: matrix.translation(), rotation, scale: scale.as_vec3().clamp(Vec3::MIN, Vec3::MAX) }
    }

    /// Whether no part is NaN or infinite.
    pub fn is_finite(&self) -> bool {
        self.translation.is_finite() && self.rotation.is_finite() && self.scale.is_finite()
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// The rows of a transform's matrix. One formula serves a joint and a vector of joints, so their bits agree.
#[inline(always)]
pub(crate) fn matrix_rows<T>(one: T, [x, y, z, w]: [T; 4], [tx, ty, tz]: [T; 3], [sx, sy, sz]: [T; 3]) -> [[T; 4]; 3]
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T>,
{
    let (x2, y2, z2) = (x + x, y + y, z + z);
    let (xx, yy, zz) = (x * x2, y * y2, z * z2);
    let (xy, xz, yz) = (x * y2, x * z2, y * z2);
    let (wx, wy, wz) = (w * x2, w * y2, w * z2);
    [
        [(one - yy - zz) * sx, (xy - wz) * sy, (xz + wy) * sz, tx],
        [(xy + wz) * sx, (one - xx - zz) * sy, (yz - wx) * sz, ty],
        [(xz - wy) * sx, (yz + wx) * sy, (one - xx - yy) * sz, tz],
    ]
}
