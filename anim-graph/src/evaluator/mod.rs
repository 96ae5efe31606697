mod bounds;
mod joints;
mod machine;
mod outfit;
mod sockets;

use std::mem;

use anim_core::{JointMatrix, Kernels, PaletteScratch, Pose, PoseEditor, Skeleton, Skin};
use machine::{Lease, Machine};
pub(crate) use outfit::Outfit;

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
            machine.run(plan, |skin, pose, _| {
                kernels.palette(skin, pose, scratch, out.split_off_mut(..skin.joints().len()).unwrap_or_default());
                take_curves(pose, &mut curves);
            });
        });
    }

    /// Writes the palettes of `graphs`, which all have the same skins or else wear `outfit`, each from its start in `out`.
    ///
    /// Sampling leaves the memory idle, so `meanwhile` is called before each graph is sampled, with its place among
    /// them and `out` from its start. Nothing is written to `out` until all have been.
    #[inline(always)]
    pub(crate) fn write_bundle<'a>(
        &mut self,
        graphs: impl Iterator<Item = &'a Graph> + Clone,
        outfit: Option<&Outfit>,
        out: &mut [JointMatrix],
        starts: &mut [usize],
        mut meanwhile: impl FnMut(usize, &[JointMatrix]),
    ) {
        let (count, joints) = (starts.len(), outfit.map_or(usize::MAX, |outfit| outfit.joint_count));
        self.with_plan(|plan, Work { machine, scratch, posed }| {
            let kernels = machine.kernels;
            // The poses are set aside by skin, so that each skin's palettes can be made together.
            for (place, graph) in graphs.clone().enumerate() {
                plan.record_skins(graph);
                meanwhile(place, &out[starts[place]..]);
                let mut place = place;
                machine.run_leading(plan, joints, |_, pose, lease| {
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
            let skins = graphs.take(1).flat_map(Graph::skins).enumerate();
            for ((number, own), poses) in skins.zip(posed.chunks(count.max(1))) {
                let skin = outfit.map_or(own, |outfit| &outfit.skins[number]);
                kernels.palettes(skin, poses, scratch, out, starts);
                starts.iter_mut().for_each(|start| *start += skin.joints().len());
            }
        });
    }

    /// Writes the curves of the graph at `place` among the `count` of the last [`write_bundle`](Self::write_bundle).
    #[inline]
    pub(crate) fn write_bundle_curves(&self, place: usize, count: usize, mut out: &mut [f32]) {
        self.work.posed[place..].iter().step_by(count).for_each(|pose| take_curves(pose, &mut out));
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
            work.machine.run(plan, |_, _, _| {});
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
