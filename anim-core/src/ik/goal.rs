use glam::Vec3;

use crate::JointMatrix;

/// Where the tip of a [`Limb`](crate::Limb) or a [`Chain`](crate::Chain) should be, in model space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    /// Where to put it.
    pub position: Vec3,
    /// Where its Y and Z axes should point. X follows from them, so this suits a mirrored joint too. With none, the
    /// tip keeps its local rotation.
    pub axes: Option<[Vec3; 2]>,
}

impl Goal {
    /// The same goal in the space that `matrix` leads to.
    #[inline]
    #[must_use]
    pub fn transformed(&self, matrix: &JointMatrix) -> Self {
        let axes = self.axes.map(|[y, z]| [matrix.transform_vector(y), matrix.transform_vector(z)]);
        Self { position: matrix.transform_point(self.position), axes }
    }
}

/// A position alone.
impl From<Vec3> for Goal {
    #[inline]
    fn from(position: Vec3) -> Self {
        Self { position, axes: None }
    }
}

/// A position and an orientation.
impl From<JointMatrix> for Goal {
    #[inline]
    fn from(matrix: JointMatrix) -> Self {
        let [_, y, z] = matrix.axes();
        Self { position: matrix.translation(), axes: Some([y, z]) }
    }
}
