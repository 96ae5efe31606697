//! Helpers for kernels that are written once and run at the processor's own vector width.
//!
//! All of them must be inlined into a `#[simd]` function, or they are compiled without its instructions.

use fearless_simd::prelude::*;

use crate::pose::{LANES, Plane};

/// A vector of 4, 8 or 16 numbers.
pub(super) type Floats<S> = <S as Simd>::f32s;

/// An array with `$body` for each index. `array::map` would put a call between a kernel and its instructions.
macro_rules! unrolled {
    ($index:ident in [$($value:literal),+] => $body:expr) => {
        [$({
            let $index: usize = $value;
            $body
        }),+]
    };
}
pub(super) use unrolled;

/// The first lane of each vector in a plane.
#[inline(always)]
pub(super) fn starts<S: Simd>() -> impl Iterator<Item = usize> {
    (0..LANES / Floats::<S>::LEN).map(|vector| vector * Floats::<S>::LEN)
}

#[inline(always)]
pub(super) fn splat<S: Simd>(simd: S, value: f32) -> Floats<S> {
    value.simd_into(simd)
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, plane: &[f32; LANES], lane: usize) -> Floats<S> {
    Floats::<S>::from_slice(simd, &plane[lane..][..Floats::<S>::LEN])
}

#[inline(always)]
pub(super) fn load_all<S: Simd, const N: usize>(simd: S, planes: &[Plane; N], lane: usize) -> [Floats<S>; N] {
    let mut vectors = [splat(simd, 0.0); N];
    for (vector, plane) in vectors.iter_mut().zip(planes) {
        *vector = load(simd, &plane.0, lane);
    }
    vectors
}

#[inline(always)]
pub(super) fn store<S: Simd>(vector: Floats<S>, plane: &mut Plane, lane: usize) {
    vector.store_slice(&mut plane.0[lane..][..Floats::<S>::LEN]);
}

#[inline(always)]
pub(super) fn store_all<S: Simd, const N: usize>(vectors: [Floats<S>; N], planes: &mut [Plane; N], lane: usize) {
    for (vector, plane) in vectors.into_iter().zip(planes) {
        store::<S>(vector, plane, lane);
    }
}

/// Within each group of four lanes, picks two lanes of `a` and then two of `b`. This compiles to one shuffle.
#[inline(always)]
pub(super) fn pick<S: Simd, V: SimdBase<S, Element = f32>>(simd: S, a: V, b: V, lanes: [usize; 4]) -> V {
    V::from_fn(
        simd,
        #[inline(always)]
        |lane| (if lane % 4 < 2 { a } else { b })[lane / 4 * 4 + lanes[lane % 4]],
    )
}

/// Four planes with every 4×4 tile transposed, so that each lane's four numbers are together.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tiles([Plane; 4]);

impl Tiles {
    #[inline(always)]
    pub(super) fn store<S: Simd>(&mut self, simd: S, [a, b, c, d]: [Floats<S>; 4], lane: usize) {
        let (ab_low, ab_high) = (pick(simd, a, b, [0, 1, 0, 1]), pick(simd, a, b, [2, 3, 2, 3]));
        let (cd_low, cd_high) = (pick(simd, c, d, [0, 1, 0, 1]), pick(simd, c, d, [2, 3, 2, 3]));
        let (even, odd) = ([0, 2, 0, 2], [1, 3, 1, 3]);
        let low = [pick(simd, ab_low, cd_low, even), pick(simd, ab_low, cd_low, odd)];
        let high = [pick(simd, ab_high, cd_high, even), pick(simd, ab_high, cd_high, odd)];
        store_all::<S, 4>([low[0], low[1], high[0], high[1]], &mut self.0, lane);
    }

    /// Where the four numbers of `lane` are in [`quads`](Self::quads).
    #[inline(always)]
    pub(super) const fn position(lane: usize) -> usize {
        lane % 4 * 4 + lane / 4
    }

    #[inline(always)]
    pub(super) fn quads(&self) -> &[[f32; 4]; LANES] {
        bytemuck::cast_ref(&self.0)
    }
}
