//! What the solvers read from a pose and write to it.

use glam::Vec3;

use super::turns::{dots, facing};
use crate::{Joint, JointMatrix, PoseEditor, Skeleton, Transform};

impl PoseEditor<'_> {
    /// The matrix of the parent of `joint`, in the space in which its ancestor `above` has `matrix`.
    #[inline(always)]
    pub(super) fn parent_given(&self, joint: Joint, (above, matrix): (Joint, JointMatrix)) -> JointMatrix {
        if self.skeleton().parent(joint) == Some(above) { matrix } else { self.past_twists(joint, above, matrix) }
    }

    #[inline(never)]
    fn past_twists(&self, joint: Joint, above: Joint, matrix: JointMatrix) -> JointMatrix {
        let between = self.skeleton().lineage(joint).skip(1).take_while(|&ancestor| ancestor != above);
        let locals = between.map(|joint| self.local(joint).to_matrix());
        locals.reduce(|lower, upper| upper * lower).map_or(matrix, |between| matrix * between)
    }

    /// Points a joint's Y and Z along `axes`, in the space in which its parent has the matrix `parent`.
    #[inline(always)]
    pub(super) fn orient(&mut self, joint: Joint, parent: &JointMatrix, [y, z]: [Vec3; 2]) {
        let [a, b, c] = parent.precise_axes();
        let normals = [b.cross(c), c.cross(a), a.cross(b)];
        let (volume, scale) = (a.dot(normals[0]), self.local(joint).scale);
        // Only directions matter, so the determinant of the inverse is needed just for its sign.
        let into_parent =
            |axis: Vec3, scale: f32| dots(&normals, axis.as_dvec3()) * volume.copysign(volume * f64::from(scale));
        if let Some(rotation) = facing(into_parent(y, scale.y), into_parent(z, scale.z)) {
            self.set_rotation(joint, rotation.as_quat());
        }
    }
}

/// A joint's model matrix at rest, or the identity for none. Parts that rest at zero scale count as shown.
pub(super) fn rest_matrix(skeleton: &Skeleton, joint: Option<Joint>) -> JointMatrix {
    joint.into_iter().flat_map(|joint| skeleton.lineage(joint)).fold(JointMatrix::IDENTITY, |lower, joint| {
        let rest = skeleton.rest().local(joint);
        let scale = Vec3::select(rest.scale.cmpeq(Vec3::ZERO), Vec3::ONE, rest.scale);
        Transform { scale, ..rest }.to_matrix() * lower
    })
}

/// A direction in model space, as the resting `joint` sees it.
pub(super) fn seen_at_rest(skeleton: &Skeleton, joint: Option<Joint>, direction: Vec3) -> Vec3 {
    let seen = rest_matrix(skeleton, joint).inverse().unwrap_or_default().transform_vector(direction);
    seen.as_dvec3().normalize_or(direction.as_dvec3()).as_vec3()
}
