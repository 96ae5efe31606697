mod bounds;
mod joints;
mod machine;

use std::mem;

use anim_core::{JointMatrix, Kernels, Pose, PoseKind, Skin};
use machine::Machine;

use crate::{AnyHandle, Graph, GraphError, Plan, SlotIndex};

/// Reusable scratch space that turns a graph into poses and palettes.
///
/// Evaluation only borrows the graph, so it can be skipped, repeated, run on an old clone, or run from the engine's
/// own job system with an evaluator for each thread. Once it has grown to fit a graph, it allocates nothing.
#[derive(Debug, Default)]
pub struct Evaluator {
    plan: Plan<'static>,
    machine: Machine,
    /// For bounds: the kind of pose in each slot, and a palette.
    kinds: Vec<PoseKind>,
    matrices: Vec<JointMatrix>,
}

impl Evaluator {
    /// An evaluator on the fastest kernels that this processor can run.
    pub fn new() -> Self {
        Self::default()
    }

    /// An evaluator on these kernels.
    pub fn with_kernels(kernels: Kernels) -> Self {
        Self { machine: Machine { kernels, ..Default::default() }, ..Self::default() }
    }

    /// The kernels that it runs on.
    #[inline]
    pub fn kernels(&self) -> Kernels {
        self.machine.kernels
    }

    /// Writes the palette of each of the graph's skins, one after another.
    ///
    /// # Panics
    /// If `out` does not have [`Graph::palette_len`] matrices.
    #[doc(alias = "update")]
    pub fn palettes(&mut self, graph: &Graph, out: &mut [JointMatrix]) {
        assert_eq!(out.len(), graph.palette_len(), "there must be one matrix for each slot of each skin");
        self.write_palettes(graph, out);
    }

    #[inline]
    pub(crate) fn write_palettes(&mut self, graph: &Graph, out: &mut [JointMatrix]) {
        self.with_plan(|plan, machine| {
            plan.record_skins(graph);
            machine.run(plan, out);
        });
    }

    /// The local pose that a controller gives.
    #[doc(alias = "output")]
    pub fn pose(&mut self, graph: &Graph, handle: impl Into<AnyHandle>) -> Result<&Pose, GraphError> {
        let slot = self.evaluate(graph, handle.into())?;
        Ok(self.machine.pose(slot))
    }

    /// The palette of a pose that the caller has kept.
    pub(crate) fn palette_of(&mut self, skin: &Skin, pose: &Pose, out: &mut [JointMatrix]) {
        self.machine.kernels.palette(skin, pose, &mut self.machine.palette, out);
    }

    /// Works out the pose of one controller, and says which slot holds it.
    #[inline]
    fn evaluate(&mut self, graph: &Graph, handle: AnyHandle) -> Result<SlotIndex, GraphError> {
        self.with_plan(|plan, machine| plan.record_pose(graph, handle).inspect(|_| machine.run(plan, &mut [])))
    }

    /// Lends out the plan, which can borrow from any graph meanwhile, and the machine.
    #[inline]
    fn with_plan<'a, R>(&mut self, work: impl FnOnce(&mut Plan<'a>, &mut Machine) -> R) -> R {
        let mut plan: Plan<'a> = mem::take(&mut self.plan);
        let result = work(&mut plan, &mut self.machine);
        self.plan = plan.recycle();
        result
    }
}
