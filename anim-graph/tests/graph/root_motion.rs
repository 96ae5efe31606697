use std::sync::Arc;

use anim_graph::glam::{BVec3, Quat, Vec3};
use anim_graph::*;

use crate::support::*;

fn yaw(degrees: f32) -> Quat {
    Quat::from_rotation_y(degrees.to_radians())
}

fn carrying(clip: Arc<Clip>) -> Arc<Clip> {
    clip.with_settings(ClipSettings { root_motion: clip.skeleton().joints().last(), ..ClipSettings::DEFAULT }).unwrap()
}

/// A second that goes to `end`, and turns by `degrees`.
fn stride(end: Vec3, degrees: f32) -> Arc<Clip> {
    let joint = root(&point());
    let turn = Channel::Rotation(joint, track(&[(0.0, Quat::IDENTITY), (1.0, yaw(degrees))]));
    carrying(clip(&point(), [Channel::Translation(joint, track(&[(0.0, Vec3::ZERO), (1.0, end)])), turn]))
}

fn tracked(clip: &Arc<Clip>, playback: Playback) -> (Graph, Player) {
    let (mut graph, player) = playing(clip, playback);
    graph.track_root_motion(player).unwrap();
    (graph, player)
}

fn moved(graph: &mut Graph, step: impl IntoTicks) -> Motion {
    graph.advance(step).unwrap();
    graph.root_motion()
}

/// The move over `seconds`, cut into `steps`.
fn travel(mut graph: Graph, seconds: i32, steps: u32) -> Motion {
    (0..steps).fold(Motion::NONE, |sum, _| sum.then(moved(&mut graph, Ticks::frames(seconds, steps))))
}

#[track_caller]
fn assert_yaw(motion: Motion, degrees: f32) {
    assert!(
        (motion.rotation().conjugate() * yaw(degrees)).xyz().length() < 1e-3,
        "{motion:?} does not turn {degrees}°"
    );
}

#[test]
fn p19_a_quarter_turn_comes_to_a_quarter_and_a_restart_to_nothing() {
    let (mut graph, player) = tracked(&stride(Vec3::ZERO, 90.0), Playback::Once);
    [27.0, 27.0, 27.0, 9.0, 0.0].into_iter().for_each(|degrees| assert_yaw(moved(&mut graph, 0.3), degrees));
    graph[player].play();
    assert_yaw(moved(&mut graph, 0.0), 0.0);
    assert_yaw(moved(&mut graph, 0.3), 27.0);
}

#[test]
fn p21_ping_pong_and_reverse_go_back() -> Outcome {
    let (mut graph, _) = tracked(&stride(Vec3::Z * 2.0, 0.0), Playback::PingPong);
    for (step, z) in [(0.75, 1.5), (0.5, 0.0), (0.75, -1.5), (1001.25, 1.5)] {
        assert_at(moved(&mut graph, step).translation(), [0.0, 0.0, z]);
    }
    let (mut graph, player) = tracked(&stride(Vec3::Z * 2.0, 0.0), Playback::Loop);
    graph[player].set_time(0.25)?;
    graph[player].set_rate(-1.0)?;
    assert_at(moved(&mut graph, 0.5).translation(), [0.0, 0.0, -1.0]);
    assert_at(moved(&mut graph, 1000.0).translation(), [0.0, 0.0, -2000.0]);
    Ok(())
}

#[test]
fn laps_that_turn_go_round_a_square_however_time_is_cut() {
    for steps in [1, 2, 7, 180] {
        // Ahead along +Z, then +X, then -Z.
        let motion = travel(tracked(&stride(Vec3::Z, 90.0), Playback::Loop).0, 3, steps);
        assert_at(motion.translation(), [1.0, 0.0, 0.0]);
        assert_yaw(motion, 270.0);
    }
}

#[test]
fn the_move_and_the_pinned_pose_together_are_the_clip_beneath_any_parent() -> Outcome {
    let lying = Transform { rotation: Quat::from_rotation_x(-1.5), scale: Vec3::splat(0.01), ..at(0.3, 0.0, 0.2) };
    let skeleton = chain([("scene", lying), ("hips", at(5.0, 7.0, 100.0))]);
    let hips = skeleton.joint("hips")?;
    let path =
        Channel::Translation(hips, track(&[(0.0, Vec3::new(5.0, 7.0, 100.0)), (1.0, Vec3::new(80.0, -200.0, 60.0))]));
    let turn = Channel::Rotation(hips, track(&[(0.0, Quat::from_rotation_x(0.2)), (1.0, turn(100.0))]));
    let clip = carrying(clip(&skeleton, [path, turn]));
    let ((mut graph, player), (mut plain, twin)) = (tracked(&clip, Playback::Once), playing(&clip, Playback::Once));
    let model = |graph: &Graph, player| Evaluator::new().joint_model(graph, player, hips).unwrap();
    let start = model(&graph, player).translation();
    let world = moved(&mut graph, 0.7).to_matrix();
    plain.advance(0.7)?;
    let (pinned, authored) = (model(&graph, player), model(&plain, twin));
    assert_at(pinned.translation(), [start.x, authored.translation().y, start.z]);
    for point in [Vec3::ZERO, Vec3::X * 100.0, Vec3::Y * 100.0] {
        assert_at((world * pinned).transform_point(point), authored.transform_point(point).into());
    }
    Ok(())
}

#[test]
fn axes_velocity_scale_and_ground_velocity_are_obeyed() -> Outcome {
    let clip = stride(Vec3::new(1.0, 2.0, 3.0), 90.0);
    let root_axes = RootAxes { along: BVec3::new(false, true, true), yaw: None };
    let settings = ClipSettings { root_axes, velocity_scale: 2.0, ground_velocity: Vec3::Z, ..clip.settings().clone() };
    let (mut graph, player) = tracked(&clip.with_settings(settings)?, Playback::Once);
    let motion = moved(&mut graph, 1.0);
    assert_at(motion.translation(), [0.0, 4.0, 8.0]);
    assert_yaw(motion, 0.0);
    assert_at(locals(&graph, player)[0].translation, [1.0, 0.0, 0.0]);
    Ok(())
}

#[test]
fn a_fade_between_two_speeds_covers_their_mean_however_time_is_cut() -> Outcome {
    let [slow, fast] = [1.0, 3.0].map(|speed| stride(Vec3::Z * speed, 0.0));
    let mut by_transition = Graph::new();
    let inputs = [&slow, &fast].map(|clip| looping(&mut by_transition, clip));
    let (mut by_selector, mut by_fader) = (by_transition.clone(), Graph::new());
    let transition = output(&mut by_transition, TransitionController::new(inputs[0], inputs[1], 0.5)?);
    by_transition.track_root_motion(transition)?;
    let selector = output(&mut by_selector, SelectorController::new(inputs));
    by_selector[selector].set_handover(Handover::Fade(0.5), SyncMode::Off)?;
    by_selector[selector].select(1);
    by_selector.track_root_motion(selector)?;
    let fader = output(&mut by_fader, FadeController::new(&ClipSet::new(&point(), [])?));
    by_fader[fader].play(&slow)?;
    by_fader[fader].fade_with(&fast, FadeOptions::new().over(0.5))?;
    by_fader.track_root_motion(fader)?;
    for graph in [by_transition, by_selector, by_fader] {
        for steps in [1, 3, 7, 120] {
            assert_at(travel(graph.clone(), 2, steps).translation(), [0.0, 0.0, 2.0 * 0.5 + 3.0 * 1.5]);
        }
    }
    Ok(())
}

#[test]
fn a_blend_of_a_walk_and_a_turn_goes_round_a_circle_however_time_is_cut() -> Outcome {
    let mut graph = Graph::new();
    let inputs = [stride(Vec3::Z * 2.0, 0.0), stride(Vec3::ZERO, 90.0)].map(|clip| looping(&mut graph, &clip));
    let blend = output(&mut graph, BlendController::new(inputs));
    graph[blend].set_delta(0.5);
    graph.track_root_motion(blend)?;
    let radius = 4.0 / std::f32::consts::PI;
    for steps in [1, 7, 120] {
        assert_at(travel(graph.clone(), 2, steps).translation(), [radius, 0.0, radius]);
    }
    Ok(())
}

#[test]
fn an_upper_body_layer_does_not_carry_the_character_and_two_skins_do_not_double_it() -> Outcome {
    let hero = mannequin();
    let walking = |name, speed: f32| {
        hero.clip(name)
            .unwrap()
            .with_settings(ClipSettings { ground_velocity: Vec3::Z * speed, ..ClipSettings::DEFAULT })
    };
    for (pattern, speed) in [("*chest", 1.0), ("*hips", 2.0)] {
        let mut graph = Graph::new();
        let [walk, run] = [walking("Walk", 1.0)?, walking("Run", 3.0)?].map(|clip| looping(&mut graph, &clip));
        let layer = Layer::over(run).weighted(0.5).masked(&Mask::from_pattern(hero.skeleton(), pattern)?);
        let body = graph.add(LayerController::new(walk, [layer]))?;
        (0..2).try_for_each(|_| graph.add(SkinController::new(body, &hero.skins()[0])).map(drop))?;
        graph.track_root_motion(body)?;
        assert_at(moved(&mut graph, 1.0).translation(), [0.0, 0.0, speed]);
    }
    Ok(())
}

#[test]
fn a_timeline_travels_by_its_tracks() -> Outcome {
    let first = TimelineTrack::new(&stride(Vec3::Z, 90.0));
    let second = TimelineTrack::new(&stride(Vec3::Z, 0.0)).starting_at(1.0).at_rate(2.0).until(2.0, Playback::Loop);
    let mut graph = Graph::new();
    let timeline = output(&mut graph, TimelineController::new(&Timeline::new([first, second])?, Playback::Once));
    graph.track_root_motion(timeline)?;
    for steps in [1, 7] {
        assert_at(travel(graph.clone(), 3, steps).translation(), [2.0, 0.0, 1.0]);
    }
    Ok(())
}

#[test]
fn removing_the_tracked_controller_makes_the_graph_dirty() -> Outcome {
    let mut graph = Graph::new();
    let [player] = stills(&mut graph, [0.0]);
    graph.track_root_motion(player)?;
    graph.mark_clean();
    graph.remove(player)?;
    assert_eq!((graph.is_dirty(), graph.root_motion_source()), (true, None));
    Ok(())
}

#[test]
fn a_synchronised_fade_covers_the_same_ground_however_time_is_cut() -> Outcome {
    let mut by_selector = Graph::new();
    let inputs = [(1.0, 1.0), (0.5, 3.0)]
        .map(|(seconds, x)| looping(&mut by_selector, &carrying(slide(&[(0.0, 0.0), (seconds, x)]))));
    let mut by_transition = by_selector.clone();
    let selector = output(&mut by_selector, SelectorController::new(inputs));
    by_selector[selector].set_handover(Handover::Fade(0.5), SyncMode::Phase)?;
    by_selector[selector].select(1);
    by_selector.track_root_motion(selector)?;
    let transition = TransitionController::new(inputs[0], inputs[1], 0.5)?.synchronized(SyncMode::Phase);
    let transition = output(&mut by_transition, transition);
    by_transition.track_root_motion(transition)?;
    // At weight w it goes 1 + 2w in each 1 - w/2 seconds, which averages 10 ln 2 - 4 over the fade.
    let distance = 0.5 * (10.0 * std::f32::consts::LN_2 - 4.0) + 0.5 * 6.0;
    for graph in [by_selector, by_transition] {
        for steps in [1, 7, 60, 1000] {
            assert_at(travel(graph.clone(), 1, steps).translation(), [distance, 0.0, 0.0]);
        }
    }
    Ok(())
}
