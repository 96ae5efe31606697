use std::f32::consts::FRAC_1_SQRT_2;
use std::sync::Arc;

use anim_core::{JointMatrix, RawModel};
use glam::{Mat4, Vec3};
use serde_json::{Value, json};

use crate::builder::{Component, Gltf, assert_near, pose, vertices};

/// One vertex on node 0, skinned to `joints`, which are the nodes from 1 up.
fn skinned_point(position: [f32; 3], joints: &[Value]) -> Gltf {
    let mut gltf = Gltf::with_nodes(json!([&[json!({"name": "body", "mesh": 0, "skin": 0})], joints].concat()));
    gltf.set("/skins/0/joints", (1..=joints.len()).collect());
    gltf.attribute("POSITION", "VEC3", &position);
    gltf.set("/meshes/0/primitives/0/mode", json!(0));
    gltf
}

fn point_at_rest(gltf: &Gltf) -> Vec3 {
    let model = gltf.load();
    vertices(&model, model.skeleton().rest())[0][0]
}

fn slots(raw: &RawModel) -> Vec<Vec<u32>> {
    raw.skins.iter().map(|skin| skin.joints().iter().map(|&joint| raw.skeleton.source(joint)).collect()).collect()
}

#[test]
fn p27_nodes_between_and_above_joints_move_the_skin() {
    let turn = [-FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2];
    let chain = [
        json!({"translation": [0, 0, 20]}),
        json!({"translation": [0, 0, 50], "children": [1]}),
        json!({"translation": [0, 0, 100], "children": [2]}),
        json!({"rotation": turn, "scale": [0.01, 0.01, 0.01], "children": [3]}),
    ];
    let mut gltf = skinned_point([0.0; 3], &chain);
    gltf.set("/skins/0/joints", json!([1, 3]));
    gltf.set("/nodes/0/translation", json!([5, 0, 0]));
    gltf.attribute("JOINTS_0", "VEC4", &[0_u8; 4]);
    gltf.attribute("WEIGHTS_0", "VEC4", &[1.0_f32, 0.0, 0.0, 0.0]);
    assert_near(point_at_rest(&gltf), [0.0, 1.7, 0.0], 1e-5);

    for (node, moved_to, expected) in
        [(2, [0.0_f32, 0.0, 80.0], [0.0, 2.0, 0.0]), (4, [1.0, 0.0, 0.0], [1.0, 1.7, 0.0])]
    {
        let mut animated = gltf.clone();
        animated.channel(node, "translation", "LINEAR", &[0.0], &moved_to);
        let model = animated.load();
        assert_near(vertices(&model, &pose(&model, 0.0))[0][0], expected, 1e-4);
    }
}

#[test]
fn p29_every_set_of_influences_counts() {
    let mut gltf =
        skinned_point([0.0; 3], &[json!({}), json!({}), json!({}), json!({}), json!({"translation": [10, 0, 0]})]);
    gltf.attribute("JOINTS_0", "VEC4", &[0_u8, 1, 2, 3]);
    gltf.attribute("WEIGHTS_0", "VEC4", &[0.1_f32; 4]);
    gltf.attribute("JOINTS_1", "VEC4", &[4_u16, 0, 0, 0]);
    gltf.attribute("WEIGHTS_1", "VEC4", &[0.6_f32, 0.0, 0.0, 0.0]);
    assert_near(point_at_rest(&gltf), [6.0, 0.0, 0.0], 1e-5);

    let (four, loss) = gltf.read().parts[0].mesh.heaviest_influences::<4>();
    assert_near(Vec3::new(four[0][0].slot as f32, 10.0 * four[0][0].weight, loss), [4.0, 6.66667, 0.1], 1e-5);
}

#[test]
fn p30_weights_that_do_not_sum_to_one_grow_no_spikes() {
    fn far_away(weights: [impl Component; 4]) -> Gltf {
        let mut gltf = skinned_point([0.0, 1.0, 0.0], &vec![json!({"translation": [3000, 0, 0]}); 2]);
        gltf.attribute("JOINTS_0", "VEC4", &[0_u8, 1, 0, 0]);
        gltf.attribute("WEIGHTS_0", "VEC4", &weights);
        gltf
    }
    let mut bytes = far_away([127_u8, 127, 0, 0]);
    bytes.normalize(2);
    let zeros = far_away([0.0_f32; 4]);
    for gltf in [&far_away([0.49_f32, 0.49, 0.0, 0.0]), &bytes, &zeros] {
        assert_near(point_at_rest(gltf), [3000.0, 1.0, 0.0], 1e-4);
    }
    assert!(zeros.load().warnings().iter().any(|warning| warning.contains("`body` have no weight")));
}

#[test]
fn inverse_binds_are_column_major_and_may_outnumber_the_joints() {
    let mut gltf = skinned_point([0.0; 3], &[json!({"translation": [0, 5, 0]})]);
    // The joints of zero weights may be anything.
    gltf.attribute("JOINTS_0", "VEC4", &[0_u8, 255, 255, 255]);
    gltf.attribute("WEIGHTS_0", "VEC4", &[1.0_f32, 0.0, 0.0, 0.0]);
    let binds = gltf.accessor("MAT4", &Mat4::from_translation(Vec3::new(1.0, -5.0, 0.0)).to_cols_array().repeat(2));
    gltf.set("/skins/0/inverseBindMatrices", json!(binds));
    assert_near(point_at_rest(&gltf), [1.0, 0.0, 0.0], 0.0);
}

#[test]
fn used_skins_keep_their_order_and_rigid_meshes_share_a_last_one() {
    let mut gltf = Gltf::character();
    gltf.set("/skins", json!([{"joints": [3]}, {"joints": [1, 2]}, {"joints": [2, 1]}]));
    gltf.set("/nodes/0/skin", json!(2));
    gltf.set("/nodes/4", json!({"mesh": 0, "skin": 1}));
    gltf.push("/scenes/0/nodes", json!(4));
    gltf.push("/meshes/0/primitives", json!({"attributes": {"POSITION": 0}}));
    let raw = gltf.read();

    assert_eq!(slots(&raw), [vec![1, 2], vec![2, 1], vec![0, 3, 4]]);
    assert_eq!(raw.skins[2].inverse_binds(), [JointMatrix::IDENTITY; 3]);
    let parts = raw.parts.iter().map(|part| (raw.skeleton.source(part.node), part.surface, part.skin, part.first_slot));
    let expected = [(0, 0, 1, 0), (0, 1, 2, 0), (3, 0, 2, 1), (3, 1, 2, 1), (4, 0, 0, 0), (4, 1, 2, 2)];
    assert_eq!(parts.collect::<Vec<_>>(), expected);

    let is_shared = |a: usize, b: usize| Arc::ptr_eq(&raw.parts[a].mesh, &raw.parts[b].mesh);
    assert!(is_shared(0, 4) && is_shared(1, 3) && is_shared(1, 5));
    assert_eq!([0, 2].map(|part| raw.parts[part].mesh.slot_count()), [2, 1]);
}

#[test]
fn a_rigid_mesh_follows_its_node() {
    let model = Gltf::character().load();
    assert_near(vertices(&model, &pose(&model, 1.0))[1][1], [0.28, 2.96, 0.5], 5e-4);
}

#[test]
fn a_file_with_no_mesh_keeps_its_skins() {
    let mut gltf = Gltf::with_nodes(json!([{"children": [1]}, {}]));
    gltf.set("/skins", json!([{"joints": [1]}, {"joints": [0, 1]}]));
    assert_eq!(slots(&gltf.read()), [vec![1], vec![0, 1]]);
}
