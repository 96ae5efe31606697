//! What plans must have in common to run in unison.

use std::ptr;
use std::sync::atomic::{AtomicU16, Ordering};

use anim_core::internal::{Chorus, ClipLayout, MixKind};
use anim_core::{Mask, PoseKind};

use crate::{Op, SlotIndex};

/// All of an operation but its time or weight.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Step {
    action: Action,
    slots: [SlotIndex; 2],
    /// Tells its clip, mask or skeleton from any other.
    asset: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Sample,
    Pin,
    Clear(PoseKind),
    Mix(MixKind),
    Copy,
    Skin,
}

impl Step {
    /// There is none for what a chorus cannot do.
    #[inline(always)]
    pub(super) fn of(op: &Op<'_>) -> Option<Self> {
        let id = |mask: Option<&Mask>| mask.map_or(0, |mask| mask.id().to_bits());
        let (action, slots, asset) = match *op {
            Op::Sample { into, clip, .. } if Chorus::can_sample(clip) => {
                (Action::Sample, [into; 2], ClipLayout::of(clip).address() as u64)
            }
            Op::Pin { into, clip, .. } => (Action::Pin, [into; 2], ptr::from_ref(clip).addr() as u64),
            Op::Clear { into, skeleton, kind } => (Action::Clear(kind), [into; 2], skeleton.id().to_bits()),
            Op::Blend { into, from, weight, mask } => {
                (Action::Mix(MixKind::of_blend(weight, mask)), [into, from], id(mask))
            }
            Op::Add { into, from, weight, mask, .. } => (Action::Mix(MixKind::of_sum(weight)), [into, from], id(mask)),
            Op::Copy { into, from } => (Action::Copy, [into, from], 0),
            Op::Skin { from, .. } => (Action::Skin, [from; 2], 0),
            _ => return None,
        };
        Some(Self { action, slots, asset })
    }
}

/// A short hash of a plan's steps. It only says which characters are worth trying together, and no result depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Routine(pub(crate) u16);

impl Routine {
    /// That of a plan with an operation that is no step, or of one that is not known yet.
    pub(crate) const NONE: Self = Self(0);

    #[inline(always)]
    pub(super) fn of(ops: &[Op<'_>]) -> Self {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        let hash = ops.iter().try_fold(0, |hash: u64, op| {
            let Step { action, asset, .. } = Step::of(op)?;
            let kind = match action {
                Action::Mix(MixKind::Sum(parts)) => u64::from(parts),
                _ => u64::from(action == Action::Mix(MixKind::Choice)),
            };
            Some((hash.rotate_left(32) ^ asset ^ kind).wrapping_mul(GOLDEN_RATIO))
        });
        hash.map_or(Self::NONE, |hash| Self(((hash >> 48) as u16).max(1)))
    }
}

/// A graph's routine when it was last in a bundle. It is atomic because evaluation only borrows graphs.
#[derive(Debug, Default)]
pub(crate) struct LastRoutine(AtomicU16);

impl LastRoutine {
    #[inline(always)]
    pub(crate) fn get(&self) -> Routine {
        Routine(self.0.load(Ordering::Relaxed))
    }

    #[inline(always)]
    pub(super) fn set(&self, routine: Routine) {
        self.0.store(routine.0, Ordering::Relaxed);
    }
}
