//! Evaluates characters into memory that is not the crowd's.

use std::ops::Range;

use anim_core::JointMatrix;
use anim_core::internal::{Ahead, is_worth_a_bundle};

use super::forms::Forms;
use super::source::{Fade, Positions, Route, Source, evaluation_nanoseconds};
use super::workers::{Job, Worker};
use super::{BatchId, Change, Crowd};
use crate::Evaluator;
use crate::evaluator::{BUNDLE, Outfit, Rooms};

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
        let source = Source { members: &batch.members, looks: &batch.looks, forms };
        self.workers.run(EvaluateInto { source, changes, palette_len, curve_len, sink });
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
    source: Source<'a>,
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

    fn run(mut self, worker: &mut Worker) {
        let Self { source, changes, .. } = self;
        if source.forms.are_set() || is_worth_a_bundle(worker.evaluator.kernels(), changes.len()) {
            source.by_form(changes, worker, |route, positions, outfit, worker| {
                self.send(route, positions, outfit, worker)
            });
        } else {
            for (position, graph) in (Route { members: source.members, changes }).graphs(changes).enumerate() {
                self.send_one(position, worker, |it, palettes, curves| it.write_palettes(graph, palettes, curves));
            }
        }
        for Fade { position, graph, outfits, share } in source.fades(changes) {
            self.send_one(position, worker, |it, palettes, curves| {
                it.write_between(graph, outfits, share, palettes, curves)
            });
        }
    }
}

impl<S: PaletteSink> EvaluateInto<'_, S> {
    #[inline(always)]
    fn send_one(
        &mut self,
        position: usize,
        worker: &mut Worker,
        write: impl FnOnce(&mut Evaluator, &mut [JointMatrix], &mut [f32]),
    ) {
        let (Self { palette_len, curve_len, .. }, Worker { evaluator, palettes, curves, .. }) = (&*self, worker);
        curves.resize(curves.len().max(*curve_len), 0.0);
        let (palettes, curves) = (&mut aligned(palettes, *palette_len)[..*palette_len], &mut curves[..*curve_len]);
        write(evaluator, palettes, curves);
        self.sink.write(position, self.changes[position], palettes, curves);
    }

    /// A bundle's memory is fetched while its palettes are made, and they are copied there before the next is sampled, so
    /// that arithmetic hides the wait for memory.
    fn send(&mut self, route: Route<'_>, positions: Positions<'_>, outfit: Option<&Outfit>, worker: &mut Worker) {
        let Self { palette_len, curve_len, ref mut sink, .. } = *self;
        let Worker { evaluator, palettes, curves, .. } = worker;
        let width = evaluator.kernels().width().min(route.changes.len()).max(1);
        let stride = palette_len.next_multiple_of(WHOLE_LINES);
        let palettes = aligned(palettes, width * stride);
        curves.resize(curves.len().max(width * curve_len), 0.0);
        let send = |sink: &mut S, first: usize, place: usize, palettes: &[JointMatrix], curves: &[f32]| {
            let (palettes, curves) =
                (&palettes[place * stride..][..palette_len], &curves[place * curve_len..][..curve_len]);
            sink.write(positions.of(first + place), route.changes[first + place], palettes, curves);
        };
        route.set_out();
        let (mut waiting, places) = (0..0, std::array::from_fn::<_, BUNDLE, _>(|place| place));
        for (first, bundle) in (0..).step_by(width).zip(route.changes.chunks(width)) {
            // A short last bundle would leave some of the one before unsent.
            for place in bundle.len()..waiting.len() {
                send(sink, waiting.start, place, palettes, curves);
            }
            let ahead = Ahead::new((first..first + bundle.len()).map(|stop| sink.addresses(positions.of(stop))));
            let indices = &places[..bundle.len()];
            let rooms = Rooms { palettes, curves, palette_stride: stride, curve_stride: curve_len, indices };
            evaluator.write_bundle(route.graphs(bundle), outfit, rooms, ahead, |place, rooms| {
                route.look_ahead(first + place);
                if place < waiting.len() {
                    send(sink, waiting.start, place, rooms.palettes, rooms.curves);
                }
            });
            waiting = first..first + bundle.len();
        }
        for place in 0..waiting.len() {
            send(sink, waiting.start, place, palettes, curves);
        }
    }
}
