use glam::{Quat, Vec3};

use super::Entry;
use super::budget::Storage;
use super::fit::Fit;
use super::signal::Signal;
use crate::Pose;
use crate::clip::rows::{Axis, Groups, Moving, NO_BYTE, Rows, Still, WINDOW};
use crate::clip::{Property, with_track};
use crate::planes::{LANES, Plane};

/// One coordinate of one track, down all the rows.
struct Column<'a> {
    fit: &'a Fit,
    coordinate: usize,
    bytes: u8,
    offset: usize,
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
    let projected = |planes| Quat::coordinates(&[Quat::from_array(planes)])[0];
    let mut layout = Layout::default();
    let rotations = layout.groups(&of(Property::Rotation), &base.rotations, projected);
    let translations = layout.groups(&of(Property::Translation), &base.translations, Vec3::from);
    let scales = layout.groups(&of(Property::Scale), &base.scales, Vec3::from);
    let curves = layout.groups(&of(Property::Curve), &base.curves, |[value]| Vec3::X * value);

    let Layout { stride, columns } = layout;
    let axis = if columns.is_empty() { Axis::STILL } else { axis };
    let mut keys = vec![0; axis.rows() * stride + if columns.is_empty() { 0 } else { WINDOW }];
    for Column { fit, coordinate, bytes, offset } in columns {
        for (row, key) in keys.chunks_exact_mut(stride).zip(fit.keys(coordinate, bytes)) {
            row[offset..].iter_mut().zip(key.to_le_bytes()).take(bytes.into()).for_each(|(to, byte)| *to = byte);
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
                if let (Storage::Rows { bytes }, Some(fit)) = (entry.storage, &entry.fit) {
                    tracks[lane] = Some((fit, bytes));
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
        let width: u8 = tracks.iter().flatten().map(|&(_, bytes)| bytes).sum();
        let (mut step, mut spread, mut quarters) = ([0.0; LANES], [NO_BYTE; 4 * LANES], [0; 4]);
        let mut at = 0;
        for (lane, track) in tracks.into_iter().enumerate() {
            if lane % 4 == 0 {
                quarters[lane / 4] = at;
            }
            let Some((fit, bytes)) = track else { continue };
            origins[lane] = fit.origin();
            // Keys land in the high bytes of their lanes, which spares extending their signs.
            step[lane] = fit.step(bytes) / (1 << (8 * (4 - bytes))) as f32;
            (0..bytes).for_each(|byte| spread[4 * lane + usize::from(4 - bytes + byte)] = at + byte);
            let offset = |coordinate: usize| self.stride + coordinate * usize::from(width) + usize::from(at);
            self.columns.extend((0..N).map(|coordinate| Column { fit, coordinate, bytes, offset: offset(coordinate) }));
            at += bytes;
        }
        let origin = std::array::from_fn(|coordinate| origins.map(|origin| origin[coordinate]));
        let offset = self.stride as u32;
        self.stride += N * usize::from(width);
        Moving { origin, step, spread, quarters, offset, block, width }
    }
}
