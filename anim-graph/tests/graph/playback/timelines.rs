use super::*;

fn running(timeline: &Arc<Timeline>, playback: Playback) -> (Graph, Handle<TimelineController>) {
    let mut graph = Graph::new();
    let player = output(&mut graph, TimelineController::new(timeline, playback));
    (graph, player)
}

/// Scrubs to each of (time, x).
#[track_caller]
fn assert_scrubs(timeline: &Arc<Timeline>, expected: &[(f32, f32)]) {
    let (mut graph, player) = running(timeline, Playback::Once);
    for &(time, expected) in expected {
        graph[player].set_time(time).unwrap();
        assert_near(x(&graph, player), expected);
    }
}

#[test]
fn a_track_has_a_start_and_a_speed_and_gaps_are_at_rest() -> Outcome {
    let slow = TimelineTrack::new(&ramp(&[])).starting_at(1.0).at_rate(0.5);
    let back = TimelineTrack::new(&ramp(&[])).starting_at(4.0).at_rate(-2.0);
    let timeline = Timeline::new([slow, back])?;
    assert_eq!(timeline.duration(), ticks(4.5));
    assert_scrubs(&timeline, &[(2.5, 7.5), (0.5, 0.0), (4.125, 7.5), (3.5, 0.0), (4.0, 10.0), (1.5, 2.5)]);
    Ok(())
}

#[test]
fn p08_tracks_that_abut_never_show_rest_or_both_and_the_last_frame_holds() -> Outcome {
    let tracks = [TimelineTrack::new(&held("A", 4.0)), TimelineTrack::new(&held("B", 8.0)).starting_at(1.0)];
    assert_scrubs(&Timeline::new(tracks)?, &[(0.0, 4.0), (0.999, 4.0), (1.0, 8.0), (2.0, 8.0), (9.0, 8.0)]);
    Ok(())
}

#[test]
fn weight_curves_average_the_tracks_and_additive_tracks_go_on_top() -> Outcome {
    let lasting = |clip: &Arc<Clip>, keys| TimelineTrack::new(clip).until(4.0, Playback::Loop).weighted(track(keys));
    let timeline = Timeline::new([
        lasting(&nudge(&point(), 1.0), &[(3.0, 0.0), (4.0, 2.0)]),
        lasting(&held("A", 4.0), &[(0.0, 0.5), (1.0, 1.0), (2.0, 0.0), (3.0, 1.0)]),
        lasting(&held("B", 8.0), &[(1.0, 0.0), (2.0, 1.0), (3.0, 3.0)]),
    ])?;
    assert_scrubs(&timeline, &[(0.0, 2.0), (1.25, 5.0), (2.0, 8.0), (3.0, 7.0), (3.75, 8.5)]);
    Ok(())
}

#[test]
fn a_weight_curve_is_in_the_timelines_time() -> Outcome {
    let late = TimelineTrack::new(&held("A", 8.0)).starting_at(2.0).weighted(track(&[(0.0, 0.0), (4.0, 1.0)]));
    assert_scrubs(&Timeline::new([late])?, &[(2.0, 4.0), (2.5, 5.0)]);
    Ok(())
}

#[test]
fn a_track_that_outlasts_its_clip_holds_loops_or_bounces() -> Outcome {
    let clip = looping_from(&ramp(&[]), 0.5);
    for (playback, early, late) in
        [(Playback::Once, 10.0, 10.0), (Playback::Loop, 6.25, 6.25), (Playback::PingPong, 8.75, 6.25)]
    {
        let timeline = Timeline::new([TimelineTrack::new(&clip).until(3.0, playback)])?;
        assert_scrubs(&timeline, &[(0.25, 2.5), (1.125, early), (1.625, late)]);
    }
    Ok(())
}

#[test]
fn markers_come_at_the_timelines_times_and_it_loops_and_reverses() -> Outcome {
    let clip = ramp(&[("step", 0.5, 0.5), ("cut", 0.25, 0.75)]);
    let quick = TimelineTrack::new(&clip).starting_at(1.0).at_rate(2.0).until(1.75, Playback::Loop);
    let unheard = TimelineTrack::new(&clip).weighted(Track::constant(0.0)?);
    let (mut graph, player) = running(&Timeline::lasting(2.0, [quick, unheard])?, Playback::Loop);
    assert_eq!(step(&mut graph, 2.5), "+cut@1.125 step@1.25 -cut@1.375 +cut@1.625 -cut@1.75 step@1.75 Looped@2");
    graph[player].set_rate(-1.0)?;
    assert_eq!(step(&mut graph, 1.0), "Looped@0.5 step@0.75 +cut@0.75 -cut@0.875");
    graph[player].hold(0.625);
    assert_near(x_after(&mut graph, player, 1.0), 5.0);
    Ok(())
}

#[test]
fn p15_a_timeline_of_no_length_shows_its_pose() -> Outcome {
    let (mut graph, player) = running(&Timeline::new([TimelineTrack::new(&slide(&[(0.0, 7.0)]))])?, Playback::Loop);
    assert_eq!(x_after(&mut graph, player, 1e9), 7.0);
    Ok(())
}

#[test]
fn the_tracks_of_one_timeline_make_another() -> Outcome {
    let timeline = Timeline::new([held("A", 1.0), slide(&[(0.0, 7.0)])].iter().map(TimelineTrack::new))?;
    assert_eq!(Timeline::new(timeline.tracks().to_vec())?.id(), timeline.id());
    Ok(())
}

#[test]
fn bad_tracks_are_refused_by_number_and_name() {
    let good = || TimelineTrack::new(&held("A", 0.0));
    for (track, fault) in [
        (good().at_rate(0.0), "its rate of 0 must be"),
        (good().at_rate(f32::NAN), "its rate of NaN must be"),
        (good().starting_at(f32::NAN), "NaN s is not a usable time"),
        (good().starting_at(1.0).until(1.0, Playback::Loop), "it must end after its start at 1 s"),
    ] {
        assert!(
            refusal(Timeline::new([good(), track])).starts_with(&format!("track 1 (`A`) of the timeline: {fault}"))
        );
    }
    assert!(refusal(Timeline::new([good(), TimelineTrack::new(&still(&arm(), 0.0))])).contains("another skeleton"));
    assert_eq!(Timeline::new([]).unwrap_err(), TimelineError::Empty);
    assert_eq!(refusal(Timeline::lasting(-1.0, [good()])), "a timeline cannot last -1 s");
    assert_eq!(Timeline::new([good().until(1e9, Playback::Loop)]).unwrap_err(), TimelineError::TooLong);
}
