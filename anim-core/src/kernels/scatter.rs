//! The way out of a kernel: from a component in each vector to a record for each lane, wherever that belongs.

use std::hint::black_box;

use fearless_simd::prelude::*;

use super::lanes::{Floats, merge, quad_pairings, swizzle, transpose_quads, unrolled};
use crate::planes::LANES;
use crate::{JointMatrix, SkinnedVertex};

/// Values that the compiler must not know. If it can see that a wide shuffle is only taken apart again, it shuffles
/// each part by itself, which is four times the work.
#[derive(Clone, Copy)]
pub(super) struct Scatter<S: Simd> {
    zero: S::u32s,
    pairings: [S::u8s; 2],
}

impl<S: Simd> Scatter<S> {
    const IS_WIDE: bool = Floats::<S>::LEN == 16;

    #[inline(always)]
    pub(super) fn new(simd: S) -> Self {
        let tables = black_box(const { &quad_pairings(S::u8s::LEN) });
        let pairings = unrolled!(half in [0, 1] => S::u8s::from_slice(simd, &tables[half][..S::u8s::LEN]));
        Self { zero: S::u32s::splat(simd, black_box(0)), pairings }
    }

    /// Writes the matrix in each lane of `rows` to `slot` of that lane's palette.
    #[inline(always)]
    pub(super) fn matrices(
        self,
        simd: S,
        rows: [[Floats<S>; 4]; 3],
        palettes: &mut [&mut [JointMatrix]; LANES],
        slot: usize,
    ) {
        let [first, second] = unrolled!(row in [0, 1] => transpose_quads(simd, rows[row]));
        let third = self.quads(simd, rows[2]);
        unrolled!(lane in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] => if lane < Floats::<S>::LEN {
            let out = palettes[lane][slot].0.as_flattened_mut();
            if Self::IS_WIDE {
                // Stores are what limits the kernel, so two rows go in one.
                let pairs = first[lane % 4].concat_swizzle_dyn(second[lane % 4], self.pairings[lane / 8]);
                out[..8].copy_from_slice(&pairs.as_slice()[lane / 4 % 2 * 8..][..8]);
            } else {
                out[..4].copy_from_slice(quad::<S>(&first, lane));
                out[4..8].copy_from_slice(quad::<S>(&second, lane));
            }
            out[8..].copy_from_slice(quad::<S>(&third, lane));
        });
    }

    /// Writes the position and normal in each lane at that lane's place. Of lanes with one place, the first wins.
    #[inline(always)]
    pub(super) fn vertices(
        self,
        simd: S,
        [x, y, z, nx, ny, nz]: [Floats<S>; 6],
        out: &mut [SkinnedVertex],
        places: &[u32],
    ) {
        let (fronts, backs) = (self.quads(simd, [x, y, z, nx]), self.pairs(simd, ny, nz));
        unrolled!(lane in [15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0] => {
            if let Some(&place) = places.get(lane) {
                let out: &mut [f32; 6] = bytemuck::cast_mut(&mut out[place as usize]);
                out[..4].copy_from_slice(quad::<S>(&fronts, lane));
                out[4..].copy_from_slice(&backs[lane % 4 / 2].as_slice()[lane / 4 * 4 + lane % 2 * 2..][..2]);
            }
        });
    }

    #[inline(always)]
    fn quads(self, simd: S, components: [Floats<S>; 4]) -> [Floats<S>; 4] {
        let quads = transpose_quads(simd, components);
        unrolled!(i in [0, 1, 2, 3] => self.hide(quads[i]))
    }

    /// Within each four lanes, `a` and `b` side by side: of the first two lanes, and of the last two.
    #[inline(always)]
    fn pairs(self, simd: S, a: Floats<S>, b: Floats<S>) -> [Floats<S>; 2] {
        unrolled!(half in [0, 1] => {
            let lanes = [0, 0, 1, 1];
            let lanes = unrolled!(i in [0, 1, 2, 3] => lanes[i] + 2 * half as u32);
            self.hide(merge(simd, 0b0101, swizzle(simd, a, lanes), swizzle(simd, b, lanes)))
        })
    }

    #[inline(always)]
    fn hide(self, vector: Floats<S>) -> Floats<S> {
        if Self::IS_WIDE { (vector.bitcast::<S::u32s>() ^ self.zero).bitcast() } else { vector }
    }
}

/// What [`transpose_quads`] made of one lane.
#[inline(always)]
fn quad<S: Simd>(transposed: &[Floats<S>; 4], lane: usize) -> &[f32] {
    &transposed[lane % 4].as_slice()[lane / 4 * 4..][..4]
}
