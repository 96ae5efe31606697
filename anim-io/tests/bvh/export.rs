use anim_core::{
    Channel, IntoTicks, KeyTimes, Model, PoseKind, RawClip, RawJoint, RawModel, Skeleton, Tangents, Ticks, Track,
    Transform,
};
use anim_io::{Format, Loader};
use fastrand::Rng;
use glam::{Quat, Vec3};

use crate::files::{ARM, assert_at, load, lone_joint, pose};

fn export(model: &RawModel) -> (String, Vec<String>) {
    let encoded = Format::of("out.bvh").unwrap().encode(model).unwrap();
    (String::from_utf8(encoded.bytes).unwrap(), encoded.warnings)
}

fn read(text: &str) -> RawModel {
    Loader::default().read_bytes(text.as_bytes()).unwrap()
}

fn unanimated(joints: &[RawJoint]) -> RawModel {
    let skeleton = Skeleton::new(joints, &[]).unwrap();
    RawModel { skeleton, skins: Vec::new(), ..read("ROOT a {}") }
}

/// Joints one above another, each 1 from the last.
fn chain(names: &[&str]) -> RawModel {
    let rest = Transform::from_translation(Vec3::Y);
    let joint =
        |(source, name): (u32, &&str)| RawJoint { name: (*name).into(), source, parent: source.checked_sub(1), rest };
    unanimated(&(0..).zip(names).map(joint).collect::<Vec<_>>())
}

/// `chain(["a", "b"])`, with `b` moved by `track`.
fn sliding(track: Track<Vec3>) -> RawModel {
    let mut model = chain(&["a", "b"]);
    let channels = vec![Channel::Translation(model.skeleton.joint("b").unwrap(), track)];
    model.clips.push(RawClip { name: "slide".into(), channels, ..RawClip::default() });
    model
}

fn times(seconds: &[f64]) -> KeyTimes {
    KeyTimes::new(seconds.iter().copied()).unwrap()
}

#[test]
fn a_capture_comes_back_with_its_skeleton_and_its_frames() {
    for (frame_time, written) in [("0.25", "0.2500000000"), ("0.008333", "0.0083330003"), ("0.001", "0.0010000000")] {
        let original = ARM.replace("0.25", frame_time);
        let (text, warnings) = export(&read(&original));
        assert!(
            text.contains(&format!("Frames: 2\nFrame Time: {written}\n0 92 0 0 0 0 0 0 0\n4 92 0 90 0 0 0 90 0\n")),
            "{text}"
        );
        let (before, after) = (load(&original), load(&text));
        assert_eq!(after.skeleton().id(), before.skeleton().id());
        assert_eq!(after.clips()[0].duration(), before.clips()[0].duration());
        assert_eq!(warnings, [""; 0]);
    }
}

#[test]
fn names_survive_and_none_can_break_the_file() {
    let kept = ["Left Arm", "\"quoted\" 'it'", "左腕 ñ", "End Site", "MOTION Frames: 3", "a:b"];
    let (text, warnings) = export(&chain(&[&kept[..], &["} JOINT x {\n", ""]].concat()));
    let model = load(&text);
    let names: Vec<_> = model.skeleton().joints().map(|joint| model.skeleton().joint_name(joint)).collect();
    assert_eq!(names, [&kept[..], &["_ JOINT x _", "joint7"]].concat());
    assert_eq!(warnings, [r#"BVH cannot hold the name "} JOINT x {\n", so the joint is called `_ JOINT x _`"#]);
}

fn random_model(random: &mut Rng) -> RawModel {
    let vector = |random: &mut Rng| Vec3::from_array([(); 3].map(|()| random.f32() * 2.0 - 1.0));
    let rotation = |random: &mut Rng| Quat::from_scaled_axis(vector(random) * 3.0);
    let joint = |source: u32| {
        let scale = random.choice([
            Vec3::ONE,
            Vec3::ONE,
            Vec3::splat(2.0),
            Vec3::new(-1.0, 1.0, 1.0),
            vector(&mut random.clone()),
        ]);
        let rest = Transform { translation: vector(random), rotation: rotation(random), scale: scale.unwrap() };
        RawJoint { name: format!("j{source}"), source, parent: random.u32(..=source).checked_sub(1), rest }
    };
    let mut model = unanimated(&(0..8).map(joint).collect::<Vec<_>>());
    let mut channels = Vec::new();
    for joint in model.skeleton.joints() {
        let keys = times(&[0.0, 0.5, 1.0]);
        channels.push(Channel::Rotation(
            joint,
            Track::linear(keys.clone(), (0..3).map(|_| rotation(random)).collect()).unwrap(),
        ));
        let track = Track::linear(keys, (0..3).map(|_| vector(random)).collect()).unwrap();
        channels.extend(match random.u8(..5) {
            0 => Some(Channel::Translation(joint, track)),
            1 => Some(Channel::Scale(joint, track)),
            _ => None,
        });
    }
    model.clips.push(RawClip { channels, ..RawClip::default() });
    model
}

#[test]
fn joints_keep_their_positions_whatever_their_rest_rotations_scales_and_roots() {
    for seed in 0..100 {
        let raw = random_model(&mut Rng::with_seed(seed));
        let after = load(&export(&raw).0);
        let before = Model::with_tolerance(raw, 1e-7).unwrap();
        let skeleton = before.skeleton();
        let [rest, rest_after] = [skeleton, after.skeleton()].map(|skeleton| skeleton.model_matrices(skeleton.rest()));
        for joint in skeleton.joints() {
            let name = skeleton.joint_name(joint);
            let found = rest_after[after.joint(name).unwrap().index()].translation();
            assert!(found.distance(rest[joint.index()].translation()) < 1e-4, "seed {seed}");
            for seconds in [0.0, 0.5, 1.0] {
                let expected = skeleton.model_matrices(&pose(&before, seconds))[joint.index()].translation();
                assert_at(&after, name, seconds, expected.into());
            }
        }
    }
}

#[test]
fn angles_run_on_through_whole_turns_and_gimbal_lock() {
    let frames: Vec<_> = (0..30).map(|frame| format!("20 {} 0", frame * 30)).collect();
    let original = lone_joint("Zrotation Xrotation Yrotation", &frames.iter().map(String::as_str).collect::<Vec<_>>());
    let (text, _) = export(&read(&original));
    for (frame, line) in text.lines().skip_while(|line| !line.starts_with("Frame Time")).skip(1).enumerate() {
        let [z, x, y] = [3, 4, 5].map(|column| line.split(' ').nth(column).unwrap().parse::<f32>().unwrap());
        assert!(Vec3::new(z, x, y).distance(Vec3::new(20.0, 30.0 * frame as f32, 0.0)) < 1e-3, "{line}");
    }
}

#[test]
fn frames_fall_on_the_keys_and_anything_else_is_reported() {
    let values = || vec![Vec3::X, Vec3::Y, Vec3::Z];
    let flat = vec![Tangents { arriving: Vec3::ZERO, leaving: Vec3::ZERO }; 3];
    for (track, frames, is_reported) in [
        (Track::linear(times(&[0.0, 1.0 / 30.0, 1.0]), values()), 31, false),
        (Track::linear(times(&[0.0, 0.5, 1.5]), values()), 37, false),
        (Track::cubic(times(&[0.0, 0.5, 1.0]), values(), flat), 25, true),
        (Track::linear(times(&[0.0, 0.412_345, 1.0]), values()), 25, true),
    ] {
        let track = track.unwrap();
        let (text, warnings) = export(&sliding(track.clone()));
        assert!(text.contains(&format!("Frames: {frames}\n")), "{text}");
        assert_eq!(warnings.len(), usize::from(is_reported), "{warnings:?}");
        assert_at(&load(&text), "b", 0.5, (Vec3::Y + track.sample(0.5.into_ticks().unwrap())).into());
    }
}

#[test]
fn a_joint_that_sits_on_its_parent_is_not_read_back_as_relative() {
    let (text, warnings) = export(&sliding(Track::constant(Vec3::ZERO).unwrap()));
    assert_at(&load(&text), "b", 0.0, [0.0, 1.0, 0.0]);
    assert!(warnings[0].starts_with("`b` stays on its parent"));
}

#[test]
fn other_clips_are_named_and_what_cannot_be_held_is_refused() {
    let mut model = sliding(Track::constant(Vec3::X).unwrap());
    model.clips.push(RawClip { name: "other".into(), ..RawClip::default() });
    assert_eq!(export(&model).1, ["BVH holds one clip, so `slide` is written and these are left out: `other`"]);

    let refusal = |model: &RawModel| Format::of("out.BVH").unwrap().encode(model).unwrap_err().to_string();
    model.clips[0].duration = Ticks::MAX;
    assert!(refusal(&model).contains("past the limit"));
    model.clips[0].kind = PoseKind::Additive;
    assert!(refusal(&model).contains("additive"));
}

#[test]
fn a_clip_whose_keys_are_all_before_its_start_is_one_frame() {
    let (text, _) = export(&sliding(Track::step(times(&[-1.0, 0.0]), vec![Vec3::X, Vec3::Z]).unwrap()));
    assert!(text.contains("Frames: 1\n"), "{text}");
    assert_eq!(read(&text).clips[0].duration, Ticks::ZERO);
}
