//! `KHR_animation_pointer`, and files that hold only animation.

use anim_core::Model;
use serde_json::json;

use crate::builder::{Gltf, assert_near, content, pose};

fn point(gltf: &mut Gltf, channel: usize, pointer: &str) {
    let target = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
    gltf.set(&format!("/animations/0/channels/{channel}/target"), target);
}

#[track_caller]
fn assert_curves(model: &Model, seconds: f32, expected: &[(&str, f32)]) {
    for &(name, expected) in expected {
        let found = pose(model, seconds).curves()[model.skeleton().curve(name).unwrap().index()];
        assert!((found - expected).abs() < 5e-4, "{name} is {found}, not {expected}");
    }
}

#[test]
fn a_pointer_to_a_node_is_the_plain_channel() {
    let mut plain = Gltf::character();
    plain.channel(2, "scale", "LINEAR", &[0.0], &[2.0_f32; 3]);
    let mut gltf = plain.clone();
    for (channel, pointer) in ["1/translation", "2/rotation", "0/weights", "2/scale"].iter().enumerate() {
        point(&mut gltf, channel, &format!("/nodes/{pointer}"));
    }
    gltf.set("/extensionsRequired", json!(["KHR_animation_pointer"]));
    assert_eq!(content(&gltf.load()), content(&plain.load()));
}

#[test]
fn a_pointer_to_one_weight_leaves_the_others_at_rest() {
    let mut gltf = Gltf::triangle();
    gltf.set("/meshes/0/primitives/0/targets", json!([{"POSITION": 0}, {"POSITION": 0}]));
    gltf.set("/meshes/0/weights", json!([0.3, 0.0]));
    gltf.channel(0, "weights", "LINEAR", &[0.0, 2.0], &[0.0_f32, 1.0]);
    point(&mut gltf, 0, "/nodes/0/weights/1");
    assert_curves(&gltf.load(), 0.5, &[("body.0", 0.3), ("body.1", 0.25)]);
}

#[test]
fn any_other_property_is_a_curve_for_each_number() {
    let mut gltf = Gltf::triangle();
    gltf.set("/materials", json!([{"emissiveFactor": [0.5, 0.25, 0], "pbrMetallicRoughness": {}}]));
    gltf.channel(0, "scale", "LINEAR", &[0.0, 2.0], &[0.0_f32, 0.0, 1.0, 1.0, 0.5, 0.0]);
    point(&mut gltf, 0, "/materials/0/emissiveFactor");
    let roughness = gltf.channel(0, "weights", "STEP", &[0.0, 1.0], &[51_u8, 255]);
    gltf.normalize(roughness);
    point(&mut gltf, 1, "/materials/0/pbrMetallicRoughness/roughnessFactor");
    let model = gltf.load();
    assert_eq!(model.skeleton().rest().curves(), [0.5, 0.25, 0.0, 1.0]);
    let expected = [
        ("/materials/0/emissiveFactor/0", 0.25),
        ("/materials/0/emissiveFactor/1", 0.125),
        ("/materials/0/emissiveFactor/2", 0.75),
        ("/materials/0/pbrMetallicRoughness/roughnessFactor", 0.2),
    ];
    assert_curves(&model, 0.5, &expected);
}

#[test]
fn a_flag_rests_at_one_and_any_byte_but_zero_is_one() {
    let (mut gltf, pointer) = (Gltf::triangle(), "/nodes/0/extensions/KHR_node_selectability/selectable");
    gltf.channel(0, "weights", "STEP", &[0.0, 1.0], &[0_u8, 255]);
    point(&mut gltf, 0, pointer);
    let model = gltf.load();
    assert_eq!(model.skeleton().rest().curves(), [1.0]);
    [0.0, 1.0].into_iter().for_each(|time| assert_curves(&model, time, &[(pointer, time)]));
}

#[test]
fn pointers_that_drive_nothing_are_reported() {
    let mut gltf = Gltf::triangle();
    let pointers = ["/extras/glow", "/extras/glow", "glow", "/nodes/0/weights/0", "/nodes/first/scale"];
    for (channel, pointer) in pointers.iter().enumerate() {
        gltf.channel(0, "weights", "STEP", &[0.0], &[channel as f32 + 1.0]);
        point(&mut gltf, channel, pointer);
    }
    let model = gltf.load();
    assert_curves(&model, 0.0, &[("/extras/glow", 1.0)]);
    let places: Vec<_> = model.warnings().iter().map(|warning| warning.split(':').next().unwrap()).collect();
    assert_eq!(
        places,
        ["animations[0].channels[2] and 1 more", "animations[0].channels[3]", "animations[0].channels[1]"]
    );
}

#[test]
fn a_pointer_to_a_missing_node_or_a_driven_property_is_refused() {
    let mut gltf = Gltf::character();
    gltf.channel(1, "translation", "LINEAR", &[0.0], &[0.0_f32; 3]);
    point(&mut gltf, 3, "/nodes/1/translation");
    assert_eq!(gltf.error(), "animations[0].channels[3]: channels[0] has the same target");
    point(&mut gltf, 3, "/nodes/9/translation");
    assert!(gltf.error().contains("there is no nodes[9]"));
}

#[test]
fn a_file_of_only_animation_keeps_its_nodes_and_weights() {
    for scenes in [json!([]), json!([{}]), json!([{"nodes": [0]}])] {
        let mut gltf = Gltf::with_nodes(json!([{"name": "hip", "children": [1]}, {"name": "face"}]));
        gltf.set("/scenes", scenes);
        gltf.channel(0, "translation", "LINEAR", &[0.0, 1.0], &[0.0_f32, 0.0, 0.0, 0.0, 4.0, 0.0]);
        gltf.channel(1, "weights", "LINEAR", &[0.0, 1.0], &[0.0_f32, 1.0, 1.0, 0.0]);
        let model = gltf.load();
        assert!(model.parts().is_empty() && model.warnings().is_empty());
        assert_near(pose(&model, 0.25).local(model.joint("hip").unwrap()).translation, [0.0, 1.0, 0.0], 1e-4);
        assert_curves(&model, 0.25, &[("face.0", 0.25), ("face.1", 0.75)]);
    }
}
