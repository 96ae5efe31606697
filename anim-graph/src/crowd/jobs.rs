//! What a crowd does to a run of its characters.

use anim_core::{Joint, JointMatrix, Ticks};

use super::detail::Levels;
use super::forms::{Forms, Look, Progress};
use super::workers::{Job, Worker};
use super::{Character, CrowdEvent};
use crate::clock::Rate;

/// Asks for the memory of a seat, which says where its character's graph is.
#[inline(always)]
pub(super) fn prefetch_seat(members: &[Option<Character>], index: usize) {
    anim_core::prefetch(members.as_ptr().wrapping_add(index).addr(), size_of::<Character>());
}

/// Asks for the memory of a character's graph.
#[inline(always)]
pub(super) fn prefetch(members: &[Option<Character>], index: usize) {
    if let Some(Some(character)) = members.get(index) {
        character.prefetch();
    }
}

pub(super) struct Advance<'a> {
    pub(super) members: &'a mut [Option<Character>],
    pub(super) step: Ticks,
    pub(super) skins_key: u64,
    pub(super) levels: Option<(&'a Levels, &'a Forms)>,
    /// Empty if there are no levels.
    pub(super) looks: &'a mut [Look],
}

impl Job for Advance<'_> {
    fn len(&self) -> usize {
        self.members.len()
    }

    #[inline]
    fn nanoseconds_each(&self) -> usize {
        15
    }

    fn split_at(self, characters: usize) -> (Self, Self) {
        let (front, back) = self.members.split_at_mut(characters);
        let looks = self.looks.split_at_mut_checked(characters).unwrap_or_default();
        (Self { members: front, looks: looks.0, ..self }, Self { members: back, looks: looks.1, ..self })
    }

    #[inline(always)]
    fn run(self, Worker { timekeeper, events, has_met_stray, .. }: &mut Worker) {
        let (mut members, mut looks) = (self.members, self.looks.iter_mut());
        let progress = self.levels.map(|_| Progress::of(self.step)).unwrap_or_default();
        while let Some(member) = members.split_off_first_mut() {
            prefetch_seat(members, 32);
            prefetch(members, 16);
            let (look, Some(character)) = (looks.next(), member) else { continue };
            *has_met_stray |= character.skins_key() != self.skins_key;
            let scale = character.time_scale;
            let step = if scale == Rate::ONE { self.step } else { scale.apply(self.step, &mut character.spare_time) };
            character.graph.advance_in(step, timekeeper);
            if let Some((look, (levels, forms))) = look.zip(self.levels) {
                let old = std::mem::replace(look, look.towards(forms.of(character.lod()), progress));
                character.begin_frame(levels.is_turn_of(character), old != *look);
            }
            if !timekeeper.events.is_empty() {
                events.extend(timekeeper.events.drain(..).zip(0..).map(|(mut event, sequence)| {
                    event.time = scale.undo(event.time).min(self.step);
                    (sequence, CrowdEvent { character: character.id, event })
                }));
            }
        }
    }
}

/// A rough cost of evaluating one character.
#[inline]
pub(super) fn evaluation_nanoseconds(palette_len: usize) -> usize {
    50 + 2 * palette_len
}

/// Some joints of the pose that one of each character's skins gets. They have been checked against its skeleton.
pub(super) struct FindJoints<'a> {
    pub(super) members: &'a [Option<Character>],
    pub(super) skin: usize,
    pub(super) joints: &'a [Joint],
    pub(super) out: &'a mut [JointMatrix],
}

impl Job for FindJoints<'_> {
    fn len(&self) -> usize {
        self.members.len()
    }

    #[inline]
    fn nanoseconds_each(&self) -> usize {
        80 + 20 * self.joints.len()
    }

    fn split_at(self, characters: usize) -> (Self, Self) {
        let Self { members, skin, joints, out } = self;
        let (members, out) = (members.split_at(characters), out.split_at_mut(characters * joints.len()));
        (Self { members: members.0, skin, joints, out: out.0 }, Self { members: members.1, skin, joints, out: out.1 })
    }

    fn run(self, Worker { evaluator, .. }: &mut Worker) {
        for (index, out) in self.out.chunks_exact_mut(self.joints.len().max(1)).enumerate() {
            prefetch(self.members, index + 3);
            let Some(character) = &self.members[index] else {
                out.fill(JointMatrix::IDENTITY);
                continue;
            };
            let (key, _) = character.skin_nodes().nth(self.skin).expect("a batch's characters all have its skins");
            let found = evaluator.joints_model(character, character.handle(key), self.joints, out);
            found.expect("the joints were checked against the skin's skeleton");
        }
    }
}
