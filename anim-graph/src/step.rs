use std::sync::Arc;

use anim_core::internal::Twist;
use anim_core::{Marker, Motion, Ticks};
use thin_vec::ThinVec;

use crate::graph::{Fate, OpenRange};
use crate::handle::NodeKey;
use crate::{AnyHandle, Event, EventKind};

/// An event with what orders it among those at the same time.
#[derive(Debug)]
pub(crate) struct Report {
    pub(crate) event: Event,
    /// The controller's place in the order that they were added, or 0 for a range that was cut off.
    pub(crate) rank: u32,
    pub(crate) sequence: u32,
}

/// One of the clips of a controller that plays several.
#[derive(Clone, Copy)]
pub(crate) struct Voice {
    pub(crate) id: u32,
    /// Whether it reports its loops and its end, as well as its markers.
    pub(crate) reports_endings: bool,
    /// Its mean weight within its controller during the step.
    pub(crate) share: f32,
}

impl Voice {
    pub(crate) const ONLY: Self = Self { id: 0, reports_endings: true, share: 1.0 };
}

/// A span of time that a controller is living through, and where it reports what happens.
pub struct Step<'a> {
    /// Where this part of a controller's step starts.
    pub(crate) offset: Ticks,
    pub(crate) duration: Ticks,
    /// False only if the caller's whole step is empty. One part of a step that was cut at an event can be empty too.
    pub(crate) is_moving: bool,
    pub(crate) controller: AnyHandle,
    pub(crate) serial: u32,
    pub(crate) weight: f32,
    pub(crate) voice: Voice,
    /// Where clips say how they move the character, if anything asks.
    pub(crate) moves: Option<&'a mut Vec<(NodeKey, Twist)>>,
    pub(crate) is_changed: &'a mut bool,
    pub(crate) reports: &'a mut Vec<Report>,
    pub(crate) open: &'a mut ThinVec<OpenRange>,
}

impl Step<'_> {
    /// How long the step is. It is never negative.
    #[inline]
    pub fn duration(&self) -> Ticks {
        self.duration
    }

    /// Whether time is passing. If so, events that are due at the step's very start fire even when it is empty.
    #[inline]
    pub(crate) fn is_moving(&self) -> bool {
        self.is_moving
    }

    /// Says that the controller's pose may have changed, so that its owner evaluates it again.
    #[inline]
    pub fn mark_changed(&mut self) {
        *self.is_changed = true;
    }

    /// Reports an event at `time` from the start of the step. The graph ends only those ranges that clips began.
    pub fn emit(&mut self, time: Ticks, kind: EventKind) {
        let event = Event { controller: self.controller, time: self.offset + time, weight: self.weight, kind };
        self.reports.push(Report { event, rank: self.serial, sequence: self.reports.len() as u32 });
    }

    /// Keeps the range `marker` open if it is open, and says whether it is.
    ///
    /// A range that is neither kept nor begun in a step ends at that step's start.
    pub(crate) fn keep_range(&mut self, marker: &Marker) -> bool {
        self.find_open(marker).map(|index| self.open[index].fate = Fate::Kept).is_some()
    }

    /// Begins the range `marker` at `time`, or keeps it if it is open.
    pub(crate) fn begin_range(&mut self, time: Ticks, marker: &Arc<Marker>) {
        if !self.keep_range(marker) {
            let (controller, serial) = (self.controller, self.serial);
            let range = OpenRange {
                controller,
                serial,
                voice: self.voice.id,
                marker: marker.clone(),
                root: None,
                fate: Fate::Kept,
            };
            self.open.insert(self.open.partition_point(|other| other.order() <= range.order()), range);
            self.emit(time, EventKind::RangeBegan(marker.clone()));
        }
    }

    /// Begins the range `marker` at `time`, as the clock crosses into it. If it is still open from before a jump, that
    /// one ends at the step's start.
    pub(crate) fn enter_range(&mut self, time: Ticks, marker: &Arc<Marker>) {
        if let Some(index) = self.find_open(marker).filter(|&index| self.open[index].fate == Fate::Undecided) {
            self.open[index].fate = Fate::CutOff;
        }
        self.begin_range(time, marker);
    }

    /// Ends the range `marker` at `time`, if it is open.
    pub(crate) fn end_range(&mut self, time: Ticks, marker: &Marker) {
        if let Some(index) = self.find_open(marker) {
            let range = self.open.remove(index);
            self.emit(time, EventKind::RangeEnded(range.marker));
        }
    }

    /// A part of the step, for one of the controller's clips, which has this `weight` within it.
    pub(crate) fn part(&mut self, offset: Ticks, duration: Ticks, voice: Voice, weight: f32) -> Step<'_> {
        let (moves, weight) = (self.moves.as_deref_mut(), self.weight * weight);
        Step {
            offset,
            duration,
            weight,
            voice,
            moves,
            is_changed: self.is_changed,
            reports: self.reports,
            open: self.open,
            ..*self
        }
    }

    pub(crate) fn emit_ending(&mut self, time: Ticks, kind: EventKind) {
        if self.voice.reports_endings {
            self.emit(time, kind);
        }
    }

    /// Ends the ranges of a clip that the controller has dropped.
    pub(crate) fn end_ranges_of(&mut self, voice: u32, time: Ticks) {
        while let Some(index) = self.find_any_open(|range| range.voice == voice) {
            let range = self.open.remove(index);
            self.part(time, Ticks::ZERO, self.voice, 0.0).emit(Ticks::ZERO, EventKind::RangeEnded(range.marker));
        }
    }

    #[inline]
    pub(crate) fn wants_motion(&self) -> bool {
        self.moves.is_some()
    }

    #[inline]
    pub(crate) fn travel(&mut self, motion: Motion) {
        if let Some(moves) = &mut self.moves {
            moves.push((self.controller.key, Twist::from(motion) * self.voice.share));
        }
    }

    fn find_open(&self, marker: &Marker) -> Option<usize> {
        self.find_any_open(|range| range.voice == self.voice.id && *range.marker == *marker)
    }

    fn find_any_open(&self, is_wanted: impl Fn(&OpenRange) -> bool) -> Option<usize> {
        OpenRange::places(self.open, self.serial).find(|&index| {
            let range = &self.open[index];
            range.fate != Fate::CutOff && range.controller == self.controller && is_wanted(range)
        })
    }
}
