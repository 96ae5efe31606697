mod frames;

use std::fmt;
use std::ops::{Add, Neg, Sub};
use std::time::Duration;

pub(crate) use frames::frames_of_take;
pub use frames::{FRAME_GRIDS, evenly_to};

/// A time or a span of time, counted in 705,600,000ths of a second.
///
/// A frame at any common rate is a whole number of ticks, so a clock made of them never drifts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, bytemuck::NoUninit)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(from = "i64", into = "i64"))]
#[repr(transparent)]
pub struct Ticks(i64);

/// A number of seconds that no clock can hold.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("{} s is not a usable time: it must be finite and within ±{} s", crate::internal::brief(.seconds), Ticks::MAX.seconds())]
#[non_exhaustive]
pub struct TimeError {
    /// The time that was refused.
    pub seconds: f64,
}

impl Ticks {
    /// No time.
    pub const ZERO: Self = Self(0);
    /// One second.
    pub const SECOND: Self = Self(705_600_000);
    /// The longest time, about 63 years. Arithmetic saturates at it.
    pub const MAX: Self = Self(2_000_000_000 * Self::SECOND.0);

    /// `count` ticks, clamped to ±[`MAX`](Self::MAX).
    #[inline]
    pub fn new(count: i64) -> Self {
        Self(count.clamp(-Self::MAX.0, Self::MAX.0))
    }

    /// `count` frames at `rate` frames a second, rounded towards zero if the rate is an unusual one.
    ///
    /// # Panics
    /// If `rate` is zero.
    pub const fn frames(count: i32, rate: u32) -> Self {
        let ticks = count as i64 * Self::SECOND.0 / rate as i64;
        if ticks.abs() <= Self::MAX.0 { Self(ticks) } else { Self(Self::MAX.0 * ticks.signum()) }
    }

    /// The number of ticks.
    #[inline]
    pub const fn count(self) -> i64 {
        self.0
    }

    /// This time in seconds.
    #[inline]
    pub fn seconds(self) -> f64 {
        self.0 as f64 / Self::SECOND.0 as f64
    }

    /// This span multiplied by `factor`, to the nearest tick.
    #[inline]
    pub fn scaled(self, factor: f32) -> Self {
        if factor == 1.0 { self } else { Self::new(round(self.0 as f64 * f64::from(factor))) }
    }
}

/// `f64::round` is a library call on baseline x86-64.
#[inline]
fn round(value: f64) -> i64 {
    (value + 0.5_f64.copysign(value)) as i64
}

/// Anything that says how long: seconds as `f32` or `f64`, a [`Duration`], or [`Ticks`].
pub trait IntoTicks {
    /// The time in ticks. An `f32` that is a whole number of frames but for rounding gives exactly those frames.
    ///
    /// That holds for an hour at 24, 25, 30, 48, 50, 60, 90, 100, 120 and 240 Hz. An `f32` can no longer tell a frame
    /// from another rate's after about 30 minutes at 144 Hz, or 15 seconds at an NTSC rate.
    fn into_ticks(self) -> Result<Ticks, TimeError>;

    /// The time in seconds if it is an `f32`, whose rounding [`KeyTimes`](crate::KeyTimes) undoes over a whole take.
    #[doc(hidden)]
    fn rounded_seconds(&self) -> Option<f32> {
        None
    }
}

impl IntoTicks for Ticks {
    #[inline]
    fn into_ticks(self) -> Result<Ticks, TimeError> {
        Ok(self)
    }
}

impl IntoTicks for f64 {
    #[inline]
    fn into_ticks(self) -> Result<Ticks, TimeError> {
        if self.abs() <= Ticks::MAX.seconds() {
            Ok(Ticks(round(self * Ticks::SECOND.0 as f64)))
        } else {
            Err(TimeError { seconds: self })
        }
    }
}

impl IntoTicks for f32 {
    #[inline]
    fn into_ticks(self) -> Result<Ticks, TimeError> {
        Ok(frames::snapped(self, f64::from(self).into_ticks()?))
    }

    fn rounded_seconds(&self) -> Option<f32> {
        Some(*self)
    }
}

impl IntoTicks for Duration {
    #[inline]
    fn into_ticks(self) -> Result<Ticks, TimeError> {
        self.as_secs_f64().into_ticks()
    }
}

impl From<i64> for Ticks {
    fn from(count: i64) -> Self {
        Self::new(count)
    }
}

impl From<Ticks> for i64 {
    fn from(time: Ticks) -> Self {
        time.0
    }
}

impl Add for Ticks {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.0 + other.0)
    }
}

impl Sub for Ticks {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.0 - other.0)
    }
}

impl Neg for Ticks {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl fmt::Display for Ticks {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.seconds() as f32).fmt(formatter)?;
        formatter.write_str(" s")
    }
}
