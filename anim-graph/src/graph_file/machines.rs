//! A file's state machines.

use std::collections::BTreeMap;

use super::builder::{Builder, Site};
use super::named;
use super::source::{Name, Result, Table, Written};
use super::syntax::{self, Input, Node};
use crate::{
    AnyHandle, Condition, RawStateMachine, StateMachine, StateMachineController, StateMachineError, Transition,
};

impl Builder<'_> {
    pub(super) fn machine(
        &mut self,
        site: Site<'_>,
        states: &Table<Node>,
        transitions: &[Written<syntax::Transition>],
        exits: &[Name],
    ) -> Result<AnyHandle> {
        let states = self.source.entries("state", states)?;
        let by_name = states.iter().cloned().collect();
        let raw = RawStateMachine {
            states: states.iter().map(|(name, _)| name.clone()).collect(),
            transitions: transitions.iter().map(|&it| self.transition(it, &by_name)).collect::<Result<_>>()?,
            exits: exits.iter().map(|&exit| self.state(exit, &by_name)).collect::<Result<_>>()?,
        };
        let machine = StateMachine::from_raw(raw).map_err(|error| match &error {
            StateMachineError::Transition { transition, fault, .. } => {
                self.source.error(transitions[*transition], fault)
            }
            StateMachineError::Endless { transition, .. } => self
                .source
                .error(transitions[*transition], format!("{error}; give one a `when`, an `on` or an `after`")),
            _ => self.source.error(site.place, error),
        })?;
        let inputs = states.iter().map(|(state, node)| self.input(&format!("{}/{state}", site.name), *node));
        let inputs = inputs.collect::<Result<Vec<_>>>()?;
        Ok(self.add(site, StateMachineController::new(&machine, inputs))?.any())
    }

    fn state(&self, name: Name, states: &BTreeMap<String, Input>) -> Result<String> {
        self.source.look_up(name, |name| named("state", name, states).map(|_| name.into()))
    }

    fn transition(&self, place: Written<syntax::Transition>, states: &BTreeMap<String, Input>) -> Result<Transition> {
        let syntax::Transition { from, to, on, when, after, priority, by, sync, interrupted_by } =
            self.source.read(place)?;
        let trigger = on.map(|name| self.fitting(name.cast(), Condition::Triggered(self.source.read(name)?)));
        let tests = when.into_iter().map(|place| self.fitting(place, self.source.read(place)?));
        Ok(Transition {
            from: from.map(|from| self.state(from, states)).transpose()?,
            to: self.state(to, states)?,
            conditions: trigger.into_iter().chain(tests).collect::<Result<_>>()?,
            exit_time: after,
            priority,
            handover: by,
            sync,
            interruption: interrupted_by,
        })
    }

    /// `condition`, if the file has a parameter of the name and type that it needs.
    fn fitting(&self, place: Written<Condition>, condition: Condition) -> Result<Condition> {
        self.source.check(place, condition.check(self.graph.parameter_table())).map(|()| condition)
    }
}
