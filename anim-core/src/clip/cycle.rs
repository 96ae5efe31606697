//! A looping clip's time as a phase, by which clips of different lengths and timings keep in step.

use std::ops::Range;

use crate::{Clip, Marker, Ticks};

/// A time, from the start of the loop, at which the phase is known.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Beat {
    time: f64,
    phase: f64,
}

/// The footfalls of a clip's loop as beats, from the first of its lowest-numbered foot round to that one again.
pub(super) fn beats(clip: &Clip) -> Box<[Beat]> {
    let (start, length) = (clip.settings().loop_start, clip.loop_length().count());
    let in_loop = clip.markers().filter(|marker| marker.start >= start && length > 0);
    let beat = |marker: &Marker| marker.start - start + marker.mid_stance().unwrap_or(Ticks::ZERO);
    let mut falls: Vec<_> =
        in_loop.filter_map(|marker| Some((beat(marker).count().rem_euclid(length), marker.foot()?))).collect();
    falls.sort_unstable();
    falls.dedup_by_key(|(time, _)| *time);
    let Some(first) = (0..falls.len()).min_by_key(|&fall| falls[fall].1) else { return Box::default() };
    falls.rotate_left(first);
    let (origin, leading_foot) = falls[0];
    let mut beats = Vec::new();
    let mut strides = 0.0;
    for stride in falls.chunk_by(|_, (_, foot)| *foot != leading_foot) {
        beats.extend(stride.iter().enumerate().map(|(fall, &(time, _))| Beat {
            time: (if time < origin { time + length } else { time }) as f64,
            phase: strides + fall as f64 / stride.len() as f64,
        }));
        strides += 1.0;
    }
    beats.push(Beat { time: (origin + length) as f64, phase: strides });
    beats.into()
}

/// How a clip's time maps to a phase that grows by 1 with each lap or, by footfalls, with each stride.
#[derive(Clone, Copy, Debug)]
pub struct Cycle<'a> {
    start: Ticks,
    length: f64,
    /// None for a phase that is in proportion to time.
    beats: &'a [Beat],
}

impl<'a> Cycle<'a> {
    /// The loop of `clip`, from phase 0 at the start to 1 at the end, unless it has no length.
    #[inline]
    pub fn by_laps(clip: &Clip) -> Option<Self> {
        let length = clip.loop_length().count() as f64;
        (length > 0.0).then(|| Self { start: clip.settings().loop_start, length, beats: &[] })
    }

    /// The loop of `clip` by its [footfalls](Marker::footfall), if it has any: foot 0 lands at each whole phase, and the
    /// other feet at equal shares between. A footfall that has a [mid-stance](Marker::mid_stance) counts from then.
    #[inline]
    pub fn by_footfalls(clip: &'a Clip) -> Option<Self> {
        Self::by_laps(clip).filter(|_| !clip.beats.is_empty()).map(|cycle| Self { beats: &clip.beats, ..cycle })
    }

    /// The phase at `time`.
    #[inline]
    pub fn phase_at(&self, time: Ticks) -> f64 {
        let time = (time - self.start).count() as f64;
        let time = if self.beats.first().is_some_and(|first| time < first.time) { time + self.length } else { time };
        let [from, to] = self.around(|beat| beat.time <= time);
        from.phase + (time - from.time) * (to.phase - from.phase) / (to.time - from.time)
    }

    /// The time at `phase`, which wraps.
    pub fn time_at(&self, phase: f64) -> Ticks {
        let phase = self.wrapped(phase);
        let [from, to] = self.around(|beat| beat.phase <= phase);
        let time = from.time + (phase - from.phase) * (to.time - from.time) / (to.phase - from.phase);
        self.start + Ticks::new((time + 0.5) as i64 % self.length as i64)
    }

    /// The phases around `phase` over which time runs evenly, relative to it, and the ticks to a whole phase there.
    #[inline]
    pub fn stretch_at(&self, phase: f64) -> (Range<f64>, f64) {
        let phase = self.wrapped(phase);
        let [from, to] = self.around(|beat| beat.phase <= phase);
        (from.phase - phase..to.phase - phase, (to.time - from.time) / (to.phase - from.phase))
    }

    #[inline]
    fn wrapped(&self, phase: f64) -> f64 {
        let strides = self.beats.last().map_or(1.0, |last| last.phase);
        if (0.0..strides).contains(&phase) { phase } else { phase.rem_euclid(strides) }
    }

    #[inline]
    fn around(&self, is_passed: impl Fn(&Beat) -> bool) -> [Beat; 2] {
        if self.beats.is_empty() {
            return [Beat { time: 0.0, phase: 0.0 }, Beat { time: self.length, phase: 1.0 }];
        }
        let next = self.beats.partition_point(is_passed).clamp(1, self.beats.len() - 1);
        [self.beats[next - 1], self.beats[next]]
    }
}
