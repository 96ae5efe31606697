use anim_core::glam::Vec3;
use anim_core::*;

use crate::fixtures::*;

fn weighted(position: Vec3, weights: &[f32]) -> RawMesh {
    let influences = (0..).zip(weights).map(|(slot, &weight)| Influence { slot, weight }).collect();
    RawMesh { influences, ..points([position]) }
}

fn skinned_vertex(mesh: RawMesh, palette: &[Transform]) -> SkinnedVertex {
    let palette: Vec<_> = palette.iter().map(Transform::to_matrix).collect();
    skinned(Kernels::detect(), &Mesh::new(mesh).unwrap(), &palette, &[])[0]
}

#[test]
fn p24_uneven_scale_keeps_normals_square_to_the_surface() {
    let mesh = RawMesh { normals: vec![Vec3::new(1.0, 1.0, 0.0).normalize()], ..points([Vec3::ZERO]) };
    for size in [1.0, -1.0, 1e-6, 1e6] {
        let normal = skinned_vertex(mesh.clone(), &[scaled(Vec3::new(2.0, 1.0, 1.0) * size)]).normal;
        assert_near(normal * size.signum(), [0.44721, 0.89443, 0.0], 1e-5);
    }
}

#[test]
fn p29_influences_beyond_four_count() {
    let raw = weighted(Vec3::ZERO, &[0.1, 0.1, 0.1, 0.1, 0.6, 0.0, 0.0, 0.0]);
    let mut palette = [Transform::IDENTITY; 5];
    palette[4] = at(10.0, 0.0, 0.0);
    assert_near(skinned_vertex(raw.clone(), &palette).position, Vec3::X * 6.0, 1e-5);

    let mesh = Mesh::new(raw).unwrap();
    let (four, loss) = mesh.heaviest_influences::<4>();
    assert!((loss - 0.1).abs() < 1e-6, "{loss}");
    let cut = RawMesh { influences: four.concat(), ..points([Vec3::ZERO]) };
    assert!((cut.influences.iter().map(|influence| influence.weight).sum::<f32>() - 1.0).abs() < 1e-6);
    assert_near(skinned_vertex(cut, &palette).position, Vec3::X * 6.66667, 1e-5);
    let (twelve, loss) = mesh.heaviest_influences::<12>();
    assert_eq!((twelve[0][0].slot, twelve[0][11], loss), (4, Influence::default(), 0.0));
}

#[test]
fn p30_weights_are_made_to_sum_to_one() {
    for weight in [0.49, 127.0 / 255.0, 0.0, 1e-44, f32::MAX] {
        let vertex = skinned_vertex(weighted(Vec3::Y, &[weight, weight, 0.0, 0.0]), &[at(3000.0, 0.0, 0.0); 2]);
        assert_eq!(vertex.position, Vec3::new(3000.0, 1.0, 0.0));
    }
}

#[test]
fn p30_a_vertex_with_no_weight_is_reported() {
    let skin = Skin::at_rest(&chain([Transform::IDENTITY])).unwrap();
    let model = Model::new(raw_model(&skin, weighted(Vec3::Y, &[0.0; 4]))).unwrap();
    assert_eq!(model.warnings(), ["1 vertices of the mesh on `j0` have no weight, and follow its first joint"]);
}

#[test]
fn missing_normals_face_the_front_at_any_size() {
    for size in [1.0, 1e-15, 1e-40, 1e30] {
        let positions = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::ONE].map(|position| position * size);
        let mesh = Mesh::new(RawMesh { triangles: vec![[0, 1, 2]], ..points(positions) }).unwrap();
        assert_eq!(mesh.data().normals, [Vec3::Z, Vec3::Z, Vec3::Z, Vec3::Y], "at size {size}");
    }
}
