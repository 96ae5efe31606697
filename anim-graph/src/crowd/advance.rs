//! Moves every character's time on, and gathers their events.

use anim_core::{IntoTicks, Ticks};

use super::detail::Levels;
use super::forms::{Forms, Look, Progress};
use super::prefetch::{prefetch, prefetch_seat};
use super::workers::{Job, Worker};
use super::{Batch, Character, Crowd, CrowdEvent};
use crate::GraphError;
use crate::clock::Rate;
use crate::graph::checked_step;

impl Crowd {
    /// Advances every character, hidden or not, and returns their events: by time, and then in an order that does
    /// not depend on threads.
    pub fn advance(&mut self, step: impl IntoTicks) -> Result<&[CrowdEvent], GraphError> {
        let step = checked_step(step)?;
        self.forget_events();
        self.levels.iter_mut().for_each(|levels| levels.next_frame());
        for Batch { members, skins_key, forms, looks, .. } in self.batches.values_mut() {
            let levels = self.levels.as_deref().zip(Some(&*forms));
            self.workers.run(Advance { members, step, skins_key: *skins_key, levels, looks });
        }
        // Every character has just been looked at, which spares `regroup` a pass of its own on one thread.
        self.is_edited = false;
        for worker in self.workers.iter_mut() {
            self.is_edited |= std::mem::take(&mut worker.has_met_stray);
            if !worker.events.is_empty() {
                self.gathered.append(&mut worker.events);
            }
        }
        if !self.gathered.is_empty() {
            self.gathered.sort_unstable_by_key(|(sequence, it)| (it.event.time, it.character.key, *sequence));
            self.events.extend(self.gathered.drain(..).map(|(_, event)| event));
        }
        Ok(&self.events)
    }

    /// The room that a hitch took is given back once steps are short again.
    #[inline]
    fn forget_events(&mut self) {
        // A crowd in step has all its events in one frame of many.
        let kept = 1024 + 4 * self.entries.len();
        if self.events.capacity() > 4 * kept && self.events.len() <= kept {
            (self.events, self.gathered) = Default::default();
            self.workers.iter_mut().for_each(|worker| (worker.events, worker.timekeeper) = Default::default());
        }
        self.events.clear();
    }

    /// The events of the last [`advance`](Self::advance).
    pub fn events(&self) -> &[CrowdEvent] {
        &self.events
    }
}

struct Advance<'a> {
    members: &'a mut [Option<Character>],
    step: Ticks,
    skins_key: u64,
    levels: Option<(&'a Levels, &'a Forms)>,
    /// Empty if there are no levels.
    looks: &'a mut [Look],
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
