//! Where a group's numbers are, and how to read them one at a time.
//!
//! A group's *table* is a run of planes, each with an entry for every lane that the group holds:
//!
//! | The group | Planes of `f32` | Then planes of bytes |
//! |---|---|---|
//! | Is still | each component | |
//! | Moves | each coordinate's origin, and the step | each coordinate's starts, and each one's [`Field`]s |
//!
//! A row holds a moving group's first coordinate for every lane, then its second, and so on, all packed bit to bit.

use crate::planes::LANES;

/// The most bits that a key can have: all that an `f32` holds.
pub(crate) const KEY_BITS: u8 = 24;

/// The bytes from a table's start that the sampler may read: the largest table, and a load from its last entry.
pub(crate) const TABLE_WINDOW: usize = Group::<3, 4>::MOVING_LANE_BYTES * LANES + 16;

/// The same from a group's keys. It is smaller, so the tables after the rows cover it.
pub(crate) const KEY_WINDOW: usize = u8::MAX as usize + 64;

pub(crate) const fn largest_key(bits: u8) -> u32 {
    (1 << bits) - 1
}

/// One property of up to sixteen joints or curves, which has `N` coordinates in a row and `P` planes in a pose.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Group<const N: usize, const P: usize> {
    /// Where its table starts, counted back from the end of the clip's bytes.
    pub(super) table: u32,
    /// The byte of a row in which its keys start.
    pub(crate) keys: u32,
    /// The same for each coordinate, from there. A lane's start is counted from its coordinate's.
    pub(crate) coordinates: [u8; N],
    pub(crate) block: u16,
    /// The block's other lanes are at rest.
    pub(crate) lanes: u8,
    pub(crate) moves: bool,
}

/// A key's place in the four bytes from its start.
#[derive(Clone, Copy)]
pub(crate) struct Field(pub(crate) u8);

impl Field {
    /// The low bits say how much narrower than this the key is. The others are the shift that aligns it.
    pub(crate) const WIDEST: u8 = 31;
    pub(crate) const SHIFT_AT: u32 = Self::WIDEST.count_ones();

    pub(super) fn new(shift: usize, bits: u8) -> Self {
        Self((shift as u8) << Self::SHIFT_AT | (Self::WIDEST - bits))
    }

    pub(crate) const fn shift(self) -> usize {
        (self.0 >> Self::SHIFT_AT) as usize
    }

    pub(crate) const fn bits(self) -> u8 {
        Self::WIDEST - (self.0 & Self::WIDEST)
    }
}

/// What a group holds of one joint or curve.
#[derive(Clone, Copy)]
pub(crate) enum Lane<const N: usize, const P: usize> {
    Still([f32; P]),
    /// In a group that moves, though this lane may not.
    Packed([PackedNumber; N]),
}

/// One number of a joint or curve, which in each row is `origin + step × key`.
#[derive(Clone, Copy, Debug, Default)]
pub struct PackedNumber {
    /// Its value for a key of zero.
    pub origin: f32,
    /// What each unit of a key adds.
    pub step: f32,
    /// The width of its keys: at most 24, and zero for a constant.
    pub bits: u8,
    /// The bit of a row at which its key starts.
    pub(crate) start: usize,
}

impl PackedNumber {
    #[inline]
    pub(crate) fn key(self, row: &[u8]) -> u32 {
        let word = row[self.start / 8..].iter().take(4).rfold(0, |word, &byte| word << 8 | u32::from(byte));
        word >> (self.start % 8) & largest_key(self.bits)
    }

    pub(crate) fn value(self, row: &[u8]) -> f32 {
        self.key(row) as f32 * self.step + self.origin
    }
}

impl<const N: usize, const P: usize> Group<N, P> {
    pub(super) const STILL_LANE_BYTES: usize = 4 * P;
    pub(super) const MOVING_LANE_BYTES: usize = 4 * (N + 1) + 2 * N;
    /// Which plane of `f32` has the steps.
    pub(crate) const STEPS: usize = N;

    /// The `min` changes nothing, and lets the compiler see that every plane is inside the window.
    #[inline(always)]
    pub(crate) fn lanes(&self) -> usize {
        usize::from(self.lanes).min(LANES)
    }

    /// The same, if it has every lane, in a way that lets the compiler know that.
    #[inline(always)]
    pub(crate) fn if_full(self) -> Option<Self> {
        (usize::from(self.lanes) == LANES).then_some(Self { lanes: LANES as u8, ..self })
    }

    #[inline(always)]
    pub(crate) fn number_at(&self, plane: usize, lane: usize) -> usize {
        4 * (plane * self.lanes() + lane)
    }

    #[inline(always)]
    pub(crate) fn start_at(&self, coordinate: usize, lane: usize) -> usize {
        (4 * (N + 1) + coordinate) * self.lanes() + lane
    }

    #[inline(always)]
    pub(crate) fn field_at(&self, coordinate: usize, lane: usize) -> usize {
        self.start_at(N + coordinate, lane)
    }

    pub(super) fn unpack(&self, table: &[u8; TABLE_WINDOW]) -> impl ExactSizeIterator<Item = Lane<N, P>> {
        (0..self.lanes()).map(move |lane| match self.moves {
            true => Lane::Packed(std::array::from_fn(|coordinate| self.packed(table, coordinate, lane))),
            false => Lane::Still(self.still(table, lane)),
        })
    }

    /// One lane of a group that is still.
    #[inline(always)]
    pub(crate) fn still(&self, table: &[u8; TABLE_WINDOW], lane: usize) -> [f32; P] {
        std::array::from_fn(|plane| self.number(table, plane, lane))
    }

    /// One number of a group that moves.
    #[inline(always)]
    pub(crate) fn packed(&self, table: &[u8; TABLE_WINDOW], coordinate: usize, lane: usize) -> PackedNumber {
        let field = Field(table[self.field_at(coordinate, lane)]);
        let byte = usize::from(self.coordinates[coordinate]) + usize::from(table[self.start_at(coordinate, lane)]);
        PackedNumber {
            origin: self.number(table, coordinate, lane),
            step: self.number(table, Self::STEPS, lane),
            bits: field.bits(),
            start: 8 * (self.keys as usize + byte) + field.shift(),
        }
    }

    #[inline(always)]
    fn number(&self, table: &[u8; TABLE_WINDOW], plane: usize, lane: usize) -> f32 {
        bytemuck::pod_read_unaligned(&table[self.number_at(plane, lane)..][..4])
    }
}
