//! The baked form of a clip: rows of small integers on one evenly spaced time axis.

mod stored;

use glam::{Quat, Vec3};

use crate::Ticks;
use crate::planes::LANES;
use crate::prefetch::prefetch;

/// The bytes from a group's start that the sampler may read. The keys end with enough spare ones.
pub(crate) const WINDOW: usize = 224;

const POINT: u32 = 96;

/// Evenly spaced times, from one key time to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Axis {
    start: Ticks,
    span: Ticks,
    /// How much of the span is before time zero, where a clip starts.
    unplayed: Ticks,
    intervals: u32,
    /// With [`POINT`] bits of fraction, rounded up so that a time on a row is never before it.
    rows_per_tick: u128,
    is_stepped: bool,
}

/// A time on an [`Axis`].
#[derive(Clone, Copy)]
pub(crate) struct Position {
    pub(crate) before: usize,
    pub(crate) after: usize,
    pub(crate) fraction: f32,
}

impl Axis {
    pub(crate) const STILL: Self = Self {
        start: Ticks::ZERO,
        span: Ticks::ZERO,
        unplayed: Ticks::ZERO,
        intervals: 0,
        rows_per_tick: 0,
        is_stepped: false,
    };

    /// `end` must be after `start`.
    pub(crate) fn new(start: Ticks, end: Ticks, intervals: u32) -> Self {
        let span = end - start;
        let rows_per_tick = (u128::from(intervals) << POINT).div_ceil(span.count() as u128);
        Self { start, span, unplayed: Ticks::ZERO.max(-start), intervals, rows_per_tick, is_stepped: false }
    }

    pub(crate) fn stepped(self) -> Self {
        Self { is_stepped: true, ..self }
    }

    pub(crate) fn is_stepped(&self) -> bool {
        self.is_stepped
    }

    /// Whether every row falls exactly on a tick.
    pub(crate) fn is_even(&self) -> bool {
        (self.span.count() as u64).is_multiple_of(self.intervals.into())
    }

    pub(crate) fn rows(&self) -> usize {
        self.intervals as usize + 1
    }

    pub(crate) fn times(self) -> impl Iterator<Item = Ticks> + Clone {
        (0..self.rows()).map(move |row| self.time(row))
    }

    pub(crate) fn time(&self, row: usize) -> Ticks {
        let (intervals, span) = (u128::from(self.intervals.max(1)), self.span.count() as u128);
        self.start + Ticks::new((span * row as u128).div_ceil(intervals) as i64)
    }

    #[inline(always)]
    pub(crate) fn locate(&self, time: Ticks) -> Position {
        const FRACTION_BITS: u32 = f32::MANTISSA_DIGITS;
        let ticks = (time.count() - self.start.count()).max(self.unplayed.count()).min(self.span.count());
        let position = u128::from(ticks as u64) * self.rows_per_tick;
        let before = (position >> POINT) as usize;
        let fraction =
            if self.is_stepped { 0 } else { (position >> (POINT - FRACTION_BITS)) as i32 & ((1 << FRACTION_BITS) - 1) };
        let fraction = fraction as f32 / (1 << FRACTION_BITS) as f32;
        Position { before, after: (before + 1).min(self.intervals as usize), fraction }
    }
}

/// One property of sixteen joints, some of which move: `N` coordinates for each, as `origin + step × key`.
///
/// A row holds the group's first coordinate for every lane, packed bit to bit, then its second, and so on. A lane's
/// key is the four bytes at its start, masked. It is left unshifted, and its step allows for that.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moving<const N: usize> {
    pub(crate) origin: [[f32; LANES]; N],
    pub(crate) step: [f32; LANES],
    /// Zero for a lane that does not move.
    pub(crate) masks: [u32; LANES],
    /// The byte in which each lane's key starts, from the start of its coordinate.
    pub(crate) starts: [u8; LANES],
    /// Where the group starts in a row.
    pub(crate) offset: u32,
    pub(crate) block: u16,
    /// The bytes of one coordinate.
    pub(crate) width: u8,
}

/// The most bits that a key can have: all that an `f32` holds.
pub(crate) const KEY_BITS: u8 = 24;

pub(crate) fn largest_key(bits: u8) -> u32 {
    (1 << bits) - 1
}

impl<const N: usize> Moving<N> {
    /// The group at `offset` in a row, whose lanes have keys of so many `bits`, each worth one of `steps`.
    pub(crate) fn new(
        block: u16,
        offset: usize,
        bits: [u8; LANES],
        steps: [f32; LANES],
        origin: [[f32; LANES]; N],
    ) -> Self {
        let (mut step, mut masks, mut starts) = ([0.0; LANES], [0; LANES], [0; LANES]);
        let mut at = 0;
        for lane in 0..LANES {
            let shift = at % 8;
            starts[lane] = (at / 8) as u8;
            if bits[lane] > 0 {
                (masks[lane], step[lane]) = (largest_key(bits[lane]) << shift, steps[lane] / (1 << shift) as f32);
            }
            at += usize::from(bits[lane]);
        }
        Self { origin, step, masks, starts, offset: offset as u32, block, width: at.div_ceil(8) as u8 }
    }

    pub(crate) fn row_bytes(&self) -> usize {
        N * usize::from(self.width)
    }

    /// The byte of a row in which a key starts.
    pub(crate) fn start(&self, coordinate: usize, lane: usize) -> usize {
        self.offset as usize + coordinate * usize::from(self.width) + usize::from(self.starts[lane])
    }

    /// The bit of that byte.
    pub(crate) fn shift(&self, lane: usize) -> u32 {
        self.masks[lane].trailing_zeros() % u32::BITS
    }

    pub(crate) fn moves(&self, lane: usize) -> bool {
        self.masks[lane] != 0
    }

    /// One lane's coordinates in `row`.
    pub(crate) fn decode(&self, row: &[u8], lane: usize) -> [f32; N] {
        std::array::from_fn(|coordinate| {
            let start = self.start(coordinate, lane);
            let key = u32::from_le_bytes(std::array::from_fn(|byte| row[start + byte])) & self.masks[lane];
            key as f32 * self.step[lane] + self.origin[coordinate][lane]
        })
    }
}

/// One property of sixteen joints that do not move, some of which are not at rest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Still<const P: usize> {
    pub(crate) planes: [[f32; LANES]; P],
    pub(crate) block: u16,
}

/// The blocks in which a clip changes one property, which has `N` coordinates in a row and `P` planes in a pose.
#[derive(Clone, Debug, Default)]
pub(crate) struct Groups<const N: usize, const P: usize> {
    pub(crate) moving: Box<[Moving<N>]>,
    pub(crate) still: Box<[Still<P>]>,
    /// One more than the last block that has a group.
    pub(crate) extent: usize,
}

impl<const N: usize, const P: usize> Groups<N, P> {
    fn heap_bytes(&self) -> usize {
        size_of_val(&*self.moving) + size_of_val(&*self.still)
    }
}

/// Everything of a clip that the SIMD sampler reads.
#[derive(Clone, Debug)]
pub(crate) struct Rows {
    pub(crate) axis: Axis,
    pub(crate) stride: usize,
    pub(crate) keys: Box<[u8]>,
    pub(crate) rotations: Groups<3, 4>,
    pub(crate) translations: Groups<3, 3>,
    pub(crate) scales: Groups<3, 3>,
    pub(crate) curves: Groups<1, 1>,
}

impl Rows {
    #[inline(always)]
    pub(crate) fn row(&self, index: usize) -> &[u8] {
        &self.keys[index * self.stride..]
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, time: Ticks) {
        prefetch(self.keys.as_ptr().addr() + self.axis.locate(time).before * self.stride, 2 * self.stride);
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        let groups = self.rotations.heap_bytes() + self.translations.heap_bytes() + self.scales.heap_bytes();
        self.keys.len() + groups + self.curves.heap_bytes()
    }
}

/// A rotation as three coordinates: its stereographic projection from -1.
///
/// Dropping a component loses precision wherever that component nears zero. This map is well conditioned for all
/// `w > -1`, and undoing it takes one division and no square root.
pub(crate) fn project(rotation: Quat) -> [f32; 3] {
    (rotation.xyz() / (1.0 + rotation.w)).to_array()
}

/// [`project`] for a rotation that stands alone, whose sign is free.
pub(crate) fn project_constant(rotation: [f32; 4]) -> [f32; 3] {
    project(Quat::from_array(rotation) * if rotation[3] < 0.0 { -1.0 } else { 1.0 })
}

pub(crate) fn unproject(coordinates: [f32; 3]) -> Quat {
    let point = Vec3::from_array(coordinates);
    let scale = 2.0 / (1.0 + point.length_squared());
    Quat::from_vec4((point * scale).extend(scale - 1.0))
}
