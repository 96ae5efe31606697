//! What the conformance checker's records do not cover.

use std::path::PathBuf;

use anim_core::Model;
use glam::Vec3;

use crate::mutation::{flip_a_bit, survive};
use crate::support::Still;

fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../../shared/corpus", name].iter().collect()
}

fn open(name: &str) -> Model {
    anim_io::load(path(name)).unwrap()
}

/// The farthest that one of `points` is from the nearest of `vertices`.
fn worst_gap(points: impl Iterator<Item = Vec3>, vertices: &[Vec3]) -> f32 {
    let gap = |point: Vec3| vertices.iter().map(|vertex| vertex.distance(point)).fold(f32::MAX, f32::min);
    points.map(gap).reduce(f32::max).unwrap()
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn corpus_dual_quaternion_weights_match_the_frames_that_maya_exported() {
    let model = open("fbx/ufbx/maya_dq_weights_7500_binary.fbx");
    for frame in [10, 18] {
        let text = std::fs::read_to_string(path(&format!("fbx/ufbx/maya_dq_weights_{frame}.obj"))).unwrap();
        let point = |line: &str| Vec3::from_slice(&line.split_whitespace().flat_map(str::parse).collect::<Vec<_>>());
        let points = text.lines().filter_map(|line| line.strip_prefix("v ")).map(point);
        let gap = worst_gap(points, &Still::of(&model, 0, f64::from(frame) / 24.0).vertices());
        assert!(gap < 2e-4 * model.rest_bounds().diagonal(), "frame {frame} is {gap} off");
    }
}

/// Each of 64 nested nodes turns from 1080° to 1440° about Z, so the last box turns 64 times as far.
#[test]
#[ignore = "needs ../shared/corpus"]
fn corpus_boxes_turn_whole_circles_between_their_keys() {
    let model = open("dae/anims_with_full_rotations_between_keys.DAE");
    let rest = Still::at_rest(&model).vertices();
    for seconds in [1.0, 2.5, 7.25] {
        let angle = std::f64::consts::TAU * (seconds - 1.0 / 30.0) / (358.0 / 30.0);
        let boxes = (1..).zip(rest.chunks(rest.len() / 64));
        let turn = |nth: u8| glam::DMat3::from_rotation_z(f64::from(nth) * angle).as_mat3();
        let expected = boxes.flat_map(|(nth, corners)| corners.iter().map(move |&corner| turn(nth) * corner));
        let gap = worst_gap(expected, &Still::of(&model, 0, seconds).vertices());
        assert!(gap < 2e-4 * model.rest_bounds().diagonal(), "at {seconds} s it is {gap} off");
    }
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn corpus_files_with_flipped_bits_never_panic() {
    for name in [
        "fbx/ufbx/max_transformed_skin_7500_binary.fbx",
        "fbx/ufbx/maya_blend_inbetween_7500_binary.fbx",
        "dae/BoxAnimated.dae",
    ] {
        survive(&std::fs::read(path(name)).unwrap(), 500, flip_a_bit);
    }
}
