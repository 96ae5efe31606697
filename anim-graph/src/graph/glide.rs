//! The short way through a step in which nothing happens but clips moving on.
//!
//! Weights matter only to events. So a graph remembers which clips the last full walk ran, and until it is rewired, a
//! step that meets no event moves just those clocks.

use anim_core::Ticks;
use smallvec::SmallVec;

use super::Node;
use crate::Graph;
use crate::controllers::AnyController;
use crate::handle::{NodeKey, ShortKey};

/// The running controllers that play clips. It is empty if they are not known, or anything else that runs needs time.
#[derive(Debug, Default)]
pub(super) struct Running(SmallVec<[ShortKey; 4]>);

impl Running {
    #[inline]
    pub(super) fn forget(&mut self) {
        self.0.clear();
    }

    /// Adds a node that a walk has reached, and says whether it can glide.
    #[inline]
    pub(super) fn note(&mut self, key: NodeKey, node: &Node) -> bool {
        match node.controller {
            _ if node.info.reports_updates => false,
            AnyController::Interpolator(ref clip) if !clip.may_glide() => false,
            AnyController::Interpolator(_) | AnyController::Fade(_) => {
                ShortKey::new(key).map(|key| self.0.push(key)).is_some()
            }
            _ => node.controller.is_timeless(),
        }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        super::spilled_bytes(&self.0)
    }
}

impl Clone for Running {
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }

    /// It never allocates: the next walk finds out whatever does not fit.
    fn clone_from(&mut self, source: &Self) {
        self.forget();
        if source.0.len() <= self.0.capacity() {
            self.0.extend_from_slice(&source.0);
        }
    }
}

impl Graph {
    /// Advances by `step`, which is not zero, if that needs no walk. Otherwise the clocks are as they were.
    #[inline(always)]
    pub(super) fn glide(&mut self, step: Ticks) -> bool {
        let (keys, mut has_moved) = (&self.running.0[..], false);
        for (place, &key) in keys.iter().enumerate() {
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
        !keys.is_empty()
    }

    #[cold]
    fn unglide(&mut self, count: usize, step: Ticks) {
        for key in &self.running.0[..count] {
            match &mut self.nodes[key.get()].controller {
                AnyController::Interpolator(clip) => clip.transport.unglide(step),
                AnyController::Fade(fade) => fade.0.unglide(step),
                _ => {}
            }
        }
    }
}
