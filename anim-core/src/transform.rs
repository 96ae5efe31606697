use std::ops::{Add, Mul, Sub};

use bytemuck::{Pod, Zeroable};
use glam::{DMat3, DQuat, DVec3, Mat4, Quat, Vec3, Vec4};

use crate::Keyable;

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

/// The three rows of an affine matrix: one 48-byte entry of a skinning palette.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct JointMatrix(pub [[f32; 4]; 3]);

impl JointMatrix {
    /// The matrix that changes nothing.
    pub const IDENTITY: Self = Self([[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]]);

    /// The first three rows of `matrix`.
    pub fn from_mat4(matrix: Mat4) -> Self {
        let [x, y, z, _] = matrix.transpose().to_cols_array_2d();
        Self([x, y, z])
    }

    /// The same matrix with its fourth row.
    pub fn to_mat4(&self) -> Mat4 {
        let [x, y, z] = self.0.map(Vec4::from_array);
        Mat4::from_cols(x, y, z, Vec4::W).transpose()
    }

    /// Where the origin goes.
    #[inline(always)]
    pub fn translation(&self) -> Vec3 {
        self.column(3)
    }

    /// Where the X, Y and Z axes go.
    #[inline(always)]
    pub fn axes(&self) -> [Vec3; 3] {
        [self.column(0), self.column(1), self.column(2)]
    }

    #[inline(always)]
    pub(crate) fn precise_axes(&self) -> [DVec3; 3] {
        [self.column(0).as_dvec3(), self.column(1).as_dvec3(), self.column(2).as_dvec3()]
    }

    // In a large function `array::map` is left as a call, whose results stall on their way back through memory.
    #[inline(always)]
    fn column(&self, column: usize) -> Vec3 {
        Vec3::new(self.0[0][column], self.0[1][column], self.0[2][column])
    }

    /// Moves a point.
    #[inline]
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        self.transform_vector(point) + self.translation()
    }

    /// Turns and scales a direction.
    #[inline(always)]
    pub fn transform_vector(&self, vector: Vec3) -> Vec3 {
        self.column(0) * vector.x + self.column(1) * vector.y + self.column(2) * vector.z
    }

    /// Turns a row vector. For the [`inverse`](Self::inverse) of a matrix, that is what the matrix does to a normal.
    #[inline]
    pub(crate) fn transform_transposed(&self, vector: Vec3) -> Vec3 {
        self.axes().map(|axis| axis.dot(vector)).into()
    }

    /// No less than the most that it lengthens any vector, and exactly that if it has no shear.
    pub(crate) fn stretch_bound(&self) -> f32 {
        let axes = self.precise_axes();
        let row_sum = |axis: &DVec3| axes.iter().map(|other| axis.dot(*other).abs()).sum::<f64>();
        axes.iter().map(row_sum).fold(0.0, f64::max).sqrt() as f32
    }

    /// The matrix that undoes this one, unless this one flattens space.
    #[inline(always)]
    pub fn inverse(&self) -> Option<Self> {
        let [x, y, z] = self.precise_axes();
        let (scale, origin) = (x.dot(y.cross(z)).recip(), self.translation().as_dvec3());
        let row = |normal: DVec3| ((normal.extend(-normal.dot(origin))) * scale).as_vec4().to_array();
        Some(Self([row(y.cross(z)), row(z.cross(x)), row(x.cross(y))])).filter(Self::is_finite)
    }

    /// `rotation` about the axis that this matrix takes its own to. A mirror reverses it.
    #[inline]
    pub(crate) fn turn_seen_through(&self, rotation: Quat) -> Quat {
        let ([x, y, z], axis) = (self.axes(), self.transform_vector(rotation.xyz()));
        let length = (rotation.xyz().length_squared() / axis.length_squared()).sqrt();
        let length = if length.is_finite() { length.copysign(x.dot(y.cross(z))) } else { 0.0 };
        Quat::from_vec4((axis * length).extend(rotation.w))
    }

    /// Whether no entry is NaN or infinite.
    pub fn is_finite(&self) -> bool {
        self.0.as_flattened().iter().all(|entry| entry.is_finite())
    }
}

impl Default for JointMatrix {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Mul for JointMatrix {
    type Output = Self;

    /// Applies `right`, then `self`. The sums are grouped as in the palette kernel, so the two agree to the bit.
    #[inline]
    fn mul(self, right: Self) -> Self {
        let (x, y, z) = (Vec4::from_array(right.0[0]), Vec4::from_array(right.0[1]), Vec4::from_array(right.0[2]));
        let row = |[a, b, c, d]: [f32; 4]| ((x * a + Vec4::new(-0.0, -0.0, -0.0, d)) + (y * b + z * c)).to_array();
        Self([row(self.0[0]), row(self.0[1]), row(self.0[2])])
    }
}
