use std::sync::Arc;

use anim_core::{Clip, ClipSet, IntoTicks, NameError, Playback, Ticks, TimeError};

/// One call of [`play`](super::FadeController::play) or [`fade_to`](super::FadeController::fade_to).
///
/// Exactly one event follows: [`Completed`](crate::EventKind::Completed) or
/// [`Interrupted`](crate::EventKind::Interrupted). Each controller numbers its own requests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Request(pub(super) u32);

impl Request {
    /// Its place among its controller's requests, from 1, for code that cannot hold a `Request`.
    pub const fn number(self) -> u32 {
        self.0
    }
}

/// A clip, or the name of one.
pub trait ClipChoice {
    /// The clip that this stands for, looking among `clips` if it is a name.
    fn choose<'a>(&'a self, clips: &'a ClipSet) -> Result<&'a Arc<Clip>, NameError>;
}

impl ClipChoice for Arc<Clip> {
    fn choose<'a>(&'a self, _: &'a ClipSet) -> Result<&'a Arc<Clip>, NameError> {
        Ok(self)
    }
}

impl ClipChoice for str {
    fn choose<'a>(&'a self, clips: &'a ClipSet) -> Result<&'a Arc<Clip>, NameError> {
        clips.clip(self)
    }
}

impl ClipChoice for String {
    fn choose<'a>(&'a self, clips: &'a ClipSet) -> Result<&'a Arc<Clip>, NameError> {
        clips.clip(self)
    }
}

/// What one request does differently from its clip's [settings](anim_core::ClipSettings).
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct FadeOptions {
    pub(super) duration: Option<Result<Ticks, TimeError>>,
    pub(super) start: Option<Result<Ticks, TimeError>>,
    pub(super) playback: Option<Playback>,
    pub(super) rate: Option<f32>,
    pub(super) is_forced: bool,
    pub(super) restarts: bool,
}

impl FadeOptions {
    /// Nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Fades for this long. Zero or less is a cut.
    pub fn over(self, duration: impl IntoTicks) -> Self {
        Self { duration: Some(duration.into_ticks()), ..self }
    }

    /// Starts the clip at this time.
    pub fn starting_at(self, time: impl IntoTicks) -> Self {
        Self { start: Some(time.into_ticks()), ..self }
    }

    /// Does this at the clip's end. Its `next` clip follows only [`Playback::Once`].
    pub fn playback(self, playback: Playback) -> Self {
        Self { playback: Some(playback), ..self }
    }

    /// Plays the clip at this rate, from its end if the rate is negative.
    pub fn rate(self, rate: f32) -> Self {
        Self { rate: Some(rate), ..self }
    }

    /// Goes ahead even if a blocking clip is playing.
    pub fn forced(self) -> Self {
        Self { is_forced: true, ..self }
    }

    /// Starts the clip again even if it is the one that is playing.
    pub fn restarting(self) -> Self {
        Self { restarts: true, ..self }
    }
}
