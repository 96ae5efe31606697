use anim_graph::glam::{Quat, Vec3, vec3};
use anim_graph::*;

use crate::rig::*;
use crate::support::*;

/// A spine of three joints up Y, whose head is at the origin of its base and faces along Z.
fn spine(base: Transform, shape: impl FnOnce(Gaze) -> Result<Gaze, IkError>) -> (Subject, Handle<LookAtController>) {
    let up = at(0.0, 1.0, 0.0);
    let mut rig = Subject::new(&chain([("base", base), ("chest", at(0.0, -2.0, 0.0)), ("neck", up), ("head", up)]));
    let [chest, neck, head] = rig.joints(["chest", "neck", "head"]);
    let [_, up, forward] = base.to_matrix().axes();
    let gaze = Gaze::new(&rig.skeleton, &[(chest, 1.0), (neck, 1.0), (head, 2.0)], forward, up).and_then(shape);
    let look = rig.stack(LookAtController::new, gaze.unwrap());
    (rig, look)
}

fn bearing(yaw: f32, pitch: f32) -> Vec3 {
    let turn = Quat::from_rotation_y(yaw.to_radians()) * Quat::from_rotation_x(-pitch.to_radians());
    turned(turn).to_matrix().transform_vector(Vec3::Z)
}

#[test]
fn the_turn_is_shared_out() -> Outcome {
    let (mut rig, look) = spine(Transform::IDENTITY, Ok);
    rig.graph[look].set_target(Target::model(bearing(60.0, 0.0) * 5.0))?;
    assert_close(rig.axis("head", Vec3::Z), bearing(60.0, 0.0));
    for (joint, yaw) in [("chest", 15.0), ("neck", 30.0)] {
        assert!(rig.axis(joint, Vec3::Z).distance(bearing(yaw, 0.0)) < 0.5_f32.to_radians());
    }
    Ok(())
}

#[test]
fn the_eye_looks_through_the_target_under_any_scale_or_mirror() -> Outcome {
    let (eye, target) = (vec3(0.1, 0.3, 0.2), vec3(2.0, 1.0, 3.0));
    for base in bases() {
        let (mut rig, look) = spine(base, |gaze| gaze.with_eye(eye));
        rig.graph[look].set_target(Target::model(base.to_matrix().transform_point(target)))?;
        let seen = (rig.model("head").inverse().unwrap() * base.to_matrix()).transform_point(target);
        assert_close((seen - eye).normalize(), Vec3::Z);
    }
    Ok(())
}

#[test]
fn limits_are_from_the_body_whatever_the_clip_does_and_add_no_roll() -> Outcome {
    let limits = GazeLimits { yaw: 50_f32.to_radians(), up: 20_f32.to_radians(), down: 40_f32.to_radians() };
    let (mut rig, look) = spine(Transform::IDENTITY, |gaze| gaze.with_limits(limits));
    rig.change("head", |local| local.rotation = Quat::from_rotation_y(0.5));
    for ([yaw, pitch], expected) in
        [([120.0, 0.0], [50.0, 0.0]), ([-90.0, 45.0], [-50.0, 20.0]), ([10.0, -55.0], [10.0, -40.0])]
    {
        rig.graph[look].set_target(Target::model(bearing(yaw, pitch) * 1e5))?;
        assert_close(rig.axis("head", Vec3::Z), bearing(expected[0], expected[1]));
        assert_close(rig.axis("head", Vec3::X), bearing(expected[0] + 90.0, 0.0));
    }
    Ok(())
}

#[test]
fn a_target_that_passes_behind_or_overhead_causes_no_jump() -> Outcome {
    let (mut rig, look) = spine(Transform::IDENTITY, Ok);
    let paths: [fn(f32) -> Vec3; 2] = [|angle| bearing(angle, 10.0), |angle| bearing(90.0, angle)];
    for path in paths {
        let mut sights = Vec::new();
        for degrees in 0..=360 {
            rig.graph[look].set_target(Target::model(path(degrees as f32) * 50.0))?;
            sights.push(rig.axis("head", Vec3::Z));
        }
        assert!(sights.array_windows().all(|[a, b]| a.distance(*b) < 4_f32.to_radians()));
    }
    Ok(())
}

#[test]
fn a_turret_turns_right_round_and_ignores_a_target_on_its_pivot() -> Outcome {
    let mut rig = Subject::new(&point());
    let gaze = Gaze::new(&rig.skeleton, &[(root(&rig.skeleton), 1.0)], Vec3::Z, Vec3::Y)?;
    let look = rig.stack(LookAtController::new, gaze.with_limits(GazeLimits::NONE)?.with_sight(Vec3::X)?);
    for (target, barrel) in
        [(Vec3::NEG_X, Vec3::NEG_X), (Vec3::NEG_Z, Vec3::NEG_Z), (Vec3::Y, Vec3::Y), (Vec3::ZERO, Vec3::X)]
    {
        rig.graph[look].set_target(Target::model(target))?;
        assert_close(rig.axis("root", Vec3::X), barrel);
    }
    Ok(())
}
