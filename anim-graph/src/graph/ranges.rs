//! The ranges that are open, and ending those that a step has left behind.

use std::mem;
use std::ops::Range;
use std::sync::Arc;

use anim_core::{Marker, Ticks};
use smallvec::SmallVec;

use super::Node;
use super::walk::{Looking, Waiting, Walk};
use crate::handle::NodeKey;
use crate::step::Report;
use crate::{AnyHandle, Event, EventKind, Graph};

/// A range that has begun and not yet ended. The graph keeps these, so that one ends even if its controller is gone.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct OpenRange {
    pub(crate) controller: AnyHandle,
    pub(crate) serial: u32,
    pub(crate) marker: Arc<Marker>,
    /// Which of its controller's clips it is in.
    pub(crate) voice: u32,
    /// The controller given to the `add_time` that last ran it. With none, it last ran beneath the outputs.
    pub(crate) root: Option<AnyHandle>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) fate: Fate,
}

/// What the current step has made of an open range.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Fate {
    #[default]
    Undecided,
    Kept,
    CutOff,
}

impl OpenRange {
    /// A graph sorts them by this, so that their order owes nothing to how steps were cut or controllers walked.
    pub(crate) fn order(&self) -> (u32, u32, Ticks, Ticks, &str) {
        (self.serial, self.voice, self.marker.start, self.marker.end, &self.marker.name)
    }

    /// Where one controller's ranges are among `sorted`.
    pub(crate) fn places(sorted: &[Self], serial: u32) -> Range<usize> {
        sorted.partition_point(|range| range.serial < serial)..sorted.partition_point(|range| range.serial <= serial)
    }
}

impl Graph {
    /// Ends the ranges that their controllers did not keep open in a walk from `root`, or from the outputs.
    pub(super) fn close_abandoned_ranges(
        &mut self,
        root: Option<NodeKey>,
        waiting: &mut Waiting,
        reports: &mut Vec<Report>,
    ) {
        let (mut ranges, root) = (mem::take(&mut self.open_ranges), root.map(|key| self.handle(key)));
        ranges.iter_mut().filter(|range| range.fate == Fate::Kept).for_each(|range| range.root = root);
        if root.is_some() && ranges.iter().any(is_undecided) {
            self.decide_beneath(root, &mut ranges, waiting, |_| Fate::CutOff);
            self.spare_ranges_run_elsewhere(&mut ranges, waiting);
        }
        for range in ranges.extract_if(.., |range| mem::take(&mut range.fate) != Fate::Kept) {
            reports.push(Report { event: cut_off(range), rank: 0, sequence: reports.len() as u32 });
        }
        self.open_ranges = ranges;
    }

    /// Ends every open range, for a graph that leaves its crowd.
    pub(crate) fn end_ranges(&mut self) -> impl Iterator<Item = Event> {
        self.running.forget();
        self.open_ranges.drain(..).map(cut_off)
    }

    /// The part of the graph that did not run has had no say. Its ranges stay, if what last ran them still would.
    fn spare_ranges_run_elsewhere(&self, ranges: &mut [OpenRange], waiting: &mut Waiting) {
        let mut asked = SmallVec::<[Option<AnyHandle>; 8]>::new();
        for index in 0..ranges.len() {
            let root = ranges[index].root;
            if is_undecided(&ranges[index]) && !asked.contains(&root) {
                asked.push(root);
                let fate = |range: &OpenRange| if range.root == root { Fate::Kept } else { Fate::Undecided };
                self.decide_beneath(root, ranges, waiting, fate);
            }
        }
    }

    /// Gives a fate to the undecided ranges of the controllers that a walk from `root`, or from the outputs, would run.
    fn decide_beneath(
        &self,
        root: Option<AnyHandle>,
        ranges: &mut [OpenRange],
        waiting: &mut Waiting,
        fate: impl Fn(&OpenRange) -> Fate,
    ) {
        let key = root.and_then(|root| self.key(root).ok());
        let decide = |_, node: &Node, _| {
            let places = OpenRange::places(ranges, node.info.serial);
            ranges[places].iter_mut().filter(|range| is_undecided(range)).for_each(|range| range.fate = fate(range));
        };
        Looking(&self.nodes, decide).start(if root.is_some() { key.as_slice() } else { &self.outputs }, waiting);
    }
}

fn cut_off(range: OpenRange) -> Event {
    Event { controller: range.controller, time: Ticks::ZERO, weight: 0.0, kind: EventKind::RangeEnded(range.marker) }
}

fn is_undecided(range: &OpenRange) -> bool {
    range.fate == Fate::Undecided
}
