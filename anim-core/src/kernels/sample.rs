use fearless_simd::{prelude::*, u8x16};
use fearless_simd_macros::simd;

use super::lanes::{Floats, load, splat, starts, starts_within, store, store_all, unrolled};
use super::quat::{Slerp, unproject};
use crate::clip::rows::{Groups, Moving, Rows, WINDOW};
use crate::planes::{Plane, Planes};
use crate::{Pose, Ticks};

/// The rows on either side of a time.
#[derive(Clone, Copy)]
struct Between<'a, S: Simd> {
    before: &'a [u8],
    after: &'a [u8],
    fraction: Floats<S>,
}

/// `pose` must have the shape of `base`, to which its joints after the first `blocks` go back.
#[simd]
pub(super) fn sample<S: Simd>(simd: S, rows: &Rows, base: &Pose, time: Ticks, blocks: usize, pose: &mut Pose) {
    let at = rows.axis.locate(time);
    let between =
        Between { before: rows.row(at.before), after: rows.row(at.after), fraction: splat(simd, at.fraction) };

    let out = fill_still(simd, &rows.rotations, blocks, &base.rotations, &mut pose.rotations);
    let slerp = Slerp::at(simd, between.fraction);
    for group in &rows.rotations.moving {
        let Some(out) = out.get_mut(usize::from(group.block)) else { break };
        let [before, after] = between.keys_of(group);
        for lane in starts_within::<S>(base.joints_from(group.block.into())) {
            let step = load(simd, &group.step, lane);
            let origin = unrolled!(i in [0, 1, 2] => load(simd, &group.origin[i], lane));
            let before = unrolled!(i in [0, 1, 2] => keys(simd, group, before, i, lane) * step + origin[i]);
            let after = unrolled!(i in [0, 1, 2] => keys(simd, group, after, i, lane) * step + origin[i]);
            store_all::<S, 4>(slerp.between(simd, unproject(simd, before), unproject(simd, after)), out, lane);
        }
    }
    sample_linear(simd, &rows.translations, blocks, between, &base.translations, &mut pose.translations);
    sample_linear(simd, &rows.scales, blocks, between, &base.scales, &mut pose.scales);
    sample_linear(simd, &rows.curves, usize::MAX, between, &base.curves, &mut pose.curves);
}

impl<'a, S: Simd> Between<'a, S> {
    #[inline(always)]
    fn keys_of<const N: usize>(&self, group: &Moving<N>) -> [&'a [u8; WINDOW]; 2] {
        let start = group.offset as usize;
        unrolled!(row in [0, 1] => [self.before, self.after][row][start..start + WINDOW].try_into().expect("the lengths agree"))
    }
}

#[inline(always)]
fn sample_linear<S: Simd, const N: usize>(
    simd: S,
    groups: &Groups<N, N>,
    blocks: usize,
    between: Between<'_, S>,
    base: &Planes<N>,
    planes: &mut Planes<N>,
) {
    if groups.extent == 0 && planes.changed() == 0 {
        return;
    }
    let out = fill_still(simd, groups, blocks, base, planes);
    for group in &groups.moving {
        let Some(out) = out.get_mut(usize::from(group.block)) else { break };
        let [before, after] = between.keys_of(group);
        for lane in starts::<S>() {
            let mut values = [between.fraction; N];
            for (i, value) in values.iter_mut().enumerate() {
                let from = keys(simd, group, before, i, lane);
                let key = from + (keys(simd, group, after, i, lane) - from) * between.fraction;
                *value = key * load(simd, &group.step, lane) + load(simd, &group.origin[i], lane);
            }
            store_all::<S, N>(values, out, lane);
        }
    }
}

/// Writes the blocks that do not move, and returns those among which the moving ones are.
#[inline(always)]
fn fill_still<'a, S: Simd, const N: usize, const P: usize>(
    simd: S,
    groups: &Groups<N, P>,
    blocks: usize,
    base: &Planes<P>,
    planes: &'a mut Planes<P>,
) -> &'a mut [[Plane; P]] {
    let has_gaps = groups.moving.len() + groups.still.len() < groups.extent;
    if has_gaps {
        planes.restart(base, 0);
    }
    let out = planes.restart(base, groups.extent.min(blocks));
    for group in &groups.still {
        let Some(out) = out.get_mut(usize::from(group.block)) else { break };
        for (plane, values) in out.iter_mut().zip(&group.planes) {
            for lane in starts::<S>() {
                store::<S>(load(simd, values, lane), plane, lane);
            }
        }
    }
    out
}

/// One coordinate's keys for the vector that starts at `lane`.
#[inline(always)]
fn keys<S: Simd, const N: usize>(
    simd: S,
    group: &Moving<N>,
    row: &[u8; WINDOW],
    coordinate: usize,
    lane: usize,
) -> Floats<S> {
    // The `& 63`s change nothing, and let the compiler see that every load is inside the window.
    let start = |lane: usize| if lane == 0 { 0 } else { group.starts[lane] & 63 };
    let from = |lane: usize| &row[coordinate * usize::from(group.width & 63) + usize::from(start(lane))..];
    let starts = S::u8s::block_splat(SimdBase::from_slice(simd, &group.starts));
    let shuffle =
        starts.swizzle_dyn_within_blocks(bytes_at(simd, &LANE_OF_BYTE, lane)) + bytes_at(simd, &PLACE_OF_BYTE, lane);
    let bytes = if S::u8s::LEN == 16 {
        // Four loads are as quick as a byte shuffle, which SSE2 lacks.
        let quads = unrolled!(i in [0, 1, 2, 3] => *from(lane + i).first_chunk::<4>().expect("the window is longer"));
        S::u8s::from_slice(simd, quads.as_flattened())
    } else if S::u8s::LEN == 32 {
        // AVX2 shuffles bytes cheaply only within each half of a vector, so each half gets a load of its own.
        let [low, high] = unrolled!(half in [0, 1] => u8x16::from_slice(simd, &from(lane + 4 * half)[..16]));
        let halves = S::u8s::from_slice(simd, low.combine(high).as_slice());
        halves
            .swizzle_dyn_within_blocks(shuffle - starts.swizzle_dyn_within_blocks(bytes_at(simd, &QUAD_OF_BYTE, lane)))
    } else {
        S::u8s::from_slice(simd, &from(lane)[..S::u8s::LEN]).swizzle_dyn(shuffle)
    };
    let masks = S::u32s::from_slice(simd, &group.masks[lane..][..S::u32s::LEN]);
    (bytes.bitcast::<S::u32s>() & masks).bitcast::<S::i32s>().to_float()
}

#[inline(always)]
fn bytes_at<S: Simd>(simd: S, table: &[u8; 64], lane: usize) -> S::u8s {
    S::u8s::from_slice(simd, &table[4 * lane..][..S::u8s::LEN])
}

/// For each byte of sixteen lanes: its lane, the first lane of that one's four, and its place within its lane.
const LANE_OF_BYTE: [u8; 64] = byte_table(2, 15);
const QUAD_OF_BYTE: [u8; 64] = byte_table(2, 12);
const PLACE_OF_BYTE: [u8; 64] = byte_table(0, 3);

const fn byte_table(shift: u8, mask: u8) -> [u8; 64] {
    let (mut table, mut byte) = ([0; 64], 0);
    while byte < 64 {
        table[byte as usize] = byte >> shift & mask;
        byte += 1;
    }
    table
}
