use crate::Ticks;
use crate::stored::{Reader, Result, Stored, Writer, ensure};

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

impl Stored for Axis {
    fn write(&self, out: &mut Writer<'_>) {
        let Self { start, span, intervals, is_stepped, unplayed: _, rows_per_tick: _ } = self;
        out.record(|out| out.put(start).put(span).put(intervals).put(is_stepped));
    }

    fn read(input: &mut Reader<'_>) -> Result<Self> {
        input.record(|input| {
            let (start, span): (Ticks, Ticks) = (input.get("start")?, input.get("span")?);
            let (intervals, is_stepped) = (input.get::<u32>("intervals")?, input.get("is_stepped")?);
            if intervals == 0 {
                return Ok(Self::STILL);
            }
            ensure(start + span > start && intervals < 1 << 30, "its rows have no times")?;
            Ok(Self { is_stepped, ..Self::new(start, start + span, intervals) })
        })
    }
}
