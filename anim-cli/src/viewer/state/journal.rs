//! The log of events.

use std::collections::VecDeque;

use anim_graph::{CueKind, EventKind, Graph, Ticks};

use crate::graphs;
use crate::output::event_words;

/// The latest events, oldest first.
#[derive(Clone, Default)]
pub(crate) struct Journal(VecDeque<Entry>);

#[derive(Clone)]
pub(crate) struct Entry {
    /// On the character's clock.
    pub(crate) time: Ticks,
    pub(crate) node: String,
    pub(crate) kind: EventKind,
    pub(crate) weight: f32,
}

impl Journal {
    pub(super) const LIMIT: usize = 1000;

    pub(crate) fn entries(&self) -> &VecDeque<Entry> {
        &self.0
    }

    /// Adds the events of the step that `graph` took from `start`, in place of any future that was scrubbed back from.
    pub(super) fn record(&mut self, graph: &Graph, start: Ticks) {
        self.0.truncate(self.0.partition_point(|entry| entry.time <= start));
        self.0.extend(graph.events().iter().map(|event| Entry {
            time: start + event.time,
            node: graphs::name(graph, event.controller).into(),
            kind: event.kind.clone(),
            weight: event.weight,
        }));
        self.0.drain(..self.0.len().saturating_sub(Self::LIMIT));
    }

    /// The markers that have passed, without those of clips that did not count.
    pub(super) fn cues(&self) -> impl Iterator<Item = (Ticks, CueKind, &str)> {
        self.0.iter().filter_map(|entry| match &entry.kind {
            EventKind::Marker(marker) if entry.weight > 0.0 => Some((entry.time, CueKind::Instant, &*marker.name)),
            EventKind::RangeBegan(marker) if entry.weight > 0.0 => Some((entry.time, CueKind::Start, &*marker.name)),
            EventKind::RangeEnded(marker) => Some((entry.time, CueKind::End, &*marker.name)),
            _ => None,
        })
    }
}

impl Entry {
    /// What happened, such as "state entered: jump".
    pub(crate) fn words(&self) -> String {
        let (kind, name) = event_words(&self.kind);
        let kind = kind.replace('_', " ");
        name.map_or_else(|| kind.clone(), |name| format!("{kind}: {name}"))
    }
}
