//! Random graphs, from the edits of the [`machine`](crate::machine).

use std::ops::ControlFlow;

use anim_graph::*;
use arbitrary::{Arbitrary, Unstructured};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::machine::{Edit, Machine, Scope, Seconds};
use crate::support::{bits, palettes};

fn edits(most: usize) -> impl Strategy<Value = Vec<Edit>> {
    vec(any::<[u8; 32]>().prop_map(|bytes| Edit::arbitrary(&mut Unstructured::new(&bytes)).unwrap()), 0..most)
}

/// Steps of up to a second and a half, many of which land on markers and ends.
fn steps() -> impl Strategy<Value = Vec<Ticks>> {
    vec((0..232_u8).prop_map(|number| Seconds(number).get().into_ticks().unwrap()), 1..6)
}

/// The scopes that promise the same state however time is cut.
fn exact_scope() -> impl Strategy<Value = Scope> {
    prop_oneof![Just(Scope::Modelled), Just(Scope::Directed)]
}

fn any_scope() -> impl Strategy<Value = Scope> {
    prop_oneof![exact_scope(), Just(Scope::Everything)]
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// A graph whose clocks are slow enough that no loop is skipped, and no limit on stops is met.
fn unhurried(scope: Scope, edits: Vec<Edit>) -> Option<Graph> {
    let mut graph = Machine::after(scope, edits).graph;
    for handle in graph.handles().collect::<Vec<_>>() {
        if let Ok(rate) = graph.rate(handle) {
            graph.set_rate(handle, rate.clamp(-0.9, 1.0)).unwrap();
        }
    }
    // The clips that a fade is leaving are out of reach.
    let is_slow = |fade: Handle<FadeController>| graph[fade].players().all(|(player, _)| player.rate().abs() <= 1.0);
    let are_slow = graph.handles().flat_map(|handle| graph.downcast(handle)).all(is_slow);
    are_slow.then_some(graph)
}

/// Each controller's events in order. Weights and updates belong to the ends of steps, and are left out.
fn histories(graph: &Graph, events: &[Event]) -> Vec<Vec<(Ticks, EventKind)>> {
    let kept = events.iter().filter(|event| event.kind != EventKind::Updated);
    let of = |handle| kept.clone().filter(|it| it.controller == handle).map(|it| (it.time, it.kind.clone())).collect();
    graph.handles().map(of).collect()
}

fn state(graph: &Graph) -> (u64, Vec<u32>) {
    (graph.state_hash(), bits(&palettes(graph)))
}

proptest! {
    #![proptest_config(config(400))]

    /// This also holds every pose that it meets within its bounds.
    #[test]
    fn the_graph_agrees_with_a_naive_model(edits in edits(100)) {
        Machine::after(Scope::Modelled, edits);
    }

    #[test]
    fn a_graph_that_makes_decisions_keeps_its_invariants(edits in edits(100)) {
        Machine::after(Scope::Everything, edits);
    }
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn split_steps_give_the_same_pose_and_events(scope in exact_scope(), edits in edits(30), steps in steps()) {
        let Some(mut whole) = unhurried(scope, edits) else { return Err(TestCaseError::reject("too fast")) };
        let (mut split, mut now, mut events) = (whole.clone(), Ticks::ZERO, Vec::new());
        for step in steps {
            events.extend(split.advance(step)?.iter().map(|it| Event { time: now + it.time, ..it.clone() }));
            now = now + step;
        }
        whole.advance(now)?;
        prop_assert_eq!(histories(&split, &events), histories(&whole, whole.events()));
        prop_assert_eq!(state(&split), state(&whole));
    }

    #[test]
    fn the_closure_form_agrees_with_the_plain_one(scope in exact_scope(), edits in edits(30), steps in steps()) {
        let Some(mut plain) = unhurried(scope, edits) else { return Err(TestCaseError::reject("too fast")) };
        let mut stopping = plain.clone();
        for step in steps {
            plain.advance(step)?;
            prop_assert_eq!(stopping.advance_with(step, |_, _| ControlFlow::Continue(()))?, step);
            prop_assert_eq!(histories(&stopping, stopping.events()), histories(&plain, plain.events()));
            prop_assert_eq!(state(&stopping), state(&plain));
        }
    }

    #[test]
    fn the_short_way_through_a_step_agrees_with_the_full_walk(scope in any_scope(), edits in edits(40), step in 1..30_000_000_i64) {
        let mut machine = Machine::after(scope, []);
        for edit in edits {
            machine.apply(Edit::Frames(0));
            machine.apply(edit);
            let (mut gliding, mut walking) = (machine.graph.clone(), machine.graph.clone());
            // A change of outputs makes a graph forget what it last ran.
            let extra = walking.add(PoseController::at_rest(&crate::support::point()))?;
            walking.mark_output(extra)?;
            walking.remove(extra)?;
            prop_assert_eq!(gliding.advance(Ticks::new(step))?, walking.advance(Ticks::new(step))?);
            prop_assert_eq!(gliding.state_hash(), walking.state_hash());
        }
    }

    #[test]
    fn a_restored_snapshot_replays_to_the_same_bits(scope in any_scope(), before in edits(30), after in edits(15), steps in steps()) {
        let mut machine = Machine::after(scope, before);
        let snapshot = machine.graph.clone();
        let replay = |graph: &mut Graph| -> Vec<_> {
            steps.iter().map(|&step| (graph.advance(step).unwrap().to_vec(), state(graph), graph.root_motion())).collect()
        };
        let expected = replay(&mut snapshot.clone());
        after.into_iter().for_each(|edit| machine.apply(edit));
        machine.graph.clone_from(&snapshot);
        prop_assert_eq!(replay(&mut machine.graph), expected);
    }
}
