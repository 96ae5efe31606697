use std::hash::{Hash, Hasher};
use std::sync::Arc;

use anim_core::{Channels, Playback, PoseKind, Ticks};

use super::controls::transport_controls;
use crate::duplicate::Permit;
use crate::transport::Transport;
use crate::{
    Clocked, Controller, Duplicate, Inputs, Port, Recorder, Signature, Slot, Step, Timeline, Unwired, WiringError,
};

/// Plays a [`Timeline`] as an [`InterpolatorController`](crate::InterpolatorController) plays a clip.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "setTracks")]
pub struct TimelineController {
    #[cfg_attr(feature = "serde", serde(with = "crate::saving::asset"))]
    timeline: Arc<Timeline>,
    /// Boxed, or every controller would be larger.
    pub(crate) transport: Box<Transport>,
}

impl TimelineController {
    /// Plays `timeline` from its start, at rate 1.
    pub fn new(timeline: &Arc<Timeline>, playback: Playback) -> Unwired<Self> {
        Unwired::leaf(Self { timeline: timeline.clone(), transport: Box::new(Transport::new(playback)) })
    }

    /// What it plays.
    pub fn timeline(&self) -> &Arc<Timeline> {
        &self.timeline
    }
}

transport_controls!(TimelineController, timeline);

impl Duplicate for TimelineController {
    fn duplicate(&self, _: Permit) -> Self {
        Self { timeline: self.timeline.clone(), transport: self.transport.clone() }
    }

    fn restore(&mut self, source: &Self, _: Permit) {
        super::share(&mut self.timeline, &source.timeline);
        *self.transport = *source.transport;
    }
}

impl Controller for TimelineController {
    fn signature<'a>(&'a self, inputs: &Inputs<'a>) -> Result<Signature<'a>, WiringError> {
        inputs.expect_count(0)?;
        Ok(Signature { skeleton: self.timeline.skeleton(), kind: PoseKind::Whole })
    }

    #[inline(never)]
    fn record<'a>(&'a self, plan: &mut Recorder<'a, '_>) -> Slot {
        self.timeline.record(self.time(), plan)
    }

    fn set_port(&mut self, port: Port, value: f32) -> bool {
        (port == Port::Position).then(|| self.hold(value)).is_some()
    }

    fn hash_state(&self, mut hasher: &mut dyn Hasher) {
        (self.timeline.id(), &self.transport).hash(&mut hasher);
    }

    #[inline(never)]
    fn advance(&mut self, step: &mut Step<'_>) {
        self.transport.advance(&*self.timeline, step);
    }

    fn time_to_next_event(&self) -> Option<Ticks> {
        self.transport.on(&*self.timeline).time_to_next_event()
    }

    fn restart(&mut self) {
        self.transport.restart(&*self.timeline);
    }

    fn heap_bytes(&self) -> usize {
        size_of::<Transport>()
    }

    fn channels(&self, _: Channels) -> Channels {
        self.timeline.channels()
    }

    fn clock(&self) -> Option<&dyn Clocked> {
        Some(self)
    }

    fn clock_mut(&mut self) -> Option<&mut dyn Clocked> {
        Some(self)
    }
}
