use glam::Vec3;
use serde_json::json;

use crate::builder::{Component, Gltf, TRIANGLE};

fn positions(gltf: &Gltf) -> Vec<[f32; 3]> {
    gltf.read().parts[0].mesh.positions().iter().map(Vec3::to_array).collect()
}

fn point(stored: [impl Component; 3]) -> Gltf {
    let mut gltf = Gltf::triangle();
    gltf.set("/extensionsRequired", json!(["KHR_mesh_quantization"]));
    gltf.attribute("POSITION", "VEC3", &stored);
    gltf
}

fn normalized_point(stored: [impl Component; 3]) -> Gltf {
    let mut gltf = point(stored);
    gltf.normalize(1);
    gltf
}

#[test]
fn every_component_type_keeps_its_value() {
    assert_eq!(positions(&point([-128_i8, 1, 127])), [[-128.0, 1.0, 127.0]]);
    assert_eq!(positions(&point([0_u8, 1, 255])), [[0.0, 1.0, 255.0]]);
    assert_eq!(positions(&point([-32768_i16, 1, 32767])), [[-32768.0, 1.0, 32767.0]]);
    assert_eq!(positions(&point([0_u16, 1, 65535])), [[0.0, 1.0, 65535.0]]);
    assert_eq!(positions(&point([0_u32, 1, 1 << 31])), [[0.0, 1.0, 2_147_483_648.0]]);
    assert_eq!(positions(&point([-0.5_f32, 1.0, 1e9])), [[-0.5, 1.0, 1e9]]);
}

#[test]
fn normalized_integers_span_minus_one_to_one() {
    assert_eq!(positions(&normalized_point([-128_i8, -127, 127])), [[-1.0, -1.0, 1.0]]);
    assert_eq!(positions(&normalized_point([0_u8, 51, 255])), [[0.0, 0.2, 1.0]]);
    assert_eq!(positions(&normalized_point([-32768_i16, 0, 32767])), [[-1.0, 0.0, 1.0]]);
    assert_eq!(positions(&normalized_point([0_u16, 13107, 65535])), [[0.0, 0.2, 1.0]]);
}

#[test]
fn interleaved_attributes_need_no_padding_after_the_last_element() {
    let mut gltf = Gltf::triangle();
    let view = gltf.view(&[99.0_f32, 1.0, 2.0, 3.0, 0.1, 0.2, 99.0, 4.0, 5.0, 6.0, 0.3, 0.4]);
    gltf.json["bufferViews"][view]["byteStride"] = json!(24);
    for (index, name, kind, offset) in [(0, "POSITION", "VEC3", 4), (1, "TEXCOORD_0", "VEC2", 16)] {
        let accessor =
            json!({"bufferView": view, "byteOffset": offset, "componentType": 5126, "type": kind, "count": 2});
        gltf.set(&format!("/accessors/{index}"), accessor);
        gltf.at("/meshes/0/primitives/0/attributes")[name] = json!(index);
    }
    assert_eq!(positions(&gltf), [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]);
    assert_eq!(gltf.read().parts[0].mesh.data().uvs[0], [[0.1, 0.2].into(), [0.3, 0.4].into()]);
}

#[test]
fn sparse_values_replace_stored_ones_with_any_index_type() {
    fn check(indices: [impl Component; 2]) {
        let mut gltf = Gltf::triangle();
        gltf.make_sparse(0, &indices, &[1.0_f32, 2.0, 3.0, 4.0, 5.0, 6.0]);
        assert_eq!(positions(&gltf), [[1.0, 2.0, 3.0], [1.0, 0.0, 0.0], [4.0, 5.0, 6.0]]);
    }
    check([0_u8, 2]);
    check([0_u16, 2]);
    check([0_u32, 2]);
}

#[test]
fn sparse_values_are_normalized_and_offset_like_stored_ones() {
    let mut gltf = normalized_point([0_u8; 3]);
    gltf.make_sparse(1, &[9_u8, 0], &[9_u8, 255, 51, 0]);
    gltf.set("/accessors/1/sparse/count", json!(1));
    gltf.set("/accessors/1/sparse/indices/byteOffset", json!(1));
    gltf.set("/accessors/1/sparse/values/byteOffset", json!(1));
    assert_eq!(positions(&gltf), [[1.0, 0.2, 0.0]]);
}

#[test]
fn an_accessor_with_no_buffer_view_starts_as_zeros() {
    let mut gltf = Gltf::triangle();
    let zeros = gltf.zeros("VEC3", 2);
    gltf.set("/meshes/0/primitives/0/attributes/POSITION", json!(zeros));
    assert_eq!(positions(&gltf), [[0.0; 3]; 2]);
    gltf.make_sparse(zeros, &[1_u8], &[1.0_f32, 2.0, 3.0]);
    assert_eq!(positions(&gltf), [[0.0; 3], [1.0, 2.0, 3.0]]);
}

#[test]
fn a_buffer_that_no_accessor_needs_is_not_loaded() {
    let mut gltf = Gltf::triangle();
    gltf.push("/buffers", json!({"uri": "missing.bin", "byteLength": 4}));
    gltf.push("/bufferViews", json!({"buffer": 1, "byteLength": 4}));
    assert_eq!(positions(&gltf).as_flattened(), TRIANGLE);
}
