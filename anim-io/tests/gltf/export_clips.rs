//! What a GLB keeps of clips, whose tracks are freer than its samplers.

use anim_core::{
    Axis, Channel, ClipSettings, IntoTicks, KeyTimes, Marker, Playback, PoseKind, RawClip, RawModel, RootAxes,
    Tangents, Ticks, Track,
};
use glam::{BVec3, Quat, Vec3};
use serde_json::json;

use crate::builder::{Gltf, assert_near};
use crate::round_trip::{assert_moves_alike, round_trip};

/// A triangle with `targets` morph targets, one more curve named `glow`, and one clip to fill.
fn morphed(targets: usize) -> RawModel {
    let mut gltf = Gltf::triangle();
    gltf.set("/meshes/0/primitives/0/targets", json!(vec![json!({"POSITION": 0}); targets]));
    gltf.set("/meshes/0/weights", json!(vec![0.25; targets]));
    gltf.set("/extensions/ANIM_runtime/curves", json!([{"name": "glow", "value": 3}]));
    RawModel { clips: vec![RawClip::default()], ..gltf.read() }
}

fn times(seconds: &[f64]) -> KeyTimes {
    KeyTimes::new(seconds.iter().copied()).unwrap()
}

fn curve_at(model: &RawModel, index: usize, seconds: f64) -> f32 {
    let track = model.clips[0].channels.iter().find_map(|channel| match channel {
        Channel::Curve(curve, track) if curve.index() == index => Some(track),
        _ => None,
    });
    track.unwrap().sample(seconds.into_ticks().unwrap())
}

#[test]
fn weights_with_times_and_interpolations_of_their_own_keep_their_shapes() {
    let flat = Tangents { arriving: 0.0, leaving: 0.0 };
    let tracks = [
        Track::step(times(&[0.5, 1.0]), vec![0.2, 0.9]).unwrap(),
        Track::linear(times(&[0.25, 0.75, 0.75, 1.25]), vec![0.0, 1.0, 0.5, 0.0]).unwrap(),
        Track::cubic(times(&[0.0, 2.0]), vec![0.0, 1.0], vec![flat; 2]).unwrap(),
    ];
    // The last is 3t² - 2t³, with t at half the time.
    let expected = [
        (0.1, [0.2, 0.0, 0.00725]),
        (0.6, [0.2, 0.7, 0.216]),
        (0.75, [0.2, 0.5, 0.316406]),
        (0.999, [0.2, 0.251, 0.49925]),
        (1.0, [0.9, 0.25, 0.5]),
        (1.6, [0.9, 0.0, 0.896]),
    ];
    for count in 1..=3 {
        let mut model = morphed(4);
        let curves = model.skeleton.curves().zip(&tracks[..count]);
        model.clips[0].channels = curves.map(|(curve, track)| Channel::Curve(curve, track.clone())).collect();
        let (new, _) = round_trip(&format!("weights-{count}"), &model);
        for (seconds, values) in expected {
            for (index, expected) in values.into_iter().enumerate().take(count).chain([(3, 0.25)]) {
                let found = curve_at(&new, index, seconds);
                assert!((found - expected).abs() < 1e-5, "curve {index} of {count} is {found} at {seconds}");
            }
        }
    }
}

#[test]
fn a_thousand_weights_with_different_times_do_not_multiply() {
    let mut model = morphed(1000);
    let channel = |curve: anim_core::Curve| {
        let seconds: Vec<_> = (0..20).map(|key| f64::from(key) + curve.index() as f64 / 1024.0).collect();
        Channel::Curve(curve, Track::linear(times(&seconds), [0.0, 1.0].repeat(10)).unwrap())
    };
    model.clips[0].channels = model.skeleton.curves().take(1000).map(channel).collect();
    assert!(anim_io::Format::GLB.encode(&model).unwrap().bytes.len() < 1_000_000);
    let (new, warnings) = round_trip("many-weights", &model);
    assert!(warnings[0].contains("KHR_animation_pointer"));
    assert_eq!(curve_at(&new, 512, 2.75), 0.25);
}

#[test]
fn a_curve_that_is_no_weight_keeps_its_name_rest_and_keys() {
    let mut model = morphed(1);
    let glow = model.skeleton.curve("glow").unwrap();
    model.clips[0].channels = vec![Channel::Curve(glow, Track::linear(times(&[0.0, 1.0]), vec![-5.0, 5.0]).unwrap())];
    let (new, _) = round_trip("curve", &model);
    assert_eq!(new.skeleton.rest().curves()[new.skeleton.curve("glow").unwrap().index()], 3.0);
    assert_eq!(new.clips[0].channels, model.clips[0].channels);
}

#[test]
fn keys_before_zero_are_cut_there_and_a_clip_keeps_its_length() {
    let mut model = morphed(1);
    let joint = model.parts[0].node;
    let still = Tangents { arriving: Vec3::ZERO, leaving: Vec3::ZERO };
    let slide = Track::cubic(times(&[-1.0, 1.0]), vec![Vec3::ZERO, Vec3::X], vec![still; 2]).unwrap();
    let turn = Track::linear(times(&[-1.0, 1.0]), vec![Quat::IDENTITY, Quat::from_xyzw(0.0, 0.0, 0.6, 0.8)]).unwrap();
    model.clips[0].channels = vec![Channel::Translation(joint, slide), Channel::Rotation(joint, turn)];
    model.clips[0].duration = Ticks::frames(3, 1);
    model.clips.push(RawClip { duration: Ticks::SECOND, ..RawClip::default() });
    let (new, _) = round_trip("early-keys", &model);
    assert_eq!((new.clips[0].duration.seconds(), new.clips[1].duration.seconds()), (3.0, 1.0));
    let Channel::Translation(_, slide) = &new.clips[0].channels[0] else { panic!("the order changed") };
    assert_near(slide.sample(Ticks::frames(1, 2)), [0.84375, 0.0, 0.0], 1e-6);
    assert_moves_alike("early-keys", model, new);
}

#[test]
fn every_setting_and_marker_survives() {
    let mut model = Gltf::character().read();
    let base = RawClip { name: "Run Fast".into(), ..model.clips.remove(0) };
    let (usual, root_motion) = (ClipSettings::DEFAULT, model.skeleton.joint("knee").ok());
    let settings = [
        ClipSettings { playback: Playback::Once, is_blocking: true, blend_duration: Ticks::ZERO, ..usual.clone() },
        ClipSettings { playback: Playback::PingPong, root_motion, velocity_scale: 0.1, ..usual.clone() },
        ClipSettings { loop_start: Ticks::frames(7, 15), next: Some("run_fast".into()), ..usual.clone() },
        ClipSettings { root_axes: RootAxes { along: BVec3::new(false, true, true), yaw: None }, ..usual.clone() },
        ClipSettings { root_axes: RootAxes { yaw: Some(Axis::NegZ), ..RootAxes::ALL }, ..usual.clone() },
        ClipSettings { ground_velocity: Vec3::new(0.1, 0.0, 1.4), ..usual.clone() },
        ClipSettings { is_blocking: true, root_motion, blend_duration: Ticks::new(12_345), ..usual },
    ];
    let markers = vec![
        Marker::instant("step", Ticks::frames(1, 3)).unwrap().with("volume", 0.3_f32).with("left", true),
        Marker::range("cut", 0.123_456, 1.0).unwrap().with("sound", "swish.ogg"),
    ];
    model.clips = settings.map(|settings| RawClip { name: "a".into(), settings, ..base.clone() }).into();
    model.clips.push(RawClip { name: "Flinch".into(), kind: PoseKind::Additive, ..base.clone() });
    model.clips.push(RawClip { markers, ..base });
    let (new, warnings) = round_trip("settings", &model);
    assert_eq!(warnings, ["clip `Flinch` is additive, and other programs will play it as whole poses"]);
    for (old, new) in model.clips.iter().zip(&new.clips) {
        assert_eq!((&old.settings, &old.markers), (&new.settings, &new.markers));
    }
    assert_moves_alike("settings", model, new);
}

#[test]
fn a_clip_that_leads_nowhere_is_not_written() {
    let mut model = morphed(1);
    model.clips[0].settings.next = Some("Idle".into());
    assert!(anim_io::Format::GLB.encode(&model).unwrap_err().to_string().contains("no clip named `Idle`"));
}
