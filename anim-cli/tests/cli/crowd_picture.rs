use std::fs;

use serde_json::{Value, json};

use crate::{GREEN, Outcome, RED, Workspace, azure_pixels, differences, pixels_of};

const SMALL: &str = "crowd --count 40 --frames 1";

#[test]
fn with_no_adapter_it_animates_and_says_why_there_is_no_picture() {
    let workspace = Workspace::new();
    let outcome = workspace.run_with_no_adapter(SMALL);
    assert!(outcome.code == 0 && outcome.out.contains("without upload"), "{}", outcome.err);
    assert!(outcome.err.contains("no picture: no graphics adapter"), "{}", outcome.err);
    for option in ["--gpu upload", "--gpu evaluate", "--picture out.png"] {
        let outcome = workspace.run_with_no_adapter(&format!("{SMALL} {option}"));
        assert!(outcome.code == 1 && outcome.err.starts_with("error: no graphics adapter"), "{}", outcome.err);
    }
    assert_eq!(workspace.new_files(), [""; 0]);
}

#[test]
fn with_the_gpu_off_it_looks_for_no_adapter_and_saves_nothing() {
    let workspace = Workspace::new();
    let outcome = workspace.run_with_no_adapter(&format!("{SMALL} --gpu off"));
    assert_eq!((outcome.code, outcome.err.as_str()), (0, ""));
    let report = workspace.json(&format!("{SMALL} --gpu off"));
    assert_eq!([&report["gpu"], &report["adapter"], &report["picture"]], [&json!("off"), &json!(null), &json!(null)]);
    assert_eq!(workspace.new_files(), [""; 0]);
}

#[test]
fn what_cannot_be_done_is_refused_before_the_first_frame() {
    let workspace = Workspace::new();
    fs::create_dir(workspace.path("folder.png")).unwrap();
    let endless = "crowd --frames 4000000000";
    workspace.assert_refused(&format!("{endless} --picture nowhere/out.png"), "its folder does not exist");
    workspace.assert_refused(&format!("{endless} --picture folder.png"), "not a regular file");
    workspace.assert_refused(&format!("{endless} --picture out.gif"), "must end in .png");
    workspace.assert_refused(&format!("{endless} --count 2000000 --gpu upload"), "past the limit");
    assert_eq!(workspace.new_files(), ["folder.png"]);
}

#[test]
fn a_crowd_png_of_the_users_own_is_left_alone() {
    let workspace = Workspace::new();
    image::RgbImage::new(2, 2).save(workspace.path("crowd.png")).unwrap();
    let before = fs::read(workspace.path("crowd.png")).unwrap();
    let outcome = workspace.run(SMALL);
    assert!(outcome.code == 0 && outcome.err.contains("crowd.png is already there"), "{}", outcome.err);
    assert_eq!(fs::read(workspace.path("crowd.png")).unwrap(), before);
}

#[test]
#[ignore = "needs a GPU"]
fn the_default_picture_has_a_sky_and_shirts_of_many_colours_and_replaces_its_like() {
    let workspace = Workspace::new();
    assert!(workspace.run(SMALL).out.contains("all 40,"));
    let first = workspace.picture("crowd.png");
    let [red, _, blue] = first[(800, 0)].0;
    assert!(first.dimensions() == (1600, 640) && blue > red + 40);
    assert!(pixels_of(&first, RED).len() > 2000 && azure_pixels(&first) > 500);

    assert_eq!(workspace.run("crowd --count 40 --frames 20").code, 0);
    assert!(differences(&first, &workspace.picture("crowd.png")) > 10_000);
    assert_eq!(workspace.new_files(), ["crowd.png"]);
}

#[test]
#[ignore = "needs a GPU"]
fn uploading_changes_neither_the_checksum_nor_the_picture() {
    let workspace = Workspace::new();
    let uploaded = workspace.json(SMALL);
    assert!(uploaded["gpu"] == "upload" && uploaded["adapter"].is_string() && workspace.new_files().is_empty());
    for gpu in ["off", "upload"] {
        let report = workspace.json(&format!("{SMALL} --gpu {gpu} --picture {gpu}.png"));
        assert_eq!((&report["checksum"], &report["picture"]["drawn"]), (&uploaded["checksum"], &json!(40)));
    }
    assert!(workspace.picture("off.png") == workspace.picture("upload.png"));
}

#[test]
#[ignore = "needs a GPU"]
fn evaluating_on_the_gpu_sends_only_plans_and_draws_the_same_picture() {
    let workspace = Workspace::new();
    let [off, evaluated] = ["off", "evaluate"]
        .map(|gpu| workspace.json(&format!("{SMALL} --workload layered --gpu {gpu} --picture {gpu}.png")));
    assert_eq!([&evaluated["gpu"], &evaluated["fallbacks"]], [&json!("evaluate"), &json!(0)]);
    assert!(evaluated["checksum"] == off["checksum"] && off.get("fallbacks").is_none());
    let number = |field: &str| evaluated[field].as_f64().unwrap();
    assert!(
        number("uploaded_bytes_per_character") < 128.0 && number("cpu_ns_per_character") < number("ns_per_character")
    );
    assert!(differences(&workspace.picture("off.png"), &workspace.picture("evaluate.png")) < 200);
}

#[test]
#[ignore = "needs Mesa's OpenGL driver"]
fn a_device_that_cannot_evaluate_says_so_once_and_times_uploading() {
    let workspace = Workspace::new();
    let mut command = workspace.command(&format!("{SMALL} --gpu evaluate --json"));
    let es_3 = [("WGPU_BACKEND", "gl"), ("MESA_GL_VERSION_OVERRIDE", "2.1"), ("MESA_GLES_VERSION_OVERRIDE", "3.0")];
    let Outcome { code, out, err } = Outcome::of(command.envs(es_3));
    assert!(code == 0 && err.matches("timing --gpu upload instead").count() == 1, "{err}");
    let report: Value = serde_json::from_str(&out).unwrap();
    assert_eq!(report["gpu"], "upload");
    assert_eq!(report["checksum"], workspace.json(&format!("{SMALL} --gpu off"))["checksum"]);
}

#[test]
#[ignore = "needs a GPU"]
fn a_models_units_and_origin_make_no_difference() {
    let workspace = Workspace::new();
    let pictures = [(1.0, 0.0), (100.0, -5000.0), (0.001, 0.02)].map(|(scale, offset)| {
        let mut model = Workspace::lift();
        model["materials"] = json!([{"pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 1]}, "doubleSided": true}]);
        model["meshes"][0]["primitives"][0]["material"] = json!(0);
        model["nodes"][0]["scale"] = json!([scale, scale, scale]);
        model["nodes"][0]["translation"] = json!([offset, offset, offset]);
        workspace.write("moved.gltf", &model);
        workspace.json("crowd moved.gltf --count 30 --frames 1 --picture out.png");
        workspace.picture("out.png")
    });
    assert!(pixels_of(&pictures[0], GREEN).len() > 20_000);
    assert!(pictures.iter().all(|picture| differences(picture, &pictures[0]) < 200));
}
