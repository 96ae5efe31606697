use anim_graph::glam::Vec3;
use anim_graph::*;

use crate::support::*;
use crate::workloads::*;

#[test]
fn t14_joint_queries_equal_the_full_evaluation_to_the_bit() -> Outcome {
    let Layered { mut graph, walk, gait, layers, output, .. } = layered();
    let joints: Vec<_> = MODEL.skeleton().joints().collect();
    let bare = Skin::new(MODEL.skeleton(), joints.iter().map(|&joint| (joint, JointMatrix::IDENTITY)))?;
    let mut evaluator = Evaluator::new();
    for handle in [walk.any(), gait.any(), layers.any()] {
        graph.replace(output, SkinController::new(handle, &bare))?;
        graph.advance(0.37)?;
        let each: Result<Vec<_>, _> = joints.iter().map(|&it| evaluator.joint_model(&graph, handle, it)).collect();
        let mut together = vec![JointMatrix::IDENTITY; joints.len()];
        evaluator.joints_model(&graph, output, &joints, &mut together)?;
        let posed: Vec<_> = each?.into_iter().map(|model| model * JointMatrix::IDENTITY).collect();
        assert_eq!(bits(&posed), bits(&palettes(&graph)));
        assert_eq!(bits(&together), bits(&MODEL.skeleton().model_matrices(evaluator.pose(&graph, handle)?)));

        let mut found = vec![Transform::IDENTITY; joints.len()];
        evaluator.joints_local(&graph, handle, &joints, &mut found)?;
        assert_eq!(found, locals(&graph, handle));
    }
    Ok(())
}

#[test]
fn t15_every_controller_answers_as_a_matrix_or_in_parts() -> Outcome {
    let tip = Transform { rotation: turn(30.0), ..at(1.0, 0.0, 0.0) };
    let skeleton = chain([("a", Transform { rotation: turn(90.0), ..at(0.0, 1.0, 0.0) }), ("b", tip)]);
    let (mut graph, joint) = (Graph::new(), skeleton.joint("b")?);
    let (player, pose) = (looping(&mut graph, &clip(&skeleton, [])), graph.add(PoseController::at_rest(&skeleton))?);
    for handle in [
        player.any(),
        pose.any(),
        graph.add(TransitionController::new(player, pose, 1.0)?)?.any(),
        graph.add(BlendController::new([player.any(), pose.any()]))?.any(),
        graph.add(MaskController::without_masks([player]))?.any(),
        graph.add(OverloadedNodeController::new(player))?.any(),
    ] {
        assert_at(Evaluator::new().joint_local(&graph, handle, joint)?.to_matrix().translation(), [1.0, 0.0, 0.0]);
        let model = Transform::from_matrix(&Evaluator::new().joint_model(&graph, handle, joint)?);
        assert_at(model.translation, [0.0, 2.0, 0.0]);
        assert_turn(model.rotation, 120.0);
    }
    Ok(())
}

#[test]
fn p26_a_scale_of_zero_leaves_everything_finite() -> Outcome {
    let skeleton = chain([("joint", at(0.0, 1.0, 0.0)), ("child", at(0.0, 1.0, 0.0))]);
    let (child, keys) = (skeleton.joint("child")?, [(0.0, Vec3::ONE), (1.0, Vec3::ZERO), (2.0, Vec3::ONE)]);
    let (mut graph, player) =
        playing(&clip(&skeleton, [Channel::Scale(root(&skeleton), track(&keys))]), Playback::Once);
    let [held] = stills(&mut graph, [1.0]);
    let [socket, pinned] = [held, player].map(|base| graph.add(OverloadedNodeController::new(base)).unwrap());
    graph.add_overload(socket, player, child, root(&point()))?;
    graph.add_overload(pinned, held, root(&point()), child)?;
    graph.add(SkinController::new(socket, &Skin::at_rest(&point())?))?;
    graph.add(SkinController::new(pinned, &Skin::at_rest(&skeleton)?))?;
    for height in [1.0, 2.0] {
        graph.advance(1.0)?;
        let model = Evaluator::new().joint_model(&graph, player, child)?;
        assert_at(model.translation(), [0.0, height, 0.0]);
        assert_at(locals(&graph, socket)[0].translation, [0.0, height, 0.0]);
        assert!(Transform::from_matrix(&model).is_finite() && palettes(&graph).iter().all(JointMatrix::is_finite));
        assert!(Evaluator::new().joint_bounds(&graph, player)?.diagonal().is_finite());
    }
    Ok(())
}

#[test]
fn a_joint_under_a_shearing_parent_is_exact_as_a_matrix_and_finite_in_parts() -> Outcome {
    let wide = Transform { scale: Vec3::new(2.0, 1.0, 1.0), ..Transform::IDENTITY };
    let skeleton = chain([
        ("a", wide),
        ("b", Transform { rotation: turn(45.0), ..Transform::IDENTITY }),
        ("c", at(1.0, 0.0, 0.0)),
    ]);
    let (graph, player) = playing(&clip(&skeleton, []), Playback::Once);
    let model = Evaluator::new().joint_model(&graph, player, skeleton.joint("c")?)?;
    assert_at(model.translation(), [2.0_f32.sqrt(), 0.5_f32.sqrt(), 0.0]);
    assert!(Transform::from_matrix(&model).is_finite());
    Ok(())
}

#[test]
fn an_old_clone_answers_for_the_past_and_between_ticks() -> Outcome {
    let (mut graph, player) = playing(&ramp(&[]), Playback::Loop);
    graph.advance(0.25)?;
    let past = graph.clone();
    graph.advance(0.5)?;
    let mut between = past.clone();
    between.advance(0.01)?;
    std::thread::scope(|scope| {
        for (graph, expected) in [(&past, 2.5), (&between, 2.6), (&graph, 7.5)] {
            scope.spawn(move || assert_near(x(graph, player), expected));
        }
    });
    Ok(())
}
