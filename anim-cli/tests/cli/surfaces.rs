//! Materials, on a square that faces the camera.

use image::{RgbImage, RgbaImage};
use serde_json::{Value, json};

use crate::{BLUE, GREEN, RED, Workspace, differences, pixels_of};

/// A square whose texture has the quarters red and green, above blue and a red that is wholly transparent.
struct Square {
    workspace: Workspace,
    model: Value,
}

impl Square {
    fn new() -> Self {
        let workspace = Workspace::new();
        let positions = [0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.];
        let numbers: Vec<f32> = [&positions[..], &[0., 1., 1., 1., 0., 0., 1., 0.], &[0., 1., 0.].repeat(4)].concat();
        std::fs::write(workspace.path("square.bin"), bytemuck::cast_slice(&numbers)).unwrap();
        let quarters = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 0, 0, 0]];
        RgbaImage::from_raw(2, 2, quarters.concat()).unwrap().save(workspace.path("skin.png")).unwrap();
        let accessor = |offset: u32, kind: &str| json!({"bufferView": 0, "byteOffset": offset, "count": 4, "type": kind, "componentType": 5126});
        let model = json!({
            "asset": {"version": "2.0"},
            "buffers": [{"uri": "square.bin", "byteLength": 128}],
            "bufferViews": [{"buffer": 0, "byteLength": 128}],
            "accessors": [accessor(0, "VEC3"), accessor(48, "VEC2"), accessor(80, "VEC3")],
            "images": [{"uri": "skin.png"}],
            "samplers": [{"magFilter": 9728}],
            "textures": [{"source": 0, "sampler": 0}],
            "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 5, "material": 0}]}],
            "nodes": [{"mesh": 0}],
        });
        Self { workspace, model }
    }

    /// The picture, and the warnings.
    fn draw(&self, azimuth: u32) -> (RgbImage, String) {
        self.workspace.write("square.gltf", &self.model);
        let line = format!("render square.gltf --size 64x64 --azimuth {azimuth} --elevation 0 --output out.png");
        let outcome = self.workspace.run(&line);
        assert_eq!(outcome.code, 0, "{}", outcome.err);
        (self.workspace.picture("out.png"), outcome.err)
    }

    /// The strong colour in each quarter, row by row.
    fn quarters(&self, azimuth: u32) -> [Option<usize>; 4] {
        let (picture, _) = self.draw(azimuth);
        let color = |place| [RED, GREEN, BLUE].into_iter().find(|&color| pixels_of(&picture, color).contains(&place));
        [[18, 18], [46, 18], [18, 46], [46, 46]].map(color)
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_texture_lies_the_right_way_up_and_follows_its_alpha_mode() {
    let mut square = Square::new();
    assert_eq!(square.quarters(0), [RED, GREEN, BLUE, RED].map(Some));
    for mode in ["MASK", "BLEND"] {
        square.model["materials"][0]["alphaMode"] = json!(mode);
        assert_eq!(square.quarters(0), [Some(RED), Some(GREEN), Some(BLUE), None], "{mode}");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_moved_texture_wraps_as_its_sampler_says() {
    let mut square = Square::new();
    let moved = json!({"KHR_texture_transform": {"offset": [1, 0]}});
    square.model["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = moved;
    for (wrap, top_row) in [(10497, [RED, GREEN]), (33648, [GREEN, RED]), (33071, [GREEN, GREEN])] {
        square.model["samplers"][0]["wrapS"] = json!(wrap);
        assert_eq!(square.quarters(0)[..2], top_row.map(Some), "{wrap}");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn vertex_colours_multiply_the_texture() {
    let mut square = Square::new();
    square.model["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = json!(2);
    assert_eq!(square.quarters(0), [None, Some(GREEN), None, None]);
}

#[test]
#[ignore = "needs a GPU"]
fn a_mirrored_front_is_drawn_and_a_back_only_if_double_sided() {
    let mut square = Square::new();
    assert_eq!(square.quarters(180), [None; 4]);
    square.model["nodes"][0]["scale"] = json!([-1, 1, 1]);
    assert_eq!(square.quarters(0), [GREEN, RED, RED, BLUE].map(Some));
    let (mirrored, _) = square.draw(0);

    square.model["nodes"][0]["scale"] = json!([1, 1, 1]);
    square.model["materials"][0]["doubleSided"] = json!(true);
    assert!(differences(&mirrored, &square.draw(180).0) < 20, "both are lit as fronts");
}

#[test]
#[ignore = "needs a GPU"]
fn a_jpeg_is_decoded_and_a_bad_image_is_only_a_warning() {
    let mut square = Square::new();
    square.model["images"][0]["uri"] = json!("skin.jpg");
    let path = square.workspace.path("skin.jpg");
    assert!(square.draw(0).1.contains("images[0].uri: cannot read `skin.jpg`"));
    std::fs::write(&path, "not a picture").unwrap();
    assert!(square.draw(0).1.contains("warning: images[0]: "));
    RgbImage::new(16_385, 1).save(&path).unwrap();
    assert!(square.draw(0).1.contains("the image is 16385x1"));
    RgbImage::from_pixel(4100, 3, [0, 0, 255].into()).save(&path).unwrap();
    assert_eq!(square.quarters(0), [Some(BLUE); 4]);
}
