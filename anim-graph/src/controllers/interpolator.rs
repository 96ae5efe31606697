use std::hash::{Hash, Hasher};
use std::sync::Arc;

use anim_core::{Channels, Clip, IntoTicks, Ticks};

use crate::clock::{Clock, Fine, fine};
use crate::controller::Permit;
use crate::playhead::{LOOP_LIMIT, Playhead, Progress};
use crate::{
    Clocked, Controller, Duplicate, Graph, GraphError, Handle, Inputs, Playback, Recorder, Signature, Slot, Step,
    Unwired, WiringError,
};

/// Plays one clip.
///
/// Its clip is changed through [`Graph::set_clip`], which checks it. It cannot be overwritten with a copy of another:
///
/// ```compile_fail,E0599
/// fn overwrite(mine: &mut anim_graph::InterpolatorController, other: &anim_graph::InterpolatorController) {
///     anim_graph::InterpolatorController::clone_from(mine, other);
/// }
/// ```
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct InterpolatorController {
    #[cfg_attr(feature = "serde", serde(with = "crate::saving::asset"))]
    clip: Arc<Clip>,
    clock: Clock,
    playback: Playback,
    progress: Progress,
}

impl InterpolatorController {
    /// The most loops of one clip that one step reports in full. See [`EventKind::LoopsSkipped`](crate::EventKind).
    pub const LOOP_LIMIT: u32 = LOOP_LIMIT;

    /// Plays `clip` from its start, at rate 1.
    pub fn new(clip: &Arc<Clip>, playback: Playback) -> Unwired<Self> {
        Unwired::leaf(Self { clip: clip.clone(), clock: Clock::START, playback, progress: Progress::Fresh })
    }

    /// Plays `clip` over and over.
    pub fn looping(clip: &Arc<Clip>) -> Unwired<Self> {
        Self::new(clip, Playback::Loop)
    }

    /// Plays `clip` to its end, and holds the last frame.
    pub fn once(clip: &Arc<Clip>) -> Unwired<Self> {
        Self::new(clip, Playback::Once)
    }

    /// What it plays. [`Graph::set_clip`] changes it.
    pub fn clip(&self) -> &Arc<Clip> {
        &self.clip
    }

    /// What it does at the clip's end.
    pub fn playback(&self) -> Playback {
        self.playback
    }

    /// Sets what it does at the clip's end.
    pub fn set_playback(&mut self, playback: Playback) {
        self.playback = playback;
    }

    /// Whether it plays once and has reported its end.
    pub fn is_finished(&self) -> bool {
        self.playback == Playback::Once && self.progress == Progress::Finished
    }

    /// Where it is in the clip.
    #[inline]
    #[doc(alias = "currentTime")]
    pub fn time(&self) -> Ticks {
        self.clock.time_within(self.clip.duration())
    }

    /// Jumps to `time`, which wraps if the clip loops and is clamped otherwise.
    ///
    /// Nothing fires for the jump. A marker at exactly `time` fires in the next step. Setting the time that
    /// it already has changes nothing.
    #[inline]
    #[doc(alias = "setTime")]
    pub fn set_time(&mut self, time: impl IntoTicks) -> Result<(), GraphError> {
        self.seek(time.into_ticks()?);
        Ok(())
    }

    /// How fast it plays.
    pub fn rate(&self) -> f32 {
        self.clock.rate.into()
    }

    /// Sets how fast it plays: 0 pauses it, and a negative rate plays it backwards.
    #[doc(alias = "setRate")]
    pub fn set_rate(&mut self, rate: f32) -> Result<(), GraphError> {
        rate.try_into().map(|rate| self.clock.rate = rate)
    }

    #[inline]
    pub(crate) fn is_paused(&self) -> bool {
        self.clock.rate.is_paused()
    }

    fn playhead(&self) -> Playhead<'_> {
        Playhead::new(&self.clip, self.playback, self.clock, self.progress)
    }

    /// Runs for `step` if that meets no marker and no end, which is most steps, and says whether it moved.
    #[inline(always)]
    pub(crate) fn glide(&mut self, step: Ticks) -> Option<bool> {
        let (length, cues) = (self.clip.duration(), self.clip.cues());
        let moved = self.clock.after(step)?;
        let (from, to) = (self.clock.whole_ticks(), moved.whole_ticks());
        let (low, high) = (from.min(to), from.max(to));
        if low <= Ticks::ZERO || high >= length {
            return self.playhead().is_parked().then_some(false);
        }
        if !cues.is_empty() {
            let is_clear = cues.get(cues.partition_point(|cue| cue.time < low)).is_none_or(|cue| cue.time > high);
            if !is_clear || self.progress != Progress::Running {
                return None;
            }
        }
        if self.is_paused() {
            return Some(false);
        }
        (self.clock, self.progress) = (moved, Progress::Running);
        Some(true)
    }

    /// Takes back a [`glide`](Self::glide) that moved.
    pub(crate) fn unglide(&mut self, step: Ticks) {
        self.clock.set_position(self.clock.position() - self.clock.rate.per_tick() * Fine::from(step.count()));
    }
}

impl Graph {
    /// Has an interpolator play another clip from its start. Its rate stays.
    #[doc(alias = "setAnimation")]
    pub fn set_clip(
        &mut self,
        handle: Handle<InterpolatorController>,
        clip: &Arc<Clip>,
        playback: Playback,
    ) -> Result<(), GraphError> {
        let mut new = InterpolatorController::new(clip, playback);
        new.controller.clock.rate = self.get(handle)?.clock.rate;
        self.replace(handle, new)
    }
}

impl Duplicate for InterpolatorController {
    #[inline]
    fn duplicate(&self, _: Permit) -> Self {
        Self { clip: self.clip.clone(), ..*self }
    }
}

impl Controller for InterpolatorController {
    fn signature<'a>(&'a self, inputs: &Inputs<'a>) -> Result<Signature<'a>, WiringError> {
        inputs.expect_count(0)?;
        Ok(Signature { skeleton: self.clip.skeleton(), kind: self.clip.kind() })
    }

    #[inline(always)]
    fn record<'a>(&'a self, plan: &mut Recorder<'a, '_>) -> Slot {
        plan.sample(&self.clip, self.time())
    }

    fn hash_state(&self, mut hasher: &mut dyn Hasher) {
        (self.clip.id(), self.clock, self.playback as u8, self.progress as u8).hash(&mut hasher);
    }

    #[inline(never)]
    fn advance(&mut self, step: &mut Step<'_>) {
        (self.clock, self.progress) = self.playhead().advance(step);
    }

    fn time_to_next_event(&self) -> Option<Ticks> {
        self.playhead().time_to_next_event()
    }

    fn channels(&self, _: Channels) -> Channels {
        self.clip.channels()
    }

    fn clock(&self) -> Option<&dyn Clocked> {
        Some(self)
    }

    fn clock_mut(&mut self) -> Option<&mut dyn Clocked> {
        Some(self)
    }
}

impl Clocked for InterpolatorController {
    fn time(&self) -> Ticks {
        self.time()
    }

    #[inline]
    fn seek(&mut self, time: Ticks) {
        let length = self.clip.duration();
        let clamped = time.clamp(Ticks::ZERO, length);
        let wraps = time != clamped && self.playback == Playback::Loop && length > Ticks::ZERO;
        let time = if wraps { Ticks::new(time.count().rem_euclid(length.count())) } else { clamped };
        // Setting the time that it has must neither fire that time's events again, nor lose those still to come.
        if time != self.time() {
            self.progress = Progress::Fresh;
            self.clock.set_position(fine(time));
        }
    }

    fn rate(&self) -> f32 {
        self.rate()
    }

    fn set_rate(&mut self, rate: f32) -> Result<(), GraphError> {
        self.set_rate(rate)
    }
}
