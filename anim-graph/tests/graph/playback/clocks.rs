use super::*;

#[test]
fn ping_pong_turns_at_each_end_and_fires_a_marker_there_once() {
    let clip = ramp(&[("S", 0.0, 0.0), ("m", 0.25, 0.25), ("E", 1.0, 1.0)]);
    let (mut graph, player) = playing(&clip, Playback::PingPong);
    assert_eq!(step(&mut graph, 2.5), "S@0 m@0.25 E@1 Looped@1 m@1.75 S@2 Looped@2 m@2.25");
    assert_near(x(&graph, player), 5.0);
    assert_near(x_after(&mut graph, player, 0.75), 7.5);
    assert_eq!(graph[player].rate(), 1.0);
}

#[test]
fn a_range_that_reaches_a_turn_ends_and_begins_again() {
    let (mut graph, _) = playing(&ramp(&[("mid", 0.25, 0.5), ("tail", 0.75, 1.0)]), Playback::PingPong);
    let expected = "+mid@0.25 -mid@0.5 +tail@0.75 -tail@1 Looped@1 +tail@1 -tail@1.25 +mid@1.5 -mid@1.75";
    assert_eq!(step(&mut graph, 1.875), expected);
}

#[test]
fn what_comes_before_a_loop_start_plays_once() {
    let clip = looping_from(&ramp(&[("intro", 0.25, 0.25), ("lap", 0.5, 0.5)]), 0.5);
    let (mut graph, player) = playing(&clip, Playback::Loop);
    assert_eq!(step(&mut graph, 1.75), "intro@0.25 lap@0.5 Looped@1 lap@1 Looped@1.5 lap@1.5");
    assert_near(x(&graph, player), 7.5);

    let (mut graph, player) = playing(&clip, Playback::PingPong);
    assert_eq!(step(&mut graph, 1.625), "intro@0.25 lap@0.5 Looped@1 lap@1.5 Looped@1.5");
    assert_near(x(&graph, player), 6.25);
}

#[test]
fn in_reverse_a_loop_wraps_at_its_start_and_a_range_across_that_is_closed() -> Outcome {
    let (mut graph, player) = playing(&looping_from(&ramp(&[("across", 0.25, 0.75)]), 0.5), Playback::Loop);
    graph[player].set_time(0.875)?;
    graph[player].set_rate(-1.0)?;
    assert_eq!(step(&mut graph, 0.5), "+across@0.125 -across@0.375 Looped@0.375");
    assert_near(x(&graph, player), 8.75);
    Ok(())
}

#[test]
fn a_time_outside_the_clip_is_where_playing_would_have_led() -> Outcome {
    let clip = looping_from(&ramp(&[]), 0.5);
    for (playback, time, now, later) in [
        (Playback::Once, 3.0, 10.0, 10.0),
        (Playback::Loop, 1.125, 6.25, 7.5),
        (Playback::PingPong, 1.125, 8.75, 7.5),
        (Playback::PingPong, 1.625, 6.25, 7.5),
    ] {
        let (mut graph, player) = playing(&clip, playback);
        graph[player].set_time(time)?;
        assert_near(x(&graph, player), now);
        assert_near(x_after(&mut graph, player, 0.125), later);
    }
    Ok(())
}

#[test]
fn pause_keeps_the_place_stop_rewinds_and_play_goes_on_or_starts_again() -> Outcome {
    let (mut graph, player) = playing(&ramp(&[("S", 0.0, 0.0)]), Playback::Once);
    graph[player].set_rate(2.0)?;
    assert_eq!(step(&mut graph, 0.125), "S@0");
    graph[player].pause();
    assert_near(x_after(&mut graph, player, 5.0), 2.5);
    assert_eq!((graph[player].is_playing(), graph[player].rate()), (false, 2.0));
    graph[player].play();
    assert_near(x_after(&mut graph, player, 0.125), 5.0);
    graph[player].stop();
    assert_eq!((step(&mut graph, 1.0).as_str(), graph[player].position()), ("", 0.0));
    for _ in 0..2 {
        graph[player].play();
        assert_eq!(step(&mut graph, 1.0), "S@0 Finished@0.5");
        assert!(graph[player].is_finished() && !graph[player].is_playing());
    }
    graph[player].set_rate(-1.0)?;
    graph[player].stop();
    graph[player].play();
    assert_eq!(step(&mut graph, 2.0), "S@1 Finished@1");
    Ok(())
}

#[test]
fn p13_a_huge_step_of_ping_pong_lands_going_the_right_way() -> Outcome {
    for (seconds, now, later) in [(1e9 + 0.25, 2.5, 5.0), (1e9 + 1.25, 7.5, 5.0)] {
        let (mut graph, player) = playing(&ramp(&[]), Playback::PingPong);
        let turns = graph.advance(seconds)?.iter().map(|event| match event.kind {
            EventKind::LoopsSkipped(count) => count,
            _ => 1,
        });
        assert_eq!(turns.sum::<u64>(), seconds as u64);
        assert_near(x(&graph, player), now);
        assert_near(x_after(&mut graph, player, 0.25), later);
    }
    Ok(())
}

#[test]
fn p15_a_clip_of_no_length_holds_its_pose_however_it_is_played() -> Outcome {
    for (playback, events) in [(Playback::Once, 1), (Playback::Loop, 0), (Playback::PingPong, 0)] {
        for rate in [1.0, -1.0] {
            let (mut graph, player) = playing(&slide(&[(0.0, 7.0)]), playback);
            graph[player].set_rate(rate)?;
            assert_eq!((0..100).map(|_| graph.advance(1.0 / 60.0).unwrap().len()).sum::<usize>(), events);
            assert_eq!((x(&graph, player), graph[player].time()), (7.0, Ticks::ZERO));
        }
    }
    Ok(())
}

#[test]
fn a_range_of_a_clip_in_seconds_or_frames_plays_as_a_clip() -> Outcome {
    let whole = ramp(&[("before", 0.1, 0.1), ("in", 0.5, 0.5), ("across", 0.0, 0.375)]);
    let part = whole.range(0.25, 0.75)?;
    assert_eq!(part.id(), whole.range(Ticks::frames(6, 24), Ticks::frames(18, 24))?.id());
    let (mut graph, player) = playing(&part, Playback::PingPong);
    assert_near(x(&graph, player), 2.5);
    assert_eq!(step(&mut graph, 0.625), "+across@0 -across@0.125 in@0.25 Looped@0.5");
    assert_near(x(&graph, player), 6.25);
    Ok(())
}

#[test]
fn p03_a_range_of_a_spline_keeps_its_shape() -> Outcome {
    let tangents = [(99.0, 4.0), (-2.0, 99.0)].map(|(a, b)| Tangents { arriving: Vec3::X * a, leaving: Vec3::X * b });
    let spline = Track::cubic(KeyTimes::new([0.0, 2.0])?, vec![Vec3::ZERO, Vec3::X], tangents.into())?;
    let part = clip(&point(), [Channel::Translation(root(&point()), spline)]).range(0.25, 1.5)?;
    let (mut graph, player) = playing(&part, Playback::Once);
    assert_near(x_after(&mut graph, player, 0.25), 1.46875);
    assert_near(x_after(&mut graph, player, 0.5), 2.0);
    Ok(())
}

#[test]
fn bad_keys_ranges_and_loop_starts_are_refused() {
    assert_eq!(refusal(KeyTimes::new([0.5, 0.25])), "key 1 at 0.25 s is earlier than the key before it");
    assert!(refusal(KeyTimes::new([0.0, f32::NAN])).starts_with("key 1: NaN s is not a usable time"));
    let clip = held("A", 0.0);
    for (start, end) in [(0.5, 0.5), (0.75, 0.25), (-0.25, 0.5), (0.5, 1.5)] {
        let expected = format!(
            "a range of clip `A` must have some length and lie within its 1 s, but is from {start} s to {end} s"
        );
        assert_eq!(refusal(clip.range(start, end)), expected);
    }
    assert!(matches!(clip.range(f32::NAN, 1.0), Err(ClipError::Time(_))));
    let late = ClipSettings { loop_start: Ticks::SECOND, ..ClipSettings::DEFAULT };
    assert_eq!(refusal(clip.with_settings(late)), "clip `A`: its loop starts at 1 s, which is not within its 1 s");
}
