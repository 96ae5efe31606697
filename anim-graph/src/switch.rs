//! What selectors and state machines share: giving one input at a time, and getting from one to the next.

use std::hash::{Hash, Hasher};

use anim_core::Ticks;

use crate::crossfade::Crossfade;
use crate::duplicate::PERMIT;
use crate::inertia::Inertia;
use crate::{EventKind, Handover, Inputs, Recorder, Signature, Slot, Step, SyncMode, WiringError};

/// A change of input that is to be made.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Change {
    pub(crate) to: u32,
    pub(crate) handover: Handover,
    pub(crate) sync: SyncMode,
}

#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Switch {
    /// Each source's number is that of an input.
    pub(crate) mix: Crossfade<u32>,
    /// Made when it is first needed, and kept for its memory.
    pub(crate) inertia: Option<Box<Inertia>>,
    /// How its inputs keep in step while it fades.
    pub(crate) sync: SyncMode,
    /// What the user has asked for since time last advanced.
    pub(crate) request: Option<Change>,
    /// A state above it has just been entered, so nobody has seen the pose that it would fade from.
    pub(crate) is_unseen: bool,
}

impl Switch {
    pub(crate) fn new() -> Self {
        let mut mix = Crossfade::new();
        mix.fade_to(0, 0, Ticks::ZERO);
        Self { mix, inertia: None, sync: SyncMode::Off, request: None, is_unseen: false }
    }

    #[inline]
    pub(crate) fn current(&self) -> usize {
        self.mix.current().map_or(0, |source| source.id as usize)
    }

    #[inline]
    pub(crate) fn weight(&self, input: usize) -> Option<f32> {
        self.mix.sources.iter().find(|source| source.id as usize == input).map(|source| self.mix.weight(source))
    }

    /// The first input from number `from` on that it runs.
    #[inline]
    pub(crate) fn next_input(&self, from: usize) -> usize {
        self.mix
            .sources
            .iter()
            .map(|source| source.id as usize)
            .filter(|&input| input >= from)
            .min()
            .unwrap_or(usize::MAX)
    }

    #[inline]
    pub(crate) fn easing(&self) -> Option<&Inertia> {
        self.inertia.as_deref().filter(|inertia| inertia.time_left() > Ticks::ZERO)
    }

    /// Gives `input` alone from now on.
    pub(crate) fn cut_to(&mut self, input: u32) {
        self.mix.fade_to(input, input, Ticks::ZERO);
        self.mix.settle(|_| {});
        self.inertia.iter_mut().for_each(|inertia| inertia.stop());
    }

    pub(crate) fn signature<'a>(&self, inputs: &Inputs<'a>) -> Result<Signature<'a>, WiringError> {
        let (signature, count) = (inputs.common()?, inputs.count());
        let used =
            self.mix.sources.iter().flat_map(|source| [source.id, source.item]).chain(self.request.map(|it| it.to));
        if let Some(input) = used.map(|input| input as usize).find(|&input| input >= count) {
            return Err(WiringError::UnknownInput { input, count });
        }
        self.easing().map_or(Ok(()), |inertia| inertia.check(signature)).map(|()| signature)
    }

    #[inline]
    pub(crate) fn record<'a>(&'a self, plan: &mut Recorder<'a, '_>) -> Slot {
        let pose = self.mix.record(plan, |&input, plan| plan.input(input as usize)).unwrap_or_else(|| plan.input(0));
        match self.easing() {
            Some(inertia) => inertia.record(pose, plan),
            None => pose,
        }
    }

    #[inline]
    pub(crate) fn advance(&mut self, step: &mut Step<'_>) {
        self.is_unseen = false;
        let endings = [self.mix.time_to_finish(), self.easing().map(Inertia::time_left)];
        let Some(end) = endings.into_iter().flatten().max() else { return };
        if Ticks::ZERO < end && end <= step.duration() {
            step.emit(end, EventKind::TransitionFinished);
        }
        if step.duration() > Ticks::ZERO {
            step.mark_changed();
        }
        self.shift(step.duration());
        // A look back in time would revive an easing that has ended, and a snapshot does not keep those.
        self.inertia.iter_mut().filter(|inertia| inertia.time_left() <= Ticks::ZERO).for_each(|inertia| inertia.stop());
    }

    /// Moves its fades by `time`, which may be negative, and does nothing else.
    #[inline]
    pub(crate) fn shift(&mut self, time: Ticks) {
        self.mix.advance(time);
        self.inertia.iter_mut().for_each(|inertia| inertia.shift(time));
    }

    /// How long until a fade or an easing ends.
    #[inline]
    pub(crate) fn time_to_settle(&self) -> Option<Ticks> {
        self.mix.time_to_settle().into_iter().chain(self.easing().map(Inertia::time_left)).min()
    }

    pub(crate) fn restore(&mut self, source: &Self) {
        self.mix.restore(&source.mix, |&input| input);
        (self.sync, self.request, self.is_unseen) = (source.sync, source.request, source.is_unseen);
        match (&mut self.inertia, source.easing()) {
            (Some(mine), Some(theirs)) => mine.restore(theirs, PERMIT),
            (Some(mine), None) => mine.stop(),
            (None, theirs) => self.inertia = theirs.map(|theirs| Box::new(theirs.duplicate(PERMIT))),
        }
    }

    pub(crate) fn hash_state(&self, mut hasher: &mut dyn Hasher) {
        self.mix.hash_state(hasher);
        (self.sync, self.is_unseen, self.request).hash(&mut hasher);
        self.easing().into_iter().for_each(|inertia| inertia.hash_state(hasher));
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.mix.heap_bytes() + self.inertia.as_ref().map_or(0, |inertia| inertia.bytes())
    }
}

impl Hash for Change {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.to, matches!(self.handover, Handover::Inertialize(_)), self.handover.length(), self.sync).hash(state);
    }
}
