use std::sync::Arc;

use anim_graph::glam::Vec2;
use anim_graph::*;

use crate::support::*;

fn gait(length: f32, feet: &[f32]) -> Arc<Clip> {
    let markers = (0..).zip(feet).map(|(foot, &time)| Marker::footfall(["L", "R"][foot], foot as u8, time).unwrap());
    slide(&[(0.0, 0.0), (length, 1.0)]).with_markers(markers).unwrap()
}

/// A line with a clip at each whole number.
fn line<const N: usize>(clips: [Arc<Clip>; N]) -> (Graph, [Player; N], Handle<BlendSpaceController>) {
    let mut graph = Graph::new();
    let players = clips.map(|clip| looping(&mut graph, &clip));
    let space = BlendSpace::line((0..N).map(|point| point as f32)).unwrap();
    let blend = output(&mut graph, BlendSpaceController::new(&space, players));
    (graph, players, blend)
}

fn walk_and_jog() -> [Arc<Clip>; 2] {
    [gait(1.0, &[0.0, 0.5]), gait(0.8, &[0.5, 0.1])]
}

#[track_caller]
fn assert_times<const N: usize>(graph: &Graph, players: [Player; N], expected: [f64; N]) {
    let times = players.map(|player| graph[player].time().seconds());
    assert!(
        times.iter().zip(expected).all(|(time, expected)| (time - expected).abs() < 1e-5),
        "{times:?} are not {expected:?}"
    );
}

#[test]
fn p22_clips_share_a_cycle_of_their_mean_length() -> Outcome {
    let (mut graph, players, blend) = line([gait(1.0, &[]), gait(0.8, &[])]);
    graph[blend].set_x(0.5);
    graph.advance(0.45)?;
    assert_times(&graph, players, [0.5, 0.4]);
    graph[blend].set_x(0.9);
    graph.advance(0.0)?;
    assert_times(&graph, players, [0.5, 0.4]);
    Ok(())
}

#[test]
fn p22_footfalls_pair_up_whichever_foot_leads() -> Outcome {
    let (mut graph, players, blend) = line(walk_and_jog());
    graph[blend].set_x(0.5);
    graph.advance(0.225)?;
    assert_times(&graph, players, [0.25, 0.7]);
    Ok(())
}

#[test]
fn a_limp_keeps_in_step_through_one_long_step() -> Outcome {
    let (mut graph, players, blend) = line([gait(1.0, &[0.0, 0.5]), gait(1.0, &[0.0, 0.8])]);
    graph[blend].set_x(0.5);
    // The two halves of a stride take 0.65 and 0.35 s.
    graph.advance(3.0 + 0.65 + 0.175)?;
    assert_times(&graph, players, [0.75, 0.9]);
    Ok(())
}

#[test]
fn p22_an_input_that_returns_is_in_phase_even_if_the_weights_jump() -> Outcome {
    let (mut graph, [walk, jog], blend) = line(walk_and_jog());
    graph.advance(0.25)?;
    assert_times(&graph, [walk, jog], [0.25, 0.0]);
    graph[blend].set_x(1.0);
    graph.advance(0.2)?;
    assert_times(&graph, [jog], [0.1]);
    graph[blend].set_x(0.0);
    graph.advance(0.125)?;
    assert_times(&graph, [walk], [0.625]);
    Ok(())
}

#[test]
fn p22_each_step_is_heard_once_while_the_lead_changes_hands() -> Outcome {
    let mut random = fastrand::Rng::with_seed(5);
    for clips in [walk_and_jog(), [gait(1.0, &[0.0, 0.5]), gait(1.0, &[0.5, 0.0])]] {
        let (mut graph, _, blend) = line(clips);
        let mut heard = String::new();
        for _ in 0..6000 {
            graph[blend].set_x(random.f32() * 1.5 - 0.25);
            for event in graph.advance(1.0 / 60.0)? {
                if let EventKind::Marker(marker) = &event.kind {
                    heard += &marker.name;
                }
            }
        }
        assert!(heard.len() > 195 && !heard.contains("LL") && !heard.contains("RR"), "{heard}");
    }
    Ok(())
}

#[test]
fn an_idle_without_footfalls_neither_slows_the_walk_nor_jumps() -> Outcome {
    let (mut graph, players, blend) = line([gait(4.0, &[]), gait(1.0, &[0.0, 0.5])]);
    graph[blend].set_x(0.5);
    graph.advance(0.75)?;
    graph[blend].set_x(0.0);
    graph.advance(0.25)?;
    graph.advance(0.25)?;
    assert_times(&graph, players, [1.25, 0.75]);
    Ok(())
}

#[test]
fn p15_a_clip_of_no_length_holds_still_among_synchronised_ones() -> Outcome {
    let (mut graph, players, blend) = line([slide(&[(0.0, 7.0)]), still(&point(), 7.0)]);
    graph[blend].set_x(0.5);
    (0..100).try_for_each(|_| graph.advance(1.0 / 60.0).map(drop))?;
    assert_times(&graph, players, [0.0, 2.0 / 3.0]);
    assert_near(x(&graph, blend), 7.0);
    Ok(())
}

#[test]
fn any_blend_keeps_in_step_on_request_at_its_clips_own_rates_until_told_not_to() -> Outcome {
    let mut graph = Graph::new();
    let players = [1.0, 0.8].map(|length| looping(&mut graph, &gait(length, &[])));
    let blend = output(&mut graph, BlendController::new(players).synchronized(SyncMode::Phase));
    graph[blend].set_delta(0.5);
    graph.set_rate(blend, -2.0)?;
    graph.advance(0.1125)?;
    assert_times(&graph, players, [0.75, 0.6]);
    graph.set_sync(blend, SyncMode::Off)?;
    graph.advance(0.1)?;
    assert_times(&graph, players, [0.55, 0.4]);
    Ok(())
}

#[test]
fn a_synchronised_transition_enters_in_phase_and_lets_go_afterwards() -> Outcome {
    for handover in [Handover::Cut, Handover::Fade(0.2), Handover::Inertialize(0.2)] {
        let mut graph = Graph::new();
        let [walk, jog] = walk_and_jog().map(|clip| looping(&mut graph, &clip));
        let selector = output(&mut graph, SelectorController::new([walk, jog]));
        graph[selector].set_handover(handover, SyncMode::Footfalls)?;
        graph.advance(0.75)?;
        graph[selector].select(1);
        graph.advance(0.0)?;
        assert_times(&graph, [jog], [0.3]);
        graph.advance(0.25)?;
        let before = graph[jog].time().seconds();
        graph.advance(0.1)?;
        assert_times(&graph, [jog], [before + 0.1]);
    }
    Ok(())
}

#[test]
fn a_plane_blends_its_three_nearest_and_runs_no_others() -> Outcome {
    let mut graph = Graph::new();
    let inputs = stills(&mut graph, [0.0, 10.0, 20.0, 90.0]);
    let space = BlendSpace::plane([Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::splat(3.0)])?;
    let blend = output(&mut graph, BlendSpaceController::new(&space, inputs));
    graph[blend].set_position(Vec2::new(0.5, 0.25));
    graph.advance(0.25)?;
    assert_near(x(&graph, blend), 10.0);
    assert_times(&graph, inputs, [0.25, 0.25, 0.25, 0.0]);
    Ok(())
}

#[test]
fn a_callback_stops_at_a_marker_while_a_fade_quickens_the_pace() -> Outcome {
    let mut graph = Graph::new();
    let quick = slide(&[(0.0, 0.0), (0.25, 1.0)]).with_markers([Marker::instant("step", 0.125)?])?;
    let [slow, quick] = [ramp(&[("step", 0.5, 0.5)]), quick].map(|clip| looping(&mut graph, &clip));
    output(&mut graph, TransitionController::new(slow, quick, 1.0)?.synchronized(SyncMode::Phase));
    let used = graph.advance_with(0.9, |_, _| std::ops::ControlFlow::Break(()))?;
    assert_eq!(graph.events().iter().map(|event| event.time).collect::<Vec<_>>(), [used]);
    Ok(())
}

/// Both reach mid-stance at 0.3 and 0.8 s, but the first lands 0.2 s before the second.
fn early_and_late() -> [Arc<Clip>; 2] {
    [0.25, 0.05].map(|delay| {
        let fall = |(foot, name, middle)| Marker::footfall(name, foot, middle - delay).unwrap();
        let falls = [(0, "L", 0.3), (1, "R", 0.8)].map(|it| fall(it).with_mid_stance(ticks(delay)));
        gait(1.0, &[]).with_markers(falls).unwrap()
    })
}

/// The name and the weight of each marker in one frame.
fn hear(graph: &mut Graph) -> Vec<(String, f32)> {
    let heard = |event: &Event| match &event.kind {
        EventKind::Marker(marker) => Some((marker.name.clone(), event.weight)),
        _ => None,
    };
    graph.advance(Ticks::frames(1, 60)).unwrap().iter().filter_map(heard).collect()
}

#[test]
fn p22_each_step_is_heard_once_though_the_clips_land_at_different_moments() -> Outcome {
    for (before, after) in [(0.25, 0.75), (0.75, 0.25), (0.0, 1.0), (1.0, 0.0)] {
        for (rate, feet) in [(1.0, ["L", "R", "L", "R"]), (-1.0, ["R", "L", "R", "L"])] {
            for change in 1..60 {
                let ((mut graph, players, blend), mut heard) = (line(early_and_late()), Vec::new());
                players.into_iter().try_for_each(|player| graph[player].set_rate(rate))?;
                for frame in 0..120 {
                    graph[blend].set_x(if frame < change { before } else { after });
                    heard.extend(hear(&mut graph));
                }
                let expected = feet.map(|foot| (foot.to_owned(), f32::max(after, 1.0 - after)));
                assert_eq!(heard, expected, "from {before} to {after} in frame {change} at rate {rate}");
            }
        }
    }
    Ok(())
}

#[test]
fn p22_each_step_is_heard_once_through_cuts_and_quick_fades() -> Outcome {
    let mut random = fastrand::Rng::with_seed(6);
    for handover in [Handover::Cut, Handover::Fade(0.05), Handover::Inertialize(0.1)] {
        let mut graph = Graph::new();
        let players = early_and_late().map(|clip| looping(&mut graph, &clip));
        let selector = output(&mut graph, SelectorController::new(players));
        graph[selector].set_handover(handover, SyncMode::Footfalls)?;
        let mut heard = String::new();
        for _ in 0..3000 {
            heard.extend(hear(&mut graph).into_iter().map(|(foot, _)| foot));
            if random.u8(..4) == 0 {
                graph[selector].select(random.usize(..2));
            }
        }
        assert_eq!(heard, "LR".repeat(50), "{handover:?}");
    }
    Ok(())
}
