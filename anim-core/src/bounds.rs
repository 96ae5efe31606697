use glam::Vec3;

use crate::JointMatrix;

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// The box that contains nothing.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The box that contains every finite point.
    pub(crate) const LARGEST: Self = Self { min: Vec3::MIN, max: Vec3::MAX };

    /// The smallest box that contains all of `points`.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    /// The smallest box that contains both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether the box contains nothing.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    /// Whether `point` is inside the box or on its surface.
    pub fn contains(&self, point: Vec3) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }

    /// The middle of a box that is not empty.
    #[inline]
    pub fn center(&self) -> Vec3 {
        self.min * 0.5 + self.max * 0.5
    }

    /// Half the size along each axis, or zero for an empty box.
    #[inline]
    pub fn half_extents(&self) -> Vec3 {
        (self.max * 0.5 - self.min * 0.5).max(Vec3::ZERO)
    }

    /// The eight corners of a box that is not empty.
    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|corner| Vec3::select([1, 2, 4].map(|axis| corner & axis != 0).into(), self.max, self.min))
    }

    /// The distance between opposite corners.
    pub fn diagonal(&self) -> f32 {
        2.0 * self.half_extents().length()
    }

    /// The farthest that any of it is from the origin once `matrix` has moved it.
    pub(crate) fn radius_after(&self, matrix: &JointMatrix) -> f32 {
        self.corners().into_iter().map(|corner| matrix.transform_point(corner).length()).fold(0.0, f32::max)
    }

    /// The box around this box once `matrix` has moved it.
    #[inline]
    pub fn transformed(&self, matrix: &JointMatrix) -> Self {
        if self.is_empty() {
            return *self;
        }
        let center = matrix.transform_point(self.center());
        let half = JointMatrix(matrix.0.map(|row| row.map(f32::abs))).transform_vector(self.half_extents());
        Self { min: (center - half).max(Vec3::MIN), max: (center + half).min(Vec3::MAX) }
    }
}
