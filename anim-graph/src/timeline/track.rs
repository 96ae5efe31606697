use std::sync::Arc;

use anim_core::{Clip, IntoTicks, Marker, Motion, Playback, Ticks, TimeError, Track};

/// One clip on a [`Timeline`](crate::Timeline).
#[derive(Clone, Debug)]
#[must_use]
#[doc(alias = "AnimationTrack")]
pub struct TimelineTrack {
    pub(super) clip: Arc<Clip>,
    pub(super) start: Ticks,
    pub(super) end: Option<Ticks>,
    pub(super) rate: f32,
    pub(super) playback: Playback,
    pub(super) weights: Option<Track<f32>>,
    /// For the timeline to report.
    pub(super) bad_time: Option<TimeError>,
}

/// One pass over a track's clip.
#[derive(Clone, Copy)]
struct Leg {
    /// How much of the clip's time has been played before it.
    played: Ticks,
    from: Ticks,
    to: Ticks,
}

impl Leg {
    fn time_at(self, played: Ticks) -> Ticks {
        let into = (played - self.played).max(Ticks::ZERO);
        if self.from <= self.to { (self.from + into).min(self.to) } else { (self.from - into).max(self.to) }
    }
}

impl TimelineTrack {
    /// `clip`, played once from the timeline's start at weight 1.
    pub fn new(clip: &Arc<Clip>) -> Self {
        let (start, playback) = (Ticks::ZERO, Playback::Once);
        Self { clip: clip.clone(), start, end: None, rate: 1.0, playback, weights: None, bad_time: None }
    }

    /// Starts at this time of the timeline.
    pub fn starting_at(self, time: impl IntoTicks) -> Self {
        let time = time.into_ticks();
        Self { start: time.unwrap_or_default(), bad_time: self.bad_time.or(time.err()), ..self }
    }

    /// Lasts until this time of the timeline, doing `playback` whenever the clip ends before that.
    pub fn until(self, time: impl IntoTicks, playback: Playback) -> Self {
        let time = time.into_ticks();
        Self { end: time.ok(), playback, bad_time: self.bad_time.or(time.err()), ..self }
    }

    /// Plays at this rate, from the clip's end if it is negative.
    #[doc(alias = "setSpeed")]
    pub fn at_rate(self, rate: f32) -> Self {
        Self { rate, ..self }
    }

    /// Takes its weight from a curve over the timeline's time, clamped as a [`Layer`](crate::Layer)'s is.
    pub fn weighted(self, weights: Track<f32>) -> Self {
        Self { weights: Some(weights), ..self }
    }

    /// What it plays.
    pub fn clip(&self) -> &Arc<Clip> {
        &self.clip
    }

    /// When it starts.
    pub fn start(&self) -> Ticks {
        self.start
    }

    /// When it ends.
    pub fn end(&self) -> Ticks {
        self.end.unwrap_or_else(|| self.when(self.clip.duration()))
    }

    /// Its weight curve at `time`, whether or not it is playing then.
    #[inline]
    pub(super) fn weight(&self, time: Ticks) -> f32 {
        self.weights.as_ref().map_or(1.0, |weights| crate::Layer::clamp(weights.sample(time)))
    }

    /// The clip's time at this time of the timeline.
    #[inline]
    pub(super) fn clip_time(&self, time: Ticks) -> Ticks {
        let played = self.played(time);
        self.leg(self.leg_at(played)).time_at(played)
    }

    pub(super) fn leg_count(&self) -> i64 {
        self.leg_at(self.played(self.end())) + 1
    }

    /// Of its own clip, between two times of the timeline at which it plays, the earlier first.
    pub(super) fn motion(&self, from: Ticks, to: Ticks) -> Motion {
        let (from, to) = (self.played(from), self.played(to));
        let legs = (self.leg_at(from)..=self.leg_at(to)).map(|leg| self.leg(leg));
        legs.fold(Motion::NONE, |so_far, leg| so_far.then(self.clip.motion(leg.time_at(from), leg.time_at(to))))
    }

    /// Its clip's markers at each time of the timeline, up to `end`, that they come.
    pub(super) fn markers(&self, end: Ticks) -> impl Iterator<Item = Marker> {
        let legs = if self.clip.cues().is_empty() { 0 } else { self.leg_count() };
        let end = end.min(self.end());
        (0..legs).flat_map(move |number| {
            let leg @ Leg { played, from, to } = self.leg(number);
            let (low, high) = (from.min(to), from.max(to));
            let turns_here = move |time| self.playback == Playback::PingPong && number > 0 && time == leg.from;
            let is_met = move |it: &&Arc<Marker>| match it.is_range() {
                true => it.start < high && low < it.end,
                false => (low..=high).contains(&it.start) && !turns_here(it.start),
            };
            self.clip.markers().filter(is_met).filter_map(move |marker| {
                let when = |time: Ticks| self.when(played + Ticks::new((time.clamp(low, high) - from).count().abs()));
                let (a, b) = (when(marker.start), when(marker.end));
                let (start, stop) = (a.min(b).max(Ticks::ZERO), a.max(b).min(end));
                let is_seen = start < stop || (start == stop && !marker.is_range());
                is_seen.then(|| Marker { start, end: stop, ..Marker::clone(marker) })
            })
        })
    }

    #[inline]
    fn played(&self, time: Ticks) -> Ticks {
        (time - self.start).scaled(self.rate.abs())
    }

    /// The time of the timeline by which this much of the clip's time has been played.
    fn when(&self, played: Ticks) -> Ticks {
        self.start + Ticks::new((played.count() as f64 / f64::from(self.rate.abs()) + 0.5) as i64)
    }

    /// The first leg is the whole clip, and each after it is the loop. A leg has the time at which it ends.
    #[inline]
    fn leg_at(&self, played: Ticks) -> i64 {
        let (beyond, period) = ((played - self.first_length()).count(), self.clip.loop_length().count());
        if beyond <= 0 || period == 0 || self.playback == Playback::Once { 0 } else { (beyond - 1) / period + 1 }
    }

    #[inline]
    fn first_length(&self) -> Ticks {
        if self.rate < 0.0 && self.playback != Playback::Once { self.clip.loop_length() } else { self.clip.duration() }
    }

    #[inline]
    fn leg(&self, number: i64) -> Leg {
        let (end, period) = (self.clip.duration(), self.clip.loop_length());
        let (played, length) = match number {
            0 => (Ticks::ZERO, self.first_length()),
            _ => (self.first_length() + Ticks::new(period.count() * (number - 1)), period),
        };
        let is_reversed = (self.rate < 0.0) != (self.playback == Playback::PingPong && number % 2 == 1);
        if is_reversed {
            Leg { played, from: end, to: end - length }
        } else {
            Leg { played, from: end - length, to: end }
        }
    }
}
