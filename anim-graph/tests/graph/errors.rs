//! Each refusal says why, and changes nothing.

use std::ops::ControlFlow;

use anim_graph::glam::Quat;
use anim_graph::*;

use crate::support::*;
use crate::workloads::*;

#[track_caller]
fn refused<T>(graph: &mut Graph, request: impl FnOnce(&mut Graph) -> Result<T, GraphError>) -> String {
    let before = (graph.state_hash(), graph.weights(), bits(&palettes(graph)));
    let error = request(graph).err().expect("the request must be refused");
    assert_eq!((graph.state_hash(), graph.weights(), bits(&palettes(graph))), before);
    error.to_string()
}

#[test]
fn cycles_and_removals_in_use() -> Outcome {
    let Layered { graph, walk, gait, layers, .. } = &mut layered();
    graph.set_name(*gait, "gait")?;
    let cycle = "BlendController `gait`: it would be beneath itself";
    assert_eq!(refused(graph, |graph| graph.set_input(*gait, 0, *gait)), cycle);
    assert_eq!(refused(graph, |graph| graph.set_input(*gait, 1, *layers)), cycle);
    assert_eq!(refused(graph, |graph| graph.replace(*gait, BlendController::new([walk.any(), layers.any()]))), cycle);
    assert_eq!(
        refused(graph, |graph| graph.remove(*walk)),
        "InterpolatorController 1: it cannot be removed while other controllers use it"
    );
    Ok(())
}

#[test]
fn inputs_that_do_not_fit() {
    let Layered { mut graph, walk, gait, output, .. } = layered();
    let graph = &mut graph;
    let ([foreign], additive) = (stills(graph, [0.0]), looping(graph, &FIDGET));
    assert_eq!(
        refused(graph, |graph| graph.add(BlendController::new([walk; 0]))),
        "a new BlendController: it cannot work with 0 inputs"
    );
    assert_eq!(refused(graph, |graph| graph.set_input(gait, 2, walk)), "BlendController 5: it has no input 2, only 2");
    assert_eq!(
        refused(graph, |graph| graph.set_input(gait, 1, foreign)),
        "BlendController 5: input 1 is for another skeleton"
    );
    assert_eq!(
        refused(graph, |graph| graph.set_input(output, 0, additive)),
        "SkinController 7: input 0 gives an additive pose, where a whole one belongs"
    );
    assert_eq!(
        refused(graph, |graph| graph.add(LayerController::new(gait, [Layer::additive(walk)]))),
        "a new LayerController: input 1 gives a whole pose, where an additive one belongs"
    );
    assert_eq!(
        refused(graph, |graph| graph.add(LayerController::new(gait, vec![Layer::over(walk); 257]))),
        "a new LayerController: 257 layers are more than the limit of 256"
    );
}

#[test]
fn assets_and_joints_that_do_not_fit() -> Outcome {
    let Layered { mut graph, walk, output, .. } = layered();
    let (graph, hand) = (&mut graph, MODEL.joint("hand.R")?);
    let [dot] = stills(graph, [0.0]);
    let (masks, overload) =
        (graph.add(MaskController::without_masks([dot]))?, graph.add(OverloadedNodeController::new(dot))?);
    for clip in [&ramp(&[]), &*FIDGET] {
        assert_eq!(
            refused(graph, |graph| graph.set_clip(walk, clip, Playback::Loop)),
            "InterpolatorController 1: other controllers use it, so it cannot change its skeleton, or change between \
             whole and additive poses"
        );
    }
    assert_eq!(
        refused(graph, |graph| graph.set_skin(output, &Skin::at_rest(&point()).unwrap())),
        "SkinController 7: input 0 is for another skeleton"
    );
    assert_eq!(
        refused(graph, |graph| graph.set_mask(masks, 0, &UPPER)),
        "MaskController 9: its mask is for another skeleton"
    );
    assert_eq!(refused(graph, |graph| graph.set_mask(masks, 1, &UPPER)), "MaskController 9: it has no input 1, only 1");
    assert_eq!(
        refused(graph, |graph| graph.add_overload(overload, walk, hand, hand)),
        format!("OverloadedNodeController 10: it names joint {}, but that skeleton has only 1", hand.index())
    );
    assert_eq!(
        refused(graph, |graph| Evaluator::new().joint_model(graph, dot, hand)),
        format!("there is no joint {} in a skeleton of 1", hand.index())
    );
    assert_eq!(
        refused(graph, |graph| Evaluator::new().skin_bounds(graph, dot, skin())),
        "the skin is for another skeleton than the controller's"
    );
    assert_eq!(
        refused(graph, |graph| Evaluator::new().tight_skin_bounds(graph, walk, &gloves())),
        "the skin has no bounds, because it knows of no mesh: take it from a model, or use `Skin::covering`"
    );
    Ok(())
}

#[test]
fn handles_that_are_unknown_or_of_another_type() {
    let (Layered { mut graph, gait, .. }, (_, foreign, _)) = (layered(), play());
    assert_eq!(
        refused(&mut graph, |graph| graph.set_input(gait, 0, foreign)),
        "the handle is not in this graph: its controller was removed, or belongs to another graph"
    );
    assert_eq!(
        refused(&mut graph, |graph| graph.resolve::<SkinController>(gait)),
        "the controller is a BlendController, not a SkinController"
    );
}

#[test]
fn p13_times_and_rates_that_no_clock_can_hold() {
    let Layered { mut graph, walk, run, gait, .. } = layered();
    let graph = &mut graph;
    for seconds in [f64::NAN, f64::INFINITY, 3e9] {
        let expected = format!("{seconds} s is not a usable time: it must be finite and within ±2000000000 s");
        assert_eq!(refused(graph, |graph| graph.advance(seconds).map(drop)), expected);
        assert_eq!(refused(graph, |graph| graph.add_time(gait, seconds).map(drop)), expected);
        assert_eq!(refused(graph, |graph| graph.advance_with(seconds, |_, _| ControlFlow::Break(()))), expected);
        assert_eq!(refused(graph, |graph| graph.set_time(gait, seconds)), expected);
        assert_eq!(refused(graph, |_| TransitionController::new(walk, run, seconds)), expected);
    }
    for rate in [f32::NAN, f32::NEG_INFINITY, 2e6] {
        let expected = format!("{rate} is not a usable rate: it must be finite and within ±1000000");
        assert_eq!(refused(graph, |graph| graph.set_rate(gait, rate)), expected);
        assert_eq!(refused(graph, |graph| graph[walk].set_rate(rate)), expected);
    }
    assert_eq!(
        refused(graph, |graph| graph.advance(-0.5).map(drop)),
        "a step of -0.5 s would turn time back; to play in reverse, set a negative rate"
    );
}

#[test]
fn values_that_a_pose_cannot_hold() -> Outcome {
    let (graph, joint, smile) = (&mut Graph::new(), root(&point()), point().curve("smile")?);
    let pose = graph.add(PoseController::at_rest(&point()))?;
    let curveless = graph.add(PoseController::at_rest(&Skeleton::new(&[], &[])?))?;
    for local in [at(f32::NAN, 0.0, 0.0), Transform { rotation: Quat::IDENTITY * 0.0, ..Transform::IDENTITY }] {
        assert_eq!(
            refused(graph, |graph| graph[pose].set_joint(joint, local)),
            "the value given for `root` is not finite, or is a rotation of zero length"
        );
    }
    assert!(refused(graph, |graph| graph[pose].set_curve(smile, f32::INFINITY)).contains("`smile` is not finite"));
    assert_eq!(
        refused(graph, |graph| graph[curveless].set_curve(smile, 1.0)),
        "there is no curve 0 in a skeleton of 0"
    );
    assert_eq!(refused(graph, |graph| graph.time(pose)), "PoseController 1 has no clock, and there is none beneath it");
    Ok(())
}

#[test]
fn a_name_with_two_letters_swapped_suggests_the_right_one() {
    assert_eq!(MODEL.joint("haed").unwrap_err().to_string(), "there is no joint named `haed`; the nearest is `head`");
}
