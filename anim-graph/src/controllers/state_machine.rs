use std::hash::{Hash, Hasher};
use std::sync::Arc;

use anim_core::Ticks;

use crate::duplicate::Permit;
use crate::switch::{Change, Switch};
use crate::{
    AnyHandle, Controller, Duplicate, GraphError, Handover, Inputs, Recorder, Signature, Slot, StateMachine, Step,
    SyncMode, Transition, Unwired, WiringError,
};

/// Runs a [`StateMachine`], whose states are its inputs. Any controller can be a state, another machine too.
///
/// States that are not showing do not run, and cost nothing. A state starts from its beginning when it is entered. If it
/// is still fading out, a loop goes on as it was, and anything else starts again by
/// [inertialization](Handover::Inertialize), so that there is no pop. A state that is left at a
/// [fraction](crate::ExitTime::Fraction) with no conditions does not count as a loop, whatever its clip does.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct StateMachineController(pub(crate) Box<Run>);

#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Run {
    pub(crate) machine: Arc<StateMachine>,
    pub(crate) switch: Switch,
    pub(crate) time_in_state: Ticks,
    /// The edge that led to the current state, and how long its handover takes.
    pub(crate) arrival: Option<(usize, Ticks)>,
    /// The time in the state at which an exit time was last foreseen.
    pub(crate) exit_due: Option<Ticks>,
    pub(crate) has_announced_entry: bool,
}

impl StateMachineController {
    /// Runs `machine`, with an input for each of its states in order. The graph must have its parameters already.
    pub fn new(machine: &Arc<StateMachine>, states: impl IntoIterator<Item = impl Into<AnyHandle>>) -> Unwired<Self> {
        Unwired::new(Self::at_entry(machine), states)
    }

    fn at_entry(machine: &Arc<StateMachine>) -> Self {
        let (machine, switch, time_in_state) = (machine.clone(), Switch::new(), Ticks::ZERO);
        Self(Box::new(Run {
            machine,
            switch,
            time_in_state,
            arrival: None,
            exit_due: None,
            has_announced_entry: false,
        }))
    }

    /// What it runs.
    pub fn machine(&self) -> &Arc<StateMachine> {
        &self.0.machine
    }

    /// The name of the state that it is in, or is on its way into.
    pub fn state(&self) -> &str {
        &self.0.machine.states[self.0.state()].name
    }

    /// How long ago that state was entered.
    pub fn time_in_state(&self) -> Ticks {
        self.0.time_in_state
    }

    /// The transition that is under way.
    pub fn transition(&self) -> Option<&Transition> {
        self.0.transition()
    }

    /// The name of each state that is showing, with its weight.
    pub fn weights(&self) -> impl ExactSizeIterator<Item = (&str, f32)> {
        let Run { machine, switch: Switch { mix, .. }, .. } = &*self.0;
        mix.sources.iter().map(|source| (&*machine.states[source.id as usize].name, mix.weight(source)))
    }

    /// Enters a state when time next advances, whatever the transitions say.
    pub fn go_to(&mut self, state: &str, handover: Handover) -> Result<(), GraphError> {
        let to = self.0.machine.state(state)? as u32;
        handover.check().map(|()| self.0.switch.request = Some(Change { to, handover, sync: SyncMode::Off }))
    }
}

impl Run {
    #[inline]
    pub(crate) fn state(&self) -> usize {
        self.switch.current()
    }

    #[inline]
    pub(crate) fn transition(&self) -> Option<&Transition> {
        self.arrival.filter(|&(_, length)| self.time_in_state < length).map(|(edge, _)| self.machine.transition(edge))
    }

    /// Whether a machine above it may count its progress.
    pub(crate) fn is_done(&self) -> bool {
        self.machine.raw().exits.is_empty() || self.machine.states[self.state()].is_exit
    }
}

impl Duplicate for StateMachineController {
    fn duplicate(&self, permit: Permit) -> Self {
        let mut copy = Self::at_entry(&self.0.machine);
        copy.restore(self, permit);
        copy
    }

    fn restore(&mut self, source: &Self, _: Permit) {
        let (run, Run { machine, switch, time_in_state, arrival, exit_due, has_announced_entry }) =
            (&mut *self.0, &*source.0);
        super::share(&mut run.machine, machine);
        run.switch.restore(switch);
        (run.time_in_state, run.arrival, run.exit_due) = (*time_in_state, *arrival, *exit_due);
        run.has_announced_entry = *has_announced_entry;
    }
}

impl Controller for StateMachineController {
    fn signature<'a>(&'a self, inputs: &Inputs<'a>) -> Result<Signature<'a>, WiringError> {
        let Run { machine, switch, arrival, .. } = &*self.0;
        machine.check_parameters(crate::graph::parameters_of(inputs.direction))?;
        if arrival.is_some_and(|(edge, _)| edge >= machine.edges.len()) {
            return Err(WiringError::Damaged { part: "last transition" });
        }
        switch.signature(inputs.expect_count(machine.states.len())?)
    }

    #[inline(never)]
    fn record<'a>(&'a self, plan: &mut Recorder<'a, '_>) -> Slot {
        self.0.switch.record(plan)
    }

    fn hash_state(&self, mut hasher: &mut dyn Hasher) {
        let Run { machine, switch, time_in_state, arrival, exit_due, has_announced_entry } = &*self.0;
        let is_exit_due = *exit_due == Some(*time_in_state);
        (machine.id(), time_in_state, arrival.map(|(edge, length)| (edge as u64, length))).hash(&mut hasher);
        (is_exit_due, has_announced_entry).hash(&mut hasher);
        switch.hash_state(hasher);
    }

    #[inline(never)]
    fn advance(&mut self, step: &mut Step<'_>) {
        self.0.time_in_state = self.0.time_in_state + step.duration();
        self.0.switch.advance(step);
    }

    #[inline]
    fn input_weight(&self, input: usize, _: usize) -> Option<f32> {
        self.0.switch.weight(input)
    }

    fn restart(&mut self) {
        let run = &mut *self.0;
        run.switch.cut_to(0);
        (run.time_in_state, run.arrival, run.exit_due) = (Ticks::ZERO, None, None);
        (run.has_announced_entry, run.switch.is_unseen) = (false, true);
    }

    fn heap_bytes(&self) -> usize {
        size_of::<Run>() + self.0.switch.heap_bytes()
    }
}
