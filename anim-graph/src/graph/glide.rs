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

/// The running controllers that play clips, if they are few and nothing else that runs needs time.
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
            AnyController::Interpolator(ref clip) if !clip.may_glide() => None,
            AnyController::Interpolator(_) | AnyController::Fade(_) => {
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
        let mut has_moved = false;
        for (place, &key) in self.running.keys.iter().enumerate().take(count.into()) {
            let moved = match &mut self.nodes[key.get()].controller {
                AnyController::Interpolator(clip) => clip.glide(step),
                AnyController::Fade(fade) => fade.0.glide(step),
                _ => continue,
            };
            let Some(moved) = moved else {
                self.unglide(place, step);
                return false;
            };
            has_moved |= moved;
        }
        self.is_clean &= !has_moved;
        true
    }

    #[cold]
    fn unglide(&mut self, count: usize, step: Ticks) {
        for key in &self.running.keys[..count] {
            match &mut self.nodes[key.get()].controller {
                AnyController::Interpolator(clip) => clip.transport.unglide(step),
                AnyController::Fade(fade) => fade.0.unglide(step),
                _ => {}
            }
        }
    }
}
