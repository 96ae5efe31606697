use std::convert::identity;

use super::Entry;
use super::budget::Storage;
use super::fit::Fit;
use super::signal::Signal;
use crate::Pose;
use crate::clip::rows::{Arcs, Axis, Block, Blocks, Grid, Group, Lane, Lanes, PackedNumber, Rows, project_constant};
use crate::clip::{Property, with_track};
use crate::planes::{LANES, Plane, read_lane};

/// Every column passes over these while they are in the cache, which a long take's rows are far too many for.
const ROWS_AT_ONCE: usize = 512;

/// One coordinate of one track, down all the rows.
struct Column<'a> {
    fit: &'a Fit,
    coordinate: usize,
    number: PackedNumber,
}

/// `entries` must be in the order of their targets.
pub(super) fn rows(axis: Axis, arcs: Arcs, entries: &[Entry<'_>], base: &Pose, joints: usize) -> Rows {
    let properties = [Property::Rotation, Property::Translation, Property::Scale, Property::Curve];
    let [rotations, translations, scales, curves] = properties.map(|property| {
        let stored = entries.iter().filter(|entry| !matches!(entry.storage, Storage::Rest | Storage::Exact));
        stored.filter(|entry| entry.target.property == property).collect::<Vec<_>>()
    });
    let blocks = Blocks {
        rotations: blocks(&rotations, &base.rotations, joints, project_constant),
        translations: blocks(&translations, &base.translations, 0, identity),
        scales: blocks(&scales, &base.scales, 0, identity),
        curves: blocks(&curves, &base.curves, 0, identity),
    };
    let mut rows = blocks.pack(if blocks.stride() == 0 { Axis::STILL } else { axis }, arcs);

    let columns: Vec<_> = (columns(&rows, &rows.rotations, &rotations))
        .chain(columns(&rows, &rows.translations, &translations))
        .chain(columns(&rows, &rows.scales, &scales))
        .chain(columns(&rows, &rows.curves, &curves))
        .collect();
    let stride = rows.stride;
    for first in (0..rows.axis.rows()).step_by(ROWS_AT_ONCE) {
        for &Column { fit, coordinate, number } in &columns {
            let (offset, shift) = (number.start / 8, number.start % 8);
            let rows = rows.keys_mut()[first * stride..].chunks_exact_mut(stride).take(ROWS_AT_ONCE);
            for (row, key) in rows.zip(fit.keys(coordinate, number, first)) {
                row[offset..].iter_mut().zip((key << shift).to_le_bytes()).for_each(|(to, byte)| *to |= byte);
            }
        }
    }
    rows
}

/// A block ends with its last entry, but one that moves has at least its lanes among the first `moving_lanes`.
fn blocks<const N: usize, const P: usize>(
    entries: &[&Entry<'_>],
    base: &[[Plane; P]],
    moving_lanes: usize,
    to_row: impl Fn([f32; P]) -> [f32; N],
) -> Vec<Block<N, P>> {
    let index_of = |entry: &Entry<'_>| usize::from(entry.target.index);
    let block = |entries: &[&Entry<'_>]| {
        let (block, end) = (index_of(entries[0]) / LANES, index_of(entries[entries.len() - 1]) + 1);
        let moves = entries.iter().any(|entry| entry.keyed().is_some());
        let indices = block * LANES..if moves { end.max(moving_lanes) } else { end };
        let mut values: Vec<_> = indices.take(LANES).map(|index| read_lane(base, index)).collect();
        for entry in entries.iter().filter(|entry| entry.storage == Storage::Constant) {
            with_track!(entry.channel, track => {
                values[index_of(entry) % LANES].copy_from_slice(bytemuck::cast_slice(Signal::middle(track).as_slice()));
            });
        }
        if !moves {
            return Block { index: block as u16, lanes: Lanes::Still(values) };
        }
        let constant = |value| Grid { origin: to_row(value), step: 0.0, bits: [0; N] };
        let mut grids: Vec<_> = values.into_iter().map(constant).collect();
        for (entry, (fit, widths)) in entries.iter().filter_map(|entry| Some((entry, entry.keyed()?))) {
            grids[index_of(entry) % LANES] = fit.grid(widths);
        }
        Block { index: block as u16, lanes: Lanes::Moving(grids) }
    };
    entries.chunk_by(|a, b| index_of(a) / LANES == index_of(b) / LANES).map(block).collect()
}

fn columns<'a, const N: usize, const P: usize>(
    rows: &Rows,
    groups: &[Group<N, P>],
    entries: &[&'a Entry<'_>],
) -> impl Iterator<Item = Column<'a>> {
    let keyed = rows.lanes(groups).filter_map(|(index, lane)| {
        let Lane::Packed(numbers) = lane else { return None };
        let entry = entries[entries.binary_search_by_key(&index, |entry| entry.target.index.into()).ok()?];
        Some((entry.keyed()?.0, numbers))
    });
    let columns = keyed.flat_map(|(fit, numbers)| {
        (0..N).map(move |coordinate| Column { fit, coordinate, number: numbers[coordinate] })
    });
    columns.filter(|column| column.number.bits > 0)
}
