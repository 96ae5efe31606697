use std::ops::Deref;
use std::sync::Arc;

use crate::time::frames_of_take;
use crate::{IntoTicks, Ticks, TrackError};

/// The times of a track's keys: at least one, never decreasing. Clones share their memory.
///
/// Two keys at one time make a jump.
#[derive(Clone, Debug, PartialEq)]
pub struct KeyTimes(Arc<[Ticks]>);

impl KeyTimes {
    /// Checks `times`, and snaps those that are a frame but for rounding.
    ///
    /// A long take in `f32` is snapped as a whole, so it stays evenly spaced at any rate and length.
    pub fn new(times: impl IntoIterator<Item = impl IntoTicks>) -> Result<Self, TrackError> {
        let ticks = |(key, time)| IntoTicks::into_ticks(time).map_err(|error| TrackError::BadTime { key, error });
        let mut rounded = Vec::new();
        let times = times.into_iter().inspect(|time| rounded.extend(time.rounded_seconds()));
        let times: Arc<[Ticks]> = times.enumerate().map(ticks).collect::<Result<_, _>>()?;
        let times = frames_of_take(&rounded).filter(|frames| frames.len() == times.len()).map_or(times, Arc::from);
        match times.array_windows().position(|[before, after]| after < before) {
            Some(before) => Err(TrackError::OutOfOrder { key: before + 1, time: times[before + 1] }),
            None if times.is_empty() => Err(TrackError::Empty),
            None => Ok(Self(times)),
        }
    }

    /// The time of the first key.
    #[inline]
    pub fn start(&self) -> Ticks {
        self[0]
    }

    /// The time of the last key.
    #[inline]
    pub fn end(&self) -> Ticks {
        self[self.len() - 1]
    }
}

impl Deref for KeyTimes {
    type Target = [Ticks];

    #[inline]
    fn deref(&self) -> &[Ticks] {
        &self.0
    }
}
