//! What plans must have in common to run in unison.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ptr;
use std::sync::atomic::{AtomicU16, Ordering};

use anim_core::Mask;
use anim_core::internal::{Chorus, ClipLayout, MixKind};
use foldhash::fast::FixedState;

use crate::{Op, SlotIndex};

/// All of an operation but its time or weight.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Step {
    action: Action,
    slots: [SlotIndex; 2],
    /// Tells its clip or mask from any other.
    asset: u64,
}

#[derive(Clone, Copy, PartialEq, Hash)]
enum Action {
    Sample,
    Pin,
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
    /// That of a plan that cannot run in unison, or is not known yet.
    pub(crate) const NONE: Self = Self(0);

    #[inline(always)]
    pub(super) fn of(ops: &[Op<'_>]) -> Self {
        let mut hasher = FixedState::default().build_hasher();
        for op in ops {
            let Some(Step { action, asset, .. }) = Step::of(op) else { return Self::NONE };
            (action, asset).hash(&mut hasher);
        }
        Self((hasher.finish() as u16).max(1))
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
