use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use image::buffer::ConvertBuffer;
use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, RgbImage};
use serde_json::json;

use crate::{GREEN, Outcome, Workspace, azure_pixels, differences, pixels_of};

#[test]
fn bad_requests_are_refused_and_leave_no_file() {
    let workspace = Workspace::new();
    workspace.assert_refused("render lift.gltf --output out.jpg", "must end in .png or .gif");
    workspace.assert_refused("render lift.gltf --output nowhere/out.png", "its folder does not exist");
    workspace.assert_refused("render lift.gltf --output out.png --clip Rize", "the nearest is `Rise`");
    workspace.assert_refused("render lift.gltf --output out.png --time NaN", "--time");
    workspace.assert_refused("render lift.gltf --output out.gif --time 1", "a GIF shows the whole clip");
    workspace.assert_refused("render --clip Idle --output out.gif --size 4096x4096", "past the limit");
    workspace.assert_refused("render gone.gltf --output out.png", "gone.gltf");
    assert_eq!(workspace.new_files(), [""; 0]);
}

#[test]
fn with_no_adapter_it_fails_and_the_old_picture_stays() {
    let workspace = Workspace::new();
    fs::write(workspace.path("out.png"), "old").unwrap();
    let outcome = workspace.run_with_no_adapter("render lift.gltf --output out.png");
    assert!(outcome.code == 1 && outcome.err.contains("no graphics adapter"), "{}", outcome.err);
    assert_eq!(fs::read(workspace.path("out.png")).unwrap(), b"old");
    assert_eq!(workspace.new_files(), ["out.png"]);
}

#[test]
#[ignore = "needs a GPU"]
fn a_gif_lasts_as_long_as_its_clip_and_its_camera_holds_still() {
    let workspace = Workspace::new();
    let mut model = Workspace::lift();
    model["materials"] = json!([{"pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 1]}}]);
    model["meshes"][0]["primitives"][0]["material"] = json!(0);
    workspace.write("lift.gltf", &model);
    let report = workspace.json("render lift.gltf --output out.gif --size 70x100 --azimuth 0 --elevation 0");
    let file = BufReader::new(File::open(workspace.path("out.gif")).unwrap());
    let frames = GifDecoder::new(file).unwrap().into_frames().collect_frames().unwrap();
    assert_eq!((frames.len(), &report["frames"]), (50, &json!(50)));
    assert_eq!(frames.iter().map(|frame| frame.delay().numer_denom_ms().0).sum::<u32>(), 2000);

    // The triangle is 1 high and rises by 2, which together fill most of the picture's height.
    let rows = frames.iter().map(|frame| {
        let green = pixels_of(&frame.buffer().convert(), GREEN);
        (green[0][1], green[green.len() - 1][1])
    });
    let (tops, bottoms): (Vec<_>, Vec<_>) = rows.unzip();
    assert!(bottoms.is_sorted_by(|earlier, later| earlier >= later), "{bottoms:?}");
    assert!((90..96).contains(&bottoms[0]) && (5..12).contains(&tops[49]), "{tops:?} {bottoms:?}");
}

#[test]
#[ignore = "needs a GPU"]
fn time_moves_the_model_and_gl_draws_the_same() {
    let workspace = Workspace::new();
    let draw = |time: f32, backends: &str| {
        let line = format!("render --clip Run --time {time} --skeleton --size 128x128 --output out.png");
        let outcome = Outcome::of(workspace.command(&line).env("WGPU_BACKEND", backends));
        assert_eq!(outcome.code, 0, "{}", outcome.err);
        workspace.picture("out.png")
    };
    let start = draw(0.0, "vulkan,metal,dx12");
    assert!(differences(&start, &draw(0.2, "vulkan,metal,dx12")) > 500);
    if cfg!(target_os = "linux") {
        assert!(differences(&start, &draw(0.0, "gl")) < 128 * 128 / 50);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn bones_show_when_asked_for_and_when_there_is_no_mesh() {
    let workspace = Workspace::new();
    let bone_pixels = |line: &str| {
        workspace.json(&format!("render {line} --size 300x300 --output out.png"));
        azure_pixels(&workspace.picture("out.png"))
    };
    assert!(bone_pixels("--skeleton") > bone_pixels("--clip 0") + 300);
    let mut bare = Workspace::lift();
    bare["nodes"][1] = json!({"name": "car"});
    workspace.write("bare.gltf", &bare);
    assert!(bone_pixels("bare.gltf") > 300);
    workspace.assert_refused("crowd bare.gltf --picture out.png", "no triangles");
}

#[test]
#[ignore = "needs a GPU and ../shared"]
fn every_corpus_character_is_in_the_middle_of_its_picture_and_moves() {
    let workspace = Workspace::new();
    for (file, clip) in [
        ("khronos/Fox.glb", "Run"),
        ("derived/Fox-quantized.glb", "Run"),
        ("khronos/CesiumMan/CesiumMan.gltf", "0"),
        ("derived/RiggedFigure-8-influences.glb", "0"),
        ("characters/RobotExpressive.glb", "Running"),
        ("khronos/AnimatedMorphCube/AnimatedMorphCube.gltf", "0"),
        ("universal-animation-library/AnimationLibrary_Godot_Standard.gltf", "Jog_Fwd_Loop"),
    ] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus/gltf").join(file);
        let [first, second] = [0.0, 0.7].map(|time| {
            let line = format!("render --clip {clip} --time {time} --size 96x96 --output out.png");
            let outcome = Outcome::of(workspace.command(&line).arg(&path));
            assert!(outcome.code == 0 && !outcome.err.contains("texture"), "{file}: {}", outcome.err);
            workspace.picture("out.png")
        });
        // Beside the model, a row has only sky or ground.
        let empty = RgbImage::from_fn(96, 96, |_, y| first[(0, y)]);
        assert!(differences(&first, &empty) > 400 && differences(&first, &second) > 100, "{file}");
    }
}
