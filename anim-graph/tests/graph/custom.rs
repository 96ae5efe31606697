//! A controller written outside the crate.

use std::hash::Hasher;
use std::ops::ControlFlow;

use anim_graph::*;

use crate::support::*;

/// Shows and runs its first input, and then cuts to its second.
#[derive(Clone, Debug)]
struct Delay {
    left: Ticks,
}

impl Delay {
    fn shown(&self) -> usize {
        usize::from(self.left == Ticks::ZERO)
    }
}

impl Controller for Delay {
    fn signature<'a>(&'a self, inputs: &Inputs<'a>) -> Result<Signature<'a>, WiringError> {
        inputs.expect_count(2)?.common()
    }

    fn record<'a>(&'a self, plan: &mut Recorder<'a, '_>) -> Slot {
        plan.input(self.shown())
    }

    fn hash_state(&self, hasher: &mut dyn Hasher) {
        hasher.write_i64(self.left.count());
    }

    fn advance(&mut self, step: &mut Step<'_>) {
        if let Some(due) = self.time_to_next_event().filter(|&due| due <= step.duration()) {
            step.emit(due, EventKind::Finished);
            step.mark_changed();
        }
        self.left = (self.left - step.duration()).max(Ticks::ZERO);
    }

    fn time_to_next_event(&self) -> Option<Ticks> {
        (self.left > Ticks::ZERO).then_some(self.left)
    }

    fn input_weight(&self, input: usize, _: usize) -> Option<f32> {
        (input == self.shown()).then_some(1.0)
    }
}

fn delayed() -> (Graph, Handle<Delay>, [Player; 2]) {
    let mut graph = Graph::new();
    let inputs = stills(&mut graph, [1.0, 2.0]);
    let delay = output(&mut graph, Unwired::new(Delay { left: ticks(0.5) }, inputs));
    (graph, delay, inputs)
}

#[test]
fn it_runs_reports_and_is_evaluated_like_any_other() -> Outcome {
    let (mut graph, delay, [first, second]) = delayed();
    assert_eq!([0.125; 2].map(|seconds| step(&mut graph, seconds)), ["", ""]);
    assert_eq!((x(&graph, delay), graph[first].time(), graph[second].time()), (1.0, ticks(0.25), Ticks::ZERO));
    graph.mark_clean();
    assert_eq!(graph.advance_with(0.5, |_, _| ControlFlow::Break(()))?, ticks(0.25));
    assert_eq!((x(&graph, delay), graph.is_dirty(), graph.kind(delay)?), (2.0, true, "Delay"));
    Ok(())
}

#[test]
fn it_is_checked_cloned_hashed_and_restored() {
    let (mut graph, delay, [first, _]) = delayed();
    let error = graph.add(Unwired::new(Delay { left: Ticks::ZERO }, [first])).unwrap_err();
    assert_eq!(error.to_string(), "a new Delay: it cannot work with 1 inputs");
    let snapshot = graph.clone();
    graph[delay].left = Ticks::ZERO;
    assert_ne!(graph.state_hash(), snapshot.state_hash());
    graph.clone_from(&snapshot);
    assert_eq!((graph.state_hash(), x(&graph, delay)), (snapshot.state_hash(), 1.0));
}

#[test]
fn saving_it_is_an_error() {
    let error = serde_json::to_string(&delayed().0).unwrap_err().to_string();
    assert!(error.contains("`Delay` is not a built-in controller"), "{error}");
}

/// Adds up the time that it is shown.
#[derive(Clone, Debug, Default)]
struct Stopwatch(Ticks);

impl Controller for Stopwatch {
    fn signature<'a>(&'a self, inputs: &Inputs<'a>) -> Result<Signature<'a>, WiringError> {
        inputs.expect_count(1)?.get(0)
    }

    fn record<'a>(&'a self, plan: &mut Recorder<'a, '_>) -> Slot {
        plan.input(0)
    }

    fn hash_state(&self, hasher: &mut dyn Hasher) {
        hasher.write_i64(self.0.count());
    }

    fn watches_pose(&self) -> bool {
        true
    }

    fn watch(&mut self, elapsed: Ticks, _: &mut PoseEditor<'_>) {
        self.0 = self.0 + elapsed;
    }
}

#[test]
fn it_watches_only_the_time_that_it_runs_for() -> Outcome {
    let mut graph = Graph::new();
    let inputs = stills(&mut graph, [0.0, 1.0]);
    let watches = inputs.map(|input| graph.add(Unwired::new(Stopwatch::default(), [input])).unwrap());
    let space = output(&mut graph, BlendSpaceController::new(&BlendSpace::line([0.0, 1.0])?, watches));
    graph.advance(0.25)?;
    graph[space].set_x(1.0);
    graph.advance(0.5)?;
    assert_eq!(watches.map(|watch| graph[watch].0), [ticks(0.25), ticks(0.5)]);
    Ok(())
}
