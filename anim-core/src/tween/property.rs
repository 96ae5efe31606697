use std::fmt;
use std::sync::Arc;

use crate::{Keyable, Playback, Ticks, Track};

/// Samples one track into its field.
type Field<S> = Arc<dyn Fn(Ticks, &mut S) + Send + Sync>;

/// Tracks that animate the fields of your own type `S`. Each field has keys at its own times.
///
/// ```
/// use anim_core::{Interpolation::Linear, PropertyClip, Ticks, Track};
///
/// struct Storm {
///     strength: f32,
/// }
///
/// let strength = Track::through(Linear, [(0.0, 0.0), (2.0, 1.0)])?;
/// let clip = PropertyClip::<Storm>::new("sandstorm").with(strength, |storm, value| storm.strength = value);
/// let mut storm = Storm { strength: 0.0 };
/// clip.sample(Ticks::SECOND, &mut storm);
/// assert_eq!(storm.strength, 0.5);
/// # Ok::<(), anim_core::TrackError>(())
/// ```
pub struct PropertyClip<S> {
    name: String,
    playback: Playback,
    duration: Ticks,
    fields: Vec<Field<S>>,
}

impl<S> PropertyClip<S> {
    /// A clip with no tracks, which plays once.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), playback: Playback::Once, duration: Ticks::ZERO, fields: Vec::new() }
    }

    /// The clip with one more track, whose values `set` stores.
    #[must_use]
    pub fn with<T: Keyable + Send + Sync + 'static>(
        mut self,
        track: Track<T>,
        set: impl Fn(&mut S, T) + Send + Sync + 'static,
    ) -> Self {
        self.duration = self.duration.max(track.times().end());
        self.fields.push(Arc::new(move |time, target| set(target, track.sample(time))));
        self
    }

    /// The clip with another way to end.
    #[must_use]
    pub fn with_playback(self, playback: Playback) -> Self {
        Self { playback, ..self }
    }

    /// Its label.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// From zero to its last key.
    pub fn duration(&self) -> Ticks {
        self.duration
    }

    /// Sets the fields that have tracks to their values `time` after the start, and allocates nothing.
    pub fn sample(&self, time: Ticks, target: &mut S) {
        let (time, length) = (time.count(), self.duration.count());
        let place = match self.playback {
            _ if length == 0 => 0,
            Playback::Once => time.clamp(0, length),
            Playback::Loop if time > 0 => (time - 1) % length + 1,
            Playback::Loop => time.rem_euclid(length),
            Playback::PingPong => length - (time.rem_euclid(2 * length) - length).abs(),
        };
        self.fields.iter().for_each(|field| field(Ticks::new(place), target));
    }
}

// By hand, since a derive would ask the same of `S`.
impl<S> Clone for PropertyClip<S> {
    fn clone(&self) -> Self {
        Self { name: self.name.clone(), fields: self.fields.clone(), ..*self }
    }
}

impl<S> fmt::Debug for PropertyClip<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("PropertyClip");
        fields.field("name", &self.name).field("playback", &self.playback).field("duration", &self.duration);
        fields.finish_non_exhaustive()
    }
}
