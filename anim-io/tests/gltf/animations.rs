use anim_core::{Channel, Model, Ticks, Transform};
use serde_json::json;

use crate::builder::{Gltf, assert_near, assert_turn_about_z, pose};

fn one_node() -> Gltf {
    Gltf::with_nodes(json!([{"name": "node"}]))
}

fn local(model: &Model, seconds: f32) -> Transform {
    pose(model, seconds).local(model.joint("node").unwrap())
}

#[test]
fn step_holds_and_linear_moves() {
    let mut gltf = one_node();
    gltf.channel(0, "translation", "STEP", &[1.0, 2.0], &[1.0_f32, 0.0, 0.0, 3.0, 0.0, 0.0]);
    gltf.channel(0, "scale", "LINEAR", &[1.0, 2.0], &[1.0_f32, 1.0, 1.0, 3.0, 1.0, 1.0]);
    gltf.at("/animations/0/samplers/1").as_object_mut().unwrap().remove("interpolation");
    let model = gltf.load();
    for (seconds, step, linear) in [(0.0, 1.0, 1.0), (1.25, 1.0, 1.5), (1.999, 1.0, 2.998), (2.0, 3.0, 3.0)] {
        assert_near(local(&model, seconds).translation, [step, 0.0, 0.0], 2e-4);
        assert_near(local(&model, seconds).scale, [linear, 1.0, 1.0], 2e-4);
    }
}

#[test]
fn p01_keys_of_opposite_sign_take_the_short_arc() {
    let mut gltf = one_node();
    gltf.channel(0, "rotation", "LINEAR", &[0.0, 1.0], &[0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, -0.03490, -0.99939]);
    assert_turn_about_z(local(&gltf.load(), 0.5).rotation, 2.0);
}

#[test]
fn p03_cubic_tangents_are_per_second() {
    let mut gltf = one_node();
    let keys = [99.0_f32, 0.0, 4.0, -2.0, 1.0, 99.0].map(|x| [x, 0.0, 0.0]);
    gltf.channel(0, "translation", "CUBICSPLINE", &[0.0, 2.0], keys.as_flattened());
    let model = gltf.load();
    assert_near(local(&model, 0.5).translation, [1.46875, 0.0, 0.0], 2e-4);
    assert_near(local(&model, 1.0).translation, [2.0, 0.0, 0.0], 2e-4);
}

#[test]
fn cubic_rotations_may_have_zero_tangents() {
    let mut gltf = one_node();
    let keys = [[0.0_f32; 4], [0.0, 0.0, 0.0, 1.0], [0.0; 4], [0.0; 4], [0.0, 0.0, 1.0, 0.0], [0.0; 4]];
    gltf.channel(0, "rotation", "CUBICSPLINE", &[0.0, 1.0], keys.as_flattened());
    assert_turn_about_z(local(&gltf.load(), 0.5).rotation, 90.0);
}

#[test]
fn rotation_keys_may_be_normalized_integers() {
    let mut gltf = one_node();
    let output = gltf.channel(0, "rotation", "LINEAR", &[0.0, 1.0], &[0_i16, 0, 0, 32767, 0, 0, -23170, 23170]);
    gltf.normalize(output);
    assert_turn_about_z(local(&gltf.load(), 0.25).rotation, -22.5);
}

#[test]
fn weights_are_interleaved_in_each_interpolation() {
    // A cubic key is every arriving tangent, then every value, then every leaving tangent.
    let cubic = [99.0_f32, 99.0, 0.0, 1.0, 4.0, 0.0, -2.0, 0.0, 1.0, 0.0, 99.0, 99.0];
    let plain = [0.0_f32, 1.0, 1.0, 0.0];
    for (mode, values, expected) in [
        ("STEP", &plain[..], [0.0, 1.0]),
        ("LINEAR", &plain[..], [0.25, 0.75]),
        ("CUBICSPLINE", &cubic[..], [1.46875, 0.84375]),
    ] {
        let mut gltf = Gltf::triangle();
        gltf.set("/meshes/0/primitives/0/targets", json!([{"POSITION": 0}, {"POSITION": 0}]));
        gltf.channel(0, "weights", mode, &[0.0, 2.0], values);
        let pose = pose(&gltf.load(), 0.5);
        assert_near([pose.curves()[0], pose.curves()[1], 0.0].into(), [expected[0], expected[1], 0.0], 2e-4);
    }
}

#[test]
fn channels_with_one_input_share_their_times() {
    let mut gltf = one_node();
    gltf.channel(0, "translation", "LINEAR", &[0.0, 1.0], &[1.0_f32; 6]);
    gltf.channel(0, "scale", "LINEAR", &[0.0, 1.0], &[1.0_f32; 6]);
    gltf.set("/animations/0/samplers/1/input", json!(0));
    let raw = gltf.read();
    let [Channel::Translation(_, first), Channel::Scale(_, second)] = &raw.clips[0].channels[..] else {
        panic!("{:?}", raw.clips);
    };
    assert!(std::ptr::eq(&first.times()[..], &second.times()[..]));
}

#[test]
fn channels_that_drive_nothing_are_reported_and_count_towards_the_duration() {
    let mut gltf = Gltf::triangle();
    gltf.set("/nodes/1", json!({}));
    gltf.set("/scenes", json!([{"nodes": [0]}]));
    gltf.channel(0, "pointer", "LINEAR", &[3.0], &[0.0_f32]);
    gltf.channel(0, "colour", "LINEAR", &[1.0], &[0.0_f32]);
    gltf.channel(0, "scale", "LINEAR", &[1.0], &[1.0_f32; 3]);
    gltf.set("/animations/0/channels/2/target", json!({"path": "scale"}));
    gltf.channel(1, "scale", "LINEAR", &[1.0], &[1.0_f32; 3]);
    gltf.channel(1, "translation", "LINEAR", &[1.0], &[1.0_f32; 3]);
    gltf.channel(0, "weights", "LINEAR", &[1.0], &[1.0_f32]);
    let raw = gltf.read();
    assert_eq!(raw.clips[0].channels, []);
    assert_eq!(raw.clips[0].duration, Ticks::SECOND.scaled(3.0));
    assert_eq!(
        raw.warnings,
        [
            "animations[0].channels[0]: left out, because the path is `pointer`, but KHR_animation_pointer gives none that is well formed",
            "animations[0].channels[1]: left out, because the path is not translation, rotation, scale or weights",
            "animations[0].channels[2]: left out, because the target has no node",
            "animations[0].channels[3] and 1 more: left out, because the node is not in the default scene",
            "animations[0].channels[5]: left out, because the node has no morph targets to weight",
        ]
    );
}

#[test]
fn empty_and_unnamed_animations_keep_their_places() {
    let mut gltf = one_node();
    gltf.set("/animations", json!([{"channels": [], "samplers": []}, {"name": "Walk"}]));
    let model = gltf.load();
    assert_eq!(model.clips().iter().map(|clip| clip.name()).collect::<Vec<_>>(), ["", "Walk"]);
}

#[test]
fn keys_before_zero_are_reported() {
    let mut gltf = one_node();
    gltf.channel(0, "translation", "LINEAR", &[-1.0, 1.0], &[0.0_f32, 0.0, 0.0, 2.0, 0.0, 0.0]);
    let model = gltf.load();
    assert_eq!(model.warnings(), ["animations[0]: the keys start at -1 s, but a clip plays from zero"]);
    assert_near(local(&model, 0.0).translation, [1.0, 0.0, 0.0], 2e-4);
}

#[test]
fn the_loader_passes_its_tolerance_to_baking() {
    let load = |fraction| anim_io::Loader::default().tolerance(fraction).load_bytes(&Gltf::character().glb());
    let model = load(0.01).unwrap();
    assert_eq!(model.tolerance().distance(), 0.01 * model.rest_bounds().diagonal());
    assert_eq!(load(0.0).unwrap_err().to_string(), "a tolerance must be finite and above zero, but 0 was given");
}
