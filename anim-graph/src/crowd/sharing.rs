//! One palette for characters that would have nearly the same.
//!
//! Those that share have the same turn, so that they all move on in the same frame. The first of them leads: it is
//! evaluated as usual, and the others point at its palette.

use std::hash::{BuildHasher, Hash, Hasher};
use std::num::NonZeroU64;

use anim_core::Ticks;
use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::detail::Levels;
use super::forms::{Forms, Look};
use super::prefetch::prefetch;
use super::workers::{Job, Worker, Workers};
use super::{Batch, Character, Visibility};
use crate::{Op, Plan};

/// Who in a batch has whose palette. It is empty unless some level shares.
#[derive(Debug, Default)]
pub(super) struct Sharing {
    seats: Vec<Seat>,
    leaders: HashMap<Likeness, u32>,
}

/// A hash of all that two characters must agree on to share.
type Likeness = NonZeroU64;

#[derive(Clone, Copy, Debug, Default)]
struct Seat {
    likeness: Option<Likeness>,
    /// A lower index, whose palette it has.
    leader: Option<u32>,
    /// Its likeness is new since leaders were last chosen.
    is_fresh: bool,
}

impl Sharing {
    pub(super) fn is_on(&self) -> bool {
        !self.seats.is_empty()
    }

    #[inline]
    pub(super) fn leader(&self, index: usize) -> Option<usize> {
        self.seats.get(index)?.leader.map(|leader| leader as usize)
    }

    /// Whether the character at `index` follows one that has since left.
    pub(super) fn is_stranded(&self, index: usize) -> bool {
        self.leader(index).is_some_and(|leader| self.seats[leader].likeness != self.seats[index].likeness)
    }

    pub(super) fn vacate(&mut self, index: usize) {
        self.seats.get_mut(index).into_iter().for_each(|seat| *seat = Seat::default());
    }

    pub(super) fn clear(&mut self) {
        self.seats.clear();
    }

    /// Each leader is settled before its followers, since it has the lowest index of them.
    fn choose_leaders(&mut self, members: &mut [Option<Character>]) {
        self.leaders.clear();
        for (index, member) in members.iter_mut().enumerate() {
            let Seat { mut likeness, leader: old, is_fresh } = self.seats[index];
            let leader = match (likeness, old) {
                (Some(own), _) if is_fresh => Some(*self.leaders.entry(own).or_insert(index as u32)),
                (Some(_), Some(old)) if !self.is_stranded(index) => self.seats[old as usize].leader.or(Some(old)),
                (_, Some(_)) => {
                    // It will be evaluated as it is now, which its old likeness does not describe.
                    likeness = None;
                    None
                }
                (_, None) => continue,
            };
            let leader = leader.filter(|&leader| leader as usize != index);
            self.seats[index] = Seat { likeness, leader, is_fresh: false };
            if let Some(character) = member.as_mut().filter(|_| leader.is_some() != old.is_some()) {
                character.set_following(leader.is_some());
            }
        }
    }
}

impl Batch {
    /// Settles who has whose palette, ahead of an evaluation.
    pub(super) fn share(&mut self, levels: Option<&Levels>, workers: &mut Workers) {
        let Some(levels) = levels.filter(|levels| levels.is_any_shared()) else { return };
        let Self { members, sharing, looks, forms, .. } = self;
        sharing.seats.resize(members.len(), Seat::default());
        workers.run(Describe { members, seats: &mut sharing.seats, looks, forms, levels });
        sharing.choose_leaders(members);
    }
}

/// Brings each character's likeness up to date.
struct Describe<'a> {
    members: &'a mut [Option<Character>],
    seats: &'a mut [Seat],
    looks: &'a [Look],
    forms: &'a Forms,
    levels: &'a Levels,
}

impl Job for Describe<'_> {
    fn len(&self) -> usize {
        self.members.len()
    }

    fn nanoseconds_each(&self) -> usize {
        10
    }

    fn split_at(self, characters: usize) -> (Self, Self) {
        let (members, seats) = (self.members.split_at_mut(characters), self.seats.split_at_mut(characters));
        let looks = self.looks.split_at(characters);
        (
            Self { members: members.0, seats: seats.0, looks: looks.0, ..self },
            Self { members: members.1, seats: seats.1, looks: looks.1, ..self },
        )
    }

    fn run(self, Worker { evaluator, undescribed: changed, .. }: &mut Worker) {
        let Self { members, seats, looks, forms, levels } = self;
        changed.clear();
        for ((member, seat), index) in members.iter_mut().zip(&mut *seats).zip(0..) {
            let Some(character) = member else { continue };
            let may_share =
                character.visibility() == Visibility::Visible && levels.of(character.lod()).sharing.is_some();
            if character.update_likeness(may_share) {
                changed.push(index);
            } else if !may_share {
                seat.likeness = None;
            }
        }
        evaluator.lend_plan(|plan| {
            for (place, index) in changed.iter().map(|&index| index as usize).enumerate() {
                changed.get(place + 8).into_iter().for_each(|&later| prefetch(members, later as usize));
                let Some(character) = &members[index] else { continue };
                let lod = character.lod();
                let settled = looks[index].form(|| forms.of(lod)).zip(levels.of(lod).sharing);
                seats[index].is_fresh = true;
                seats[index].likeness = settled.and_then(|(form, step)| {
                    plan.record_skins(character);
                    likeness(plan, step, (lod, form, levels.turn_of(character)))
                });
            }
        });
    }
}

/// There is none for a plan with a pose or code of the character's own.
fn likeness(plan: &Plan<'_>, step: Ticks, company: impl Hash) -> Option<Likeness> {
    let state = &mut FixedState::default().build_hasher();
    company.hash(state);
    for op in plan.ops() {
        std::mem::discriminant(op).hash(state);
        match *op {
            Op::Sample { into, clip, time } | Op::Pin { into, clip, time } => {
                (into, clip.id(), time.count().div_euclid(step.count().max(1))).hash(state);
            }
            Op::Clear { into, kind, .. } => (into, kind as u8).hash(state),
            Op::Copy { into, from } => (into, from).hash(state),
            Op::Blend { into, from, weight, mask }
            | Op::BlendInModelSpace { into, from, weight, mask, .. }
            | Op::Add { into, from, weight, mask, .. } => {
                (into, from, weight.to_bits(), mask.map(|mask| mask.id())).hash(state);
            }
            Op::Attach { into, from, joint, source, .. } => (into, from, joint, source).hash(state),
            Op::Skin { from, .. } => from.hash(state),
            Op::Load { .. } | Op::Average { .. } | Op::Modify { .. } => return None,
        }
    }
    Likeness::new(state.finish())
}
