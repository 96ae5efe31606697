use std::fs;
use std::sync::Arc;

use anim_core::{AlphaMode, Filter, RawModel, Sides, Texture, Wrap};
use anim_io::{Loader, PathPolicy};
use glam::{Affine2, Vec2};
use serde_json::json;
use tempfile::TempDir;

use crate::builder::Gltf;

const INFO: &str = "/materials/0/pbrMetallicRoughness/baseColorTexture";

/// A triangle whose texture is the bytes `pic`, in a buffer view.
fn textured() -> Gltf {
    let mut gltf = Gltf::triangle();
    let view = gltf.view(b"pic");
    gltf.set("/images", json!([{"bufferView": view, "mimeType": "image/png"}]));
    gltf.set("/textures", json!([{"source": 0}]));
    gltf.set("/materials", json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]));
    gltf.set("/meshes/0/primitives/0/material", json!(0));
    gltf
}

fn texture(model: &RawModel, part: usize) -> &Texture {
    model.parts[part].material.base_color_texture.as_ref().unwrap()
}

#[track_caller]
fn assert_left_out(model: &RawModel, cause: &str) {
    assert!(model.parts.iter().all(|part| part.material.base_color_texture.is_none()));
    assert!(matches!(&model.warnings[..], [warning] if warning.contains(cause)), "{:?}", model.warnings);
}

#[test]
fn what_a_material_leaves_out_has_its_default() {
    let mut gltf = textured();
    let model = gltf.read();
    let (Texture { image, uv_set, transform, wrap, filter }, material) = (texture(&model, 0), &model.parts[0].material);
    assert_eq!((&image.bytes[..], *uv_set, *transform), (&b"pic"[..], 0, Affine2::IDENTITY));
    assert_eq!((*wrap, *filter), ([Wrap::Repeat; 2], Filter::Linear));
    assert_eq!((material.alpha_mode, material.sides), (AlphaMode::Opaque, Sides::Front));
    gltf.set("/materials/0/alphaMode", json!("MASK"));
    assert_eq!(gltf.read().parts[0].material.alpha_mode, AlphaMode::Mask { cutoff: 0.5 });
}

#[test]
fn a_loader_without_images_keeps_the_meshes_and_misses_no_texture() {
    let mut gltf = textured();
    gltf.set("/images", json!([{"uri": "absent.png"}]));
    let model = Loader::default().without_images().read_bytes(&gltf.glb()).unwrap();
    assert!(model.parts[0].material.base_color_texture.is_none());
    assert_eq!(model.warnings, [""; 0]);
}

#[test]
fn samplers_sides_and_transforms_are_read() {
    let mut gltf = textured();
    gltf.set("/samplers", json!([{"magFilter": 9728, "wrapS": 33071, "wrapT": 33648}]));
    gltf.set("/textures/0/sampler", json!(0));
    gltf.set("/materials/0/alphaMode", json!("BLEND"));
    gltf.set("/materials/0/doubleSided", json!(true));
    let moved = json!({"offset": [0, 1], "rotation": std::f32::consts::FRAC_PI_2, "scale": [0.5, 0.25], "texCoord": 1});
    gltf.set(INFO, json!({"index": 0, "extensions": {"KHR_texture_transform": moved}}));
    let model = gltf.read();
    let (texture, material) = (texture(&model, 0), &model.parts[0].material);
    assert_eq!((texture.wrap, texture.filter, texture.uv_set), ([Wrap::Clamp, Wrap::Mirror], Filter::Nearest, 1));
    assert_eq!((material.alpha_mode, material.sides), (AlphaMode::Blend, Sides::Both));
    // From the image's bottom left corner, u runs up and v runs right.
    assert!(texture.transform.transform_point2(Vec2::ONE).abs_diff_eq(Vec2::new(0.25, 0.5), 1e-6));
}

#[test]
fn materials_share_an_image_and_its_warning() {
    let mut gltf = textured();
    let (material, mut primitive) =
        (gltf.json["materials"][0].clone(), gltf.json["meshes"][0]["primitives"][0].clone());
    primitive["material"] = json!(gltf.push("/materials", material));
    gltf.push("/meshes/0/primitives", primitive);
    gltf.set("/images/0", json!({"uri": "data:image/png;base64,cGlj"}));
    let model = gltf.read();
    assert!(Arc::ptr_eq(&texture(&model, 0).image, &texture(&model, 1).image));
    assert_eq!(texture(&model, 0).image.bytes, b"pic");
    gltf.set("/images/0", json!({}));
    assert_left_out(&gltf.read(), "images[0]: the image has no `uri`");
}

#[test]
fn a_bad_texture_is_a_warning_that_names_its_place() {
    for (pointer, value, cause) in [
        (INFO, json!({"index": 4}), "materials[0].pbrMetallicRoughness.baseColorTexture: there is no textures[4]"),
        (INFO, json!({"index": 0, "texCoord": 2}), "TEXCOORD_2"),
        ("/textures/0", json!({}), "textures[0]: there is no PNG or JPEG `source`"),
        ("/textures/0/source", json!(3), "there is no images[3]"),
        ("/textures/0/sampler", json!(0), "there is no samplers[0]"),
        ("/images/0/bufferView", json!(9), "images[0]: there is no bufferViews[9]"),
        ("/images/0", json!({"uri": "skin.png"}), "no folder to look in"),
    ] {
        let mut gltf = textured();
        gltf.set(pointer, value);
        assert_left_out(&gltf.read(), cause);
    }
}

#[test]
fn an_image_outside_the_models_folder_needs_permission() {
    let site = TempDir::new().unwrap();
    let folder = site.path().join("model");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("my skin.png"), "inside").unwrap();
    fs::write(site.path().join("skin.png"), "outside").unwrap();
    let read = |uri: &str, policy| {
        let mut gltf = textured();
        gltf.set("/images/0", json!({"uri": uri}));
        Loader::default().folder(&folder).path_policy(policy).read_bytes(&gltf.glb()).unwrap()
    };
    assert_eq!(texture(&read("my%20skin.png", PathPolicy::InsideFolder), 0).image.bytes, b"inside");
    assert_eq!(texture(&read("../skin.png", PathPolicy::Anywhere), 0).image.bytes, b"outside");
    assert_left_out(&read("../skin.png", PathPolicy::InsideFolder), "outside the model's folder");
    assert_left_out(&read("gone.png", PathPolicy::InsideFolder), "images[0].uri: cannot read `gone.png`");
}
