use anim_core::glam::{Vec2, Vec3, Vec4, vec2, vec3, vec4};
use anim_core::*;

use crate::fixtures::*;

fn on(slot: u32, weight: f32) -> Influence {
    Influence { slot, weight }
}

fn lift(vertex: u32) -> MorphTarget {
    MorphTarget { deltas: vec![MorphDelta { vertex, position: Vec3::Z, normal: Vec3::X, tangent: Vec3::Y }] }
}

#[test]
fn merging_renumbers_vertices_and_fills_what_one_surface_lacks() {
    let rich = RawMesh {
        normals: vec![Vec3::X; 4],
        tangents: vec![vec4(0.0, 1.0, 0.0, -1.0); 4],
        uvs: [Vec::new(), vec![Vec2::ONE; 4]],
        colors: vec![Vec4::X; 4],
        influences: [on(1, 0.5), on(2, 0.5)].repeat(4),
        morph_targets: vec![lift(3), lift(1)],
        ..square()
    };
    let merged = RawMesh::merged([&RawMesh { morph_targets: vec![lift(2)], ..square() }, &rich]).unwrap();
    assert_eq!(merged.triangles, [[0, 1, 2], [0, 2, 3], [4, 5, 6], [4, 6, 7]]);
    assert_eq!((&merged.normals[3..5], &merged.colors[3..5]), (&[Vec3::Z, Vec3::X][..], &[Vec4::ONE, Vec4::X][..]));
    assert_eq!((merged.tangents[0].z, merged.tangents[4]), (0.0, rich.tangents[0]));
    assert_eq!(merged.uvs.each_ref().map(|set| [set[0], set[4]]), [[Vec2::Y, Vec2::ZERO], [Vec2::ZERO, Vec2::ONE]]);
    assert_eq!(merged.influences[6..10], [on(0, 1.0), on(0, 0.0), on(1, 0.5), on(2, 0.5)]);
    let moved = merged.morph_targets.iter().map(|target| target.deltas.iter().map(|delta| delta.vertex).collect());
    assert_eq!(moved.collect::<Vec<Vec<_>>>(), [vec![2, 7], vec![5]]);
    assert!(Mesh::new(merged).is_ok());
    assert_eq!(RawMesh::merged([]), Ok(RawMesh::default()));
}

#[test]
fn a_transform_moves_directions_and_morphs_each_in_its_own_way() {
    let (normal, tangent) = (vec3(1.0, 1.0, 0.0).normalize(), vec3(1.0, -1.0, 0.0).normalize());
    let (normals, tangents) = (vec![normal; 4], vec![tangent.extend(1.0); 4]);
    let mut mesh = RawMesh { normals, tangents, morph_targets: vec![lift(0)], ..square() };
    mesh.transform(&Transform { scale: vec3(2.0, 1.0, 3.0), ..at(0.0, 5.0, 0.0) }.to_matrix()).unwrap();
    assert_eq!(mesh.positions[2], vec3(2.0, 6.0, 0.0));
    assert_near(mesh.normals[0], [0.44721, 0.89443, 0.0], 1e-5);
    assert_near(mesh.tangents[0].truncate(), [0.89443, -0.44721, 0.0], 1e-5);
    let delta = mesh.morph_targets[0].deltas[0];
    assert_eq!(delta.position, vec3(0.0, 0.0, 3.0));
    // The morphed normal (1.70711, 0.70711, 0) becomes (0.85355, 0.70711, 0), and the tangent (1.41421, 0.29289, 0).
    assert_near((mesh.normals[0] + delta.normal).normalize(), [0.77008, 0.63795, 0.0], 1e-4);
    assert_near((mesh.tangents[0].truncate() + delta.tangent).normalize(), [0.97922, 0.2028, 0.0], 1e-4);
}

#[test]
fn a_mirror_keeps_the_front_outside() {
    let mut mesh = square();
    mesh.recompute_tangents(0).unwrap();
    mesh.transform(&scaled(vec3(-1.0, 1.0, 1.0)).to_matrix()).unwrap();
    assert_eq!((mesh.normals[0], mesh.computed_normals()[0]), (Vec3::Z, Vec3::Z));
    assert_eq!(mesh.tangents[0], vec4(-1.0, 0.0, 0.0, -1.0));
}

#[test]
fn recomputed_normals_keep_seams_smooth_and_creases_sharp() {
    let mut left = square();
    left.transform(&at(-1.0, 0.0, 0.0).to_matrix()).unwrap();
    let flat = RawMesh { normals: vec![Vec3::Z; 8], ..RawMesh::merged([&square(), &left]).unwrap() };
    // Folded back along the seam at X = 0, so that the right half faces X.
    let mut seamed = flat.clone();
    (seamed.positions[1], seamed.positions[2]) = (vec3(0.0, 0.0, -1.0), vec3(0.0, 1.0, -1.0));
    let mut creased = seamed.clone();
    creased.normals[..4].fill(Vec3::Y);

    seamed.recompute_normals().unwrap();
    // The foot of the seam has two triangles on the right and one on the left.
    [0, 5].into_iter().for_each(|vertex| assert_near(seamed.normals[vertex], [0.89443, 0.0, 0.44721], 1e-5));
    creased.recompute_normals().unwrap();
    assert_eq!([creased.normals[0], creased.normals[5]], [Vec3::X, Vec3::Z]);
}

#[test]
fn tangents_follow_the_chosen_set_of_coordinates() {
    let mut mesh = square();
    mesh.uvs[1] = mesh.positions.iter().map(|position| vec2(position.y, position.x)).collect();
    mesh.positions.push(Vec3::ONE);
    mesh.uvs.iter_mut().for_each(|set| set.push(Vec2::ZERO));
    mesh.recompute_tangents(0).unwrap();
    assert_eq!(mesh.tangents[..4], [vec4(1.0, 0.0, 0.0, 1.0); 4]);
    assert_eq!(mesh.tangents[4].truncate().dot(mesh.normals[4]), 0.0);
    // u runs along Y, and up the image is -X, which is Z × Y.
    mesh.recompute_tangents(1).unwrap();
    assert_eq!(mesh.tangents[..4], [vec4(0.0, 1.0, 0.0, 1.0); 4]);
}

#[test]
fn a_mirrored_texture_splits_the_vertices_on_its_line() {
    let positions = [Vec3::ZERO, Vec3::Y, Vec3::X, -Vec3::X];
    let mut mesh = RawMesh {
        uvs: [positions.map(|position| vec2(position.x.abs(), -position.y)).into(), Vec::new()],
        triangles: vec![[0, 2, 1], [0, 1, 3]],
        influences: (0..4).flat_map(|slot| [on(slot, 0.75), on(9, 0.25)]).collect(),
        morph_targets: vec![lift(1)],
        ..points(positions)
    };
    mesh.recompute_tangents(0).unwrap();
    assert_eq!((&mesh.triangles[..], &mesh.positions[4..]), (&[[0, 2, 1], [4, 5, 3]][..], &positions[..2]));
    assert_eq!(mesh.tangents, [[vec4(1.0, 0.0, 0.0, 1.0); 3], [vec4(-1.0, 0.0, 0.0, -1.0); 3]].concat());
    assert_eq!(mesh.influences_of(5), Ok(&[on(1, 0.75), on(9, 0.25)][..]));
    assert_eq!(mesh.morph_targets[0].deltas, [lift(1).deltas[0], lift(5).deltas[0]]);
}

#[test]
fn a_vertex_can_take_more_influences_than_the_others() {
    let mut mesh = square();
    let five = [1, 2, 3, 4, 5].map(|slot| on(slot, 0.2));
    mesh.set_influences(2, &five).unwrap();
    mesh.set_influences(1, &five).unwrap();
    mesh.set_influences(1, &[on(2, 3.0)]).unwrap();
    let palette = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0].map(|z| at(0.0, 0.0, z).to_matrix());
    let vertices = skinned(Kernels::detect(), &Mesh::new(mesh).unwrap(), &palette, &[]);
    assert!(
        Vec4::from_array([0, 1, 2, 3].map(|it| vertices[it].position.z)).abs_diff_eq(vec4(0.0, 2.0, 3.0, 0.0), 1e-6)
    );
}

#[test]
fn bad_edits_are_refused_and_change_nothing() {
    let mut mesh = square();
    assert_says(mesh.set_influences(4, &[on(0, 1.0)]), "there is no vertex 4: there are 4");
    assert_says(mesh.set_influences(1, &[on(0, 1.0), on(1, -1.0)]), "vertex 1 has the weight -1 on slot 1");
    assert_says(mesh.set_influences(1, &[on(0, 0.0)]), "vertex 1 needs at least one weight");
    assert_says(mesh.transform(&scaled(vec3(1.0, 0.0, 1.0)).to_matrix()), "flattens it");
    assert_says(mesh.transform(&at(f32::NAN, 0.0, 0.0).to_matrix()), "not finite");
    assert_says(
        mesh.transform(&Transform { scale: Vec3::splat(3e38), ..at(3e38, 0.0, 0.0) }.to_matrix()),
        "not finite",
    );
    assert_says(mesh.recompute_tangents(1), "the mesh has no set 1");
    assert_says(mesh.recompute_tangents(2), "the mesh has no set 2");
    assert_eq!(mesh, square());

    mesh.triangles[1][2] = 9;
    let (before, words) = (mesh.clone(), "triangle 1 uses vertex 9, but there are only 4");
    assert_says(RawMesh::merged([&square(), &mesh]), words);
    assert_says(mesh.recompute_normals(), words);
    assert_says(mesh.recompute_tangents(0), words);
    assert_eq!(mesh, before);
}
