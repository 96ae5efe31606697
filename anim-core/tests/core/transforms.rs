use anim_core::glam::Vec3;
use anim_core::*;
use proptest::prelude::*;

use crate::fixtures::*;
use crate::random::{Random, Scales};
use crate::slow::affine;

proptest! {
    #![proptest_config(cases(500))]

    #[test]
    fn a_matrix_round_trips_with_mirrors_and_flat_axes(seed: u64) {
        let mut random = Random::new(seed);
        let scale = Vec3::from([(); 3].map(|()| random.pick(&[1.0, -1.0, 0.0, 2.5, -0.01])));
        let matrix = Transform { scale, ..random.transform(Scales::Unit) }.to_matrix();
        let back = Transform::from_matrix(&matrix);
        prop_assert!(back.rotation.is_normalized());
        prop_assert!(affine(&back.to_matrix()).abs_diff_eq(affine(&matrix), 1e-5), "{matrix:?} became {back:?}");
        prop_assert_eq!(JointMatrix::from_mat4(matrix.to_mat4()), matrix);
    }

    #[test]
    fn any_finite_matrix_gives_a_finite_transform(seed: u64) {
        let mut random = Random::new(seed);
        let entries = &[0.0, 1.0, -1.0, 0.3, 1e-42, 1e30, f32::MAX, f32::MIN][..random.0.usize(1..=8)];
        let matrix = JointMatrix([(); 3].map(|()| [(); 4].map(|()| random.pick(entries))));
        let back = Transform::from_matrix(&matrix);
        prop_assert!(back.is_finite() && back.rotation.is_normalized(), "{matrix:?} became {back:?}");
        prop_assert!(matrix.inverse().is_none_or(|inverse| inverse.is_finite()));
    }

    #[test]
    fn one_rotation_after_another_is_their_product(seed: u64) {
        let mut random = Random::new(seed);
        let [a, b] = [(); 2].map(|()| random.rotation(180.0));
        prop_assert!(a.after(b).as_dquat().abs_diff_eq(a.as_dquat() * b.as_dquat(), 2e-7));
    }

    #[test]
    fn products_and_inverses_are_those_of_glam(seed: u64) {
        let mut random = Random::new(seed);
        let ([a, b], point) = ([(); 2].map(|()| random.transform(Scales::Any).to_matrix()), random.vector(1.0));
        prop_assert!(affine(&(a * b)).abs_diff_eq(affine(&a) * affine(&b), 1e-5));
        assert_near(a.transform_point(point), affine(&a).transform_point3(point.as_dvec3()).as_vec3(), 1e-5);
        match a.inverse() {
            Some(inverse) => assert_near(inverse.transform_point(a.transform_point(point)), point, 1e-5),
            None => prop_assert_eq!(a.axes(), [Vec3::ZERO; 3]),
        }
    }
}

#[test]
fn under_shear_the_longest_axis_keeps_its_direction() {
    let sheared = scaled(Vec3::new(3.0, 1.0, 1.0)).to_matrix() * turned(turn(Vec3::Z, 20.0)).to_matrix();
    assert_near(Transform::from_matrix(&sheared).to_matrix().axes()[0], sheared.axes()[0], 1e-5);
}
