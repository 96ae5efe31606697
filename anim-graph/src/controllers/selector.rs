use std::hash::{Hash, Hasher};

use crate::duplicate::Permit;
use crate::switch::{Change, Switch};
use crate::{
    AnyHandle, Controller, Duplicate, GraphError, Handover, Inputs, Port, Recorder, Signature, Slot, Step, SyncMode,
    Unwired, WiringError,
};

/// Gives one of its inputs, chosen by number. The others do not run, and cost nothing.
///
/// A choice takes effect when time next advances, even by nothing. The chosen input starts again from its beginning,
/// as a state of a [`StateMachineController`](crate::StateMachineController) does.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SelectorController(pub(crate) Box<Selector>);

#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Selector {
    pub(crate) switch: Switch,
    /// The last choice, and how the next is to be made.
    choice: Change,
    count: usize,
}

impl SelectorController {
    /// A selector that starts at the first of one or more inputs, and cuts from one to the next.
    pub fn new(inputs: impl IntoIterator<Item = impl Into<AnyHandle>>) -> Unwired<Self> {
        let inputs: Vec<_> = inputs.into_iter().map(Into::into).collect();
        let choice = Change { to: 0, handover: Handover::Cut, sync: SyncMode::Off };
        Unwired::new(Self(Box::new(Selector { switch: Switch::new(), choice, count: inputs.len() })), inputs)
    }

    /// The number of the input that was last chosen.
    pub fn choice(&self) -> usize {
        self.0.choice.to as usize
    }

    /// Chooses an input. A number past the last input means the last.
    pub fn select(&mut self, input: usize) {
        let Selector { switch, choice, count } = &mut *self.0;
        choice.to = input.min(count.saturating_sub(1)) as u32;
        switch.request = Some(*choice).filter(|choice| choice.to as usize != switch.current());
    }

    /// How the pose gets to later choices, and how the two inputs keep in step meanwhile.
    pub fn handover(&self) -> (Handover, SyncMode) {
        (self.0.choice.handover, self.0.choice.sync)
    }

    /// Sets how the pose gets to later choices, and how the two inputs keep in step meanwhile.
    pub fn set_handover(&mut self, handover: Handover, sync: SyncMode) -> Result<(), GraphError> {
        handover.check().map(|()| self.0.choice = Change { handover, sync, ..self.0.choice })
    }
}

impl Duplicate for SelectorController {
    fn duplicate(&self, permit: Permit) -> Self {
        let mut copy = Self(Box::new(Selector { switch: Switch::new(), ..*self.0 }));
        copy.restore(self, permit);
        copy
    }

    fn restore(&mut self, source: &Self, _: Permit) {
        self.0.switch.restore(&source.0.switch);
        (self.0.choice, self.0.count) = (source.0.choice, source.0.count);
    }
}

impl Controller for SelectorController {
    fn signature<'a>(&'a self, inputs: &Inputs<'a>) -> Result<Signature<'a>, WiringError> {
        self.0.switch.signature(inputs.expect_count(self.0.count)?)
    }

    #[inline(never)]
    fn record<'a>(&'a self, plan: &mut Recorder<'a, '_>) -> Slot {
        self.0.switch.record(plan)
    }

    fn hash_state(&self, mut hasher: &mut dyn Hasher) {
        self.0.choice.hash(&mut hasher);
        self.0.switch.hash_state(hasher);
    }

    #[inline(never)]
    fn advance(&mut self, step: &mut Step<'_>) {
        self.0.switch.advance(step);
    }

    #[inline]
    fn input_weight(&self, input: usize, _: usize) -> Option<f32> {
        self.0.switch.weight(input)
    }

    fn set_port(&mut self, port: Port, value: f32) -> bool {
        (port == Port::Choice).then(|| self.select(value as usize)).is_some()
    }

    fn restart(&mut self) {
        let Selector { switch, choice, count } = &mut *self.0;
        switch.cut_to(choice.to.min(*count as u32 - 1));
        (switch.request, switch.is_unseen) = (None, true);
    }

    fn heap_bytes(&self) -> usize {
        size_of::<Selector>() + self.0.switch.heap_bytes()
    }
}
