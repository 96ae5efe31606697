use std::sync::Arc;

use crate::{Marker, Ticks};

/// Which part of a marker a [`Cue`] is. At one time, what ends goes first and what starts goes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "a range has a start and an end, and an instant has neither")]
pub enum CueKind {
    End,
    Instant,
    Start,
}

/// A time at which a clock meets a marker.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "described by their types")]
pub struct Cue {
    pub time: Ticks,
    pub kind: CueKind,
    pub marker: Arc<Marker>,
}

/// The cues of `markers`, in order.
pub fn cues_of(markers: impl Iterator<Item = Marker>) -> Box<[Cue]> {
    let mut cues = Vec::new();
    for marker in markers.map(Arc::new) {
        let cue = |time, kind| Cue { time, kind, marker: marker.clone() };
        if marker.is_range() {
            cues.extend([cue(marker.start, CueKind::Start), cue(marker.end, CueKind::End)]);
        } else {
            cues.push(cue(marker.start, CueKind::Instant));
        }
    }
    cues.sort_by_key(|cue| (cue.time, cue.kind));
    cues.into()
}
