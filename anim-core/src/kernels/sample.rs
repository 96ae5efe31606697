//! From a clip to its pose at one time, with a joint in each lane.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::lanes::{load, splat, starts, starts_within, store, store_all, unrolled};
use super::quat::Slerp;
use super::unpack::{Pair, Table};
use crate::clip::rows::{Arcs, Group, Rows};
use crate::planes::{Plane, Planes};
use crate::{Pose, Ticks};

/// The rows on either side of a time, and how far it is between them.
struct Instant<'a> {
    rows: &'a Rows,
    pair: Pair<'a>,
    fraction: f32,
}

/// `pose` must have the shape of `base`, to which its joints after the first `blocks` go back.
#[simd]
pub(super) fn sample<S: Simd>(simd: S, rows: &Rows, base: &Pose, time: Ticks, blocks: usize, pose: &mut Pose) {
    let at = rows.axis.locate(time);
    let instant = Instant { rows, pair: Pair::new(rows, at.before, at.after), fraction: at.fraction };
    match rows.arcs {
        Arcs::Short => instant.rotations(simd, Arcs::Short, blocks, &base.rotations, &mut pose.rotations),
        Arcs::Any => instant.rotations(simd, Arcs::Any, blocks, &base.rotations, &mut pose.rotations),
    }
    instant.linear(simd, &rows.translations, blocks, &base.translations, &mut pose.translations);
    instant.linear(simd, &rows.scales, blocks, &base.scales, &mut pose.scales);
    instant.linear(simd, &rows.curves, usize::MAX, &base.curves, &mut pose.curves);
}

impl Instant<'_> {
    #[inline(always)]
    fn rotations<S: Simd>(&self, simd: S, arcs: Arcs, blocks: usize, base: &Planes<4>, out: &mut Planes<4>) {
        let groups = &self.rows.rotations;
        let (out, slerp) = (restart(groups, blocks, base, out), Slerp::at(simd, splat(simd, self.fraction)));
        for group in groups {
            let Some(out) = out.get_mut(usize::from(group.block)) else { break };
            let table = Table::new(simd, self.rows, group);
            // Nearly all are full, and for those every offset is a constant.
            match table.if_full() {
                Some(table) => self.rotate(table, arcs, &slerp, base, out),
                None => self.rotate(table, arcs, &slerp, base, out),
            }
        }
    }

    #[inline(always)]
    fn rotate<S: Simd>(
        &self,
        table: Table<'_, S, 3, 4>,
        arcs: Arcs,
        slerp: &Slerp<S>,
        base: &Planes<4>,
        out: &mut [Plane; 4],
    ) {
        let Table { simd, group, .. } = table;
        if !group.moves {
            return fill_still(table, base, out);
        }
        let keys = self.pair.keys_of(&group);
        for lane in starts_within::<S>(group.lanes()) {
            let columns = unrolled!(i in [0, 1, 2] => table.column(i, lane));
            let [before, after] = unrolled!(row in [0, 1] => {
                unrolled!(i in [0, 1, 2] => columns[i].value(columns[i].keys(keys[row])))
            });
            store_all::<S, 4>(slerp.between_projected(simd, arcs, before, after), out, lane);
        }
    }

    #[inline(always)]
    fn linear<S: Simd, const N: usize>(
        &self,
        simd: S,
        groups: &[Group<N, N>],
        blocks: usize,
        base: &Planes<N>,
        out: &mut Planes<N>,
    ) {
        if groups.is_empty() && out.changed() == 0 {
            return;
        }
        let out = restart(groups, blocks, base, out);
        for group in groups {
            let (block, table) = (usize::from(group.block), Table::new(simd, self.rows, group));
            let Some(out) = out.get_mut(block) else { break };
            if !group.moves {
                fill_still(table, base, out);
                continue;
            }
            let (keys, base) = (self.pair.keys_of(group), &base[block]);
            for lane in starts::<S>() {
                for (i, (base, out)) in base.iter().zip(&mut *out).enumerate() {
                    let mut value = load(simd, &base.0, lane);
                    if lane == 0 || lane < group.lanes() {
                        let column = table.column(i, lane);
                        let before = column.keys(keys[0]);
                        let moved = column.value(before + (column.keys(keys[1]) - before) * self.fraction);
                        value = table.holds(lane).select(moved, value);
                    }
                    store::<S>(value, out, lane);
                }
            }
        }
    }
}

/// Puts the blocks that have no group at rest, and returns them all up to the last that has one.
#[inline(always)]
fn restart<'a, const N: usize, const P: usize>(
    groups: &[Group<N, P>],
    blocks: usize,
    base: &Planes<P>,
    out: &'a mut Planes<P>,
) -> &'a mut [[Plane; P]] {
    let extent = groups.last().map_or(0, |last| usize::from(last.block) + 1);
    if groups.len() < extent {
        out.restart(base, 0);
    }
    out.restart(base, extent.min(blocks))
}

#[inline(always)]
fn fill_still<S: Simd, const N: usize, const P: usize>(
    table: Table<'_, S, N, P>,
    base: &Planes<P>,
    out: &mut [Plane; P],
) {
    for lane in starts::<S>() {
        for (plane, (base, out)) in base[usize::from(table.group.block)].iter().zip(&mut *out).enumerate() {
            store::<S>(table.numbers_or(plane, lane, load(table.simd, &base.0, lane)), out, lane);
        }
    }
}
