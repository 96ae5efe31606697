use anim_core::Skeleton;
use anim_io::Loader;
use serde_json::{Value, json};

use crate::builder::Gltf;

/// Each node is the parent of the next.
fn chain(length: usize) -> Gltf {
    let node = |child: usize| if child < length { json!({"children": [child]}) } else { json!({}) };
    Gltf::with_nodes((1..=length).map(node).collect())
}

fn copies(value: Value, count: usize) -> Value {
    Value::Array(vec![value; count])
}

#[track_caller]
fn assert_past_the_decode_limit(gltf: &Gltf, place: &str) {
    let error = gltf.error();
    assert!(error.starts_with(place) && error.contains("decoded values are more than the limit of"), "{error}");
}

#[test]
fn a_chain_as_deep_as_the_joint_limit_loads() {
    assert_eq!(chain(Skeleton::LIMIT).load().skeleton().joints().len(), 65_535);
    assert_eq!(
        chain(Skeleton::LIMIT + 1).error(),
        "nodes: 65536 nodes in the skeleton are more than the limit of 65535"
    );
}

#[test]
fn an_accessor_with_no_buffer_has_a_limit() {
    let mut gltf = Gltf::triangle();
    gltf.set("/accessors/0", json!({"componentType": 5126, "type": "VEC3", "count": Loader::UNBACKED_LIMIT + 1}));
    assert!(
        gltf.error()
            .ends_with("accessors[0]: 10000001 elements with no buffer view are more than the limit of 10000000")
    );

    let mut gltf = Gltf::triangle();
    let indices = gltf.push("/accessors", json!({"componentType": 5121, "type": "SCALAR", "count": 10_000_000}));
    gltf.set("/meshes/0/primitives/0/indices", json!(indices));
    gltf.attribute("NORMAL", "VEC3", &[0.0_f32, 0.0, 1.0].repeat(3));
    assert_eq!(gltf.read().parts[0].mesh.data().triangles.len(), 3_333_333);
}

#[test]
fn a_huge_file_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(Loader::FILE_LIMIT + 1).unwrap();
    let error = anim_io::load(file.path()).unwrap_err().to_string();
    assert!(error.ends_with("4294967296 bytes in one file are more than the limit of 4294967295"), "{error}");
}

#[test]
fn one_accessor_cannot_be_decoded_without_end() {
    let mut gltf = chain(1);
    let matrices = gltf.zeros("MAT4", 100_000);
    gltf.set("/skins", copies(json!({"joints": [0], "inverseBindMatrices": matrices}), 5000));
    assert_past_the_decode_limit(&gltf, "skins[");
}

#[test]
fn skins_pay_for_the_ancestors_of_their_joints() {
    let mut gltf = chain(10_000);
    gltf.set("/skins", copies(json!({"joints": [9999]}), 10_000));
    assert_past_the_decode_limit(&gltf, "skins[");
}

#[test]
fn nodes_times_primitives_has_a_limit() {
    let mut gltf = Gltf::with_nodes(copies(json!({"mesh": 0, "name": "n".repeat(1000)}), 500));
    gltf.set("/meshes/0/primitives", copies(json!({"attributes": {}}), 1000));
    assert_past_the_decode_limit(&gltf, "nodes[");
}

#[test]
fn one_mesh_cannot_be_instanced_without_end() {
    let mut gltf = Gltf::with_nodes(copies(json!({"mesh": 0}), 10_000));
    let positions = gltf.zeros("VEC3", 100_000);
    gltf.set("/meshes/0/primitives/0/attributes/POSITION", json!(positions));
    let error = gltf.error();
    assert!(error.starts_with("nodes[4999]: ") && error.ends_with("more than the limit of 500000000"), "{error}");
}

#[test]
fn copies_for_flat_normals_pay_for_their_morph_deltas() {
    let mut gltf = Gltf::triangle();
    let indices = gltf.accessor("SCALAR", &[0_u8, 1, 2].repeat(10_000));
    gltf.set("/meshes/0/primitives/0/indices", json!(indices));
    gltf.set("/meshes/0/primitives/0/targets", copies(json!({"POSITION": 0}), 1000));
    assert_past_the_decode_limit(&gltf, "meshes[0].primitives[0]");
}

#[test]
fn curves_are_counted_before_they_are_made() {
    let mut gltf = Gltf::triangle();
    gltf.set("/nodes", copies(json!({"mesh": 0}), 1000));
    gltf.set("/meshes/0/primitives/0/targets", copies(json!({}), 1000));
    assert_eq!(
        gltf.error(),
        "meshes: 1000000 morph targets, over every use of every mesh, are more than the limit of 65535"
    );
}

#[test]
fn sparse_morph_targets_cost_only_what_they_move() {
    let mut gltf = Gltf::triangle();
    let (positions, target) = (gltf.zeros("VEC3", 100_000), gltf.zeros("VEC3", 100_000));
    gltf.make_sparse(target, &[7_u8], &[1.0_f32; 3]);
    let targets = copies(json!({"POSITION": target}), 1000);
    gltf.set("/meshes/0/primitives/0", json!({"attributes": {"POSITION": positions}, "targets": targets}));
    let raw = gltf.read();
    assert_eq!(raw.parts[0].mesh.data().morph_targets.iter().map(|target| target.deltas.len()).sum::<usize>(), 1000);
}
