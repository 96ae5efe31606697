use std::any::Any;
use std::fmt::Debug;
use std::hash::Hasher;

use anim_core::{Channels, PoseEditor, Skeleton, Ticks};

use crate::{AnyHandle, GraphError, Inputs, Port, Recorder, Signature, Slot, Step, SyncMode, WiringError};

/// One node of a [`Graph`](crate::Graph).
///
/// A controller holds parameters and time. The graph holds its inputs, and it knows them only by position. It never
/// touches a pose: it records operations for an evaluator to run.
///
/// Implement this, and `Clone`, for a controller of your own, and add it through [`Unwired::new`]. One with a clock
/// calls [`Step::mark_changed`] when it moves.
pub trait Controller: Any + Debug + Send + Sync {
    /// The name of its type, for people.
    fn kind(&self) -> &'static str {
        type_name::<Self>()
    }

    /// Checks that it can work with `inputs`, and says what it gives. The graph asks at every rewiring.
    fn signature<'a>(&'a self, inputs: &Inputs<'a>) -> Result<Signature<'a>, WiringError>;

    /// Records the operations that make its pose.
    fn record<'a>(&'a self, plan: &mut Recorder<'a, '_>) -> Slot;

    /// Feeds `hasher` everything that can change its poses or events.
    fn hash_state(&self, hasher: &mut dyn Hasher);

    /// Moves its own clock. The graph runs its inputs afterwards.
    #[inline]
    fn advance(&mut self, _step: &mut Step<'_>) {}

    /// How long until it next has an event to report, if nothing is changed meanwhile.
    fn time_to_next_event(&self) -> Option<Ticks> {
        None
    }

    /// How much input number `input` of `count` contributes, or `None` if this controller does not run it.
    #[inline]
    fn input_weight(&self, _input: usize, _count: usize) -> Option<f32> {
        Some(1.0)
    }

    /// How much of an input's root motion it passes on. By default, as much as of its pose.
    #[inline]
    fn motion_weight(&self, input: usize, count: usize, _skeleton: &Skeleton) -> f32 {
        self.input_weight(input, count).unwrap_or(0.0)
    }

    /// Takes the value of a [bound](crate::Graph::bind) parameter, and says whether it has such a setting.
    fn set_port(&mut self, _port: Port, _value: f32) -> bool {
        false
    }

    /// Whether it wants [`watch`](Self::watch) to be called. This must not change once it is in a graph.
    fn watches_pose(&self) -> bool {
        false
    }

    /// Sees the pose of its first input once `elapsed` more time has passed, to keep what it needs as its own state, as a
    /// spring does. This costs an evaluation of that input, and may come several times in one step.
    fn watch(&mut self, _elapsed: Ticks, _input: &mut PoseEditor<'_>) {}

    /// Goes back to its start, because a state above it has been entered.
    fn restart(&mut self) {}

    /// The memory that it holds besides its own size and what its clones share.
    fn heap_bytes(&self) -> usize {
        0
    }

    /// The properties that it animates, given those that the inputs it runs animate.
    fn channels(&self, inputs: Channels) -> Channels {
        inputs
    }

    /// Its clock, if it has one.
    fn clock(&self) -> Option<&dyn Clocked> {
        None
    }

    /// Its clock, to change.
    fn clock_mut(&mut self) -> Option<&mut dyn Clocked> {
        None
    }
}

/// The last segment of a type's path.
pub(crate) fn type_name<T: ?Sized>() -> &'static str {
    let path = std::any::type_name::<T>();
    let before_generics = &path[..path.find('<').unwrap_or(path.len())];
    &path[before_generics.rfind("::").map_or(0, |colons| colons + 2)..]
}

/// A controller's own time, as [`Graph::set_time`](crate::Graph::set_time) and its like reach it.
pub trait Clocked {
    /// The current time.
    fn time(&self) -> Ticks;

    /// Jumps to `time`, with no events for what lies between.
    fn seek(&mut self, time: Ticks);

    /// How fast it runs.
    fn rate(&self) -> f32;

    /// Sets how fast it runs. The graph has checked that `rate` is finite and within ±1e6.
    fn set_rate(&mut self, rate: f32) -> Result<(), GraphError>;
}

/// A controller with the inputs that it asks for, on its way into [`Graph::add`](crate::Graph::add).
#[derive(Clone, Debug)]
#[must_use = "a controller does nothing until it is added to a graph"]
pub struct Unwired<C> {
    pub(crate) controller: C,
    pub(crate) inputs: Vec<AnyHandle>,
    pub(crate) sync: SyncMode,
}

impl<C: Controller> Unwired<C> {
    /// Pairs a controller of your own with its inputs.
    pub fn new(controller: C, inputs: impl IntoIterator<Item = impl Into<AnyHandle>>) -> Self {
        Self { controller, inputs: inputs.into_iter().map(Into::into).collect(), sync: SyncMode::Off }
    }

    /// A controller with no inputs.
    pub fn leaf(controller: C) -> Self {
        Self { controller, inputs: Vec::new(), sync: SyncMode::Off }
    }

    /// With the clips beneath it kept in step. See [`Graph::set_sync`](crate::Graph::set_sync).
    pub fn synchronized(self, sync: SyncMode) -> Self {
        Self { sync, ..self }
    }
}
