use anim_core::Ticks;

use crate::GraphError;

pub(crate) const RATE_LIMIT: f32 = 1e6;

/// A time in 2⁻³² ticks. A rate times a step is a whole number of these, so however time is cut, a clock agrees.
pub(crate) type Fine = i128;

const FRACTION_BITS: u32 = 32;

#[inline]
pub(crate) fn fine(time: Ticks) -> Fine {
    Fine::from(time.count()) << FRACTION_BITS
}

#[inline]
pub(crate) fn whole_ticks(position: Fine) -> Ticks {
    Ticks::new((position >> FRACTION_BITS) as i64)
}

/// How fast a clock runs, as a multiple of the time that it is given.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(try_from = "f32", into = "f32"))]
pub(crate) struct Rate(f32);

impl Rate {
    pub(crate) const ZERO: Self = Self(0.0);
    pub(crate) const ONE: Self = Self(1.0);

    #[inline]
    pub(crate) fn is_paused(self) -> bool {
        self.0.abs() < 1.0 / (1_u64 << FRACTION_BITS) as f32
    }

    /// The distance covered in one tick.
    #[inline]
    pub(crate) fn per_tick(self) -> Fine {
        ((self.0 * (1_u64 << FRACTION_BITS) as f32) as i64).into()
    }

    /// `step` at this rate. `spare` carries the fraction of a tick from one step to the next.
    pub(crate) fn apply(self, step: Ticks, spare: &mut u32) -> Ticks {
        let scaled = self.per_tick() * Fine::from(step.count()) + Fine::from(*spare);
        *spare = scaled as u32;
        Ticks::new((scaled >> FRACTION_BITS).try_into().unwrap_or(i64::MAX))
    }

    /// The time that [`apply`](Self::apply) turns into `scaled`.
    pub(crate) fn undo(self, scaled: Ticks) -> Ticks {
        self.ticks_to_cover(fine(scaled))
    }

    /// The first whole tick by which `distance` is covered, in either direction.
    pub(crate) fn ticks_to_cover(self, distance: Fine) -> Ticks {
        let distance = distance.max(0) as u128;
        // A constant divisor is a shift, where any other takes as long as the rest of an event.
        let ticks = if self == Self::ONE {
            distance.div_ceil(1 << FRACTION_BITS)
        } else {
            distance.div_ceil(self.per_tick().unsigned_abs().max(1))
        };
        Ticks::new(ticks.try_into().unwrap_or(i64::MAX))
    }
}

impl TryFrom<f32> for Rate {
    type Error = GraphError;

    fn try_from(rate: f32) -> Result<Self, GraphError> {
        if rate.abs() <= RATE_LIMIT { Ok(Self(rate)) } else { Err(GraphError::Rate { rate }) }
    }
}

impl std::ops::Neg for Rate {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl std::hash::Hash for Rate {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u32(self.0.to_bits());
    }
}

impl From<Rate> for f32 {
    fn from(rate: Rate) -> Self {
        rate.0
    }
}

/// A time and the rate at which it runs.
#[derive(Clone, Copy, Debug, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Clock {
    time: Ticks,
    fraction: u32,
    pub(crate) rate: Rate,
}

impl Clock {
    pub(crate) const START: Self = Self { time: Ticks::ZERO, fraction: 0, rate: Rate::ONE };

    #[inline]
    pub(crate) fn position(&self) -> Fine {
        fine(self.time) | Fine::from(self.fraction)
    }

    #[inline]
    pub(crate) fn set_position(&mut self, position: Fine) {
        (self.time, self.fraction) = (whole_ticks(position), position as u32);
    }

    /// Moves by `time` at its rate, to wherever that leads.
    pub(crate) fn shift(&mut self, time: Ticks) {
        self.set_position(self.position() + self.rate.per_tick() * Fine::from(time.count()));
    }

    /// The clock once `step` has passed, unless that is beyond what it can hold.
    #[inline(always)]
    pub(crate) fn after(self, step: Ticks) -> Option<Self> {
        if self.rate == Rate::ONE {
            return Some(Self { time: self.time + step, ..self });
        }
        let position = self.position() + self.rate.per_tick() * Fine::from(step.count());
        let time = Ticks::new((position >> FRACTION_BITS).try_into().ok()?);
        Some(Self { time, fraction: position as u32, ..self })
    }

    #[inline]
    pub(crate) fn whole_ticks(&self) -> Ticks {
        self.time
    }

    /// The time, within a span that starts at zero.
    #[inline]
    pub(crate) fn time_within(&self, length: Ticks) -> Ticks {
        self.time.max(Ticks::ZERO).min(length)
    }
}
