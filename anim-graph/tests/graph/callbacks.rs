//! The closure form of `advance`.

use std::ops::ControlFlow::{Break, Continue};

use anim_graph::*;

use crate::support::*;

#[test]
fn the_closure_sees_the_graph_at_each_event() -> Outcome {
    let (mut graph, player) = playing(&ramp(&[("a", 0.5, 0.5)]), Playback::Loop);
    graph.report_updates(player, true)?;
    let mut seen = Vec::new();
    let used = graph.advance_with(1.75, |graph, _| {
        seen.push(graph[player].time());
        Continue(())
    })?;
    assert_eq!((used, seen), (ticks(1.75), [0.5, 1.0, 0.5, 0.75].map(ticks).into()));
    assert_eq!(words(graph.events()), "a@0.5 Looped@1 a@1.5 Updated@1.75");
    Ok(())
}

#[test]
fn t07_a_new_clip_plays_the_rest_of_the_step() -> Outcome {
    for playback in [Playback::Once, Playback::Loop] {
        let (mut graph, player) = playing(&ramp(&[]), playback);
        graph[player].set_time(0.75)?;
        graph.advance_with(0.75, |graph, _| {
            graph.set_clip(player, &slide(&[(0.0, 20.0), (4.0, 24.0)]), Playback::Once).unwrap();
            Continue(())
        })?;
        assert_eq!(graph[player].time(), ticks(0.5));
        assert_near(x(&graph, player), 20.5);
    }
    Ok(())
}

#[test]
fn the_closure_can_swap_a_finished_fade_for_its_end() -> Outcome {
    let mut graph = Graph::new();
    let [from, to] = [(); 2].map(|()| looping(&mut graph, &ramp(&[])));
    let fade = graph.add(TransitionController::new(from, to, 0.25)?)?;
    let body = output(&mut graph, ReferenceController::new(fade));
    graph.advance_with(0.75, |graph, event| {
        assert_eq!((event.controller, &event.kind), (fade.any(), &EventKind::TransitionFinished));
        graph.redirect(body, to).unwrap();
        graph.remove(fade).unwrap();
        Continue(())
    })?;
    assert_eq!([graph[from].time(), graph[to].time()], [0.25, 0.75].map(ticks));
    Ok(())
}

#[test]
fn breaking_stops_a_clock_at_the_boundary_at_any_rate() -> Outcome {
    for playback in [Playback::Once, Playback::Loop] {
        for rate in [1.0, 0.7, 3.3, 999_983.0, -1.0, -0.7, -1234.5] {
            let (mut graph, player) = playing(&ramp(&[]), playback);
            graph[player].set_time(0.5)?;
            graph[player].set_rate(rate)?;
            let used = graph.advance_with(5.0, |_, _| Break(()))?;
            assert!((used.seconds() - 0.5 / f64::from(rate.abs())).abs() < 2e-9, "{used} at rate {rate}");
            assert_eq!(graph[player].time(), if rate > 0.0 { Ticks::SECOND } else { Ticks::ZERO });
            assert_eq!(graph.events().len(), 1);
            assert_eq!(step(&mut graph, Ticks::new(10)), "", "the boundary is not reported again");
        }
    }
    Ok(())
}

#[test]
fn breaking_still_delivers_the_rest_of_that_moment() -> Outcome {
    let (mut graph, _) = playing(&ramp(&[("a", 0.5, 0.5), ("b", 0.5, 0.5), ("c", 0.75, 0.75)]), Playback::Loop);
    let mut seen = Vec::new();
    graph.advance_with(1.0, |_, event| {
        seen.push(event.clone());
        Break(())
    })?;
    assert_eq!((words(&seen).as_str(), step(&mut graph, 0.25).as_str()), ("a@0.5 b@0.5", "c@0.25"));
    Ok(())
}

#[test]
fn a_range_that_an_edit_opens_or_cuts_off_is_delivered_at_that_moment() -> Outcome {
    let (mut graph, player) = playing(&ramp(&[("r", 0.25, 0.75)]), Playback::Once);
    graph[player].set_time(0.5)?;
    let used = graph.advance_with(0.125, |graph, event| {
        assert_eq!(event.time, Ticks::ZERO);
        if let EventKind::RangeBegan(_) = event.kind {
            assert_eq!(graph[player].time(), ticks(0.5));
            graph[player].set_time(0.0).unwrap();
            return Continue(());
        }
        Break(())
    })?;
    assert_eq!((used, words(graph.events()).as_str()), (Ticks::ZERO, "+r@0 -r@0"));
    Ok(())
}

#[test]
fn endless_rewinding_returns() -> Outcome {
    let clip = ramp(&[("a", 0.0, 0.0)]);
    let (mut graph, player) = playing(&clip, Playback::Once);
    let used = graph.advance_with(0.5, |graph, _| {
        graph.set_clip(player, &clip, Playback::Once).unwrap();
        Continue(())
    })?;
    assert_eq!((used, graph.events().len()), (ticks(0.5), Graph::STOP_LIMIT + 1));
    Ok(())
}

#[test]
fn a_huge_step_returns_in_phase() -> Outcome {
    let (mut graph, player) = playing(&ramp(&[]), Playback::Loop);
    graph.advance_with(1e9 + 0.25, |_, _| Continue(()))?;
    assert_eq!(graph[player].time(), ticks(0.25));
    Ok(())
}
