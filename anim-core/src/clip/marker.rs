use std::sync::Arc;

use crate::{IntoTicks, Ticks, TimeError};

/// A named instant or range of a clip, such as a footstep or the frames in which a sword cuts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Marker {
    /// A label, which may repeat.
    pub name: String,
    /// When it happens or begins.
    pub start: Ticks,
    /// When it ends: the same as `start` for an instant.
    pub end: Ticks,
}

impl Marker {
    /// A marker at one time.
    pub fn instant(name: impl Into<String>, time: impl IntoTicks) -> Result<Self, TimeError> {
        let time = time.into_ticks()?;
        Self::range(name, time, time)
    }

    /// A marker that lasts from `start` to `end`.
    pub fn range(name: impl Into<String>, start: impl IntoTicks, end: impl IntoTicks) -> Result<Self, TimeError> {
        Ok(Self { name: name.into(), start: start.into_ticks()?, end: end.into_ticks()? })
    }

    /// Whether it lasts any time.
    #[inline]
    pub fn is_range(&self) -> bool {
        self.start != self.end
    }
}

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
#[allow(missing_docs, reason = "described by their types")]
pub struct Cue {
    pub time: Ticks,
    pub kind: CueKind,
    pub marker: Arc<Marker>,
}

/// The cues of `markers`, in order.
pub(super) fn cues(markers: impl Iterator<Item = Marker>) -> Box<[Cue]> {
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
