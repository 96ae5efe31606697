use anim_core::glam::Vec3;
use anim_core::*;
use proptest::prelude::*;

use crate::fixtures::*;
use crate::random::{Random, Scales};
use crate::slow::{self, SlowPose};

fn added(base: &Pose, delta: &Clip, time: Ticks, weight: f32) -> Pose {
    let mut pose = base.clone();
    Kernels::detect().add(&mut pose, &sample(delta, time), weight, None);
    pose
}

#[test]
fn p09_additive_scale_is_a_ratio() {
    let (skeleton, joint) = lone_joint(Transform::IDENTITY);
    let clip = |scale| bake(&skeleton, [Channel::Scale(joint, held(Vec3::splat(scale)))]);
    let pose = |scale| sample(&clip(scale), Ticks::ZERO);
    for (source, reference, weight, expected) in [
        (1.0, 1.0, 0.0, 3.0),
        (1.0, 1.0, 0.5, 3.0),
        (1.0, 1.0, 1.0, 3.0),
        (4.0, 2.0, 1.0, 6.0),
        (4.0, 2.0, 0.5, 4.5),
        (4.0, 0.0, 1.0, 3.0),
        (0.0, 2.0, 1.0, 0.0),
    ] {
        let delta = clip(source).additive_to(&pose(reference)).unwrap();
        assert_eq!(added(&pose(3.0), &delta, Ticks::ZERO, weight).local(joint).scale, Vec3::splat(expected));
    }
}

#[test]
fn p10_a_difference_added_to_its_reference_is_its_source() {
    let (reference, source) = (turn(Vec3::Y, 90.0), turn(Vec3::Y, 90.0) * turn(Vec3::X, 30.0));
    let skeleton = chain([Transform::IDENTITY, at(0.0, 1.0, 0.0)]);
    let joint = nth(&skeleton, 0);
    let clip = bake(&skeleton, [Channel::Rotation(joint, linear([(0.0, reference), (1.0, source)]))]);
    let first = sample(&clip, Ticks::ZERO);
    for delta in [clip.additive().unwrap(), clip.additive_to(&first).unwrap()] {
        assert_eq!((delta.kind(), delta.duration()), (PoseKind::Additive, Ticks::SECOND));
        let pose = added(&first, &delta, Ticks::SECOND, 1.0);
        assert_same_turn(pose.local(joint).rotation, source);
        assert_near(skeleton.model_matrices(&pose)[1].translation(), [0.5, 0.86603, 0.0], 1.3e-4);
    }
}

#[test]
fn what_a_clip_leaves_at_rest_still_differs_from_a_reference() {
    let (skeleton, joint) = lone_joint(at(1.0, 0.0, 0.0));
    let mut reference = skeleton.rest().clone();
    reference.set_local(joint, at(4.0, 0.0, 0.0));
    let delta = bake(&skeleton, []).additive_to(&reference).unwrap();
    assert_eq!(sample(&delta, Ticks::ZERO).local(joint), at(-3.0, 0.0, 0.0));
}

#[test]
fn a_difference_is_as_fine_as_its_reference_needs() {
    let skeleton = chain([Transform::IDENTITY, Transform::IDENTITY, at(0.0, 1.0, 0.0)]);
    let swing = linear((0..30).map(|frame| (f64::from(frame) / 30.0, turn(Vec3::Z, f64::from(frame * frame % 17)))));
    let giant = Channel::Scale(nth(&skeleton, 0), held(Vec3::splat(30.0)));
    let clip = bake(&skeleton, [giant, Channel::Rotation(nth(&skeleton, 1), swing)]);
    let (first, delta) = (sample(&clip, Ticks::ZERO), clip.additive().unwrap());
    for time in (0..30).map(|frame| Ticks::frames(frame, 30)) {
        let tip = |pose: &Pose| skeleton.model_matrices(pose)[2].translation();
        assert_near(tip(&added(&first, &delta, time, 1.0)), tip(&sample(&clip, time)), 1e-4);
    }
}

proptest! {
    #![proptest_config(cases(64))]

    #[test]
    fn any_difference_added_to_its_reference_is_within_the_tolerance(seed: u64, joints in 1..40_u32) {
        let mut random = Random::new(seed);
        let (model, mut motion) = (random.model(joints, Scales::Unit), random.motion());
        // A reference that is scaled to nothing has no ratio to the rest of its clip.
        motion.shares[2] = 0.0;
        let skeleton = model.skeleton();
        let clip = Clip::bake(&random.clip(skeleton, motion), model.tolerance()).unwrap();
        let reference = sample(&clip, random.time(&clip));
        let delta = clip.additive_to(&reference).unwrap();
        for _ in 0..20 {
            let time = random.time(&clip);
            let poses = [added(&reference, &delta, time, 1.0), sample(&clip, time)].map(|pose| SlowPose::of(skeleton, &pose));
            let error = slow::vertex_error(&model, poses.each_ref());
            prop_assert!(error <= model.tolerance().distance().into(), "{error} in {motion:?}");
        }
    }
}
