mod transition;
mod verdict;

use std::collections::BTreeMap;
use std::sync::Arc;

use anim_core::internal::Fingerprint;
use anim_core::internal::brief;
use anim_core::{ContentId, IntoTicks, NameError, Ticks, find_name};
pub use transition::{Condition, ExitTime, Interruption, Transition};
pub(crate) use verdict::Situation;
pub use verdict::Verdict;

use crate::ParameterError;
use crate::parameters::{ParameterId, Parameters};

/// A state machine as its author describes it.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct RawStateMachine {
    /// A name for each input of its controller. It starts in the first.
    pub states: Vec<String>,
    /// The ways between them.
    pub transitions: Vec<Transition>,
    /// The states in which it has done its job, for the [exit times](ExitTime::Fraction) of a machine above it.
    pub exits: Vec<String>,
}

/// Why states and transitions do not make a machine. Transitions are numbered from 0, in the order given.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the fields")]
#[non_exhaustive]
pub enum StateMachineError {
    #[error("a state machine needs at least one state")]
    Empty,
    #[error("two states are named `{name}`")]
    RepeatedState { name: String },
    #[error("among the exits: {0}")]
    Exit(NameError),
    #[error("transition {transition} ({label}): {fault}")]
    Transition { transition: usize, label: String, fault: String },
    #[error("these transitions wait for nothing, so they would go round without end: {}", .states.join(" → "))]
    Endless { states: Vec<String>, transition: usize },
}

/// States and the transitions between them, checked once. Any number of characters can share one.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(try_from = "RawStateMachine"))]
pub struct StateMachine {
    id: ContentId,
    raw: RawStateMachine,
    pub(crate) states: Box<[State]>,
    /// From the highest rank to the lowest.
    pub(crate) edges: Box<[Edge]>,
    /// The edges that leave any state.
    pub(crate) from_any: Vec<usize>,
}

#[derive(Debug)]
pub(crate) struct State {
    pub(crate) name: Arc<str>,
    pub(crate) edges: Vec<usize>,
    pub(crate) is_exit: bool,
}

/// A transition with its names looked up.
#[derive(Debug)]
pub(crate) struct Edge {
    transition: usize,
    pub(crate) from: Option<u32>,
    pub(crate) to: u32,
    /// One for each condition.
    parameters: Box<[ParameterId]>,
}

impl StateMachine {
    /// A machine that starts in the first of `states`, and has no [exits](RawStateMachine::exits).
    pub fn new(
        states: impl IntoIterator<Item = impl Into<String>>,
        transitions: impl IntoIterator<Item = Transition>,
    ) -> Result<Arc<Self>, StateMachineError> {
        let (states, transitions) = (states.into_iter().map(Into::into).collect(), transitions.into_iter().collect());
        Self::from_raw(RawStateMachine { states, transitions, exits: Vec::new() })
    }

    /// Checks `raw`. Its parameters are checked when it is added to a graph.
    pub fn from_raw(raw: RawStateMachine) -> Result<Arc<Self>, StateMachineError> {
        raw.try_into().map(Arc::new)
    }

    /// Equal for machines with equal content.
    pub fn id(&self) -> ContentId {
        self.id
    }

    /// Its states and transitions.
    pub fn raw(&self) -> &RawStateMachine {
        &self.raw
    }

    /// The position of the state with this name.
    pub(crate) fn state(&self, name: &str) -> Result<usize, NameError> {
        find_name("state", name, self.raw.states.iter().map(String::as_str))
    }

    #[inline]
    pub(crate) fn transition(&self, edge: usize) -> &Transition {
        &self.raw.transitions[self.edges[edge].transition]
    }

    /// Whether a state always ends part of the way through its clip, and so plays once even if that clip loops.
    pub(crate) fn plays_once(&self, state: usize) -> bool {
        let mut ways_out = self.states[state].edges.iter().map(|&edge| self.transition(edge));
        ways_out.any(|way| way.conditions.is_empty() && matches!(way.exit_time, Some(ExitTime::Fraction(_))))
    }

    /// Each condition of an edge, with the parameter that it tests.
    #[inline]
    pub(crate) fn conditions(&self, edge: usize) -> impl Iterator<Item = (&Condition, ParameterId)> {
        self.transition(edge).conditions.iter().zip(self.edges[edge].parameters.iter().copied())
    }

    #[inline]
    pub(crate) fn triggers(&self, edge: usize) -> impl Iterator<Item = ParameterId> {
        self.conditions(edge).filter(|(condition, _)| matches!(condition, Condition::Triggered(_))).map(|(_, id)| id)
    }

    pub(crate) fn check_parameters(&self, parameters: &Parameters) -> Result<(), ParameterError> {
        self.raw
            .transitions
            .iter()
            .flat_map(|transition| &transition.conditions)
            .try_for_each(|it| it.check(parameters))
    }

    /// Follows each state's first transition that waits for nothing, to see whether those go round.
    fn check_endless(&self) -> Result<(), StateMachineError> {
        let is_instant = |&&edge: &&usize| {
            let Transition { conditions, exit_time, .. } = self.transition(edge);
            let waits = matches!(exit_time, Some(ExitTime::Fraction(wait) | ExitTime::Seconds(wait)) if *wait > 0.0);
            conditions.is_empty() && !waits
        };
        let always = self.from_any.iter().find(is_instant).copied();
        let next = |state: usize| {
            let own = self.states[state].edges.iter().find(is_instant).copied();
            own.into_iter().chain(always.filter(|&edge| self.edges[edge].to as usize != state)).min()
        };
        let mut walks = vec![None; self.states.len()];
        for first in 0..self.states.len() {
            let (mut path, mut state) = (Vec::new(), first);
            while let (None, Some(edge)) = (walks[state], next(state)) {
                walks[state] = Some(first);
                path.push(state);
                state = self.edges[edge].to as usize;
                if walks[state] == Some(first) {
                    let circle = path.into_iter().skip_while(|&before| before != state).chain([state]);
                    let states = circle.map(|state| self.raw.states[state].clone()).collect();
                    return Err(StateMachineError::Endless { states, transition: self.edges[edge].transition });
                }
            }
        }
        Ok(())
    }
}

impl TryFrom<RawStateMachine> for StateMachine {
    type Error = StateMachineError;

    fn try_from(raw: RawStateMachine) -> Result<Self, StateMachineError> {
        let mut numbers = BTreeMap::new();
        for (number, name) in (0_u32..).zip(&raw.states) {
            if numbers.insert(name.as_str(), number).is_some() {
                return Err(StateMachineError::RepeatedState { name: name.clone() });
            }
        }
        let suggesting = |name: &str| find_name("state", name, numbers.keys().copied()).map(|_| 0);
        let number = |name: &str| numbers.get(name).copied().map_or_else(|| suggesting(name), Ok);
        let state = |name: &String| State { name: name.as_str().into(), edges: Vec::new(), is_exit: false };
        let mut states: Box<[_]> = raw.states.iter().map(state).collect();
        if states.is_empty() {
            return Err(StateMachineError::Empty);
        }
        for exit in &raw.exits {
            states[number(exit).map_err(StateMachineError::Exit)? as usize].is_exit = true;
        }
        let edge = |(index, transition): (usize, &Transition)| {
            let named =
                |fault| StateMachineError::Transition { transition: index, label: transition.to_string(), fault };
            let number = |name: &String| number(name).map_err(|error| named(error.to_string()));
            check(transition).map_err(named)?;
            let parameters = transition.conditions.iter().map(|it| ParameterId::of(it.parameter())).collect();
            let from = transition.from.as_ref().map(number).transpose()?;
            Ok(Edge { transition: index, from, to: number(&transition.to)?, parameters })
        };
        let mut edges: Box<[_]> = raw.transitions.iter().enumerate().map(edge).collect::<Result<_, _>>()?;
        edges.sort_by_key(|edge| std::cmp::Reverse(raw.transitions[edge.transition].priority));
        let mut from_any = Vec::new();
        for (index, edge) in edges.iter().enumerate() {
            edge.from.map_or(&mut from_any, |state| &mut states[state as usize].edges).push(index);
        }
        // Its debug form has every field, and prints floats exactly.
        let id = Fingerprint::default().slice(format!("{raw:?}").as_bytes()).finish();
        let machine = Self { id, raw, states, edges, from_any };
        machine.check_endless().map(|()| machine)
    }
}

fn check(Transition { conditions, exit_time, handover, .. }: &Transition) -> Result<(), String> {
    handover.check().map_err(|error| error.to_string())?;
    let is_nan =
        |it: &&Condition| matches!(it, Condition::Above(_, limit) | Condition::Below(_, limit) if limit.is_nan());
    match (*exit_time, conditions.iter().find(is_nan)) {
        (_, Some(condition)) => Err(format!("`{condition}` can never hold")),
        (Some(ExitTime::Fraction(fraction)), _) if !(0.0..=1.0).contains(&fraction) => {
            Err(format!("its exit time of {} is not between 0 and 1", brief(fraction)))
        }
        (Some(ExitTime::Seconds(seconds)), _) if !seconds.into_ticks().is_ok_and(|time| time >= Ticks::ZERO) => {
            Err(format!("its exit time of {} s is negative or not finite", brief(seconds)))
        }
        _ => Ok(()),
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for StateMachine {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.raw.serialize(serializer)
    }
}
