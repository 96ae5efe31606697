//! Evaluates characters into memory that is not the crowd's.

use std::ops::Range;

use anim_core::JointMatrix;

use super::forms::{Forms, Look};
use super::prefetch::{prefetch, prefetch_seat};
use super::workers::{Job, Worker};
use super::{BatchId, Change, Character, Crowd};
use crate::evaluator::{BUNDLE, Outfit};

/// Memory that takes the results of some characters, one after another: a plain slice, or mapped GPU memory, which
/// cannot be read back.
pub trait PaletteSink: Send + Sized {
    /// The room for the first `characters` and the rest, for two threads to fill. Each has `palette_len` matrices.
    fn split_at(self, characters: usize, palette_len: usize) -> (Self, Self);

    /// Takes the palettes and curves of the character at `position` in this sink, each skin after skin.
    fn write(&mut self, position: usize, change: Change, palettes: &[JointMatrix], curves: &[f32]);

    /// The addresses that `position` will be written to, if it knows them, so that they can be fetched early.
    fn addresses(&mut self, _position: usize) -> Range<usize> {
        0..0
    }
}

/// Takes the palettes alone.
impl PaletteSink for &mut [JointMatrix] {
    fn split_at(self, characters: usize, palette_len: usize) -> (Self, Self) {
        self.split_at_mut(characters * palette_len)
    }

    fn write(&mut self, position: usize, _: Change, palettes: &[JointMatrix], _: &[f32]) {
        self[position * palettes.len()..][..palettes.len()].copy_from_slice(palettes);
    }
}

/// One thread's part of a sink.
pub(super) trait Outlet {
    fn write(&mut self, position: usize, change: Change, palettes: &[JointMatrix], curves: &[f32]);

    fn addresses(&mut self, position: usize) -> Range<usize>;
}

impl<S: PaletteSink> Outlet for S {
    #[inline(always)]
    fn write(&mut self, position: usize, change: Change, palettes: &[JointMatrix], curves: &[f32]) {
        PaletteSink::write(self, position, change, palettes, curves);
    }

    #[inline(always)]
    fn addresses(&mut self, position: usize) -> Range<usize> {
        PaletteSink::addresses(self, position)
    }
}

impl Crowd {
    /// Evaluates some characters of one batch straight into `sink`, packed in the order of `changes`. The crowd's own
    /// results are left alone.
    ///
    /// # Panics
    /// If there is no such batch, an index is vacant, or characters were edited since [`regroup`](Self::regroup).
    #[doc(hidden)]
    pub fn evaluate_into(&mut self, batch: BatchId, changes: &[Change], sink: impl PaletteSink) {
        self.evaluate_in_forms(batch, None, changes, sink);
    }

    /// As [`evaluate_into`](Self::evaluate_into), with every joint moving at any level of detail.
    #[doc(hidden)]
    pub fn evaluate_every_joint_into(&mut self, batch: BatchId, changes: &[Change], sink: impl PaletteSink) {
        self.evaluate_in_forms(batch, Some(&Forms::default()), changes, sink);
    }

    /// With no `forms`, it takes the batch's own.
    fn evaluate_in_forms(&mut self, batch: BatchId, forms: Option<&Forms>, changes: &[Change], sink: impl PaletteSink) {
        assert!(!self.is_edited, "call `Crowd::regroup` after changing characters, and before `evaluate_into`");
        let batch = &self.batches[batch];
        let (palette_len, curve_len) = (batch.palette_len(), batch.curve_len());
        let forms = forms.unwrap_or(&batch.forms);
        let source = Source { members: &batch.members, looks: &batch.looks, forms, palette_len, curve_len };
        self.workers.run(EvaluateInto { source, changes, sink });
    }
}

/// A rough cost of evaluating one character.
#[inline]
pub(super) fn evaluation_nanoseconds(palette_len: usize) -> usize {
    50 + 2 * palette_len
}

/// The fewest matrices that fill whole cache lines.
const WHOLE_LINES: usize = 4;

/// At least `len` matrices of `scratch` that start on a cache line, where it allows that. They copy faster from there.
fn aligned(scratch: &mut Vec<JointMatrix>, len: usize) -> &mut [JointMatrix] {
    scratch.resize(scratch.len().max(len + WHOLE_LINES), JointMatrix::IDENTITY);
    let first = scratch[..WHOLE_LINES].iter().position(|matrix| std::ptr::from_ref(matrix).addr().is_multiple_of(64));
    &mut scratch[first.unwrap_or(0)..]
}

/// What evaluation reads of a run of a batch's indices.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) members: &'a [Option<Character>],
    pub(super) looks: &'a [Look],
    pub(super) forms: &'a Forms,
    pub(super) palette_len: usize,
    pub(super) curve_len: usize,
}

struct EvaluateInto<'a, S> {
    source: Source<'a>,
    changes: &'a [Change],
    sink: S,
}

impl<S: PaletteSink> Job for EvaluateInto<'_, S> {
    fn len(&self) -> usize {
        self.changes.len()
    }

    fn nanoseconds_each(&self) -> usize {
        evaluation_nanoseconds(self.source.palette_len)
    }

    fn split_at(self, characters: usize) -> (Self, Self) {
        let (changes, sinks) =
            (self.changes.split_at(characters), self.sink.split_at(characters, self.source.palette_len));
        (Self { changes: changes.0, sink: sinks.0, ..self }, Self { changes: changes.1, sink: sinks.1, ..self })
    }

    fn run(mut self, worker: &mut Worker) {
        self.source.evaluate(self.changes, &mut self.sink, worker);
    }
}

impl<'a> Source<'a> {
    /// Characters go through the kernels in bundles that have one form.
    pub(super) fn evaluate(self, changes: &[Change], sink: &mut impl Outlet, worker: &mut Worker) {
        let mut positions = std::mem::take(&mut worker.positions);
        let form =
            |Change { index, .. }| self.looks[index as usize].form(|| self.forms.of(self.character(index).lod()));
        if self.forms.are_set() {
            for (wanted, outfit) in self.forms.iter() {
                positions.clear();
                positions.extend((0..).zip(changes).filter(|&(_, &it)| form(it) == Some(wanted)).map(|(at, _)| at));
                self.evaluate_bundles(changes, &positions, Some(outfit), sink, worker);
            }
            self.evaluate_fades(changes, sink, worker);
        } else {
            positions.clear();
            positions.extend(0..changes.len() as u32);
            self.evaluate_bundles(changes, &positions, None, sink, worker);
        }
        worker.positions = positions;
    }

    #[inline(always)]
    fn character(self, index: u32) -> &'a Character {
        self.members[index as usize].as_ref().expect("a change is at an index that has a character")
    }

    fn evaluate_fades(self, changes: &[Change], sink: &mut impl Outlet, worker: &mut Worker) {
        let Worker { evaluator, palettes, curves, .. } = worker;
        curves.resize(curves.len().max(self.curve_len), 0.0);
        let (palettes, curves) =
            (&mut aligned(palettes, self.palette_len)[..self.palette_len], &mut curves[..self.curve_len]);
        for (position, &change) in changes.iter().enumerate() {
            if let Look::Fading { from, to, progress } = self.looks[change.index as usize] {
                let outfits = [self.forms.outfit(from), self.forms.outfit(to)];
                evaluator.write_between(self.character(change.index), outfits, progress.share(), palettes, curves);
                sink.write(position, change, palettes, curves);
            }
        }
    }

    /// Each bundle is copied out while the next is sampled, and its memory is fetched a bundle before that, so that
    /// arithmetic hides the wait for memory.
    fn evaluate_bundles<S: Outlet>(
        self,
        changes: &[Change],
        positions: &[u32],
        outfit: Option<&Outfit>,
        sink: &mut S,
        Worker { evaluator, palettes, curves, .. }: &mut Worker,
    ) {
        let Self { members, palette_len, curve_len, .. } = self;
        let width = evaluator.kernels().width().min(positions.len()).max(1);
        let stride = palette_len.next_multiple_of(WHOLE_LINES);
        let palettes = aligned(palettes, width * stride);
        curves.resize(curves.len().max(width * curve_len), 0.0);
        let send = |sink: &mut S, position: u32, place: usize, palettes: &[JointMatrix], curves: &[f32]| {
            let (position, curves) = (position as usize, &curves[place * curve_len..][..curve_len]);
            sink.write(position, changes[position], &palettes[..palette_len], curves);
        };
        let index_at = |place: usize| positions.get(place).map(|&position| changes[position as usize].index as usize);
        (0..width).filter_map(index_at).for_each(|index| prefetch(members, index));
        let mut waiting: &[u32] = &[];
        for (first, bundle) in (0..).step_by(width).zip(positions.chunks(width)) {
            let graphs = bundle.iter().map(|&position| &**self.character(changes[position as usize].index));
            // A short last bundle would leave some of the one before unsent.
            for (place, &position) in waiting.iter().enumerate().skip(bundle.len()) {
                send(sink, position, place, &palettes[place * stride..], curves);
            }
            let mut starts: [usize; BUNDLE] = std::array::from_fn(|place| place * stride);
            evaluator.write_bundle(graphs, outfit, palettes, &mut starts[..bundle.len()], |place, palettes| {
                index_at(first + place + 2 * width).inspect(|&index| prefetch_seat(members, index));
                index_at(first + place + width).inspect(|&index| prefetch(members, index));
                // In two halves, since the processor stalls when it is asked for too many lines at once.
                let Range { start, end } = sink.addresses(bundle[place] as usize);
                let half = (end - start) / 2;
                anim_core::internal::prefetch(start, half);
                if let Some(&position) = waiting.get(place) {
                    send(sink, position, place, palettes, curves);
                }
                anim_core::internal::prefetch(start + half, half);
            });
            for (place, curves) in curves.chunks_mut(curve_len.max(1)).take(bundle.len()).enumerate() {
                evaluator.write_bundle_curves(place, bundle.len(), &mut curves[..curve_len]);
            }
            waiting = bundle;
        }
        for (place, &position) in waiting.iter().enumerate() {
            send(sink, position, place, &palettes[place * stride..], curves);
        }
    }
}
