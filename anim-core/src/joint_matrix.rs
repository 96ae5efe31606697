use std::ops::Mul;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Mat4, Quat, Vec3, Vec4};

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
        Self::are_finite(std::slice::from_ref(self))
    }

    /// With no early exit, so that it is vectorised.
    #[inline(always)]
    pub(crate) fn are_finite(matrices: &[Self]) -> bool {
        // Only an exponent of all ones carries into the sign.
        let carry = |bits: &u32| (bits & f32::INFINITY.to_bits()) + f32::MIN_POSITIVE.to_bits();
        bytemuck::cast_slice(matrices).iter().map(carry).fold(0, |any, bits| any | bits) >> 31 == 0
    }

    /// Zero in place of a product that has overflowed, so that its joint vanishes as one of zero scale does.
    #[inline]
    pub(crate) fn finite_or_zero(self) -> Self {
        if self.is_finite() { self } else { Self::zeroed() }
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
