//! Skinning with tangents and dual quaternions.

use anim_core::glam::{DQuat, DVec3, Vec3, vec3};
use anim_core::{DeformedVertex, Influence, JointMatrix, Mesh, RawMesh, SkinningMethod, Transform};
use fastrand::Rng;

fn deform(method: SkinningMethod, position: Vec3, joints: &[(f32, JointMatrix)]) -> DeformedVertex {
    let influences = joints.iter().zip(0..).map(|(&(weight, _), slot)| Influence { slot, weight }).collect();
    let (normals, tangents) = (vec![vec3(0.6, 0.8, 0.0)], vec![vec3(0.8, -0.6, 0.0).extend(1.0)]);
    let mesh = Mesh::new(RawMesh { positions: vec![position], normals, tangents, influences, ..Default::default() });
    let (palette, mut out): (Vec<_>, _) = (joints.iter().map(|joint| joint.1).collect(), [DeformedVertex::default()]);
    mesh.unwrap().deform(method, &palette, &[], &mut out);
    out[0]
}

fn vector(random: &mut Rng) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| 2.0 * random.f64() - 1.0))
}

#[test]
fn rigid_joints_blend_as_dual_quaternions_about_the_origin_do() {
    let mut random = Rng::with_seed(1);
    for _ in 0..500 {
        let (position, zero) = (vector(&mut random), DQuat::from_array([0.0; 4]));
        let (mut joints, mut real, mut dual, mut heaviest) = (Vec::new(), zero, zero, None);
        for weight in [0.6, 0.25, 0.15] {
            let (rotation, shift) = (DQuat::from_scaled_axis(3.0 * vector(&mut random)), vector(&mut random));
            let rigid = Transform { rotation: rotation.as_quat(), ..Transform::from_translation(shift.as_vec3()) };
            joints.push((weight as f32, rigid.to_matrix()));
            let near = rotation * weight * rotation.dot(*heaviest.get_or_insert(rotation)).signum();
            (real, dual) = (real + near, dual + DQuat::from_vec4(shift.extend(0.0)) * near * 0.5);
        }
        let (real, dual) = (real / real.length(), dual / real.length());
        let found = deform(SkinningMethod::DualQuaternion, position.as_vec3(), &joints);
        assert!(found.position.as_dvec3().distance(real * position + 2.0 * (dual * real.conjugate()).xyz()) < 1e-5);
        assert!(found.normal.as_dvec3().distance(real * DVec3::new(0.6, 0.8, 0.0)) < 1e-5);
        assert!(found.tangent.as_dvec3().distance(real * DVec3::new(0.8, -0.6, 0.0)) < 1e-5);
    }
}

#[test]
fn one_joint_of_any_shape_gives_the_same_by_both_methods() {
    let mut random = Rng::with_seed(2);
    for _ in 0..500 {
        let matrix = JointMatrix([(); 3].map(|()| vector(&mut random).as_vec3().extend(random.f32()).to_array()));
        let general = matrix.to_mat4().as_dmat4();
        let normal = general.inverse().transpose().transform_vector3(DVec3::new(0.6, 0.8, 0.0)).normalize();
        for method in [SkinningMethod::Linear, SkinningMethod::DualQuaternion] {
            let found = deform(method, Vec3::ONE, &[(1.0, matrix)]);
            assert!(found.position.distance(matrix.transform_point(Vec3::ONE)) < 1e-5);
            assert!(found.normal.as_dvec3().distance(normal) < 1e-4 && found.normal.dot(found.tangent).abs() < 1e-4);
            assert_eq!(f64::from(found.bitangent_sign), general.determinant().signum());
        }
    }
}

#[test]
fn joints_flattened_on_any_axes_leave_finite_vertices() {
    for axes in 0..8_u8 {
        let scale = Vec3::from_array([1, 2, 4].map(|axis| f32::from(axes & axis != 0)));
        let joints = [(0.7, Transform { scale, ..Transform::IDENTITY }.to_matrix()), (0.3, JointMatrix::IDENTITY)];
        let found = deform(SkinningMethod::DualQuaternion, Vec3::ONE, &joints);
        assert!(found.position.distance(0.7 * scale + 0.3) < 1e-6, "{scale}");
        assert!(found.normal.is_normalized() && found.tangent.is_normalized(), "{scale}");
    }
}
