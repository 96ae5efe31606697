use super::{TweenError, length};
use crate::Ticks;

/// The rise or the fall of an [`Alpha`](crate::Alpha).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slope {
    /// How long it takes, its ramp included.
    pub seconds: f64,
    /// How its speed changes.
    pub ramp: Ramp,
}

impl Slope {
    /// At constant speed.
    pub const fn even(seconds: f64) -> Self {
        Self { seconds, ramp: Ramp::None }
    }
}

/// How the speed of a [`Slope`] changes. A ramp that takes no time is no ramp.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Ramp {
    /// It does not.
    None,
    /// The slope is two straight lines.
    Straight {
        /// How long the first takes.
        seconds: f64,
        /// The value that the first reaches, clamped to 0 to 1.
        to: f32,
    },
    /// The slope accelerates evenly from rest, and slows to rest in the same way.
    Smooth {
        /// How long each of those takes, which is cut to half of the slope.
        seconds: f64,
    },
}

/// How much of a slope is done, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Progress {
    /// 1 for a slope of no length, and otherwise 0.
    head_start: f32,
    per_tick: f32,
    shape: Shape,
}

/// A ramp, in shares of its slope.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Even,
    Straight { ramp: f32, done: f32 },
    Smooth { ramp: f32 },
}

impl Progress {
    /// The slope's length too. `done_at` says how much of it is done at a value.
    pub(super) fn new(
        phase: &'static str,
        slope: Option<Slope>,
        done_at: fn(f32) -> f32,
    ) -> Result<(Ticks, Self), TweenError> {
        let Slope { seconds, ramp } = slope.unwrap_or(Slope::even(0.0));
        let whole = length(phase, seconds)?;
        let ticks = whole.count().max(1) as f64;
        let share = |seconds| length("ramp", seconds).map(|ramp| (ramp.count() as f64 / ticks) as f32);
        let shape = match ramp {
            Ramp::Straight { to, .. } if !to.is_finite() => return Err(TweenError::NotFinite),
            Ramp::Straight { seconds: ramp, .. } if share(ramp)? > 1.0 => {
                return Err(TweenError::LongRamp { phase, ramp, seconds });
            }
            Ramp::Straight { seconds, to } if share(seconds)? > 0.0 => {
                Shape::Straight { ramp: share(seconds)?, done: done_at(to.clamp(0.0, 1.0)) }
            }
            Ramp::Smooth { seconds } if share(seconds)? > 0.0 => Shape::Smooth { ramp: share(seconds)?.min(0.5) },
            _ => Shape::Even,
        };
        // Rounded up, so that the slope is wholly done at its end.
        Ok((
            whole,
            Self { head_start: f32::from(whole == Ticks::ZERO), per_tick: (ticks.recip() as f32).next_up(), shape },
        ))
    }

    #[inline(always)]
    pub(super) fn after(&self, ticks: i64) -> f32 {
        let time = self.head_start + ticks as f32 * self.per_tick;
        let time = if time < 1.0 { time } else { 1.0 };
        if matches!(self.shape, Shape::Even) { time } else { self.shape.done_at(time) }
    }
}

impl Shape {
    fn done_at(self, time: f32) -> f32 {
        match self {
            Self::Even => time,
            _ if time == 1.0 => 1.0,
            Self::Straight { ramp, done } if time < ramp => done * time / ramp,
            Self::Straight { ramp, done } => 1.0 - (1.0 - done) * (1.0 - time) / (1.0 - ramp),
            Self::Smooth { ramp } => {
                let from_rest =
                    |time: f32| if time < ramp { time * time / (2.0 * ramp) } else { time - ramp / 2.0 } / (1.0 - ramp);
                if time < 0.5 { from_rest(time) } else { 1.0 - from_rest(1.0 - time) }
            }
        }
    }
}
