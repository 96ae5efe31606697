//! From keys on a file's timeline to the tracks of one clip.

use anim_core::internal::FRAME_GRIDS;
use anim_core::{ClipSettings, IntoTicks, KeyTimes, Keyable, RawClip, Ticks, Track};

use super::Omissions;
use crate::error::{Result, invalid};

/// `seconds` in ticks. If all are frames of one common rate but for being printed with six digits, they become those.
pub(crate) fn key_times(seconds: impl IntoIterator<Item = f64>) -> Result<Vec<Ticks>> {
    let mut times: Vec<_> = seconds.into_iter().map(f64::into_ticks).collect::<Result<_, _>>().map_err(invalid)?;
    let frame = |time: Ticks, grid: i64| Ticks::new((time.count() + grid / 2).div_euclid(grid) * grid);
    let rounding = |time: Ticks| (1e-6 + 5e-6 * time.seconds().abs()).min(5e-4);
    let worst_error = |grid: i64| {
        times.iter().try_fold(0, |worst, &time| {
            let error = frame(time, grid) - time;
            (error.seconds().abs() <= rounding(time)).then_some(error.count().abs().max(worst))
        })
    };
    if let Some((_, grid)) = FRAME_GRIDS.into_iter().filter_map(|grid| Some((worst_error(grid)?, grid))).min() {
        times.iter_mut().for_each(|time| *time = frame(*time, grid));
    }
    Ok(times)
}

/// The part of a file's timeline that one clip plays.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub(crate) start: Ticks,
    pub(crate) end: Ticks,
}

impl Span {
    /// An end before the start is taken to be the start.
    pub(crate) fn new(start: f64, end: f64) -> Result<Self> {
        let times = key_times([start, end])?;
        Ok(Self { start: times[0], end: times[1].max(times[0]) })
    }

    /// A clip with no channels yet. Its times are the file's, so laps after the first skip what is before the start.
    pub(crate) fn clip(self, name: &str, omissions: &Omissions) -> RawClip {
        if self.start < Ticks::ZERO {
            omissions.note("moved clips that start before time zero to start at it", name);
        }
        let loop_start = if self.start < self.end { self.in_clip(self.start) } else { Ticks::ZERO };
        let settings = ClipSettings { loop_start, ..ClipSettings::DEFAULT };
        RawClip { name: name.into(), duration: self.in_clip(self.end), settings, ..RawClip::default() }
    }

    /// The linear track through `values` at `times`, cut to the span.
    pub(crate) fn track<T: Keyable + PartialEq>(self, times: &KeyTimes, values: Vec<T>) -> Result<Track<T>> {
        if let [first, rest @ ..] = &values[..]
            && rest.iter().all(|value| value == first)
        {
            return Track::constant(*first).map_err(invalid);
        }
        let whole = Track::linear(times.clone(), values).map_err(invalid)?;
        if self.start >= Ticks::ZERO && times.start() >= self.start && times.end() <= self.end {
            return Ok(whole);
        }
        let keys = times.iter().copied().zip(whole.values().iter().copied());
        let inner = keys.filter(|&(time, _)| self.start < time && time <= self.end);
        let [first, last] = [self.start, self.end].map(|time| (time, whole.sample(time)));
        let last = times.binary_search(&self.end).is_err().then_some(last);
        let (times, values): (Vec<_>, _) = [first].into_iter().chain(inner).chain(last).unzip();
        let times = KeyTimes::new(times.into_iter().map(|time| self.in_clip(time)));
        times.and_then(|times| Track::linear(times, values)).map_err(invalid)
    }

    fn in_clip(self, time: Ticks) -> Ticks {
        time - self.start.min(Ticks::ZERO)
    }
}
