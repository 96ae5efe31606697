//! What a GLB keeps of a model's skeleton, meshes and materials.

use std::sync::Arc;

use anim_core::{
    AlphaMode, Axes, Coordinates, EncodedImage, Filter, Influence, JointMatrix, Material, Mesh, Model, Part, RawMesh,
    RawModel, Sides, Skin, Texture, Unit, Wrap,
};
use anim_io::Format;
use glam::{Affine2, Mat4, Vec2, Vec3, Vec4};
use serde_json::json;

use crate::builder::{Gltf, assert_near, content, vertices};
use crate::round_trip::{assert_moves_alike, round_trip};

/// One white pixel.
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\0\0\0\0:~\x9bU\
    \0\0\0\nIDATx\x9cc\xf8\x0f\0\x01\x01\x01\0\xb18\xf6\x14\0\0\0\0IEND\xaeB`\x82";

fn with_mesh(edit: impl FnOnce(&mut RawMesh)) -> RawModel {
    let mut model = Gltf::character().read();
    let mut mesh = model.parts[0].mesh.data().clone();
    edit(&mut mesh);
    model.parts[0].mesh = Mesh::new(mesh).unwrap();
    model
}

fn with_texture(bytes: &[u8], transform: Affine2) -> RawModel {
    let image = Arc::new(EncodedImage { name: "images[0]".into(), bytes: bytes.into() });
    let texture = Texture { image, uv_set: 1, transform, wrap: [Wrap::Mirror, Wrap::Clamp], filter: Filter::Nearest };
    let material = Material {
        base_color: Vec4::new(0.1, 0.2, 0.3, 0.4),
        base_color_texture: Some(texture),
        alpha_mode: AlphaMode::Mask { cutoff: 0.3 },
        sides: Sides::Both,
    };
    let mut model = Gltf::character().read();
    model.parts.iter_mut().for_each(|part| part.material = material.clone());
    model
}

#[test]
fn a_gltf_comes_back_with_the_same_content_and_writes_the_same_bytes() {
    let mut gltf = Gltf::character();
    gltf.poke(12, 0, 0.0);
    gltf.poke(12, 5, 0.0);
    let (new, warnings) = round_trip("character", &gltf.read());
    assert_eq!((&warnings, &new.warnings), (&vec![], &vec![]));
    assert_eq!(Format::GLB.encode(&new).unwrap().bytes, Format::GLB.encode(&gltf.read()).unwrap().bytes);
    assert_eq!(content(&Model::new(new).unwrap()), content(&gltf.load()));
}

#[test]
fn a_baked_model_and_one_without_meshes_can_be_written() {
    let model = Gltf::character().load();
    assert_moves_alike("baked", model.to_raw(), round_trip("baked", &model).0);
    let server = model.without_meshes();
    let (new, _) = round_trip("server", &server);
    assert_eq!(new.skins[0].joints(), server.skins()[0].joints());
    assert_moves_alike("server", server.to_raw(), new);
}

#[test]
fn names_survive_whatever_is_in_them() {
    let names = ["left hand ", "\"quoted\" \\ 'name'", "腕.左", "يد\n\t\u{0}🦊", "~/a#b%20"];
    for (index, name) in names.into_iter().enumerate() {
        let mut gltf = Gltf::character();
        for place in ["/nodes/1/name", "/animations/0/name", "/meshes/0/extras/targetNames/0"] {
            gltf.set(place, json!(name));
        }
        let trial = json!({"effects": [{"effect": name, "start": 0, "extras": {name: name}}], "next": name,
            "extraTracks": {format!("{name}!"): {"times": [0], "values": [1]}}});
        gltf.set("/animations/0/extensions/SHIRAKUMO_trial", trial);
        let new = Model::new(round_trip(&format!("names-{index}"), &gltf.read()).0).unwrap();
        assert!(new.joint(name).is_ok());
        let curves: Vec<_> = new.skeleton().curves().map(|curve| new.skeleton().curve_name(curve)).collect();
        assert_eq!(curves, [name, name, &format!("{name}!")], "two nodes have the mesh");
        let marker = new.clip(name).unwrap().markers().next().unwrap();
        assert_eq!((marker.name.as_str(), marker.text(name)), (name, Some(name)));
    }
}

#[test]
fn centimetres_with_z_up_become_metres_with_y_up() {
    let mut model = Gltf::triangle().read();
    model.coordinates = Coordinates { unit: Some(Unit::CENTIMETRE), axes: Some(Axes::Z_UP) };
    let (new, warnings) = round_trip("centimetres", &model);
    assert_eq!(warnings, [""; 0]);
    let new = Model::new(new).unwrap();
    let corners = &vertices(&new, new.skeleton().rest())[0];
    assert_near(corners[1], [0.01, 0.0, 0.0], 1e-8);
    assert_near(corners[2], [0.0, 0.0, -0.01], 1e-8);

    model.coordinates = Coordinates::UNKNOWN;
    let (_, warnings) = round_trip("unknown-unit", &model);
    assert!(warnings[0].contains("unit is not known") && warnings[1].contains("axes are not known"));
}

#[test]
fn skins_and_parts_that_gltf_forbids_get_nodes_of_their_own() {
    let mut model = Gltf::character().read();
    let [body, hip] = ["body", "hip"].map(|name| model.skeleton.joint(name).unwrap());
    let shift = |x| JointMatrix::from_mat4(Mat4::from_translation(Vec3::X * x));
    // It has two roots and one joint twice, and it is the second skin on its node.
    model.skins.push(Skin::new(&model.skeleton, [(body, shift(1.0)), (hip, shift(2.0)), (hip, shift(3.0))]).unwrap());
    model.parts.push(Part { skin: 2, first_slot: 1, surface: 1, ..model.parts[0].clone() });
    // This one is rigid, but not in its node's own space.
    model.parts.push(Part { node: body, skin: 2, first_slot: 0, surface: 2, ..model.parts[1].clone() });
    let (new, _) = round_trip("awkward-skins", &model);
    assert_eq!(new.skeleton.joints().len(), 4 + 4);
    assert_moves_alike("awkward-skins", model, new);
}

#[test]
fn vertices_are_made_legal_and_keep_every_influence() {
    let model = with_mesh(|mesh| {
        mesh.normals = vec![Vec3::Z * 3.0; 3];
        mesh.tangents = vec![Vec4::new(0.5, 0.0, 0.0, -0.2); 3];
        mesh.colors = vec![Vec4::new(2.0, -1.0, 0.5, 1.0); 3];
        mesh.uvs[1] = vec![Vec2::ONE; 3];
        mesh.influences = [0, 1, 1, 1, 1].map(|slot| Influence { slot, weight: 0.2 }).repeat(3);
        mesh.dual_quaternion_shares = vec![0.0, 0.5, 1.0];
    });
    let (new, warnings) = round_trip("awkward-vertices", &model);
    assert!(warnings[0].contains("dual quaternions") && warnings[1].contains("colours"), "{warnings:?}");
    let mesh = new.parts[0].mesh.data();
    assert_eq!((mesh.normals[0], mesh.tangents[0]), (Vec3::Z, Vec4::new(1.0, 0.0, 0.0, -1.0)));
    assert_eq!((mesh.colors[0], mesh.uvs[1][0]), (Vec4::new(1.0, 0.0, 0.5, 1.0), Vec2::ONE));
    assert_eq!(mesh.influences[..2], [Influence { slot: 1, weight: 0.8 }, Influence { slot: 0, weight: 0.2 }]);
    assert_moves_alike("awkward-vertices", model, new);
}

#[test]
fn indices_widen_before_they_reach_the_value_that_restarts_a_strip() {
    for count in [65_535, 65_536] {
        let model = with_mesh(|mesh| {
            *mesh = RawMesh { positions: vec![Vec3::ONE; count], ..RawMesh::default() };
            mesh.triangles = vec![[0, 1, count as u32 - 1]];
        });
        let (new, _) = round_trip(&format!("vertices-{count}"), &model);
        assert_eq!(new.parts[0].mesh.data().triangles, [[0, 1, count as u32 - 1]]);
    }
}

#[test]
fn a_material_keeps_its_texture_and_shares_its_image() {
    let transform = Affine2::from_cols_array(&[1.2, 1.6, 2.4, -1.8, 0.25, 0.5]);
    let model = with_texture(PNG, transform);
    let (new, warnings) = round_trip("textured", &model);
    assert_eq!(warnings, [""; 0]);
    let [mut first, second] = [0, 1].map(|part| new.parts[part].material.clone());
    let texture = first.base_color_texture.as_mut().unwrap();
    assert!(Arc::ptr_eq(&texture.image, &second.base_color_texture.unwrap().image));
    assert!(std::mem::replace(&mut texture.transform, transform).abs_diff_eq(transform, 1e-6));
    assert_eq!(first, model.parts[0].material);
}

#[test]
fn a_texture_that_gltf_cannot_hold_is_named() {
    let (new, warnings) = round_trip("bitmap", &with_texture(b"BM", Affine2::IDENTITY));
    assert_eq!(warnings, ["the texture `images[0]` is left out, because it is not a PNG or a JPEG"]);
    assert_eq!(new.parts[0].material.base_color_texture, None);
    let shear = Affine2::from_cols_array(&[1.0, 0.0, 0.5, 1.0, 0.0, 0.0]);
    assert!(round_trip("sheared", &with_texture(PNG, shear)).1[0].contains("`images[0]` is sheared"));
}

#[test]
fn a_model_whose_pieces_do_not_fit_is_refused_and_the_old_file_stays() {
    let folder = tempfile::TempDir::new().unwrap();
    let path = folder.path().join("old.GLB");
    std::fs::write(&path, "old").unwrap();
    let mut model = Gltf::character().read();
    model.parts[0].first_slot = 7;
    let error = anim_io::save(&model, &path).unwrap_err().to_string();
    assert!(error.ends_with("old.GLB: the mesh on `body` needs 9 joints in its skin, but there are only 2"), "{error}");
    assert_eq!(std::fs::read(&path).unwrap(), b"old");
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}
