use anim_core::{Joint, JointMatrix, Kernels, Pose, Skeleton, Skin, Transform};

use crate::{Op, Plan, SlotIndex};

/// The part of an evaluator that runs plans.
#[derive(Debug, Default)]
pub(super) struct Machine {
    pub(super) kernels: Kernels,
    pub(super) poses: Vec<Pose>,
    pub(super) lineage: Vec<Joint>,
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

    /// Runs `plan`, and hands `output` the pose for each of its skins.
    #[inline(always)]
    pub(super) fn run(&mut self, plan: &Plan<'_>, mut output: impl FnMut(&Skin, &mut Pose, Lease)) {
        if self.poses.len() < plan.slot_count() {
            self.poses.resize_with(plan.slot_count(), Pose::default);
        }
        let Self { kernels, poses, lineage } = self;
        let mut ops = plan.ops().iter();
        while let Some(op) = ops.next() {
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
                Op::Add { into, from, weight, mask, .. } => {
                    let [into, from] = pair(poses, into, from);
                    kernels.add(into, from, weight, mask);
                }
                Op::Attach { into, from, skeletons: [skeleton, other], joint, source } => {
                    let [into, from] = pair(poses, into, from);
                    let target = model_matrix(other, from, source, lineage);
                    place(skeleton, into, joint, target, lineage);
                }
                Op::Skin { from, skin } => {
                    output(skin, &mut poses[from.index()], if ops.len() == 0 { Lease::Keep } else { Lease::Borrow });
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
pub(super) fn model_matrix(skeleton: &Skeleton, pose: &Pose, joint: Joint, lineage: &mut Vec<Joint>) -> JointMatrix {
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
