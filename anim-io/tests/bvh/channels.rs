use anim_core::Ticks;

use crate::files::{ARM, assert_at, load, lone_joint};

#[test]
fn joints_are_numbered_in_the_files_order_with_end_sites_last() {
    let model = load(&ARM.replace("  JOINT Left", "  End Site { OFFSET 1 0 0 } End Site { OFFSET 0 0 0 } JOINT Left"));
    let skeleton = model.skeleton();
    let names = (0..).map_while(|source| skeleton.joint_from_source(source)).map(|joint| skeleton.joint_name(joint));
    assert_eq!(names.collect::<Vec<_>>(), ["Hips", "Left Arm", "Hips_End", "Left Arm_End"]);
    assert_eq!(model.warnings(), [""; 0]);
}

#[test]
fn frames_are_interpolated() {
    let model = load(ARM);
    assert_eq!(model.clips()[0].duration(), Ticks::frames(1, 4));
    assert_at(&model, "Left Arm_End", 0.0, [0.0, 102.5, 0.0]);
    assert_at(&model, "Left Arm_End", 0.25, [-6.0, 92.0, 0.5]);
    // A third of the way: 30 degrees about Z.
    assert_at(&model, "Left Arm", 0.25 / 3.0, [4.0 / 3.0 - 5.0, 92.0 + 8.660_254, 0.0]);
}

#[test]
fn rotations_multiply_in_the_order_listed() {
    // Quarter turns take (x, y, z) to (x, -z, y) about X, (z, y, -x) about Y and (-y, x, z) about Z; the last goes first.
    for (order, [x, y, z]) in [
        ("XYZ", [3.0, -2.0, 1.0]),
        ("XZY", [-2.0, 1.0, 3.0]),
        ("YXZ", [1.0, -3.0, 2.0]),
        ("YZX", [2.0, 1.0, -3.0]),
        ("ZXY", [-1.0, 3.0, 2.0]),
        ("ZYX", [3.0, 2.0, -1.0]),
        ("ZXZ", [3.0, -2.0, 1.0]),
        ("YX", [2.0, -3.0, -1.0]),
        ("Z", [-2.0, 1.0, 3.0]),
    ] {
        let channels: Vec<_> = order.chars().map(|axis| format!("{axis}rotation")).collect();
        let model = load(&lone_joint(&channels.join(" "), &[&"90 ".repeat(order.len())]));
        assert_at(&model, "a_End", 0.0, [10.0 + x, 20.0 + y, 30.0 + z]);
    }
}

#[test]
fn a_position_replaces_its_own_axis_and_comes_before_any_rotation() {
    let model = load(&lone_joint("Zrotation Zposition Xposition", &["90 7 5"]));
    assert_at(&model, "a_End", 0.0, [5.0 - 2.0, 20.0 + 1.0, 7.0 + 3.0]);
}

#[test]
fn scale_channels_scale() {
    assert_at(&load(&lone_joint("Yscale Zscale", &["2 3"])), "a_End", 0.0, [11.0, 24.0, 39.0]);
}

fn chain(frame: &str) -> String {
    let six = "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation";
    format!(
        "HIERARCHY ROOT a {{ OFFSET 0 90 0 {six} JOINT b {{ OFFSET 0 10 0 {six}
         JOINT c {{ OFFSET 0 5 0 CHANNELS 3 Zrotation Xrotation Yrotation }} }} }}
         MOTION Frames: 1 Frame Time: 0.1\n{frame}"
    )
}

#[test]
fn p33_positions_replace_the_offset() {
    let model = load(&chain("0 92 0 0 0 0  0 10 0 0 0 0  0 0 0"));
    for (joint, height) in [("a", 92.0), ("b", 102.0), ("c", 107.0)] {
        assert_at(&model, joint, 0.0, [0.0, height, 0.0]);
    }
    assert_eq!(model.warnings(), [""; 0]);
}

#[test]
fn positions_that_would_collapse_the_bones_are_added_to_the_offset() {
    let model = load(&chain("0 2 0 0 0 0  0 0.25 0 0 0 0  0 0 0"));
    assert_at(&model, "c", 0.0, [0.0, 107.25, 0.0]);
    assert!(model.warnings()[0].contains("relative to OFFSET"));
}

#[test]
fn hips_that_crouch_under_a_reference_root_are_not_taken_as_relative() {
    assert_at(&load(&chain("0 0 0 0 0 0  0 3 0 0 0 0  0 0 0")), "b", 0.0, [0.0, 3.0, 0.0]);
}

#[test]
fn several_roots_share_the_columns_and_a_joint_can_have_none() {
    let model = load(
        "HIERARCHY ROOT a { OFFSET 0 0 0 CHANNELS 1 Xposition JOINT b { OFFSET 0 1 0 CHANNELS 0 } }
         ROOT c { OFFSET 0 0 0 JOINT d { OFFSET 0 0 1 CHANNELS 1 Yrotation } CHANNELS 1 Yposition }
         MOTION Frames: 1 Frame Time: 0\n3 45 4",
    );
    assert_at(&model, "b", 0.0, [3.0, 1.0, 0.0]);
    assert_at(&model, "d", 0.0, [0.0, 4.0, 1.0]);
}

#[test]
fn a_file_without_frames_is_a_skeleton() {
    assert!(load(&lone_joint("Xposition", &[])).clips().is_empty());
    let model = load(ARM.split("MOTION").next().unwrap());
    assert!(model.clips().is_empty() && model.warnings()[0].contains("no MOTION"));
}

#[test]
fn the_clip_is_named_after_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Slow walk.BVH");
    std::fs::write(&path, ARM).unwrap();
    assert_eq!(anim_io::load(path).unwrap().clips()[0].name(), "Slow walk");
}
