//! Brings a batch's own palettes and curves up to date.

use anim_core::JointMatrix;
use anim_core::internal::{Ahead, is_worth_a_bundle, prefetch};

use super::forms::{Forms, Look};
use super::prefetch::prefetch_seat;
use super::source::{AT_ONCE, Fade, Route, Source, evaluation_nanoseconds};
use super::workers::{Job, Worker, Workers};
use super::{Batch, Change, Character, CharacterId, Crowd, Place};
use crate::evaluator::{BUNDLE, Outfit, Rooms};
use crate::{Evaluator, GraphError};

impl Crowd {
    /// Brings the crowd's own palettes and curves up to date. Characters that are hidden or unchanged cost no pose work.
    pub fn evaluate(&mut self) {
        self.regroup();
        for batch in self.batches.values_mut().filter(|batch| batch.palette_len() > 0) {
            batch.fit_results();
            batch.share(self.levels.as_deref(), &mut self.workers);
            batch.evaluate(self.entries.len(), &mut self.workers);
        }
    }

    /// A character's palettes, skin after skin. Evaluates first, if the character needs it and is not hidden.
    pub fn palettes(&mut self, id: CharacterId) -> Result<&[JointMatrix], GraphError> {
        let (batch, index) = self.evaluated(id)?;
        Ok(&batch.palettes[batch.matrices(index)])
    }

    /// A character's curves, such as its morph weights, skin after skin. Evaluates as [`palettes`](Self::palettes) does.
    pub fn curves(&mut self, id: CharacterId) -> Result<&[f32], GraphError> {
        let (batch, index) = self.evaluated(id)?;
        Ok(&batch.curves[batch.palette_index(index) * batch.curve_len()..][..batch.curve_len()])
    }

    fn evaluated(&mut self, id: CharacterId) -> Result<(&Batch, usize), GraphError> {
        let Place { batch, index } = self.place(id)?;
        if self.batches[batch].is_stale(index) || self[id].skins_key() != self.batches[batch].skins_key {
            self.evaluate();
        }
        self.place(id).map(|Place { batch, index }| (&self.batches[batch], index))
    }
}

impl Batch {
    #[inline(always)]
    fn evaluate(&mut self, crowd_len: usize, workers: &mut Workers) {
        let (palette_len, curve_len) = (self.palette_len(), self.curve_len());
        let Self { members, looks, forms, palettes, curves, .. } = self;
        let fetches_early = pays_to_fetch(palette_len * size_of::<JointMatrix>(), crowd_len);
        let results = Results { palette_len, curve_len, fetches_early, palettes, curves };
        workers.run(Evaluate { members, looks, forms, results });
    }
}

/// Fetching palettes early pays once the crowd has left a core's own cache. If a bundle alone would crowd that, it pays
/// only once the crowd has left the shared one too.
#[inline]
fn pays_to_fetch(palette_bytes: usize, crowd_len: usize) -> bool {
    const OWN_CACHE: usize = 1 << 20;
    const SHARE_OF_SHARED_CACHE: usize = 16 << 20;
    let fits = palette_bytes * BUNDLE < OWN_CACHE / 2;
    palette_bytes * crowd_len > if fits { 4 * OWN_CACHE } else { SHARE_OF_SHARED_CACHE }
}

struct Evaluate<'a> {
    members: &'a mut [Option<Character>],
    /// Empty if the crowd has no levels of detail.
    looks: &'a [Look],
    forms: &'a Forms,
    results: Results<'a>,
}

/// By the characters' indices.
struct Results<'a> {
    palette_len: usize,
    curve_len: usize,
    fetches_early: bool,
    palettes: &'a mut [JointMatrix],
    curves: &'a mut [f32],
}

impl Job for Evaluate<'_> {
    fn len(&self) -> usize {
        self.members.len()
    }

    #[inline]
    fn nanoseconds_each(&self) -> usize {
        evaluation_nanoseconds(self.results.palette_len)
    }

    fn split_at(self, characters: usize) -> (Self, Self) {
        let (members, results) = (self.members.split_at_mut(characters), self.results.split_at(characters));
        let looks = self.looks.split_at_checked(characters).unwrap_or_default();
        (
            Self { members: members.0, looks: looks.0, results: results.0, ..self },
            Self { members: members.1, looks: looks.1, results: results.1, ..self },
        )
    }

    #[inline(always)]
    fn run(mut self, worker: &mut Worker) {
        if self.forms.are_set() || is_worth_a_bundle(worker.evaluator.kernels(), self.members.len()) {
            return self.run_in_bundles(worker);
        }
        for (index, character) in self.members.iter_mut().enumerate() {
            if let Some(character) = character.as_mut().and_then(|it| it.claim().then_some(it)) {
                let (palettes, curves) = self.results.of(index);
                worker.evaluator.write_palettes(character, palettes, curves);
            }
        }
    }
}

impl Evaluate<'_> {
    fn run_in_bundles(self, worker: &mut Worker) {
        let Self { members, looks, forms, mut results } = self;
        let (mut changes, mut next) = (std::mem::take(&mut worker.changes), 0);
        while next < members.len() {
            changes.clear();
            changes.reserve(AT_ONCE.min(members.len()));
            while next < members.len() && changes.len() < AT_ONCE {
                prefetch_seat(members, next + 32);
                if members[next].as_mut().is_some_and(Character::claim) {
                    changes.push(Change { index: next as u32, has_past: false });
                }
                next += 1;
            }
            let source = Source { members, looks, forms };
            source.by_form(&changes, worker, |route, _, outfit, worker| {
                results.fill(route, outfit, &mut worker.evaluator)
            });
            for Fade { position, graph, outfits, share } in source.fades(&changes) {
                let (palettes, curves) = results.of(changes[position].index as usize);
                worker.evaluator.write_between(graph, outfits, share, palettes, curves);
            }
        }
        worker.changes = changes;
    }
}

impl Results<'_> {
    fn split_at(self, characters: usize) -> (Self, Self) {
        let palettes = self.palettes.split_at_mut(characters * self.palette_len);
        let curves = self.curves.split_at_mut(characters * self.curve_len);
        (
            Self { palettes: palettes.0, curves: curves.0, ..self },
            Self { palettes: palettes.1, curves: curves.1, ..self },
        )
    }

    #[inline(always)]
    fn of(&mut self, index: usize) -> (&mut [JointMatrix], &mut [f32]) {
        let Self { palette_len, curve_len, .. } = *self;
        (&mut self.palettes[index * palette_len..][..palette_len], &mut self.curves[index * curve_len..][..curve_len])
    }

    /// Each bundle's memory is fetched while the palettes of the one before are made, and the first's while it is sampled.
    fn fill(&mut self, route: Route<'_>, outfit: Option<&Outfit>, evaluator: &mut Evaluator) {
        let (width, bytes) = (evaluator.kernels().width(), self.palette_len * size_of::<JointMatrix>());
        let address = self.palettes.as_ptr().addr();
        route.set_out();
        for (first, bundle) in (0..).step_by(width).zip(route.changes.chunks(width)) {
            let mut indices = [0; BUNDLE];
            indices.iter_mut().zip(bundle).for_each(|(index, change)| *index = change.index as usize);
            let next = route.changes[first + bundle.len()..].iter().take(if self.fetches_early { width } else { 0 });
            let ahead = Ahead::new(next.map(|change| address + change.index as usize * bytes).map(|it| it..it + bytes));
            let Self { palette_len: palette_stride, curve_len: curve_stride, fetches_early, .. } = *self;
            let (palettes, curves, indices) = (&mut *self.palettes, &mut *self.curves, &indices[..bundle.len()]);
            let rooms = Rooms { palettes, curves, palette_stride, curve_stride, indices };
            evaluator.write_bundle(route.graphs(bundle), outfit, rooms, ahead, |place, _| {
                route.look_ahead(first + place);
                if first == 0 && fetches_early {
                    prefetch(address + indices[place] * bytes, bytes);
                }
            });
        }
    }
}
