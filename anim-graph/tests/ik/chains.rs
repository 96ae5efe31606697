use anim_graph::glam::{Vec3, vec3};
use anim_graph::*;

use crate::rig::*;
use crate::support::*;

/// Four bones of length 1, straight along X.
fn tail(base: Transform) -> (Subject, Handle<ChainController>) {
    let links = ["b", "c", "d", "tip"].map(|name| (name, at(1.0, 0.0, 0.0)));
    let mut rig = Subject::new(&chain([("base", base), ("a", Transform::IDENTITY)].into_iter().chain(links)));
    let [root, tip] = rig.joints(["a", "tip"]);
    let reach = rig.stack(ChainController::new, Chain::new(&rig.skeleton, root, tip).unwrap());
    (rig, reach)
}

#[test]
fn a_straight_chain_reaches_along_itself_to_its_root_and_to_the_edge_of_its_range() -> Outcome {
    for base in bases() {
        let ((mut rig, reach), matrix) = (tail(base), base.to_matrix());
        for target in [vec3(1.0, 2.0, -1.0), Vec3::X * 2.0, Vec3::X * -3.0, Vec3::X * 3.99, Vec3::Y * 3.999, Vec3::ZERO]
        {
            rig.graph[reach].set_target(Target::model(matrix.transform_point(target)))?;
            assert_close(matrix.inverse().unwrap().transform_point(rig.position("tip")), target);
        }
    }
    Ok(())
}

#[test]
fn a_chain_points_at_what_it_cannot_reach() -> Outcome {
    let (mut rig, reach) = tail(Transform::IDENTITY);
    rig.graph[reach].set_target(Target::model(vec3(0.0, 30.0, 40.0)).turned(turn(90.0)))?;
    assert_close(rig.position("c"), [0.0, 1.2, 1.6]);
    assert_close(rig.position("tip"), [0.0, 2.4, 3.2]);
    assert_close(rig.axis("tip", Vec3::X), Vec3::Y);
    Ok(())
}

#[test]
fn a_chain_on_its_target_keeps_its_shape_and_a_pushed_one_bows_without_folding() -> Outcome {
    let (mut rig, reach) = tail(Transform::IDENTITY);
    rig.graph[reach].set_target(Target::model(Vec3::X * 3.0))?;
    assert!(["a", "b", "c", "d"].iter().all(|joint| rig.axis(joint, Vec3::X).x > 0.4));
    rig.change("c", |local| local.rotation = turn(90.0));
    rig.graph[reach].set_target(Target::model(vec3(2.0, 2.0, 0.0)))?;
    assert_close(rig.position("c"), [2.0, 0.0, 0.0]);
    Ok(())
}

#[test]
fn a_chain_bends_only_at_the_joints_named() -> Outcome {
    let (mut rig, _) = tail(Transform::IDENTITY);
    let reach = rig.stack(ChainController::new, Chain::through(&rig.skeleton, &rig.joints(["a", "c", "tip"]))?);
    rig.graph[reach].set_target(Target::model(vec3(2.0, 2.0, 0.0)))?;
    assert_close(rig.position("d"), [2.0, 1.0, 0.0]);
    assert_eq!(rig.locals()[4], at(1.0, 0.0, 0.0));
    Ok(())
}
