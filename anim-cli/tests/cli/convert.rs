use serde_json::json;

use crate::Workspace;

#[test]
fn a_converted_model_moves_as_the_original_does() {
    let workspace = Workspace::new();
    let report = workspace.json("convert lift.gltf out.GLB");
    assert_eq!(report["bytes"], std::fs::metadata(workspace.path("out.GLB")).unwrap().len());
    assert_eq!(workspace.new_files(), ["out.GLB"]);
    let sample = workspace.json("sample out.GLB --clip Rise --time 0.5");
    assert!((sample["samples"][0]["nodes"][1]["world"][13].as_f64().unwrap() - 1.5).abs() < 2e-4);
}

#[test]
fn a_failed_conversion_leaves_the_old_file() {
    let workspace = Workspace::new();
    std::fs::write(workspace.path("out.glb"), "old").unwrap();
    workspace.assert_refused("convert missing.gltf out.glb", "missing.gltf: cannot read");
    workspace.assert_refused("convert lift.gltf out.glb --clip Rose", "the nearest is `Rise`");
    workspace.assert_refused("convert lift.gltf out.obj", "cannot write out.obj: the name must end in one of:");
    workspace.assert_refused("convert lift.gltf no/out.glb", "its folder does not exist");
    assert_eq!(std::fs::read(workspace.path("out.glb")).unwrap(), b"old");
    assert_eq!(workspace.new_files(), ["out.glb"]);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_part_way_leaves_the_old_file_and_names_only_that() {
    let workspace = Workspace::new();
    std::fs::write(workspace.path("out.glb"), "old").unwrap();
    let script = r#"trap '' XFSZ; ulimit -f 1; exec "$0" convert lift.gltf out.glb"#;
    let mut shell = std::process::Command::new("sh");
    let outcome = crate::Outcome::of(shell.args(["-c", script, env!("CARGO_BIN_EXE_anim")]).current_dir(&workspace.0));
    assert!(outcome.err.contains("cannot write out.glb") && !outcome.err.contains(".anim-"), "{}", outcome.err);
    assert_eq!(std::fs::read(workspace.path("out.glb")).unwrap(), b"old");
    assert_eq!((outcome.code, workspace.new_files()), (1, vec!["out.glb".into()]));
}

#[test]
fn a_chosen_clip_lets_go_of_a_next_that_was_not_chosen() {
    let (workspace, mut document) = (Workspace::new(), Workspace::lift());
    let mut fall = document["animations"][0].clone();
    (fall["name"], fall["extras"]) = (json!("Fall"), json!({"next": "rise"}));
    document["animations"].as_array_mut().unwrap().push(fall);
    workspace.write("lift.gltf", &document);
    assert!(workspace.run("convert lift.gltf one.glb --clip Fall").err.contains("no longer leads to `rise`"));
    assert_eq!(workspace.json("info one.glb")["clips"].as_array().unwrap().len(), 1);
    assert_eq!(workspace.run("convert lift.gltf two.glb --clip 1 --clip Rise").err, "");
    assert_eq!(workspace.json("info two.glb")["clips"][0]["name"], "Fall");
}
