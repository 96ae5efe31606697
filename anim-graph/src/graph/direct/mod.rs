//! Time in a graph that makes decisions.
//!
//! State machines, synchronisation and root motion need to see more than one controller. So a graph that has any of them
//! cuts each step into spans within which no decision changes, and decides before each. What follows a decision then gets
//! exactly the time that is left.

mod deciding;
mod lead;
mod motion;
mod poses;
mod sync;

use std::sync::LazyLock;

use anim_core::internal::Twist;
use anim_core::{Motion, Pose, Ticks};
pub use sync::SyncMode;

use super::advance::{Span, Timekeeper};
use super::walk::Waiting;
use crate::handle::NodeKey;
use crate::parameters::{ParameterId, Parameters};
use crate::{AnyHandle, Evaluator, Graph};

/// Root motion and phase are summed over spans no longer than this while weights change or motions mix.
const FINEST: Ticks = Ticks::frames(1, 50);
/// A step too long for this many such spans gets longer ones.
const MOST_FINE_SPANS: i64 = 256;

/// What only some graphs have.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Direction {
    pub(crate) parameters: Parameters,
    /// The controller whose root motion moves the character.
    mover: Option<AnyHandle>,
    /// Whether it has ever had anything to decide.
    is_deciding: bool,
    /// Of the last step. Not part of its state.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) motion: Motion,
    /// The graph as its file gave it. Not part of its state.
    #[cfg(feature = "graph-files")]
    #[serde(skip)]
    pub(super) origin: Option<std::sync::Arc<Graph>>,
}

impl Direction {
    pub(super) fn restore(&mut self, source: &Self) {
        self.parameters.restore(&source.parameters);
        #[cfg(feature = "graph-files")]
        match (&mut self.origin, &source.origin) {
            (Some(mine), Some(theirs)) => crate::controllers::share(mine, theirs),
            (mine, theirs) => mine.clone_from(theirs),
        }
        (self.mover, self.is_deciding, self.motion) = (source.mover, source.is_deciding, Motion::NONE);
    }
}

/// What the switches did when the graph last decided.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Turnover {
    #[default]
    None,
    Made,
    /// A change has made a transition due in a machine that had already had its turn.
    Unfinished,
    /// A machine was stopped from going round again.
    Circular,
}

/// Scratch space for deciding. Each list is in the order of a walk: parents first.
#[derive(Debug, Default)]
pub(super) struct Director {
    /// How long the last decisions hold.
    horizon: Option<Ticks>,
    /// Whether any weight changes with time.
    is_fading: bool,
    turnover: Turnover,
    /// Each with the time to the exit time that it waits for.
    switches: Vec<(NodeKey, Option<Ticks>)>,
    groups: Vec<(NodeKey, SyncMode)>,
    /// Controllers with clips that were kept in step in the span before.
    driven: Vec<NodeKey>,
    members: Vec<sync::Member>,
    shifts: Vec<(NodeKey, Ticks)>,
    /// Switches that have remembered their old pose, and how long they will ease for.
    easings: Vec<(NodeKey, Ticks)>,
    spent: Vec<ParameterId>,
    entered: Vec<u32>,
    keys: Vec<NodeKey>,
    /// For a walk within a walk.
    aside: Waiting,
    /// Each clip's weight in the root motion at the start and the end of a span, and how it moved.
    carriers: Vec<(NodeKey, f32)>,
    pub(super) moves: Vec<(NodeKey, Twist)>,
    evaluator: Evaluator,
    poses: [Pose; 2],
}

impl Director {
    /// How far ahead the time of an event can be told. The rates of clips in step can change with every span: a fade
    /// that runs backwards, or a user's own controller, moves their weights with no slices to set a horizon.
    pub(super) fn foresight(&self, mover: Option<NodeKey>) -> Option<Ticks> {
        let rates_may_change = !self.members.is_empty() && (self.is_fading || mover.is_some());
        self.horizon.into_iter().chain(rates_may_change.then_some(FINEST)).min()
    }
}

impl Graph {
    #[inline]
    pub(super) fn is_deciding(&self) -> bool {
        self.direction.as_ref().is_some_and(|direction| direction.is_deciding)
    }

    /// Starts deciding if a controller that is new or has changed needs it.
    pub(super) fn note_needs(&mut self, key: NodeKey) {
        let node = &self.nodes[key];
        if node.info.sync != SyncMode::Off || node.controller.needs_decisions() {
            self.start_deciding();
        }
    }

    fn start_deciding(&mut self) {
        self.direction_mut().is_deciding = true;
        self.running.forget();
    }

    #[inline]
    pub(crate) fn direction_mut(&mut self) -> &mut Direction {
        self.direction.get_or_insert_default()
    }

    #[inline]
    pub(crate) fn parameter_table(&self) -> &Parameters {
        parameters_of(&self.direction)
    }

    #[inline(never)]
    pub(super) fn direct(&mut self, root: Option<NodeKey>, whole: Span, timekeeper: &mut Timekeeper) {
        let mut director = timekeeper.director.take().unwrap_or_default();
        if whole.start == Ticks::ZERO {
            self.direction_mut().motion = Motion::NONE;
        }
        let finest = FINEST.count().max((whole.end - whole.start).count() / MOST_FINE_SPANS);
        let (mover, mut span) = (self.mover(), Span { end: whole.start, ..whole });
        let mut retries = 0;
        for cuts in 0.. {
            self.decide(root, &mut director, timekeeper);
            let mixes_motions = self.weigh_carriers(mover, &mut director, &mut timekeeper.waiting) > 1;
            // Each level of nesting can need one more look at the same instant.
            let looks_again = director.turnover == Turnover::Unfinished && retries < director.switches.len();
            retries = if looks_again { retries + 1 } else { 0 };
            let mut length = if looks_again && cuts < Self::STOP_LIMIT { 0 } else { (whole.end - span.end).count() };
            if cuts < Self::STOP_LIMIT {
                length = length.min(director.horizon.map_or(i64::MAX, |horizon| horizon.count().max(1)));
                let is_summed = mover.is_some() || !director.members.is_empty();
                if length > finest && (mixes_motions || (director.is_fading && is_summed)) {
                    length /= (length - 1) / finest + 1;
                }
            }
            span = Span { start: span.end, end: span.end + Ticks::new(length), ..whole };
            self.walk(root, span, timekeeper, mover.map(|_| &mut director.moves));
            self.sum_motion(mover, &mut director, &mut timekeeper.waiting);
            self.show_watchers(Ticks::new(length), &mut timekeeper.watchers, &mut director);
            if span.end == whole.end {
                break;
            }
        }
        self.running.forget();
        timekeeper.director = Some(director);
    }

    pub(super) fn hash_direction(&self, hasher: &mut impl std::hash::Hasher) {
        self.parameter_table().hash_state(self, hasher);
        hasher.write_u32(self.mover().map_or(0, |key| self.nodes[key].info.serial));
    }

    pub(super) fn direction_bytes(&self) -> usize {
        self.direction.as_ref().map_or(0, |direction| size_of::<Direction>() + direction.parameters.heap_bytes())
    }
}

#[inline]
pub(crate) fn parameters_of(direction: &Option<Box<Direction>>) -> &Parameters {
    static NONE: LazyLock<Parameters> = LazyLock::new(Parameters::default);
    direction.as_ref().map_or_else(|| &*NONE, |direction| &direction.parameters)
}
