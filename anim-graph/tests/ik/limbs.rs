use anim_graph::glam::{Quat, Vec3, vec3};
use anim_graph::*;

use crate::rig::*;
use crate::support::*;

/// A straight arm along X with bones of 3 and 4, and a twist joint in each.
fn arm(base: Transform) -> (Subject, Handle<TwoBoneController>) {
    let twist = |x| Transform { rotation: Quat::from_rotation_x(0.7), ..at(x, 0.0, 0.0) };
    let mut rig = Subject::new(&chain([
        ("base", base),
        ("shoulder", Transform::IDENTITY),
        ("upper twist", twist(1.0)),
        ("elbow", at(2.0, 0.0, 0.0)),
        ("lower twist", twist(2.0)),
        ("wrist", at(2.0, 0.0, 0.0)),
    ]));
    let limb = rig.limb(["shoulder", "elbow", "wrist"], base.to_matrix().transform_vector(Vec3::Z));
    let reach = rig.stack(TwoBoneController::new, limb);
    (rig, reach)
}

#[test]
fn an_arm_makes_a_3_4_5_triangle_under_any_scale_or_mirror() -> Outcome {
    for base in bases() {
        let ((mut rig, reach), matrix) = (arm(base), base.to_matrix());
        let back = matrix.inverse().unwrap();
        let place = |point| Target::model(matrix.transform_point(point));
        rig.graph[reach].set_target(place(Vec3::X * 5.0))?;
        for (pole, elbow) in [(None, [1.8, 0.0, 2.4]), (Some(place(Vec3::NEG_Y)), [1.8, -2.4, 0.0])] {
            rig.graph[reach].set_pole(pole)?;
            assert_close(back.transform_point(rig.position("elbow")), elbow);
            assert_close(back.transform_point(rig.position("wrist")), [5.0, 0.0, 0.0]);
        }
        let (solved, input) = (rig.locals(), locals(&rig.graph, rig.input));
        assert!([0, 2, 4, 5].iter().all(|&joint| solved[joint] == input[joint]));
    }
    Ok(())
}

#[test]
fn a_target_out_of_reach_behind_or_on_the_root_keeps_the_bones() -> Outcome {
    let (mut rig, reach) = arm(Transform::IDENTITY);
    for (target, elbow, wrist) in [
        (Vec3::Y * 1e30, [0.0, 3.0, 0.0], [0.0, 7.0, 0.0]),
        (Vec3::X * -9.0, [-3.0, 0.0, 0.0], [-7.0, 0.0, 0.0]),
        (Vec3::ZERO, [-3.0, 0.0, 0.0], [1.0, 0.0, 0.0]),
    ] {
        rig.graph[reach].set_target(Target::model(target))?;
        assert_close(rig.position("elbow"), elbow);
        assert_close(rig.position("wrist"), wrist);
    }
    Ok(())
}

#[test]
fn a_mirrored_or_stretched_upper_arm_still_reaches() -> Outcome {
    for scale in [vec3(1.0, -1.0, 1.0), vec3(1.25, 0.9, 0.9), Vec3::splat(1.1)] {
        let (mut rig, reach) = arm(Transform::IDENTITY);
        rig.change("shoulder", |local| local.scale = scale);
        rig.graph[reach].set_target(Target::model(vec3(2.0, 4.0, 1.0)).turned(turn(90.0)))?;
        assert_close(rig.position("wrist"), [2.0, 4.0, 1.0]);
        assert_close(rig.axis("wrist", Vec3::Y), Vec3::NEG_X);
    }
    Ok(())
}

#[test]
fn a_world_target_is_taken_into_the_model() -> Outcome {
    let (mut rig, reach) = arm(Transform::IDENTITY);
    let world = Transform { rotation: turn(90.0), scale: Vec3::splat(2.0), ..at(100.0, 0.0, 0.0) };
    rig.graph[reach].set_world(world.to_matrix())?;
    rig.graph[reach].set_target(Target::world(vec3(100.0, 10.0, 0.0)).turned(Quat::IDENTITY))?;
    assert_close(rig.position("wrist"), [5.0, 0.0, 0.0]);
    assert_close(rig.axis("wrist", Vec3::X), Vec3::NEG_Y);
    Ok(())
}

#[test]
fn a_node_tells_its_solvers_where_it_is() -> Outcome {
    let (mut rig, reach) = arm(Transform::IDENTITY);
    rig.graph[reach].set_target(Target::world(vec3(105.0, 0.0, 0.0)))?;
    let [wrist] = rig.joints(["wrist"]);
    let mut node = SkinnedNode::new(rig.graph, reach, &Skin::at_rest(&rig.skeleton)?)?;
    for x in [100.0, 101.0] {
        node.set_world(at(x, 0.0, 0.0).to_matrix());
        node.update()?;
        assert_close(node.joint_world(wrist)?.translation(), [105.0, 0.0, 0.0]);
    }
    Ok(())
}

#[test]
fn a_hand_holds_the_weapon_that_the_other_hand_moved_in_the_same_frame() -> Outcome {
    let mut rig = person();
    let right = rig.stack(TwoBoneController::new, rig.limb(["upper_arm.R", "forearm.R", "hand.R"], Vec3::NEG_Z));
    let left = rig.stack(TwoBoneController::new, rig.limb(["upper_arm.L", "forearm.L", "hand.L"], Vec3::NEG_Z));
    let weapon = Socket::new(rig.joints(["hand.R"])[0], turned(Quat::from_rotation_y(90_f32.to_radians())))?;
    let grip = weapon.then(at(-0.1, 0.0, 0.0))?;
    rig.graph[left].set_target(Target::socket(grip))?;
    for height in [1.2, 1.4] {
        rig.graph[right].set_target(Target::model(vec3(0.0, height, 0.2)).turned(Quat::IDENTITY))?;
        assert_close(rig.position("hand.L"), [0.0, height, 0.3]);
        assert_close(rig.axis("hand.L", Vec3::Z), Vec3::X);
        assert_close(Evaluator::new().socket_model(&rig.graph, left, &grip)?.translation(), [0.0, height, 0.3]);
    }

    let mut node = SkinnedNode::new(rig.graph, left, &Skin::at_rest(&rig.skeleton)?)?;
    node.set_world(at(5.0, 0.0, 0.0).to_matrix());
    assert_close(node.socket_world(&grip)?.translation(), [5.0, 1.4, 0.3]);
    Ok(())
}

#[test]
fn p26_a_part_scaled_to_nothing_stays_finite_and_comes_back() -> Outcome {
    let step = at(0.0, 1.0, 0.0);
    let mut rig = Subject::new(&chain([("joint", step), ("child", step), ("middle", step), ("tip", step)]));
    let [joint, child, _, tip] = rig.joints(["joint", "child", "middle", "tip"]);
    let target = Target::model(vec3(1.0, 3.0, 0.0)).turned(turn(30.0));
    let look =
        rig.stack(LookAtController::new, Gaze::new(&rig.skeleton, &[(child, 1.0), (tip, 1.0)], Vec3::Z, Vec3::Y)?);
    let bend = rig.stack(ChainController::new, Chain::new(&rig.skeleton, child, tip)?);
    let reach = rig.stack(TwoBoneController::new, rig.limb(["child", "middle", "tip"], Vec3::Z));
    rig.graph[look].set_target(target)?;
    rig.graph[bend].set_target(target)?;
    rig.graph[reach].set_target(target)?;
    let (shown, socket) = (rig.locals(), Socket::new(child, at(1.0, 0.0, 0.0))?);

    for hidden in ["joint", "child", "middle", "tip"] {
        rig.change(hidden, |local| local.scale = Vec3::ZERO);
        assert!(rig.locals().iter().all(|local| local.is_finite() && local.rotation.is_normalized()));
        if rig.joints([hidden]) == [joint] {
            assert_close(Evaluator::new().socket_model(&rig.graph, reach, &socket)?.translation(), Vec3::Y);
        }
        rig.change(hidden, |local| local.scale = Vec3::ONE);
        assert_eq!(rig.locals(), shown);
    }
    assert_close(rig.position("child"), [0.0, 2.0, 0.0]);
    assert_close(rig.position("tip"), [1.0, 3.0, 0.0]);
    Ok(())
}
