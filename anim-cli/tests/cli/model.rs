use serde_json::json;

use crate::Workspace;

#[test]
fn info_lists_joints_and_clips() {
    let info = Workspace::new().json("info lift.gltf");
    assert_eq!((&info["joints"], &info["vertices"]), (&json!(2), &json!(3)));
    assert_eq!((&info["clips"][0]["name"], &info["clips"][0]["duration"]), (&json!("Rise"), &json!(2.0)));
    assert!(info["clips"][0]["bytes"].as_u64().unwrap() > 0);
}

#[test]
fn sample_clamps_times_and_bounds_the_vertices() {
    let report = Workspace::new().json("sample lift.gltf --clip Rise --time -0.5 0.5 --time 9 --vertices");
    let samples = report["samples"].as_array().unwrap();
    assert_eq!(samples.len(), 3);
    for (sample, height) in samples.iter().zip([1.0, 1.5, 3.0]) {
        let number = |pointer: &str| sample.pointer(pointer).unwrap().as_f64().unwrap();
        assert!((number("/nodes/1/world/13") - height).abs() < 1e-4);
        assert!((number("/meshes/0/positions/2/1") - height - 1.0).abs() < 1e-4);
        assert!(number("/bounds/0/1") <= height && height + 1.0 <= number("/bounds/1/1"));
    }
}

#[test]
fn sample_without_a_clip_gives_the_rest_pose() {
    assert_eq!(Workspace::new().json("sample lift.gltf")["samples"][0]["nodes"][1]["world"][13], json!(0.0));
}

#[test]
fn bad_input_gets_one_line_and_exits_with_1() {
    let workspace = Workspace::new();
    workspace.assert_refused("info absent.glb", "absent.glb");
    workspace.assert_refused("info lift.gltf --tolerance 0", "tolerance");
    workspace.assert_refused("sample lift.gltf --clip rise --json", "the nearest is `Rise`");
    workspace.assert_refused("sample lift.gltf --clip 1", "0 to 0");
    workspace.assert_refused("sample lift.gltf --clip 0 --time NaN", "NaN s is not a usable time");
}

#[test]
fn a_buffer_outside_the_folder_needs_leave() {
    let workspace = Workspace::new();
    let mut document = Workspace::lift();
    document["buffers"][0]["uri"] = json!("../lift.bin");
    std::fs::create_dir(workspace.path("inner")).unwrap();
    workspace.write("inner/lift.gltf", &document);
    workspace.assert_refused("info inner/lift.gltf", "--allow-outside-paths");
    assert_eq!(workspace.json("info inner/lift.gltf --allow-outside-paths")["joints"], json!(2));
}

#[test]
fn names_cannot_drive_the_terminal() {
    let workspace = Workspace::new();
    let mut document = Workspace::lift();
    document["animations"][0]["name"] = json!("Rise\u{1b}[2J");
    document["nodes"][1]["name"] = json!("car\u{1b}[2J");
    workspace.write("odd.gltf", &document);
    for line in ["info odd.gltf --tree", "sample odd.gltf --clip 0", "sample odd.gltf --clip Rise"] {
        let outcome = workspace.run(line);
        let printed = outcome.out + &outcome.err;
        assert!(printed.contains(r"\u{1b}[2J") && !printed.contains('\u{1b}'), "{printed}");
    }
}

#[test]
fn a_model_keeps_its_unit_and_axes_unless_it_is_converted() {
    let workspace = Workspace::new();
    let asset = r#"<asset><unit meter="0.5"/><up_axis>Z_UP</up_axis></asset>"#;
    let scene = "<visual_scene><node><translate>0 0 4</translate></node></visual_scene>";
    let file = format!("<COLLADA>{asset}<library_visual_scenes>{scene}</library_visual_scenes></COLLADA>");
    std::fs::write(workspace.path("pole.dae"), file).unwrap();
    for (option, unit, up, height) in [("", 0.5, "+Z", 0.0), (" --metres-y-up", 1.0, "+Y", 2.0)] {
        let info = workspace.json(&format!("info pole.dae{option}"));
        assert_eq!((&info["unit"], &info["axes"]["up"]), (&json!(unit), &json!(up)));
        let sample = workspace.json(&format!("sample pole.dae{option}"));
        assert_eq!(sample["samples"][0]["nodes"][0]["world"][13], json!(height));
    }
}
