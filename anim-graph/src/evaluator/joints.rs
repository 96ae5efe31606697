//! Joint queries. They agree to the bit with a full evaluation.

use anim_core::{Joint, JointMatrix, Pose, Skeleton, Transform};

use crate::checks::check_joint;
use crate::{AnyHandle, Evaluator, Graph, GraphError};

impl Evaluator {
    /// A joint's transform relative to its parent. [`Transform::to_matrix`] gives it as a matrix.
    #[doc(alias = "getJointTransform")]
    pub fn joint_local(
        &mut self,
        graph: &Graph,
        handle: impl Into<AnyHandle>,
        joint: Joint,
    ) -> Result<Transform, GraphError> {
        let mut local = [Transform::IDENTITY];
        self.joints_local(graph, handle, &[joint], &mut local).map(|()| local[0])
    }

    /// A joint's matrix in model space, without any inverse bind. [`Transform::from_matrix`] takes it apart.
    #[doc(alias("getJointWorldTransform", "getJointLTM"))]
    pub fn joint_model(
        &mut self,
        graph: &Graph,
        handle: impl Into<AnyHandle>,
        joint: Joint,
    ) -> Result<JointMatrix, GraphError> {
        let mut model = [JointMatrix::IDENTITY];
        self.joints_model(graph, handle, &[joint], &mut model).map(|()| model[0])
    }

    /// [`joint_local`](Self::joint_local) for each of `joints`, from one evaluation.
    ///
    /// # Panics
    /// If `out` is not as long as `joints`.
    pub fn joints_local(
        &mut self,
        graph: &Graph,
        handle: impl Into<AnyHandle>,
        joints: &[Joint],
        out: &mut [Transform],
    ) -> Result<(), GraphError> {
        let handle = checked(graph, handle.into(), joints, out.len())?;
        let pose = self.pose(graph, handle)?;
        out.iter_mut().zip(joints).for_each(|(out, &joint)| *out = pose.local(joint));
        Ok(())
    }

    /// [`joint_model`](Self::joint_model) for each of `joints`, from one evaluation.
    ///
    /// # Panics
    /// If `out` is not as long as `joints`.
    pub fn joints_model(
        &mut self,
        graph: &Graph,
        handle: impl Into<AnyHandle>,
        joints: &[Joint],
        out: &mut [JointMatrix],
    ) -> Result<(), GraphError> {
        let handle = checked(graph, handle.into(), joints, out.len())?;
        let (skeleton, slot) = (graph.skeleton(handle)?, self.evaluate(graph, handle)?);
        let mut pose = self.edit(slot, skeleton);
        out.iter_mut().zip(joints).for_each(|(out, &joint)| *out = pose.model(joint));
        Ok(())
    }

    /// A joint's model matrix in a pose that the caller has kept.
    pub(crate) fn joint_of(
        &mut self,
        skeleton: &Skeleton,
        pose: &mut Pose,
        joint: Joint,
    ) -> Result<JointMatrix, GraphError> {
        check_joint(skeleton, joint).map(|()| self.work.machine.edit_other(pose, skeleton).model(joint))
    }
}

fn checked(graph: &Graph, handle: AnyHandle, joints: &[Joint], room: usize) -> Result<AnyHandle, GraphError> {
    assert_eq!(joints.len(), room, "there must be one result for each joint");
    let skeleton = graph.skeleton(handle)?;
    joints.iter().try_for_each(|&joint| check_joint(skeleton, joint)).map(|()| handle)
}
