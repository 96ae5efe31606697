use anim_core::internal::{ModelSpaceBlend, RootPin, Shares, sample_leading};
use anim_core::{Kernels, MatrixCache, Pose, PoseEditor, Skeleton, Skin};

use crate::{Op, Plan, SlotIndex};

/// The part of an evaluator that runs plans.
#[derive(Debug, Default)]
pub(super) struct Machine {
    pub(super) kernels: Kernels,
    pub(super) poses: Vec<Pose>,

    rare: RareScratch,
}

/// For the operations that most plans lack.
#[derive(Debug, Default)]
struct RareScratch {
    matrices: MatrixCache,
    model_space: ModelSpaceBlend,
    shares: Shares,
}

/// What the receiver of a pose may do with it.
pub(super) enum Lease {
    /// The plan is finished with it, so it can be swapped for any other.
    Keep,
    Borrow,
}

impl Machine {
    #[inline]
    pub(super) fn pose(&self, slot: SlotIndex) -> &Pose {
        &self.poses[slot.index()]
    }

    pub(super) fn edit<'a>(&'a mut self, slot: SlotIndex, skeleton: &'a Skeleton) -> PoseEditor<'a> {
        PoseEditor::new(skeleton, &mut self.poses[slot.index()], &mut self.rare.matrices)
    }

    pub(super) fn edit_other<'a>(&'a mut self, pose: &'a mut Pose, skeleton: &'a Skeleton) -> PoseEditor<'a> {
        PoseEditor::new(skeleton, pose, &mut self.rare.matrices)
    }

    /// Runs `plan`, and hands `output` the pose for each of its skins.
    #[inline(always)]
    pub(super) fn run(&mut self, plan: &Plan<'_>, output: impl FnMut(&Skin, &mut Pose, Lease)) {
        self.make_room(plan);
        self.run_ops(plan.ops(), usize::MAX, output);
    }

    #[inline(always)]
    pub(super) fn make_room(&mut self, plan: &Plan<'_>) {
        if self.poses.len() < plan.slot_count() {
            self.poses.resize_with(plan.slot_count(), Pose::default);
        }
    }

    /// Runs one graph's operations, for outputs that need only the first `joints` joints.
    #[inline(always)]
    pub(super) fn run_ops(&mut self, ops: &[Op<'_>], joints: usize, mut output: impl FnMut(&Skin, &mut Pose, Lease)) {
        let may_read_any = |op: &Op<'_>| matches!(op, Op::Modify { .. } | Op::Attach { .. });
        let joints = if joints < usize::MAX && ops.iter().any(may_read_any) { usize::MAX } else { joints };
        let (kernels, poses) = (self.kernels, &mut self.poses);
        let mut ops = ops.iter();
        while let Some(op) = ops.next() {
            match *op {
                Op::Sample { into, clip, time } => {
                    sample_leading(kernels, clip, time, joints, &mut poses[into.index()])
                }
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
                Op::Add { into, from, weight, mask, .. } => {
                    let [into, from] = pair(poses, into, from);
                    kernels.add(into, from, weight, mask);
                }
                Op::Skin { from, skin } => {
                    output(skin, &mut poses[from.index()], if ops.len() == 0 { Lease::Keep } else { Lease::Borrow });
                }
                _ => self.rare.run(op, kernels, poses),
            }
        }
    }
}

impl RareScratch {
    #[inline(never)]
    fn run(&mut self, op: &Op<'_>, kernels: Kernels, poses: &mut [Pose]) {
        match *op {
            Op::BlendInModelSpace { into, from, weight, mask, skeleton } => {
                let [into, from] = pair(poses, into, from);
                self.model_space.apply(kernels, skeleton, (into, from), (weight, mask));
            }
            Op::Average { into, from, layer } => {
                let [into, from] = pair(poses, into, from);
                let shares = self.shares.of(into, layer.peers(), layer.index());
                kernels.blend(into, from, 1.0, Some(shares));
            }
            Op::Attach { into, from, skeletons: [skeleton, other], joint, source } => {
                let [into, from] = pair(poses, into, from);
                let target = PoseEditor::new(other, from, &mut self.matrices).model(source);
                PoseEditor::new(skeleton, into, &mut self.matrices).set_model(joint, &target);
            }
            Op::Pin { into, clip, time } => {
                if let Some(pin) = RootPin::of(clip) {
                    pin.apply(time, &mut poses[into.index()]);
                }
            }
            Op::Modify { into, skeleton, modifier } => {
                modifier.modify(&mut PoseEditor::new(skeleton, &mut poses[into.index()], &mut self.matrices));
            }
            _ => unreachable!("the machine runs the others itself"),
        }
    }
}

#[inline]
fn pair(poses: &mut [Pose], into: SlotIndex, from: SlotIndex) -> [&mut Pose; 2] {
    poses.get_disjoint_mut([into.index(), from.index()]).expect("a plan never combines a slot with itself")
}
