use glam::Vec3;

use super::Entry;
use super::budget::Storage;
use super::fit::Fit;
use super::signal::Signal;
use crate::Pose;
use crate::clip::rows::{Axis, Groups, Moving, Rows, Still, WINDOW, project_constant};
use crate::clip::{Property, with_track};
use crate::planes::{LANES, Plane};

/// Every column passes over these while they are in the cache, which a long take's rows are far too many for.
const ROWS_AT_ONCE: usize = 512;

/// One coordinate of one track, down all the rows.
struct Column<'a> {
    fit: &'a Fit,
    coordinate: usize,
    bits: u8,
    /// The byte of a row that its key starts in, and the bit of that byte.
    offset: usize,
    shift: u32,
}

/// The layout of a row, as it is handed out.
#[derive(Default)]
struct Layout<'a> {
    stride: usize,
    columns: Vec<Column<'a>>,
}

/// `entries` must be in the order of their targets.
pub(super) fn rows(axis: Axis, entries: &[Entry<'_>], base: &Pose) -> Rows {
    let of = |property| {
        let stored = entries.iter().filter(|entry| !matches!(entry.storage, Storage::Rest | Storage::Exact));
        stored.filter(|entry| entry.target.property == property).collect::<Vec<_>>()
    };
    let mut layout = Layout::default();
    let rotations = layout.groups(&of(Property::Rotation), &base.rotations, |planes| project_constant(planes).into());
    let translations = layout.groups(&of(Property::Translation), &base.translations, Vec3::from);
    let scales = layout.groups(&of(Property::Scale), &base.scales, Vec3::from);
    let curves = layout.groups(&of(Property::Curve), &base.curves, |[value]| Vec3::X * value);

    let Layout { stride, columns } = layout;
    let axis = if columns.is_empty() { Axis::STILL } else { axis };
    let spare = if columns.is_empty() { 0 } else { WINDOW };
    let mut keys = vec![0; axis.rows() * stride + spare];
    for first in (0..axis.rows()).step_by(ROWS_AT_ONCE) {
        for &Column { fit, coordinate, bits, offset, shift } in &columns {
            let rows = keys[first * stride..].chunks_exact_mut(stride).take(ROWS_AT_ONCE);
            for (row, key) in rows.zip(fit.keys(coordinate, bits, first)) {
                row[offset..].iter_mut().zip((key << shift).to_le_bytes()).for_each(|(to, byte)| *to |= byte);
            }
        }
    }
    Rows { axis, stride, keys: keys.into(), rotations, translations, scales, curves }
}

impl<'a> Layout<'a> {
    fn groups<const N: usize, const P: usize>(
        &mut self,
        entries: &[&'a Entry<'_>],
        base: &[[Plane; P]],
        coordinates: impl Fn([f32; P]) -> Vec3,
    ) -> Groups<N, P> {
        let block_of = |entry: &Entry<'_>| entry.target.index / LANES as u16;
        let (mut moving, mut still) = (Vec::new(), Vec::new());
        for entries in entries.chunk_by(|a, b| block_of(a) == block_of(b)) {
            let block = block_of(entries[0]);
            let mut constants = Still { planes: base[usize::from(block)].map(|plane| plane.0), block };
            let mut tracks = [None; LANES];
            for entry in entries {
                let lane = usize::from(entry.target.index) % LANES;
                if let (Storage::Rows { bits }, Some(fit)) = (entry.storage, &entry.fit) {
                    tracks[lane] = Some((fit, bits));
                } else {
                    with_track!(entry.channel, track => {
                        let middle = Signal::middle(track);
                        let value: &[f32] = bytemuck::cast_slice(middle.as_slice());
                        constants.planes.iter_mut().zip(value).for_each(|(plane, &number)| plane[lane] = number);
                    });
                }
            }
            if tracks.iter().all(Option::is_none) {
                still.push(constants);
            } else {
                let origins = std::array::from_fn(|lane| coordinates(constants.planes.map(|plane| plane[lane])));
                moving.push(self.moving(block, origins, tracks));
            }
        }
        let extent = entries.last().map_or(0, |entry| usize::from(block_of(entry)) + 1);
        Groups { moving: moving.into(), still: still.into(), extent }
    }

    fn moving<const N: usize>(
        &mut self,
        block: u16,
        mut origins: [Vec3; LANES],
        tracks: [Option<(&'a Fit, u8)>; LANES],
    ) -> Moving<N> {
        let (mut bits, mut steps) = ([0; LANES], [0.0; LANES]);
        let moving = || tracks.into_iter().enumerate().filter_map(|(lane, track)| Some((lane, track?)));
        for (lane, (fit, width)) in moving() {
            (origins[lane], bits[lane], steps[lane]) = (fit.origin(), width, fit.step(width));
        }
        let origin = std::array::from_fn(|coordinate| origins.map(|origin| origin[coordinate]));
        let group = Moving::new(block, self.stride, bits, steps, origin);
        for (lane, (fit, bits)) in moving() {
            let column = |coordinate| Column {
                fit,
                coordinate,
                bits,
                offset: group.start(coordinate, lane),
                shift: group.shift(lane),
            };
            self.columns.extend((0..N).map(column));
        }
        self.stride += group.row_bytes();
        group
    }
}
