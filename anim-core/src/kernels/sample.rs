use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::lanes::{Floats, load, splat, starts, store, store_all, unrolled};
use super::quat::{Slerp, unproject};
use crate::clip::rows::{Groups, Moving, Rows};
use crate::pose::Plane;
use crate::{Pose, Ticks};

/// The rows on either side of a time.
#[derive(Clone, Copy)]
struct Between<'a, S: Simd> {
    before: &'a [u8],
    after: &'a [u8],
    fraction: Floats<S>,
}

/// `pose` must have the shape of `base`.
#[simd]
pub(super) fn sample<S: Simd>(simd: S, rows: &Rows, base: &Pose, time: Ticks, pose: &mut Pose) {
    let at = rows.axis.locate(time);
    let between =
        Between { before: rows.row(at.before), after: rows.row(at.after), fraction: splat(simd, at.fraction) };

    fill_still(simd, &rows.rotations, &base.rotations, &mut pose.rotations);
    let slerp = Slerp::at(simd, between.fraction);
    for group in &rows.rotations.moving {
        let out = &mut pose.rotations[usize::from(group.block)];
        for lane in starts::<S>() {
            let step = load(simd, &group.step, lane);
            let origin = unrolled!(i in [0, 1, 2] => load(simd, &group.origin[i], lane));
            let before = unrolled!(i in [0, 1, 2] => keys(simd, group, between.before, i, lane) * step + origin[i]);
            let after = unrolled!(i in [0, 1, 2] => keys(simd, group, between.after, i, lane) * step + origin[i]);
            store_all::<S, 4>(slerp.between(simd, unproject(simd, before), unproject(simd, after)), out, lane);
        }
    }
    sample_linear(simd, &rows.translations, between, &base.translations, &mut pose.translations);
    sample_linear(simd, &rows.scales, between, &base.scales, &mut pose.scales);
    sample_linear(simd, &rows.curves, between, &base.curves, &mut pose.curves);
}

#[inline(always)]
fn sample_linear<S: Simd, const N: usize>(
    simd: S,
    groups: &Groups<N, N>,
    between: Between<'_, S>,
    base: &[[Plane; N]],
    out: &mut [[Plane; N]],
) {
    fill_still(simd, groups, base, out);
    for group in &groups.moving {
        for lane in starts::<S>() {
            for (i, plane) in out[usize::from(group.block)].iter_mut().enumerate() {
                let before = keys(simd, group, between.before, i, lane);
                let key = before + (keys(simd, group, between.after, i, lane) - before) * between.fraction;
                store::<S>(key * load(simd, &group.step, lane) + load(simd, &group.origin[i], lane), plane, lane);
            }
        }
    }
}

/// Writes the blocks that do not move.
#[inline(always)]
fn fill_still<S: Simd, const N: usize, const P: usize>(
    simd: S,
    groups: &Groups<N, P>,
    base: &[[Plane; P]],
    out: &mut [[Plane; P]],
) {
    if groups.moving.len() + groups.still.len() < base.len() {
        out.copy_from_slice(base);
    }
    for group in &groups.still {
        for (plane, values) in out[usize::from(group.block)].iter_mut().zip(&group.planes) {
            for lane in starts::<S>() {
                store::<S>(load(simd, values, lane), plane, lane);
            }
        }
    }
}

/// One coordinate's keys for the vector that starts at `lane`.
#[inline(always)]
fn keys<S: Simd, const N: usize>(simd: S, group: &Moving<N>, row: &[u8], coordinate: usize, lane: usize) -> Floats<S> {
    let skipped = if lane == 0 { 0 } else { group.quarters[lane / 4] };
    let start = group.offset as usize + coordinate * usize::from(group.width) + usize::from(skipped);
    let bytes = S::u8s::from_slice(simd, &row[start..start + S::u8s::LEN]);
    let spread = S::u8s::from_slice(simd, &group.spread[4 * lane..][..S::u8s::LEN]) - skipped;
    bytes.swizzle_dyn_precise(spread).bitcast::<S::i32s>().to_float()
}
