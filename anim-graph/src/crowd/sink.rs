//! Evaluates characters into memory that is not the crowd's.

use std::ops::Range;

use anim_core::JointMatrix;

use super::jobs::{BUNDLE, evaluation_nanoseconds, prefetch};
use super::workers::{Job, Worker};
use super::{BatchId, Change, Character, Crowd};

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

impl Crowd {
    /// Evaluates some characters of one batch straight into `sink`, packed in the order of `changes`. The crowd's own
    /// results are left alone.
    ///
    /// # Panics
    /// If there is no such batch, an index is vacant, or characters were edited since [`regroup`](Self::regroup).
    pub fn evaluate_into(&mut self, batch: BatchId, changes: &[Change], sink: impl PaletteSink) {
        assert!(!self.is_edited, "call `Crowd::regroup` after changing characters, and before `evaluate_into`");
        let batch = &self.batches[batch];
        let (palette_len, curve_len) = (batch.palette_len(), batch.curve_len());
        self.workers.run(EvaluateInto { members: &batch.members, changes, palette_len, curve_len, sink });
    }
}

/// The fewest matrices that fill whole cache lines.
const WHOLE_LINES: usize = 4;

/// At least `len` matrices of `scratch` that start on a cache line, where it allows that. They copy faster from there.
fn aligned(scratch: &mut Vec<JointMatrix>, len: usize) -> &mut [JointMatrix] {
    scratch.resize(scratch.len().max(len + WHOLE_LINES), JointMatrix::IDENTITY);
    let first = scratch[..WHOLE_LINES].iter().position(|matrix| std::ptr::from_ref(matrix).addr().is_multiple_of(64));
    &mut scratch[first.unwrap_or(0)..]
}

struct EvaluateInto<'a, S> {
    members: &'a [Option<Character>],
    changes: &'a [Change],
    palette_len: usize,
    curve_len: usize,
    sink: S,
}

impl<S: PaletteSink> Job for EvaluateInto<'_, S> {
    fn len(&self) -> usize {
        self.changes.len()
    }

    fn nanoseconds_each(&self) -> usize {
        evaluation_nanoseconds(self.palette_len)
    }

    fn split_at(self, characters: usize) -> (Self, Self) {
        let (changes, sinks) = (self.changes.split_at(characters), self.sink.split_at(characters, self.palette_len));
        (Self { changes: changes.0, sink: sinks.0, ..self }, Self { changes: changes.1, sink: sinks.1, ..self })
    }

    /// Each bundle is copied out while the next is sampled, and its memory is fetched a bundle before that, so that
    /// arithmetic hides the wait for memory.
    fn run(self, Worker { evaluator, palettes, curves, .. }: &mut Worker) {
        let Self { members, changes, palette_len, curve_len, mut sink } = self;
        let width = evaluator.kernels().width().min(changes.len()).max(1);
        let stride = palette_len.next_multiple_of(WHOLE_LINES);
        let palettes = aligned(palettes, width * stride);
        curves.resize(curves.len().max(width * curve_len), 0.0);
        let send = |sink: &mut S, position: usize, place: usize, palettes: &[JointMatrix], curves: &[f32]| {
            sink.write(
                position,
                changes[position],
                &palettes[..palette_len],
                &curves[place * curve_len..][..curve_len],
            );
        };
        let mut waiting = 0..0;
        for (first, bundle) in (0..).step_by(width).zip(changes.chunks(width)) {
            let graphs = (first..).zip(bundle).map(|(position, change)| {
                if let Some(later) = changes.get(position + 4) {
                    prefetch(members, later.index as usize);
                }
                members[change.index as usize].as_deref().expect("a change is at an index that has a character")
            });
            // A short last bundle would leave some of the one before unsent.
            for (place, position) in waiting.clone().enumerate().skip(bundle.len()) {
                send(&mut sink, position, place, &palettes[place * stride..], curves);
            }
            let mut starts: [usize; BUNDLE] = std::array::from_fn(|place| place * stride);
            evaluator.write_bundle(graphs, palettes, &mut starts[..bundle.len()], |place, palettes| {
                // In two halves, since the processor stalls when it is asked for too many lines at once.
                let Range { start, end } = sink.addresses(first + place);
                let half = (end - start) / 2;
                anim_core::prefetch(start, half);
                if let Some(position) = waiting.next() {
                    send(&mut sink, position, place, palettes, curves);
                }
                anim_core::prefetch(start + half, half);
            });
            for (place, curves) in curves.chunks_mut(curve_len.max(1)).take(bundle.len()).enumerate() {
                evaluator.write_bundle_curves(place, bundle.len(), &mut curves[..curve_len]);
            }
            waiting = first..first + bundle.len();
        }
        for (place, position) in waiting.enumerate() {
            send(&mut sink, position, place, &palettes[place * stride..], curves);
        }
    }
}
