//! Palettes, written into the caller's memory.

use std::mem::MaybeUninit;
use std::ops::Range;

use anim_graph::{BatchId, Change, JointMatrix, PaletteSink, Place};
use rustc_hash::FxHashMap;

use crate::crowd::{AnimCharacter, AnimCrowd, Cast, Member, Scratch, Stage, call_on};
use crate::model::Loaded;
use crate::status::{AnimStatus, Result};
use crate::values::AnimMatrix;

/// The caller's list of characters, sorted into their batches, since the kernels take many of one skeleton at once.
#[derive(Default)]
pub(crate) struct Roster {
    /// For each character, in the caller's order: its group, and its index in that group's batch.
    entries: Vec<(usize, u32)>,
    groups: Vec<Group>,
    group_of: FxHashMap<BatchId, usize>,
    /// Group after group.
    changes: Vec<Change>,
    /// Always empty, and kept for its memory.
    rooms: Vec<Room<'static>>,
}

struct Group {
    batch: BatchId,
    palette_len: usize,
    curve_len: usize,
    characters: usize,
    /// Where its next character goes among all the groups'.
    next: usize,
}

/// One character's part of the caller's buffers. It is never read, so it can be mapped GPU memory.
#[derive(Default)]
struct Room<'a> {
    palette: &'a mut [MaybeUninit<AnimMatrix>],
    curves: &'a mut [MaybeUninit<f32>],
}

impl Roster {
    fn enrol(&mut self, cast: &Cast, characters: &[AnimCharacter]) -> Result {
        let Self { entries, groups, group_of, .. } = self;
        entries.clear();
        groups.clear();
        group_of.clear();
        let mut group = 0;
        for &character in characters {
            let Member { place: Place { batch, index }, blueprint, .. } = cast.member(character)?;
            if groups.get(group).is_none_or(|last| last.batch != *batch) {
                group = *group_of.entry(*batch).or_insert_with(|| {
                    let Loaded { model, palette_len, .. } = &*blueprint.loaded;
                    let curve_len = model.skeleton().curves().len();
                    groups.push(Group { batch: *batch, palette_len: *palette_len, curve_len, characters: 0, next: 0 });
                    groups.len() - 1
                });
            }
            groups[group].characters += 1;
            entries.push((group, *index as u32));
        }
        Ok(())
    }

    fn total(&self, each: impl Fn(&Group) -> usize) -> usize {
        self.groups.iter().fold(0, |sum, group| group.characters.saturating_mul(each(group)).saturating_add(sum))
    }

    /// Curves are left out if there is no room for them.
    fn evaluate(&mut self, cast: &mut Cast, mut all: Room<'_>) {
        let mut rooms = emptied(std::mem::take(&mut self.rooms));
        rooms.resize_with(self.entries.len(), Room::default);
        self.changes.resize(self.entries.len(), Change { index: 0, has_past: false });
        let mut start = 0;
        for group in &mut self.groups {
            (group.next, start) = (start, start + group.characters);
        }
        for &(group, index) in &self.entries {
            let Group { palette_len, curve_len, next, .. } = &mut self.groups[group];
            let palette = all.palette.split_off_mut(..*palette_len).unwrap_or_default();
            rooms[*next] = Room { palette, curves: all.curves.split_off_mut(..*curve_len).unwrap_or_default() };
            self.changes[*next].index = index;
            *next += 1;
        }
        cast.crowd.regroup();
        for &Group { batch, characters, next: end, .. } in &self.groups {
            let own = end - characters..end;
            cast.crowd.evaluate_into(batch, &self.changes[own.clone()], Sink(&mut rooms[own]));
        }
        self.rooms = emptied(rooms);
    }
}

/// The same memory, for rooms of another lifetime.
fn emptied<'a>(mut rooms: Vec<Room<'_>>) -> Vec<Room<'a>> {
    rooms.clear();
    rooms.into_iter().map(|_| Room::default()).collect()
}

struct Sink<'a, 'b>(&'a mut [Room<'b>]);

impl PaletteSink for Sink<'_, '_> {
    fn split_at(self, characters: usize, _: usize) -> (Self, Self) {
        let (front, back) = self.0.split_at_mut(characters);
        (Self(front), Self(back))
    }

    #[inline]
    fn write(&mut self, position: usize, _: Change, palettes: &[JointMatrix], curves: &[f32]) {
        let room = &mut self.0[position];
        room.palette.write_copy_of_slice(bytemuck::cast_slice(palettes));
        if !room.curves.is_empty() {
            // The curves come again for each skin.
            room.curves.write_copy_of_slice(&curves[..room.curves.len()]);
        }
    }

    #[inline]
    fn addresses(&mut self, position: usize) -> Range<usize> {
        let Range { start, end } = self.0[position].palette.as_ptr_range();
        start.addr()..end.addr()
    }
}

/// Evaluates the listed characters on all threads, and writes their palettes one after another. List those that are in
/// view, in any order. `palettes` is only written, so it can be mapped GPU memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_crowd_palettes(
    crowd: AnimCrowd,
    characters: *const AnimCharacter,
    character_count: usize,
    palettes: *mut AnimMatrix,
    capacity: usize,
    count: *mut usize,
) -> AnimStatus {
    call_on(crowd, |Stage { cast, scratch: Scratch { roster, .. }, .. }| {
        roster.enrol(cast, input!(characters, character_count))?;
        let palette = buffer!(palettes, capacity, count).reserve(roster.total(|group| group.palette_len))?;
        roster.evaluate(cast, Room { palette, curves: &mut [] });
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
    call_on(crowd, |Stage { cast, scratch: Scratch { roster, .. }, .. }| {
        roster.enrol(cast, input!(characters, character_count))?;
        let palettes =
            buffer!(palettes, palette_capacity, palette_count).reserve(roster.total(|group| group.palette_len));
        let curves = buffer!(curves, curve_capacity, curve_count).reserve(roster.total(|group| group.curve_len));
        roster.evaluate(cast, Room { palette: palettes?, curves: curves? });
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
