//! The transform model, and takes.

use anim_core::Ticks;

use super::builder::{Fbx, ROOT, Way};
use super::{MOVE_X, TRIANGLE, TURN_Z, blend, both};
use crate::support::Still;

const UP: (&str, &[f64]) = ("Lcl Translation", &[0.0, 1.0, 0.0]);

/// A node with a child one unit along X.
fn pointer() -> (Fbx, i64) {
    let mut fbx = Fbx::default();
    let node = fbx.node("base", ROOT, &[]);
    fbx.node("tip", node, &[("Lcl Translation", &[1.0, 0.0, 0.0])]);
    (fbx, node)
}

#[test]
fn p34_a_pre_rotation_comes_before_the_keyed_rotation() {
    let mut fbx = Fbx::default();
    let parent = fbx.node("parent", ROOT, &[("RotationActive", &[1.0]), ("PreRotation", &[0.0, 0.0, 90.0])]);
    fbx.node("child", parent, &[("Lcl Translation", &[1.0, 1.0, 0.0])]);
    let take = fbx.take("Turn", [0.0, 1.0]);
    fbx.key(take, parent, ["Lcl Rotation", "d|X"], Way::Linear, &[[0.0, 0.0], [1.0, 90.0]]);
    let model = both(&fbx);
    assert_eq!(model.skeleton().joints().len(), 2);
    Still::at_rest(&model).assert_joint("child", [-1.0, 1.0, 0.0]);
    Still::of(&model, 0, 1.0).assert_joint("child", [0.0, 1.0, 1.0]);
}

#[test]
fn p34_a_compensated_scale_moves_a_child_but_does_not_scale_it() {
    let mut fbx = Fbx::default();
    let parent = fbx.node("parent", ROOT, &[("Lcl Scaling", &[2.0; 3])]);
    let child = fbx.node("child", parent, &[UP, ("InheritType", &[2.0])]);
    fbx.node("grandchild", child, &[UP]);
    let still = both(&fbx);
    assert_eq!(still.skeleton().joints().len(), 3);
    Still::at_rest(&still).assert_joint("child", [0.0, 2.0, 0.0]);
    Still::at_rest(&still).assert_joint("grandchild", [0.0, 3.0, 0.0]);

    let take = fbx.take("Grow", [0.0, 1.0]);
    fbx.key(take, parent, ["Lcl Scaling", "d|Y"], Way::Linear, &[[0.0, 2.0], [1.0, 4.0]]);
    let growing = both(&fbx);
    assert!(growing.joint("parent.scale").is_ok());
    Still::at_rest(&growing).assert_joint("grandchild", [0.0, 3.0, 0.0]);
    Still::of(&growing, 0, 0.5).assert_joint("child", [0.0, 3.0, 0.0]);
    Still::of(&growing, 0, 0.5).assert_joint("grandchild", [0.0, 4.0, 0.0]);
}

#[test]
fn a_node_turns_about_its_pivot() {
    let mut fbx = Fbx::default();
    let door = fbx.node("door", ROOT, &[("RotationPivot", &[1.0, 0.0, 0.0])]);
    let take = fbx.take("Open", [0.0, 1.0]);
    fbx.key(take, door, TURN_Z, Way::Linear, &[[0.0, 0.0], [1.0, 180.0]]);
    Still::of(&both(&fbx), 0, 0.5).assert_joint("door", [1.0, -1.0, 0.0]);
}

#[test]
fn a_whole_turn_between_two_keys_is_played() {
    let (mut fbx, base) = pointer();
    let take = fbx.take("Spin", [0.0, 20.0]);
    fbx.key(take, base, TURN_Z, Way::Linear, &[[0.0, 0.0], [20.0, 7200.0]]);
    Still::of(&both(&fbx), 0, 10.75).assert_joint("tip", [0.0, -1.0, 0.0]);
}

#[test]
fn cubic_keys_ease_and_stepped_keys_jump() {
    let (mut fbx, base) = pointer();
    for way in [Way::Eased, Way::Step] {
        let take = fbx.take("Slide", [0.0, 2.0]);
        fbx.key(take, base, MOVE_X, way, &[[0.0, 0.0], [1.0, 1.0], [2.0, 1.0]]);
    }
    let model = both(&fbx);
    // 3t² - 2t³ at a quarter.
    Still::of(&model, 0, 0.25).assert_joint("base", [0.156_25, 0.0, 0.0]);
    Still::of(&model, 1, 0.9999).assert_joint("base", [0.0; 3]);
    Still::of(&model, 1, 1.0).assert_joint("base", [1.0, 0.0, 0.0]);
}

#[test]
fn a_curve_repeats_bounces_or_climbs_past_its_keys() {
    // At 0.25 and 2.25 s.
    for (way, xs) in [('C', [0.0, 4.0]), ('R', [1.0, 1.0]), ('M', [3.0, 3.0]), ('A', [-3.0, 5.0])] {
        let (mut fbx, base) = pointer();
        let mesh = fbx.mesh(base, &TRIANGLE, &[0, 1, !2], &[]);
        let channel = blend(&mut fbx, mesh, &[(100.0, [0.0, 0.0, 1.0])]);
        let take = fbx.take("Idle", [0.0, 3.0]);
        for (object, property, end) in [(base, MOVE_X, 4.0), (channel, ["DeformPercent", "d|DeformPercent"], 100.0)] {
            fbx.key(take, object, property, Way::Linear, &[[1.0, 0.0], [2.0, end]]);
            fbx.extrapolate(way);
        }
        let model = both(&fbx);
        for (seconds, x) in [0.25, 2.25].into_iter().zip(xs) {
            Still::of(&model, 0, seconds).assert_vertices(&[[x, 0.0, 0.0], [x + 2.0, 0.0, 0.0], [x, 1.0, x / 4.0]]);
        }
    }
}

#[test]
fn a_take_is_cut_from_the_timeline_and_loops_from_its_start() {
    let (mut fbx, base) = pointer();
    for (name, span) in [("Middle", [1.0, 2.0]), ("Early", [-1.0, 1.0])] {
        let take = fbx.take(name, span);
        fbx.key(take, base, MOVE_X, Way::Linear, &[[-2.0, -2.0], [4.0, 4.0]]);
    }
    let model = both(&fbx);
    let middle = model.clip("Middle").unwrap();
    assert_eq!((middle.settings().loop_start, middle.duration()), (Ticks::SECOND, Ticks::frames(2, 1)));
    for (clip, seconds, x) in [(0, 0.0, 1.0), (0, 1.5, 1.5), (0, 3.0, 2.0), (1, 0.0, -1.0), (1, 2.0, 1.0)] {
        Still::of(&model, clip, seconds).assert_joint("base", [x, 0.0, 0.0]);
    }
    assert_eq!(model.warnings(), ["moved clips that start before time zero to start at it: `Early`"]);
    assert!(model.parts().is_empty());
}

#[test]
fn what_is_left_out_is_named() {
    let (mut fbx, base) = pointer();
    let take = fbx.take("Blink", [0.0, 1.0]);
    fbx.key(take, base, ["Visibility", "d|Visibility"], Way::Step, &[[0.0, 0.0], [1.0, 1.0]]);
    for name in ["viewport", "dolly"] {
        let node = fbx.node(name, ROOT, &[]);
        fbx.add_to(node, ["NodeAttribute", "NodeAttribute", "Camera"], "", Vec::new());
        fbx.key(take, node, MOVE_X, Way::Linear, &[[0.0, 0.0], [1.0, f64::from(name == "dolly")]]);
    }
    let model = both(&fbx);
    assert_eq!(
        model.warnings(),
        ["left out animated properties: `base.Visibility`", "left out cameras: `dolly`, `viewport`"]
    );
    assert!(model.joint("viewport").is_err());
    Still::of(&model, 0, 1.0).assert_joint("dolly", [1.0, 0.0, 0.0]);
}
