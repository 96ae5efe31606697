mod bounds;
mod joints;
mod machine;

use std::mem;

use anim_core::{JointMatrix, Kernels, PaletteScratch, Pose, Skin, prefetch};
use machine::{Lease, Machine};

use crate::{AnyHandle, Graph, GraphError, Plan, SlotIndex};

/// Reusable scratch space that turns a graph into poses and palettes.
///
/// Evaluation only borrows the graph, so it can be skipped, repeated, run on an old clone, or run from the engine's
/// own job system with an evaluator for each thread. Once it has grown to fit a graph, it allocates nothing.
#[derive(Debug, Default)]
pub struct Evaluator {
    plan: Plan<'static>,
    work: Work,
    /// For tight bounds.
    matrices: Vec<JointMatrix>,
}

/// All of an evaluator that borrows nothing.
#[derive(Debug, Default)]
struct Work {
    machine: Machine,
    scratch: PaletteScratch,
    posed: Vec<Pose>,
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
        self.write_palettes(graph, out);
    }

    #[inline(always)]
    pub(crate) fn write_palettes(&mut self, graph: &Graph, mut out: &mut [JointMatrix]) {
        self.with_plan(|plan, Work { machine, scratch, .. }| {
            let kernels = machine.kernels;
            plan.record_skins(graph);
            machine.run(plan, |skin, pose, _| {
                kernels.palette(skin, pose, scratch, out.split_off_mut(..skin.joints().len()).unwrap_or_default());
            });
        });
    }

    /// Writes the palettes of `graphs`, which all have the same skins, each from its start in `out`.
    pub(crate) fn write_bundle<'a>(
        &mut self,
        graphs: impl Iterator<Item = &'a Graph> + Clone,
        out: &mut [JointMatrix],
        starts: &mut [usize],
        palette_len: usize,
    ) {
        let count = starts.len();
        self.with_plan(|plan, Work { machine, scratch, posed }| {
            let kernels = machine.kernels;
            // The poses are set aside by skin, so that each skin's palettes can be made together.
            for (place, graph) in graphs.clone().enumerate() {
                plan.record_skins(graph);
                // Sampling leaves the memory idle, and the palettes will then be written all at once.
                prefetch(out[starts[place]..].as_ptr().addr(), palette_len * size_of::<JointMatrix>());
                let mut place = place;
                machine.run(plan, |_, pose, lease| {
                    if posed.len() <= place {
                        posed.resize_with(place + count, Pose::default);
                    }
                    match lease {
                        Lease::Keep => mem::swap(&mut posed[place], pose),
                        Lease::Borrow => posed[place].clone_from(pose),
                    }
                    place += count;
                });
            }
            for (skin, poses) in graphs.take(1).flat_map(Graph::skins).zip(posed.chunks(count.max(1))) {
                kernels.palettes(skin, poses, scratch, out, starts);
                starts.iter_mut().for_each(|start| *start += skin.joints().len());
            }
        });
    }

    /// The local pose that a controller gives.
    #[doc(alias = "output")]
    pub fn pose(&mut self, graph: &Graph, handle: impl Into<AnyHandle>) -> Result<&Pose, GraphError> {
        let slot = self.evaluate(graph, handle.into())?;
        Ok(self.work.machine.pose(slot))
    }

    /// The palette of a pose that the caller has kept.
    pub(crate) fn palette_of(&mut self, skin: &Skin, pose: &Pose, out: &mut [JointMatrix]) {
        self.work.machine.kernels.palette(skin, pose, &mut self.work.scratch, out);
    }

    /// Works out the pose of one controller, and says which slot holds it.
    #[inline]
    fn evaluate(&mut self, graph: &Graph, handle: AnyHandle) -> Result<SlotIndex, GraphError> {
        self.with_plan(|plan, work| plan.record_pose(graph, handle).inspect(|_| work.machine.run(plan, |_, _, _| {})))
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
