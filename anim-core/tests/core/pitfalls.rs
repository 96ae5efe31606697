//! Faults that other animation systems have had, in sampling and blending.

use anim_core::glam::{Quat, Vec3};
use anim_core::*;

use crate::fixtures::*;

fn blended(base: &Clip, layer: &Clip, weight: f32) -> Pose {
    let mut pose = sample(base, Ticks::ZERO);
    Kernels::detect().blend(&mut pose, &sample(layer, Ticks::ZERO), weight, None);
    pose
}

#[test]
fn p01_t17_opposite_signs_take_the_short_arc() {
    let (skeleton, joint) = lone_joint(Transform::IDENTITY);
    for (from, to) in [(1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)] {
        let (from, to, halfway) = (Quat::IDENTITY * from, turn(Vec3::Z, 4.0) * to, turn(Vec3::Z, 2.0));
        let track = linear([(0.0, from), (1.0, to)]);
        assert_same_turn(track.sample(seconds(0.5)), halfway);

        let channel = [Channel::Rotation(joint, track)];
        let (rows, exact) = (bake(&skeleton, channel.clone()), bake_exactly(&skeleton, channel));
        assert_eq!((rows.exact_tracks(), exact.exact_tracks()), (0, 1));
        assert_same_turn(sample(&rows, seconds(0.5)).local(joint).rotation, halfway);
        assert_same_turn(sample(&exact, seconds(0.5)).local(joint).rotation, halfway);

        let clips = [from, to].map(|key| bake(&skeleton, [Channel::Rotation(joint, held(key))]));
        assert_same_turn(blended(&clips[0], &clips[1], 0.5).local(joint).rotation, halfway);

        let [mut base, mut layer] = [skeleton.rest().clone(), skeleton.identity().clone()];
        base.set_local(joint, turned(from));
        layer.set_local(joint, turned(to));
        let half = Mask::from_weights(&skeleton, &[0.5], &[]).unwrap();
        for kernels in every_level() {
            for (weight, mask) in [(0.5, None), (1.0, Some(&*half))] {
                let [mut blend, mut sum] = [base.clone(), base.clone()];
                kernels.blend(&mut blend, &layer, weight, mask);
                kernels.add(&mut sum, &layer, weight, mask);
                assert_same_turn(blend.local(joint).rotation, halfway);
                assert_same_turn(sum.local(joint).rotation, halfway);
            }
        }
    }
}

#[test]
fn t17_a_tiny_turn_still_follows_the_fraction() {
    let (skeleton, joint) = lone_joint(Transform::IDENTITY);
    let end = -turn(Vec3::Z, 0.004);
    let (mut pose, mut layer) = (skeleton.rest().clone(), skeleton.rest().clone());
    layer.set_local(joint, turned(end));
    Kernels::detect().blend(&mut pose, &layer, 0.25, None);
    for rotation in [Quat::IDENTITY.interpolate(end, 0.25), pose.local(joint).rotation] {
        assert!(angle_between(rotation.as_dquat(), turn(Vec3::Z, 0.001).as_dquat()) < 1e-9, "{rotation}");
    }
}

#[test]
fn p03_cubic_tangents_are_per_second() {
    let tangents = [(99.0, 4.0), (-2.0, 99.0)].map(|(a, l)| Tangents { arriving: Vec3::X * a, leaving: Vec3::X * l });
    let track = Track::cubic(KeyTimes::new([0.0, 2.0]).unwrap(), vec![Vec3::ZERO, Vec3::X], tangents.into()).unwrap();
    let (skeleton, joint) = lone_joint(Transform::IDENTITY);
    let clip = bake(&skeleton, [Channel::Translation(joint, track.clone())]);
    for (time, x) in [(-1.0, 0.0), (0.5, 1.46875), (1.0, 2.0), (3.0, 1.0)] {
        assert_near(track.sample(seconds(time)), Vec3::X * x, 1e-6);
        assert_near(sample(&clip, seconds(time)).local(joint).translation, Vec3::X * x, 1e-4);
    }
}

/// Samples a track, its rows and its exact form at each time in turn, into one pose.
fn assert_samples(keys: &[(f64, f32)], expected: &[(f64, f32)]) {
    let (skeleton, joint) = lone_joint(Transform::IDENTITY);
    let track = linear(keys.iter().map(|&(time, x)| (time, Vec3::X * x)));
    let channel = [Channel::Translation(joint, track.clone())];
    for clip in [bake(&skeleton, channel.clone()), bake_exactly(&skeleton, channel)] {
        let mut pose = Pose::default();
        for &(time, x) in expected {
            Kernels::detect().sample(&clip, seconds(time), &mut pose);
            assert_near(pose.local(joint).translation, Vec3::X * x, 1e-4);
            assert_eq!(track.sample(seconds(time.max(0.0))).x, x);
        }
    }
}

#[test]
fn p04_the_last_key_is_reached() {
    assert_samples(
        &[(0.0, 0.0), (0.5, 1.0), (1.0, 5.0)],
        &[(1.0, 5.0), (7.0, 5.0), (0.25, 0.5), (1.0, 5.0), (-3.0, 0.0)],
    );
}

#[test]
fn t5_sampling_goes_backwards() {
    assert_samples(&[(0.0, 0.0), (1.0, 10.0), (2.0, 11.0)], &[(1.5, 10.5), (0.5, 5.0)]);
}

#[test]
fn a_clip_starts_at_zero_even_if_its_keys_start_earlier() {
    assert_samples(&[(-1.0, 0.0), (1.0, 2.0)], &[(-0.5, 1.0), (0.0, 1.0), (0.5, 1.5)]);
    assert_samples(&[(-2.0, 0.0), (-1.0, 2.0)], &[(-1.5, 2.0), (0.0, 2.0)]);
}

#[test]
fn p06_an_unkeyed_joint_is_at_rest() {
    let (skeleton, finger) = lone_joint(turned(turn(Vec3::Z, 10.0)));
    let (a, b) = (bake(&skeleton, [Channel::Rotation(finger, held(turn(Vec3::Z, 80.0)))]), bake(&skeleton, []));
    let (after_a, mut poisoned) = (sample(&a, Ticks::ZERO), skeleton.rest().clone());
    poisoned.set_local(finger, Transform { translation: Vec3::NAN, rotation: Quat::NAN, scale: Vec3::NAN });
    for mut pose in [after_a, poisoned] {
        Kernels::detect().sample(&b, Ticks::ZERO, &mut pose);
        assert_eq!(pose_bits(&skeleton, &pose), pose_bits(&skeleton, skeleton.rest()));
    }
}

#[test]
fn p07_a_missing_track_blends_towards_rest() {
    let (skeleton, joint) = lone_joint(Transform { scale: Vec3::splat(2.0), ..at(0.0, 1.0, 0.0) });
    let a = [Channel::Translation(joint, held(Vec3::Y * 3.0)), Channel::Scale(joint, held(Vec3::splat(4.0)))];
    let (a, b) = (bake(&skeleton, a), bake(&skeleton, [Channel::Rotation(joint, held(turn(Vec3::Z, 30.0)))]));
    for weight in [0.0, 0.001, 0.5, 0.999, 1.0] {
        for local in [blended(&a, &b, weight).local(joint), blended(&b, &a, 1.0 - weight).local(joint)] {
            assert_near(local.translation, Vec3::Y * (3.0 - 2.0 * weight), 1e-5);
            assert_near(local.scale, Vec3::splat(4.0 - 2.0 * weight), 1e-5);
        }
    }
}

#[test]
fn t2_t3_scale_blends_with_one_where_it_is_unkeyed() {
    let (skeleton, joint) = lone_joint(Transform::IDENTITY);
    let (tripled, plain) = (bake(&skeleton, [Channel::Scale(joint, held(Vec3::splat(3.0)))]), bake(&skeleton, []));
    assert_eq!(blended(&plain, &tripled, 0.5).local(joint).scale, Vec3::splat(2.0));
    let mut pose = blended(&tripled, &plain, 0.5);
    assert_eq!(pose.local(joint).scale, Vec3::splat(2.0));
    Kernels::detect().sample(&plain, Ticks::ZERO, &mut pose);
    Kernels::detect().blend(&mut pose, &sample(&plain, Ticks::ZERO), 0.5, None);
    assert_eq!(pose.local(joint).scale, Vec3::ONE);
}

#[test]
fn p24_uneven_scale_shears_down_the_hierarchy() {
    let skeleton = chain([scaled(Vec3::new(2.0, 1.0, 1.0)), turned(turn(Vec3::Z, 90.0)), at(1.0, 0.0, 0.0)]);
    let skin = Skin::new(&skeleton, [(nth(&skeleton, 2), JointMatrix::IDENTITY)]).unwrap();
    assert_near(palette(Kernels::detect(), &skin, skeleton.rest())[0].translation(), Vec3::Y, 1e-6);
}

#[test]
fn p26_zero_scale_hides_a_part_and_does_no_harm() {
    let skeleton = chain([at(0.0, 1.0, 0.0); 2]);
    let scale = linear([(0.0, Vec3::ONE), (1.0, Vec3::ZERO), (2.0, Vec3::ONE)]);
    let skin = Skin::at_rest(&skeleton).unwrap();
    let clips = vec![raw_clip([Channel::Scale(nth(&skeleton, 0), scale)])];
    let model = Model::new(RawModel { clips, ..raw_model(&skin, points([Vec3::X, Vec3::ONE])) }).unwrap();
    for (time, height) in [(0.0, 2.0), (0.5, 1.5), (1.0, 1.0), (2.0, 2.0)] {
        let pose = sample(&model.clips()[0], seconds(time));
        let child = skeleton.model_matrices(&pose)[1];
        assert_near(child.translation(), Vec3::Y * height, 1e-4);
        assert!(Transform::from_matrix(&child).is_finite());
        let bounds = model.skins()[0].bounds(&palette(Kernels::detect(), &skin, &pose), &[]);
        assert!(bounds.diagonal().is_finite());
        for vertex in model.posed_parts(&pose).flatten() {
            assert!(bounds.contains(vertex.position) && vertex.normal.is_normalized(), "{vertex:?}");
        }
    }
}
