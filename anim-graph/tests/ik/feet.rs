use anim_graph::glam::{Quat, Vec3, vec3};
use anim_graph::*;

use crate::rig::*;
use crate::support::*;

fn level(height: f32) -> Ground {
    Ground { point: Vec3::Y * height, normal: Vec3::Y }
}

fn standing(mut rig: Subject, grounds: [Option<Ground>; 2]) -> (Subject, Handle<FeetController>) {
    let feet = rig.stack(FeetController::new, legs(&rig));
    grounds.into_iter().enumerate().for_each(|(foot, ground)| rig.graph[feet].set_ground(foot, ground).unwrap());
    (rig, feet)
}

fn heights(rig: &Subject) -> Vec3 {
    ["hips", "foot.L", "foot.R"].map(|joint| rig.position(joint).y).into()
}

#[test]
fn the_hips_follow_the_lowest_foot_and_the_other_knee_bends_forwards() {
    let (rig, _) = standing(person(), [Some(level(0.1)), Some(level(-0.2))]);
    assert_close(heights(&rig), [0.76, 0.18, -0.12]);
    // Two bones of 0.42 span 0.54.
    assert_close(rig.position("shin.L"), [0.09, 0.45, (0.42_f32 * 0.42 - 0.27 * 0.27).sqrt()]);
    assert_close(rig.position("toe.L"), [0.09, 0.1, 0.13]);

    assert_close(heights(&standing(person(), [Some(level(0.1)), Some(level(0.2))]).0), [1.06, 0.18, 0.28]);
    assert_close(heights(&standing(person(), [None, Some(level(-0.2))]).0), [0.76, 0.08, -0.12]);
    assert_close(heights(&standing(person(), [Some(level(0.0)), Some(level(-50.0))]).0), [0.54, 0.08, -0.34]);
}

#[test]
fn a_body_stands_on_128_legs_with_a_small_stack_and_129_are_refused() -> Outcome {
    let mut builder = SkeletonBuilder::new();
    let hips = builder.add_joint("hips", None, at(0.0, 1.0, 0.0));
    for leg in 0..129 {
        let hip = builder.add_joint(format!("hip{leg}"), hips, at(leg as f32 / 64.0, 0.0, 0.0));
        let knee = builder.add_joint(format!("knee{leg}"), hip, at(0.0, -0.5, 0.1));
        builder.add_joint(format!("foot{leg}"), knee, at(0.0, -0.5, -0.1));
    }
    let mut rig = Subject::new(&builder.build()?);
    let limb = |leg| rig.limb([&format!("hip{leg}"), &format!("knee{leg}"), &format!("foot{leg}")], Vec3::Z);
    let (legs, [hips]) = (Vec::from_iter((0..129).map(limb)), rig.joints(["hips"]));
    let error = Feet::new(&rig.skeleton, hips, &legs, Vec3::Y).unwrap_err().to_string();
    assert!(error.contains("from 1 to 128"), "{error}");

    let feet = rig.stack(FeetController::new, Feet::new(&rig.skeleton, hips, &legs[..128], Vec3::Y)?);
    let stair = |leg: usize| 0.2 - leg as f32 / 400.0;
    (0..128).try_for_each(|leg| rig.graph[feet].set_ground(leg, Some(level(stair(leg)))))?;
    let check = move || {
        assert_close(rig.position("hips"), [0.0, 1.0 + stair(127), 0.0]);
        (0..128)
            .for_each(|leg| assert_close(rig.position(&format!("foot{leg}")), [leg as f32 / 64.0, stair(leg), 0.0]));
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(check)?.join().unwrap();
    Ok(())
}

#[test]
fn soles_lie_on_a_slope_wherever_it_was_sampled() {
    for normal in [vec3(0.6, 0.8, 0.0), vec3(0.0, 0.8, -0.6), vec3(0.36, 0.8, 0.48)] {
        let slope = Some(Ground { point: normal.any_orthonormal_vector() * 2.0, normal: normal * 7.0 });
        let (rig, _) = standing(person(), [slope; 2]);
        for (foot, x) in [("foot.L", 0.09), ("foot.R", -0.09)] {
            assert_close(rig.model(foot).transform_point(Vec3::Y * -0.08), [x, -x * normal.x / 0.8, 0.0]);
            assert_close(rig.axis(foot, Vec3::Y), normal);
        }
    }
}

#[test]
fn a_swinging_foot_keeps_its_height_and_its_angle() {
    let mut rig = person();
    rig.change("thigh.L", |local| local.rotation = Quat::from_rotation_x(-60_f32.to_radians()));
    let (rig, _) = standing(rig, [Some(level(0.1)), Some(level(0.0))]);
    assert_close(rig.position("foot.L"), [0.09, 0.6, 0.84 * 0.75_f32.sqrt()]);
    assert_close(rig.axis("foot.L", Vec3::Z), [0.0, 0.75_f32.sqrt(), 0.5]);
}

#[test]
fn a_wall_or_a_ceiling_tilts_a_foot_no_more_than_its_limit() {
    let grounds = [Vec3::X, Vec3::NEG_Y].map(|normal| Some(Ground { point: Vec3::ZERO, normal }));
    let (rig, _) = standing(person(), grounds);
    assert_close(rig.axis("foot.L", Vec3::Y), vec3(1.0, 1.0, 0.0).normalize());
    assert_close(rig.axis("foot.R", Vec3::Y), Vec3::Y);
}

#[test]
fn a_mirrored_rig_in_centimetres_stands_in_a_world_of_metres() -> Outcome {
    let (mut rig, base) = (person(), scaled(vec3(-100.0, 100.0, 100.0)));
    let joint = |joint: Joint| RawJoint {
        name: rig.skeleton.joint_name(joint).into(),
        source: joint.index() as u32,
        parent: rig.skeleton.parent(joint).map(|parent| parent.index() as u32),
        rest: if joint.index() == 0 { base } else { rig.skeleton.rest().local(joint) },
    };
    rig = Subject::new(&Skeleton::new(&rig.skeleton.joints().map(joint).collect::<Vec<_>>(), &[])?);
    let slope = Some(Ground { point: vec3(10.0, 5.0, 0.0), normal: vec3(0.6, 0.8, 0.0) });
    let (mut rig, feet) = standing(rig, [slope; 2]);
    let world = Transform { scale: Vec3::splat(0.01), ..at(10.0, 5.0, 0.0) }.to_matrix();
    rig.graph[feet].set_world(world)?;

    let mut probes = [Vec3::ZERO; 2];
    Evaluator::new().foot_probes(&rig.graph, feet, &mut probes)?;
    assert_close(probes[0], [9.91, 5.08, 0.0]);
    assert_close(probes[1], [10.09, 5.08, 0.0]);
    assert_close((world * rig.model("foot.L")).transform_point(Vec3::Y * -0.08), [9.91, 5.0675, 0.0]);
    assert_close(rig.axis("foot.L", Vec3::Y), [0.6, 0.8, 0.0]);
    Ok(())
}

#[test]
fn a_foot_eases_onto_a_stair_and_off_the_ground_however_time_is_cut() -> Outcome {
    let left = (-1.0_f32).exp();
    for steps in [1, 4] {
        let (mut rig, feet) = standing(person(), [Some(level(0.0)), Some(level(0.1))]);
        rig.graph[feet].set_ground(0, level(0.2))?;
        rig.graph[feet].set_ground(1, None)?;
        assert_close(heights(&rig), [0.96, 0.08, 0.18]);
        (0..steps).try_for_each(|_| rig.graph.advance(0.04 / steps as f32).map(drop))?;
        assert_close(heights(&rig), [0.96 + 0.1 * left, 0.28 - 0.2 * left, 0.08 + 0.1 * left]);
        rig.graph.advance(1.0)?;
        rig.graph.mark_clean();
        rig.graph.advance(1.0)?;
        assert!(!rig.graph.is_dirty());
        rig.graph[feet].set_ground(0, level(0.3))?;
        rig.graph[feet].settle();
        assert_close(heights(&rig), [0.96, 0.38, 0.08]);
    }
    Ok(())
}
