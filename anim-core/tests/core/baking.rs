//! Baked clips stay within their tolerance of their tracks, at any time.

use std::sync::Arc;

use anim_core::glam::{Quat, Vec3};
use anim_core::*;
use proptest::prelude::*;

use crate::fixtures::*;
use crate::random::{Random, Scales};
use crate::slow::{self, SlowPose};

pub(crate) fn key_times(channel: &Channel) -> &KeyTimes {
    match channel {
        Channel::Rotation(_, track) => track.times(),
        Channel::Translation(_, track) | Channel::Scale(_, track) => track.times(),
        Channel::Curve(_, track) => track.times(),
    }
}

/// The worst of `error` at random times, and on and a tick beside random keys.
fn worst_error(raw: &RawClip, clip: &Clip, probes: usize, error: impl Fn([&SlowPose; 2]) -> f64) -> f64 {
    let (mut random, skeleton) = (Random::new(7), clip.skeleton());
    slow::worst((0..probes).map(|probe| {
        let time = match random.0.choice(&raw.channels) {
            Some(channel) if probe % 3 == 0 => random.pick(key_times(channel)) + Ticks::new(random.0.i64(-1..=1)),
            _ => random.time(clip),
        };
        error([&SlowPose::of(skeleton, &sample(clip, time)), &SlowPose::sample(skeleton, raw, time)])
    }))
}

/// Bakes `raw`, which must scale nothing up, and checks it at points around the joints.
#[track_caller]
pub(crate) fn checked_at_joints(skeleton: &Arc<Skeleton>, raw: &RawClip, probes: usize) -> Arc<Clip> {
    let tolerance = Tolerance::for_skeleton(skeleton);
    let (clip, distance) = (Clip::bake(raw, &tolerance).unwrap(), f64::from(tolerance.distance()));
    let radius = 0.05 * distance / f64::from(Tolerance::DEFAULT_FRACTION);
    let error = worst_error(raw, &clip, probes, |poses| slow::joint_error(skeleton, radius, poses));
    assert!(error <= distance, "{error} is over {distance}");
    clip
}

#[track_caller]
fn checked_at_vertices(model: &Model, raw: &RawClip, tolerance: &Tolerance) -> Arc<Clip> {
    let clip = Clip::bake(raw, tolerance).unwrap();
    let error = worst_error(raw, &clip, 120, |poses| slow::vertex_error(model, poses));
    assert!(error <= tolerance.distance().into(), "{error} is over {}", tolerance.distance());
    clip
}

proptest! {
    #![proptest_config(cases(256))]

    #[test]
    fn vertices_stay_within_the_tolerance(seed: u64, joints in prop_oneof![1..4_u32, 1..30_u32]) {
        let mut random = Random::new(seed);
        let (model, motion) = (random.model(joints, Scales::Any), random.motion());
        let tolerance = model.tolerance().scaled(random.pick(&[1.0, 1.0, 10.0, 300.0]));
        checked_at_vertices(&model, &random.clip(model.skeleton(), motion), &tolerance);
    }

    #[test]
    fn points_around_joints_stay_within_the_tolerance(seed: u64, joints in prop_oneof![1..4_u32, 1..30_u32]) {
        let mut random = Random::new(seed);
        let (skeleton, mut motion) = (random.skeleton(joints, Scales::Unit), random.motion());
        motion.shares[2] = 0.0;
        checked_at_joints(&skeleton, &random.clip(&skeleton, motion), 120);
    }
}

fn arm() -> (Arc<Skeleton>, Joint) {
    let skeleton = chain([Transform::IDENTITY, at(0.0, 1.8, 0.0)]);
    let root = nth(&skeleton, 0);
    (skeleton, root)
}

#[test]
fn a_spin_of_many_turns_keeps_every_turn() {
    let (skeleton, root) = arm();
    for degrees in [10.0, 90.0, 120.0, 179.0] {
        let spin = linear((0..200).map(f64::from).map(|frame| (frame / 30.0, turn(Vec3::ONE, frame * degrees))));
        let clip = checked_at_joints(&skeleton, &raw_clip([Channel::Rotation(root, spin)]), 2000);
        assert_eq!(clip.exact_tracks(), 0, "at {degrees} degrees a frame");
    }
}

#[test]
fn half_a_turn_between_two_keys_keeps_its_direction_at_any_tolerance() {
    let mut random = Random::new(1);
    let (skeleton, root) = arm();
    let model = Model::new(raw_model(&Skin::at_rest(&skeleton).unwrap(), points([Vec3::ONE, Vec3::NEG_X]))).unwrap();
    for factor in [1.0, 100.0, 1000.0, 3000.0].repeat(20) {
        let from = random.rotation(180.0);
        let to = from * turn(random.vector(1.0), random.pick(&[179.9, 179.99, 180.01]));
        let raw = raw_clip([Channel::Rotation(root, linear([(0.0, from), (1.0, to)]))]);
        assert_eq!(checked_at_vertices(&model, &raw, &model.tolerance().scaled(factor)).exact_tracks(), 0);
    }
}

#[test]
fn long_walks_keep_their_precision() {
    let (skeleton, root) = arm();
    for (start, length) in [(0.0, 100.0), (0.0, 700.0), (900.0, 10.0)] {
        let place = |share: f64| Vec3::new(0.0, (share * 400.0).sin() as f32 * 0.03, (start + share * length) as f32);
        let walk = linear((0..=2100).map(f64::from).map(|frame| (frame / 30.0, place(frame / 2100.0))));
        let clip = checked_at_joints(&skeleton, &raw_clip([Channel::Translation(root, walk)]), 6000);
        assert!(length != 100.0 || clip.exact_tracks() == 0);
    }
}

#[test]
fn scale_may_pass_through_zero() {
    let (skeleton, root) = arm();
    let scale = linear([(0.0, Vec3::ONE), (1.0, Vec3::ZERO), (2.0, Vec3::new(-1.0, 0.5, 1.0))]);
    checked_at_joints(&skeleton, &raw_clip([Channel::Scale(root, scale)]), 300);
}

#[test]
fn a_chain_of_a_thousand_joints_shares_the_tolerance() {
    let (skeleton, mut random) = (chain([at(0.0, 0.01, 0.0); 1000]), Random::new(2));
    let wobble = |joint| Channel::Rotation(joint, linear([0.0, 0.5, 1.0].map(|time| (time, random.rotation(0.5)))));
    let clip = checked_at_joints(&skeleton, &raw_clip(skeleton.joints().map(wobble)), 30);
    assert_eq!(clip.exact_tracks(), 0);
}

#[test]
fn a_tolerance_that_rounding_would_use_up_keeps_the_tracks_exact() {
    let (skeleton, mut random) = (chain([at(0.0, 0.1, 0.0); 150]), Random::new(3));
    let wobble = |joint| Channel::Rotation(joint, linear([0.0, 0.5, 1.0].map(|time| (time, random.rotation(0.01)))));
    let raw = raw_clip(skeleton.joints().map(wobble));
    let exact_at =
        |factor| Clip::bake(&raw, &Tolerance::for_skeleton(&skeleton).scaled(factor)).unwrap().exact_tracks();
    assert_eq!([1.0, 0.1, 0.01].map(exact_at), [0, 0, 150]);
}

#[test]
fn a_walk_of_kilometres_under_a_root_leaves_the_limbs_in_rows() {
    let (skeleton, mut random) = (chain([at(0.0, 0.1, 0.0); 12]), Random::new(4));
    let wobble = |joint| Channel::Rotation(joint, linear([0.0, 0.5, 1.0].map(|time| (time, random.rotation(0.5)))));
    let walk = Channel::Translation(nth(&skeleton, 1), linear([(0.0, Vec3::ZERO), (1.0, Vec3::X * 5000.0)]));
    assert!(bake(&skeleton, skeleton.joints().skip(1).map(wobble).chain([walk])).exact_tracks() <= 1);
}

/// One joint and two vertices, one of which a morph target moves by 1.
fn face(rest: Transform) -> (Model, Joint, Curve) {
    let curve = RawCurve { name: "smile".into(), rest: 0.0 };
    let skeleton = Skeleton::new(&raw_joints([(None, rest)]), &[curve]).unwrap();
    let (joint, curve) = (nth(&skeleton, 0), skeleton.curve("smile").unwrap());
    let deltas = vec![MorphDelta { position: Vec3::X, ..MorphDelta::default() }];
    let mesh = RawMesh { morph_targets: vec![MorphTarget { deltas }], ..points([Vec3::X, Vec3::ZERO]) };
    (Model::new(raw_model(&Skin::at_rest(&skeleton).unwrap(), mesh)).unwrap(), joint, curve)
}

fn noise<T: Keyable>(mut value: impl FnMut(&mut Random) -> T) -> Track<T> {
    let mut random = Random::new(3);
    linear((0..60).map(|frame| (f64::from(frame) / 30.0, value(&mut random))))
}

#[test]
fn morph_weights_are_finer_on_a_part_that_the_clip_enlarges() {
    for (rest, scale) in [(1.0, 40.0), (0.0, 1.0)] {
        let (model, joint, curve) = face(scaled(Vec3::splat(rest)));
        let weights = Channel::Curve(curve, noise(|random| random.between(0.0, 1.0)));
        let raw = raw_clip([Channel::Scale(joint, held(Vec3::splat(scale))), weights]);
        checked_at_vertices(&model, &raw, model.tolerance());
    }
}

#[test]
fn rotations_are_finer_under_a_morph_weight_above_one() {
    let (model, joint, curve) = face(Transform::IDENTITY);
    let raw =
        raw_clip([Channel::Curve(curve, held(20.0)), Channel::Rotation(joint, noise(|random| random.rotation(5.0)))]);
    checked_at_vertices(&model, &raw, model.tolerance());
}

#[test]
fn steps_stay_sharp_to_the_tick() {
    let (skeleton, root) = arm();
    let frames = [0, 1, 2, 7, 30].map(|frame| Ticks::frames(frame, 30));
    for times in [frames, [0.0123, 0.1, 0.77777, 0.9, 1.2345].map(seconds)] {
        let values = (0..5).map(|key| Vec3::X * key as f32).collect();
        let steps = Channel::Translation(root, Track::step(KeyTimes::new(times).unwrap(), values).unwrap());
        let swing = Channel::Rotation(root, linear([(0.0, Quat::IDENTITY), (1.0, turn(Vec3::Z, 20.0))]));
        let keys = (1..5).flat_map(|key| [key - 1, key].map(|value| (times[key].seconds(), Vec3::X * value as f32)));
        let jumps = Channel::Translation(root, linear(keys));
        for channels in [vec![steps.clone()], vec![steps, swing], vec![jumps]] {
            let clip = bake(&skeleton, channels);
            for (key, time) in times.into_iter().enumerate().skip(1) {
                let x = |time| sample(&clip, time).local(root).translation;
                assert_near(x(time - Ticks::new(1)), Vec3::X * (key - 1) as f32, 1.8e-4);
                assert_near(x(time), Vec3::X * key as f32, 1.8e-4);
            }
        }
    }
}

#[test]
fn keys_may_span_all_of_time() {
    let (skeleton, root) = arm();
    let track = linear([(-2e9, Vec3::NEG_X), (2e9, Vec3::X)]);
    assert_near(track.sample(seconds(1e9)), Vec3::X * 0.5, 1e-6);
    checked_at_joints(&skeleton, &raw_clip([Channel::Translation(root, track)]), 100);
}
