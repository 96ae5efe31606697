use std::mem;

use anim_core::{Joint, JointMatrix, Kernels, PaletteScratch, Pose, Skeleton, Transform};

use crate::{AnyHandle, Graph, GraphError, Op, Plan, SlotIndex};

/// Reusable scratch space that turns a graph into poses and palettes.
///
/// Evaluation only borrows the graph, so it can be skipped, repeated, run on an old clone, or run from the engine's
/// own job system with an evaluator for each thread. Once it has grown to fit a graph, it allocates nothing.
#[derive(Debug, Default)]
pub struct Evaluator {
    plan: Plan<'static>,
    machine: Machine,
}

/// The part of an evaluator that runs plans.
#[derive(Debug, Default)]
pub(crate) struct Machine {
    pub(crate) kernels: Kernels,
    poses: Vec<Pose>,
    palette: PaletteScratch,
    lineage: Vec<Joint>,
}

impl Evaluator {
    /// An evaluator on the fastest kernels that this processor can run.
    pub fn new() -> Self {
        Self::default()
    }

    /// An evaluator on these kernels.
    pub fn with_kernels(kernels: Kernels) -> Self {
        Self { machine: Machine { kernels, ..Machine::default() }, ..Self::default() }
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
        let slot = self.with_plan(|plan, machine| machine.evaluate(plan, graph, handle.into()))?;
        Ok(self.machine.pose(slot))
    }

    /// Lends out the plan, which can borrow from any graph meanwhile, and the machine.
    #[inline]
    pub(crate) fn with_plan<'a, R>(&mut self, work: impl FnOnce(&mut Plan<'a>, &mut Machine) -> R) -> R {
        let mut plan: Plan<'a> = mem::take(&mut self.plan);
        let result = work(&mut plan, &mut self.machine);
        self.plan = plan.recycle();
        result
    }
}

impl Machine {
    /// Works out the pose of one controller, and says which slot holds it.
    #[inline]
    pub(crate) fn evaluate<'a>(
        &mut self,
        plan: &mut Plan<'a>,
        graph: &'a Graph,
        handle: AnyHandle,
    ) -> Result<SlotIndex, GraphError> {
        let slot = plan.record_pose(graph, handle)?;
        self.run(plan, &mut []);
        Ok(slot)
    }

    #[inline]
    pub(crate) fn pose(&self, slot: SlotIndex) -> &Pose {
        &self.poses[slot.index()]
    }

    #[inline]
    pub(crate) fn run(&mut self, plan: &Plan<'_>, mut palettes: &mut [JointMatrix]) {
        if self.poses.len() < plan.slot_count() {
            self.poses.resize_with(plan.slot_count(), Pose::default);
        }
        let Self { kernels, poses, palette: scratch, lineage } = self;
        for op in plan.ops() {
            match *op {
                Op::Sample { into, clip, time } => kernels.sample(clip, time, &mut poses[into.index()]),
                Op::Clear { into, skeleton, kind } => poses[into.index()].clone_from(kind.base(skeleton)),
                Op::Load { into, pose, channels } => poses[into.index()].copy_channels(pose, channels),
                Op::Copy { into, from } => {
                    let [into, from] = pair(poses, into, from);
                    into.clone_from(from);
                }
                Op::Blend { into, from, weight, mask } => {
                    let [into, from] = pair(poses, into, from);
                    kernels.blend(into, from, weight, mask);
                }
                Op::Add { into, from, weight, mask } => {
                    let [into, from] = pair(poses, into, from);
                    kernels.add(into, from, weight, mask);
                }
                Op::Attach { into, from, skeletons: [skeleton, other], joint, source } => {
                    let [into, from] = pair(poses, into, from);
                    let target = model_matrix(other, from, source, lineage);
                    place(skeleton, into, joint, target, lineage);
                }
                Op::Skin { from, skin } => {
                    let out = palettes.split_off_mut(..skin.joints().len()).expect("there is room for every skin");
                    kernels.palette(skin, &poses[from.index()], scratch, out);
                }
            }
        }
    }
}

#[inline]
fn pair(poses: &mut [Pose], into: SlotIndex, from: SlotIndex) -> [&mut Pose; 2] {
    poses.get_disjoint_mut([into.index(), from.index()]).expect("a plan never combines a slot with itself")
}

/// One joint's model matrix, from the root down as in a palette, so that the two agree to the bit.
pub(crate) fn model_matrix(skeleton: &Skeleton, pose: &Pose, joint: Joint, lineage: &mut Vec<Joint>) -> JointMatrix {
    lineage.clear();
    lineage.extend(skeleton.lineage(joint));
    lineage.iter().rev().fold(JointMatrix::IDENTITY, |parent, &joint| parent * pose.local(joint).to_matrix())
}

/// Gives `joint` the model matrix `target`. Beneath a parent of zero scale nothing can, and the joint is left alone.
#[cold]
fn place(skeleton: &Skeleton, pose: &mut Pose, joint: Joint, target: JointMatrix, lineage: &mut Vec<Joint>) {
    let local = match skeleton.parent(joint) {
        Some(parent) => model_matrix(skeleton, pose, parent, lineage).inverse().map(|inverse| inverse * target),
        None => Some(target),
    };
    if let Some(local) = local.filter(JointMatrix::is_finite) {
        pose.set_local(joint, Transform::from_matrix(&local));
    }
}
