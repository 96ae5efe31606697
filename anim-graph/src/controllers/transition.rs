use std::hash::{Hash, Hasher};

use anim_core::{IntoTicks, Ticks};

use crate::clock::{Clock, Fine, fine};
use crate::{
    AnyHandle, Clocked, Controller, EventKind, Graph, GraphError, Handle, Inputs, Recorder, Signature, Slot, Step,
    Unwired, WiringError,
};

/// Fades from one input to another at a steady pace. Both run meanwhile; to blend two held poses, pause them.
///
/// It stays in the graph when it ends, showing its second input. The usual next move is [`Graph::collapse`].
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TransitionController {
    /// A fraction of a tick past the end means that it has reported the end. A flag would make every controller larger.
    clock: Clock,
    length: Ticks,
}

impl TransitionController {
    /// The position of the input that it starts from, for [`Graph::set_input`](crate::Graph::set_input).
    pub const START: usize = 0;
    /// The position of the input that it ends on.
    pub const END: usize = 1;

    /// A fade from `start` to `end`. A `length` of zero or less is a cut.
    pub fn new(
        start: impl Into<AnyHandle>,
        end: impl Into<AnyHandle>,
        length: impl IntoTicks,
    ) -> Result<Unwired<Self>, GraphError> {
        let transition = Self { clock: Clock::START, length: length.into_ticks()? };
        Ok(Unwired::new(transition, [start.into(), end.into()]))
    }

    /// How long it takes at rate 1.
    #[inline]
    pub fn length(&self) -> Ticks {
        self.length.max(Ticks::ZERO)
    }

    /// Sets how long it takes. Its time stays, unless that is past the new end.
    #[doc(alias = "setTransitionLength")]
    pub fn set_length(&mut self, length: impl IntoTicks) -> Result<(), GraphError> {
        let (position, was_finished) = (self.position(), self.is_finished());
        self.length = length.into_ticks()?;
        self.move_to(position, was_finished);
        Ok(())
    }

    /// How far it has got.
    #[inline]
    pub fn time(&self) -> Ticks {
        self.clock.time_within(self.length())
    }

    /// Jumps to `time`, clamped to its length. Its inputs' clocks stay as they are.
    #[doc(alias = "setTime")]
    pub fn set_time(&mut self, time: impl IntoTicks) -> Result<(), GraphError> {
        self.seek(time.into_ticks()?);
        Ok(())
    }

    /// How fast it fades.
    pub fn rate(&self) -> f32 {
        self.clock.rate.into()
    }

    /// Sets how fast it fades. At a negative rate it goes back to its start, and waits there.
    #[doc(alias = "setRate")]
    pub fn set_rate(&mut self, rate: f32) -> Result<(), GraphError> {
        rate.try_into().map(|rate| self.clock.rate = rate)
    }

    /// The weight of the second input, from 0 to 1.
    #[inline]
    pub fn fraction(&self) -> f32 {
        if self.time() == self.length() { 1.0 } else { self.time().count() as f32 / self.length.count() as f32 }
    }

    /// Whether it has reported its end.
    pub fn is_finished(&self) -> bool {
        self.clock.position() > fine(self.length())
    }

    /// Moves it by `time`, which may be negative, and does nothing else, so that the opposite move undoes it.
    pub(crate) fn shift(&mut self, time: Ticks) {
        self.clock.shift(time);
    }

    /// How long it has taken to get where it is at its rate, if it is on its way to its end.
    pub(crate) fn elapsed(&self) -> Option<Ticks> {
        self.time_to_next_event()
            .filter(|&left| left > Ticks::ZERO)
            .map(|_| self.clock.rate.ticks_to_cover(self.position()))
    }

    fn position(&self) -> Fine {
        self.clock.position().min(fine(self.length()))
    }

    /// Having reported its end counts only for as long as it stays there.
    fn move_to(&mut self, position: Fine, has_reported_end: bool) {
        let end = fine(self.length());
        self.clock.set_position(position.clamp(0, end) + Fine::from(has_reported_end && position >= end));
    }
}

impl Graph {
    /// Removes a transition, and wires its end input wherever it was used. Its start stays in the graph.
    ///
    /// Do this when it finishes. A fade that was interrupted by another is collapsed beneath that one, with no pop.
    pub fn collapse(&mut self, transition: Handle<TransitionController>) -> Result<(), GraphError> {
        self.get(transition)?;
        self.bypass(transition.key, TransitionController::END);
        Ok(())
    }
}

impl Controller for TransitionController {
    fn signature<'a>(&'a self, inputs: &Inputs<'a>) -> Result<Signature<'a>, WiringError> {
        inputs.expect_count(2)?.common()
    }

    #[inline]
    fn record<'a>(&'a self, plan: &mut Recorder<'a, '_>) -> Slot {
        plan.blend_inputs(Self::START, Self::END, self.fraction())
    }

    fn hash_state(&self, mut hasher: &mut dyn Hasher) {
        (self.clock, self.length).hash(&mut hasher);
    }

    #[inline(never)]
    fn advance(&mut self, step: &mut Step<'_>) {
        if !step.is_moving() {
            return;
        }
        let due = self.time_to_next_event().filter(|&wait| wait <= step.duration());
        let before = self.time();
        let travel = self.clock.rate.per_tick() * Fine::from(step.duration().count());
        self.move_to(self.position() + travel, self.is_finished() || due.is_some());
        if let Some(time) = due {
            step.emit(time, EventKind::TransitionFinished);
        }
        if self.time() != before {
            step.mark_changed();
        }
    }

    fn time_to_next_event(&self) -> Option<Ticks> {
        let is_coming = !self.is_finished() && self.clock.rate.per_tick() > 0;
        is_coming.then(|| self.clock.rate.ticks_to_cover(fine(self.length()) - self.clock.position()))
    }

    fn restart(&mut self) {
        self.move_to(0, false);
    }

    #[inline]
    fn input_weight(&self, input: usize, _: usize) -> Option<f32> {
        Some(if input == Self::END { self.fraction() } else { 1.0 - self.fraction() })
    }

    fn clock(&self) -> Option<&dyn Clocked> {
        Some(self)
    }

    fn clock_mut(&mut self) -> Option<&mut dyn Clocked> {
        Some(self)
    }
}

impl Clocked for TransitionController {
    fn time(&self) -> Ticks {
        self.time()
    }

    fn seek(&mut self, time: Ticks) {
        self.move_to(fine(time.max(Ticks::ZERO)), self.is_finished());
    }

    fn rate(&self) -> f32 {
        self.rate()
    }

    fn set_rate(&mut self, rate: f32) -> Result<(), GraphError> {
        self.set_rate(rate)
    }
}
