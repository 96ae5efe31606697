//! Streams from the formats' own encoders, of shapes that are simple enough to state.

use anim_core::RawMesh;
use base64::Engine;
use glam::{Vec2, Vec3, Vec4};
use serde_json::json;

use crate::builder::{Gltf, assert_near, assert_turn_about_z, error_of, pose};

/// Draco 1.5.7's encodings of a sheet of 5 by 5 vertices. Only the sequential one has a morph target.
const EDGEBREAKER: &[u8] = include_bytes!("compressed/sheet-edgebreaker.glb");
const SEQUENTIAL: &[u8] = include_bytes!("compressed/sheet-sequential.glb");

fn assert_is_the_sheet(mesh: &RawMesh) {
    assert_eq!((mesh.positions.len(), mesh.triangles.len()), (25, 32));
    for (vertex, &position) in mesh.positions.iter().enumerate() {
        let Vec3 { x, y, .. } = position.round();
        assert_near(position, [x, y, x * y / 4.0], 1e-3);
        assert_near(mesh.normals[vertex], [0.0, 0.6, 0.8], 5e-3);
        assert!(mesh.uvs[0][vertex].abs_diff_eq(Vec2::new(x, y) / 4.0, 1e-3));
        assert!(mesh.colors[vertex].abs_diff_eq(Vec4::new(x / 5.0, 0.0, 1.0, 1.0), 1e-6));
        let on_tip = mesh.influences[4 * vertex..][..4].iter().filter(|influence| influence.slot == 1);
        assert!((on_tip.map(|influence| influence.weight).sum::<f32>() - y / 4.0).abs() < 1e-3);
    }
    for corners in &mesh.triangles {
        let [a, b, c] = corners.map(|vertex| mesh.positions[vertex as usize].truncate().round());
        assert_eq!((b - a).perp_dot(c - a), 1.0, "each is half a square, counter-clockwise");
    }
}

#[test]
fn draco_gives_every_attribute_by_either_method() {
    for bytes in [EDGEBREAKER, SEQUENTIAL] {
        let model = anim_io::load_bytes(bytes).unwrap();
        assert_eq!(model.warnings(), [""; 0]);
        assert_is_the_sheet(model.parts()[0].mesh.data());
    }
}

#[test]
fn a_morph_target_follows_dracos_vertices() {
    let model = anim_io::load_bytes(SEQUENTIAL).unwrap();
    let mesh = model.parts()[0].mesh.data();
    assert_eq!(mesh.morph_targets[0].deltas.len(), 20);
    for delta in &mesh.morph_targets[0].deltas {
        assert_eq!(delta.position, Vec3::Z * mesh.positions[delta.vertex as usize].x.round());
    }
}

#[test]
fn damaged_draco_data_is_refused_with_its_place_or_loads() {
    for original in [EDGEBREAKER, SEQUENTIAL] {
        let start = original.windows(5).position(|bytes| bytes == b"DRACO").unwrap();
        let damaged = |position: usize, bits: u8| {
            let mut bytes = original.to_vec();
            bytes[position] ^= bits;
            bytes
        };
        let place = "meshes[0].primitives[0].extensions.KHR_draco_mesh_compression: the Draco data cannot be decoded";
        assert!(error_of(&damaged(start, 1)).starts_with(place));
        for position in start..original.len() {
            if let Err(error) = anim_io::load_bytes(&damaged(position, 1 << (position % 8))) {
                assert!(error.place().is_some_and(|place| place.contains("meshes[0]")), "{error}");
            }
        }
    }
}

/// meshoptimizer 1.3's encodings of the usual triangle: in versions 0 and 1, and with the exponential filter.
const POSITIONS: [(&str, &str); 3] = [
    ("oAAAATwAAAD//wE8AAAAfn0AAAEMAAAA/wEMAAAAfgAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA==", "NONE"),
    ("oerqqgB/fwAAfwAAAAAAAAAAAAAAAAAAAAAAAAAAABIBAA==", "NONE"),
    ("oe7u6gBAPwDKAAAAQADKAADKAAAAAAAAAAAAAAAAAI4AAACOAAAAjgAAAA==", "EXPONENTIAL"),
];
const KHR: &str = "KHR_meshopt_compression";

/// Moves the accessor's data to a stream, with a fallback buffer that holds nothing.
fn compress(gltf: &mut Gltf, accessor: usize, extension: &str, stride: usize, [mode, filter, stream]: [&str; 3]) {
    let view = gltf.view(&base64::engine::general_purpose::STANDARD.decode(stream).unwrap());
    let count = gltf.json["accessors"][accessor]["count"].as_u64().unwrap() as usize;
    let mut source = gltf.json["bufferViews"][view].take();
    (source["count"], source["byteStride"]) = (json!(count), json!(stride));
    (source["mode"], source["filter"]) = (json!(mode), json!(filter));
    gltf.json["bufferViews"][view] =
        json!({"buffer": 1, "byteLength": count * stride, "byteStride": stride, "extensions": {extension: source}});
    gltf.json["accessors"][accessor]["bufferView"] = json!(view);
    gltf.set("/buffers/1", json!({"byteLength": 1000, "extensions": {extension: {"fallback": true}}}));
    gltf.set("/extensionsRequired", json!([extension]));
}

#[test]
fn meshopt_attributes_decode_in_both_versions_and_extensions() {
    for ((stream, filter), extension) in POSITIONS.into_iter().zip(["EXT_meshopt_compression", KHR, KHR]) {
        let mut gltf = Gltf::triangle();
        compress(&mut gltf, 0, extension, 12, ["ATTRIBUTES", filter, stream]);
        assert_eq!(gltf.read().parts[0].mesh.positions(), [Vec3::ZERO, Vec3::X, Vec3::Y]);
    }
}

#[test]
fn meshopt_indices_decode_in_both_modes() {
    for (mode, stream, corners) in
        [("TRIANGLES", "4fAAdodWZ3iphmWJaJgBaQAA", [0, 1, 2]), ("INDICES", "0QgGBAAAAAA=", [2, 0, 1])]
    {
        let mut gltf = Gltf::triangle();
        let indices = gltf.accessor("SCALAR", &[0_u16; 3]);
        gltf.set("/meshes/0/primitives/0/indices", json!(indices));
        compress(&mut gltf, indices, KHR, 2, [mode, "NONE", stream]);
        assert_eq!(gltf.read().parts[0].mesh.data().triangles, [corners]);
    }
}

#[test]
fn meshopt_filters_give_normals_colours_and_rotations() {
    let mut gltf = Gltf::triangle();
    let normals = gltf.attribute("NORMAL", "VEC3", &[0_i16; 9]);
    let colors = gltf.attribute("COLOR_0", "VEC4", &[0_u16; 12]);
    let rotations = gltf.channel(0, "rotation", "STEP", &[0.0], &[0_i16; 4]);
    for (accessor, filter, stream) in [
        (normals, "OCTAHEDRAL", "of+qAAEAAP4AAEgCAJL9AAAAAAAAAAAAAAAAAAAAANs2/38AAAAA"),
        (colors, "COLOR", "of7/AIB/AAQAAIJ/AAEAAIB/AAACAAD9AAAAAAAAAAAAAAAAAAAAQP9/AcD//wAA"),
        (rotations, "QUATERNION", "oaqqAAAAAAAAAAAAAAAAAAAAAAAAnGz/fwAA"),
    ] {
        gltf.normalize(accessor);
        compress(&mut gltf, accessor, KHR, 8, ["ATTRIBUTES", filter, stream]);
    }
    let model = gltf.load();
    let (part, mesh) = (&model.parts()[0], model.parts()[0].mesh.data());
    assert_near(mesh.normals[0], [0.0, 0.6, 0.8], 1e-4);
    assert_near(mesh.normals[1], [0.0, 0.0, -1.0], 1e-4);
    assert!(mesh.colors[1].abs_diff_eq(Vec4::new(0.25, 0.5, 0.75, 1.0), 1e-4), "{}", mesh.colors[1]);
    // Half the angle has a sine of 0.6.
    assert_turn_about_z(pose(&model, 0.0).local(part.node).rotation, 73.74);
}

#[test]
fn a_meshopt_stream_must_agree_with_its_description() {
    for (field, value, cause) in [
        ("byteStride", json!(6), "is not 3 elements of 6 bytes"),
        ("byteStride", json!(260), "is not 3 elements of 260 bytes"),
        ("byteLength", json!(20), "is not 3 elements of 12 bytes"),
        ("byteLength", json!(900), "900 bytes from byte 36 do not fit"),
        ("filter", json!("QUATERNION"), "is not 3 elements of 12 bytes"),
        ("count", json!(u32::MAX), "more than the limit"),
    ] {
        let mut gltf = Gltf::triangle();
        compress(&mut gltf, 0, KHR, 12, ["ATTRIBUTES", "NONE", POSITIONS[1].0]);
        gltf.json["bufferViews"][1]["extensions"][KHR][field] = value;
        let error = gltf.error();
        assert!(error.contains("bufferViews[1]: ") && error.contains(cause), "{error}");
    }
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn the_corpus_cube_of_every_mode_and_filter_matches_its_fallback() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/corpus/gltf/khronos/MeshoptCubeTest");
    let text = std::fs::read_to_string(format!("{folder}/MeshoptCubeTest.gltf")).unwrap();
    let read = |text: &str| anim_io::Loader::default().folder(folder).read_bytes(text.as_bytes()).unwrap();
    let (compressed, plain) = (read(&text.replace("Fallback.bin", "Missing.bin")), read(&text.replace(KHR, "OFF")));
    assert!(plain.parts.len() >= 25 && plain.parts.len() == compressed.parts.len());
    for (compressed, plain) in compressed.parts.iter().zip(&plain.parts) {
        let (compressed, plain) = (compressed.mesh.data(), plain.mesh.data());
        assert_eq!(compressed.positions, plain.positions);
        // The specification allows a filter one step of error, and lets a triangle start at any corner.
        assert!(compressed.normals.iter().zip(&plain.normals).all(|(a, b)| a.abs_diff_eq(*b, 1.0 / 126.0)));
        assert!(compressed.colors.iter().zip(&plain.colors).all(|(a, b)| a.abs_diff_eq(*b, 1.0 / 254.0)));
        let is_turned = |(&[a, b, c], other): (&[u32; 3], _)| [[a, b, c], [b, c, a], [c, a, b]].contains(other);
        assert!(compressed.triangles.iter().zip(&plain.triangles).all(is_turned));
    }
}
