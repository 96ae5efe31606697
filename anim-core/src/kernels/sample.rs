//! From a clip to its pose at each of `M` times, which share the work of reading its tables.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::lanes::{load, splat, starts, starts_within, store, store_all, unrolled};
use super::quat::{Slerp, unproject};
use super::unpack::{Pair, Table};
use crate::clip::rows::{Arcs, Group, Rows};
use crate::planes::{LANES, Plane, Planes};
use crate::{Pose, Ticks};

/// The rows on either side of each time, and how far it is between them.
struct Instants<'a, const M: usize> {
    rows: &'a Rows,
    pairs: [Pair<'a>; M],
    fractions: [f32; LANES],
}

/// `poses` must have the shape of `base`, to which their joints after the first `blocks` go back.
#[simd]
pub(super) fn sample<S: Simd, const M: usize>(
    simd: S,
    rows: &Rows,
    base: &Pose,
    times: [Ticks; M],
    blocks: usize,
    poses: &mut [Pose; M],
) {
    let mut instants = Instants { rows, pairs: [Pair::default(); M], fractions: [0.0; LANES] };
    for (member, time) in times.into_iter().enumerate() {
        let at = rows.axis.locate(time);
        (instants.pairs[member], instants.fractions[member]) = (Pair::new(rows, at.before, at.after), at.fraction);
    }
    match rows.arcs {
        Arcs::Short => instants.rotations(simd, Arcs::Short, blocks, &base.rotations, poses),
        Arcs::Any => instants.rotations(simd, Arcs::Any, blocks, &base.rotations, poses),
    }
    instants.linear(simd, &rows.translations, blocks, &base.translations, poses, |pose| &mut pose.translations);
    instants.linear(simd, &rows.scales, blocks, &base.scales, poses, |pose| &mut pose.scales);
    instants.linear(simd, &rows.curves, usize::MAX, &base.curves, poses, |pose| &mut pose.curves);
}

impl<const M: usize> Instants<'_, M> {
    #[inline(always)]
    fn rotations<S: Simd>(&self, simd: S, arcs: Arcs, blocks: usize, base: &Planes<4>, poses: &mut [Pose; M]) {
        let groups = &self.rows.rotations;
        let mut outs = restart(groups, blocks, base, poses, |pose| &mut pose.rotations);
        let slerps =
            Slerp::at(simd, if M == 1 { splat(simd, self.fractions[0]) } else { load(simd, &self.fractions, 0) });
        for group in groups {
            let (block, table) = (usize::from(group.block), Table::new(simd, self.rows, group));
            if block >= outs[0].len() {
                break;
            }
            // Nearly all are full, and for those every offset is a constant.
            match table.if_full() {
                Some(table) => self.rotate(table, arcs, &slerps, base, &mut outs),
                None => self.rotate(table, arcs, &slerps, base, &mut outs),
            }
        }
    }

    #[inline(always)]
    fn rotate<S: Simd>(
        &self,
        table: Table<'_, S, 3, 4>,
        arcs: Arcs,
        slerps: &Slerp<S>,
        base: &Planes<4>,
        outs: &mut [&mut [[Plane; 4]]; M],
    ) {
        let (Table { simd, group, .. }, block) = (table, usize::from(table.group.block));
        if !group.moves {
            return fill_still(table, base, outs);
        }
        for lane in starts_within::<S>(group.lanes()) {
            let columns = unrolled!(i in [0, 1, 2] => table.column(i, lane));
            for (member, (pair, out)) in self.pairs.iter().zip(&mut *outs).enumerate() {
                let (keys, slerp) = (pair.keys_of(&group), if M == 1 { *slerps } else { slerps.lane(simd, member) });
                let [before, after] = unrolled!(row in [0, 1] => {
                    unrolled!(i in [0, 1, 2] => columns[i].value(columns[i].keys(keys[row])))
                });
                let rotations = match arcs {
                    Arcs::Short => slerp.along_short_arc(simd, before, after),
                    Arcs::Any => slerp.between(simd, unproject(simd, before), unproject(simd, after)),
                };
                store_all::<S, 4>(rotations, &mut out[block], lane);
            }
        }
    }

    #[inline(always)]
    fn linear<S: Simd, const N: usize>(
        &self,
        simd: S,
        groups: &[Group<N, N>],
        blocks: usize,
        base: &Planes<N>,
        poses: &mut [Pose; M],
        property: impl Fn(&mut Pose) -> &mut Planes<N>,
    ) {
        if groups.is_empty() && poses.iter_mut().all(|pose| property(pose).changed() == 0) {
            return;
        }
        let mut outs = restart(groups, blocks, base, poses, property);
        for group in groups {
            let (block, table) = (usize::from(group.block), Table::new(simd, self.rows, group));
            if block >= outs[0].len() {
                break;
            }
            if !group.moves {
                fill_still(table, base, &mut outs);
                continue;
            }
            let base = &base[block];
            for lane in starts::<S>() {
                if lane > 0 && lane >= group.lanes() {
                    for out in &mut outs {
                        for (base, out) in base.iter().zip(&mut out[block]) {
                            store::<S>(load(simd, &base.0, lane), out, lane);
                        }
                    }
                    continue;
                }
                let mut columns = [table.column(0, lane); N];
                for (i, column) in columns.iter_mut().enumerate().skip(1) {
                    *column = table.column(i, lane);
                }
                for ((pair, out), fraction) in self.pairs.iter().zip(&mut outs).zip(self.fractions) {
                    let (keys, out) = (pair.keys_of(group), &mut out[block]);
                    for (i, column) in columns.iter().enumerate() {
                        let before = column.keys(keys[0]);
                        let value = column.value(before + (column.keys(keys[1]) - before) * fraction);
                        store::<S>(table.holds(lane).select(value, load(simd, &base[i].0, lane)), &mut out[i], lane);
                    }
                }
            }
        }
    }
}

/// Puts the blocks that have no group at rest, and returns each pose's up to the last that has one.
#[inline(always)]
fn restart<'a, const N: usize, const P: usize, const M: usize>(
    groups: &[Group<N, P>],
    blocks: usize,
    base: &Planes<P>,
    poses: &'a mut [Pose; M],
    property: impl Fn(&mut Pose) -> &mut Planes<P>,
) -> [&'a mut [[Plane; P]]; M] {
    let extent = groups.last().map_or(0, |last| usize::from(last.block) + 1);
    let mut outs = [(); M].map(|()| Default::default());
    for (out, pose) in outs.iter_mut().zip(poses) {
        let planes = property(pose);
        if groups.len() < extent {
            planes.restart(base, 0);
        }
        *out = planes.restart(base, extent.min(blocks));
    }
    outs
}

#[inline(always)]
fn fill_still<S: Simd, const N: usize, const P: usize>(
    table: Table<'_, S, N, P>,
    base: &Planes<P>,
    outs: &mut [&mut [[Plane; P]]],
) {
    let block = usize::from(table.group.block);
    for lane in starts::<S>() {
        for (plane, base) in base[block].iter().enumerate() {
            let values = table.numbers_or(plane, lane, load(table.simd, &base.0, lane));
            for out in &mut *outs {
                store::<S>(values, &mut out[block][plane], lane);
            }
        }
    }
}
