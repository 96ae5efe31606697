use anim_core::glam::{Quat, Vec3, vec3};
use anim_core::{TwoBone, TwoBoneSolution};
use proptest::prelude::*;

use crate::fixtures::{assert_near, assert_same_turn, cases};

/// Bones of 3 and 4 with a right angle between them.
const BENT: TwoBone =
    TwoBone { root: Vec3::ZERO, middle: vec3(1.8, 2.4, 0.0), tip: vec3(5.0, 0.0, 0.0), bend: Vec3::ZERO };
const STRAIGHT: TwoBone = TwoBone { middle: vec3(3.0, 0.0, 0.0), tip: vec3(7.0, 0.0, 0.0), bend: Vec3::Z, ..BENT };

/// The middle and the tip, from the turns alone.
fn turned(limb: &TwoBone, solution: &TwoBoneSolution) -> [Vec3; 2] {
    let turn = |turn: Quat, bone: Vec3| (turn.as_dquat() * bone.as_dvec3()).as_vec3();
    let middle = limb.root + turn(solution.upper, limb.middle - limb.root);
    [middle, middle + turn(solution.lower, limb.tip - limb.middle)]
}

#[track_caller]
fn assert_solves(limb: TwoBone, target: Vec3, pole: Option<Vec3>, [middle, tip]: [[f32; 3]; 2]) {
    let found = turned(&limb, &limb.solve(target, pole));
    assert_near(found[0], middle, 1e-5);
    assert_near(found[1], tip, 1e-5);
}

#[test]
fn a_limb_on_its_target_does_not_turn_even_if_it_bends_backwards() {
    for limb in [BENT, STRAIGHT, TwoBone { middle: vec3(3.0, 0.0, -0.1), ..STRAIGHT }] {
        let solution = limb.solve(limb.tip, None);
        assert_same_turn(solution.upper, Quat::IDENTITY);
        assert_same_turn(solution.lower, Quat::IDENTITY);
    }
}

#[test]
fn the_middle_joint_points_at_the_pole() {
    assert_solves(BENT, Vec3::X * 5.0, Some(vec3(9.0, 0.0, 1.0)), [[1.8, 0.0, 2.4], [5.0, 0.0, 0.0]]);
    assert_solves(BENT, Vec3::X * 5.0, Some(Vec3::NEG_Y), [[1.8, -2.4, 0.0], [5.0, 0.0, 0.0]]);
    assert_solves(BENT, Vec3::X * 5.0, Some(Vec3::X), [[1.8, 2.4, 0.0], [5.0, 0.0, 0.0]]);
}

#[test]
fn a_straight_limb_bends_the_way_that_it_is_told_even_if_slightly_overextended() {
    assert_solves(STRAIGHT, Vec3::X * 5.0, None, [[1.8, 0.0, 2.4], [5.0, 0.0, 0.0]]);
    assert!(TwoBone { middle: vec3(3.0, 0.0, -0.1), ..STRAIGHT }.solve(Vec3::X * 5.0, None).middle.z > 2.0);
}

#[test]
fn a_target_too_far_or_too_near_keeps_the_bones_lengths() {
    assert_solves(BENT, Vec3::Z * 100.0, None, [[0.0, 0.0, 3.0], [0.0, 0.0, 7.0]]);
    assert_solves(BENT, Vec3::ZERO, None, [[-3.0, 0.0, 0.0], [1.0, 0.0, 0.0]]);
}

#[test]
fn a_limb_scaled_to_nothing_or_a_target_that_is_not_finite_turns_nothing() {
    let point = TwoBone { root: Vec3::ONE, middle: Vec3::ONE, tip: Vec3::ONE, bend: Vec3::ZERO };
    for solution in [point.solve(Vec3::X, Some(Vec3::Y)), BENT.solve(Vec3::NAN, None), BENT.solve(Vec3::INFINITY, None)]
    {
        assert_eq!([solution.upper, solution.lower], [Quat::IDENTITY; 2]);
    }
}

proptest! {
    #![proptest_config(cases(2000))]

    /// On a coarse grid, so that points often coincide or line up.
    #[test]
    fn the_tip_gets_as_near_as_it_can(points in prop::array::uniform6(prop::array::uniform3(-1_i8..=1)), has_pole: bool) {
        let [root, middle, tip, bend, target, pole] = points.map(|point| Vec3::from(point.map(f32::from)));
        let limb = TwoBone { root, middle, tip, bend };
        let solution = limb.solve(target, has_pole.then_some(pole));
        let found = turned(&limb, &solution);
        assert_near(found[0], solution.middle, 1e-5);
        assert_near(found[1], solution.tip, 1e-5);
        let (upper, lower, distance) = (root.distance(middle), middle.distance(tip), root.distance(target));
        let shortfall = (distance - upper - lower).max((upper - lower).abs() - distance).max(0.0);
        prop_assert!((found[1].distance(target) - shortfall).abs() < 1e-5);
    }
}
