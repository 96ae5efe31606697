//! What must hold of any graph's steps, for those that the model cannot predict.

use std::ops::ControlFlow;

use anim_graph::*;

use super::directed::Watcher;
use super::edit::{Reaction, Seconds};
use super::model::{Id, Kind};
use super::pair::Pair;
use super::stepping::{PATIENCE, assert_weight, step};
use super::{bits, reloaded};

/// All that a step shows of itself.
fn outcome(graph: &Graph) -> (&[Event], u64, Vec<u32>) {
    let mut matrices = vec![JointMatrix::IDENTITY; graph.palette_len()];
    Evaluator::new().palettes(graph, &mut matrices);
    matrices.push(graph.root_motion().to_matrix());
    (graph.events(), graph.state_hash(), bits(&matrices))
}

impl Pair<'_> {
    /// Takes the same step in the graph, in a copy restored over a graph that has moved on, and in one saved and loaded.
    pub(super) fn advance_directed(&mut self, root: Option<(Id, AnyHandle)>, seconds: Seconds) {
        let run = |graph: &mut Graph| match root {
            Some((_, handle)) => graph.add_time(handle, seconds.get()).map(drop),
            None => graph.advance(seconds.get()).map(drop),
        };
        let (mut restored, loaded, mut taken) = (self.graph.clone(), reloaded(self.graph), None);
        restored.advance(0.3).unwrap();
        restored.clone_from(self.graph);
        self.both(run, |model| {
            root.map_or(Ok(()), |(id, _)| model.node(id).map(drop))?;
            step(seconds).map(|ticks| taken = Some(Ticks::new(ticks)))
        });
        let Some(taken) = taken else { return };
        let expected = outcome(self.graph);
        for (mut copy, name) in [(restored, "restored")].into_iter().chain(loaded.map(|it| (it, "loaded"))) {
            run(&mut copy).unwrap();
            assert_eq!(copy.events(), expected.0, "the {name} graph has other events");
            assert!(outcome(&copy) == expected, "the {name} graph has gone another way");
        }
        self.graph.events().iter().for_each(|event| self.model.ledger.note(event));
        self.assert_sound_step(taken);
        if root.is_none() {
            self.assert_nothing_is_overdue();
        }
    }

    pub(super) fn advance_directed_with(&mut self, whole: Ticks, reaction: Reaction) {
        let (mut count, mut stop) = (0, None);
        let used = self.graph.advance_with(whole, |graph, event| {
            self.model.ledger.note(event);
            count += 1;
            if count == 1 {
                let mut pair = Pair { graph, model: self.model, handles: self.handles, scope: self.scope };
                pair.react(reaction);
                pair.assert_same_state();
            }
            if count == PATIENCE || matches!(reaction, Reaction::Break) {
                stop = stop.or(Some(event.time));
            }
            if stop.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        // Clips in step stop it every 20 ms or sooner. Past the limit on stops, the rest has run before it can break.
        let may_be_late = |stop: &Ticks| *stop > Ticks::frames(Graph::STOP_LIMIT as i32, 100) && used == Ok(whole);
        let end = stop.filter(|stop| !may_be_late(stop)).unwrap_or(whole);
        assert_eq!((used, self.graph.events().len()), (Ok(end), count));
        self.assert_sound_step(end);
    }

    fn assert_sound_step(&self, step: Ticks) {
        let events = self.graph.events();
        assert!(events.is_sorted_by_key(|event| event.time), "{events:?} are out of order");
        for event in events {
            assert!((Ticks::ZERO..=step).contains(&event.time) && event.weight >= 0.0, "{event:?} in {step}");
        }
        assert!(self.graph.root_motion().to_matrix().is_finite(), "{:?}", self.graph.root_motion());
    }

    /// Looks at the controllers that have just run.
    fn assert_nothing_is_overdue(&self) {
        let graph = &*self.graph;
        for (handle, _) in graph.weights() {
            if let Ok(fade) = graph.downcast::<FadeController>(handle).map(|fade| &graph[fade]) {
                let is_done = |it: &InterpolatorController| match it.playback() {
                    Playback::Once => it.is_finished(),
                    _ => !fade.is_fading(),
                };
                let most = usize::from(!fade.current().is_none_or(is_done));
                assert!(self.model.ledger.open_requests(handle) <= most, "a request has not ended");
            }
            if let Ok(watcher) = graph.downcast::<Watcher>(handle).map(|watcher| &graph[watcher]) {
                let pose = Evaluator::new().pose(graph, handle).unwrap().content_id();
                assert_eq!((watcher.unseen, watcher.pose), (Ticks::ZERO, Some(pose)), "the watcher is behind");
            }
        }
    }

    pub(super) fn assert_sound_weights(&self) {
        let (graph, running) = (&*self.graph, self.graph.weights());
        for (&id, node) in &self.model.nodes {
            let any = self.handles[id].0;
            let shares: Vec<_> = match &node.kind {
                Kind::Deck(_) => {
                    graph[graph.downcast::<FadeController>(any).unwrap()].players().map(|it| it.1).collect()
                }
                Kind::Machine => {
                    graph[graph.downcast::<StateMachineController>(any).unwrap()].weights().map(|it| it.1).collect()
                }
                Kind::Selector(choice) => {
                    assert_eq!(graph[graph.downcast::<SelectorController>(any).unwrap()].choice(), *choice);
                    Vec::new()
                }
                Kind::Space(..) => Vec::new(),
                _ => continue,
            };
            assert!(shares.iter().all(|&share| share >= 0.0), "{shares:?}");
            shares.into_iter().reduce(|a, b| a + b).into_iter().for_each(|sum| assert_weight(sum, 1.0));
            // All of its weight goes to its inputs, which may have more by other ways.
            let is_input = |handle| node.inputs.iter().any(|&input| self.handles[input].0 == handle);
            let passed: f32 = running.iter().filter(|it| is_input(it.0)).map(|it| it.1).sum();
            assert!(node.inputs.is_empty() || passed >= graph.weight(any).unwrap() * (1.0 - 1e-5), "weight is lost");
        }
    }

    /// Removes every controller from a copy, after which no range may be open.
    pub(super) fn assert_ranges_end(&self) {
        let (mut graph, mut ledger) = (self.graph.clone(), self.model.ledger.clone());
        while graph.handles().len() > 0 {
            graph.handles().collect::<Vec<_>>().into_iter().for_each(|handle| _ = graph.remove(handle));
        }
        graph.advance(0.0).unwrap().iter().for_each(|event| ledger.note(event));
        assert!(ledger.ranges.is_empty(), "{:?} never ended", ledger.ranges);
    }
}
