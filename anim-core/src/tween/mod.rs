//! Animation of single values, with no skeleton or graph.

mod alpha;
mod easing;
mod property;
mod slope;

use std::sync::Arc;

pub use alpha::{Alpha, RawAlpha, Repeat};
pub use easing::{Ease, Easing};
pub use property::PropertyClip;
pub use slope::{Ramp, Slope};

use crate::{Interpolation, IntoTicks, Keyable, Ticks, TimeError, Track};

/// Why a [`Tween`] or an [`Alpha`] cannot be made.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum TweenError {
    #[error("the {phase} takes {} s, but it must take from 0 to {} s", crate::internal::brief(.seconds), Ticks::MAX.seconds())]
    Length { phase: &'static str, seconds: f64 },
    #[error("the ramp takes {} s, but it is part of a {phase} of only {seconds} s", crate::internal::brief(.ramp))]
    LongRamp { phase: &'static str, ramp: f64, seconds: f64 },
    #[error("there must be at least one cycle")]
    NoCycles,
    #[error("a value to move from or to is not finite, or is a rotation of zero length")]
    NotFinite,
    #[error(transparent)]
    Time(#[from] TimeError),
}

/// A value that moves as an [`Alpha`] runs: a position, rotation, scale, colour, opacity, brightness or
/// [`Switch`](crate::Switch).
///
/// ```
/// use anim_core::glam::Vec3;
/// use anim_core::{Alpha, Ease, Easing, Tween};
///
/// let mut door = Tween::new(Vec3::ZERO, 2.0 * Vec3::Y, Alpha::rising(1.0)?)?.eased(Easing::Out(Ease::Quad));
/// assert!(door.advance(0.5)?.abs_diff_eq(1.5 * Vec3::Y, 1e-6));
/// # Ok::<(), anim_core::TweenError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tween<T> {
    alpha: Alpha,
    easing: Easing,
    path: Path<T>,
}

#[derive(Clone, Debug)]
enum Path<T> {
    Between { from: T, velocity: T, to: T },
    Along(Arc<Route<T>>),
}

#[derive(Debug)]
struct Route<T> {
    track: Track<T>,
    /// From each key to the next, if the track is linear.
    velocities: Box<[T]>,
}

impl<T: Keyable> Tween<T> {
    /// A tween that is at `from` when `alpha` is 0, and exactly at `to` when it is 1. It allocates nothing.
    pub fn new(from: T, to: T, alpha: Alpha) -> Result<Self, TweenError> {
        let (from, to) = (from.normalized(), to.normalized());
        let velocity = from.velocity_to(to);
        if ![from, velocity, to].into_iter().all(T::is_finite) {
            return Err(TweenError::NotFinite);
        }
        Ok(Self { alpha, easing: Easing::Linear, path: Path::Between { from, velocity, to } })
    }

    /// A tween that is at the first key of `track` when `alpha` is 0, and at the last when it is 1. An easing that
    /// overshoots stops at those. Clones share the track.
    pub fn along(track: Track<T>, alpha: Alpha) -> Self {
        let straight = if track.interpolation() == Interpolation::Linear { track.values() } else { &[] };
        let velocities = straight.array_windows().map(|&[from, to]| from.velocity_to(to)).collect();
        Self { alpha, easing: Easing::Linear, path: Path::Along(Arc::new(Route { track, velocities })) }
    }

    /// The tween with `easing` between its alpha and its value.
    #[must_use]
    pub fn eased(self, easing: Easing) -> Self {
        Self { easing, ..self }
    }

    /// Moves its clock by `step`, which may be negative, and gives the value there.
    #[inline(always)]
    pub fn advance(&mut self, step: impl IntoTicks) -> Result<T, TimeError> {
        let alpha = self.alpha.advance(step)?;
        Ok(self.at(alpha))
    }

    /// The value now.
    #[inline]
    pub fn value(&self) -> T {
        self.at(self.alpha.value())
    }

    /// The value at any `alpha` from 0 to 1, so that one clock can drive many tweens.
    #[inline(always)]
    pub fn at(&self, alpha: f32) -> T {
        let fraction = self.easing.apply(alpha);
        match &self.path {
            Path::Between { to, .. } if fraction == 1.0 => *to,
            Path::Between { from, velocity, .. } => from.moved(*velocity, fraction),
            Path::Along(route) => route.at(fraction),
        }
    }

    /// Whether its alpha has finished.
    #[inline]
    pub fn is_finished(&self) -> bool {
        self.alpha.is_finished()
    }

    /// Its clock.
    pub fn alpha(&self) -> &Alpha {
        &self.alpha
    }

    /// Its clock, to reset, set or replace.
    pub fn alpha_mut(&mut self) -> &mut Alpha {
        &mut self.alpha
    }
}

impl<T: Keyable> Route<T> {
    fn at(&self, fraction: f32) -> T {
        let (start, end) = (self.track.times().start(), self.track.times().end());
        let time = start + (end - start).scaled(fraction);
        self.track.sample_with(time, |key, from, _, fraction| from.moved(self.velocities[key], fraction))
    }
}

fn length(phase: &'static str, seconds: f64) -> Result<Ticks, TweenError> {
    seconds.into_ticks().ok().filter(|&ticks| ticks >= Ticks::ZERO).ok_or(TweenError::Length { phase, seconds })
}
