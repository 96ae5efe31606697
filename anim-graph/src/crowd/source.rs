//! What any evaluation of some of a batch's characters reads, and the order that it takes them in.

use super::forms::{Forms, Look};
use super::prefetch::{prefetch, prefetch_seat};
use super::workers::Worker;
use super::{Change, Character};
use crate::Graph;
use crate::evaluator::{BUNDLE, Outfit};

/// A rough cost of evaluating one character.
#[inline]
pub(super) fn evaluation_nanoseconds(palette_len: usize) -> usize {
    50 + 2 * palette_len
}

/// A run of a batch's indices.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) members: &'a [Option<Character>],
    pub(super) looks: &'a [Look],
    pub(super) forms: &'a Forms,
}

/// Characters to visit, which may lie far apart.
#[derive(Clone, Copy)]
pub(super) struct Route<'a> {
    pub(super) members: &'a [Option<Character>],
    pub(super) changes: &'a [Change],
}

/// A character that is on its way from one form to another.
pub(super) struct Fade<'a> {
    pub(super) position: usize,
    pub(super) graph: &'a Graph,
    pub(super) outfits: [&'a Outfit; 2],
    pub(super) share: f32,
}

impl<'a> Source<'a> {
    /// Gives `work` those of `changes` that have each form, and a way to find the position of each among them all.
    #[inline(always)]
    pub(super) fn by_form(
        self,
        changes: &[Change],
        worker: &mut Worker,
        mut work: impl FnMut(Route<'_>, Positions<'_>, Option<&Outfit>, &mut Worker),
    ) {
        let Self { members, looks, forms } = self;
        if !forms.are_set() {
            return work(Route { members, changes }, Positions(None), None, worker);
        }
        let (mut chosen, mut positions) = (std::mem::take(&mut worker.chosen), std::mem::take(&mut worker.positions));
        let form = |Change { index, .. }| looks[index as usize].form(|| forms.of(character(members, index).lod()));
        for (wanted, outfit) in forms.iter() {
            positions.clear();
            positions.extend((0..).zip(changes).filter(|&(_, &it)| form(it) == Some(wanted)).map(|(at, _)| at));
            chosen.clear();
            chosen.extend(positions.iter().map(|&position| changes[position as usize]));
            work(Route { members, changes: &chosen }, Positions(Some(&positions)), Some(outfit), worker);
        }
        (worker.chosen, worker.positions) = (chosen, positions);
    }

    /// Those of `changes` that [`by_form`](Self::by_form) leaves out.
    pub(super) fn fades(self, changes: &[Change]) -> impl Iterator<Item = Fade<'a>> {
        let Self { members, looks, forms } = self;
        changes.iter().enumerate().take_while(|_| forms.are_set()).filter_map(move |(position, change)| {
            let Look::Fading { from, to, progress } = looks[change.index as usize] else { return None };
            let outfits = [forms.outfit(from), forms.outfit(to)];
            Some(Fade { position, graph: character(members, change.index), outfits, share: progress.share() })
        })
    }
}

/// Where each stop of a route is among all the changes. With no list, they are the same.
#[derive(Clone, Copy)]
pub(super) struct Positions<'a>(Option<&'a [u32]>);

impl Positions<'_> {
    #[inline(always)]
    pub(super) fn of(self, stop: usize) -> usize {
        self.0.map_or(stop, |positions| positions[stop] as usize)
    }
}

impl<'a> Route<'a> {
    #[inline(always)]
    pub(super) fn graphs(self, changes: &[Change]) -> impl Iterator<Item = &'a Graph> + Clone {
        changes.iter().map(move |change| &**character(self.members, change.index))
    }

    /// Asks for the graphs of the first stops, which nothing looks ahead to.
    #[inline(always)]
    pub(super) fn set_out(self) {
        self.changes.iter().take(BUNDLE).for_each(|change| prefetch(self.members, change.index as usize));
    }

    /// Asks for a later stop's graph, and for the seat of one later still, which says where its graph is.
    #[inline(always)]
    pub(super) fn look_ahead(self, stop: usize) {
        let index_after = |stops: usize| self.changes.get(stop + stops).map(|later| later.index as usize);
        index_after(2 * BUNDLE).inspect(|&index| prefetch_seat(self.members, index));
        index_after(BUNDLE).inspect(|&index| prefetch(self.members, index));
    }
}

#[inline(always)]
fn character(members: &[Option<Character>], index: u32) -> &Character {
    members[index as usize].as_ref().expect("a change is at an index that has a character")
}
