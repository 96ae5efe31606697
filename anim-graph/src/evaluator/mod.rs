mod bounds;
mod bundle;
mod joints;
mod machine;
mod outfit;
mod rooms;
mod routine;
mod sockets;
mod unison;

use std::mem;

use anim_core::{JointMatrix, Kernels, PaletteScratch, Pose, PoseEditor, Skeleton, Skin};
pub(crate) use bundle::BUNDLE;
use bundle::Posed;
use machine::Machine;
pub(crate) use outfit::Outfit;
pub(crate) use rooms::Rooms;
pub(crate) use routine::{LastRoutine, Routine};
use unison::Choruses;

use crate::handle::NodeKey;
use crate::{AnyHandle, Graph, GraphError, Handle, Plan, SkinController, SlotIndex};

/// Reusable scratch space that turns a graph into poses and palettes.
///
/// Evaluation only borrows the graph, so it can be skipped, repeated, run on an old clone, or run from the engine's
/// own job system with an evaluator for each thread. Once it has grown to fit a graph, it allocates nothing.
#[derive(Debug, Default)]
pub struct Evaluator {
    plan: Plan<'static>,
    work: Work,
    /// For tight bounds, and fades between outfits.
    matrices: Vec<JointMatrix>,
}

/// All of an evaluator that borrows nothing.
#[derive(Debug, Default)]
struct Work {
    machine: Machine,
    scratch: PaletteScratch,
    posed: Posed,
    choruses: Choruses,
}

impl Evaluator {
    /// An evaluator on the fastest kernels that this processor can run.
    pub fn new() -> Self {
        Self::default()
    }

    /// An evaluator on these kernels.
    pub fn with_kernels(kernels: Kernels) -> Self {
        let mut evaluator = Self::default();
        evaluator.work.machine.kernels = kernels;
        evaluator
    }

    /// The kernels that it runs on.
    #[inline]
    pub fn kernels(&self) -> Kernels {
        self.work.machine.kernels
    }

    /// Writes the palette of each of the graph's skins, one after another.
    ///
    /// # Panics
    /// If `out` does not have [`Graph::palette_len`] matrices.
    #[doc(alias = "update")]
    pub fn palettes(&mut self, graph: &Graph, out: &mut [JointMatrix]) {
        assert_eq!(out.len(), graph.palette_len(), "there must be one matrix for each slot of each skin");
        self.write_palettes(graph, out, &mut []);
    }

    /// Makes `out` the palette of one skin controller, and gives the pose that it was made from, with its curves.
    pub fn palette(
        &mut self,
        graph: &Graph,
        handle: Handle<SkinController>,
        out: &mut Vec<JointMatrix>,
    ) -> Result<&Pose, GraphError> {
        let skin = graph.get(handle)?.skin();
        let slot = self.evaluate(graph, handle.into())?;
        let Work { machine, scratch, .. } = &mut self.work;
        out.resize(skin.joints().len(), JointMatrix::IDENTITY);
        machine.kernels.palette(skin, machine.pose(slot), scratch, out);
        Ok(machine.pose(slot))
    }

    /// Writes each skin's palette and, unless `curves` is empty, its pose's curves.
    #[inline(always)]
    pub(crate) fn write_palettes(&mut self, graph: &Graph, mut out: &mut [JointMatrix], mut curves: &mut [f32]) {
        self.with_plan(|plan, Work { machine, scratch, .. }| {
            let kernels = machine.kernels;
            plan.record_skins(graph);
            machine.run(plan, |skin, pose| {
                kernels.palette(skin, pose, scratch, out.split_off_mut(..skin.joints().len()).unwrap_or_default());
                take_curves(pose, &mut curves);
            });
        });
    }

    /// The local pose that a controller gives.
    #[doc(alias = "output")]
    pub fn pose(&mut self, graph: &Graph, handle: impl Into<AnyHandle>) -> Result<&Pose, GraphError> {
        let slot = self.evaluate(graph, handle.into())?;
        Ok(self.work.machine.pose(slot))
    }

    /// Works out the pose of one controller, and says which slot holds it.
    #[inline]
    pub(crate) fn evaluate_node(&mut self, graph: &Graph, key: NodeKey) -> SlotIndex {
        self.with_plan(|plan, work| {
            let slot = plan.record_node(graph, key);
            work.machine.run(plan, |_, _| {});
            slot
        })
    }

    /// The pose that the last evaluation left in `slot`.
    pub(crate) fn edit<'a>(&'a mut self, slot: SlotIndex, skeleton: &'a Skeleton) -> PoseEditor<'a> {
        self.work.machine.edit(slot, skeleton)
    }

    /// The palette of a pose that the caller has kept.
    pub(crate) fn palette_of(&mut self, skin: &Skin, pose: &Pose, out: &mut Vec<JointMatrix>) {
        out.resize(skin.joints().len(), JointMatrix::IDENTITY);
        self.work.machine.kernels.palette(skin, pose, &mut self.work.scratch, out);
    }

    #[inline]
    fn evaluate(&mut self, graph: &Graph, handle: AnyHandle) -> Result<SlotIndex, GraphError> {
        Ok(self.evaluate_node(graph, graph.key(handle)?))
    }

    /// Lends out the plan alone.
    #[inline(always)]
    pub(crate) fn lend_plan<'a, R>(&mut self, work: impl FnOnce(&mut Plan<'a>) -> R) -> R {
        self.with_plan(|plan, _| work(plan))
    }

    /// Lends out the plan, which can borrow from any graph meanwhile, and the machine.
    #[inline(always)]
    fn with_plan<'a, R>(&mut self, work: impl FnOnce(&mut Plan<'a>, &mut Work) -> R) -> R {
        let mut plan: Plan<'a> = mem::take(&mut self.plan);
        let result = work(&mut plan, &mut self.work);
        self.plan = plan.recycle();
        result
    }
}

/// Fills the front of `out` with the curves of `pose`, if any are still wanted, and moves past them.
#[inline(always)]
fn take_curves(pose: &Pose, out: &mut &mut [f32]) {
    if !out.is_empty() {
        out.split_off_mut(..pose.curves().len()).unwrap_or_default().copy_from_slice(pose.curves());
    }
}
