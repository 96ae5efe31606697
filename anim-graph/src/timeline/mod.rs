mod track;

use std::sync::Arc;

use anim_core::internal::{Fingerprint, Twist, cues_of};
use anim_core::{Channels, Clip, ContentId, Cue, IntoTicks, Motion, PoseKind, Skeleton, Ticks, TimeError};
use smallvec::SmallVec;
pub use track::TimelineTrack;

use crate::playhead::Course;
use crate::{Recorder, Slot};

/// Why tracks do not make a timeline.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the fields")]
#[non_exhaustive]
pub enum TimelineError {
    #[error("a timeline needs at least one track")]
    Empty,
    #[error("a timeline cannot last {duration}")]
    Duration { duration: Ticks },
    #[error("track {track} (`{clip}`) of the timeline: {fault}")]
    Track { track: usize, clip: String, fault: String },
    #[error("the timeline's tracks come to more than {} laps and markers", Timeline::EVENT_LIMIT)]
    TooLong,
    #[error(transparent)]
    Time(#[from] TimeError),
}

/// Clips laid out in time, each with its start, rate and weight curve. Any number of characters can share one.
///
/// The tracks that are playing are averaged by weight, and the rest pose makes up whatever their weights fall short of
/// 1. Tracks of additive clips are then added, in order.
#[derive(Debug)]
pub struct Timeline {
    id: ContentId,
    duration: Ticks,
    tracks: Box<[TimelineTrack]>,
    cues: Box<[Cue]>,
}

impl Timeline {
    /// The most laps and markers, counted each time that they come, in all the tracks of a timeline.
    pub const EVENT_LIMIT: u64 = 1_000_000;

    /// A timeline that lasts until its last track ends.
    pub fn new(tracks: impl IntoIterator<Item = TimelineTrack>) -> Result<Arc<Self>, TimelineError> {
        Self::assemble(tracks.into_iter().collect(), None)
    }

    /// A timeline that lasts for `duration`, whenever its tracks end.
    pub fn lasting(
        duration: impl IntoTicks,
        tracks: impl IntoIterator<Item = TimelineTrack>,
    ) -> Result<Arc<Self>, TimelineError> {
        Self::assemble(tracks.into_iter().collect(), Some(duration.into_ticks()?))
    }

    fn assemble(mut tracks: Box<[TimelineTrack]>, duration: Option<Ticks>) -> Result<Arc<Self>, TimelineError> {
        let skeleton = tracks.first().ok_or(TimelineError::Empty)?.clip.skeleton().id();
        let (mut fingerprint, mut events) = (Fingerprint::default(), 0_u64);
        for (index, track) in tracks.iter_mut().enumerate() {
            let named = |fault| TimelineError::Track { track: index, clip: track.clip.name().into(), fault };
            check(track, skeleton).map_err(named)?;
            track.end = Some(track.end());
            let each_lap = 1 + track.clip.markers().count() as u64;
            events = events.saturating_add(track.leg_count().unsigned_abs().saturating_mul(each_lap));
            fingerprint.id(track.clip.id()).value(track.start).value(track.end()).value(track.rate);
            fingerprint.value([track.playback as u8, u8::from(track.weights.is_some())]);
            track.weights.iter().for_each(|weights| _ = fingerprint.track(weights));
        }
        let duration = duration.unwrap_or(tracks.iter().map(TimelineTrack::end).fold(Ticks::ZERO, Ticks::max));
        if duration < Ticks::ZERO {
            return Err(TimelineError::Duration { duration });
        }
        if events > Self::EVENT_LIMIT {
            return Err(TimelineError::TooLong);
        }
        let markers = tracks.iter().flat_map(|track| {
            let shows = move |time| track.weight(time) > 0.0;
            track
                .markers(duration)
                .filter(move |it| [it.start, it.end, (it.start + it.end).scaled(0.5)].into_iter().any(shows))
        });
        let cues = cues_of(markers);
        Ok(Arc::new(Self { id: fingerprint.value(duration).finish(), duration, tracks, cues }))
    }

    /// Equal for timelines of equal tracks.
    pub fn id(&self) -> ContentId {
        self.id
    }

    /// Its length.
    pub fn duration(&self) -> Ticks {
        self.duration
    }

    /// Its tracks, in the order given.
    pub fn tracks(&self) -> &[TimelineTrack] {
        &self.tracks
    }

    /// Its clips' markers, at the times of the timeline at which they come with any weight.
    pub fn cues(&self) -> &[Cue] {
        &self.cues
    }

    /// The weight of each track at `time`, before any averaging. A track has its end only if the timeline ends there.
    #[inline]
    pub fn weights(&self, time: Ticks) -> impl Iterator<Item = f32> {
        self.tracks.iter().map(move |track| {
            let is_on = track.start <= time && (time < track.end() || (time == track.end() && time == self.duration));
            if is_on { track.weight(time) } else { 0.0 }
        })
    }

    pub(crate) fn skeleton(&self) -> &Arc<Skeleton> {
        self.tracks[0].clip.skeleton()
    }

    pub(crate) fn channels(&self) -> Channels {
        self.tracks.iter().map(|track| track.clip.channels()).collect()
    }

    pub(crate) fn record<'a>(&'a self, time: Ticks, plan: &mut Recorder<'a, '_>) -> Slot {
        let playing: SmallVec<[_; 16]> = self.tracks.iter().zip(self.weights(time)).filter(|it| it.1 > 0.0).collect();
        let of_kind = |kind| playing.iter().filter(move |(track, _)| track.clip.kind() == kind);
        let shortfall = 1.0 - of_kind(PoseKind::Whole).map(|(_, weight)| weight).sum::<f32>();
        let sample =
            |track: &'a TimelineTrack, plan: &mut Recorder<'a, '_>| plan.sample(&track.clip, track.clip_time(time));
        let rest = |plan: &mut Recorder<'a, '_>| plan.clear(self.skeleton(), PoseKind::Whole);
        // Curves that cross are meant to sum to 1, whatever rounding makes of them.
        let at_rest = Some((None, shortfall)).filter(|_| shortfall > 1e-6);
        let sources = of_kind(PoseKind::Whole).map(|&(track, weight)| (Some(track), weight)).chain(at_rest);
        let base = plan.average(sources, |track, plan| match track {
            Some(track) => sample(track, plan),
            None => rest(plan),
        });
        let base = base.unwrap_or_else(|| rest(plan));
        of_kind(PoseKind::Additive).fold(base, |base, &(track, weight)| {
            let delta = sample(track, plan);
            plan.add(base, delta, weight, None)
        })
    }
}

fn check(track: &TimelineTrack, skeleton: ContentId) -> Result<(), String> {
    track.bad_time.map_or(Ok(()), |error| Err(error.to_string()))?;
    if track.clip.skeleton().id() != skeleton {
        Err("its clip is for another skeleton than the first track's".into())
    } else if !(1e-6..=1e6).contains(&track.rate.abs()) {
        Err(format!("its rate of {} must be between 1e-6 and 1e6, forwards or backwards", track.rate))
    } else if track.end() < track.start || (track.end == Some(track.start) && track.clip.duration() > Ticks::ZERO) {
        Err(format!("it must end after its start at {}, but ends at {}", track.start, track.end()))
    } else {
        Ok(())
    }
}

impl Course for Timeline {
    fn duration(&self) -> Ticks {
        self.duration
    }

    fn loop_start(&self) -> Ticks {
        Ticks::ZERO
    }

    fn cues(&self) -> &[Cue] {
        &self.cues
    }

    fn travels(&self) -> bool {
        self.tracks.iter().map(|track| &*track.clip).any(Clip::travels)
    }

    fn motion(&self, from: Ticks, to: Ticks) -> Motion {
        if to < from {
            return self.motion(to, from).inverse();
        }
        let edges = self.tracks.iter().flat_map(|track| [track.start, track.end()]);
        let (mut motion, mut now) = (Motion::NONE, from);
        while now < to {
            let next = edges.clone().filter(|&edge| edge > now).fold(to, Ticks::min);
            let playing = self.tracks.iter().zip(self.weights(now + Ticks::new((next - now).count() / 2)));
            let (mut sum, mut total) = (Twist::default(), 0.0);
            for (track, weight) in
                playing.filter(|(track, weight)| *weight > 0.0 && track.clip.kind() == PoseKind::Whole)
            {
                (sum, total) = (sum + Twist::from(track.motion(now, next)) * weight, total + weight);
            }
            (motion, now) = (motion.then((sum * total.max(1.0).recip()).into()), next);
        }
        motion
    }
}
