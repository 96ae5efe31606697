//! Boxes in model space that always contain what they are of. [`Bounds::transformed`] takes one to world space.

use anim_core::internal::Sweep;
use anim_core::{Bounds, JointMatrix, PoseKind, Skin};

use super::Work;
use crate::{AnyHandle, Evaluator, Graph, GraphError, Op};

impl Evaluator {
    /// A loose box around a controller's joints, found without evaluating its pose.
    ///
    /// Where the pose depends on a [`PoseController`](crate::PoseController), or on anything done in model space,
    /// nothing is known of it in advance, and this gives the [tight](Self::tight_joint_bounds) box.
    #[doc(alias("updateBounds", "bounds"))]
    pub fn joint_bounds(&mut self, graph: &Graph, handle: impl Into<AnyHandle>) -> Result<Bounds, GraphError> {
        let handle = handle.into();
        self.sweep(graph, handle)?
            .map_or_else(|| self.tight_joint_bounds(graph, handle), |sweep| Ok(sweep.joint_bounds()))
    }

    /// Like [`joint_bounds`](Self::joint_bounds), around every skinned and morphed vertex that `skin` moves.
    #[doc(alias = "updateBounds")]
    pub fn skin_bounds(
        &mut self,
        graph: &Graph,
        handle: impl Into<AnyHandle>,
        skin: &Skin,
    ) -> Result<Bounds, GraphError> {
        let handle = checked(graph, handle.into(), skin)?;
        match self.sweep(graph, handle)? {
            Some(sweep) => Ok(sweep.skin_bounds(skin)),
            None => self.tight_skin_bounds(graph, handle, skin),
        }
    }

    /// The smallest box around a controller's joints. This evaluates its pose.
    pub fn tight_joint_bounds(&mut self, graph: &Graph, handle: impl Into<AnyHandle>) -> Result<Bounds, GraphError> {
        let handle = handle.into();
        let slot = self.evaluate(graph, handle)?;
        graph.skeleton(handle)?.write_model_matrices(self.work.machine.pose(slot), &mut self.matrices);
        Ok(Bounds::around(self.matrices.iter().map(JointMatrix::translation)))
    }

    /// A tight box around the vertices that `skin` moves. This evaluates a palette; with one in hand, use [`Skin::bounds`].
    pub fn tight_skin_bounds(
        &mut self,
        graph: &Graph,
        handle: impl Into<AnyHandle>,
        skin: &Skin,
    ) -> Result<Bounds, GraphError> {
        let slot = self.evaluate(graph, checked(graph, handle.into(), skin)?)?;
        let Work { machine, scratch, .. } = &mut self.work;
        self.matrices.resize(skin.joints().len(), JointMatrix::IDENTITY);
        machine.kernels.palette(skin, machine.pose(slot), scratch, &mut self.matrices);
        Ok(skin.bounds(&self.matrices, machine.pose(slot).curves()))
    }

    /// What the plan can come to, unless it holds something that only running it can tell.
    #[inline]
    fn sweep<'a>(&mut self, graph: &'a Graph, handle: AnyHandle) -> Result<Option<Sweep<'a>>, GraphError> {
        let signature = graph.node(handle)?.signature();
        self.with_plan(|plan, _| {
            plan.record_pose(graph, handle)?;
            let mut sweep = Sweep::new(signature.skeleton);
            for op in plan.ops() {
                match *op {
                    Op::Sample { clip, time, .. } => sweep.sample(clip, time),
                    Op::Clear { .. } => sweep.rest(),
                    Op::Blend { mask: Some(mask), .. } => sweep.mask(mask),
                    Op::Blend { mask: None, .. } | Op::Copy { .. } => {}
                    Op::Add { onto: PoseKind::Whole, weight, .. } => sweep.add(weight),
                    Op::Average { layer, .. } => {
                        layer.peers().filter_map(|(_, mask)| mask).for_each(|it| sweep.mask(it))
                    }
                    _ => return Ok(None),
                }
            }
            Ok((signature.kind == PoseKind::Whole).then_some(sweep))
        })
    }
}

#[inline]
fn checked(graph: &Graph, handle: AnyHandle, skin: &Skin) -> Result<AnyHandle, GraphError> {
    if graph.node(handle)?.skeleton.id() != skin.skeleton().id() {
        Err(GraphError::ForeignSkin)
    } else if !skin.has_bounds() {
        Err(GraphError::BareSkin)
    } else {
        Ok(handle)
    }
}
