//! Levels of detail: what an engine asks for, and which frames each character then gets.

use std::sync::Arc;

use anim_core::{Mask, Ticks};

use super::character::CharacterKey;
use super::{Character, Crowd};
use crate::GraphError;
use crate::graph::checked_step;

/// A level of detail. Each is full detail until [`Crowd::set_detail`] says otherwise, and characters start at the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs, reason = "they mean what the engine sets")]
pub enum Lod {
    #[default]
    L0,
    L1,
    L2,
    L3,
    L4,
    L5,
    L6,
    L7,
}

impl Lod {
    /// Every level, in order.
    pub const ALL: [Self; 8] = [Self::L0, Self::L1, Self::L2, Self::L3, Self::L4, Self::L5, Self::L6, Self::L7];
}

/// How much work a crowd spends on the palettes of the characters at one [`Lod`].
///
/// Time, events, root motion and joint queries are the same at every level.
#[derive(Clone, Debug)]
pub struct Detail {
    /// Palettes are made in one frame of this many. Each character has its own turn, so frames cost the same.
    pub period: u8,
    /// The joints that still move, with their ancestors: at most one mask for each skeleton. The others ride on them
    /// as at rest. A skeleton with no mask keeps all its joints.
    pub joints: Vec<Arc<Mask>>,
    /// Characters whose plans differ only in their clips' times, by less than this, may have one palette between them.
    /// [`Batch::palette_index`](crate::Batch::palette_index) says whose.
    pub sharing: Option<Ticks>,
}

impl Detail {
    /// Every joint in every frame, and no sharing.
    pub const FULL: Self = Self { period: 1, joints: Vec::new(), sharing: None };

    /// How long joints take to come to rest, or to leave it, when a character changes level.
    pub const FADE: Ticks = Ticks::frames(1, 4);
}

impl Default for Detail {
    fn default() -> Self {
        Self::FULL
    }
}

/// The detail of each level, for a crowd that has set any.
#[derive(Clone, Debug, Default)]
pub(super) struct Levels {
    details: [Detail; Lod::ALL.len()],
    /// The turn that each level has reached, from 0 up to its period.
    turns: [u8; Lod::ALL.len()],
}

impl Levels {
    #[inline]
    pub(super) fn of(&self, lod: Lod) -> &Detail {
        &self.details[lod as usize]
    }

    pub(super) fn is_any_shared(&self) -> bool {
        self.details.iter().any(|detail| detail.sharing.is_some())
    }

    pub(super) fn next_frame(&mut self) {
        for (turn, detail) in self.turns.iter_mut().zip(&self.details) {
            *turn = (*turn + 1) % detail.period;
        }
    }

    /// Multiples of the golden ratio spread evenly, even when the engine picks every second or eighth character.
    #[inline]
    pub(super) fn turn_of(&self, character: &Character) -> u8 {
        let number = |key: CharacterKey| slotmap::Key::data(&key).as_ffi() as u32;
        let share = u64::from(number(character.id.key).wrapping_mul(0x9E37_79B9));
        ((share * u64::from(self.of(character.lod()).period)) >> u32::BITS) as u8
    }

    #[inline]
    pub(super) fn is_turn_of(&self, character: &Character) -> bool {
        self.turn_of(character) == self.turns[character.lod() as usize]
    }
}

impl Crowd {
    /// What the characters at a level get.
    pub fn detail(&self, lod: Lod) -> &Detail {
        self.levels.as_ref().map_or(const { &Detail::FULL }, |levels| levels.of(lod))
    }

    /// Says what the characters at a level get, from the next evaluation on. That one evaluates every character.
    pub fn set_detail(&mut self, lod: Lod, detail: Detail) -> Result<(), GraphError> {
        if detail.period == 0 {
            return Err(GraphError::NoPeriod);
        }
        let mut skeletons: Vec<_> = detail.joints.iter().map(|mask| mask.skeleton_id()).collect();
        skeletons.sort_unstable();
        if skeletons.array_windows().any(|[a, b]| a == b) {
            return Err(GraphError::RepeatedDetailMask);
        }
        detail.sharing.map(checked_step).transpose()?;
        let levels = self.levels.get_or_insert_default();
        (levels.details[lod as usize], levels.turns[lod as usize]) = (detail, 0);
        self.batches.values_mut().for_each(|batch| batch.adopt(levels));
        Ok(())
    }
}
