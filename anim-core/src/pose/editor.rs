use glam::{Quat, Vec3};

use crate::{Joint, JointMatrix, Pose, Skeleton, Transform};

/// The model matrices that a [`PoseEditor`] has worked out. Keep one, so that editing allocates nothing.
#[derive(Debug, Default)]
pub struct MatrixCache {
    matrices: Vec<JointMatrix>,
    is_known: Vec<bool>,
    lineage: Vec<Joint>,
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
    #[inline]
    pub fn local(&self, joint: Joint) -> Transform {
        self.pose.local(joint)
    }

    /// Sets a joint's transform relative to its parent. Its descendants follow.
    #[inline]
    pub fn set_local(&mut self, joint: Joint, local: Transform) {
        if local.is_finite() {
            self.pose.set_local(joint, local);
            // Its descendants are all among the joints after it.
            self.cache.is_known[joint.index()..].fill(false);
        }
    }

    /// A joint's matrix in model space, with the bits that a palette is made from.
    #[inline]
    pub fn model(&mut self, joint: Joint) -> JointMatrix {
        let MatrixCache { matrices, is_known, lineage } = &mut *self.cache;
        lineage.extend(self.skeleton.lineage(joint).take_while(|joint| !is_known[joint.index()]));
        while let Some(joint) = lineage.pop() {
            let above = self.skeleton.parent(joint).map_or(JointMatrix::IDENTITY, |parent| matrices[parent.index()]);
            (matrices[joint.index()], is_known[joint.index()]) = (above * self.pose.local(joint).to_matrix(), true);
        }
        matrices[joint.index()]
    }

    /// Where a joint is in model space.
    #[inline]
    pub fn position(&mut self, joint: Joint) -> Vec3 {
        self.model(joint).translation()
    }

    /// The model matrix of a joint's parent, or the identity for a root.
    #[inline]
    pub fn parent_model(&mut self, joint: Joint) -> JointMatrix {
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
        if let Some(into_parent) = self.parent_model(joint).inverse() {
            let local = self.local(joint);
            self.set_local(
                joint,
                Transform { rotation: into_parent.turn_seen_through(rotation) * local.rotation, ..local },
            );
        }
    }

    /// Moves a joint by an offset in model space. Its descendants follow.
    pub fn shift(&mut self, joint: Joint, offset: Vec3) {
        if let Some(into_parent) = self.parent_model(joint).inverse() {
            let local = self.local(joint);
            self.set_local(
                joint,
                Transform { translation: local.translation + into_parent.transform_vector(offset), ..local },
            );
        }
    }
}
