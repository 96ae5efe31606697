use anim_graph::glam::Vec3;
use anim_graph::*;

use crate::support::*;
use crate::workloads::*;

/// Checks all four kinds of box, and gives the diagonals of the cheap and the tight one over that of the mesh.
fn slack(graph: &Graph, handle: impl Into<AnyHandle>) -> Outcome<[f32; 2]> {
    let (handle, mut evaluator) = (handle.into(), Evaluator::new());
    let pose = evaluator.pose(graph, handle)?.clone();
    let joints = Bounds::around(MODEL.skeleton().model_matrices(&pose).iter().map(JointMatrix::translation));
    assert_eq!(evaluator.tight_joint_bounds(graph, handle)?, joints);
    let cheap = evaluator.joint_bounds(graph, handle)?;
    assert_eq!(cheap.union(joints), cheap);

    let mesh = Bounds::around(MODEL.posed_parts(&pose).flatten().map(|vertex| vertex.position));
    let boxes = [evaluator.skin_bounds(graph, handle, skin())?, evaluator.tight_skin_bounds(graph, handle, skin())?];
    boxes.iter().for_each(|&bounds| assert_eq!(bounds.union(mesh), bounds));
    Ok(boxes.map(|bounds| bounds.diagonal() / mesh.diagonal()))
}

#[test]
fn bounds_hold_the_mesh_and_are_not_much_larger() -> Outcome {
    let Layered { mut graph, walk, gait, output, .. } = layered();
    for _ in 0..20 {
        graph.advance(0.21)?;
        for handle in [walk.any(), gait.any(), output.any()] {
            let [cheap, tight] = slack(&graph, handle)?;
            assert!(cheap <= 3.5 && tight <= 1.4, "{cheap} and {tight}");
        }
    }
    Ok(())
}

#[test]
fn t04_the_bounds_of_a_mask_cover_inputs_that_are_far_apart() -> Outcome {
    let (mut graph, mut evaluator) = (Graph::new(), Evaluator::new());
    let pair = chain([("near", Transform::IDENTITY), ("far", Transform::IDENTITY)]);
    let [near, far] = [0.0, 10.0].map(|x| looping(&mut graph, &still(&pair, x)));
    let masks = [Mask::from_pattern(&pair, "near")?, Mask::from_pattern(&pair, "far")?];
    let both = graph.add(MaskController::new([near, far].into_iter().zip(&masks)))?;
    let bounds = evaluator.joint_bounds(&graph, both)?;
    assert!(bounds.contains(Vec3::ZERO) && bounds.contains(Vec3::X * 10.0), "{bounds:?}");
    assert_eq!(evaluator.tight_joint_bounds(&graph, both)?, Bounds { min: Vec3::ZERO, max: Vec3::X * 10.0 });
    Ok(())
}

#[test]
fn bounds_hold_a_mask_that_takes_the_root_from_one_input_and_the_hips_from_another() -> Outcome {
    let mut graph = Graph::new();
    let [by_root, by_hips] = ["root", "hips"].map(|joint| {
        let away = Channel::Translation(MODEL.joint(joint).unwrap(), track(&[(0.0, Vec3::X * 10.0)]));
        looping(&mut graph, &clip(MODEL.skeleton(), [away]))
    });
    let both = graph.add(LayerController::new(by_root, [Layer::over(by_hips).masked(&MODEL.mask("*hips")?)]))?;
    assert!(Evaluator::new().joint_bounds(&graph, both)?.contains(Vec3::X * 20.0));
    slack(&graph, both).map(drop)
}

#[test]
fn t20_the_bounds_of_a_transition_follow_its_inputs() -> Outcome {
    let root = MODEL.joint("root")?;
    let away =
        clip(MODEL.skeleton(), [Channel::Translation(root, track(&[(0.0, Vec3::ZERO), (1.0, Vec3::X * 100.0)]))]);
    let mut graph = Graph::new();
    let [from, to] = [&*WALK, &away].map(|clip| looping(&mut graph, clip));
    let fade = graph.add(TransitionController::new(from, to, 1.0)?)?;
    graph[fade].set_time(0.5)?;
    for _ in 0..4 {
        graph.add_time(to, 0.24)?;
        slack(&graph, fade)?;
    }
    Ok(())
}

#[test]
fn t20_the_bounds_of_a_pose_hold_its_skinned_and_morphed_vertices() -> Outcome {
    let mut graph = Graph::new();
    let pose = graph.add(PoseController::at_rest(MODEL.skeleton()))?;
    graph[pose].set_joint(MODEL.joint("head")?, Transform { scale: Vec3::splat(9.0), ..at(4.0, 0.0, 0.0) })?;
    graph[pose].set_curve(MODEL.skeleton().curve("breath")?, -300.0)?;
    slack(&graph, pose).map(drop)
}

#[test]
fn bounds_hold_a_blend_that_reaches_farther_than_either_input() -> Outcome {
    let arm = chain([("shoulder", Transform::IDENTITY), ("hand", at(2.0, 0.0, 0.0))]);
    let swing = |degrees| clip(&arm, [Channel::Rotation(root(&arm), track(&[(0.0, turn(degrees))]))]);
    let mut graph = Graph::new();
    let inputs = [-45.0, 45.0].map(|degrees| looping(&mut graph, &swing(degrees)));
    let blend = graph.add(BlendController::new(inputs))?;
    graph[blend].set_delta(0.5);
    assert_near(Evaluator::new().tight_joint_bounds(&graph, blend)?.max.x, 2.0);
    assert!(Evaluator::new().joint_bounds(&graph, blend)?.contains(Vec3::X * 2.0));
    Ok(())
}
