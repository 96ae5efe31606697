//! Time: moving the clocks beneath the outputs, and gathering their events.

use std::ops::ControlFlow;

use anim_core::internal::Twist;
use anim_core::{IntoTicks, Ticks};

use super::direct::Director;
use super::walk::{Looking, Waiting, Walk};
use super::{Node, Nodes, Running};
use crate::controllers::AnyController;
use crate::handle::NodeKey;
use crate::step::{Report, Voice};
use crate::{AnyHandle, Event, EventKind, Graph, GraphError, Handle, Step};

/// Scratch space for advancing graphs.
#[derive(Debug, Default)]
pub(crate) struct Timekeeper {
    pub(super) waiting: Waiting,
    pub(super) reports: Vec<Report>,
    pub(super) director: Option<Box<Director>>,
    /// The controllers that have just run and want to see their input, parents first.
    pub(super) watchers: Vec<NodeKey>,
    /// Those of the graph that it last advanced, in time order.
    pub(crate) events: Vec<Event>,
}

impl Timekeeper {
    /// Forgets the last step's events. The room that a hitch took is given back once steps are short again.
    #[inline]
    fn start_step(&mut self) {
        const KEPT_EVENTS: usize = 1024;
        if self.events.capacity() > KEPT_EVENTS && self.events.len() <= KEPT_EVENTS / 4 {
            *self = Self::default();
        }
        self.events.clear();
    }
}

struct Advancing<'a> {
    nodes: &'a mut Nodes,
    step: Step<'a>,
    ends_step: bool,
    running: &'a mut Running,
    watchers: &'a mut Vec<NodeKey>,
    may_glide: bool,
}

impl Walk for Advancing<'_> {
    #[inline(always)]
    fn nodes(&self) -> &Nodes {
        self.nodes
    }

    #[inline(always)]
    fn visit(&mut self, key: NodeKey, weight: f32) {
        self.may_glide = self.may_glide && self.running.note(key, &self.nodes[key]);
        let (Node { controller, info, .. }, step) = (&mut self.nodes[key], &mut self.step);
        (step.controller, step.serial, step.weight) = (Handle::new(key, info.stamp), info.serial, weight);
        controller.advance(step);
        if matches!(controller, AnyController::Custom(custom) if custom.watches_pose()) {
            self.watchers.push(key);
        }
        if info.reports_updates && self.ends_step {
            step.emit(step.duration, EventKind::Updated);
        }
    }
}

/// The part of a caller's step to run now.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) start: Ticks,
    pub(super) end: Ticks,
    pub(super) whole: Ticks,
}

impl Span {
    #[inline]
    fn all(whole: Ticks) -> Self {
        Self { start: Ticks::ZERO, end: whole, whole }
    }
}

impl Graph {
    /// How often [`advance_with`](Self::advance_with) stops for events in one step.
    pub const STOP_LIMIT: usize = 1024;

    /// Moves every clock beneath the outputs forward by `step`, and returns what happened, in time order.
    ///
    /// No pose is computed. To play backwards, give a clock a negative rate.
    #[inline]
    pub fn advance(&mut self, step: impl IntoTicks) -> Result<&[Event], GraphError> {
        Ok(self.advance_alone(None, checked_step(step)?))
    }

    /// Like [`advance`](Self::advance), but only for one controller and those beneath it.
    ///
    /// Ranges that are open elsewhere in the graph stay open. `advance` ends all that are not beneath an output.
    #[doc(alias = "addTime")]
    pub fn add_time(&mut self, handle: impl Into<AnyHandle>, step: impl IntoTicks) -> Result<&[Event], GraphError> {
        Ok(self.advance_alone(Some(self.key(handle.into())?), checked_step(step)?))
    }

    /// Advances to each event in turn, and calls `on_event` there.
    ///
    /// It may edit the graph: whatever runs afterwards gets the rest of the step. If it breaks, the other events of
    /// that moment are still delivered, and the step ends there with every clock at the boundary. Returns how much of
    /// the step was used. After [`STOP_LIMIT`](Self::STOP_LIMIT) stops the rest runs at once, so a closure that keeps
    /// rewinding cannot hang the caller.
    pub fn advance_with(
        &mut self,
        step: impl IntoTicks,
        mut on_event: impl FnMut(&mut Self, &Event) -> ControlFlow<()>,
    ) -> Result<Ticks, GraphError> {
        let mut span = Span { end: Ticks::ZERO, ..Span::all(checked_step(step)?) };
        let mut timekeeper = self.timekeeper.take().unwrap_or_default();
        timekeeper.start_step();
        let (mut stops, mut may_be_edited) = (0, true);
        loop {
            let wait = match stops {
                Self::STOP_LIMIT.. => None,
                // An edit can cut a range off or put a clock inside one, and only running the graph finds that out.
                _ if may_be_edited => Some(Ticks::ZERO),
                _ => self.time_to_next_event(&mut timekeeper),
            };
            (span.start, span.end) = (span.end, wait.map_or(span.whole, |wait| span.whole.min(span.end + wait)));
            let first = timekeeper.events.len();
            self.run(None, span, &mut timekeeper);
            let events = &timekeeper.events[first..];
            let breaks = events.iter().filter(|event| on_event(self, event).is_break()).count();
            if breaks > 0 || span.end == span.whole {
                break;
            }
            stops += usize::from(!may_be_edited || !events.is_empty());
            // A transition that is due now is taken, and reported, only by running the graph.
            may_be_edited = !events.is_empty() || (self.is_deciding() && span.start < span.end);
        }
        self.timekeeper = Some(timekeeper);
        Ok(span.end)
    }

    /// The events of the last step, in time order. Those of a graph in a crowd are the crowd's.
    pub fn events(&self) -> &[Event] {
        self.timekeeper.as_ref().map_or(&[], |timekeeper| &timekeeper.events)
    }

    /// Has a controller report [`EventKind::Updated`] in every step that it runs in, or stop doing so.
    pub fn report_updates(&mut self, handle: impl Into<AnyHandle>, is_wanted: bool) -> Result<(), GraphError> {
        let key = self.key(handle.into())?;
        self.nodes[key].info.reports_updates = is_wanted;
        self.running.forget();
        Ok(())
    }

    #[inline]
    fn advance_alone(&mut self, root: Option<NodeKey>, step: Ticks) -> &[Event] {
        let mut timekeeper = self.timekeeper.take().unwrap_or_default();
        timekeeper.start_step();
        self.run(root, Span::all(step), &mut timekeeper);
        &self.timekeeper.insert(timekeeper).events
    }

    /// Advances with a crowd's scratch space, and adds to the events there.
    #[inline]
    pub(crate) fn advance_in(&mut self, step: Ticks, timekeeper: &mut Timekeeper) {
        self.run(None, Span::all(step), timekeeper);
    }

    /// Frees the scratch space, which a graph in a crowd does not need.
    pub(crate) fn forget_events(&mut self) {
        self.timekeeper = None;
    }

    #[inline(always)]
    fn run(&mut self, root: Option<NodeKey>, span: Span, timekeeper: &mut Timekeeper) {
        let duration = Ticks::new(span.end.count() - span.start.count());
        if root.is_none() && duration != Ticks::ZERO && self.glide(duration) {
            return;
        }
        if self.is_deciding() {
            self.direct(root, span, timekeeper);
        } else {
            self.walk(root, span, timekeeper, None);
        }
    }

    pub(super) fn walk(
        &mut self,
        root: Option<NodeKey>,
        span: Span,
        timekeeper: &mut Timekeeper,
        moves: Option<&mut Vec<(NodeKey, Twist)>>,
    ) {
        let mut is_changed = false;
        let step = Step {
            offset: Ticks::ZERO,
            voice: Voice::ONLY,
            moves,
            duration: span.end - span.start,
            is_moving: span.start < span.whole,
            controller: Handle::none(),
            serial: 0,
            weight: 0.0,
            is_changed: &mut is_changed,
            reports: &mut timekeeper.reports,
            open: &mut self.open_ranges,
        };
        let roots = if root.is_some() { root.as_slice() } else { &self.outputs };
        // A walk that is partial, or that opens no ranges because no time passes, says nothing of the next step.
        let (may_glide, ends_step) = (root.is_none() && span.start != span.whole, span.end == span.whole);
        self.running.forget();
        let (nodes, running, watchers) = (&mut self.nodes, &mut self.running, &mut timekeeper.watchers);
        let mut walk = Advancing { nodes, step, ends_step, running, watchers, may_glide };
        walk.start(roots, &mut timekeeper.waiting);
        if !walk.may_glide {
            self.running.forget();
        }
        self.is_clean &= !is_changed;
        if !self.open_ranges.is_empty() {
            self.close_abandoned_ranges(root, &mut timekeeper.waiting, &mut timekeeper.reports);
        }
        if !timekeeper.reports.is_empty() {
            timekeeper.publish(span.start);
        }
    }

    fn time_to_next_event(&self, Timekeeper { waiting, director, .. }: &mut Timekeeper) -> Option<Ticks> {
        let decision = director.as_ref().filter(|_| self.is_deciding()).and_then(|it| it.foresight(self.mover()));
        let mut earliest = decision.map_or(Ticks::MAX, |wait| wait.max(Ticks::new(1)));
        let look =
            |_, node: &Node, _| earliest = earliest.min(node.controller.time_to_next_event().unwrap_or(Ticks::MAX));
        Looking(&self.nodes, look).start(&self.outputs, waiting);
        (earliest < Ticks::MAX).then_some(earliest.max(Ticks::ZERO))
    }
}

impl Timekeeper {
    #[cold]
    fn publish(&mut self, start: Ticks) {
        self.reports.sort_unstable_by_key(|report| (report.event.time, report.rank, report.sequence));
        self.events
            .extend(self.reports.drain(..).map(|Report { event, .. }| Event { time: start + event.time, ..event }));
    }
}

#[inline]
pub(crate) fn checked_step(step: impl IntoTicks) -> Result<Ticks, GraphError> {
    let step = step.into_ticks()?;
    if step < Ticks::ZERO { Err(GraphError::NegativeStep { step }) } else { Ok(step) }
}
