use anim_graph::*;

use crate::support::*;

#[test]
fn a_clip_plays_at_its_rate() -> Outcome {
    let (mut graph, player) = playing(&ramp(&[]), Playback::Loop);
    graph.advance(0.25)?;
    assert_near(x(&graph, player), 2.5);
    graph[player].set_rate(2.0)?;
    graph.advance(std::time::Duration::from_millis(250))?;
    assert_eq!((graph[player].time(), graph[player].rate()), (ticks(0.75), 2.0));
    graph[player].set_rate(0.0)?;
    graph.advance(5.0)?;
    assert_near(x(&graph, player), 7.5);
    Ok(())
}

#[test]
fn t05_reverse_play_samples_wraps_and_finishes() -> Outcome {
    let (mut graph, player) = playing(&slide(&[(0.0, 0.0), (1.0, 10.0), (2.0, 11.0)]), Playback::Loop);
    graph.advance(1.5)?;
    graph[player].set_rate(-1.0)?;
    graph.advance(1.0)?;
    assert_near(x(&graph, player), 5.0);
    assert_eq!(step(&mut graph, 1.0), "Looped@0.5");
    assert_near(x(&graph, player), 10.5);
    graph[player].set_playback(Playback::Once);
    assert_eq!(step(&mut graph, 2.0), "Finished@1.5");
    assert_eq!(graph[player].time(), Ticks::ZERO);
    Ok(())
}

#[test]
fn t18_an_input_with_two_parents_gets_the_time_once() -> Outcome {
    let (mut graph, player) = playing(&ramp(&[("a", 0.1, 0.1)]), Playback::Loop);
    let [left, right] = [(); 2].map(|()| graph.add(ReferenceController::new(player)).unwrap());
    let both = output(&mut graph, BlendController::new([left, right]));
    assert_eq!(step(&mut graph, 0.25), "a@0.1");
    graph.add_time(both, 0.25)?;
    assert_eq!(graph[player].time(), ticks(0.5));
    Ok(())
}

#[test]
fn a_time_outside_a_clip_wraps_if_it_loops_and_is_clamped_otherwise() -> Outcome {
    for (playback, asked, expected) in [
        (Playback::Loop, 2.25, 0.25),
        (Playback::Loop, -0.25, 0.75),
        (Playback::Loop, 1.0, 1.0),
        (Playback::Once, 2.25, 1.0),
        (Playback::Once, -0.25, 0.0),
    ] {
        let (mut graph, player) = playing(&ramp(&[]), playback);
        graph[player].set_time(asked)?;
        assert_eq!(graph[player].time(), ticks(expected));
        assert_near(x(&graph, player), 10.0 * expected);
    }
    Ok(())
}

#[test]
fn a_new_clip_starts_at_zero_and_keeps_the_rate() -> Outcome {
    let (mut graph, player) = playing(&ramp(&[]), Playback::Loop);
    graph[player].set_rate(2.0)?;
    graph.advance(0.25)?;
    let other = slide(&[(0.0, 3.0), (4.0, 7.0)]);
    graph.set_clip(player, &other, Playback::Once)?;
    let now = &graph[player];
    assert_eq!(
        (now.time(), now.rate(), now.playback(), now.clip().id()),
        (Ticks::ZERO, 2.0, Playback::Once, other.id())
    );
    assert_eq!(step(&mut graph, 0.5), "");
    assert_near(x(&graph, player), 4.0);
    Ok(())
}

#[test]
fn time_and_rate_on_a_controller_without_a_clock_go_to_the_nearest_clocks_beneath() -> Outcome {
    let mut graph = Graph::new();
    let [a, b, c] = stills(&mut graph, [0.0; 3]);
    let fade = graph.add(TransitionController::new(b, c, 1.0)?)?;
    let blend = graph.add(BlendController::new([a.any(), fade.any()]))?;
    let mask = graph.add(MaskController::without_masks([blend]))?;
    let top = graph.add(ReferenceController::new(mask))?;
    graph.set_time(top, 0.5)?;
    graph.set_rate(top, 2.0)?;
    for (handle, time, rate) in
        [(top.any(), 0.5, 2.0), (a.any(), 0.5, 2.0), (fade.any(), 0.5, 2.0), (b.any(), 0.0, 1.0)]
    {
        assert_eq!((graph.time(handle)?, graph.rate(handle)?), (ticks(time), rate));
    }
    graph.add_time(top, 0.125)?;
    assert_eq!([graph[fade].time(), graph[c].time()], [0.75, 0.125].map(ticks), "rates do not multiply downwards");
    Ok(())
}

#[test]
fn only_what_is_beneath_an_output_runs() -> Outcome {
    let mut graph = Graph::new();
    let [skinned, marked, loose] = stills(&mut graph, [0.0; 3]);
    let skin = graph.add(SkinController::new(skinned, &Skin::at_rest(&point())?))?;
    graph.mark_output(marked)?;
    graph.advance(0.25)?;
    graph.unmark_output(marked)?;
    graph.unmark_output(skin)?;
    graph.advance(0.25)?;
    graph.add_time(loose, 0.125)?;
    assert_eq!([skinned, marked, loose].map(|player| graph[player].time()), [0.5, 0.25, 0.125].map(ticks));
    Ok(())
}

#[test]
fn p39_a_loop_keeps_its_pace_after_months() -> Outcome {
    for seconds in [262_144.0, 524_288.0, 86_400.0 * 200.0] {
        let (mut graph, player) = playing(&ramp(&[("a", 0.25, 0.25)]), Playback::Loop);
        graph.advance(seconds)?;
        let fired: Vec<_> = (1..=15).filter(|_| !step(&mut graph, 1.0_f32 / 60.0).is_empty()).collect();
        assert_eq!((graph[player].time(), fired), (ticks(0.25), vec![15]));
    }
    Ok(())
}

#[test]
fn a_slow_rate_loses_nothing_to_short_steps() -> Outcome {
    let (mut graph, player) = playing(&ramp(&[]), Playback::Loop);
    graph[player].set_rate(1.0 / 1024.0)?;
    (0..4096).try_for_each(|_| graph.advance(Ticks::new(1)).map(drop))?;
    assert_eq!(graph[player].time(), Ticks::new(4));
    Ok(())
}

#[test]
fn only_a_step_that_moves_something_makes_the_graph_dirty() -> Outcome {
    let (mut graph, player) = playing(&ramp(&[]), Playback::Once);
    let dirties = |graph: &mut Graph, seconds: f32| {
        graph.mark_clean();
        graph.advance(seconds).unwrap();
        graph.is_dirty()
    };
    assert_eq!([0.25, 0.25, 0.0].map(|seconds| dirties(&mut graph, seconds)), [true, true, false]);
    graph[player].set_rate(0.0)?;
    assert_eq!([0.25, 0.25].map(|seconds| dirties(&mut graph, seconds)), [false, false]);
    graph[player].set_rate(1.0)?;
    assert_eq!([1.0, 0.25, 0.25].map(|seconds| dirties(&mut graph, seconds)), [true, false, false]);
    Ok(())
}
