//! Whether a transition can fire, and if not, why.

use std::fmt;

use anim_core::{IntoTicks, Ticks};

use crate::controllers::{AnyController, Run};
use crate::graph::{Node, Nodes};
use crate::parameters::{ParameterId, Parameters};
use crate::playhead::Course;
use crate::transport::Transport;
use crate::{Condition, ExitTime, Graph, GraphError, Handle, Interruption, StateMachineController, Transition, Value};

/// What stands between a transition and firing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Verdict<'a> {
    /// Nothing: it fires when time next advances.
    Ready,
    /// This condition does not hold for the parameter's value.
    Unmet(&'a Condition, Value),
    /// Its exit time is this far off, or out of reach as things stand.
    BeforeExitTime(Option<Ticks>),
    /// This transition is under way, and does not let it interrupt.
    CannotInterrupt(&'a Transition),
    /// It is from any state, and the machine is where it leads.
    AlreadyThere,
    /// This transition comes before it.
    Outranked(&'a Transition),
}

impl fmt::Display for Verdict<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ready => out.write_str("fires when time next advances"),
            Self::Unmet(condition, value) => write!(out, "needs {condition}, but {} is {value}", condition.parameter()),
            Self::BeforeExitTime(Some(wait)) => write!(out, "its exit time is {wait} away"),
            Self::BeforeExitTime(None) => {
                out.write_str("its exit time is out of reach: the state is paused, or not at an exit")
            }
            Self::CannotInterrupt(other) => write!(out, "cannot interrupt {other}"),
            Self::AlreadyThere => out.write_str("the machine is already there"),
            Self::Outranked(other) => write!(out, "outranked by {other}"),
        }
    }
}

/// All that a machine's transitions depend on.
#[derive(Clone, Copy)]
pub(crate) struct Situation<'a> {
    pub(crate) run: &'a Run,
    pub(crate) node: &'a Node,
    pub(crate) nodes: &'a Nodes,
    pub(crate) parameters: &'a Parameters,
    /// The triggers that it has used at this instant. Other machines still see them.
    pub(crate) spent: &'a [ParameterId],
}

impl<'a> Situation<'a> {
    /// The edge that fires now, or else how long until one can with nothing changed.
    #[inline]
    pub(crate) fn choose(self) -> Result<usize, Option<Ticks>> {
        let (mut chosen, mut wait) = (None, None::<Ticks>);
        let machine = &self.run.machine;
        for edges in [&machine.from_any, &machine.states[self.run.state()].edges] {
            for &edge in edges {
                match self.judge(edge) {
                    Verdict::Ready => chosen = Some(chosen.map_or(edge, |other: usize| other.min(edge))),
                    Verdict::AlreadyThere => {}
                    Verdict::BeforeExitTime(time) => {
                        wait = wait.into_iter().chain(time).min();
                        continue;
                    }
                    _ => continue,
                }
                break;
            }
        }
        chosen.ok_or(wait)
    }

    #[inline]
    fn judge(self, edge: usize) -> Verdict<'a> {
        let machine = &*self.run.machine;
        let transition = machine.transition(edge);
        for (condition, id) in machine.conditions(edge) {
            let value = self.parameters.get(id).filter(|_| !self.spent.contains(&id));
            let value = value.unwrap_or(Value::Trigger(crate::Trigger::Clear));
            if !condition.holds_for(value) {
                return Verdict::Unmet(condition, value);
            }
        }
        let stays = transition.from.is_none() && machine.edges[edge].to as usize == self.run.state();
        if stays && machine.triggers(edge).next().is_none() {
            return Verdict::AlreadyThere;
        }
        let refuses = |current: &&Transition| match current.interruption {
            Interruption::Any => false,
            Interruption::ByHigherPriority => transition.priority <= current.priority,
            Interruption::Never => true,
        };
        match (self.run.transition().filter(refuses), transition.exit_time.map(|exit| self.time_to(exit))) {
            (Some(current), _) => Verdict::CannotInterrupt(current),
            (_, None | Some(Some(Ticks::ZERO))) => Verdict::Ready,
            (_, Some(wait)) => Verdict::BeforeExitTime(wait),
        }
    }

    fn time_to(self, exit: ExitTime) -> Option<Ticks> {
        match exit {
            ExitTime::Seconds(seconds) => Some((seconds.into_ticks().ok()? - self.run.time_in_state).max(Ticks::ZERO)),
            ExitTime::Fraction(fraction) => {
                let mut key = self.node.inputs[self.run.state()];
                while let Some(input) = self.nodes[key].leading_input() {
                    if matches!(&self.nodes[key].controller, AnyController::StateMachine(inner) if !inner.0.is_done()) {
                        return None;
                    }
                    key = input;
                }
                match &self.nodes[key].controller {
                    AnyController::Timeline(it) => time_to_fraction(&it.transport, &**it.timeline(), fraction),
                    other => other
                        .player()
                        .map_or(Some(Ticks::ZERO), |it| time_to_fraction(&it.transport, &*it.clip, fraction)),
                }
            }
        }
    }
}

fn time_to_fraction(transport: &Transport, course: &impl Course, fraction: f32) -> Option<Ticks> {
    // As a time, a fraction such as 0.8 sheds its rounding, and so falls on the frame that was meant.
    let share = i128::from(fraction.into_ticks().ok()?.count());
    let distance = i128::from(course.duration().count()) * share / i128::from(Ticks::SECOND.count());
    transport.time_to_pass(course, Ticks::new(distance as i64))
}

impl Graph {
    /// Each transition that could leave a machine's current state, from the highest rank down, and why it has not.
    pub fn verdicts(
        &self,
        handle: Handle<StateMachineController>,
    ) -> Result<Vec<(&Transition, Verdict<'_>)>, GraphError> {
        let (run, node) = (&*self.get(handle)?.0, self.node(handle.any())?);
        let situation = Situation { run, node, nodes: self.nodes(), parameters: self.parameter_table(), spent: &[] };
        let machine = &run.machine;
        let mut edges = [&machine.from_any[..], &machine.states[run.state()].edges].concat();
        edges.sort_unstable();
        let (chosen, mut holding) = (situation.choose().ok(), None);
        let verdict = |edge| {
            let (transition, verdict) = (machine.transition(edge), situation.judge(edge));
            holding = holding.or((verdict == Verdict::AlreadyThere).then_some(edge));
            let winner = holding.filter(|_| transition.from.is_none()).or(chosen);
            match winner.filter(|&winner| verdict == Verdict::Ready && winner != edge) {
                Some(winner) => (transition, Verdict::Outranked(machine.transition(winner))),
                None => (transition, verdict),
            }
        };
        Ok(edges.into_iter().map(verdict).collect())
    }
}
