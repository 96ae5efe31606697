//! Random rigs, checked against plain matrices.

use anim_graph::glam::{Quat, Vec3, Vec4};
use anim_graph::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::rig::*;
use crate::support::*;

const NAMES: [&str; 7] = ["base", "a", "b", "c", "d", "e", "tip"];

/// Half of them are on a coarse grid, so that points often coincide or line up.
fn vector() -> impl Strategy<Value = Vec3> {
    let coarse = prop::array::uniform3(-1_i8..=1).prop_map(|it| it.map(f32::from));
    prop_oneof![coarse, prop::array::uniform3(-1.0_f32..1.0)].prop_map(Vec3::from)
}

fn rotation() -> impl Strategy<Value = Quat> {
    (vector(), -1_i8..=1).prop_map(|(axis, w)| Quat::from_vec4(axis.extend(w.into()).normalize_or(Vec4::W)))
}

fn poses(scale: impl Strategy<Value = Vec3>) -> impl Strategy<Value = [Transform; 7]> {
    let local = (vector(), rotation(), scale);
    prop::array::uniform7(local.prop_map(|(translation, rotation, scale)| Transform { translation, rotation, scale }))
}

/// Scales that keep angles: some are mirrors.
fn even_scale() -> impl Strategy<Value = Vec3> {
    (vector(), 0.8_f32..1.25).prop_map(|(signs, size)| signs.signum() * size)
}

fn posed(pose: [Transform; 7]) -> Subject {
    let mut rig = Subject::new(&chain(NAMES.map(|name| (name, at(0.0, 1.0, 0.0)))));
    NAMES.into_iter().zip(pose).for_each(|(name, new)| rig.change(name, |local| *local = new));
    rig
}

/// How near to `target` bones through these joints can come, by the triangle inequality.
fn shortfall(rig: &Subject, joints: &[&str], target: Vec3) -> f32 {
    let bones: Vec<_> = joints.array_windows().map(|[a, b]| rig.position(a).distance(rig.position(b))).collect();
    let (length, longest) = (bones.iter().sum::<f32>(), bones.iter().copied().fold(0.0, f32::max));
    let distance = rig.position(joints[0]).distance(target);
    (distance - length).max(2.0 * longest - length - distance).max(0.0)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_limb_gets_as_near_as_it_can(pose in poses(even_scale()), target in vector(), pole in prop::option::of(vector()), rotation in rotation()) {
        let (mut rig, target) = (posed(pose), target * 2.0);
        let least = shortfall(&rig, &["a", "c", "tip"], target);
        let reach = rig.stack(TwoBoneController::new, rig.limb(["a", "c", "tip"], Vec3::Z));
        rig.graph[reach].set_target(Target::model(target).turned(rotation))?;
        rig.graph[reach].set_pole(pole.map(Target::model))?;
        prop_assert!((rig.position("tip").distance(target) - least).abs() < 1e-4);
        for axis in [Vec3::Y, Vec3::Z] {
            assert_close(rig.axis("tip", axis), turned(rotation).to_matrix().transform_vector(axis));
        }
    }

    #[test]
    fn a_chain_gets_as_near_as_it_can(pose in poses(even_scale()), target in vector()) {
        let (mut rig, target) = (posed(pose), target * 3.0);
        let least = shortfall(&rig, &NAMES[1..], target);
        let [root, tip] = rig.joints(["a", "tip"]);
        let reach = rig.stack(ChainController::new, Chain::new(&rig.skeleton, root, tip)?);
        rig.graph[reach].set_target(Target::model(target))?;
        let miss = rig.position("tip").distance(target) - least;
        prop_assert!(miss.abs() < 1e-3, "it misses by {miss}");
    }

    #[test]
    fn an_unlimited_gaze_finds_its_target(pose in poses(even_scale()), target in vector()) {
        let (mut rig, target) = (posed(pose), target + Vec3::splat(20.0));
        let joints = rig.joints(["a", "b", "tip"]).map(|joint| (joint, 1.0));
        let gaze = Gaze::new(&rig.skeleton, &joints, Vec3::Z, Vec3::Y)?.with_limits(GazeLimits::NONE)?;
        let look = rig.stack(LookAtController::new, gaze);
        rig.graph[look].set_target(Target::model(target))?;
        assert_close(rig.axis("tip", Vec3::Z), (target - rig.position("tip")).normalize());
    }

    #[test]
    fn flattened_rigs_and_huge_targets_stay_finite(pose in poses(vector()), target in vector(), far in prop_oneof![Just(1.0), Just(1e-30), Just(3e38_f32)]) {
        let (mut rig, goal) = (posed(pose), Target::model(target * far).turned(Quat::IDENTITY));
        let ([base, root, tip], limb) = (rig.joints(["base", "a", "tip"]), rig.limb(["a", "c", "tip"], Vec3::Z));
        let feet = rig.stack(FeetController::new, Feet::new(&rig.skeleton, base, std::slice::from_ref(&limb), Vec3::Y)?);
        let look = rig.stack(LookAtController::new, Gaze::new(&rig.skeleton, &[(root, 1.0), (tip, 1.0)], Vec3::Z, Vec3::Y)?);
        let bend = rig.stack(ChainController::new, Chain::new(&rig.skeleton, root, tip)?);
        let reach = rig.stack(TwoBoneController::new, limb);
        rig.graph[feet].set_ground(0, Ground { point: target * far, normal: target.normalize_or(Vec3::Y) })?;
        rig.graph[look].set_target(goal)?;
        rig.graph[bend].set_target(goal)?;
        rig.graph[reach].set_target(goal)?;
        for local in rig.locals() {
            prop_assert!(local.is_finite() && local.rotation.is_normalized(), "{local:?}");
        }
    }
}
