use anim_core::{RawModel, Transform};
use glam::{Mat4, Quat, Vec3};
use serde_json::json;

use crate::builder::Gltf;

fn sources(raw: &RawModel) -> Vec<u32> {
    let mut sources: Vec<_> = raw.skeleton.joints().map(|joint| raw.skeleton.source(joint)).collect();
    sources.sort_unstable();
    sources
}

fn decomposed(matrix: [f32; 16]) -> Transform {
    let skeleton = Gltf::with_nodes(json!([{"matrix": matrix}])).read().skeleton;
    skeleton.rest().local(skeleton.joint_from_source(0).unwrap())
}

#[test]
fn the_skeleton_is_the_default_scene() {
    let mut gltf = Gltf::with_nodes(json!([{}, {"children": [2]}, {}, {}]));
    assert_eq!(sources(&gltf.read()), [0, 1, 2, 3]);
    gltf.set("/scenes", json!([{"nodes": [0]}, {"nodes": [1]}, {}]));
    assert_eq!(sources(&gltf.read()), [0]);
    gltf.set("/scene", json!(1));
    assert_eq!(sources(&gltf.read()), [1, 2]);
    gltf.set("/scene", json!(2));
    assert_eq!(gltf.load().skeleton().joints().len(), 0);
}

#[test]
fn joints_outside_the_scene_bring_their_ancestors_but_no_meshes() {
    let mut gltf = Gltf::character();
    gltf.set("/scenes/0/nodes", json!([0]));
    gltf.set("/nodes/4", json!({"children": [1], "mesh": 0}));
    let raw = gltf.read();
    assert_eq!(sources(&raw), [0, 1, 2, 4]);
    assert_eq!(raw.parts.len(), 1);
}

#[test]
fn any_unsheared_matrix_decomposes_to_itself() {
    let mut random = fastrand::Rng::with_seed(1);
    let scales = [-2.0, -1.0, 0.0, 1e-9, 0.01, 1.0, 100.0];
    for case in 0..scales.len().pow(3) * 3 {
        let scale = Vec3::from([1, 7, 49].map(|period| scales[case / period % 7]));
        // Small whole numbers give quarter and half turns as well as odd ones.
        let turn = glam::DVec4::from([(); 4].map(|()| f64::from(random.i8(-2..=2)))).normalize_or(glam::DVec4::W);
        let matrix =
            Mat4::from_scale_rotation_translation(scale, Quat::from_vec4(turn.as_vec4()), Vec3::new(1.0, 2.0, 3.0));
        let rebuilt = decomposed(matrix.to_cols_array()).to_matrix().to_mat4();
        assert!(rebuilt.abs_diff_eq(matrix, 1e-5 * scale.abs().max_element()), "{matrix} became {rebuilt}");
    }
}

#[test]
fn a_matrix_that_only_scales_has_no_rotation() {
    for scale in [[-1.0, 2.0, 3.0], [0.0, 0.0, 2.0], [1.0, 0.0, 1.0], [0.0; 3]].map(Vec3::from) {
        assert_eq!(decomposed(Mat4::from_scale(scale).to_cols_array()), Transform { scale, ..Transform::IDENTITY });
    }
}

#[test]
fn a_matrix_printed_to_three_places_is_not_sheared() {
    let exact = Mat4::from_axis_angle(Vec3::new(1.0, 2.0, 3.0).normalize(), 1.0);
    let rebuilt = decomposed(exact.to_cols_array().map(|entry| (entry * 1e3).round() / 1e3)).to_matrix().to_mat4();
    assert!(rebuilt.abs_diff_eq(exact, 2e-3), "{exact} became {rebuilt}");
}

#[test]
fn a_shear_is_refused_from_two_milliradians() {
    let sheared =
        |angle| Gltf::with_nodes(json!([{"matrix": [1, 0, 0, 0, angle, 0.999, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}]));
    assert_eq!(sheared(0.0019).read().warnings, [""; 0]);
    assert!(sheared(0.0021).error().contains("sheared"));
}

#[test]
fn a_matrix_wins_over_a_translation() {
    let raw = Gltf::with_nodes(json!([{"matrix": Mat4::IDENTITY.to_cols_array(), "translation": [1, 0, 0]}])).read();
    assert_eq!(raw.skeleton.rest().local(raw.skeleton.joint_from_source(0).unwrap()), Transform::IDENTITY);
    assert_eq!(raw.warnings, ["nodes[0]: the node has a matrix, so its translation, rotation and scale are left out"]);
}
