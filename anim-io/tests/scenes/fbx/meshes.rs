//! Polygons, skins, blend shapes and materials.

use std::sync::Arc;

use anim_core::{AlphaMode, SkinningMethod};
use anim_io::Loader;
use glam::{Vec2, Vec4};

use super::builder::{Fbx, ROOT, Way, integers, layer, numbers, properties, text};
use super::{TRIANGLE, TURN_Z, blend, both, skin};
use crate::support::{Still, area_towards_z, assert_close};

const MATERIAL: [&str; 3] = ["Material", "Material", ""];
const SQUARE: [[f64; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];

#[test]
fn a_concave_polygon_keeps_its_notch() {
    let mut fbx = Fbx::default();
    let node = fbx.node("dart", ROOT, &[]);
    fbx.mesh(node, &[[0.0, 0.0, 0.0], [2.0, 1.0, 0.0], [4.0, 0.0, 0.0], [2.0, 3.0, 0.0]], &[0, 1, 2, !3], &[]);
    assert_eq!(area_towards_z(&both(&fbx)), [4.0, 0.0]);
}

#[test]
fn corners_are_welded_unless_they_differ() {
    let mut fbx = Fbx::default();
    let node = fbx.node("tile", ROOT, &[]);
    let uvs = numbers("UV", &[0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0, 0.0, 0.5, 0.75, 0.0, 1.0]);
    fbx.mesh(node, &SQUARE, &[0, 1, !2, 0, 2, !3], &[layer("LayerElementUV", "ByPolygonVertex", uvs)]);
    let model = both(&fbx);
    let mesh = model.parts()[0].mesh.data();
    let uvs = |triangle: usize| mesh.triangles[triangle].map(|vertex| mesh.uvs[0][vertex as usize].to_array());
    assert_eq!(mesh.positions.len(), 5);
    assert_eq!([uvs(0), uvs(1)], [[[0.0, 1.0], [1.0, 1.0], [1.0, 0.0]], [[0.0, 1.0], [0.5, 0.25], [0.0, 0.0]]]);
}

#[test]
fn a_geometric_transform_moves_the_mesh_but_not_the_children_or_other_instances() {
    let mut fbx = Fbx::default();
    let first = fbx.node("first", ROOT, &[("GeometricTranslation", &[0.0, 0.0, 5.0])]);
    let second = fbx.node("second", first, &[]);
    let mesh = fbx.mesh(first, &TRIANGLE, &[0, 1, !2], &[]);
    fbx.connect(mesh, second, "");
    let model = both(&fbx);
    assert!(Arc::ptr_eq(&model.parts()[0].mesh, &model.parts()[1].mesh));
    let heights: Vec<_> = Still::at_rest(&model).vertices().iter().map(|vertex| vertex.z).collect();
    assert_eq!(heights, [5.0, 5.0, 5.0, 0.0, 0.0, 0.0]);
}

#[test]
fn a_skin_blends_by_its_method_and_leaves_unweighted_points_to_the_node() {
    // The second point is one unit past the elbow, and half way between no turn and a quarter turn.
    let cases =
        [("Linear", SkinningMethod::Linear, 0.5), ("DualQuaternion", SkinningMethod::DualQuaternion, 0.5_f32.sqrt())];
    for (name, method, reach) in cases {
        let mut fbx = Fbx::default();
        let shoulder = fbx.node("shoulder", ROOT, &[]);
        let elbow = fbx.node("elbow", shoulder, &[("Lcl Translation", &[1.0, 0.0, 0.0])]);
        let node = fbx.node("sleeve", ROOT, &[("Lcl Translation", &[0.0, 0.0, 3.0])]);
        let mesh = fbx.mesh(node, &TRIANGLE, &[0, 1, !2], &[]);
        skin(&mut fbx, mesh, name, &[(shoulder, 0.0, &[1.0, 0.5]), (elbow, 1.0, &[0.0, 0.5])]);
        let take = fbx.take("Bend", [0.0, 1.0]);
        fbx.key(take, elbow, TURN_Z, Way::Linear, &[[0.0, 0.0], [1.0, 90.0]]);
        let model = both(&fbx);
        assert_eq!(model.parts()[0].mesh.skinning_method(), method);
        Still::of(&model, 0, 1.0).assert_vertices(&[[0.0; 3], [1.0 + reach, reach, 0.0], [0.0, 1.0, 3.0]]);
    }
}

#[test]
fn normals_are_turned_once_whether_they_were_saved_as_bound_or_as_posed() {
    for (saved, warnings) in [([0.0, 0.0, 1.0], 0), ([0.0, -1.0, 0.0], 1)] {
        let mut fbx = Fbx::default();
        let (bone, node) =
            (fbx.node("bone", ROOT, &[("Lcl Rotation", &[90.0, 0.0, 0.0])]), fbx.node("flag", ROOT, &[]));
        let normals = layer("LayerElementNormal", "ByPolygon", numbers("Normals", &saved));
        let mesh = fbx.mesh(node, &TRIANGLE, &[0, 1, !2], &[normals]);
        skin(&mut fbx, mesh, "Linear", &[(bone, 0.0, &[1.0; 3])]);
        let model = both(&fbx);
        assert_close(&model.parts()[0].mesh.data().normals, &[[0.0, 0.0, 1.0]; 3]);
        assert_eq!(model.warnings().len(), warnings);
    }
}

#[test]
fn a_blend_channel_passes_through_its_in_between_and_turns_the_normals() {
    let mut fbx = Fbx::default();
    let node = fbx.node("face", ROOT, &[]);
    let mesh = fbx.mesh(node, &TRIANGLE, &[0, 1, !2], &[]);
    let channel = blend(&mut fbx, mesh, &[(25.0, [1.0, 0.0, 0.0]), (100.0, [0.0, 0.0, 1.0])]);
    let take = fbx.take("Grin", [0.0, 2.0]);
    fbx.key(take, channel, ["DeformPercent", "d|DeformPercent"], Way::Linear, &[[0.0, 0.0], [1.0, 100.0], [2.0, 0.0]]);
    let model = both(&fbx);
    assert!(["Smile", "Smile@25"].iter().all(|name| model.skeleton().curve(name).is_ok()));
    for (seconds, x, z) in [(0.125, 0.5, 0.0), (0.25, 1.0, 0.0), (0.625, 0.5, 0.5), (1.0, 0.0, 1.0), (1.75, 1.0, 0.0)] {
        assert_close(&Still::of(&model, 0, seconds).vertices()[2..], &[[x, 1.0, z]]);
    }
    let (full, half) = (Still::of(&model, 0, 1.0), 0.5_f32.sqrt());
    let normals: Vec<_> = model.posed_parts(&full.1).flatten().map(|vertex| vertex.normal).collect();
    assert_close(&normals, &[[0.0, -half, half]; 3]);
}

#[test]
fn each_material_is_a_part_and_a_texture_is_found_beside_the_file() {
    let mut fbx = Fbx::default();
    let node = fbx.node("tile", ROOT, &[]);
    let sides = layer("LayerElementMaterial", "ByPolygon", integers("Materials", &[0, 1]));
    fbx.mesh(node, &SQUARE, &[0, 1, !2, 0, 2, !3], &[sides]);
    let tint = properties(&[("DiffuseColor", &[1.0, 0.5, 0.0]), ("DiffuseFactor", &[0.5]), ("Opacity", &[0.25])]);
    fbx.add_to(node, MATERIAL, "glass", vec![tint]);
    let cloth = fbx.add_to(node, MATERIAL, "cloth", vec![properties(&[("DiffuseColor", &[0.0; 3])])]);
    for (property, path) in [("DiffuseColor", r"..\..\art\cloth.png"), ("NormalMap", "bumps.png")] {
        let texture = fbx.add(["Texture", "Texture", ""], "", vec![text("RelativeFilename", path)]);
        fbx.connect(texture, cloth, property);
    }
    let folder = tempfile::tempdir().unwrap();
    let loader = Loader::default().folder(folder.path());
    let missing = loader.load_bytes(&fbx.binary()).unwrap();
    assert!(missing.warnings()[0].ends_with("left out the texture: `cloth.png`"), "{:?}", missing.warnings());
    let served = loader.clone().without_meshes().load_bytes(&fbx.binary()).unwrap();
    assert!(served.parts().is_empty() && !served.warnings().concat().contains("cloth.png"));

    std::fs::write(folder.path().join("cloth.png"), "pixels").unwrap();
    let model = loader.load_bytes(&fbx.binary()).unwrap();
    let [glass, cloth] = [0, 1].map(|part| &model.parts()[part].material);
    assert_eq!((glass.base_color, glass.alpha_mode), (Vec4::new(0.5, 0.25, 0.0, 0.25), AlphaMode::Blend));
    let texture = cloth.base_color_texture.as_ref().unwrap();
    assert_eq!((cloth.base_color, &texture.image.bytes[..]), (Vec4::ONE, &b"pixels"[..]));
    assert_eq!(texture.transform.transform_point2(Vec2::splat(0.25)), Vec2::splat(0.25));
    assert_eq!(model.warnings(), ["left out textures that are not a base colour: `bumps.png`"]);
}

#[test]
fn an_embedded_texture_needs_no_folder() {
    let mut fbx = Fbx::default();
    let node = fbx.node("tile", ROOT, &[]);
    fbx.mesh(node, &TRIANGLE, &[0, 1, !2], &[]);
    let (material, path) = (fbx.add_to(node, MATERIAL, "", Vec::new()), text("RelativeFilename", "skin.png"));
    let texture = fbx.add(["Texture", "Texture", ""], "", vec![path.clone()]);
    fbx.connect(texture, material, "DiffuseColor");
    fbx.add_to(texture, ["Video", "Video", "Clip"], "", vec![path, text("Content", "cGl4ZWxz")]);
    let model = crate::support::load(fbx.ascii());
    assert_eq!(model.parts()[0].material.base_color_texture.as_ref().unwrap().image.bytes, b"pixels");
}
