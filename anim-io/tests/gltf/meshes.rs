use anim_core::{MorphDelta, RawMesh};
use glam::{Vec2, Vec3, Vec4};
use serde_json::json;

use crate::builder::{Gltf, assert_near, vertices};

fn mesh(gltf: &Gltf) -> RawMesh {
    gltf.read().parts[0].mesh.data().clone()
}

#[test]
fn attributes_and_the_base_color_are_kept() {
    let mut gltf = Gltf::character();
    gltf.attribute("TANGENT", "VEC4", &[1.0_f32, 0.0, 0.0, -1.0].repeat(3));
    gltf.attribute("TEXCOORD_0", "VEC2", &[0.25_f32; 6]);
    gltf.attribute("TEXCOORD_1", "VEC2", &[0.75_f32; 6]);
    gltf.attribute("COLOR_0", "VEC3", &[0.5_f32; 9]);
    let data = mesh(&gltf);
    assert_eq!(data.normals, [Vec3::Z; 3]);
    assert_eq!(data.tangents, [Vec4::new(1.0, 0.0, 0.0, -1.0); 3]);
    assert_eq!(data.uvs, [[Vec2::splat(0.25); 3], [Vec2::splat(0.75); 3]]);
    assert_eq!(data.colors, [Vec4::new(0.5, 0.5, 0.5, 1.0); 3]);
    assert_eq!(gltf.read().parts[0].material.base_color, Vec4::new(1.0, 0.5, 0.25, 1.0));

    let colors = gltf.attribute("COLOR_0", "VEC4", &[51_u8; 12]);
    gltf.normalize(colors);
    assert_eq!(mesh(&gltf).colors, [Vec4::splat(0.2); 3]);
}

#[test]
fn every_mode_gives_its_triangles_with_or_without_indices() {
    for mode in 0..=6 {
        let expected: &[[u32; 3]] = match mode {
            4 => &[[0, 1, 2], [3, 4, 5]],
            5 => &[[0, 1, 2], [1, 3, 2], [2, 3, 4], [3, 5, 4]],
            6 => &[[1, 2, 0], [2, 3, 0], [3, 4, 0], [4, 5, 0]],
            _ => &[],
        };
        let mut gltf = Gltf::triangle();
        gltf.attribute("POSITION", "VEC3", &[0.0_f32; 18]);
        gltf.set("/meshes/0/primitives/0/mode", json!(mode));
        assert_eq!(mesh(&gltf).triangles, expected);

        let reversed = gltf.accessor("SCALAR", &[5_u8, 4, 3, 2, 1, 0]);
        gltf.set("/meshes/0/primitives/0/indices", json!(reversed));
        let expected: Vec<_> = expected.iter().map(|corners| corners.map(|vertex| 5 - vertex)).collect();
        assert_eq!(mesh(&gltf).triangles, expected);
        assert_eq!(mesh(&gltf).positions.len(), 6);
    }
}

#[test]
fn bad_shading_data_is_mended_and_the_rest_kept() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("NORMAL", "VEC3", &[f32::NAN, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.6, 0.8]);
    gltf.attribute("TANGENT", "VEC4", &[0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0, f32::NAN, 1.0, 0.0, 0.0, -1.0]);
    gltf.attribute("TEXCOORD_0", "VEC2", &[f32::INFINITY, 1.0, 1.0, 1.0, 1.0, 1.0]);
    let changes = gltf.accessor("VEC3", &[f32::NAN; 9]);
    gltf.set("/meshes/0/primitives/0/targets", json!([{"NORMAL": changes}]));
    let data = mesh(&gltf);
    assert_eq!(data.normals, [Vec3::Z, Vec3::Z, Vec3::new(0.0, 0.6, 0.8)]);
    assert!(data.tangents[..2].iter().all(|tangent| tangent.truncate().is_normalized() && tangent.z == 0.0));
    assert_eq!(data.tangents[2], Vec4::new(1.0, 0.0, 0.0, -1.0));
    assert_eq!(data.uvs[0], [Vec2::ZERO, Vec2::ONE, Vec2::ONE]);

    let warnings = gltf.read().warnings;
    assert_eq!(warnings.len(), 4);
    for (warning, (start, count)) in
        warnings.iter().zip([("normals", 2), ("tangents", 2), ("texture", 1), ("morphed", 3)])
    {
        assert!(warning.starts_with(&format!("meshes[0].primitives[0]: {start}")), "{warning}");
        assert!(warning.ends_with(&format!("({count})")), "{warning}");
    }
}

#[test]
fn what_cannot_be_drawn_is_reported() {
    let mut gltf = Gltf::triangle();
    let indices = gltf.accessor("SCALAR", &[0_u8, 1, 2, 0]);
    gltf.set("/meshes/0/primitives", json!([{"attributes": {}}, {"attributes": {"POSITION": 0}, "indices": indices}]));
    let raw = gltf.read();
    assert_eq!(raw.parts.iter().map(|part| part.surface).collect::<Vec<_>>(), [1]);
    assert_eq!(
        raw.warnings,
        [
            "meshes[0].primitives[0]: the primitive has no positions, and is left out",
            "meshes[0].primitives[1]: 4 corners do not make whole triangles, and the spare ones are left out",
        ]
    );
}

#[test]
fn morph_targets_hold_only_the_vertices_that_change() {
    let mut gltf = Gltf::character();
    let normals = gltf.accessor("VEC3", &[1.0_f32, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, -0.0, 0.0]);
    gltf.set("/meshes/0/primitives/0/targets", json!([{"POSITION": 6, "NORMAL": normals}, {"POSITION": 6}]));
    gltf.set("/meshes/0/weights", json!([]));
    gltf.set("/animations", json!([]));
    let targets = mesh(&gltf).morph_targets;
    let moved = MorphDelta { vertex: 1, position: Vec3::Z, ..Default::default() };
    let turned = MorphDelta { vertex: 0, normal: Vec3::X, ..Default::default() };
    assert_eq!(targets[0].deltas, [turned, MorphDelta { normal: Vec3::Y, ..moved }]);
    assert_eq!(targets[1].deltas, [moved]);
}

#[test]
fn a_mesh_with_no_normals_gets_them_for_each_morph_target_too() {
    let mut gltf = Gltf::triangle();
    // The tip swings from +Y to +Z, so the face turns from +Z to -Y.
    let swing = gltf.accessor("VEC3", &[0.0_f32, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, -1.0, 1.0]);
    gltf.set("/meshes/0/primitives/0/targets", json!([{"POSITION": swing}, {"POSITION": swing}]));
    let model = gltf.load();
    for (weights, normal) in [([0.0, 0.0], Vec3::Z), ([1.0, 0.0], Vec3::NEG_Y), ([0.0, 1.0], Vec3::NEG_Y)] {
        let mut pose = model.skeleton().rest().clone();
        pose.curves_mut().copy_from_slice(&weights);
        model.posed_parts(&pose).flatten().for_each(|vertex| assert_near(vertex.normal, normal.into(), 1e-6));
    }
}

/// Four triangles around vertex 0: two that face +Z, one that faces +X, and one with no area.
fn folded_sheet() -> Gltf {
    let mut gltf = Gltf::triangle();
    let corners = [Vec3::ZERO, Vec3::X, Vec3::X + Vec3::Y, Vec3::Y, Vec3::Z];
    gltf.attribute("POSITION", "VEC3", corners.map(<[f32; 3]>::from).as_flattened());
    gltf.attribute("TEXCOORD_0", "VEC2", corners.map(|corner| [corner.x, corner.y]).as_flattened());
    let indices = gltf.accessor("SCALAR", &[0_u8, 1, 2, 0, 2, 3, 0, 3, 4, 0, 1, 1]);
    gltf.set("/meshes/0/primitives/0/indices", json!(indices));
    gltf
}

#[test]
fn a_mesh_with_no_normals_is_flat_and_its_vertices_keep_their_numbers() {
    let model = folded_sheet().load();
    let stored = anim_io::load_bytes(&anim_io::Format::ANIM.encode(&model).unwrap().bytes).unwrap();
    for mesh in [&model, &stored].map(|model| &model.parts()[0].mesh) {
        let RawMesh { positions, normals, uvs, triangles, .. } = mesh.data();
        assert_eq!(mesh.original_vertices(), 5);
        assert_eq!(positions, &[Vec3::ZERO, Vec3::X, Vec3::X + Vec3::Y, Vec3::Y, Vec3::Z, Vec3::ZERO, Vec3::Y]);
        assert_eq!(triangles, &[[0, 1, 2], [0, 2, 3], [5, 6, 4], [0, 1, 1]]);
        assert_eq!(normals, &[Vec3::Z, Vec3::Z, Vec3::Z, Vec3::Z, Vec3::X, Vec3::X, Vec3::X]);
        assert_eq!(uvs[0][5..], [Vec2::ZERO, Vec2::Y]);
    }
}

#[test]
fn a_morph_target_that_folds_a_mesh_with_no_normals_leaves_each_triangle_flat() {
    let mut gltf = folded_sheet();
    let lift = gltf.zeros("VEC3", 5);
    gltf.make_sparse(lift, &[2_u8], &[0.0_f32, 0.0, 1.0]);
    gltf.set("/meshes/0/primitives/0/targets", json!([{"POSITION": lift}]));
    gltf.set("/meshes/0/weights", json!([1]));
    let model = gltf.load();
    let posed = model.posed_parts(model.skeleton().rest()).next().unwrap();
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let triangles = &model.parts()[0].mesh.data().triangles;
    for (corners, normal) in triangles.iter().zip([[0.0, -half, half], [-half, 0.0, half], [1.0, 0.0, 0.0]]) {
        corners.iter().for_each(|&vertex| assert_near(posed[vertex as usize].normal, normal, 1e-6));
    }
    assert_near(posed[triangles[1][1] as usize].position, [1.0; 3], 1e-6);
}

#[test]
fn each_morphed_node_has_its_own_named_curves() {
    let nodes =
        json!([{"name": "a", "mesh": 0, "weights": [1, 2]}, {"name": "b", "mesh": 0}, {"name": "c", "mesh": 1}]);
    let mut gltf = Gltf::triangle();
    gltf.set("/nodes", nodes);
    let with_targets = |count| json!({"attributes": {"POSITION": 0}, "targets": vec![json!({"POSITION": 0}); count]});
    let primitives = [with_targets(2), with_targets(0)];
    gltf.set("/meshes/0", json!({"primitives": primitives, "weights": [3, 4], "extras": {"targetNames": ["smile"]}}));
    gltf.set("/meshes/1", json!({"primitives": [with_targets(1)], "extras": "any JSON"}));
    let model = gltf.load();

    let skeleton = model.skeleton();
    let names: Vec<_> = skeleton.curves().map(|curve| skeleton.curve_name(curve)).collect();
    assert_eq!(names, ["smile", "a.1", "smile", "b.1", "c.0"]);
    assert_eq!(skeleton.rest().curves(), [1.0, 2.0, 3.0, 4.0, 0.0]);
    assert_eq!(model.parts().iter().map(|part| part.morphs()).collect::<Vec<_>>(), [0..2, 0..2, 2..4, 2..4, 4..5]);
    for (part, x) in vertices(&model, skeleton.rest()).iter().zip([4.0, 1.0, 8.0, 1.0, 1.0]) {
        assert_near(part[1], [x, 0.0, 0.0], 1e-6);
    }
}
