use anim_graph::*;

use crate::support::*;

/// Stacks controllers of every kind on `top` until the stack is `depth` deep.
fn tower(graph: &mut Graph, depth: usize) -> Outcome<AnyHandle> {
    let mut top = looping(graph, &ramp(&[])).any();
    let (mask, [held]) = (Mask::from_pattern(&point(), "root")?, stills(graph, [0.0]));
    for level in 1..depth {
        top = match level % 6 {
            0 => graph.add(ReferenceController::new(top))?.any(),
            1 => graph.add(BlendController::new([top]))?.any(),
            2 => graph.add(TransitionController::new(held, top, 0.0)?)?.any(),
            3 => graph.add(MaskController::new([(top, &mask)]))?.any(),
            4 => graph.add(LayerController::new(top, []))?.any(),
            _ => graph.add(OverloadedNodeController::new(top))?.any(),
        };
    }
    Ok(top)
}

fn plan_size(graph: &Graph, handle: AnyHandle) -> Outcome<(usize, usize)> {
    let mut plan = Plan::default();
    plan.record_pose(graph, handle)?;
    Ok((plan.ops().len(), plan.slot_count()))
}

#[test]
fn depth_past_the_limit_is_refused_when_wired() -> Outcome {
    let mut graph = Graph::new();
    let (deep, [shallow]) = (tower(&mut graph, Graph::DEPTH_LIMIT - 1)?, stills(&mut graph, [0.0]));
    let lower = graph.add(ReferenceController::new(shallow))?;
    let upper = graph.add(ReferenceController::new(lower))?;
    let at_limit = graph.add(ReferenceController::new(deep))?;
    let before = graph.state_hash();
    for result in [
        graph.add(ReferenceController::new(at_limit)).map(drop),
        graph.set_input(lower, 0, deep),
        graph.replace(lower, ReferenceController::new(deep)),
    ] {
        assert!(result.unwrap_err().to_string().ends_with(": the graph would be more than 256 controllers deep"));
    }
    assert_eq!(graph.state_hash(), before);

    graph.redirect(upper, deep)?;
    graph.redirect(at_limit, shallow)?;
    graph.add(ReferenceController::new(at_limit)).expect("the depth that counts is today's");
    Ok(())
}

#[test]
fn the_longest_cycle_is_reported_as_a_cycle() -> Outcome {
    let mut graph = Graph::new();
    let top = tower(&mut graph, Graph::DEPTH_LIMIT)?;
    let bottom = graph.handles().find(|&handle| graph.kind(handle) == Ok("BlendController")).unwrap();
    assert!(matches!(graph.set_input(bottom, 0, top), Err(GraphError::Wiring { cause: WiringError::Cycle, .. })));
    Ok(())
}

#[test]
fn a_graph_at_the_depth_limit_runs_on_a_small_stack() -> Outcome {
    let run = || -> Outcome<f32> {
        let mut graph = Graph::new();
        let top = tower(&mut graph, Graph::DEPTH_LIMIT)?;
        graph.mark_output(top)?;
        graph.advance_with(0.25, |_, _| std::ops::ControlFlow::Continue(()))?;
        assert!(graph.add(ReferenceController::new(top)).is_err());
        assert_eq!(graph.channels(top)?, Channels::TRANSLATION);
        Evaluator::new().joint_bounds(&graph, top)?;
        Ok(x(&graph, top))
    };
    let thread = std::thread::Builder::new().stack_size(512 << 10).spawn(move || run().unwrap())?;
    assert_near(thread.join().unwrap(), 2.5);
    Ok(())
}

#[test]
fn sixty_diamonds_cost_in_proportion_to_their_number() -> Outcome {
    let mut graph = Graph::new();
    let player = looping(&mut graph, &ramp(&[("a", 0.125, 0.125)]));
    let mut top = player.any();
    for _ in 0..60 {
        let detour = graph.add(ReferenceController::new(top))?;
        let blend = graph.add(BlendController::new([top, detour.any()]))?;
        graph[blend].set_delta(0.5);
        top = blend.any();
    }
    graph.mark_output(top)?;
    graph.set_rate(top, 2.0)?;
    assert_eq!(step(&mut graph, 0.25), "a@0.0625");
    assert_eq!((graph.weight(player)?, graph.channels(top)?), (1.0, Channels::TRANSLATION));
    assert_eq!(plan_size(&graph, top)?, (121, 61));
    assert_near(x(&graph, top), 5.0);
    Ok(())
}

#[test]
fn ten_thousand_controllers_cost_in_proportion_to_their_number() -> Outcome {
    let (mut graph, clip) = (Graph::new(), ramp(&[("r", 0.125, 0.5)]));
    let mut row: Vec<_> = (0..5001).map(|_| looping(&mut graph, &clip).any()).collect();
    while row.len() > 1 {
        let mut blend = |pair: &[AnyHandle]| {
            let blend = graph.add(BlendController::new(pair.iter().copied())).unwrap();
            graph[blend].set_delta(0.5);
            blend.any()
        };
        row = row.chunks(2).map(&mut blend).collect();
    }
    let count = graph.handles().len();
    graph.mark_output(row[0])?;
    assert_eq!(graph.advance(0.25)?.len(), 5001);
    assert_eq!(plan_size(&graph, row[0])?, (10_001, 13));
    assert_near(x(&graph, row[0]), 2.5);
    graph.unmark_output(row[0])?;
    assert_eq!((graph.remove_unreachable(), graph.advance(0.0)?.len()), (count, 5001));
    Ok(())
}

#[test]
fn a_clip_plays_among_thousands_that_do_not() -> Outcome {
    let (mut graph, clip) = (Graph::new(), ramp(&[]));
    let players: Vec<_> = (0..3000).map(|_| looping(&mut graph, &clip)).collect();
    graph.mark_output(players[2500])?;
    (0..4).try_for_each(|_| graph.advance(0.125).map(drop))?;
    let moved: Vec<_> = (0..3000).filter(|&index| graph[players[index]].time() != Ticks::ZERO).collect();
    assert_eq!((moved, graph[players[2500]].time()), (vec![2500], ticks(0.5)));
    Ok(())
}

#[test]
fn the_most_layers_all_count() -> Outcome {
    let mut graph = Graph::new();
    let ([base], delta) = (stills(&mut graph, [1.0]), looping(&mut graph, &nudge(&point(), 0.25)));
    let layers = graph.add(LayerController::new(base, (0..256).map(|_| Layer::additive(delta))))?;
    assert!(graph.add_layer(layers, Layer::additive(delta)).is_err());
    assert_eq!(x(&graph, layers), 65.0);
    Ok(())
}

#[test]
fn the_highest_rate_and_the_longest_step_work_and_the_next_are_refused() -> Outcome {
    let (mut graph, player) = playing(&ramp(&[]), Playback::Loop);
    graph[player].set_time(0.25)?;
    for rate in [1e6_f32, -1e6] {
        assert!(graph[player].set_rate(rate * (1.0 + f32::EPSILON)).is_err());
        graph[player].set_rate(rate)?;
        assert!(graph.advance(2e9 + 1.0).is_err());
        graph.advance(2e9)?;
        assert_eq!(graph[player].time(), ticks(0.25));
    }
    Ok(())
}

#[test]
fn a_step_reports_64_loops_and_counts_any_more() -> Outcome {
    for (seconds, skipped) in [(64.5, None), (65.5, Some(EventKind::LoopsSkipped(1)))] {
        let (mut graph, _) = playing(&ramp(&[]), Playback::Loop);
        let kinds = graph.advance(seconds)?.iter().map(|event| event.kind.clone());
        let (loops, others): (Vec<_>, Vec<_>) = kinds.partition(|kind| *kind == EventKind::Looped);
        assert_eq!((loops.len(), others), (64, Vec::from_iter(skipped)));
    }
    Ok(())
}

#[test]
fn a_timeline_can_have_a_million_laps() {
    let timeline = |seconds: f64| Timeline::new([TimelineTrack::new(&ramp(&[])).until(seconds, Playback::Loop)]);
    assert_eq!(timeline(1e6).unwrap().duration(), ticks(1e6));
    assert_eq!(timeline(1e6 + 0.5).unwrap_err(), TimelineError::TooLong);
}
