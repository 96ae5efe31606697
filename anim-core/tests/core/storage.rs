//! Ordinary clips bake to rows, and no clip is much larger than its keys.

use std::sync::Arc;

use anim_core::glam::{Quat, Vec3};
use anim_core::*;
use proptest::prelude::*;

use crate::baking::{checked_at_joints, key_times};
use crate::fixtures::*;
use crate::random::{Random, Scales};

/// A root with `limbs` chains of `depth` joints, each 1 long, fanned out.
fn starfish(limbs: u32, depth: u32) -> Arc<Skeleton> {
    let joints = (0..limbs * depth).map(|index| {
        let bone = at(0.0, 1.0 / depth as f32, 0.0);
        let rotation = turn(Vec3::Z, 360.0 * f64::from(index / depth) / f64::from(limbs));
        if index % depth == 0 { (Some(0), Transform { rotation, ..bone }) } else { (Some(index), bone) }
    });
    Skeleton::new(&raw_joints([(None, Transform::IDENTITY)].into_iter().chain(joints)), &[]).unwrap()
}

/// Each joint swings by `degrees` about its own axis, about once a second. `track` makes its keys.
fn swinging(skeleton: &Skeleton, degrees: f64, mut track: impl FnMut(&dyn Fn(f64) -> Quat) -> Track<Quat>) -> RawClip {
    let mut random = Random::new(4);
    raw_clip(skeleton.joints().map(|joint| {
        let (rest, axis) = (skeleton.rest().local(joint).rotation, random.vector(1.0));
        let (speed, phase) = (f64::from(random.between(4.0, 8.0)), f64::from(random.between(0.0, 6.0)));
        Channel::Rotation(joint, track(&|time| rest * turn(axis, degrees * (time * speed + phase).sin())))
    }))
}

/// Key times as a file holds them.
fn frames(count: u32, rate: f64) -> KeyTimes {
    KeyTimes::new((0..=count).map(|frame| (f64::from(frame) / rate) as f32)).unwrap()
}

fn values(times: &KeyTimes, rotation: &dyn Fn(f64) -> Quat) -> Vec<Quat> {
    times.iter().map(|time| rotation(time.seconds())).collect()
}

fn keys(raw: &RawClip) -> usize {
    raw.channels.iter().map(|channel| key_times(channel).len()).sum()
}

/// Linear keys at `times` on every joint must become rows of no more than `bytes` for each key.
#[track_caller]
fn assert_rows(skeleton: &Arc<Skeleton>, times: &KeyTimes, bytes: usize) {
    let raw = swinging(skeleton, 20.0, |swing| Track::linear(times.clone(), values(times, swing)).unwrap());
    let clip = checked_at_joints(skeleton, &raw, 100);
    assert_eq!(clip.exact_tracks(), 0);
    assert!(clip.bytes() <= bytes * keys(&raw), "{} bytes for {} keys", clip.bytes(), keys(&raw));
}

#[test]
fn dense_capture_becomes_rows() {
    assert_rows(&starfish(5, 8), &frames(600, 120.0), 6);
}

#[test]
fn a_rig_with_chains_thirty_deep_becomes_rows() {
    assert_rows(&starfish(10, 30), &frames(60, 30.0), 8);
}

#[test]
fn five_minutes_at_an_unusual_rate_get_one_row_for_each_key() {
    for rate in [30_000.0 / 1001.0, 31.0, 144.0] {
        assert_rows(&starfish(2, 2), &frames((300.0 * rate) as u32, rate), 6);
    }
}

#[test]
fn an_hour_at_any_rate_gets_one_row_for_each_key() {
    for rate in [120.0, 120_000.0 / 1001.0, 1.0 / 0.008_333, 144.0, 31.0] {
        assert_rows(&starfish(1, 1), &frames((3600.0 * rate) as u32, rate), 6);
    }
}

#[test]
fn a_long_take_is_snapped_as_a_whole_unless_it_is_uneven() {
    let thinned = || (0..100_000).filter(|frame| frame % 7 < 3);
    let seconds = |frame: i32| (f64::from(frame) * 1.001 / 30.0) as f32;
    let times = KeyTimes::new(thinned().map(seconds)).unwrap();
    assert!(thinned().zip(times.iter()).all(|(frame, &time)| time == Ticks::frames(frame * 1001, 30_000)));

    let uneven = || (0..1000).map(|key| key as f32 + if key == 500 { 0.003 } else { 0.0 });
    assert!(KeyTimes::new(uneven()).unwrap().iter().copied().eq(uneven().map(|time| time.into_ticks().unwrap())));
}

#[test]
fn a_take_so_long_that_its_times_jitter_stays_accurate_and_small() {
    // As `f64`, the rounding is part of the times.
    let times = KeyTimes::new((0..=20_000).map(|frame| f64::from((f64::from(frame) * 1.001 / 30.0) as f32))).unwrap();
    let skeleton = starfish(2, 2);
    let raw = swinging(&skeleton, 20.0, |swing| Track::linear(times.clone(), values(&times, swing)).unwrap());
    assert!(checked_at_joints(&skeleton, &raw, 1000).bytes() <= 24 * keys(&raw));
}

#[test]
fn times_written_to_four_decimals_get_one_row_for_each_key() {
    let times = KeyTimes::new((0..=3000).map(|frame| (f64::from(frame) / 30.0 * 1e4).round() / 1e4)).unwrap();
    assert_rows(&starfish(2, 2), &times, 6);
}

#[test]
fn thinned_keys_become_rows() {
    let (skeleton, mut random) = (starfish(5, 8), Random::new(5));
    let raw = swinging(&skeleton, 20.0, |swing| {
        let times = KeyTimes::new((0..=90).filter(|_| random.chance(0.3)).map(|frame| frame as f32 / 30.0)).unwrap();
        Track::linear(times.clone(), values(&times, swing)).unwrap()
    });
    assert_eq!(checked_at_joints(&skeleton, &raw, 100).exact_tracks(), 0);
}

#[test]
fn cubic_keys_on_every_joint_become_rows() {
    let skeleton = starfish(5, 8);
    // On every frame, and on every fourth and eighth as an animator sets them.
    for times in [frames(48, 24.0), frames(12, 6.0), frames(6, 3.0)] {
        let raw = swinging(&skeleton, 20.0, |swing| {
            let slope = |time: f64| (swing(time + 0.01) - swing(time - 0.01)) * 50.0;
            let slopes = times.iter().map(|time| slope(time.seconds()));
            let tangents = slopes.map(|slope| Tangents { arriving: slope, leaving: slope }).collect();
            Track::cubic(times.clone(), values(&times, swing), tangents).unwrap()
        });
        let clip = checked_at_joints(&skeleton, &raw, 100);
        assert_eq!(clip.exact_tracks(), 0, "with {} keys", times.len());
    }
}

#[test]
fn a_clip_of_steps_becomes_rows() {
    let (skeleton, times) = (starfish(5, 8), frames(100, 12.0));
    let raw = swinging(&skeleton, 60.0, |swing| Track::step(times.clone(), values(&times, swing)).unwrap());
    let clip = checked_at_joints(&skeleton, &raw, 300);
    assert!(clip.exact_tracks() == 0 && clip.bytes() <= 7 * keys(&raw), "{} bytes", clip.bytes());
}

#[test]
fn two_keys_do_not_become_ten_thousand_rows() {
    let (skeleton, times) = (starfish(1, 1), frames(10_000, 30.0));
    let mut raw = swinging(&skeleton, 20.0, |swing| Track::linear(times.clone(), values(&times, swing)).unwrap());
    let before = checked_at_joints(&skeleton, &raw, 100).bytes();
    raw.channels.push(Channel::Translation(nth(&skeleton, 0), linear([(0.0, Vec3::ZERO), (300.0, Vec3::X)])));
    let after = checked_at_joints(&skeleton, &raw, 100).bytes();
    assert!(after <= before + 3000, "{before} bytes became {after}");
}

#[test]
fn a_thousand_tracks_with_their_own_times_are_not_merged() {
    let (skeleton, mut random) = (starfish(333, 3), Random::new(6));
    let raw = swinging(&skeleton, 20.0, |swing| {
        let times = KeyTimes::new((0..20).map(|key| key as f32 + random.between(0.0, 0.9))).unwrap();
        Track::linear(times.clone(), values(&times, swing)).unwrap()
    });
    let clip = checked_at_joints(&skeleton, &raw, 20);
    assert!(clip.bytes() <= 32 * keys(&raw), "{} bytes for {} keys", clip.bytes(), keys(&raw));
}

#[test]
fn a_long_journey_in_two_keys_stays_small() {
    let skeleton = starfish(2, 2);
    let journey = Channel::Translation(nth(&skeleton, 0), linear([(0.0, Vec3::ZERO), (1.0, Vec3::X * 1e4)]));
    let bytes = bake(&skeleton, [journey]).bytes();
    assert!(bytes <= 4000, "{bytes}");
}

proptest! {
    #![proptest_config(cases(96))]

    #[test]
    fn bytes_are_what_a_clip_allocates_and_in_proportion_to_its_keys(seed: u64, joints in 1..80_u32) {
        let mut random = Random::new(seed);
        let (skeleton, motion) = (random.skeleton(joints, Scales::Any), random.motion());
        let (mut raw, tolerance) = (random.clip(&skeleton, motion), Tolerance::for_skeleton(&skeleton));
        raw.markers = vec![Marker::instant("step", Ticks::ZERO).unwrap(); random.0.usize(..3)];
        let (keys, tracks) = (keys(&raw), raw.channels.len());
        let mut clip = None;
        let held = allocation_counter::measure(|| {
            let own_copy = crate::clips::with_own_times(&raw);
            clip = Clip::bake(&own_copy, &tolerance).ok();
        });
        let bytes = clip.unwrap().bytes();
        prop_assert_eq!(bytes as i64, held.bytes_current);
        prop_assert!(bytes <= 4000 + 4000 * tracks + 700 * keys, "{bytes} bytes for {keys} keys in {motion:?}");
    }
}
