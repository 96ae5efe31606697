use anim_graph::*;

use crate::support::*;

/// A fade from x = 0 to x = 10.
fn fading(length: f32) -> (Graph, Handle<TransitionController>) {
    let mut graph = Graph::new();
    let [from, to] = stills(&mut graph, [0.0, 10.0]);
    let fade = output(&mut graph, TransitionController::new(from, to, length).unwrap());
    (graph, fade)
}

#[test]
fn t01_a_transition_obeys_its_rate() -> Outcome {
    let (mut graph, fade) = fading(1.0);
    graph[fade].set_rate(2.0)?;
    graph.advance(0.25)?;
    assert_eq!(graph[fade].fraction(), 0.5);
    assert_near(x(&graph, fade), 5.0);
    graph[fade].set_rate(-4.0)?;
    assert_eq!((step(&mut graph, 0.5).as_str(), graph[fade].fraction()), ("", 0.0));
    Ok(())
}

#[test]
fn t06_a_transition_finishes_once_and_exactly_at_its_end() -> Outcome {
    let (mut graph, fade) = fading(0.25);
    assert_eq!([0.125; 3].map(|seconds| step(&mut graph, seconds)), ["", "TransitionFinished@0.125", ""]);
    assert!(graph[fade].is_finished());
    graph[fade].set_time(0.0)?;
    assert_eq!(step(&mut graph, 0.5), "TransitionFinished@0.25");
    Ok(())
}

#[test]
fn t08_p15_a_transition_of_no_length_is_a_cut() {
    for length in [0.0, -1.0] {
        let (mut graph, fade) = fading(length);
        assert_eq!(x(&graph, fade), 10.0);
        assert_eq!([0.25; 2].map(|seconds| step(&mut graph, seconds)), ["TransitionFinished@0", ""]);
    }
}

#[test]
fn t08_the_fraction_never_passes_one() -> Outcome {
    let (mut graph, fade) = fading(0.5);
    graph.advance_with(0.75, |_, _| std::ops::ControlFlow::Break(()))?;
    graph.advance(0.125)?;
    assert_eq!((graph[fade].fraction(), x(&graph, fade)), (1.0, 10.0));
    graph[fade].set_time(7.0)?;
    assert_eq!(graph[fade].time(), ticks(0.5));
    Ok(())
}

#[test]
fn a_new_input_or_length_leaves_the_clock_alone() -> Outcome {
    let (mut graph, fade) = fading(1.0);
    graph.advance(0.5)?;
    let [from, to] = stills(&mut graph, [4.0, 8.0]);
    graph.set_input(fade, TransitionController::START, from)?;
    graph.set_input(fade, TransitionController::END, to)?;
    graph[fade].set_length(2.0)?;
    assert_eq!((graph[fade].time(), graph[fade].length()), (ticks(0.5), ticks(2.0)));
    assert_near(x(&graph, fade), 5.0);
    graph[fade].set_length(0.25)?;
    assert_eq!((graph[fade].time(), graph[fade].is_finished()), (ticks(0.25), false));
    assert_eq!(step(&mut graph, 0.125), "TransitionFinished@0");
    Ok(())
}

#[test]
fn both_inputs_run_unless_they_are_paused() -> Outcome {
    let mut graph = Graph::new();
    let [from, to] = [(); 2].map(|()| looping(&mut graph, &ramp(&[])));
    let fade = output(&mut graph, TransitionController::new(from, to, 1.0)?);
    graph.advance(0.25)?;
    assert_eq!([graph[from].time(), graph[to].time()], [ticks(0.25); 2]);
    graph[from].set_rate(0.0)?;
    graph.advance(0.25)?;
    assert_near(x(&graph, fade), 3.75);
    Ok(())
}

#[test]
fn the_sources_of_an_interrupted_fade_keep_playing() -> Outcome {
    let (mut graph, first) = fading(10.0);
    graph.advance(5.0)?;
    graph.unmark_output(first)?;
    let [third] = stills(&mut graph, [20.0]);
    let second = output(&mut graph, TransitionController::new(first, third, 1.0)?);
    for expected in [5.0, 12.75, 20.0] {
        assert_near(x(&graph, second), expected);
        graph.advance(0.5)?;
    }
    Ok(())
}

#[test]
fn p08_nested_fades_never_show_the_rest_pose() -> Outcome {
    let skeleton = chain([("root", at(100.0, 0.0, 0.0))]);
    for seconds in [0.0, 1.0 / 60.0, 0.2, 5.0] {
        let mut graph = Graph::new();
        let [a, b, c] = [(); 3].map(|()| graph.add(InterpolatorController::once(&still(&skeleton, 1.0))).unwrap());
        let inner = graph.add(TransitionController::new(b, c, 0.2)?)?;
        let into = graph.add(TransitionController::new(a, inner, 0.2)?)?;
        let out = output(&mut graph, TransitionController::new(into, a, 0.3)?);
        for _ in 0..20 {
            assert_near(x(&graph, out), 1.0);
            assert_near([a, b, c].iter().map(|&player| graph.weight(player).unwrap()).sum(), 1.0);
            graph.advance(seconds)?;
        }
    }
    Ok(())
}

#[test]
fn collapsing_keeps_interrupted_fades_few_and_does_not_pop() -> Outcome {
    let mut graph = Graph::new();
    let clips = [0, 1].map(|_| looping(&mut graph, &ramp(&[])));
    graph[clips[1]].set_time(0.5)?;
    let body = graph.add(ReferenceController::new(clips[0]))?;
    graph.mark_output(body)?;
    let mut evaluator = Evaluator::new();
    for turn in 1..1000 {
        let fade = graph.add(TransitionController::new(graph.target(body)?, clips[turn % 2], 0.2)?)?;
        graph.redirect(body, fade)?;
        for event in graph.advance(0.15)?.to_vec().iter().filter(|event| event.kind == EventKind::TransitionFinished) {
            let before = evaluator.pose(&graph, body)?.clone();
            graph.collapse(graph.downcast(event.controller)?)?;
            assert_eq!(evaluator.pose(&graph, body)?, &before);
        }
        assert_eq!((graph.handles().len(), graph[fade].fraction()), (4, 0.75));
    }
    Ok(())
}

#[test]
fn a_collapsed_output_hands_that_role_to_its_end() -> Outcome {
    let mut graph = Graph::new();
    let [start, end] = [0, 1].map(|_| looping(&mut graph, &ramp(&[])));
    let fade = graph.add(TransitionController::new(start, end, 0.2)?)?;
    graph.mark_output(fade)?;
    graph.collapse(fade)?;
    assert_eq!(graph.outputs().collect::<Vec<_>>(), [end]);
    assert_eq!((graph.collapse(fade), graph.remove_unreachable()), (Err(GraphError::UnknownHandle), 1));
    Ok(())
}
