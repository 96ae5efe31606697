use std::sync::Arc;

use anim_core::{Clip, Marker, Ticks};

use crate::{AnyHandle, Request};

/// Something that happened during a step of time.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// Where it happened.
    pub controller: AnyHandle,
    /// When it happened, from the start of the step.
    pub time: Ticks,
    /// How much the controller counted towards the outputs: at the end of the step or, in
    /// [`Graph::advance_with`](crate::Graph::advance_with), at the event. Inputs at weight 0 run and report too.
    pub weight: f32,
    /// What happened.
    pub kind: EventKind,
}

/// What an [`Event`] reports.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// The controller ran, at the end of the step. Only after [`Graph::report_updates`](crate::Graph::report_updates).
    #[doc(alias = "onUpdateCallback")]
    Updated,
    /// A looping clip reached its end or, in reverse, its start. In ping-pong, each turn is one.
    #[doc(alias("onLoopCallback", "onAnimCycleDone"))]
    Looped,
    /// A step held more loops than [`InterpolatorController::LOOP_LIMIT`](crate::InterpolatorController::LOOP_LIMIT).
    /// This many more were passed over, with their markers.
    LoopsSkipped(u64),
    /// A clip that plays once reached its end or, in reverse, its start.
    #[doc(alias = "onFinishedCallback")]
    Finished,
    /// A transition reached its end: a controller's, a state machine's or a selector's.
    #[doc(alias = "onFinishedTransitionCallback")]
    TransitionFinished,
    /// A [`FadeController`](crate::FadeController) started on another clip, by request or because it was next.
    #[doc(alias = "onAnimChange")]
    ClipChanged(Arc<Clip>),
    /// A requested clip played to its end or, if it loops, was faded in fully.
    Completed(Request),
    /// Another request came before this one completed.
    Interrupted(Request),
    /// A state machine entered this state: by a transition, or because it has started.
    StateEntered(Arc<str>),
    /// A state machine took a transition out of this state, which may go on showing while it fades.
    StateExited(Arc<str>),
    /// The clock passed an instant.
    Marker(Arc<Marker>),
    /// The clock is now inside a range: it ran into it, or was put there.
    RangeBegan(Arc<Marker>),
    /// The clock left a range, or its clip was cut off. One follows every [`RangeBegan`](Self::RangeBegan).
    RangeEnded(Arc<Marker>),
}
