//! `anim retarget`, `--with` and `.anim` files.

use serde_json::json;

use crate::Workspace;

/// With `hero.anim`, the built-in character, and `walk.bvh`, its walk under other names.
fn workspace() -> Workspace {
    let workspace = Workspace::new();
    anim_io::save(&anim_graph::mannequin(), workspace.path("hero.anim")).unwrap();
    workspace.json("convert hero.anim walk.bvh --clip Walk");
    let text = std::fs::read_to_string(workspace.path("walk.bvh")).unwrap();
    std::fs::write(workspace.path("walk.bvh"), text.replace("shin", "Knee").replace("forearm", "Elbow")).unwrap();
    workspace
}

fn position(workspace: &Workspace, line: &str, joint: &str) -> [f64; 3] {
    let report = workspace.json(&format!("sample {line} --time 0.2"));
    let node = report["samples"][0]["nodes"].as_array().unwrap().iter().find(|node| node["name"] == joint).unwrap();
    [12, 13, 14].map(|entry| node["world"][entry].as_f64().unwrap())
}

#[track_caller]
fn assert_near(a: [f64; 3], b: [f64; 3]) {
    assert!(a.iter().zip(b).all(|(a, b)| (a - b).abs() < 2e-3), "{a:?} is not {b:?}");
}

#[test]
fn the_map_is_printed_saved_edited_and_passed_back() {
    let workspace = workspace();
    let printed = workspace.run("retarget walk.bvh hero.anim --output out.anim --save-map hero.map").out;
    let saved = std::fs::read_to_string(workspace.path("hero.map")).unwrap();
    assert!(printed.starts_with(&saved) && saved.contains("= shin.L"), "{printed}");
    let hand = position(&workspace, "hero.anim --clip Walk", "hand.L");
    assert_near(position(&workspace, "out.anim --clip walk", "hand.L"), hand);

    std::fs::write(workspace.path("hero.map"), printed.replace("= forearm.L", "=")).unwrap();
    let report = workspace.json("retarget walk.bvh hero.anim --output out.anim --map hero.map");
    let has = |pair| report["map"].as_array().unwrap().contains(&pair);
    assert!(has(json!(["Elbow.R", "forearm.R"])) && !has(json!(["Elbow.L", "forearm.L"])) && report["feet"] == 2);
}

#[test]
fn a_model_can_be_mirrored_onto_itself() {
    let workspace = workspace();
    workspace.json("retarget hero.anim hero.anim --mirror --clip Wave --output left.anim");
    let [x, y, z] = position(&workspace, "hero.anim --clip Wave", "hand.R");
    assert_near(position(&workspace, "left.anim --clip Wave", "hand.L"), [-x, y, z]);
}

#[test]
fn a_faulty_map_or_two_strangers_are_refused_and_nothing_is_written() {
    let workspace = workspace();
    std::fs::write(workspace.path("bad.map"), "hips = hips\nKnee.L = shinL\n").unwrap();
    workspace.assert_refused(
        "retarget walk.bvh hero.anim -o out.anim --map bad.map",
        "bad.map: line 2: in the model, there is no joint named `shinL`",
    );
    workspace.assert_refused("retarget lift.gltf hero.anim -o out.anim", "no joint of lift.gltf was recognised");
    workspace.assert_refused("retarget walk.bvh hero.anim -o ./hero.anim", "would lose its own clips");
    assert!(!workspace.path("out.anim").exists());
}

#[test]
fn neither_the_result_nor_the_map_replaces_the_capture() {
    let workspace = workspace();
    let capture = std::fs::read(workspace.path("walk.bvh")).unwrap();
    workspace.assert_refused("retarget walk.bvh hero.anim -o ./walk.bvh", "would lose its own clips");
    workspace.assert_refused("retarget walk.bvh hero.anim --save-map walk.bvh", "the map would replace walk.bvh");
    assert_eq!(std::fs::read(workspace.path("walk.bvh")).unwrap(), capture);
}

#[test]
fn a_warning_says_which_of_the_two_files_it_is_about() {
    let err = workspace().run("retarget walk.bvh hero.anim -o out.anim --metres-y-up").err;
    assert!(err.contains("warning: walk.bvh: the file does not tell its unit"), "{err}");
}

#[test]
fn with_binds_the_clips_of_other_files() {
    let workspace = workspace();
    let outcome = workspace.run("info hero.anim --with walk.bvh");
    assert!(
        outcome.out.contains("  walk\n") && outcome.err.contains("walk.bvh: nothing in the model matches `Elbow.L`"),
        "{}",
        outcome.err
    );
    let renamed = "hero.anim --with walk.bvh --rename Elbow.L=forearm.L --close-seams=walk --clip walk";
    assert_near(position(&workspace, renamed, "hand.L"), position(&workspace, "hero.anim --clip Walk", "hand.L"));
    workspace.json("crowd --with walk.bvh --workload play --clips walk --count 2 --frames 1 --gpu off");
    workspace.assert_refused("info hero.anim --with lift.gltf", "lift.gltf: none of its tracks");
    workspace.assert_refused("info hero.anim --with walk.bvh --rename Elbo.L=forearm.L", "cannot rename `Elbo.L`");
}

#[test]
fn clips_alone_make_a_file_to_pass_to_with() {
    let workspace = workspace();
    workspace.json("convert hero.anim wave.anim --clip Wave --without-meshes");
    assert_eq!(workspace.json("info wave.anim")["meshes"], 0);
    let report = workspace.json("info hero.anim --with wave.anim --close-seams");
    assert_eq!(report["clips"].as_array().unwrap().last().unwrap()["name"], "wave");
}
