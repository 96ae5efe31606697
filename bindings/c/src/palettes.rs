//! Palettes, written into the caller's memory.

use std::mem::MaybeUninit;
use std::ops::Range;

use anim_graph::{BatchId, Change, JointMatrix, PaletteSink};

use crate::crowd::{AnimCharacter, AnimCrowd, Cast, Scratch, Stage, call_on};
use crate::memory::fill;
use crate::status::{AnimStatus, Result};
use crate::values::AnimMatrix;

/// The caller's list of characters, cut wherever it goes on to another batch.
#[derive(Default)]
pub(crate) struct Runs {
    changes: Vec<Change>,
    runs: Vec<Run>,
}

struct Run {
    batch: BatchId,
    characters: usize,
    palette_len: usize,
    curve_len: usize,
}

impl Runs {
    fn find(&mut self, cast: &Cast, characters: &[AnimCharacter]) -> Result {
        self.changes.clear();
        self.runs.clear();
        for &character in characters {
            let member = cast.member(character)?;
            let batch = member.place.batch;
            self.changes.push(Change { index: member.place.index as u32, has_past: false });
            match self.runs.last_mut() {
                Some(run) if run.batch == batch => run.characters += 1,
                _ => {
                    let loaded = &member.blueprint.loaded;
                    let (palette_len, curve_len) = (loaded.palette_len, loaded.model.skeleton().curves().len());
                    self.runs.push(Run { batch, characters: 1, palette_len, curve_len });
                }
            }
        }
        Ok(())
    }

    fn total(&self, each: impl Fn(&Run) -> usize) -> usize {
        self.runs.iter().fold(0, |sum, run| run.characters.saturating_mul(each(run)).saturating_add(sum))
    }

    /// Curves are left out if there is no room for them.
    fn evaluate(&self, cast: &mut Cast, palettes: &mut [MaybeUninit<AnimMatrix>], curves: &mut [MaybeUninit<f32>]) {
        cast.crowd.regroup();
        let has_curves = !curves.is_empty();
        let (mut changes, mut rest) = (&self.changes[..], Sink { palettes, curves, palette_len: 0, curve_len: 0 });
        for run in &self.runs {
            let (these, sink);
            (rest.palette_len, rest.curve_len) = (run.palette_len, if has_curves { run.curve_len } else { 0 });
            (these, changes) = changes.split_at(run.characters);
            (sink, rest) = rest.split_at(run.characters, run.palette_len);
            cast.crowd.evaluate_into(run.batch, these, sink);
        }
    }
}

/// It is never read, so it can be mapped GPU memory.
struct Sink<'a> {
    palettes: &'a mut [MaybeUninit<AnimMatrix>],
    curves: &'a mut [MaybeUninit<f32>],
    palette_len: usize,
    curve_len: usize,
}

impl PaletteSink for Sink<'_> {
    fn split_at(self, characters: usize, palette_len: usize) -> (Self, Self) {
        let Self { palettes, curves, curve_len, .. } = self;
        let palettes = palettes.split_at_mut(characters * palette_len);
        let curves = curves.split_at_mut(characters * curve_len);
        (
            Self { palettes: palettes.0, curves: curves.0, palette_len, curve_len },
            Self { palettes: palettes.1, curves: curves.1, palette_len, curve_len },
        )
    }

    #[inline]
    fn write(&mut self, position: usize, _: Change, palettes: &[JointMatrix], curves: &[f32]) {
        self.palettes[position * palettes.len()..][..palettes.len()]
            .write_copy_of_slice(bytemuck::cast_slice(palettes));
        // The curves come again for each skin.
        fill(&mut self.curves[position * self.curve_len..][..self.curve_len], curves.iter().copied());
    }

    #[inline]
    fn addresses(&mut self, position: usize) -> Range<usize> {
        let Range { start, end } = self.palettes[position * self.palette_len..][..self.palette_len].as_ptr_range();
        start.addr()..end.addr()
    }
}

/// Evaluates the listed characters on all threads, and writes their palettes one after another. List those that are in
/// view, with those of one model together. `palettes` is only written, so it can be mapped GPU memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_crowd_palettes(
    crowd: AnimCrowd,
    characters: *const AnimCharacter,
    character_count: usize,
    palettes: *mut AnimMatrix,
    capacity: usize,
    count: *mut usize,
) -> AnimStatus {
    call_on(crowd, |Stage { cast, scratch: Scratch { runs, .. }, .. }| {
        runs.find(cast, input!(characters, character_count))?;
        runs.evaluate(cast, buffer!(palettes, capacity, count).reserve(runs.total(|run| run.palette_len))?, &mut []);
        Ok(())
    })
}

/// `anim_crowd_palettes`, with each character's morph weights and other curves from the same evaluation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_crowd_palettes_and_curves(
    crowd: AnimCrowd,
    characters: *const AnimCharacter,
    character_count: usize,
    palettes: *mut AnimMatrix,
    palette_capacity: usize,
    palette_count: *mut usize,
    curves: *mut f32,
    curve_capacity: usize,
    curve_count: *mut usize,
) -> AnimStatus {
    call_on(crowd, |Stage { cast, scratch: Scratch { runs, .. }, .. }| {
        runs.find(cast, input!(characters, character_count))?;
        let palettes = buffer!(palettes, palette_capacity, palette_count).reserve(runs.total(|run| run.palette_len));
        let curves = buffer!(curves, curve_capacity, curve_count).reserve(runs.total(|run| run.curve_len));
        runs.evaluate(cast, palettes?, curves?);
        Ok(())
    })
}

/// Evaluates one character's palette, on the caller's thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_character_palette(
    crowd: AnimCrowd,
    character: AnimCharacter,
    palette: *mut AnimMatrix,
    capacity: usize,
    count: *mut usize,
) -> AnimStatus {
    call_on(crowd, |Stage { cast, scratch, .. }| {
        let (member, graph) = cast.get(character)?;
        let room = buffer!(palette, capacity, count).reserve(member.blueprint.loaded.palette_len)?;
        room.write_copy_of_slice(bytemuck::cast_slice(scratch.palette(graph)));
        Ok(())
    })
}
