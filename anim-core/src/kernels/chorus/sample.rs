//! From a clip to its pose at the time in each lane.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::still::{repeat, rest};
use crate::clip::rows::{Arcs, Group, PackedNumber, Rows, TABLE_WINDOW, largest_key};
use crate::kernels::grow;
use crate::kernels::lanes::{Floats, load, splat, store, store_all, transpose, unrolled};
use crate::kernels::quat::Slerp;
use crate::planes::{LANES, Plane, Planes};
use crate::{Pose, Ticks};

/// Each 32 bits of the rows before and after the times, with a time in each lane.
#[derive(Debug, Default)]
pub(super) struct Words(Vec<[Plane; 2]>);

impl Words {
    #[inline]
    pub(super) fn make_room(&mut self, rows: &Rows) {
        grow(&mut self.0, rows.stride.div_ceil(4).next_multiple_of(LANES), Default::default);
    }
}

/// What is known of a clip at the time in each lane.
struct Instants<'a, S: Simd> {
    simd: S,
    rows: &'a Rows,
    words: &'a [[Plane; 2]],
    fractions: Floats<S>,
}

/// `poses` must have the shape of `base`, to which their joints after the first `joints` go back.
#[simd]
pub(super) fn sample<S: Simd>(
    simd: S,
    rows: &Rows,
    base: &Pose,
    times: &[Ticks; LANES],
    joints: usize,
    Words(words): &mut Words,
    poses: &mut Pose,
) {
    let width = Floats::<S>::LEN;
    let (mut sides, mut fractions) = ([[rows.row(0); LANES]; 2], [0.0; LANES]);
    for lane in 0..width {
        let at = rows.axis.locate(times[lane]);
        (sides[0][lane], sides[1][lane], fractions[lane]) = (rows.row(at.before), rows.row(at.after), at.fraction);
    }
    for (byte, words) in (0..rows.stride).step_by(4 * width).zip(words.chunks_exact_mut(width)) {
        for (side, rows) in sides.iter().enumerate() {
            let mut vectors = [splat(simd, 0.0); LANES];
            for lane in 0..width {
                vectors[lane] = S::u8s::from_slice(simd, &rows[lane][byte..byte + 4 * width]).bitcast();
            }
            let vectors = transpose(simd, vectors);
            for word in 0..width {
                store::<S>(vectors[word], &mut words[word][side], 0);
            }
        }
    }
    let instants = Instants { simd, rows, words, fractions: load(simd, &fractions, 0) };
    match rows.arcs {
        Arcs::Short => instants.rotations(Arcs::Short, joints, &base.rotations, &mut poses.rotations),
        Arcs::Any => instants.rotations(Arcs::Any, joints, &base.rotations, &mut poses.rotations),
    }
    instants.linear(&rows.translations, joints, &base.translations, &mut poses.translations);
    instants.linear(&rows.scales, joints, &base.scales, &mut poses.scales);
    instants.linear(&rows.curves, usize::MAX, &base.curves, &mut poses.curves);
}

impl<S: Simd> Instants<'_, S> {
    #[inline(always)]
    fn rotations(&self, arcs: Arcs, joints: usize, base: &Planes<4>, out: &mut Planes<4>) {
        let (simd, slerp) = (self.simd, Slerp::at(self.simd, self.fractions));
        self.fill(
            &self.rows.rotations,
            joints,
            base,
            out,
            #[inline(always)]
            |numbers| {
                if arcs == Arcs::Short && numbers[0].bits | numbers[1].bits | numbers[2].bits == 0 {
                    return slerp.held(simd, unrolled!(i in [0, 1, 2] => value::<S>(numbers[i], splat(simd, 0.0))));
                }
                let keys = unrolled!(i in [0, 1, 2] => self.keys(numbers[i]));
                let [before, after] =
                    unrolled!(side in [0, 1] => unrolled!(i in [0, 1, 2] => value::<S>(numbers[i], keys[i][side])));
                slerp.between_projected(simd, arcs, before, after)
            },
        );
    }

    #[inline(always)]
    fn linear<const N: usize>(&self, groups: &[Group<N, N>], limit: usize, base: &Planes<N>, out: &mut Planes<N>) {
        self.fill(
            groups,
            limit,
            base,
            out,
            #[inline(always)]
            |numbers| {
                let mut values = [self.fractions; N];
                for (out, number) in values.iter_mut().zip(numbers) {
                    let [before, after] = self.keys(number);
                    *out = value::<S>(number, before + (after - before) * self.fractions);
                }
                values
            },
        );
    }

    /// Overwrites the same joints or curves as one character's sampler does, up to `limit`.
    #[inline(always)]
    fn fill<const N: usize, const P: usize>(
        &self,
        groups: &[Group<N, P>],
        limit: usize,
        base: &Planes<P>,
        out: &mut Planes<P>,
        moving: impl Fn([PackedNumber; N]) -> [Floats<S>; P],
    ) {
        let extent = groups.last().map_or(0, |last| (usize::from(last.block) + 1) * LANES).min(limit).min(out.len());
        let (stale, mut next) = (out.changed().max(extent), 0);
        let blocks = out.change(stale);
        for &group in groups {
            let (first, table) = (usize::from(group.block) * LANES, self.rows.table(&group));
            if first >= extent {
                break;
            }
            rest(self.simd, base, next, &mut blocks[..first]);
            next = extent.min(first + group.lanes());
            // Nearly all are full, and for those every offset is a constant.
            match group.if_full() {
                Some(group) => self.fill_group(group, table, &mut blocks[first..next], &moving),
                None => self.fill_group(group, table, &mut blocks[first..next], &moving),
            }
        }
        rest(self.simd, base, next, blocks);
        out.settle_from(extent);
    }

    #[inline(always)]
    fn fill_group<const N: usize, const P: usize>(
        &self,
        group: Group<N, P>,
        table: &[u8; TABLE_WINDOW],
        out: &mut [[Plane; P]],
        moving: &impl Fn([PackedNumber; N]) -> [Floats<S>; P],
    ) {
        let lanes = out.iter_mut().enumerate().map(|(lane, out)| (lane % LANES, out));
        if group.moves {
            for (lane, out) in lanes {
                let mut numbers = [PackedNumber::default(); N];
                for (coordinate, number) in numbers.iter_mut().enumerate() {
                    *number = group.packed(table, coordinate, lane);
                }
                store_all::<S, P>(moving(numbers), out, 0);
            }
        } else {
            for (lane, out) in lanes {
                repeat(self.simd, group.still(table, lane), out);
            }
        }
    }

    /// The keys before and after each time.
    #[inline(always)]
    fn keys(&self, PackedNumber { start, bits, .. }: PackedNumber) -> [Floats<S>; 2] {
        if bits == 0 {
            return [splat(self.simd, 0.0); 2];
        }
        let (word, shift) = (start / 32, start as u32 % 32);
        let low = unrolled!(side in [0, 1] => self.word(word, side) >> shift);
        let keys = match shift + u32::from(bits) {
            ..=32 => low,
            _ => unrolled!(side in [0, 1] => low[side] | self.word(word + 1, side) << (32 - shift)),
        };
        unrolled!(side in [0, 1] => (keys[side] & largest_key(bits)).bitcast::<S::i32s>().to_float())
    }

    #[inline(always)]
    fn word(&self, word: usize, side: usize) -> S::u32s {
        load(self.simd, &self.words[word][side].0, 0).bitcast()
    }
}

#[inline(always)]
fn value<S: Simd>(number: PackedNumber, keys: Floats<S>) -> Floats<S> {
    keys * number.step + number.origin
}
