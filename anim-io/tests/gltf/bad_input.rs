use std::error::Error;

use serde_json::{Value, json};

use crate::builder::{Gltf, error_of};

/// Each case sets one value in a sound file, and gives the place and part of the cause that the error must have.
#[track_caller]
fn assert_refused(cases: &[(&str, Value, &str, &str)]) {
    for (pointer, value, place, cause) in cases {
        let mut gltf = Gltf::character();
        gltf.set(pointer, value.clone());
        let error = gltf.error();
        assert!(error.starts_with(&format!("{place}: ")) && error.contains(cause), "{pointer} = {value}: {error}");
    }
}

const PRIMITIVE: &str = "meshes[0].primitives[0]";
const POSITIONS: &str = "meshes[0].primitives[0].attributes.POSITION > accessors[0]";

#[test]
fn every_reference_is_checked() {
    let (sparse, view) =
        (format!("{PRIMITIVE}.targets[0].POSITION > accessors[6].sparse"), format!("{POSITIONS}.bufferView"));
    let cases = [
        ("/scene", "scene", "scenes"),
        ("/scenes/0/nodes/1", "scenes[0].nodes[1]", "nodes"),
        ("/nodes/1/children/0", "nodes[1].children[0]", "nodes"),
        ("/nodes/0/mesh", "nodes[0].mesh", "meshes"),
        ("/nodes/0/skin", "nodes[0].skin", "skins"),
        ("/skins/0/joints/1", "skins[0].joints[1]", "nodes"),
        ("/skins/0/inverseBindMatrices", "skins[0].inverseBindMatrices", "accessors"),
        ("/meshes/0/primitives/0/attributes/NORMAL", &format!("{PRIMITIVE}.attributes.NORMAL"), "accessors"),
        ("/meshes/0/primitives/0/indices", &format!("{PRIMITIVE}.indices"), "accessors"),
        ("/meshes/0/primitives/0/material", &format!("{PRIMITIVE}.material"), "materials"),
        ("/meshes/0/primitives/0/targets/0/POSITION", &format!("{PRIMITIVE}.targets[0].POSITION"), "accessors"),
        ("/animations/0/channels/1/sampler", "animations[0].channels[1].sampler", "samplers"),
        ("/animations/0/channels/1/target/node", "animations[0].channels[1].target.node", "nodes"),
        ("/animations/0/samplers/1/input", "animations[0].samplers[1].input", "accessors"),
        ("/animations/0/samplers/1/output", "animations[0].samplers[1].output", "accessors"),
        ("/accessors/0/bufferView", &view, "bufferViews"),
        ("/accessors/6/sparse/values/bufferView", &format!("{sparse}.values.bufferView"), "bufferViews"),
        ("/bufferViews/0/buffer", &format!("{view} > bufferViews[0]"), "buffers"),
    ];
    for (pointer, place, list) in cases {
        assert_refused(&[(pointer, json!(99), place, &format!("there is no {list}[99]"))]);
    }
}

#[test]
fn a_hierarchy_must_be_a_forest() {
    assert_refused(&[
        ("/nodes/0/children", json!([0]), "nodes[0]", "its own ancestor"),
        ("/nodes/0/children", json!([2]), "nodes[1].children", "nodes[2] is already a child of nodes[0]"),
        ("/nodes/4", json!({"children": [4, 0]}), "nodes[4]", "cycle"),
        ("/nodes/3/children", json!([1]), "nodes[3]", "cycle"),
    ]);
}

#[test]
fn a_transform_must_be_usable() {
    assert_refused(&[
        ("/nodes/3/matrix/4", json!(0.05), "nodes[3].matrix", "sheared"),
        ("/nodes/3/matrix/3", json!(5), "nodes[3].matrix", "last row"),
        ("/nodes/3/matrix/12", json!(1e300), "nodes[3].matrix", "finite"),
        ("/nodes/2/rotation/3", json!(0), "nodes[2]", "(`knee`) has a rest transform"),
        ("/nodes/1/translation/0", json!(1e39), "nodes[1].translation[0]", "out of range"),
    ]);
}

#[test]
fn values_of_the_wrong_kind_are_located() {
    assert_refused(&[
        ("/accessors/2/count", json!(1.5), "accessors[2].count", "a whole number"),
        ("/accessors/2/count", json!(-1), "accessors[2].count", "a whole number"),
        ("/accessors/2/count", json!(1_u64 << 32), "accessors[2].count", "a whole number"),
        ("/accessors/2/componentType", json!(5124), "accessors[2].componentType", "5124 is not a component type"),
        ("/accessors/2", json!({}), "accessors[2]", "missing field"),
        ("/nodes/1/translation", json!([1, 2]), "nodes[1].translation", "length 3"),
        ("/meshes/0/primitives/0/mode", json!(7), "meshes[0].primitives[0].mode", "7 is not a primitive mode"),
        ("/animations/0/samplers/0/interpolation", json!("EASE"), "animations[0].samplers[0].interpolation", "`EASE`"),
    ]);
}

#[test]
fn counts_are_checked_against_the_bytes_that_are_there() {
    let view = format!("{POSITIONS}.bufferView > bufferViews[0]");
    let sparse = format!("{PRIMITIVE}.targets[0].POSITION > accessors[6].sparse.indices");
    let buffer = "skins[0].inverseBindMatrices > accessors[5].bufferView > bufferViews[5] > buffers[0]";
    assert_refused(&[
        ("/accessors/0/count", json!(4), POSITIONS, "4 elements need 48 bytes, but bufferViews[0] has 36"),
        ("/accessors/0/count", json!(u32::MAX), POSITIONS, "need 51539607540 bytes"),
        ("/accessors/0/byteOffset", json!(u32::MAX), POSITIONS, "need 4294967331 bytes"),
        ("/bufferViews/0/byteStride", json!(u32::MAX), POSITIONS, "need 8589934602 bytes"),
        ("/bufferViews/0/byteStride", json!(8), POSITIONS, "12 bytes do not fit the stride of 8"),
        ("/bufferViews/0/byteLength", json!(u32::MAX), &view, "4294967295 bytes from byte 0 do not fit"),
        ("/bufferViews/0/byteOffset", json!(u32::MAX), &view, "do not fit"),
        ("/accessors/6/sparse/count", json!(u32::MAX), &sparse, "4294967295 elements need"),
        ("/buffers/0/byteLength", json!(9999), buffer, "the buffer is truncated"),
        ("/buffers/0/uri", json!("data:,abc"), &format!("{buffer}.uri"), "`;base64,`"),
        ("/buffers/0/uri", json!("data:;base64,a*c="), &format!("{buffer}.uri"), "not base64"),
    ]);
    assert!(error_of(Gltf::triangle().json.to_string().as_bytes()).contains("buffers[0]: the buffer has no `uri`"));

    let mut gltf = Gltf::triangle();
    gltf.make_sparse(0, &[3_u8], &[0.0_f32; 3]);
    assert_eq!(gltf.error(), format!("{POSITIONS}.sparse.indices: index 3 is past the accessor's 3 elements"));
}

#[test]
fn parts_of_a_file_must_agree() {
    let attributes = format!("{PRIMITIVE}.attributes");
    let output = "animations[0].samplers[0].output > accessors[8]";
    assert_refused(&[
        ("/accessors/0/type", json!("VEC2"), POSITIONS, "the type is VEC2, but it must be VEC3"),
        ("/accessors/3/count", json!(2), &format!("{attributes}.NORMAL > accessors[3]"), "2 elements for 3 vertices"),
        ("/accessors/6/count", json!(9), &format!("{PRIMITIVE}.targets[0].POSITION > accessors[6]"), "9 elements"),
        ("/accessors/1/componentType", json!(5120), &format!("{attributes}.JOINTS_0 > accessors[1]"), "unsigned"),
        ("/accessors/4/componentType", json!(5122), &format!("{PRIMITIVE}.indices > accessors[4]"), "unsigned"),
        ("/meshes/0/primitives/0/attributes/JOINTS_1", json!(1), &attributes, "WEIGHTS_1 is missing"),
        ("/meshes/0/primitives/0/attributes/WEIGHTS_2", json!(2), &attributes, "JOINTS_1 is missing"),
        ("/skins/0/joints", json!([1]), &format!("nodes[0].mesh > {PRIMITIVE}"), "joint 1, but skins[0] has only 1"),
        ("/skins/0/joints", json!([]), "skins[0]", "has 0 joints"),
        ("/accessors/5/count", json!(1), "skins[0].inverseBindMatrices > accessors[5]", "1 matrices for 2 joints"),
        ("/meshes/0/weights", json!([0, 0]), "meshes[0].weights", "2 weights for 1 morph targets"),
        ("/nodes/0/weights", json!([1e39]), "nodes[0].weights[0]", "out of range"),
        (
            "/materials/0/pbrMetallicRoughness/baseColorFactor/0",
            json!(1e39),
            "materials[0].pbrMetallicRoughness.baseColorFactor[0]",
            "out of range",
        ),
        ("/accessors/7/count", json!(0), "animations[0].samplers[0].input > accessors[7]", "no keys"),
        ("/accessors/8/count", json!(1), output, "1 values for 2 keys, which need 1 each"),
        ("/animations/0/samplers/0/interpolation", json!("CUBICSPLINE"), output, "which need 3 each"),
        (
            "/animations/0/channels/3",
            json!({"sampler": 1, "target": {"node": 2, "path": "rotation"}}),
            "animations[0].channels[3]",
            "channels[1] has the same target",
        ),
    ]);

    let mut gltf = Gltf::triangle();
    let indices = gltf.accessor("SCALAR", &[0_u8, 1, 3]);
    gltf.set("/meshes/0/primitives/0/indices", json!(indices));
    assert_eq!(gltf.error(), format!("{PRIMITIVE}: triangle 0 uses vertex 3, but there are only 3"));
}

#[test]
fn bad_numbers_in_a_buffer_are_located() {
    for (accessor, position, number, start) in [
        (0, 4, f32::NAN, "meshes[0].primitives[0]: entry 1 of the positions is not finite"),
        (2, 4, -1.0, "meshes[0].primitives[0]: vertex 1 has the weight -1"),
        (5, 16, f32::INFINITY, "skins[0]: the inverse bind matrix of joint `knee` is not finite"),
        (7, 1, f32::NAN, "animations[0].samplers[0].input > accessors[7]: key 1: NaN s is not a usable time"),
        (7, 0, 2.0, "animations[0].samplers[0].input > accessors[7]: key 1 at 1 s is earlier than the key before"),
        (8, 3, f32::NAN, "animations[0].samplers[0].output > accessors[8]: key 1 is not finite"),
        (10, 3, 0.0, "animations[0].samplers[1].output > accessors[10]: key 0 is not finite, or is a rotation of zero"),
        (12, 3, f32::NAN, "animations[0].samplers[2].output > accessors[12]: key 1 is not finite"),
        (8, 3, 1e30, "clip ``: the translation of `hip` has values beyond"),
    ] {
        let mut gltf = Gltf::character();
        gltf.poke(accessor, position, number);
        assert!(gltf.error().starts_with(start), "{}", gltf.error());
    }
}

#[test]
fn a_message_is_one_short_line_that_needs_no_source() {
    let mut gltf = Gltf::character();
    gltf.set("/nodes/2/name", json!("line\nbreak\u{1b}[0m".repeat(10_000)));
    gltf.set("/nodes/2/rotation/3", json!(0));
    let error = anim_io::load_bytes(&gltf.glb()).unwrap_err();
    let message = error.to_string();
    assert!(message.len() < 1000 && !message.contains(char::is_control), "{message}");
    assert!(message.ends_with("a rotation of zero length"), "{message}");
    assert_eq!((error.file(), error.place()), (None, Some("nodes[2]")));
    assert!(error.source().is_none());
}
