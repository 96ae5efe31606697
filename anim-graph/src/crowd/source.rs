//! What any evaluation of some of a batch's characters reads, and the order that it takes them in.

use super::forms::{Forms, Look};
use super::prefetch::{prefetch, prefetch_seat};
use super::workers::Worker;
use super::{Change, Character};
use crate::Graph;
use crate::evaluator::{BUNDLE, Outfit};

/// Characters are taken this many at a time, so that they are still in the cache when their turn comes.
pub(super) const AT_ONCE: usize = 2048;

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
    /// Gives `work` routes through `changes`, each of one form, and a way to find each stop's position among them all.
    #[inline(always)]
    pub(super) fn by_form(
        self,
        changes: &[Change],
        worker: &mut Worker,
        mut work: impl FnMut(Route<'_>, Positions<'_>, Option<&Outfit>, &mut Worker),
    ) {
        let Self { members, looks, forms } = self;
        let (mut itinerary, width) = (std::mem::take(&mut worker.itinerary), worker.evaluator.kernels().width());
        let form = |Change { index, .. }| looks[index as usize].form(|| forms.of(character(members, index).lod()));
        for (first, changes) in (0..).step_by(AT_ONCE).zip(changes.chunks(AT_ONCE)) {
            let whole = Route { members, changes };
            if !forms.are_set() {
                let (route, list) = itinerary.through_all(whole, width);
                work(route, Positions { first, list }, None, worker);
            }
            for (wanted, outfit) in forms.iter() {
                let (route, list) = itinerary.through(whole, width, |change| form(change) == Some(wanted));
                work(route, Positions { first, list }, Some(outfit), worker);
            }
        }
        worker.itinerary = itinerary;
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

/// Where each stop of a route is among all the changes.
#[derive(Clone, Copy)]
pub(super) struct Positions<'a> {
    first: usize,
    /// With none, they follow one another.
    list: Option<&'a [u16]>,
}

impl Positions<'_> {
    #[inline(always)]
    pub(super) fn of(self, stop: usize) -> usize {
        self.first + self.list.map_or(stop, |list| list[stop].into())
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
