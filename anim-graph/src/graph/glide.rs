//! The short way through a step in which nothing happens but clips moving on.
//!
//! Weights matter only to events. So a graph remembers which clips the last full walk ran, and until it is rewired, a
//! step that meets no event moves just those clocks.

use anim_core::Ticks;

use super::Node;
use crate::Graph;
use crate::controllers::AnyController;
use crate::handle::{NodeKey, ShortKey};

const CAPACITY: usize = 5;

/// The running interpolators, if they are few and nothing else that runs needs time.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Running {
    keys: [ShortKey; CAPACITY],
    count: Option<u8>,
}

impl Running {
    /// For a walk to fill in.
    pub(super) fn empty() -> Self {
        Self { count: Some(0), ..Self::default() }
    }

    #[inline]
    pub(super) fn forget(&mut self) {
        self.count = None;
    }

    #[inline]
    pub(super) fn note(&mut self, key: NodeKey, node: &Node) {
        self.count = self.count.filter(|_| !node.info.reports_updates).and_then(|count| match node.controller {
            // A paused clock opens no ranges, so it must be walked when it starts again.
            AnyController::Interpolator(ref clip) if clip.is_paused() && !clip.clip().cues().is_empty() => None,
            AnyController::Interpolator(_) => {
                *self.keys.get_mut(usize::from(count))? = ShortKey::new(key)?;
                Some(count + 1)
            }
            _ => node.controller.is_timeless().then_some(count),
        });
    }
}

impl Graph {
    /// Advances by `step`, which is not zero, if that needs no walk. Otherwise the clocks are as they were.
    #[inline(always)]
    pub(super) fn glide(&mut self, step: Ticks) -> bool {
        let Some(count) = self.running.count else { return false };
        let mut moved = 0_u32;
        for (place, &key) in self.running.keys.iter().enumerate().take(count.into()) {
            let AnyController::Interpolator(clip) = &mut self.nodes[key.get()].controller else { continue };
            let Some(has_moved) = clip.glide(step) else {
                self.unglide(moved, step);
                return false;
            };
            moved |= u32::from(has_moved) << place;
        }
        self.is_clean &= moved == 0;
        true
    }

    #[cold]
    fn unglide(&mut self, moved: u32, step: Ticks) {
        for (_, &key) in self.running.keys.iter().enumerate().filter(|(place, _)| moved >> place & 1 == 1) {
            if let AnyController::Interpolator(clip) = &mut self.nodes[key.get()].controller {
                clip.unglide(step);
            }
        }
    }
}
