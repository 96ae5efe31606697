//! Both kinds of bounds contain every joint and vertex.

use anim_core::glam::Vec3;
use anim_core::internal::Sweep;
use anim_core::*;
use proptest::prelude::*;

use crate::fixtures::*;
use crate::random::{Motion, Random, Scales};

#[track_caller]
fn assert_contains(model: &Model, sweep: &Sweep<'_>, pose: &Pose) {
    let (skin, joints) = (&model.skins()[0], sweep.joint_bounds());
    for joint in model.skeleton().model_matrices(pose).iter().map(JointMatrix::translation) {
        assert!(joints.contains(joint), "the joint at {joint} is outside {joints:?}");
    }
    let boxes = [sweep.skin_bounds(skin), skin.bounds(&palette(Kernels::detect(), skin, pose), pose.curves())];
    for SkinnedVertex { position, .. } in model.posed_parts(pose).flatten() {
        assert!(boxes.iter().all(|bounds| bounds.contains(position)), "{position} is outside one of {boxes:?}");
    }
}

proptest! {
    #![proptest_config(cases(1000))]

    #[test]
    fn bounds_contain_any_mix_of_clips(seed: u64, joints in prop_oneof![1..8_u32, 1..24_u32], layers in 0..4_usize) {
        let mut random = Random::new(seed);
        let scales = random.pick(&[Scales::Unit, Scales::Any]);
        let model = random.model(joints, scales);
        let (skeleton, kernels) = (model.skeleton(), Kernels::detect());
        let mut sweep = Sweep::new(skeleton);
        let mut pose = skeleton.rest().clone();
        for layer in 0..=layers {
            let kind = if layer > 0 && random.chance(0.5) { PoseKind::Additive } else { PoseKind::Whole };
            // Each source of slack hides a fault in the others, so most clips have few.
            let shares = [[0.0, 0.3, 1.0], [0.0, 0.2, 0.6], [0.0, 0.0, 0.15]].map(|options| random.pick(&options));
            let motion = Motion { kind, shares, frames: 3, stride: random.pick(&[0.02, 0.5]), ..random.motion() };
            let mut raw = random.clip(skeleton, motion);
            let root = skeleton.joints().next().unwrap();
            raw.channels.retain(|channel| !matches!(channel, Channel::Translation(joint, _) if *joint == root));
            if random.chance(0.5) {
                raw.channels.push(Channel::Translation(root, linear([-0.1, 0.05, 0.1].map(|time| (time, random.vector(30.0))))));
            }
            let clip = Clip::bake(&raw, model.tolerance()).unwrap();
            let time = random.time(&clip);
            let (own, mask) = (sample(&clip, time), random.mask(skeleton));
            if layer == 0 && random.chance(0.1) {
                sweep.rest();
                continue;
            }
            sweep.sample(&clip, time);
            if layer == 0 {
                pose = own;
            } else if kind == PoseKind::Additive {
                let weight = random.pick(&[0.3, 1.0, 1.0, 2.5, 16.0]);
                sweep.add(weight);
                kernels.add(&mut pose, &own, weight, mask.as_deref());
            } else {
                mask.iter().for_each(|mask| sweep.mask(mask));
                kernels.blend(&mut pose, &own, random.pick(&[0.2, 0.5, 1.0]), mask.as_deref());
            }
            assert_contains(&model, &sweep, &pose);
        }
        assert_contains(&model, &sweep, &pose);
    }
}

/// A root, hips that fork, and two limbs of two joints, with a vertex beyond the end of one.
fn biped(hips: Transform) -> Model {
    let (left, right) = (at(0.5, 0.0, 0.0), at(-0.5, 0.0, 0.0));
    let joints = [
        (None, Transform::IDENTITY),
        (Some(0), hips),
        (Some(1), left),
        (Some(2), left),
        (Some(1), right),
        (Some(4), right),
    ];
    let skeleton = Skeleton::new(&raw_joints(joints), &[]).unwrap();
    let skin = Skin::new(&skeleton, [(nth(&skeleton, 3), JointMatrix::IDENTITY)]).unwrap();
    Model::new(raw_model(&skin, points([Vec3::ZERO, Vec3::X * 0.2]))).unwrap()
}

fn swept<'a>(model: &'a Model, clips: &[&Clip], time: Ticks) -> Sweep<'a> {
    let mut sweep = Sweep::new(model.skeleton());
    clips.iter().for_each(|clip| sweep.sample(clip, time));
    sweep
}

#[test]
fn a_blend_of_two_swings_reaches_farther_than_either() {
    let model = biped(at(0.0, 1.0, 0.0));
    let swing =
        |degrees| bake(model.skeleton(), [Channel::Rotation(nth(model.skeleton(), 1), held(turn(Vec3::Z, degrees)))]);
    let (up, down) = (swing(45.0), swing(-45.0));
    let mut pose = sample(&up, Ticks::ZERO);
    Kernels::detect().blend(&mut pose, &sample(&down, Ticks::ZERO), 0.5, None);
    assert_contains(&model, &swept(&model, &[&up, &down], Ticks::ZERO), &pose);
}

#[test]
fn a_mask_may_take_the_root_from_one_clip_and_the_hips_from_another() {
    let model = biped(at(0.0, 1.0, 0.0));
    let skeleton = model.skeleton();
    let travel = |joint| bake(skeleton, [Channel::Translation(nth(skeleton, joint), held(Vec3::X * 10.0))]);
    let (by_root, by_hips, mask) = (travel(0), travel(1), Mask::from_pattern(skeleton, "*j1").unwrap());
    let (mut pose, mut sweep) = (sample(&by_root, Ticks::ZERO), swept(&model, &[&by_root, &by_hips], Ticks::ZERO));
    Kernels::detect().blend(&mut pose, &sample(&by_hips, Ticks::ZERO), 1.0, Some(&mask));
    sweep.mask(&mask);
    assert_contains(&model, &sweep, &pose);
}

#[test]
fn the_root_stays_behind_when_the_hips_travel_and_swings_them_when_it_turns() {
    let model = biped(at(0.0, 5.0, 0.0));
    let (root, hips) = (nth(model.skeleton(), 0), nth(model.skeleton(), 1));
    for channel in [
        Channel::Translation(hips, held(Vec3::X * 50.0)),
        Channel::Rotation(root, held(turn(Vec3::Z, 30.0))),
        Channel::Rotation(root, held(turn(Vec3::Z, 180.0))),
        Channel::Scale(root, held(Vec3::splat(-2.0))),
    ] {
        let clip = bake(model.skeleton(), [channel]);
        assert_contains(&model, &swept(&model, &[&clip], Ticks::ZERO), &sample(&clip, Ticks::ZERO));
    }
}

#[test]
fn hips_hidden_at_rest_may_be_shown() {
    let model = biped(scaled(Vec3::ZERO));
    let show = bake(model.skeleton(), [Channel::Scale(nth(model.skeleton(), 1), held(Vec3::splat(3.0)))]);
    assert_contains(&model, &swept(&model, &[&show], Ticks::ZERO), &sample(&show, Ticks::ZERO));
}

#[test]
fn the_box_travels_with_a_long_walk() {
    let model = biped(at(0.0, 1.0, 0.0));
    let steps = linear((0..=1000).map(|key| (f64::from(key) / 10.0, Vec3::Z * key as f32 * 0.1)));
    let walk = bake(model.skeleton(), [Channel::Translation(nth(model.skeleton(), 0), steps)]);
    for time in [-5.0, 0.0, 33.3, 100.0, 1e9].map(seconds) {
        let sweep = swept(&model, &[&walk], time);
        assert_contains(&model, &sweep, &sample(&walk, time));
        assert!(sweep.skin_bounds(&model.skins()[0]).half_extents().max_element() < 1.4);
    }
}

#[test]
fn a_reach_that_overflows_gives_a_box_that_still_works() {
    let model = biped(at(0.0, 1.0, 0.0));
    let huge = bake(model.skeleton(), [Channel::Scale(nth(model.skeleton(), 1), held(Vec3::splat(1e14)))]);
    let mut bounds = swept(&model, &[&huge, &huge, &huge], Ticks::ZERO).joint_bounds();
    for matrix in [JointMatrix::IDENTITY, turned(turn(Vec3::Z, 45.0)).to_matrix(), at(1.0, 2.0, 3.0).to_matrix()] {
        bounds = bounds.transformed(&matrix);
        assert!(bounds.contains(Vec3::splat(1e30)) && bounds.center().is_finite(), "{bounds:?}");
    }
}

#[test]
fn nothing_has_an_empty_box() {
    let model = biped(Transform::IDENTITY);
    let (bare, mut sweep) = (Skin::at_rest(model.skeleton()).unwrap(), Sweep::new(model.skeleton()));
    assert!(sweep.joint_bounds().is_empty());
    sweep.rest();
    assert!(!bare.has_bounds() && sweep.skin_bounds(&bare).is_empty() && bare.bounds(&[], &[]).is_empty());
    assert!(Bounds::around([]).transformed(&JointMatrix::IDENTITY).is_empty());
    assert_eq!((Bounds::EMPTY.diagonal(), Bounds::EMPTY.contains(Vec3::ZERO)), (0.0, false));
}

#[test]
fn a_moved_box_is_the_box_around_its_moved_corners() {
    let mut random = Random::new(8);
    for _ in 0..100 {
        let bounds = Bounds::around([random.vector(2.0), random.vector(2.0)]);
        let matrix = random.transform(Scales::Any).to_matrix();
        let expected = Bounds::around(bounds.corners().map(|corner| matrix.transform_point(corner)));
        assert_near(bounds.transformed(&matrix).min, expected.min, 1e-5);
        assert_near(bounds.transformed(&matrix).max, expected.max, 1e-5);
    }
}
