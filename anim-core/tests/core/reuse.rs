//! Poses skip the blocks that nothing has changed, which must never let an earlier value show.

use std::sync::Arc;

use anim_core::*;
use proptest::prelude::*;

use crate::fixtures::*;
use crate::random::{Motion, Random, Scales};
use crate::slow::SlowPose;

/// Clips that each change a few scattered blocks.
fn clips(random: &mut Random) -> Vec<Arc<Clip>> {
    // Two skeletons have the same shape, so that only their ids tell them apart.
    let skeletons = [70, 70, 20].map(|joints| random.skeleton(joints, Scales::Any));
    let clip = |index: usize| {
        let skeleton = &skeletons[index % 3];
        let shares = [(); 3].map(|()| random.pick(&[0.0, 0.02, 0.05, 0.5]));
        let kind = random.pick(&[PoseKind::Whole, PoseKind::Whole, PoseKind::Additive]);
        let motion = Motion { kind, shares, frames: 3, ..random.motion() };
        Clip::bake(&random.clip(skeleton, motion), &Tolerance::for_skeleton(skeleton)).unwrap()
    };
    (0..12).map(clip).collect()
}

/// The same values, with every block marked as changed.
fn spelled_out(skeleton: &Skeleton, pose: &Pose) -> Pose {
    let mut copy = skeleton.identity().clone();
    skeleton.joints().for_each(|joint| copy.set_local(joint, pose.local(joint)));
    copy.curves_mut().copy_from_slice(pose.curves());
    copy
}

proptest! {
    #![proptest_config(cases(48))]

    #[test]
    fn p06_a_used_pose_gives_the_bits_of_a_fresh_one(seed: u64) {
        let mut random = Random::new(seed);
        let (clips, levels) = (clips(&mut random), every_level().collect::<Vec<_>>());
        let mut skeleton = clips[0].skeleton().clone();
        // `used` keeps its memory throughout, and `fresh` is dropped whenever it is overwritten.
        let (mut used, mut fresh) = (skeleton.rest().clone(), skeleton.rest().clone());
        let mut used_layer = Pose::default();
        for _ in 0..60 {
            let (kernels, step) = (random.pick(&levels), random.0.u8(..9));
            let clip = random.pick(&clips);
            let time = random.time(&clip);
            kernels.sample(&clip, time, &mut used_layer);
            let layer = sample(&clip, time);
            let is_foreign = clip.skeleton().id() != skeleton.id();
            skeleton = clip.skeleton().clone();
            let (weight, mask) = (random.pick(&[0.0, 0.3, 1.0]), random.mask(&skeleton));
            let (joint, local) = (random.joint(&skeleton), random.transform(Scales::Any));
            let channels = Channels::from_bits_truncate(random.0.u8(..));

            if step == 0 {
                used.clone_from(&used_layer);
                fresh = layer;
            } else if step == 1 || is_foreign {
                kernels.sample(&clip, time, &mut used);
                fresh = layer;
            } else {
                let change = |kernels: Kernels, pose: &mut Pose, layer: &Pose| match step {
                    2 | 3 => kernels.blend(pose, layer, weight, mask.as_deref()),
                    4 | 5 => kernels.add(pose, layer, weight, mask.as_deref()),
                    6 => pose.set_local(joint, local),
                    7 => pose.curves_mut().fill(weight),
                    _ => pose.copy_channels(layer, channels),
                };
                let mut unskipped = spelled_out(&skeleton, &fresh);
                change(kernels, &mut unskipped, &spelled_out(&skeleton, &layer));
                change(kernels, &mut used, &used_layer);
                change(Kernels::detect(), &mut fresh, &layer);
                SlowPose::of(&skeleton, &used).assert_near(&SlowPose::of(&skeleton, &unskipped), 2e-3, 1e-6);
                if random.chance(0.3) {
                    used_layer.clone_from(&used);
                }
            }
            prop_assert!(pose_bits(&skeleton, &used) == pose_bits(&skeleton, &fresh), "after step {step}");
            prop_assert!(used == fresh && used.content_id() == fresh.content_id());

            let skin = Skin::new(&skeleton, [(joint, JointMatrix::IDENTITY)]).unwrap();
            let (poses, mut out) = (vec![used.clone(); kernels.width()], vec![JointMatrix::IDENTITY; kernels.width()]);
            kernels.palettes(&skin, &poses, &mut PaletteScratch::default(), &mut out, &Vec::from_iter(0..poses.len()));
            prop_assert_eq!(bits(&out), bits(&palette(kernels, &skin, &spelled_out(&skeleton, &fresh)).repeat(poses.len())));
        }
    }
}

#[test]
fn copy_channels_takes_only_what_it_names() {
    let skeleton = chain([at(0.0, 1.0, 0.0); 20]);
    let (last, mut other) = (nth(&skeleton, 19), skeleton.identity().clone());
    let local = Transform { scale: glam::Vec3::splat(2.0), ..turned(turn(glam::Vec3::Z, 90.0)) };
    other.set_local(last, local);
    let mut pose = skeleton.rest().clone();
    pose.copy_channels(&other, Channels::TRANSLATION | Channels::SCALE);
    assert_eq!(pose.local(last), scaled(local.scale));
    assert_eq!(pose.local(nth(&skeleton, 0)), Transform::IDENTITY);
}

#[test]
fn warm_kernels_allocate_nothing() {
    let (model, kernels) = (mannequin(), Kernels::detect());
    let (skin, mesh, walk) = (&model.skins()[0], &model.parts()[0].mesh, model.clip("Walk").unwrap());
    let (delta, slots) = (walk.additive().unwrap(), skin.joints().len());
    let (mut poses, mut layer, mut scratch) = (vec![Pose::default(); 17], Pose::default(), PaletteScratch::default());
    let starts: Vec<_> = (0..poses.len()).map(|index| index * slots).collect();
    let mut out = vec![JointMatrix::IDENTITY; poses.len() * slots];
    let mut vertices = vec![SkinnedVertex::default(); mesh.positions().len()];
    let mut frame = |time| {
        for pose in &mut poses {
            kernels.sample(walk, time, pose);
            kernels.sample(&model.clips()[0], time, &mut layer);
            kernels.blend(pose, &layer, 0.5, None);
            kernels.sample(&delta, time, &mut layer);
            kernels.add(pose, &layer, 0.5, None);
        }
        kernels.palettes(skin, &poses, &mut scratch, &mut out, &starts);
        kernels.skin(mesh, &out, poses[0].curves(), &mut vertices);
    };
    frame(Ticks::ZERO);
    assert_eq!(allocation_counter::measure(|| frame(seconds(0.4))).count_total, 0);
}
