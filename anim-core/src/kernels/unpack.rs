//! Reads a group's table and keys, a vector of lanes at a time.

use fearless_simd::{prelude::*, u8x16};

use super::lanes::{Floats, splat, unrolled};
use crate::clip::rows::{Field, Group, KEY_WINDOW, Rows, TABLE_WINDOW, largest_key};
use crate::planes::LANES;

/// The rows on either side of a time.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    before: &'a [u8],
    after: &'a [u8],
}

impl<'a> Pair<'a> {
    #[inline(always)]
    pub(super) fn new(rows: &'a Rows, before: usize, after: usize) -> Self {
        Self { before: rows.row(before), after: rows.row(after) }
    }

    #[inline(always)]
    pub(super) fn keys_of<const N: usize, const P: usize>(self, group: &Group<N, P>) -> [&'a [u8; KEY_WINDOW]; 2] {
        let window = group.keys as usize..group.keys as usize + KEY_WINDOW;
        unrolled!(row in [0, 1] => [self.before, self.after][row][window.clone()].try_into().expect("the lengths agree"))
    }
}

/// Each method gives the vector that starts at `lane`.
#[derive(Clone, Copy)]
pub(super) struct Table<'a, S: Simd, const N: usize, const P: usize> {
    pub(super) simd: S,
    pub(super) group: Group<N, P>,
    bytes: &'a [u8; TABLE_WINDOW],
    is_known_full: bool,
}

impl<'a, S: Simd, const N: usize, const P: usize> Table<'a, S, N, P> {
    #[inline(always)]
    pub(super) fn new(simd: S, rows: &'a Rows, group: &Group<N, P>) -> Self {
        Self { simd, group: *group, bytes: rows.table(group), is_known_full: false }
    }

    #[inline(always)]
    pub(super) fn if_full(self) -> Option<Self> {
        Some(Self { group: self.group.if_full()?, is_known_full: true, ..self })
    }

    /// The lanes that the group has. In the others, a load finds whatever comes next.
    #[inline(always)]
    pub(super) fn holds(self, lane: usize) -> S::mask32s {
        const NUMBERS: [i32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
        S::i32s::from_slice(self.simd, &NUMBERS[lane..][..S::i32s::LEN]).simd_lt(self.group.lanes() as i32)
    }

    #[inline(always)]
    pub(super) fn numbers_or(self, plane: usize, lane: usize, others: Floats<S>) -> Floats<S> {
        let bytes = &self.bytes[self.group.number_at(plane, lane)..][..S::u8s::LEN];
        let numbers = S::u8s::from_slice(self.simd, bytes).bitcast();
        if self.is_known_full { numbers } else { self.holds(lane).select(numbers, others) }
    }

    /// Zero in the lanes that the group lacks, where stray bytes could make slow subnormals.
    #[inline(always)]
    fn numbers(self, plane: usize, lane: usize) -> Floats<S> {
        self.numbers_or(plane, lane, splat(self.simd, 0.0))
    }

    #[inline(always)]
    pub(super) fn column(self, coordinate: usize, lane: usize) -> Column<S> {
        let (simd, starts) = (self.simd, self.group.start_at(coordinate, lane));
        let first = if coordinate == 0 { 0 } else { self.group.coordinates[coordinate] };
        let start =
            |offset: usize| if S::u8s::LEN == 64 { first } else { first.wrapping_add(self.bytes[starts + offset]) };
        let (origin, step) = (self.numbers(coordinate, lane), self.numbers(Group::<N, P>::STEPS, lane));
        let fields = self.group.field_at(coordinate, lane);
        let (shuffle, shifts) = (S::u8s::splat(simd, 0), S::u32s::splat(simd, 0));
        if S::u8s::LEN == 16 {
            let known = unrolled!(i in [0, 1, 2, 3] => &IN_PLACE[usize::from(self.bytes[fields + i])]);
            let masks = S::u32s::from_slice(simd, &unrolled!(i in [0, 1, 2, 3] => known[i].0));
            let step = step * Floats::<S>::from_slice(simd, &unrolled!(i in [0, 1, 2, 3] => known[i].1));
            let loads = unrolled!(i in [0, 1, 2, 3] => start(i));
            return Column { simd, origin, step, loads, shuffle, shifts, masks };
        }
        let mut shuffle = self.spread(starts, &LANE_OF_BYTE) + S::u8s::from_slice(simd, &PLACE_OF_BYTE[..S::u8s::LEN]);
        if S::u8s::LEN == 32 {
            shuffle -= self.spread(starts, &QUAD_OF_BYTE);
        }
        let fields = self.spread(fields, &LANE_OF_BYTE).bitcast::<S::u32s>();
        let masks = S::u32s::splat(simd, (1 << Field::WIDEST) - 1) >> (fields & u32::from(Field::WIDEST));
        let shifts = fields >> (24 + Field::SHIFT_AT);
        Column { simd, origin, step, loads: [start(0), start(4), 0, 0], shuffle, shifts, masks }
    }

    /// Fills each lane with one of the table's bytes from `at` on.
    #[inline(always)]
    fn spread(self, at: usize, which: &[u8; 64]) -> S::u8s {
        let bytes = if S::u8s::LEN == 32 {
            S::u64s::splat(self.simd, bytemuck::pod_read_unaligned(&self.bytes[at..at + 8])).bitcast()
        } else {
            S::u8s::block_splat(SimdBase::from_slice(self.simd, &self.bytes[at..at + 16]))
        };
        bytes.swizzle_dyn_within_blocks(S::u8s::from_slice(self.simd, &which[..S::u8s::LEN]))
    }
}

/// How to read one coordinate of a vector of lanes from any row.
#[derive(Clone, Copy)]
pub(super) struct Column<S: Simd> {
    simd: S,
    origin: Floats<S>,
    step: Floats<S>,
    /// Where each load starts, of the one, two or four that make a vector.
    loads: [u8; 4],
    shuffle: S::u8s,
    shifts: S::u32s,
    masks: S::u32s,
}

impl<S: Simd> Column<S> {
    #[inline(always)]
    pub(super) fn keys(&self, row: &[u8; KEY_WINDOW]) -> Floats<S> {
        let (simd, from) = (self.simd, |load: usize| &row[usize::from(self.loads[load])..]);
        let bytes = match S::u8s::LEN {
            // Four loads are as quick as a byte shuffle, which SSE2 lacks.
            16 => {
                let words = unrolled!(i in [0, 1, 2, 3] => *from(i).first_chunk::<4>().expect("the window is longer"));
                S::u8s::from_slice(simd, words.as_flattened())
            }
            // AVX2 shuffles bytes cheaply only within each half of a vector, so each half gets a load of its own.
            32 => {
                let [low, high] = unrolled!(half in [0, 1] => u8x16::from_slice(simd, &from(half)[..16]));
                S::u8s::from_slice(simd, low.combine(high).as_slice()).swizzle_dyn_within_blocks(self.shuffle)
            }
            _ => S::u8s::from_slice(simd, &from(0)[..S::u8s::LEN]).swizzle_dyn(self.shuffle),
        };
        let words = bytes.bitcast::<S::u32s>();
        let words = if S::u8s::LEN == 16 { words } else { words >> self.shifts };
        (words & self.masks).bitcast::<S::i32s>().to_float()
    }

    #[inline(always)]
    pub(super) fn value(&self, keys: Floats<S>) -> Floats<S> {
        keys * self.step + self.origin
    }
}

/// SSE2 cannot shift each lane by its own count, so there a key stays where it is, and its step allows for that. For
/// each field, these are the mask and the factor.
static IN_PLACE: [(u32, f32); 256] = {
    let (mut table, mut byte) = ([(0, 0.0); 256], 0);
    while byte < table.len() {
        let field = Field(byte as u8);
        table[byte] = (largest_key(field.bits()) << field.shift(), 1.0 / (1 << field.shift()) as f32);
        byte += 1;
    }
    table
};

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
