//! How a fade controller's requests end, and what it makes of a clip's settings.

use std::ops::ControlFlow;

use super::*;

fn jump(settings: ClipSettings) -> Arc<Clip> {
    named("Jump", &[(0.0, 0.0), (1.0, 8.0)], settings)
}

#[test]
fn a_loop_completes_when_faded_in_and_a_one_shot_at_its_end() -> Outcome {
    let (mut graph, fader) = abc();
    graph[fader].fade_to("B")?;
    assert_eq!(step(&mut graph, 0.5), ">B@0 Completed(Request(2))@0.2");
    graph[fader].fade_with("C", FadeOptions::new().playback(Playback::Once))?;
    assert_eq!(step(&mut graph, 2.0), ">C@0 Finished@1 Completed(Request(3))@1");
    assert_eq!(step(&mut graph, 2.0), "");
    Ok(())
}

#[test]
fn asking_again_changes_nothing_and_asking_for_another_interrupts() -> Outcome {
    let (mut graph, fader) = abc();
    let first = graph[fader].fade_to("B")?;
    graph.advance(0.1)?;
    let hash = graph.state_hash();
    assert_eq!((graph[fader].fade_to("B")?, graph.state_hash()), (first, hash));
    graph[fader].fade_to("C")?;
    graph[fader].fade_to("A")?;
    let expected = "Interrupted(Request(2))@0 Interrupted(Request(3))@0 >A@0 Completed(Request(4))@0.2";
    assert_eq!(step(&mut graph, 0.5), expected);
    Ok(())
}

#[test]
fn the_next_clip_gets_the_time_left_over_and_fades_in_as_it_asks() -> Outcome {
    let land = named("Run Fast", &[(0.0, 20.0), (1.0, 24.0)], fading_in(0.5));
    let (mut graph, fader) = fader([jump(leading_to("run_fast", ClipSettings::DEFAULT)), land]);
    graph[fader].play("Jump")?;
    assert_eq!(step(&mut graph, 1.25), ">Jump@0 Finished@1 Completed(Request(1))@1 >Run Fast@1");
    assert_near(x(&graph, fader), (8.0 + 21.0) / 2.0);
    Ok(())
}

#[test]
fn p15_a_chain_runs_through_clips_of_no_length() -> Outcome {
    let blink = |name, next| named(name, &[(0.0, 1.0)], leading_to(next, fading_in(0.0)));
    let (mut graph, fader) = fader([blink("a", "b"), blink("b", "Jump"), jump(fading_in(0.0))]);
    graph[fader].play("a")?;
    assert_eq!(step(&mut graph, 0.5), ">a@0 Finished@0 Completed(Request(1))@0 >b@0 Finished@0 >Jump@0");
    assert_near(x(&graph, fader), 4.0);
    Ok(())
}

#[test]
fn p13_a_huge_step_round_a_circle_of_clips_loses_no_time() -> Outcome {
    let back = named("Back", &[(0.0, 8.0), (0.5, 0.0)], leading_to("Jump", fading_in(0.125)));
    let (mut graph, fader) = fader([jump(leading_to("Back", fading_in(0.125))), back]);
    graph[fader].play("Jump")?;
    let circles = graph.advance(1.5e9 + 1.25)?.iter().map(|event| match &event.kind {
        EventKind::LoopsSkipped(count) => *count,
        EventKind::ClipChanged(clip) => u64::from(clip.name() == "Jump"),
        _ => 0,
    });
    assert_eq!(circles.sum::<u64>(), 1_000_000_001);
    assert_eq!((graph[fader].current().unwrap().clip().name(), graph.time(fader)?), ("Back", ticks(0.25)));
    assert_near(x(&graph, fader), 4.0);
    Ok(())
}

#[test]
fn a_blocking_clip_refuses_requests_until_its_end_unless_they_are_forced() -> Outcome {
    for playback in [Playback::Once, Playback::Loop, Playback::PingPong] {
        let (mut graph, fader) = abc();
        graph[fader].fade_to(&jump(ClipSettings { is_blocking: true, playback, ..ClipSettings::DEFAULT }))?;
        (0..3).try_for_each(|_| graph.advance(0.25).map(drop))?;
        let hash = graph.state_hash();
        assert_eq!(graph[fader].fade_to("B"), Err(GraphError::Blocked { clip: "Jump".into() }));
        assert_eq!(graph.state_hash(), hash);
        graph.clone()[fader].fade_with("B", FadeOptions::new().forced())?;
        graph.advance(0.25)?;
        graph[fader].fade_to("B")?;
    }
    Ok(())
}

#[test]
fn a_request_from_inside_a_step_gets_the_rest_of_it() -> Outcome {
    let (mut graph, fader) = abc();
    graph[fader].play(&jump(ClipSettings { playback: Playback::Once, is_blocking: true, ..ClipSettings::DEFAULT }))?;
    graph.advance_with(1.25, |graph, event| {
        if event.kind == EventKind::Finished {
            graph[fader].fade_with("C", over(1.0)).unwrap();
        }
        ControlFlow::Continue(())
    })?;
    assert_eq!(words(graph.events()), ">Jump@0 Finished@1 Completed(Request(2))@1 >C@1");
    assert_near(x(&graph, fader), 11.0);
    Ok(())
}

#[test]
fn a_closure_that_answers_every_change_with_another_cannot_hang() -> Outcome {
    let ((mut graph, fader), mut turn) = (abc(), 0);
    graph[fader].play("B")?;
    let used = graph.advance_with(1.0, |graph, event| {
        if let EventKind::ClipChanged(_) = event.kind {
            turn += 1;
            graph[fader].fade_to(["B", "C"][turn % 2]).unwrap();
        }
        ControlFlow::Continue(())
    })?;
    assert!(used == Ticks::SECOND && turn > Graph::STOP_LIMIT && graph[fader].players().len() <= 3);
    Ok(())
}

#[test]
fn a_next_that_names_nothing_or_circles_in_no_time_is_refused() {
    let set = |clips: &[Arc<Clip>]| refusal(ClipSet::new(&point(), clips.to_vec()));
    assert_eq!(
        set(&[jump(leading_to("Lnad", ClipSettings::DEFAULT)), held("Land", 0.0)]),
        "clip `Jump` names a clip to play next, but there is no clip named `Lnad`; the nearest is `Land`"
    );
    let blink = |name, next| named(name, &[(0.0, 1.0)], leading_to(next, ClipSettings::DEFAULT));
    let expected = "the clips that play next after `a` lead back to it, and none of them has any length";
    assert_eq!(set(&[blink("a", "b"), blink("b", "a")]), expected);
    assert_eq!(set(&[blink("a", "a")]), expected);
}

#[test]
fn a_bad_request_says_why_and_changes_nothing() -> Outcome {
    let (mut graph, handle) = abc();
    let (hash, fader) = (graph.state_hash(), &mut graph[handle]);
    assert_eq!(refusal(fader.play("b")), "there is no clip named `b`; the nearest is `B`");
    assert!(matches!(fader.play(&still(&arm(), 1.0)), Err(GraphError::Clip(ClipError::Foreign { .. }))));
    assert!(matches!(fader.play(&nudge(&point(), 1.0)), Err(GraphError::AdditiveClip { .. })));
    let lost = jump(leading_to("nowhere", ClipSettings::DEFAULT));
    assert!(matches!(fader.play(&lost), Err(GraphError::Clip(ClipError::Next { .. }))));
    assert!(matches!(fader.fade_with("B", over(f32::NAN)), Err(GraphError::Time(_))));
    assert!(matches!(fader.fade_with("B", over(1.0).starting_at(f32::INFINITY)), Err(GraphError::Time(_))));
    assert!(matches!(fader.fade_with("B", over(1.0).rate(f32::NAN)), Err(GraphError::Rate { .. })));
    assert_eq!((graph.state_hash(), step(&mut graph, 0.5)), (hash, String::new()));
    Ok(())
}
