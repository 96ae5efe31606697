//! Hands characters' plans to an evaluator that runs elsewhere.

use super::prefetch::{prefetch, prefetch_seat};
use super::workers::{Job, Worker};
use super::{BatchId, Change, Character, Crowd};
use crate::Plan;

/// Takes the plans of a run of characters, on one thread.
pub trait PlanSink {
    /// Takes the plan for all the skins of one character.
    fn write(&mut self, change: Change, plan: &Plan<'_>);

    /// Follows the last plan of its run.
    fn finish(self);
}

impl Crowd {
    /// Records the plans of some characters of one batch, on the crowd's threads, and does no pose work. Each run of
    /// `changes` goes in order to a sink of its own, from `new_sink`.
    ///
    /// # Panics
    /// If there is no such batch, an index is vacant, or characters were edited since [`regroup`](Self::regroup).
    #[doc(hidden)]
    pub fn record_into<S: PlanSink>(&mut self, batch: BatchId, changes: &[Change], new_sink: impl Fn() -> S + Sync) {
        assert!(!self.is_edited, "call `Crowd::regroup` after changing characters, and before `record_into`");
        self.workers.run(RecordInto { members: &self.batches[batch].members, changes, new_sink: &new_sink });
    }
}

struct RecordInto<'a, F> {
    members: &'a [Option<Character>],
    changes: &'a [Change],
    new_sink: &'a F,
}

impl<S: PlanSink, F: Fn() -> S + Sync> Job for RecordInto<'_, F> {
    fn len(&self) -> usize {
        self.changes.len()
    }

    fn nanoseconds_each(&self) -> usize {
        20
    }

    fn split_at(self, characters: usize) -> (Self, Self) {
        let (front, back) = self.changes.split_at(characters);
        (Self { changes: front, ..self }, Self { changes: back, ..self })
    }

    fn run(self, _: &mut Worker) {
        let Self { members, changes, new_sink } = self;
        let (mut sink, mut plan) = (new_sink(), Plan::default());
        for (position, &change) in changes.iter().enumerate() {
            let index_after = |places: usize| changes.get(position + places).map(|later| later.index as usize);
            index_after(32).inspect(|&index| prefetch_seat(members, index));
            index_after(12).inspect(|&index| prefetch(members, index));
            let graph = members[change.index as usize].as_deref();
            plan.record_skins(graph.expect("a change is at an index that has a character"));
            sink.write(change, &plan);
        }
        sink.finish();
    }
}
