//! A chorus must give each character the bits that it gets alone, whatever it held before.

use std::sync::Arc;

use anim_core::internal::{Ahead, Chorus, MixKind, RootPin};
use anim_core::*;
use proptest::prelude::*;

use crate::fixtures::*;
use crate::random::{Motion, Random, Scales, Timing};

const LANES: usize = 16;

/// Clips of either kind, with rotations that are packed, constant among packed ones, still, and at rest.
fn clips(random: &mut Random, skeleton: &Arc<Skeleton>) -> Vec<Arc<Clip>> {
    let mut clip = || {
        let shares = [(); 3].map(|()| random.pick(&[0.0, 0.02, 0.3, 1.0]));
        let kind = random.pick(&[PoseKind::Whole, PoseKind::Whole, PoseKind::Additive]);
        let timing = random.pick(&[Timing::Frames, Timing::Frames, Timing::BeforeZero, Timing::OneKey]);
        let interpolation = Some(random.pick(&[Interpolation::Linear, Interpolation::Linear, Interpolation::Step]));
        let motion = Motion { kind, shares, timing, interpolation, ..random.motion() };
        let mut raw = random.clip(skeleton, motion);
        raw.settings.root_motion = (kind == PoseKind::Whole && random.chance(0.5)).then(|| random.joint(skeleton));
        Clip::bake(&raw, &Tolerance::for_skeleton(skeleton)).unwrap()
    };
    (0..40).map(|_| clip()).filter(|clip| Chorus::can_sample(clip)).take(5).collect()
}

/// One slot of a plan, as a chorus and as a pose for each lane.
#[derive(Default)]
struct Slot {
    chorus: Chorus,
    poses: [Pose; LANES],
}

impl Slot {
    /// Takes a pose of one of `clips`, or now and then its base.
    fn sample(&mut self, kernels: Kernels, clips: &[Arc<Clip>], joints: usize, random: &mut Random) {
        let clip: &Clip = &random.pick::<Arc<_>>(clips);
        if random.chance(0.2) {
            self.chorus.clear(kernels, clip.skeleton(), clip.kind());
            return self.poses.fill(clip.kind().base(clip.skeleton()).clone());
        }
        let times = [(); LANES].map(|()| random.time(clip));
        self.chorus.sample(kernels, clip, &times, joints);
        self.poses = times.map(|time| sample(clip, time));
        if let Some(pin) = RootPin::of(clip) {
            self.chorus.pin(pin, &times[..kernels.width()]);
            self.poses.iter_mut().zip(times).for_each(|(pose, time)| pin.apply(time, pose));
        }
    }

    fn mix(&mut self, kernels: Kernels, layer: &Self, mask: Option<&Mask>, random: &mut Random) {
        let (lead, is_sum) = (random.pick(&[0.0, 0.4, 1.0, 2.5]), random.chance(0.5));
        let lead = if is_sum { lead } else { f32::min(lead, 1.0) };
        let kind = |weight| if is_sum { MixKind::of_sum(weight) } else { MixKind::of_blend(weight, mask) };
        let weights = [(); LANES].map(|()| {
            let own = random.between(0.0, if is_sum { 3.0 } else { 1.0 });
            if kind(own) == kind(lead) { own } else { lead }
        });
        match is_sum {
            true => self.chorus.add(kernels, &layer.chorus, &weights, mask),
            false => self.chorus.blend(kernels, &layer.chorus, &weights, mask),
        }
        for ((pose, layer), weight) in self.poses.iter_mut().zip(&layer.poses).zip(weights) {
            if is_sum { kernels.add(pose, layer, weight, mask) } else { kernels.blend(pose, layer, weight, mask) }
        }
    }

    /// The palettes and curves of the first `count` lanes, from the chorus and from the poses.
    fn results(&self, kernels: Kernels, skin: &Skin, count: usize) -> [[Vec<u32>; 2]; 2] {
        let (slots, curve_count, poses) = (skin.joints().len(), skin.skeleton().curves().len(), &self.poses[..count]);
        let starts = |len: usize| Vec::from_iter((0..count).map(|lane| lane * len));
        let (mut palettes, mut curves) = (vec![JointMatrix::IDENTITY; count * slots], vec![9.0; count * curve_count]);
        let (scratch, ahead) = (&mut PaletteScratch::default(), &mut Ahead::default());
        self.chorus.palettes(kernels, skin, scratch, (&mut palettes, &starts(slots)), ahead);
        self.chorus.curves(kernels, (&mut curves, &starts(curve_count)));
        let lone_palettes = poses.iter().flat_map(|pose| bits(&palette(kernels, skin, pose))).collect();
        [[bits(&palettes), bits(&curves)], [lone_palettes, poses.iter().flat_map(|pose| bits(pose.curves())).collect()]]
    }
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn a_used_chorus_gives_the_bits_of_one_character_at_a_time(seed: u64) {
        let mut random = Random::new(seed);
        // Two skeletons have the same shape, so that only their ids tell them apart.
        let rigs = [70, 70, 13].map(|joints| {
            let scales = random.pick(&[Scales::Unit, Scales::Any]);
            let skeleton = random.skeleton(joints, scales);
            (clips(&mut random, &skeleton), skeleton)
        });
        for kernels in every_level() {
            let [mut base, mut layer] = <[Slot; 2]>::default();
            for _ in 0..12 {
                let (clips, skeleton) = &rigs[random.0.usize(..rigs.len())];
                let (skin, count) = (random.skin(skeleton), random.0.usize(kernels.width() / 2 + 1..=kernels.width()));
                let needed = skin.joints().iter().map(|joint| joint.index() + 1).max().unwrap();
                let joints = random.pick(&[needed, usize::MAX]);
                base.sample(kernels, clips, joints, &mut random);
                for _ in 0..random.0.u8(..3) {
                    if random.chance(0.2) {
                        layer.chorus.copy(&base.chorus);
                        layer.poses.clone_from(&base.poses);
                    } else {
                        layer.sample(kernels, clips, joints, &mut random);
                    }
                    base.mix(kernels, &layer, random.mask(skeleton).as_deref(), &mut random);
                }
                let [together, alone] = base.results(kernels, &skin, count);
                prop_assert!(together == alone, "at {}", kernels.level());
            }
        }
    }
}
