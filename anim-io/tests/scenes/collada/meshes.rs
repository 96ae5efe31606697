//! Primitives, skins, morphs and materials.

use anim_core::{AlphaMode, Filter, Material, Model, Sides, Wrap};
use anim_io::Loader;
use glam::Vec4;

use super::{TRIANGLE, VERTEX, character, document, geometry, inputs, morph, triangle};
use crate::support::{Still, area_towards_z, load};

const SHOW: &str = r##"<node id="thing"><instance_geometry url="#shape"/></node>"##;

fn shown(positions: &str, rest: &str) -> Model {
    load(document(&geometry("shape", positions, rest), SHOW))
}

#[test]
fn every_primitive_covers_its_area_and_faces_the_same_way() {
    // A square of 4, a square of 1 inside it, and the point that notches a dart.
    let positions = "0 0 0 4 0 0 4 4 0 0 4 0  1 1 0 1 2 0 2 2 0 2 1 0  2 3 0";
    for (tag, lists, area) in [
        ("triangles", "<p>0 1 2 0 2 3</p>", 16.0),
        ("polylist", "<vcount>4 2 3</vcount><p>0 1 2 3 0 1 4 7 6</p>", 16.5),
        ("polylist", "<vcount>5</vcount><p>3 0 1 2 8</p>", 14.0),
        ("polygons", "<p>0 1 2</p><p>0 2 3</p>", 16.0),
        ("polygons", "<ph><p>0 1 2 3</p><h>4 5 6 7</h></ph>", 15.0),
        ("trifans", "<p>0 1 2 3</p>", 16.0),
        ("tristrips", "<p>0 1 3 2</p>", 16.0),
    ] {
        let model = shown(positions, &format!("<{tag}>{VERTEX}{lists}</{tag}>"));
        assert_eq!(area_towards_z(&model), [area, 0.0], "{tag}: {lists}");
    }
}

#[test]
fn attributes_have_their_own_indices() {
    let (sources, inputs) =
        inputs(1, &[("NORMAL", 3, "0 1 0 1 0 0"), ("TEXCOORD", 2, "0.5 0.25"), ("COLOR", 3, "1 0 0")]);
    let list = "<p>0 1 0 0  1 0 0 0  2 1 -1 0</p>";
    let model = shown(TRIANGLE, &format!("{sources}<triangles>{VERTEX}{inputs}{list}</triangles>"));
    let mesh = model.parts()[0].mesh.data();
    assert_eq!(mesh.normals, [glam::Vec3::X, glam::Vec3::Y, glam::Vec3::X]);
    assert_eq!(mesh.uvs[0], [[0.5, 0.75], [0.5, 0.75], [0.0, 0.0]].map(glam::Vec2::from));
    assert_eq!(mesh.colors, [Vec4::new(1.0, 0.0, 0.0, 1.0); 3]);
}

#[test]
fn an_accessor_skips_its_offset_and_unnamed_columns() {
    let params = r#"<param name="X"/><param/><param name="Y"/><param name="Z"/>"#;
    let file = document(&triangle("shape", "9 0 9 0 0 2 9 0 0 0 9 1 0"), SHOW)
        .replace(r#"count="4" stride="3"/>"#, &format!(r#"count="3" offset="1" stride="4">{params}</accessor>"#));
    Still::at_rest(&load(file)).assert_vertices(&[[0.0; 3], [2.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
}

#[test]
fn a_skin_applies_after_the_morph_and_the_bind_shape_and_ignores_its_node() {
    let model = load(character());
    assert!(model.warnings().is_empty(), "{:?}", model.warnings());
    Still::at_rest(&model).assert_vertices(&[[0.0, 0.0, 3.0], [2.0, 0.0, 3.0], [0.0, 1.0, 3.0]]);
    Still::of(&model, 0, 1.0).assert_vertices(&[[0.0, 0.0, 3.0], [1.5, 0.5, 3.0], [0.0, 2.0, 3.0]]);
}

#[test]
fn a_morph_target_is_a_shape_or_an_offset() {
    let node = r##"<node><instance_controller url="#morph"/></node>"##;
    for (method, expected) in [
        ("NORMALIZED", [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 0.5, 2.0]]),
        ("RELATIVE", [[0.0; 3], [2.0, 0.0, 0.0], [0.0, 1.0, 2.0]]),
    ] {
        let model = load(document(&morph(method, "0 0 0 0 0 0 0 0 4", "0.5"), node));
        assert!(model.skeleton().curve("smile").is_ok());
        Still::at_rest(&model).assert_vertices(&expected);
    }
}

/// The material and the warnings of a triangle whose effect has `params` and `shader`, with `my coat.png` beside it.
fn dressed(image: &str, params: &str, shader: &str) -> (Material, Vec<String>) {
    let libraries = format!(
        r##"<library_images><image id="image">{image}</image><image id="bumps"><init_from>bumps.png</init_from></image></library_images>
        <library_effects><effect id="effect"><profile_COMMON>{params}<technique><phong>{shader}</phong></technique>
        </profile_COMMON></effect></library_effects>
        <library_materials><material id="material"><instance_effect url="#effect"/></material></library_materials>"##
    );
    let node = r##"<node><instance_geometry url="#shape"><bind_material><technique_common>
        <instance_material symbol="coat" target="#material"/></technique_common></bind_material></instance_geometry></node>"##;
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("my coat.png"), "pixels").unwrap();
    let file = document(&(libraries + &triangle("shape", TRIANGLE)), node);
    let model = Loader::default().folder(folder.path()).load_bytes(file.as_bytes()).unwrap();
    (model.parts()[0].material.clone(), model.warnings().into())
}

#[test]
fn a_colour_has_its_transparency() {
    for (mode, factor, alpha) in
        [("A_ONE", 0.5, 0.25), ("RGB_ZERO", 0.25, 0.75), ("RGB_ZERO", 0.0, 1.0), ("A_ONE", 0.0, 1.0)]
    {
        let shader = format!(
            r#"<diffuse><color>1 0.5 0 1</color></diffuse><transparent opaque="{mode}"><color>1 1 1 0.5</color></transparent>
            <transparency><float>{factor}</float></transparency>"#
        );
        let (material, _) = dressed("", "<extra><double_sided>1</double_sided></extra>", &shader);
        assert!(material.base_color.abs_diff_eq(Vec4::new(1.0, 0.5, 0.0, alpha), 1e-5), "{mode}: {material:?}");
        assert_eq!((material.alpha_mode == AlphaMode::Blend, material.sides), (alpha < 1.0, Sides::Both));
    }
}

#[test]
fn a_texture_is_found_in_each_way_that_it_can_be_named() {
    let surface = r#"<newparam sid="surface"><surface><init_from>image</init_from></surface></newparam>"#;
    let sampler = |link| {
        format!(
            r#"{surface}<newparam sid="map"><sampler2D>{link}<wrap_s>CLAMP</wrap_s><magfilter>NEAREST</magfilter></sampler2D></newparam>"#
        )
    };
    let shader = r#"<diffuse><texture texture="map"/></diffuse><specular><texture texture="bumps"/></specular>"#;
    for (image, link) in [
        ("<init_from>my%20coat.png</init_from>", "<source>surface</source>"),
        ("<init_from>file:///C:/art/my coat.png</init_from>", "<source>surface</source>"),
        ("<init_from><ref>./my coat.png</ref></init_from>", r##"<instance_image url="#image"/>"##),
        ("<init_from><hex>706978 656C73</hex></init_from>", r##"<instance_image url="#image"/>"##),
    ] {
        let (material, warnings) = dressed(image, &sampler(link), shader);
        let texture = material.base_color_texture.unwrap();
        assert_eq!(texture.image.bytes, b"pixels");
        assert_eq!((texture.wrap, texture.filter), ([Wrap::Clamp, Wrap::Repeat], Filter::Nearest));
        assert_eq!(warnings, ["left out textures that are not a base colour: `bumps.png`"]);
    }
}
