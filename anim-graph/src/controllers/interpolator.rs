use std::hash::{Hash, Hasher};
use std::sync::Arc;

use anim_core::{Channels, Clip, Ticks};

use super::controls::transport_controls;
use crate::duplicate::Permit;
use crate::playhead::LOOP_LIMIT;
use crate::transport::Transport;
use crate::{
    Clocked, Controller, Duplicate, Graph, GraphError, Handle, Inputs, Playback, Port, Recorder, Signature, Slot, Step,
    Unwired, WiringError,
};

/// Plays one clip. For a part of a clip, give it a [`Clip::range`].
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
    pub(crate) clip: Arc<Clip>,
    pub(crate) transport: Transport,
}

impl InterpolatorController {
    /// The most loops of one clip that one step reports in full. See [`EventKind::LoopsSkipped`](crate::EventKind).
    pub const LOOP_LIMIT: u32 = LOOP_LIMIT;

    /// Plays `clip` from its start, at rate 1.
    pub fn new(clip: &Arc<Clip>, playback: Playback) -> Unwired<Self> {
        Unwired::leaf(Self { clip: clip.clone(), transport: Transport::new(playback) })
    }

    /// Plays `clip` over and over, from its [`loop_start`](anim_core::ClipSettings::loop_start) after the first time.
    pub fn looping(clip: &Arc<Clip>) -> Unwired<Self> {
        Self::new(clip, Playback::Loop)
    }

    /// Plays `clip` to its end, and holds the last frame.
    pub fn once(clip: &Arc<Clip>) -> Unwired<Self> {
        Self::new(clip, Playback::Once)
    }

    /// [Holds](Self::hold) `clip` at `position`.
    pub fn held(clip: &Arc<Clip>, position: f32) -> Unwired<Self> {
        let mut unwired = Self::once(clip);
        unwired.controller.hold(position);
        unwired
    }

    /// What it plays. [`Graph::set_clip`] changes it.
    pub fn clip(&self) -> &Arc<Clip> {
        &self.clip
    }

    #[inline(always)]
    pub(crate) fn glide(&mut self, step: Ticks) -> Option<bool> {
        self.transport.glide(&*self.clip, step)
    }

    #[inline(never)]
    fn run(&mut self, step: &mut Step<'_>) {
        self.transport.advance(&*self.clip, step);
    }

    #[inline]
    pub(crate) fn may_glide(&self) -> bool {
        self.transport.may_glide(&*self.clip)
    }
}

transport_controls!(InterpolatorController, clip);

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
        new.controller.transport.set_rate(self.get(handle)?.transport.rate());
        self.replace(handle, new)
    }
}

impl Duplicate for InterpolatorController {
    #[inline]
    fn duplicate(&self, _: Permit) -> Self {
        Self { clip: self.clip.clone(), ..*self }
    }

    #[inline]
    fn restore(&mut self, source: &Self, _: Permit) {
        super::share(&mut self.clip, &source.clip);
        self.transport = source.transport;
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

    fn set_port(&mut self, port: Port, value: f32) -> bool {
        (port == Port::Position).then(|| self.hold(value)).is_some()
    }

    fn hash_state(&self, mut hasher: &mut dyn Hasher) {
        (self.clip.id(), self.transport).hash(&mut hasher);
    }

    #[inline]
    fn advance(&mut self, step: &mut Step<'_>) {
        // When one clip's event makes a graph walk, most of its others still meet nothing.
        let is_plain = self.clip.cues().is_empty() && !step.wants_motion() && step.duration() > Ticks::ZERO;
        match is_plain.then(|| self.glide(step.duration())).flatten() {
            Some(true) => step.mark_changed(),
            Some(false) => {}
            None => self.run(step),
        }
    }

    fn time_to_next_event(&self) -> Option<Ticks> {
        self.transport.on(&*self.clip).time_to_next_event()
    }

    fn restart(&mut self) {
        self.transport.restart(&*self.clip);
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
