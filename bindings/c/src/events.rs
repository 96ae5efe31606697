//! What happened in a step.

use std::ffi::c_char;

use anim_graph::{CharacterId, CrowdEvent, Datum, Event, EventKind, Ticks};

use crate::crowd::{AnimCharacter, AnimCrowd, Cast, Stage, call_on};
use crate::labels::Labels;
use crate::status::{AnimStatus, Result, nth};

/// What an event reports.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum AnimEventKind {
    /// A clip passed the marker `name`.
    Marker,
    /// A clip is now inside the range `name`.
    RangeBegan,
    /// It has left that range, or was cut off. One follows every beginning.
    RangeEnded,
    /// A looping clip reached its end.
    Looped,
    /// A very long step passed over `number` more loops, with their markers.
    LoopsSkipped,
    /// A clip that plays once reached its end.
    Finished,
    /// A transition reached its end.
    TransitionFinished,
    /// A `Fade` node started on the model's clip `name`, or on one that the graph file makes from it.
    ClipChanged,
    /// The clip of request `number` played to its end or, if it loops, was faded in fully.
    Completed,
    /// Another request came before request `number` completed.
    Interrupted,
    /// A state machine entered the state `name`.
    StateEntered,
    /// A state machine left the state `name`, which may go on showing while it fades.
    StateExited,
    /// Something that this header has no name for.
    Other,
}

/// Something that happened to one character. Its strings are never null.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AnimEvent {
    character: AnimCharacter,
    kind: AnimEventKind,
    /// How much its node counted in the pose, at the end of the step. Clips of weight 0 report too.
    weight: f32,
    /// From the start of the step.
    seconds: f64,
    /// As its kind says, or 0.
    number: u64,
    /// As its kind says, or "".
    name: *const c_char,
    /// The graph file's name for the node where it happened, or "".
    node: *const c_char,
}

// SAFETY: its pointers are to labels, which never change and which move between threads along with it.
unsafe impl Send for AnimEvent {}

impl AnimEvent {
    pub(crate) fn new(CrowdEvent { character, event }: &CrowdEvent, cast: &Cast, labels: &mut Labels) -> Self {
        let (kind, name, number) = match &event.kind {
            EventKind::Marker(marker) => (AnimEventKind::Marker, &*marker.name, 0),
            EventKind::RangeBegan(marker) => (AnimEventKind::RangeBegan, &*marker.name, 0),
            EventKind::RangeEnded(marker) => (AnimEventKind::RangeEnded, &*marker.name, 0),
            EventKind::Looped => (AnimEventKind::Looped, "", 0),
            EventKind::LoopsSkipped(count) => (AnimEventKind::LoopsSkipped, "", *count),
            EventKind::Finished => (AnimEventKind::Finished, "", 0),
            EventKind::TransitionFinished => (AnimEventKind::TransitionFinished, "", 0),
            EventKind::ClipChanged(clip) => (AnimEventKind::ClipChanged, clip.name(), 0),
            EventKind::Completed(request) => (AnimEventKind::Completed, "", request.number().into()),
            EventKind::Interrupted(request) => (AnimEventKind::Interrupted, "", request.number().into()),
            EventKind::StateEntered(state) => (AnimEventKind::StateEntered, &**state, 0),
            EventKind::StateExited(state) => (AnimEventKind::StateExited, &**state, 0),
            _ => (AnimEventKind::Other, "", 0),
        };
        let node = cast.crowd.get(*character).and_then(|graph| graph.name(event.controller)).ok().flatten();
        Self {
            character: cast.handles[character],
            kind,
            weight: event.weight,
            seconds: event.time.seconds(),
            number,
            name: labels.of(name),
            node: labels.of(node.unwrap_or_default()),
        }
    }
}

/// Those of a skip's events that keep the header's promises: every range and every request has one end.
pub(crate) fn owed(character: CharacterId, skipped: &[Event]) -> Vec<CrowdEvent> {
    let mut kept: Vec<&Event> = Vec::new();
    for event in skipped {
        match &event.kind {
            EventKind::RangeBegan(_) | EventKind::Completed(_) | EventKind::Interrupted(_) => kept.push(event),
            EventKind::RangeEnded(range) => {
                let began = EventKind::RangeBegan(range.clone());
                match kept.iter().rposition(|earlier| earlier.controller == event.controller && earlier.kind == began) {
                    Some(place) => _ = kept.remove(place),
                    None => kept.push(event),
                }
            }
            _ => {}
        }
    }
    let at_start = |mut event: Event| {
        event.time = Ticks::ZERO;
        CrowdEvent { character, event }
    };
    kept.into_iter().cloned().map(at_start).collect()
}

fn datum<'a>(cast: &'a Cast, late: &'a [CrowdEvent], event: usize, key: &str) -> Result<&'a Datum> {
    let prompt = cast.crowd.events();
    let place = nth(0..late.len() + prompt.len(), event, "event")?;
    let found = match &late.get(place).unwrap_or_else(|| &prompt[place - late.len()]).event.kind {
        EventKind::Marker(marker) | EventKind::RangeBegan(marker) | EventKind::RangeEnded(marker) => {
            marker.payload.get(key)
        }
        _ => None,
    };
    found.ok_or_else(|| AnimStatus::UnknownName.because(format_args!("event {event} has no `{key}` in its payload")))
}

/// The events of the last `anim_crowd_advance`, by time and then in a fixed order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_crowd_events(
    crowd: AnimCrowd,
    events: *mut AnimEvent,
    capacity: usize,
    count: *mut usize,
) -> AnimStatus {
    call_on(crowd, |stage| buffer!(events, capacity, count).fill(stage.events.iter().copied()))
}

/// A number from the payload of a marker, given that event's place in the list. A flag is 0 or 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_crowd_event_number(
    crowd: AnimCrowd,
    event: usize,
    key: *const c_char,
    number: *mut f64,
) -> AnimStatus {
    call_on(crowd, |Stage { cast, late, .. }| {
        let key = text!(key);
        output!(number).give(match *datum(cast, late, event, key)? {
            Datum::Number(number) => number,
            Datum::Flag(flag) => flag.into(),
            Datum::Text(_) => return Err(AnimStatus::BadArgument.because(format_args!("`{key}` is text"))),
        })
    })
}

/// A text from the payload of a marker.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_crowd_event_text(
    crowd: AnimCrowd,
    event: usize,
    key: *const c_char,
    text: *mut *const c_char,
) -> AnimStatus {
    call_on(crowd, |Stage { cast, late, labels, .. }| {
        let key = text!(key);
        let Datum::Text(found) = datum(cast, late, event, key)? else {
            return Err(AnimStatus::BadArgument.because(format_args!("`{key}` is not text")));
        };
        output!(text).give(labels.of(found))
    })
}
