//! Brings a batch's own palettes and curves up to date.

use std::ops::Range;

use anim_core::JointMatrix;

use super::forms::{Forms, Look};
use super::prefetch::{prefetch, prefetch_seat};
use super::sink::{Outlet, Source, evaluation_nanoseconds};
use super::workers::{Job, Worker, Workers};
use super::{Batch, Change, Character, CharacterId, Crowd, Place};
use crate::evaluator::BUNDLE;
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
        // Fetching a palette early pays only if the crowd has left the caches, and a bundle of them fits there.
        let bytes = palette_len * size_of::<JointMatrix>();
        let prefetch_bytes = if bytes * crowd_len > 4 << 20 && bytes * BUNDLE < 1 << 19 { bytes } else { 0 };
        workers.run(Evaluate { members, looks, forms, palette_len, curve_len, prefetch_bytes, palettes, curves });
    }
}

struct Evaluate<'a> {
    members: &'a mut [Option<Character>],
    /// Empty if the crowd has no levels of detail.
    looks: &'a [Look],
    forms: &'a Forms,
    palette_len: usize,
    curve_len: usize,
    prefetch_bytes: usize,
    palettes: &'a mut [JointMatrix],
    curves: &'a mut [f32],
}

impl Job for Evaluate<'_> {
    fn len(&self) -> usize {
        self.members.len()
    }

    #[inline]
    fn nanoseconds_each(&self) -> usize {
        evaluation_nanoseconds(self.palette_len)
    }

    fn split_at(self, characters: usize) -> (Self, Self) {
        let Self { members, palette_len, curve_len, palettes, curves, .. } = self;
        let (members, palettes) = (members.split_at_mut(characters), palettes.split_at_mut(characters * palette_len));
        let curves = curves.split_at_mut(characters * curve_len);
        let looks = self.looks.split_at_checked(characters).unwrap_or_default();
        (
            Self { members: members.0, looks: looks.0, palettes: palettes.0, curves: curves.0, ..self },
            Self { members: members.1, looks: looks.1, palettes: palettes.1, curves: curves.1, ..self },
        )
    }

    #[inline(always)]
    fn run(self, worker: &mut Worker) {
        if self.forms.are_set() {
            return self.run_by_level(worker);
        }
        let evaluator = &mut worker.evaluator;
        if 2 * self.members.len() > evaluator.kernels().width() {
            return self.run_in_bundles(evaluator);
        }
        let Self { members, palette_len, curve_len, palettes, curves, .. } = self;
        for (index, character) in members.iter_mut().enumerate() {
            if let Some(character) = character.as_mut().and_then(|it| it.claim().then_some(it)) {
                let curves = &mut curves[index * curve_len..];
                evaluator.write_palettes(character, &mut palettes[index * palette_len..], curves);
            }
        }
    }
}

impl Evaluate<'_> {
    /// Few characters are due, and they lie far apart, so they are listed first and their memory is fetched early.
    fn run_by_level(self, worker: &mut Worker) {
        let Self { members, looks, forms, palette_len, curve_len, palettes, curves, .. } = self;
        let mut changes = std::mem::take(&mut worker.changes);
        changes.clear();
        changes.reserve(members.len());
        for index in 0..members.len() {
            prefetch_seat(members, index + 32);
            if members[index].as_mut().is_some_and(Character::claim) {
                changes.push(Change { index: index as u32, has_past: false });
            }
        }
        let outlet = &mut InPlace { changes: &changes, palette_len, palettes, curves };
        Source { members, looks, forms, palette_len, curve_len }.evaluate(&changes, outlet, worker);
        worker.changes = changes;
    }

    fn run_in_bundles(self, evaluator: &mut Evaluator) {
        let Self { members, palette_len, curve_len, palettes, curves, .. } = self;
        let mut next = 0;
        while next < members.len() {
            let (mut indices, mut starts, mut count) = ([0; BUNDLE], [0; BUNDLE], 0);
            while let Some(member) = members.get_mut(next).filter(|_| count < evaluator.kernels().width()) {
                if member.as_mut().is_some_and(Character::claim) {
                    (indices[count], starts[count], count) = (next, next * palette_len, count + 1);
                }
                next += 1;
            }
            let graphs = indices[..count].iter().filter_map(|&index| members[index].as_deref());
            evaluator.write_bundle(graphs, None, palettes, &mut starts[..count], |place, out| {
                prefetch(members, next + place);
                anim_core::internal::prefetch(out.as_ptr().addr(), self.prefetch_bytes);
            });
            if curve_len > 0 {
                for (place, index) in indices[..count].iter().enumerate() {
                    evaluator.write_bundle_curves(place, count, &mut curves[index * curve_len..][..curve_len]);
                }
            }
        }
    }
}

/// A batch's own results as a sink, in which a character's place is its index.
struct InPlace<'a> {
    changes: &'a [Change],
    palette_len: usize,
    palettes: &'a mut [JointMatrix],
    curves: &'a mut [f32],
}

impl Outlet for InPlace<'_> {
    fn write(&mut self, _: usize, Change { index, .. }: Change, palettes: &[JointMatrix], curves: &[f32]) {
        self.palettes[index as usize * palettes.len()..][..palettes.len()].copy_from_slice(palettes);
        self.curves[index as usize * curves.len()..][..curves.len()].copy_from_slice(curves);
    }

    fn addresses(&mut self, position: usize) -> Range<usize> {
        let place = &self.palettes[self.changes[position].index as usize * self.palette_len..][..self.palette_len];
        place.as_ptr_range().start.addr()..place.as_ptr_range().end.addr()
    }
}
