//! Every kernel against the slow model, and every SIMD level against the others.

use anim_core::glam::{DMat3, Quat, Vec3};
use anim_core::*;
use proptest::prelude::*;

use crate::fixtures::*;
use crate::random::{Random, Scales};
use crate::slow::{self, SlowPose};

/// What `work` gives, once its bits are seen to be the same at every level.
#[track_caller]
fn at_every_level<T>(bits: impl Fn(&T) -> Vec<u32>, mut work: impl FnMut(Kernels) -> T) -> T {
    let best = work(Kernels::detect());
    for kernels in every_level() {
        assert!(bits(&work(kernels)) == bits(&best), "{} gives other bits", kernels.level());
    }
    best
}

/// The weight of each joint and of each curve.
fn weights(skeleton: &Skeleton, weight: f32, mask: Option<&Mask>) -> [Vec<f64>; 2] {
    let joints = skeleton.joints().map(|joint| mask.map_or(1.0, |mask| mask.joint(joint)));
    let curves = skeleton.curves().map(|curve| mask.map_or(1.0, |mask| mask.curve(curve)));
    let times_weight = |own: f32| f64::from(own) * f64::from(weight);
    [joints.map(times_weight).collect(), curves.map(times_weight).collect()]
}

fn joint_counts() -> impl Strategy<Value = u32> {
    prop_oneof![1..=50_u32, 1..=300_u32]
}

proptest! {
    #![proptest_config(cases(96))]

    #[test]
    fn sample_follows_the_tracks(seed: u64, joints in joint_counts()) {
        let mut random = Random::new(seed);
        let (skeleton, mut motion) = (random.skeleton(joints, Scales::Unit), random.motion());
        motion.shares[2] = motion.shares[2].min(2.0 / joints as f32);
        let raw = random.clip(&skeleton, motion);
        let tolerance = Tolerance::for_skeleton(&skeleton);
        let clip = Clip::bake(&raw, &tolerance).unwrap();
        for _ in 0..8 {
            let time = random.time(&clip);
            let pose = at_every_level(|pose| pose_bits(&skeleton, pose), |kernels| {
                let mut pose = Pose::default();
                kernels.sample(&clip, time, &mut pose);
                pose
            });
            let share = f64::from(tolerance.distance()).max(2e-3);
            SlowPose::of(&skeleton, &pose).assert_near(&SlowPose::sample(&skeleton, &raw, time), 2e-3, share);
        }
    }

    #[test]
    fn blend_is_a_slerp(seed: u64, joints in joint_counts(), weight in prop_oneof![Just(0.0), Just(1.0), 0.0..1.0_f32]) {
        let mut random = Random::new(seed);
        let skeleton = random.skeleton(joints, Scales::Any);
        let kind = random.pick(&[PoseKind::Whole, PoseKind::Whole, PoseKind::Additive]);
        let [base, layer] = [PoseKind::Whole, kind].map(|kind| random.pose(&skeleton, kind));
        let mask = random.mask(&skeleton);
        let pose = at_every_level(|pose| pose_bits(&skeleton, pose), |kernels| {
            let mut pose = base.clone();
            kernels.blend(&mut pose, &layer, weight, mask.as_deref());
            pose
        });
        let [joints, curves] = weights(&skeleton, weight, mask.as_deref());
        let mut expected = SlowPose::of(&skeleton, &base);
        expected.blend(&SlowPose::of(&skeleton, &layer), &joints, &curves);
        SlowPose::of(&skeleton, &pose).assert_near(&expected, 2e-3, 1e-6);
    }

    #[test]
    fn add_applies_a_multiple_of_the_difference(
        seed: u64,
        joints in joint_counts(),
        weight in prop_oneof![Just(1.0), 0.0..1.0_f32, 1.0..16.0_f32],
    ) {
        let mut random = Random::new(seed);
        let skeleton = random.skeleton(joints, Scales::Any);
        let kinds = [(); 2].map(|()| random.pick(&[PoseKind::Whole, PoseKind::Additive]));
        let [base, delta] = kinds.map(|kind| random.pose(&skeleton, kind));
        let mask = random.mask(&skeleton);
        let pose = at_every_level(|pose| pose_bits(&skeleton, pose), |kernels| {
            let mut pose = base.clone();
            kernels.add(&mut pose, &delta, weight, mask.as_deref());
            pose
        });
        let [joints, curves] = weights(&skeleton, weight, mask.as_deref());
        let mut expected = SlowPose::of(&skeleton, &base);
        expected.add(&SlowPose::of(&skeleton, &delta), &joints, &curves);
        // An exaggerated layer's error is exaggerated with it.
        let times = f64::from(weight.ceil().max(1.0));
        SlowPose::of(&skeleton, &pose).assert_near(&expected, 2e-3 * times, 1e-6 * times);
    }

    #[test]
    fn p40a_palette_sums_in_the_order_of_the_scalar_product(seed: u64, joints in joint_counts()) {
        let mut random = Random::new(seed);
        let skeleton = random.skeleton(joints, Scales::Any);
        let (skin, pose) = (random.skin(&skeleton), random.pose(&skeleton, PoseKind::Whole));
        let palette = at_every_level(|palette: &Vec<_>| bits(palette), |kernels| palette(kernels, &skin, &pose));

        let models = skeleton.model_matrices(&pose);
        let slots = skin.joints().iter().zip(skin.inverse_binds());
        let scalar: Vec<_> = slots.map(|(joint, &inverse_bind)| models[joint.index()] * inverse_bind).collect();
        prop_assert!(bits(&palette) == bits(&scalar));

        let expected = SlowPose::of(&skeleton, &pose).palette(&skin);
        let size = slow::worst(expected.iter().flat_map(|matrix| matrix.to_cols_array())).max(1.0);
        for (actual, expected) in palette.iter().zip(expected) {
            prop_assert!(slow::affine(actual).abs_diff_eq(expected, 2e-5 * size), "{actual:?} is not {expected}");
        }
    }

    #[test]
    fn palettes_equal_one_palette_at_a_time_and_touch_nothing_else(seed: u64, joints in joint_counts()) {
        let mut random = Random::new(seed);
        let mut scratch = PaletteScratch::default();
        for joints in [joints, joints.div_ceil(3)] {
            let skeleton = random.skeleton(joints, Scales::Any);
            let (skin, motion) = (random.skin(&skeleton), random.motion());
            let clip = Clip::bake(&random.clip(&skeleton, motion), &Tolerance::for_skeleton(&skeleton)).unwrap();
            let (count, odd_ones) = (random.0.usize(..=35), random.pick(&[0.0, 0.1, 1.0]));
            let poses: Vec<_> = (0..count).map(|_| {
                let kind = random.pick(&[PoseKind::Whole, PoseKind::Additive]);
                if random.chance(odd_ones) { random.pose(&skeleton, kind) } else { sample(&clip, random.time(&clip)) }
            }).collect();
            let slots = skin.joints().len();
            let mut starts: Vec<_> = (0..count).map(|index| index * (slots + 2) + random.0.usize(..=2)).collect();
            if random.chance(0.2) {
                random.0.shuffle(&mut starts);
            }

            let blank = vec![JointMatrix([[7.0; 4]; 3]); count * (slots + 2)];
            let mut expected = blank.clone();
            for (pose, &start) in poses.iter().zip(&starts) {
                Kernels::detect().palette(&skin, pose, &mut scratch, &mut expected[start..][..slots]);
            }
            for kernels in every_level() {
                let mut out = blank.clone();
                kernels.palettes(&skin, &poses, &mut scratch, &mut out, &starts);
                prop_assert!(bits(&out) == bits(&expected), "{count} poses at {}", kernels.level());
            }
        }
    }

    #[test]
    fn skin_morphs_and_then_blends_matrices(seed: u64, vertices in 0..120_u32, width in 0..=12_u32, slots in 1..300_usize) {
        let mut random = Random::new(seed);
        let palette: Vec<_> = (0..slots).map(|_| random.transform(Scales::Any).to_matrix()).collect();
        let weights = [0.0, 1.0, -1.5, 2.5, 0.3][random.0.usize(..=5)..].to_vec();
        let raw = random.mesh(vertices, slots, width, weights.len());
        let mesh = Mesh::new(raw.clone()).unwrap();
        let actual = at_every_level(|vertices: &Vec<_>| bits(vertices), |kernels| skinned(kernels, &mesh, &palette, &weights));

        let palette: Vec<_> = palette.iter().map(slow::affine).collect();
        let weights: Vec<_> = weights.into_iter().map(f64::from).collect();
        for (actual, expected) in actual.iter().zip(slow::skin(&raw, &palette, &weights)) {
            prop_assert!(actual.position.as_dvec3().distance(expected.position) < 1e-5, "{actual:?}");
            prop_assert!(actual.normal.is_finite());
            if expected.matrix.determinant().abs() > 1e-3 {
                let normal = (expected.matrix.inverse().transpose() * expected.own_normal).normalize();
                prop_assert!(actual.normal.as_dvec3().distance(normal) < 1e-3, "{actual:?} has not the normal {normal}");
            } else if expected.matrix == DMat3::ZERO {
                prop_assert!(actual.normal.as_dvec3().distance(expected.own_normal) < 1e-5);
            }
        }
    }
}

#[test]
fn blend_stays_within_two_milliradians_up_to_half_a_turn() {
    let skeleton = chain([Transform::IDENTITY; 181]);
    let mut layer = skeleton.rest().clone();
    for joint in skeleton.joints() {
        layer.set_local(joint, turned(turn(Vec3::ONE, joint.index() as f64)));
    }
    for weight in (0..=100).map(|percent| percent as f32 / 100.0) {
        let (mut pose, mut expected) = (skeleton.rest().clone(), SlowPose::of(&skeleton, skeleton.rest()));
        Kernels::detect().blend(&mut pose, &layer, weight, None);
        expected.blend(&SlowPose::of(&skeleton, &layer), &[weight.into(); 181], &[]);
        SlowPose::of(&skeleton, &pose).assert_near(&expected, 2e-3, 0.0);
    }
}

#[test]
fn p40a_cancelling_terms_sum_alike_at_every_level() {
    let (skeleton, joint) =
        lone_joint(Transform { rotation: Quat::from_xyzw(0.5, 0.5, 0.5, 0.5), ..at(1.0, 1.0, 1.0) });
    let skin = Skin::new(&skeleton, [(joint, at(1e8, 1.0, -1e8).to_matrix())]).unwrap();
    at_every_level(|palette: &Vec<_>| bits(palette), |kernels| palette(kernels, &skin, skeleton.rest()));

    let row = JointMatrix([[1e8, 1.0, -1e8, 1.0]; 3]);
    let mesh = Mesh::new(points([Vec3::ONE])).unwrap();
    for kernels in every_level() {
        assert_eq!(skinned(kernels, &mesh, &[row], &[])[0].position, Vec3::ZERO, "neighbours are summed first");
    }
}

#[test]
fn levels_are_found_by_name() {
    for level in SimdLevel::available() {
        assert_eq!(level.to_string().parse(), Ok(level));
    }
    assert_eq!(SimdLevel::available().next(), Some(Kernels::detect().level()));
    assert!("avx-512".parse::<SimdLevel>().unwrap_err().to_string().ends_with("the nearest is `avx512`"));
    let missing = [SimdLevel::Neon, SimdLevel::Avx2].into_iter().find_map(|level| Kernels::at(level).err()).unwrap();
    assert_eq!(missing.best, Kernels::detect().level());
}

#[test]
fn a_normal_under_a_vast_scale_is_the_meshs_own() {
    let mesh = Mesh::new(RawMesh { normals: vec![glam::Vec3::Y], ..points([glam::Vec3::X]) }).unwrap();
    for (kernels, scale) in every_level().flat_map(|kernels| [1e10, 1e20, 1e30].map(|scale| (kernels, scale))) {
        let vertex = skinned(kernels, &mesh, &[scaled(glam::Vec3::splat(scale)).to_matrix()], &[])[0];
        assert_eq!((vertex.position, vertex.normal), (glam::Vec3::X * scale, glam::Vec3::Y));
    }
}

#[test]
fn a_rest_pose_or_an_inverse_bind_that_overflows_gives_a_matrix_of_zeros() {
    let (big, vast) = (scaled(glam::Vec3::splat(1e11)), at(1e30, 0.0, 0.0));
    for (tip, bind) in [(vast, Transform::IDENTITY), (Transform::IDENTITY, vast)] {
        let skeleton = chain([big, tip]);
        let skin = Skin::new(&skeleton, [(nth(&skeleton, 1), bind.to_matrix())]).unwrap();
        assert_eq!(palette(Kernels::detect(), &skin, skeleton.rest()), [JointMatrix([[0.0; 4]; 3])]);
    }
}
