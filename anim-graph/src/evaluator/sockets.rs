//! Queries for what is attached to a character, and for what it stands on.

use anim_core::glam::Vec3;
use anim_core::{JointMatrix, Socket};

use crate::{AnyHandle, Evaluator, FeetController, Graph, GraphError, Handle};

impl Evaluator {
    /// A socket's matrix in model space. For several from one evaluation, give [`Socket::matrix`] the results of
    /// [`joints_model`](Self::joints_model).
    pub fn socket_model(
        &mut self,
        graph: &Graph,
        handle: impl Into<AnyHandle>,
        socket: &Socket,
    ) -> Result<JointMatrix, GraphError> {
        Ok(socket.matrix(&self.joint_model(graph, handle, socket.joint())?))
    }

    /// Where to sample the ground for each foot: its ankle in the world, before the controller has moved it.
    ///
    /// This evaluates the controller's input. Last frame's ankles serve nearly as well, because a sample is a plane.
    ///
    /// # Panics
    /// If `out` does not have a place for each foot.
    pub fn foot_probes(
        &mut self,
        graph: &Graph,
        handle: Handle<FeetController>,
        out: &mut [Vec3],
    ) -> Result<(), GraphError> {
        let (controller, skeleton) = (graph.get(handle)?, graph.skeleton(handle)?);
        let ankles = controller.feet().ankles();
        assert_eq!(ankles.len(), out.len(), "there must be one result for each foot");
        let input = graph.inputs(handle)?.next().ok_or(GraphError::UnknownHandle)?;
        let slot = self.evaluate(graph, input)?;
        let mut pose = self.edit(slot, skeleton);
        for (out, ankle) in out.iter_mut().zip(ankles) {
            *out = controller.world().transform_point(pose.position(ankle));
        }
        Ok(())
    }
}
