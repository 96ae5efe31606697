use glam::{DQuat, Quat, Vec3};

use crate::ik::Link;
use crate::{Joint, JointMatrix, Pose, Skeleton, Transform};

/// The model matrices that a [`PoseEditor`] has worked out. Keep one, so that editing allocates nothing.
#[derive(Debug, Default)]
pub struct MatrixCache {
    matrices: Vec<JointMatrix>,
    is_known: Vec<bool>,
    lineage: Vec<Joint>,
    links: Vec<Link>,
}

/// A pose to read and change in model space as well as local space. Only the joints that are asked about cost anything.
///
/// Every method panics on a joint that the skeleton does not have. A change that would not be finite, or that a parent
/// of zero scale makes impossible, is left out.
#[derive(Debug)]
pub struct PoseEditor<'a> {
    skeleton: &'a Skeleton,
    pose: &'a mut Pose,
    cache: &'a mut MatrixCache,
}

impl<'a> PoseEditor<'a> {
    /// An editor for `pose`.
    ///
    /// # Panics
    /// If `pose` is of another skeleton.
    pub fn new(skeleton: &'a Skeleton, pose: &'a mut Pose, cache: &'a mut MatrixCache) -> Self {
        assert!(pose.skeleton_id() == skeleton.id(), "the pose is of another skeleton");
        let count = skeleton.joints().len();
        cache.matrices.resize(cache.matrices.len().max(count), JointMatrix::IDENTITY);
        cache.is_known.clear();
        cache.is_known.resize(count, false);
        Self { skeleton, pose, cache }
    }

    /// The pose's skeleton.
    #[inline]
    pub fn skeleton(&self) -> &'a Skeleton {
        self.skeleton
    }

    /// The pose as it now is.
    #[inline]
    pub fn pose(&self) -> &Pose {
        self.pose
    }

    /// Its curves, to change.
    pub fn curves_mut(&mut self) -> &mut [f32] {
        self.pose.curves_mut()
    }

    /// A joint's transform relative to its parent.
    #[inline(always)]
    pub fn local(&self, joint: Joint) -> Transform {
        self.pose.local(joint)
    }

    /// Sets a joint's transform relative to its parent. Its descendants follow.
    #[inline]
    pub fn set_local(&mut self, joint: Joint, local: Transform) {
        if local.is_finite() {
            self.pose.set_local(joint, local);
            self.forget(joint);
        }
    }

    /// Sets a joint's rotation relative to its parent, which must be of unit length. Its descendants follow.
    #[inline(always)]
    pub(crate) fn set_rotation(&mut self, joint: Joint, rotation: Quat) {
        if rotation.is_finite() {
            self.pose.rotations.set_lane(self.pose.checked(joint), rotation.to_array());
            self.forget(joint);
        }
    }

    /// A joint's matrix in model space, with the bits that a palette is made from.
    #[inline]
    pub fn model(&mut self, joint: Joint) -> JointMatrix {
        let MatrixCache { matrices, is_known, lineage, .. } = &mut *self.cache;
        let mut matrix = JointMatrix::IDENTITY;
        for ancestor in self.skeleton.lineage(joint) {
            if is_known[ancestor.index()] {
                matrix = matrices[ancestor.index()];
                break;
            }
            lineage.push(ancestor);
        }
        for joint in lineage.drain(..).rev() {
            matrix = matrix * self.pose.local(joint).to_matrix();
            (matrices[joint.index()], is_known[joint.index()]) = (matrix, true);
        }
        matrix.finite_or_zero()
    }

    /// Where a joint is in model space.
    #[inline]
    pub fn position(&mut self, joint: Joint) -> Vec3 {
        self.model(joint).translation()
    }

    /// The model matrix of a joint's parent, or the identity for a root.
    #[inline]
    pub(crate) fn parent_model(&mut self, joint: Joint) -> JointMatrix {
        self.skeleton.parent(joint).map_or(JointMatrix::IDENTITY, |parent| self.model(parent))
    }

    /// The local transform that would give `joint` the matrix `model`, but for any shear.
    pub fn local_for(&mut self, joint: Joint, model: &JointMatrix) -> Option<Transform> {
        let local = self.parent_model(joint).inverse()? * *model;
        local.is_finite().then(|| Transform::from_matrix(&local))
    }

    /// Gives a joint the matrix `model`, but for any shear. Its descendants follow.
    pub fn set_model(&mut self, joint: Joint, model: &JointMatrix) {
        if let Some(local) = self.local_for(joint, model) {
            self.set_local(joint, local);
        }
    }

    /// Turns a joint where it stands, by a rotation in model space. Its descendants follow.
    #[inline]
    pub fn turn(&mut self, joint: Joint, rotation: Quat) {
        let parent = self.parent_model(joint);
        self.turn_under(joint, &parent, rotation.as_dquat());
    }

    /// Moves a joint by an offset in model space. Its descendants follow.
    #[inline]
    pub fn shift(&mut self, joint: Joint, offset: Vec3) {
        let Some(into_parent) = self.parent_model(joint).inverse() else { return };
        let translation = self.local(joint).translation + into_parent.transform_vector(offset);
        if translation.is_finite() {
            self.pose.translations.set_lane(joint.index(), translation.to_array());
            self.forget(joint);
        }
    }

    /// Turns a joint by a rotation in the space in which its parent has the matrix `parent`.
    #[inline(always)]
    pub(crate) fn turn_under(&mut self, joint: Joint, parent: &JointMatrix, turn: DQuat) {
        // This is the inverse times its determinant, whose sign reverses a turn that is seen in a mirror.
        let ([x, y, z], axis) = (parent.precise_axes(), turn.xyz());
        let seen = glam::dvec3(y.cross(z).dot(axis), z.cross(x).dot(axis), x.cross(y).dot(axis));
        let scale = (axis.length_squared() / seen.length_squared()).sqrt();
        self.turn_in_parent(joint, DQuat::from_vec4((seen * scale).extend(turn.w)));
    }

    /// Turns a joint by a rotation in its parent's space. glam multiplies `Quat`s differently on each target.
    #[inline(always)]
    pub(crate) fn turn_in_parent(&mut self, joint: Joint, turn: DQuat) {
        self.set_rotation(joint, (turn * self.local(joint).rotation.as_dquat()).as_quat());
    }

    /// Scratch space for a chain.
    pub(crate) fn links(&mut self) -> &mut Vec<Link> {
        &mut self.cache.links
    }

    #[inline]
    fn forget(&mut self, joint: Joint) {
        // Its descendants are all among the joints after it.
        self.cache.is_known[joint.index()..].fill(false);
    }
}
