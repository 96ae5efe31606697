use anim_core::internal::{ModelSpaceBlend, RootPin, Shares, sample_leading};
use anim_core::{Kernels, MatrixCache, Pose, PoseEditor, Skeleton, Skin};

use super::BUNDLE;
use crate::{Op, Plan, SlotIndex};

/// The part of an evaluator that runs plans.
#[derive(Debug, Default)]
pub(super) struct Machine {
    pub(super) kernels: Kernels,
    /// The first slot of each plan of a bundle, and then the other slots, which they use in turn.
    poses: Vec<Pose>,
    rare: RareScratch,
}

/// For the operations that most plans lack.
#[derive(Debug, Default)]
struct RareScratch {
    matrices: MatrixCache,
    model_space: ModelSpaceBlend,
    shares: Shares,
}

impl Machine {
    #[inline]
    pub(super) fn pose(&self, slot: SlotIndex) -> &Pose {
        &self.poses[position(slot, 0)]
    }

    pub(super) fn edit<'a>(&'a mut self, slot: SlotIndex, skeleton: &'a Skeleton) -> PoseEditor<'a> {
        PoseEditor::new(skeleton, &mut self.poses[position(slot, 0)], &mut self.rare.matrices)
    }

    pub(super) fn edit_other<'a>(&'a mut self, pose: &'a mut Pose, skeleton: &'a Skeleton) -> PoseEditor<'a> {
        PoseEditor::new(skeleton, pose, &mut self.rare.matrices)
    }

    /// What the first `count` plans of a bundle left in their first slots.
    #[inline]
    pub(super) fn first_slots(&self, count: usize) -> &[Pose] {
        &self.poses[..count]
    }

    /// Runs `plan`, and hands `output` the pose for each of its skins.
    #[inline(always)]
    pub(super) fn run(&mut self, plan: &Plan<'_>, mut output: impl FnMut(&Skin, &Pose)) {
        self.make_room(plan.slot_count());
        plan.ops().iter().for_each(|op| self.run_op(op, 0, usize::MAX, &mut output));
    }

    #[inline(always)]
    pub(super) fn make_room(&mut self, slots: usize) {
        let len = BUNDLE - 1 + slots;
        if self.poses.len() < len {
            self.poses.resize_with(len, Pose::default);
        }
    }

    /// Runs the plan at `place` of a bundle, whose outputs need only the first `joints` joints. The pose for its last
    /// skin stays in its first slot, and `earlier` is handed the others.
    #[inline(always)]
    pub(super) fn run_in_bundle(
        &mut self,
        ops: &[Op<'_>],
        place: usize,
        joints: usize,
        mut earlier: impl FnMut(&Pose),
    ) {
        let [ops @ .., Op::Skin { from: last, .. }] = ops else { return };
        let may_read_any = |op: &Op<'_>| matches!(op, Op::Modify { .. } | Op::Attach { .. });
        let joints = if joints == usize::MAX || ops.iter().any(may_read_any) { usize::MAX } else { joints };
        ops.iter().for_each(|op| self.run_op(op, place, joints, |_, pose| earlier(pose)));
        if last.index() > 0 {
            self.poses.swap(position(*last, place), place);
        }
    }

    #[inline(always)]
    fn run_op(&mut self, op: &Op<'_>, place: usize, joints: usize, output: impl FnOnce(&Skin, &Pose)) {
        let (kernels, mut slots) = (self.kernels, Slots { poses: &mut self.poses, place });
        match *op {
            Op::Sample { into, clip, time } => sample_leading(kernels, clip, time, joints, slots.one(into)),
            Op::Blend { into, from, weight, mask } => {
                let [into, from] = slots.pair(into, from);
                kernels.blend(into, from, weight, mask);
            }
            Op::Add { into, from, weight, mask, .. } => {
                let [into, from] = slots.pair(into, from);
                kernels.add(into, from, weight, mask);
            }
            Op::Skin { from, skin } => output(skin, slots.one(from)),
            _ => self.rare.run(op, kernels, slots),
        }
    }
}

/// Where a slot of the plan at `place` in a bundle is. They share all but the first, to stay in the cache.
#[inline(always)]
fn position(slot: SlotIndex, place: usize) -> usize {
    if slot.index() == 0 { place } else { BUNDLE - 1 + slot.index() }
}

/// The poses of one plan of a bundle.
struct Slots<'a> {
    poses: &'a mut [Pose],
    place: usize,
}

impl Slots<'_> {
    #[inline(always)]
    fn one(&mut self, slot: SlotIndex) -> &mut Pose {
        &mut self.poses[position(slot, self.place)]
    }

    #[inline(always)]
    fn pair(&mut self, into: SlotIndex, from: SlotIndex) -> [&mut Pose; 2] {
        let positions = [position(into, self.place), position(from, self.place)];
        self.poses.get_disjoint_mut(positions).expect("a plan never combines a slot with itself")
    }
}

impl RareScratch {
    #[inline(never)]
    fn run(&mut self, op: &Op<'_>, kernels: Kernels, mut slots: Slots<'_>) {
        match *op {
            Op::Clear { into, skeleton, kind } => slots.one(into).clone_from(kind.base(skeleton)),
            Op::Load { into, pose, channels } => slots.one(into).copy_channels(pose, channels),
            Op::Copy { into, from } => {
                let [into, from] = slots.pair(into, from);
                into.clone_from(from);
            }
            Op::BlendInModelSpace { into, from, weight, mask, skeleton } => {
                let [into, from] = slots.pair(into, from);
                self.model_space.apply(kernels, skeleton, (into, from), (weight, mask));
            }
            Op::Average { into, from, layer } => {
                let [into, from] = slots.pair(into, from);
                let shares = self.shares.of(into, layer.peers(), layer.index());
                kernels.blend(into, from, 1.0, Some(shares));
            }
            Op::Attach { into, from, skeletons: [skeleton, other], joint, source } => {
                let [into, from] = slots.pair(into, from);
                let target = PoseEditor::new(other, from, &mut self.matrices).model(source);
                PoseEditor::new(skeleton, into, &mut self.matrices).set_model(joint, &target);
            }
            Op::Pin { into, clip, time } => {
                if let Some(pin) = RootPin::of(clip) {
                    pin.apply(time, slots.one(into));
                }
            }
            Op::Modify { into, skeleton, modifier } => {
                modifier.modify(&mut PoseEditor::new(skeleton, slots.one(into), &mut self.matrices));
            }
            Op::Sample { .. } | Op::Blend { .. } | Op::Add { .. } | Op::Skin { .. } => {
                unreachable!("the machine runs these itself")
            }
        }
    }
}
