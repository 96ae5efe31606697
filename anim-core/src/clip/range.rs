//! A part of a clip, as a clip of its own.

use std::sync::Arc;

use super::with_track;
use crate::id::Fingerprint;
use crate::{
    Clip, ClipError, Interpolation, IntoTicks, KeyTimes, Keyable, Marker, RawClip, Tangents, Ticks, Track, TrackError,
};

impl Clip {
    /// The part from `start` to `end`, which plays, loops and blends as any clip does. For frames, use
    /// [`Ticks::frames`].
    ///
    /// It keeps the markers within it, its settings and its [name](Self::with_name). It is baked, so make it once and
    /// keep it.
    pub fn range(&self, start: impl IntoTicks, end: impl IntoTicks) -> Result<Arc<Self>, ClipError> {
        let (start, end) = checked(self.name(), self.duration(), start, end)?;
        let raw = self.to_raw_between(start, end).range(start, end)?;
        let id = Fingerprint::default().id(self.keys.id).value(start).value(end).finish();
        self.rebake(id, &raw, self.skeleton().rest())
    }
}

impl RawClip {
    /// The part from `start` to `end`, moved to begin at zero, with the markers within it.
    pub fn range(&self, start: impl IntoTicks, end: impl IntoTicks) -> Result<Self, ClipError> {
        let (start, end) = checked(&self.name, self.end(), start, end)?;
        let mut channels = self.channels.clone();
        for (index, channel) in channels.iter_mut().enumerate() {
            let named = |error| ClipError::Track { clip: self.name.clone(), target: format!("channel {index}"), error };
            with_track!(channel, track => *track = cut(track, start, end).map_err(named)?);
        }
        let is_within = |it: &&Marker| {
            if it.is_range() { it.start < end && start < it.end } else { (start..=end).contains(&it.start) }
        };
        let moved =
            |it: &Marker| Marker { start: it.start.max(start) - start, end: it.end.min(end) - start, ..it.clone() };
        let markers = self.markers.iter().filter(is_within).map(moved).collect();
        let mut settings = self.settings.clone();
        settings.loop_start =
            if (start..end).contains(&settings.loop_start) { settings.loop_start - start } else { Ticks::ZERO };
        Ok(Self { name: self.name.clone(), kind: self.kind, duration: end - start, channels, markers, settings })
    }
}

fn checked(
    clip: &str,
    duration: Ticks,
    start: impl IntoTicks,
    end: impl IntoTicks,
) -> Result<(Ticks, Ticks), ClipError> {
    let (start, end) = (start.into_ticks()?, end.into_ticks()?);
    if Ticks::ZERO <= start && start < end && end <= duration {
        Ok((start, end))
    } else {
        Err(ClipError::Range { clip: clip.into(), start, end, duration })
    }
}

fn cut<T: Keyable>(track: &Track<T>, start: Ticks, end: Ticks) -> Result<Track<T>, TrackError> {
    let times = track.times();
    if times.len() == 1 {
        return Track::constant(track.values()[0]);
    }
    let inside = times.partition_point(|&time| time <= start)..times.partition_point(|&time| time <= end);
    let last = (times[inside.clone()].last() != Some(&end)).then_some(end);
    let kept = [start].into_iter().chain(times[inside.clone()].iter().copied()).chain(last);
    let kept = KeyTimes::new(kept.map(|time| time - start))?;
    if track.interpolation() == Interpolation::Cubic {
        // A spline holds still outside its keys, whatever its outermost tangents say.
        let key = |key: usize| {
            let Tangents { arriving, leaving } = track.tangents()[key];
            let within = |tangent: T, is_within: bool| tangent * f32::from(is_within);
            (
                track.values()[key],
                Tangents { arriving: within(arriving, key > 0), leaving: within(leaving, key + 1 < times.len()) },
            )
        };
        let keys =
            [on_spline(track, start)].into_iter().chain(inside.map(key)).chain(last.map(|end| on_spline(track, end)));
        let (values, tangents) = keys.unzip();
        return Track::cubic(kept, values, tangents);
    }
    let values = [track.sample(start)].into_iter().chain(track.values()[inside].iter().copied());
    let values = values.chain(last.map(|end| track.sample(end))).collect();
    if track.interpolation() == Interpolation::Step { Track::step(kept, values) } else { Track::linear(kept, values) }
}

/// The key that can be put at `time` without changing a cubic track.
fn on_spline<T: Keyable>(track: &Track<T>, time: Ticks) -> (T, Tangents<T>) {
    let (times, values, tangents) = (track.times(), track.values(), track.tangents());
    let next = times.partition_point(|&key| key <= time);
    let (value, slope) = if next == 0 || next == times.len() {
        (values[next.saturating_sub(1)], values[0] * 0.0)
    } else {
        let span = (times[next] - times[next - 1]).seconds();
        let (t, span) = (((time - times[next - 1]).seconds() / span) as f32, span as f32);
        let (from, leaving, arriving) = (values[next - 1], tangents[next - 1].leaving, tangents[next].arriving);
        let (change, s) = (values[next] + from * -1.0, 1.0 - t);
        (
            from + change * (t * t * (3.0 - 2.0 * t)) + (leaving * s + arriving * -t) * (span * s * t),
            change * (6.0 * s * t / span) + leaving * (s * (1.0 - 3.0 * t)) + arriving * (t * (3.0 * t - 2.0)),
        )
    };
    (value, Tangents { arriving: slope, leaving: slope })
}
