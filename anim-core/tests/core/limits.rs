//! The largest inputs, the smallest, and the most extreme finite ones.

use std::sync::Arc;

use anim_core::glam::{Quat, Vec3};
use anim_core::internal::Sweep;
use anim_core::*;
use proptest::prelude::*;

use crate::fixtures::*;
use crate::random::Random;

fn bare(skeleton: &Arc<Skeleton>, clips: Vec<RawClip>) -> RawModel {
    RawModel {
        skeleton: skeleton.clone(),
        skins: Vec::new(),
        parts: Vec::new(),
        clips,
        coordinates: Default::default(),
        warnings: Vec::new(),
    }
}

/// Runs every stage on the most joints, each 1 above its parent, and gives the height of the last.
fn last_height(parent: fn(u32) -> Option<u32>) -> f32 {
    let joints = raw_joints((0..Skeleton::LIMIT as u32).map(|index| (parent(index), at(0.0, 1.0, 0.0))));
    let skeleton = Skeleton::new(&joints, &[]).unwrap();
    let last = skeleton.joint("j65534").unwrap();
    let clip = bake(&skeleton, [Channel::Translation(last, linear([(0.0, Vec3::Y), (1.0, Vec3::Y * 101.0)]))]);
    let (kernels, mut pose, mut sweep) = (Kernels::detect(), skeleton.rest().clone(), Sweep::new(&skeleton));
    let every_name = joints.iter().map(|joint| &*joint.name).collect::<Vec<_>>().join(" ");
    let mask = Mask::from_pattern(&skeleton, &format!("*j0 -*j1 {every_name}")).unwrap();
    kernels.blend(&mut pose, &sample(&clip, Ticks::SECOND), 1.0, Some(&mask));
    sweep.sample(&clip, Ticks::SECOND);

    let skin = Skin::new(&skeleton, skeleton.joints().map(|joint| (joint, JointMatrix::IDENTITY))).unwrap();
    let (single, poses) = (palette(kernels, &skin, &pose), vec![pose; kernels.width()]);
    let mut bundled = vec![JointMatrix::IDENTITY; poses.len() * single.len()];
    let starts: Vec<_> = (0..bundled.len()).step_by(single.len()).collect();
    kernels.palettes(&skin, &poses, &mut PaletteScratch::default(), &mut bundled, &starts);
    assert!(single.repeat(poses.len()) == bundled && sweep.joint_bounds().contains(single[last.index()].translation()));
    single[last.index()].translation().y.round()
}

#[test]
fn the_most_joints_work_as_one_chain() {
    assert_eq!(last_height(|index| index.checked_sub(1)), 65_635.0);
}

#[test]
fn the_most_joints_work_as_a_star() {
    assert_eq!(last_height(|index| (index > 0).then_some(0)), 102.0);
}

#[test]
fn the_most_curves_work_and_one_more_of_anything_is_refused() {
    let curves: Vec<_> = (0..=Skeleton::LIMIT).map(|index| RawCurve { name: format!("c{index}"), rest: 1.0 }).collect();
    let skeleton = Skeleton::new(&[], &curves[..Skeleton::LIMIT]).unwrap();
    let clip = bake(&skeleton, [Channel::Curve(skeleton.curve("c65534").unwrap(), held(2.0))]);
    assert_eq!(sample(&clip, Ticks::ZERO).curves()[65_533..], [1.0, 2.0]);

    assert_eq!(Skeleton::new(&[], &curves).unwrap_err().to_string(), "65536 curves are more than the limit of 65535");
    let joints = raw_joints(vec![(None, Transform::IDENTITY); Skeleton::LIMIT + 1]);
    assert_eq!(Skeleton::new(&joints, &[]).unwrap_err(), SkeletonError::TooLarge { kind: "joints", count: 65_536 });
    let (skeleton, joint) = lone_joint(Transform::IDENTITY);
    let slots = vec![(joint, JointMatrix::IDENTITY); Skeleton::LIMIT + 1];
    assert_eq!(Skin::new(&skeleton, slots).unwrap_err(), SkinError::Size { count: 65_536 });
}

#[test]
fn too_many_clips_for_the_joints_are_refused() {
    let raw = bare(&chain([Transform::IDENTITY; 5000]), vec![RawClip::default(); 10_001]);
    assert_eq!(Model::new(raw).unwrap_err(), ModelError::TooManyClips { clips: 10_001, joints: 5000 });
}

#[test]
fn an_empty_skeleton_and_an_empty_mesh_work() {
    let skeleton = chain([]);
    let model = Model::new(bare(&skeleton, vec![RawClip::default()])).unwrap();
    let (clip, mask) = (&model.clips()[0], Mask::from_pattern(&skeleton, "").unwrap());
    let mut pose = sample(clip, Ticks::SECOND);
    Kernels::detect().add(&mut pose, &sample(&clip.additive().unwrap(), Ticks::ZERO), 1.0, Some(&mask));
    assert!(pose == *skeleton.rest() && model.rest_bounds().is_empty() && model.tolerance().distance() > 0.0);

    let skin = Skin::at_rest(&chain([Transform::IDENTITY])).unwrap();
    let model = Model::new(raw_model(&skin, RawMesh::default())).unwrap();
    assert_eq!(model.posed_parts(skin.skeleton().rest()).collect::<Vec<_>>(), [[]]);
    assert_eq!(model.parts()[0].mesh.heaviest_influences::<4>(), (Vec::new(), 0.0));
}

#[test]
fn a_vast_or_minute_skeleton_keeps_its_motion() {
    for size in [1e30, 1e-30, 1e-44] {
        let skeleton = chain([Transform::IDENTITY, at(0.0, size, 0.0)]);
        let (root, end) = (nth(&skeleton, 0), turn(Vec3::Z, 40.0));
        let clip = bake(&skeleton, [Channel::Rotation(root, linear([(0.0, Quat::IDENTITY), (1.0, end)]))]);
        assert_same_turn(sample(&clip, Ticks::SECOND).local(root).rotation, end);
    }
}

proptest! {
    #![proptest_config(cases(1000))]

    #[test]
    fn extreme_finite_input_is_refused_or_gives_no_nan(seed: u64) {
        const EXTREMES: [f32; 9] = [0.0, 1e-44, -1e-30, 1e-10, 1e14, -1e14, 1e30, f32::MAX, f32::MIN];
        let (mut random, mut choices) = (Random::new(seed), Random::new(!seed));
        let rate = random.pick(&[0.02, 0.1, 0.4]);
        let mut number = || if random.chance(rate) { random.pick(&EXTREMES) } else { random.between(-1.0, 1.0) };
        let mut vector = || Vec3::new(number(), number(), number());
        let quat = |vector: Vec3| Quat::from_vec4(vector.extend(vector.x));
        let mut transform = || Transform { translation: vector(), rotation: quat(vector()), scale: vector() };
        let joints = raw_joints([None, Some(0), Some(1), Some(1), Some(2), Some(3)].map(|parent| (parent, transform())));
        let Ok(skeleton) = Skeleton::new(&joints, &[]) else { return Ok(()) };
        let tolerance = Tolerance::for_skeleton(&skeleton);
        prop_assert!(tolerance.distance().is_finite() && tolerance.distance() > 0.0);

        let joint = choices.joint(&skeleton);
        let times = KeyTimes::new([-2e9, 0.0, choices.pick(&[0.0, 1e-9, 1.0, 2e9])][choices.0.usize(..2)..].to_vec()).unwrap();
        let values = times.iter().map(|_| vector()).collect();
        let tangents = times.iter().map(|_| Tangents { arriving: vector(), leaving: vector() }).collect();
        let mut channels = vec![
            Channel::Translation(joint, Track::cubic(times, values, tangents).unwrap()),
            Channel::Scale(joint, linear([(0.0, vector()), (1.0, vector())])),
        ];
        let spin = Track::linear(KeyTimes::new([0.0, 1.0]).unwrap(), vec![quat(vector()), quat(vector())]);
        channels.extend(spin.map(|spin| Channel::Rotation(joint, spin)));
        if let Ok(clip) = Clip::bake(&raw_clip(channels), &tolerance) {
            let (time, mut sweep) = (choices.time(&clip), Sweep::new(&skeleton));
            sweep.sample(&clip, time);
            let bounds = sweep.joint_bounds();
            prop_assert!(bounds.min.is_finite() && bounds.max.is_finite(), "{bounds:?}");
            for pose in clip.additive().into_iter().chain([clip]).map(|clip| sample(&clip, time)) {
                prop_assert!(skeleton.joints().all(|joint| pose.local(joint).is_finite()));
            }
        }

        let mesh = RawMesh { triangles: vec![[0, 1, 2]], ..points([vector(), vector(), vector()]) };
        if let Ok(model) = Model::new(raw_model(&Skin::at_rest(&skeleton).unwrap(), mesh)) {
            prop_assert!(model.tolerance().distance().is_finite());
            prop_assert!(model.posed_parts(skeleton.rest()).flatten().all(|vertex| vertex.position.is_finite()));
        }
    }
}
