//! Blends, references and pose controllers.

use anim_graph::glam::Vec3;
use anim_graph::*;

use crate::support::*;

fn scaled(graph: &mut Graph, scale: f32) -> Player {
    looping(graph, &clip(&point(), [Channel::Scale(root(&point()), track(&[(0.0, Vec3::splat(scale))]))]))
}

#[test]
fn t09_a_blend_moves_along_its_inputs_and_stops_at_the_ends() -> Outcome {
    let mut graph = Graph::new();
    let inputs = stills(&mut graph, [0.0, 10.0, 30.0]);
    let blend = graph.add(BlendController::new(inputs))?;
    let inside = [(0.0, 0.0), (0.25, 5.0), (0.5, 10.0), (0.75, 20.0), (1.0, 30.0)];
    for (delta, expected) in
        inside.into_iter().chain([(1.5, 30.0), (f32::INFINITY, 30.0), (-1.0, 0.0), (f32::NAN, 0.0)])
    {
        graph[blend].set_delta(delta);
        assert_near(x(&graph, blend), expected);
    }
    let lone = graph.add(BlendController::new([inputs[1]]))?;
    graph[lone].set_delta(0.5);
    assert_eq!(x(&graph, lone), 10.0);
    Ok(())
}

#[test]
fn a_blend_runs_all_its_inputs_and_samples_only_the_active_pair() -> Outcome {
    let mut graph = Graph::new();
    let inputs = stills(&mut graph, [0.0, 1.0, 2.0, 3.0]);
    let blend = output(&mut graph, BlendController::new(inputs));
    graph.advance(0.25)?;
    assert_eq!(inputs.map(|input| graph[input].time()), [ticks(0.25); 4]);
    for (delta, expected) in [(0.0, 1), (0.5, 2), (1.0, 1)] {
        graph[blend].set_delta(delta);
        let mut plan = Plan::default();
        plan.record_pose(&graph, blend)?;
        assert_eq!(plan.ops().iter().filter(|op| matches!(op, Op::Sample { .. })).count(), expected);
    }
    Ok(())
}

#[test]
fn t02_scale_on_one_side_blends_with_unit_scale() -> Outcome {
    let mut graph = Graph::new();
    let (big, [plain]) = (scaled(&mut graph, 3.0), stills(&mut graph, [0.0]));
    let blend = graph.add(BlendController::new([big, plain]))?;
    let fade = graph.add(TransitionController::new(plain, big, 1.0)?)?;
    graph[blend].set_delta(0.5);
    graph[fade].set_time(0.5)?;
    assert_at(locals(&graph, blend)[0].scale, [2.0; 3]);
    assert_at(locals(&graph, fade)[0].scale, [2.0; 3]);
    Ok(())
}

#[test]
fn t03_scale_is_one_when_neither_active_input_has_it() -> Outcome {
    let (mut graph, mut evaluator) = (Graph::new(), Evaluator::new());
    let (big, [a, b]) = (scaled(&mut graph, 3.0), stills(&mut graph, [0.0, 1.0]));
    let blend = graph.add(BlendController::new([big, a, b]))?;
    for (delta, scale) in [(0.0, 3.0), (0.75, 1.0)] {
        graph[blend].set_delta(delta);
        assert_at(evaluator.joint_local(&graph, blend, root(&point()))?.scale, [scale; 3]);
    }
    Ok(())
}

#[test]
fn t17_a_small_turn_between_opposite_signs_goes_forwards() -> Outcome {
    for (degrees, delta) in [(4.0, 0.5), (0.125, 1.0 / 4.0)] {
        let mut graph = Graph::new();
        let key = |rotation| clip(&point(), [Channel::Rotation(root(&point()), track(&[(0.0, rotation)]))]);
        let inputs = [turn(0.0), -turn(degrees)].map(|rotation| looping(&mut graph, &key(rotation)));
        let blend = graph.add(BlendController::new(inputs))?;
        graph[blend].set_delta(delta);
        let rotation = locals(&graph, blend)[0].rotation;
        assert!((rotation.z / rotation.w / turn(degrees * delta).z - 1.0).abs() < 0.01, "{rotation}");
    }
    Ok(())
}

#[test]
fn t19_scale_from_a_later_clip_reaches_the_top() -> Outcome {
    let mut graph = Graph::new();
    let ([a, b], big) = (stills(&mut graph, [1.0, 2.0]), scaled(&mut graph, 3.0));
    let blend = graph.add(BlendController::new([a, b]))?;
    assert_eq!(graph.channels(blend)?, Channels::TRANSLATION);
    graph.set_clip(a, &graph[big].clip().clone(), Playback::Loop)?;
    assert_eq!(graph.channels(blend)?, Channels::TRANSLATION | Channels::SCALE);
    assert_at(locals(&graph, blend)[0].scale, [3.0; 3]);
    Ok(())
}

#[test]
fn p06_a_joint_that_the_next_clip_leaves_alone_goes_back_to_rest() -> Outcome {
    let hand =
        chain([("hand", Transform::IDENTITY), ("finger", Transform { rotation: turn(10.0), ..at(1.0, 0.0, 0.0) })]);
    let (finger, open) = (hand.joint("finger")?, still(&hand, 1.0));
    let (mut graph, player) =
        playing(&clip(&hand, [Channel::Rotation(finger, track(&[(0.0, turn(80.0))]))]), Playback::Loop);
    let mut evaluator = Evaluator::new();
    assert_turn(evaluator.joint_local(&graph, player, finger)?.rotation, 80.0);
    graph.set_clip(player, &open, Playback::Loop)?;
    assert_turn(evaluator.joint_local(&graph, player, finger)?.rotation, 10.0);

    graph.add(SkinController::new(player, &Skin::at_rest(&hand)?))?;
    let mut used = [JointMatrix([[f32::NAN; 4]; 3]); 2];
    evaluator.palettes(&graph, &mut used);
    assert_eq!(bits(&used), bits(&palettes(&graph)));
    Ok(())
}

#[test]
fn a_reference_stands_for_its_target() -> Outcome {
    let mut graph = Graph::new();
    let [a, b] = stills(&mut graph, [1.0, 2.0]);
    let inner = graph.add(ReferenceController::new(a))?;
    let outer = graph.add(ReferenceController::new(inner))?;
    assert_eq!((x(&graph, outer), graph.target(outer)?, graph.target(a)?), (1.0, a.any(), a.any()));
    graph.redirect(inner, b)?;
    graph.set_time(outer, 0.5)?;
    assert_eq!(graph.resolve::<InterpolatorController>(outer)?, b);
    assert_eq!((x(&graph, outer), graph[a].time(), graph[b].time()), (2.0, Ticks::ZERO, ticks(0.5)));
    Ok(())
}

#[test]
fn a_pose_controller_starts_from_the_identity_or_from_rest() -> Outcome {
    let (mut graph, skeleton) = (Graph::new(), chain([("root", at(3.0, 0.0, 0.0))]));
    let identity = output(&mut graph, PoseController::identity(&skeleton));
    let rest = output(&mut graph, PoseController::at_rest(&skeleton));
    graph.set_time(identity, 1.0)?;
    graph.set_rate(identity, 2.0)?;
    assert_eq!(step(&mut graph, 1.0), "");
    assert_eq!([x(&graph, identity), x(&graph, rest)], [0.0, 3.0]);
    Ok(())
}

#[test]
fn a_pose_controller_gives_only_its_channels() -> Outcome {
    let (mut graph, skeleton) = (Graph::new(), chain([("root", at(3.0, 0.0, 0.0))]));
    let pose = graph.add(PoseController::identity(&skeleton))?;
    let set = Transform { translation: Vec3::Y, rotation: turn(90.0) * 5.0, scale: Vec3::splat(2.0) };
    graph[pose].set_joint(root(&skeleton), set)?;
    graph[pose].set_curve(skeleton.curve("smile")?, 0.5)?;
    assert_eq!(Evaluator::new().pose(&graph, pose)?.curves(), [0.5]);
    graph[pose].set_channels(Channels::ROTATION | Channels::SCALE);
    let given = locals(&graph, pose)[0];
    assert_eq!((given.translation, given.scale), (Vec3::X * 3.0, set.scale));
    assert_turn(given.rotation, 90.0);
    assert_near(given.rotation.length(), 1.0);
    assert_eq!(Evaluator::new().pose(&graph, pose)?.curves(), [0.0]);
    assert_eq!(graph.channels(pose)?, Channels::ROTATION | Channels::SCALE);
    Ok(())
}

#[test]
fn a_palette_is_each_model_matrix_after_its_inverse_bind() -> Outcome {
    let skeleton = chain([("a", at(0.0, 1.0, 0.0)), ("b", at(0.0, 1.0, 0.0))]);
    let (mut graph, player) = playing(&still(&skeleton, 2.0), Playback::Loop);
    let output = graph.add(SkinController::new(player, &Skin::at_rest(&skeleton)?))?;
    assert_at(palettes(&graph)[1].translation(), [4.0, -2.0, 0.0]);
    graph.set_skin(output, &Skin::new(&skeleton, [(skeleton.joint("b")?, at(0.0, 0.0, 1.0).to_matrix())])?)?;
    assert_eq!(palettes(&graph), [at(4.0, 0.0, 1.0).to_matrix()]);
    graph.add(SkinController::new(output, &Skin::at_rest(&skeleton)?))?;
    assert_eq!(palettes(&graph).iter().map(|matrix| matrix.translation().x).collect::<Vec<_>>(), [4.0, 2.0, 4.0]);
    Ok(())
}
