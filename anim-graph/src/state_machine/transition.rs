use std::fmt;

use crate::parameters::Parameters;
use crate::{Handover, ParameterError, SyncMode, Value};

/// A test of a graph's parameter, by its name.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Condition {
    /// A float or an integer is more than this.
    Above(String, f32),
    /// A float or an integer is less than this.
    Below(String, f32),
    /// An integer is this.
    Equal(String, i32),
    /// An integer is anything else.
    NotEqual(String, i32),
    /// A bool is true.
    True(String),
    /// A bool is false.
    False(String),
    /// A trigger is set. Taking the transition clears it.
    Triggered(String),
}

impl Condition {
    /// The name of the parameter that it tests.
    pub fn parameter(&self) -> &str {
        let (Self::Above(name, _)
        | Self::Below(name, _)
        | Self::Equal(name, _)
        | Self::NotEqual(name, _)
        | Self::True(name)
        | Self::False(name)
        | Self::Triggered(name)) = self;
        name
    }

    #[inline]
    pub(crate) fn holds_for(&self, value: Value) -> bool {
        let number = value.number();
        match *self {
            Self::Above(_, limit) => number > limit.into(),
            Self::Below(_, limit) => number < limit.into(),
            Self::Equal(_, other) => number == f64::from(other),
            Self::NotEqual(_, other) => number != f64::from(other),
            Self::True(_) | Self::Triggered(_) => number != 0.0,
            Self::False(_) => number == 0.0,
        }
    }

    /// Checks that there is a parameter of the name and type that it needs.
    pub(crate) fn check(&self, parameters: &Parameters) -> Result<(), ParameterError> {
        let (name, value) = (self.parameter(), parameters.named(self.parameter())?);
        let (fits, expected) = match self {
            Self::Above(..) | Self::Below(..) => (matches!(value, Value::Float(_) | Value::Integer(_)), "a number"),
            Self::Equal(..) | Self::NotEqual(..) => (matches!(value, Value::Integer(_)), "an integer"),
            Self::True(_) | Self::False(_) => (matches!(value, Value::Bool(_)), "a bool"),
            Self::Triggered(_) => (matches!(value, Value::Trigger(_)), "a trigger"),
        };
        if fits { Ok(()) } else { Err(ParameterError::WrongType { name: name.into(), found: value.kind(), expected }) }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Above(name, limit) => write!(out, "{name} > {limit}"),
            Self::Below(name, limit) => write!(out, "{name} < {limit}"),
            Self::Equal(name, other) => write!(out, "{name} = {other}"),
            Self::NotEqual(name, other) => write!(out, "{name} ≠ {other}"),
            Self::True(name) | Self::Triggered(name) => out.write_str(name),
            Self::False(name) => write!(out, "not {name}"),
        }
    }
}

/// How far a state must have got before a transition can leave it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum ExitTime {
    /// Its leading clip is at least this far through, from 0 to 1: in each lap, if it loops.
    ///
    /// That is the clip with the most weight, through the base of any layers and the current state of any machine. A
    /// machine that has [exits](crate::RawStateMachine::exits) must be in one of them.
    Fraction(f32),
    /// It was entered at least this many seconds ago.
    Seconds(f32),
}

/// What can cut a transition short.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Interruption {
    /// Any transition out of the state that it leads to.
    #[default]
    Any,
    /// Only those of a higher priority.
    ByHigherPriority,
    /// None. They wait until it is over.
    Never,
}

/// A way from one state of a [`StateMachine`](crate::StateMachine) to another.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Transition {
    /// The state that it leaves, or none for any state.
    ///
    /// From any state, it enters its own target again only on a trigger. Otherwise, while its conditions hold there, it
    /// keeps the transitions from any state that it outranks from firing.
    pub from: Option<String>,
    /// The state that it enters.
    pub to: String,
    /// All of these must hold.
    pub conditions: Vec<Condition>,
    /// What it waits for besides.
    pub exit_time: Option<ExitTime>,
    /// Of those that can fire, the highest does, and of those, the first listed.
    pub priority: i32,
    /// How the pose gets from one state to the other.
    pub handover: Handover,
    /// How the looping clips of the two states keep in step meanwhile.
    pub sync: SyncMode,
    /// What can cut it short.
    pub interruption: Interruption,
}

impl Transition {
    /// A fade of 0.2 s, at priority 0, that waits for nothing.
    pub fn new(from: impl Into<String>, to: impl Into<String>) -> Self {
        Self { from: Some(from.into()), ..Self::from_any(to) }
    }

    /// The same, from whichever state is current.
    pub fn from_any(to: impl Into<String>) -> Self {
        let (handover, sync, interruption) = Default::default();
        Self {
            from: None,
            to: to.into(),
            conditions: Vec::new(),
            exit_time: None,
            priority: 0,
            handover,
            sync,
            interruption,
        }
    }

    /// Only while a float or an integer is more than `limit`.
    pub fn when_above(self, parameter: &str, limit: f32) -> Self {
        self.when(Condition::Above(parameter.into(), limit))
    }

    /// Only while a float or an integer is less than `limit`.
    pub fn when_below(self, parameter: &str, limit: f32) -> Self {
        self.when(Condition::Below(parameter.into(), limit))
    }

    /// Only when a trigger is set.
    pub fn on(self, trigger: &str) -> Self {
        self.when(Condition::Triggered(trigger.into()))
    }

    /// Only while `condition` holds, as well as any others.
    pub fn when(mut self, condition: Condition) -> Self {
        self.conditions.push(condition);
        self
    }

    /// Only once the state has got this far.
    pub fn after(self, exit_time: ExitTime) -> Self {
        Self { exit_time: Some(exit_time), ..self }
    }

    /// With this priority.
    pub fn with_priority(self, priority: i32) -> Self {
        Self { priority, ..self }
    }

    /// By this handover.
    pub fn by(self, handover: Handover) -> Self {
        Self { handover, ..self }
    }

    /// With the two states in step.
    pub fn synchronized(self, sync: SyncMode) -> Self {
        Self { sync, ..self }
    }

    /// With this rule for cutting it short.
    pub fn interrupted_by(self, interruption: Interruption) -> Self {
        Self { interruption, ..self }
    }
}

impl fmt::Display for Transition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} → {}", self.from.as_deref().unwrap_or("any state"), self.to)
    }
}
