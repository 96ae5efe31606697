//! The poses that a fade controller gives.

use super::*;

#[test]
fn each_fade_moves_the_result_of_those_before_it() -> Outcome {
    let (mut graph, fader) = abc();
    graph[fader].fade_with("B", over(1.0))?;
    graph.advance(0.5)?;
    graph[fader].fade_with("C", over(1.0))?;
    assert_near(x_after(&mut graph, fader, 0.25), 10.625);
    assert_eq!(Vec::from_iter(graph[fader].players().map(|(_, weight)| weight)), [0.1875, 0.5625, 0.25]);
    Ok(())
}

#[test]
fn p17_trial_1_fading_back_does_not_pop_and_the_clip_goes_on() -> Outcome {
    let (mut graph, fader) = abc();
    graph[fader].fade_with("B", over(1.0))?;
    assert_near(x_after(&mut graph, fader, 0.5), 5.0);
    graph[fader].fade_with("A", over(1.0))?;
    assert_near(x(&graph, fader), 5.0);
    assert_eq!(x_after(&mut graph, fader, 1.0), 0.0);
    graph.advance(0.25)?;
    assert_eq!((graph.time(fader)?, graph[fader].players().len(), graph[fader].is_fading()), (ticks(0.25), 1, false));
    Ok(())
}

#[test]
fn p17_ten_thousand_toggles_never_pop_or_pile_up() -> Outcome {
    let poses = [("A", 0.0), ("B", 10.0)].map(|(name, x)| named(name, &[(0.0, x)], ClipSettings::DEFAULT));
    let loops = [held("A", 0.0), held("B", 10.0)];
    for (clips, playback) in [(&loops, Playback::Loop), (&loops, Playback::Once), (&poses, Playback::Once)] {
        for length in [0.05, 1.0, 100.0] {
            let ((mut graph, fader), mut most) = (fader(clips.clone()), 0);
            graph[fader].play("A")?;
            for frame in 0..10_000 {
                let before = x_after(&mut graph, fader, 1.0 / 60.0);
                graph[fader].fade_with(["B", "A"][frame % 2], over(length).playback(playback))?;
                let after = x(&graph, fader);
                assert!((after - before).abs() < 5e-3 && (-1e-4..10.0001).contains(&after), "{before} to {after}");
                assert_near(graph[fader].players().map(|(_, weight)| weight).sum(), 1.0);
                most = most.max(graph[fader].players().len());
            }
            assert!(most <= 16, "{most} clips at once, in fades of {length} s with {playback:?}");
        }
    }
    Ok(())
}

#[test]
fn a_seventh_fade_at_once_stops_the_oldest_where_it_is() -> Outcome {
    for (fades, reached) in [(6, 7.0), (7, 6.0)] {
        let (mut graph, fader) = abc();
        for fade in 0..fades {
            graph[fader].fade_with(&held(&fade.to_string(), 0.0), over(10.0))?;
            graph.advance(1.0)?;
        }
        graph.advance(7.0 - fades as f32)?;
        // Later fades take from the first two clips alike.
        let weights = Vec::from_iter(graph[fader].players().map(|(_, weight)| weight));
        assert_near(10.0 * weights[1] / (weights[0] + weights[1]), reached);
    }
    Ok(())
}

#[test]
fn p18_trial_2_a_short_fade_interrupts_a_long_one_for_good() -> Outcome {
    let (mut graph, fader) = abc();
    graph[fader].fade_with("B", over(10.0))?;
    graph.advance(5.0)?;
    graph[fader].fade_with("C", over(1.0))?;
    for (seconds, expected) in [(0.0, 5.0), (0.5, 12.75), (0.5, 20.0), (2.0, 20.0), (10.0, 20.0)] {
        assert_near(x_after(&mut graph, fader, seconds), expected);
    }
    Ok(())
}

#[test]
fn p06_trial_3_what_a_clip_leaves_unkeyed_is_at_rest() -> Outcome {
    let skeleton = chain([("hand", Transform::IDENTITY), ("finger", turned(10.0, Transform::IDENTITY))]);
    let [fist, open] = [bent(&skeleton, &[0.0, 80.0]), bent(&skeleton, &[30.0])];
    let (mut graph, fader) = fader([fist.clone()]);
    graph[fader].play(&fist)?;
    graph[fader].fade_with(&open, over(1.0))?;
    (0..30).try_for_each(|_| graph.advance(1.0 / 60.0).map(drop))?;
    assert_turn(locals(&graph, fader)[1].rotation, 45.0);
    graph[fader].play(&open)?;
    let (fresh, player) = playing(&open, Playback::Loop);
    assert_eq!(locals(&graph, fader), locals(&fresh, player));
    assert_turn(locals(&graph, fader)[1].rotation, 10.0);
    Ok(())
}

#[test]
fn p08_the_rest_pose_shows_only_before_the_first_request() -> Outcome {
    let skeleton = chain([("root", at(100.0, 0.0, 0.0))]);
    let clip = |name: &str, settings| {
        let channels = offsets(&skeleton, &[(0.0, 1.0), (0.3, 1.0)]);
        Clip::bake(
            &RawClip { name: name.into(), channels, settings, ..RawClip::default() },
            &Tolerance::for_skeleton(&skeleton),
        )
    };
    let clips = [clip("in", leading_to("out", fading_in(0.2)))?, clip("out", leading_to("in", fading_in(0.5)))?];
    for seconds in [0.0, 1.0 / 60.0, 0.2, 5.0] {
        let (mut graph, fader) = fader(clips.clone());
        assert_eq!(x_after(&mut graph, fader, seconds), 100.0);
        for frame in 0..60 {
            if frame % 7 == 0 {
                graph[fader].fade_to(["in", "out"][frame % 2])?;
            }
            assert_near(x(&graph, fader), 1.0);
            assert_near(x_after(&mut graph, fader, seconds), 1.0);
        }
    }
    Ok(())
}

#[test]
fn p15_a_fade_of_no_length_is_a_cut() -> Outcome {
    let (mut graph, fader) = abc();
    for (name, length, expected) in [("B", 0.0, 10.0), ("C", -1.0, 20.0)] {
        graph[fader].fade_with(name, over(length))?;
        assert_eq!((x(&graph, fader), graph[fader].is_fading()), (expected, false));
    }
    Ok(())
}

#[test]
fn trial_7_a_clip_of_one_key_is_sampled() -> Outcome {
    let (mut graph, fader) = abc();
    graph[fader].fade_to(&named("pose", &[(0.0, 8.0)], fading_in(1.0)))?;
    assert_near(x_after(&mut graph, fader, 0.25), 2.0);
    assert_near(x_after(&mut graph, fader, 3.0), 8.0);
    Ok(())
}

#[test]
fn options_set_the_start_the_rate_and_the_ending() -> Outcome {
    let ((mut graph, fader), clip) = (abc(), ramp(&[]));
    graph[fader].fade_with(&clip, over(0.0).starting_at(0.5).rate(2.0).playback(Playback::PingPong))?;
    assert_near(x_after(&mut graph, fader, 0.375), 7.5);
    graph[fader].fade_with(&clip, over(0.0).rate(-1.0).playback(Playback::Once).restarting())?;
    assert_near(x_after(&mut graph, fader, 0.125), 8.75);
    assert_eq!(step(&mut graph, 1.0), "Finished@0.875 Completed(Request(3))@0.875");
    Ok(())
}

#[test]
fn a_paused_clip_is_still_faded_in_and_a_settled_one_is_a_single_sample() -> Outcome {
    let (mut graph, fader) = abc();
    graph[fader].fade_with(&ramp(&[]), over(1.0))?;
    graph[fader].current_mut().unwrap().hold(0.8);
    for expected in [2.0, 4.0, 6.0, 8.0, 8.0] {
        assert_near(x_after(&mut graph, fader, 0.25), expected);
    }
    let mut plan = Plan::default();
    plan.record_pose(&graph, fader)?;
    assert_eq!(plan.ops().len(), 1);
    Ok(())
}

#[test]
fn a_clip_reports_its_markers_until_it_has_faded_out() -> Outcome {
    let (mut graph, fader) = abc();
    graph[fader].play(&ramp(&[("step", 0.125, 0.125), ("cut", 0.25, 0.875), ("late", 0.75, 0.75)]))?;
    graph.advance(0.0)?;
    graph[fader].fade_with("B", over(0.5))?;
    assert_eq!(step(&mut graph, 0.25), ">B@0 step@0.125 +cut@0.25");
    assert_eq!(graph.events()[1].weight, 0.5);
    assert_eq!(step(&mut graph, 0.625), "-cut@0.25 Completed(Request(3))@0.25");
    Ok(())
}

#[test]
fn trial_5_and_6_characters_share_a_clip_and_each_meets_its_effects_once() -> Outcome {
    let effect = Marker::instant("dust", 0.5)?.with("volume", 0.25);
    let clip = held("A", 0.0).with_markers([effect])?;
    let mut pair = [0, 1].map(|_| fader([clip.clone()]));
    let mut volumes = Vec::new();
    for _ in 0..4 {
        for (graph, fader) in &mut pair {
            graph[*fader].fade_to("A")?;
            volumes.extend(graph.advance(0.25)?.iter().filter_map(|event| match &event.kind {
                EventKind::Marker(marker) => marker.number("volume"),
                _ => None,
            }));
        }
    }
    assert_eq!(volumes, [0.25, 0.25]);
    let [(mut graph, fader), _] = pair;
    graph.set_time(fader, 0.25)?;
    assert_eq!(step(&mut graph, 0.125), "", "a step back is no wrap");
    Ok(())
}
