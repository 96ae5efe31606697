//! Helpers for kernels that are written once and run at the processor's own vector width.
//!
//! All of them must be inlined into a `#[simd]` function, or they are compiled without its instructions.

use fearless_simd::prelude::*;

use crate::planes::{LANES, Plane};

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

/// The same, leaving out the vectors past the first `lanes` lanes.
#[inline(always)]
pub(super) fn starts_within<S: Simd>(lanes: usize) -> impl Iterator<Item = usize> {
    starts::<S>().take_while(move |&lane| lane == 0 || lane < lanes)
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

/// Rearranges each group of four lanes. With constant `lanes`, this compiles to one shuffle.
#[inline(always)]
pub(super) fn swizzle<S: Simd>(simd: S, vector: Floats<S>, lanes: [u32; 4]) -> Floats<S> {
    // SSE2 has no shuffle of bytes, and the compiler does not see through what stands in for one.
    if Floats::<S>::LEN == 4 {
        return Floats::<S>::from_slice(simd, &unrolled!(i in [0, 1, 2, 3] => vector[lanes[i] as usize]));
    }
    let bytes: [u8; 16] =
        bytemuck::cast(unrolled!(i in [0, 1, 2, 3] => (lanes[i] * 0x0404_0404 + 0x0302_0100).to_le()));
    let table: [u8; 64] = bytemuck::cast([bytes; 4]);
    vector.swizzle_dyn_within_blocks(S::u8s::from_slice(simd, &table[..S::u8s::LEN]))
}

/// Fills each group of four lanes with one of them.
#[inline(always)]
pub(super) fn spread<S: Simd>(simd: S, vector: Floats<S>, lane: usize) -> Floats<S> {
    swizzle(simd, vector, [lane as u32; 4])
}

/// Within each group of four lanes, picks two lanes of `a` and then two of `b`. This too is one shuffle.
#[inline(always)]
fn pick<S: Simd>(simd: S, a: Floats<S>, b: Floats<S>, lanes: [u32; 4]) -> Floats<S> {
    merge(simd, 0b0011, swizzle(simd, a, lanes), swizzle(simd, b, lanes))
}

/// Within each group of four lanes, those of `a` whose bit is set in `chosen`, and the others of `b`.
#[inline(always)]
pub(super) fn merge<S: Simd>(simd: S, chosen: u64, a: Floats<S>, b: Floats<S>) -> Floats<S> {
    if Floats::<S>::LEN == 4 {
        return Floats::<S>::from_slice(
            simd,
            &unrolled!(i in [0, 1, 2, 3] => if chosen >> i & 1 == 1 { a[i] } else { b[i] }),
        );
    }
    S::mask32s::from_bitmask(simd, chosen * 0x1111).select(a, b)
}

/// Transposes each 4×4 tile: lane `n` of the inputs becomes quad `n / 4` of output `n % 4`.
#[inline(always)]
pub(super) fn transpose_quads<S: Simd>(simd: S, [a, b, c, d]: [Floats<S>; 4]) -> [Floats<S>; 4] {
    let (ab_low, ab_high) = (pick(simd, a, b, [0, 1, 0, 1]), pick(simd, a, b, [2, 3, 2, 3]));
    let (cd_low, cd_high) = (pick(simd, c, d, [0, 1, 0, 1]), pick(simd, c, d, [2, 3, 2, 3]));
    let (even, odd) = ([0, 2, 0, 2], [1, 3, 1, 3]);
    let low = [pick(simd, ab_low, cd_low, even), pick(simd, ab_low, cd_low, odd)];
    let high = [pick(simd, ab_high, cd_high, even), pick(simd, ab_high, cd_high, odd)];
    [low[0], low[1], high[0], high[1]]
}

/// For vectors of so many bytes, the shuffles that take quads of two in turn: from their front halves, and their back.
pub(super) const fn quad_pairings(bytes: usize) -> [[u8; 64]; 2] {
    let (mut tables, mut byte) = ([[0; 64]; 2], 0);
    while byte < 2 * bytes {
        tables[byte / bytes][byte % bytes] = (byte / 16 % 2 * bytes + byte / 32 * 16 + byte % 16) as u8;
        byte += 1;
    }
    tables
}

/// Transposes as many of `vectors` as each has lanes: first within quads, which is cheap, and then the quads.
#[inline(always)]
pub(super) fn transpose<S: Simd>(simd: S, vectors: [Floats<S>; LANES]) -> [Floats<S>; LANES] {
    let (quads, tables) = (Floats::<S>::LEN / 4, const { quad_pairings(S::u8s::LEN) });
    let pairings = unrolled!(half in [0, 1] => S::u8s::from_slice(simd, &tables[half][..S::u8s::LEN]));
    let mut tiles = unrolled!(tile in [0, 1, 2, 3] => transpose_quads(simd, vectors.as_chunks().0[tile]));
    for _ in 0..quads.ilog2() {
        let before = tiles;
        for (place, tile) in tiles[..quads].iter_mut().enumerate() {
            let (front, back) = (before[place / 2], before[place / 2 + quads / 2]);
            *tile = unrolled!(i in [0, 1, 2, 3] => front[i].concat_swizzle_dyn(back[i], pairings[place % 2]));
        }
    }
    unrolled!(i in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] => tiles[i / 4][i % 4])
}

/// Four planes with every 4×4 tile transposed, so that each lane's four numbers are together.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct Tiles([Plane; 4]);

impl Tiles {
    #[inline(always)]
    pub(super) fn store<S: Simd>(&mut self, simd: S, vectors: [Floats<S>; 4], lane: usize) {
        store_all::<S, 4>(transpose_quads(simd, vectors), &mut self.0, lane);
    }

    /// Where the four numbers of `lane` are, counted in fours from the start.
    #[inline(always)]
    pub(super) const fn position(lane: usize) -> usize {
        lane % 4 * 4 + lane / 4
    }
}
