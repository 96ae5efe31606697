mod keyable;
mod placement;
mod splines;
mod stored;
mod switch;
mod times;

pub use keyable::Keyable;
pub(crate) use keyable::cosine_and_sinc;
pub use placement::Placement;
pub use splines::Handles;
pub use switch::Switch;
pub use times::KeyTimes;

use crate::{IntoTicks, Ticks, TimeError};

/// Why keys do not make a track.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum TrackError {
    #[error("there are no keys")]
    Empty,
    #[error("key {key}: {error}")]
    BadTime { key: usize, error: TimeError },
    #[error("key {key} at {time} is earlier than the key before it")]
    OutOfOrder { key: usize, time: Ticks },
    #[error("there are {times} key times but {values} values")]
    Length { times: usize, values: usize },
    #[error("there are {times} key times but {tangents} pairs of tangents or handles")]
    Tangents { times: usize, tangents: usize },
    #[error("key {key} is not finite, or is a rotation of zero length")]
    BadValue { key: usize },
}

/// How a track gets from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// Holds each key until the next.
    Step,
    /// At constant speed; rotations slerp along the shorter arc.
    Linear,
    /// Along a Hermite spline; rotations are normalised afterwards.
    Cubic,
}

/// A cubic key's rates of change, per second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tangents<T> {
    /// On the way into the key.
    pub arriving: T,
    /// On the way out of it.
    pub leaving: T,
}

/// An exact keyframe curve, which holds its first and last values outside its keys.
#[derive(Clone, Debug, PartialEq)]
pub struct Track<T> {
    interpolation: Interpolation,
    times: KeyTimes,
    values: Box<[T]>,
    tangents: Box<[Tangents<T>]>,
}

impl<T: Keyable> Track<T> {
    /// A track that holds each value until the next key.
    pub fn step(times: KeyTimes, values: Vec<T>) -> Result<Self, TrackError> {
        Self::new(Interpolation::Step, times, values, Vec::new())
    }

    /// A track that moves at constant speed between keys.
    pub fn linear(times: KeyTimes, values: Vec<T>) -> Result<Self, TrackError> {
        Self::new(Interpolation::Linear, times, values, Vec::new())
    }

    /// A Hermite spline through `values`, with `tangents` for each.
    pub fn cubic(times: KeyTimes, values: Vec<T>, tangents: Vec<Tangents<T>>) -> Result<Self, TrackError> {
        Self::new(Interpolation::Cubic, times, values, tangents)
    }

    /// A track through each `(time, value)`. A cubic one gets the tangents of [`smooth`](Self::smooth).
    pub fn through(
        interpolation: Interpolation,
        keys: impl IntoIterator<Item = (impl IntoTicks, T)>,
    ) -> Result<Self, TrackError> {
        let (times, values): (Vec<_>, _) = keys.into_iter().unzip();
        match interpolation {
            Interpolation::Cubic => Self::smooth(KeyTimes::new(times)?, values),
            _ => Self::new(interpolation, KeyTimes::new(times)?, values, Vec::new()),
        }
    }

    /// A track of one key, at time zero.
    pub fn constant(value: T) -> Result<Self, TrackError> {
        Self::step(KeyTimes::new([Ticks::ZERO])?, vec![value])
    }

    fn new(
        interpolation: Interpolation,
        times: KeyTimes,
        mut values: Vec<T>,
        tangents: Vec<Tangents<T>>,
    ) -> Result<Self, TrackError> {
        let is_cubic = interpolation == Interpolation::Cubic;
        if values.len() != times.len() {
            return Err(TrackError::Length { times: times.len(), values: values.len() });
        }
        if is_cubic && tangents.len() != times.len() {
            return Err(TrackError::Tangents { times: times.len(), tangents: tangents.len() });
        }
        let bad_value = values.iter().position(|value| !value.normalized().is_finite());
        let bad_tangent = tangents.iter().position(|key| !key.arriving.is_finite() || !key.leaving.is_finite());
        if let Some(key) = bad_value.or(bad_tangent) {
            return Err(TrackError::BadValue { key });
        }
        // A spline's shape depends on its keys' lengths, so those are normalised only when sampled.
        if !is_cubic {
            values.iter_mut().for_each(|value| *value = value.normalized());
        }
        Ok(Self { interpolation, times, values: values.into(), tangents: tangents.into() })
    }

    /// How the track gets from one key to the next.
    pub fn interpolation(&self) -> Interpolation {
        self.interpolation
    }

    /// The time of each key.
    pub fn times(&self) -> &KeyTimes {
        &self.times
    }

    /// The value of each key.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// The tangents of each key of a cubic track; empty for the others.
    pub fn tangents(&self) -> &[Tangents<T>] {
        &self.tangents
    }

    /// The value at `time`.
    pub fn sample(&self, time: Ticks) -> T {
        self.sample_with(time, Self::interpolate)
    }

    /// [`sample`](Self::sample), with a linear track's values from `straight(key, from, to, fraction)`.
    #[inline]
    pub(crate) fn sample_with(&self, time: Ticks, straight: impl Fn(usize, T, T, f32) -> T) -> T {
        self.sample_after(self.times.partition_point(|&key| key <= time), time, straight)
    }

    fn interpolate(_key: usize, from: T, to: T, fraction: f32) -> T {
        from.interpolate(to, fraction)
    }

    /// The values at `times`, which must not decrease, in one pass over the keys.
    pub(crate) fn sample_in_order(&self, times: impl Iterator<Item = Ticks>) -> impl Iterator<Item = T> {
        let mut passed = 0;
        times.map(move |time| {
            passed += self.times[passed..].iter().take_while(|&&key| key <= time).count();
            self.sample_after(passed, time, Self::interpolate)
        })
    }

    #[inline]
    fn sample_after(&self, passed: usize, time: Ticks, straight: impl Fn(usize, T, T, f32) -> T) -> T {
        let key = passed.saturating_sub(1);
        let is_between = passed < self.values.len() && self.times[key] < time;
        let fraction = || ((time.count() - self.times[key].count()) as f64 / self.span(key)) as f32;
        match self.interpolation {
            Interpolation::Linear if is_between => straight(key, self.values[key], self.values[passed], fraction()),
            Interpolation::Step | Interpolation::Linear => self.values[key],
            Interpolation::Cubic => {
                let on_spline = is_between.then(|| bezier(self.control_points(key), fraction()).normalized());
                // A spline of rotations can pass through zero, where it has no direction.
                on_spline.filter(|value| value.is_finite()).unwrap_or_else(|| self.values[key].normalized())
            }
        }
    }

    /// In ticks, of which there can be more than a [`Ticks`] holds.
    fn span(&self, key: usize) -> f64 {
        (self.times[key + 1].count() - self.times[key].count()) as f64
    }

    /// The cubic segment that starts at `key`, as a Bézier curve.
    fn control_points(&self, key: usize) -> [T; 4] {
        let third = (self.span(key) / Ticks::SECOND.count() as f64 / 3.0) as f32;
        let (from, to) = (self.values[key], self.values[key + 1]);
        [from, from + self.tangents[key].leaving * third, to + self.tangents[key + 1].arriving * -third, to]
    }

    /// Points whose convex hull contains the whole track.
    pub(crate) fn hull(&self) -> impl Iterator<Item = T> {
        let handles = (1..self.tangents.len()).flat_map(|next| self.control_points(next - 1));
        self.values.iter().copied().chain(handles)
    }

    /// Points whose convex hull contains the track from one time to another.
    pub(crate) fn hull_between(&self, from: Ticks, to: Ticks) -> impl Iterator<Item = T> {
        let [first, end] = [from, to].map(|time| self.times.partition_point(|&key| key <= time));
        let segments = first.max(1)..self.tangents.len().min(end + 1);
        let handles = segments.flat_map(|next| self.control_points(next - 1));
        [self.sample(from), self.sample(to)].into_iter().chain(self.values[first..end].iter().copied()).chain(handles)
    }

    /// The track with `linear` applied to its values and tangents, and then `offset` to its values.
    pub(crate) fn mapped(&self, linear: impl Fn(T) -> T, offset: impl Fn(T) -> T) -> Result<Self, TrackError> {
        let values = self.values.iter().map(|&value| offset(linear(value)));
        let tangents =
            self.tangents.iter().map(|key| Tangents { arriving: linear(key.arriving), leaving: linear(key.leaving) });
        Self::new(self.interpolation, self.times.clone(), values.collect(), tangents.collect())
    }

    /// The heap memory that the track holds, as if it shared none.
    pub(crate) fn heap_bytes(&self) -> usize {
        2 * size_of::<usize>() + size_of_val(&*self.times) + size_of_val(&*self.values) + size_of_val(&*self.tangents)
    }
}

fn bezier<T: Keyable>([a, b, c, d]: [T; 4], t: f32) -> T {
    let s = 1.0 - t;
    a * (s * s * s) + b * (3.0 * s * s * t) + c * (3.0 * s * t * t) + d * (t * t * t)
}
