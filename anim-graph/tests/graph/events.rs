use anim_graph::*;

use crate::support::*;

const ENDS: [(&str, f32, f32); 2] = [("S", 0.0, 0.0), ("E", 1.0, 1.0)];

#[test]
fn t06_finished_is_reported_once() -> Outcome {
    let (mut graph, player) = playing(&ramp(&[]), Playback::Once);
    assert_eq!([0.75, 0.5, 0.5, 0.5].map(|seconds| step(&mut graph, seconds)), ["", "Finished@0.25", "", ""]);
    graph[player].set_time(1.0)?;
    assert_eq!(step(&mut graph, 0.5), "");
    assert!(graph[player].is_finished());
    graph[player].set_time(0.5)?;
    assert!(!graph[player].is_finished());
    assert_eq!(step(&mut graph, 0.5), "Finished@0.5");
    Ok(())
}

#[test]
fn a_finished_clip_that_is_told_to_loop_is_not_finished() -> Outcome {
    let (mut graph, player) = playing(&ramp(&[]), Playback::Once);
    graph.advance(2.0)?;
    graph[player].set_playback(Playback::Loop);
    assert!(!graph[player].is_finished());
    graph.advance(0.25)?;
    assert_eq!(graph[player].time(), ticks(0.25));
    Ok(())
}

#[test]
fn p13_a_long_step_counts_every_loop() -> Outcome {
    let (mut graph, player) = playing(&ramp(&[("a", 0.5, 0.5)]), Playback::Loop);
    graph[player].set_time(0.25)?;
    let mut cut = graph.clone();
    let expected = "a@0.25 Looped@0.75 a@1.25 Looped@1.75 a@2.25 Looped@2.75 a@3.25";
    assert_eq!(step(&mut graph, 3.5), expected);
    assert_eq!(graph[player].time(), ticks(0.75));

    let mut events = Vec::new();
    for start in (0..14).map(|quarters| Ticks::frames(quarters, 4)) {
        events.extend(cut.advance(0.25)?.iter().map(|event| Event { time: start + event.time, ..event.clone() }));
    }
    assert_eq!((words(&events).as_str(), cut.state_hash()), (expected, graph.state_hash()));
    Ok(())
}

#[test]
fn p13_a_huge_step_reports_the_loops_that_it_passes_over() -> Outcome {
    let (mut graph, player) = playing(&ramp(&[("a", 0.5, 0.5)]), Playback::Loop);
    graph[player].set_time(0.25)?;
    let events = graph.advance(1e9)?;
    let loops = |event: &Event| match event.kind {
        EventKind::LoopsSkipped(count) => count,
        ref kind => u64::from(*kind == EventKind::Looped),
    };
    assert_eq!(events.iter().map(loops).sum::<u64>(), 1_000_000_000);
    assert_eq!(events.len() as u32, 2 * InterpolatorController::LOOP_LIMIT + 1);
    assert!(events.is_sorted_by_key(|event| event.time));
    assert_eq!(graph[player].time(), ticks(0.25));
    Ok(())
}

#[test]
fn p14_events_fire_in_reverse() -> Outcome {
    let clip = ramp(&[("a", 0.125, 0.125), ("b", 0.5, 0.5), ("c", 0.875, 0.875)]);
    let (mut graph, player) = playing(&clip, Playback::Loop);
    graph[player].set_time(0.25)?;
    graph[player].set_rate(-1.0)?;
    assert_eq!(step(&mut graph, 0.5), "a@0.125 Looped@0.25 c@0.375");
    assert_eq!(graph[player].time(), ticks(0.75));
    assert_eq!(step(&mut graph, 2.5), "b@0.25 a@0.625 Looped@0.75 c@0.875 b@1.25 a@1.625 Looped@1.75 c@1.875 b@2.25");
    assert_eq!(graph[player].time(), ticks(0.25));
    Ok(())
}

#[test]
fn p15_a_clip_of_no_length_holds_its_one_key() -> Outcome {
    let clip = slide(&[(0.0, 7.0)]).with_markers([Marker::instant("a", 0.0)?])?;
    let (mut graph, player) = playing(&clip, Playback::Loop);
    let once = graph.add(InterpolatorController::once(&clip))?;
    let blend = output(&mut graph, BlendController::new([player, once]));
    graph[blend].set_delta(0.5);
    let happened: String = (0..100).map(|_| step(&mut graph, 1.0 / 60.0)).collect();
    assert_eq!(happened, "a@0 a@0 Finished@0");
    graph[player].set_time(3.0)?;
    assert_eq!((graph[player].time(), x(&graph, player), x(&graph, blend)), (Ticks::ZERO, 7.0, 7.0));
    Ok(())
}

#[test]
fn p15_empty_steps_and_paused_clocks_fire_nothing() -> Outcome {
    let (mut graph, player) = playing(&ramp(&[("a", 0.5, 0.5)]), Playback::Loop);
    assert_eq!(step(&mut graph, 0.5), "a@0.5");
    assert_eq!((0..10).map(|_| step(&mut graph, 0.0)).collect::<String>(), "");
    graph[player].set_rate(0.0)?;
    assert_eq!(step(&mut graph, 3.0), "");
    graph[player].set_rate(1.0)?;
    assert_eq!(step(&mut graph, 0.25), "");
    Ok(())
}

#[test]
fn p16_landing_on_the_end_finishes() {
    let (mut graph, player) = playing(&ramp(&ENDS), Playback::Once);
    assert_eq!(
        [0.25; 8].map(|quarter| step(&mut graph, quarter)),
        ["S@0", "", "", "E@0.25 Finished@0.25", "", "", "", ""]
    );
    assert_near(x(&graph, player), 10.0);
}

#[test]
fn p16_a_loop_shows_its_last_frame_at_the_end_and_doubles_nothing() {
    let (mut graph, player) = playing(&ramp(&ENDS), Playback::Loop);
    let mut whole = graph.clone();
    for _ in 0..2 {
        assert_eq!([0.25; 4].map(|quarter| step(&mut graph, quarter)), ["S@0", "", "", "E@0.25 Looped@0.25"]);
        assert_near(x(&graph, player), 10.0);
    }
    assert_eq!(step(&mut whole, 2.0), "S@0 E@1 Looped@1 S@1 E@2 Looped@2");
}

#[test]
fn p16_a_seek_fires_nothing_that_it_jumps_over() -> Outcome {
    let (mut graph, player) = playing(&ramp(&[("a", 0.25, 0.25), ("b", 0.5, 0.5)]), Playback::Loop);
    graph[player].set_time(0.5)?;
    assert_eq!(step(&mut graph, 0.125), "b@0");
    graph[player].set_time(2.75)?;
    assert_eq!(step(&mut graph, 0.125), "");
    Ok(())
}

#[test]
fn setting_the_time_that_a_clock_shows_loses_no_marker() -> Outcome {
    let (mut graph, player) = playing(&ramp(&[("a", 0.5, 0.5)]), Playback::Loop);
    graph[player].set_time(ticks(0.5) + Ticks::new(1))?;
    graph[player].set_rate(-0.5)?;
    assert_eq!(step(&mut graph, Ticks::new(1)), "", "it is half a tick short of the marker");
    graph[player].set_time(0.5)?;
    assert_eq!(graph.advance(0.25)?.len(), 1);
    Ok(())
}

#[test]
fn a_marker_on_frame_n_fires_on_tick_n() -> Outcome {
    let markers = (1..=600).map(|frame| Marker::instant(frame.to_string(), frame as f32 / 60.0).unwrap());
    let (mut graph, _) = playing(&slide(&[(0.0, 0.0), (11.0, 1.0)]).with_markers(markers)?, Playback::Once);
    for tick in 1..=600 {
        assert_eq!(step(&mut graph, 1.0_f32 / 60.0), format!("{tick}@{}", 1.0_f32 / 60.0));
    }
    Ok(())
}

#[test]
fn events_are_in_time_order_with_their_controllers_and_weights() -> Outcome {
    let mut graph = Graph::new();
    let [a, b, c] =
        [("a", 0.5), ("b", 0.25), ("c", 0.5)].map(|(name, at)| looping(&mut graph, &ramp(&[(name, at, at)])));
    let blend = output(&mut graph, BlendController::new([c, b, a]));
    graph[blend].set_delta(0.125);
    assert_eq!(step(&mut graph, 0.75), "b@0.25 a@0.5 c@0.5", "ties go to the controller that was added first");
    let sources: Vec<_> = graph.events().iter().map(|event| (event.controller, event.weight)).collect();
    assert_eq!(sources, [(b.any(), 0.25), (a.any(), 0.0), (c.any(), 0.75)]);
    Ok(())
}

#[test]
fn updates_are_reported_only_on_request() -> Outcome {
    let (mut graph, player) = playing(&ramp(&[]), Playback::Loop);
    assert_eq!(step(&mut graph, 0.25), "");
    graph.report_updates(player, true)?;
    assert_eq!(
        [0.25, 0.25, 0.5].map(|seconds| step(&mut graph, seconds)),
        ["Updated@0.25", "Updated@0.25", "Looped@0.25 Updated@0.5"]
    );
    graph.report_updates(player, false)?;
    assert_eq!(step(&mut graph, 0.25), "");
    Ok(())
}
