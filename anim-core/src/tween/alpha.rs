use super::slope::Progress;
use super::{Slope, TweenError, length};
use crate::{IntoTicks, Ticks, TimeError};

/// An [`Alpha`] as its author describes it, in seconds: a delay, and then cycles of rise, hold, fall and rest.
///
/// By default it rises for one second, once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RawAlpha {
    /// Before the first cycle.
    pub delay: f64,
    /// From 0 to 1. With none, it starts at 1.
    pub rise: Option<Slope>,
    /// At 1.
    pub hold: f64,
    /// From 1 to 0. With none, it stays at 1 to the end of the cycle.
    pub fall: Option<Slope>,
    /// Where the fall left it.
    pub rest: f64,
    /// How many cycles there are.
    pub repeat: Repeat,
}

impl Default for RawAlpha {
    fn default() -> Self {
        Self { delay: 0.0, rise: Some(Slope::even(1.0)), hold: 0.0, fall: None, rest: 0.0, repeat: Repeat::Times(1) }
    }
}

/// How many cycles an [`Alpha`] runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "named as what they mean")]
pub enum Repeat {
    Times(u32),
    Forever,
}

/// A clock that gives a value from 0 to 1: the timing of a [`Tween`](crate::Tween), or of anything else.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Alpha {
    /// In ticks, as are the next five, and never past `end`.
    time: i64,
    /// When the cycle that `time` is in began, or the first will. Kept so that a step needs no division.
    lap: i64,
    delay: i64,
    end: i64,
    period: i64,
    /// How long into a cycle the fall begins.
    held: i64,
    /// The rise and the fall.
    slopes: [Progress; 2],
    start_value: f32,
    end_value: f32,
}

impl Alpha {
    /// Checks `raw`. The clock starts at zero.
    pub fn new(raw: RawAlpha) -> Result<Self, TweenError> {
        let (risen, rise) = Progress::new("rise", raw.rise, |value| value)?;
        let (falling, fall) = Progress::new("fall", raw.fall, |value| 1.0 - value)?;
        let held = risen + length("hold", raw.hold)?;
        let period = held + falling + length("rest", raw.rest)?;
        let delay = length("delay", raw.delay)?;
        let end = match raw.repeat {
            Repeat::Times(0) => return Err(TweenError::NoCycles),
            Repeat::Times(cycles) => delay + Ticks::new(period.count().saturating_mul(cycles.into())),
            Repeat::Forever if period == Ticks::ZERO => delay,
            Repeat::Forever => Ticks::MAX,
        };
        let held = if raw.fall.is_some() { held } else { period };
        let [delay, end, period, held] = [delay, end, period, held].map(Ticks::count);
        let [start_value, end_value] = [raw.rise.is_none(), raw.fall.is_none()].map(f32::from);
        Ok(Self { time: 0, lap: delay, delay, end, period, held, slopes: [rise, fall], start_value, end_value })
    }

    /// From 0 to 1 at constant speed, once.
    pub fn rising(duration: impl IntoTicks) -> Result<Self, TweenError> {
        let seconds = duration.into_ticks()?.seconds();
        Self::new(RawAlpha { rise: Some(Slope::even(seconds)), ..RawAlpha::default() })
    }

    /// Moves the clock by `step`, which may be negative, and gives the value there.
    #[inline(always)]
    pub fn advance(&mut self, step: impl IntoTicks) -> Result<f32, TimeError> {
        self.seek(self.time + step.into_ticks()?.count());
        Ok(self.value())
    }

    #[inline(always)]
    fn seek(&mut self, time: i64) {
        self.time = time.max(0).min(self.end);
        if !(0..self.period).contains(&(self.time - self.lap)) {
            self.lap = self.delay + (self.time - self.delay).max(0) / self.period.max(1) * self.period;
        }
    }

    /// The value now.
    #[inline(always)]
    pub fn value(&self) -> f32 {
        let elapsed = self.time - self.lap;
        if self.is_finished() {
            return self.end_value;
        } else if elapsed < 0 {
            return self.start_value;
        }
        // No branch: among many clocks, whether the next is rising or falling cannot be predicted.
        let is_falling = elapsed >= self.held;
        let done = self.slopes[usize::from(is_falling)].after(elapsed - self.held * i64::from(is_falling));
        (f32::from(is_falling) - done).abs()
    }

    /// The value once it has finished: 0 if it has a fall, and otherwise 1.
    pub fn end_value(&self) -> f32 {
        self.end_value
    }

    /// The time on its clock, the delay included.
    pub fn time(&self) -> Ticks {
        Ticks::new(self.time)
    }

    /// Sets its clock, within zero and the [total duration](Self::total_duration).
    pub fn set_time(&mut self, time: impl IntoTicks) -> Result<(), TimeError> {
        self.seek(time.into_ticks()?.count());
        Ok(())
    }

    /// Goes back to before the delay.
    pub fn reset(&mut self) {
        self.seek(0);
    }

    /// Whether its last cycle is over.
    #[inline]
    pub fn is_finished(&self) -> bool {
        self.time >= self.end
    }

    /// How long all its cycles take, or `None` if they never end.
    pub fn duration(&self) -> Option<Ticks> {
        self.total_duration().map(|total| total - Ticks::new(self.delay))
    }

    /// The delay and the [`duration`](Self::duration).
    pub fn total_duration(&self) -> Option<Ticks> {
        Some(Ticks::new(self.end)).filter(|&end| end < Ticks::MAX)
    }
}
