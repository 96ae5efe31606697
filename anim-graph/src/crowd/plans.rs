//! Hands characters' plans to an evaluator that runs elsewhere.

use super::source::Route;
use super::workers::{Job, Worker};
use super::{BatchId, Change, Crowd};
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
        let route = Route { members: &self.batches[batch].members, changes };
        self.workers.run(RecordInto { route, new_sink: &new_sink });
    }
}

struct RecordInto<'a, F> {
    route: Route<'a>,
    new_sink: &'a F,
}

impl<S: PlanSink, F: Fn() -> S + Sync> Job for RecordInto<'_, F> {
    fn len(&self) -> usize {
        self.route.changes.len()
    }

    fn nanoseconds_each(&self) -> usize {
        20
    }

    fn split_at(self, characters: usize) -> (Self, Self) {
        let (front, back) = self.route.changes.split_at(characters);
        let part = |changes| Self { route: Route { changes, ..self.route }, ..self };
        (part(front), part(back))
    }

    fn run(self, worker: &mut Worker) {
        let (route, mut sink) = (self.route, (self.new_sink)());
        route.set_out();
        worker.evaluator.lend_plan(|plan| {
            for (stop, (graph, &change)) in route.graphs(route.changes).zip(route.changes).enumerate() {
                route.look_ahead(stop);
                plan.record_skins(graph);
                sink.write(change, plan);
            }
        });
        sink.finish();
    }
}
