//! A hint of which characters are worth evaluating together. No result depends on it.

use std::sync::atomic::{AtomicU16, Ordering};

use anim_core::internal::ClipLayout;

use crate::Op;

/// A short hash of the clips that a plan samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Routine(pub(crate) u16);

impl Routine {
    #[inline(always)]
    pub(super) fn of(ops: &[Op<'_>]) -> Self {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        let address = |op: &Op<'_>| if let Op::Sample { clip, .. } = op { ClipLayout::of(clip).address() } else { 1 };
        let hash = ops.iter().fold(0, |hash, op| (hash ^ address(op) as u64).wrapping_mul(GOLDEN_RATIO));
        Self((hash >> (u64::BITS - u16::BITS)) as u16)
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
