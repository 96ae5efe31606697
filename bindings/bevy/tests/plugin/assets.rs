//! Loading and reloading.

use anim_bevy::{AnimGraphFile, AnimModel, AnimSource, Animator};
use anim_io::Format;
use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetApp, AssetLoader, Assets, Handle, LoadContext, LoadState};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;

use crate::game::{CRANE, Game, Slider, assert_near, raw_sliders, sliders};
use crate::scene::spawn_scene;

const GRAPH: &str = r#"(
    parameters: {"back": Float(0)},
    nodes: {"mix": Blend(inputs: [Clip("Slide"), Clip("Back")], delta: "back", rate: 1)},
    output: "mix",
)"#;

/// One node, `arm`, that slides 3 in a second. Its keys are in other files.
const GLTF: &str = r#"{
    "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "arm"}],
    "buffers": [{"uri": "TIMES", "byteLength": 8}, {"uri": "keys/a%20b%231.bin", "byteLength": 24}],
    "bufferViews": [{"buffer": 0, "byteLength": 8}, {"buffer": 1, "byteLength": 24}],
    "accessors": [
        {"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1]},
        {"bufferView": 1, "componentType": 5126, "count": 2, "type": "VEC3"}
    ],
    "animations": [{
        "name": "Slide", "samplers": [{"input": 0, "output": 1}],
        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]
    }]
}"#;

fn file(format: Format, nodes: &[Slider]) -> Vec<u8> {
    format.encode(&raw_sliders(nodes)).unwrap().bytes
}

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn wait_for_animator(game: &mut Game, entity: Entity) {
    game.wait_until(|game| game.world().get::<Animator>(entity).is_some());
}

/// Saves a file, and waits for the animator that is made from it.
fn reload(game: &mut Game, entity: Entity, path: &'static str, bytes: impl Into<Vec<u8>>) {
    let before = game.animator(entity).last_changed();
    game.save(path, bytes);
    game.server().reload(path);
    game.wait_until(|game| game.animator(entity).last_changed() != before);
}

fn failure<A: Asset>(game: &mut Game, path: &'static str) -> String {
    let handle: Handle<A> = game.server().load(path);
    game.wait_until(|game| game.server().load_state(&handle).is_failed());
    let LoadState::Failed(error) = game.server().load_state(&handle) else { unreachable!() };
    error.to_string()
}

#[test]
fn a_model_loads_from_glb_and_from_anim() {
    for (path, format) in [("crane.glb", Format::GLB), ("crane.anim", Format::ANIM)] {
        let mut game = Game::new();
        game.save(path, file(format, CRANE));
        let (hero, scene) = game.spawn(AnimSource::new(game.server().load(path)).playing("Slide"), &sliders(CRANE));
        wait_for_animator(&mut game, hero);
        game.step(1.0);
        assert_near(game.x(scene.nodes[2]), 2.0);
    }
}

#[test]
fn a_gltfs_buffers_come_through_the_asset_source() {
    let mut game = Game::new();
    game.save("models/arm.gltf", GLTF.replace("TIMES", "../times.bin"));
    game.save("times.bin", floats(&[0.0, 1.0]));
    game.save("models/keys/a b#1.bin", floats(&[0.0, 0.0, 0.0, 3.0, 0.0, 0.0]));
    let source = AnimSource::new(game.server().load("models/arm.gltf")).playing("Slide");
    let (hero, scene) = game.spawn(source, &sliders(&[("arm", None, 0.0, 1.0)]));
    wait_for_animator(&mut game, hero);
    game.step(0.5);
    assert_near(game.x(scene.nodes[0]), 1.5);
}

#[test]
fn a_buffer_that_is_not_needed_may_be_missing() {
    let mut game = Game::new();
    let spare = r#"24}, {"uri": "absent.bin", "byteLength": 1}]"#;
    game.save("arm.gltf", GLTF.replace("TIMES", "times.bin").replacen("24}]", spare, 1));
    game.save("times.bin", floats(&[0.0, 1.0]));
    game.save("keys/a b#1.bin", floats(&[0.0, 0.0, 0.0, 3.0, 0.0, 0.0]));
    let source = AnimSource::new(game.server().load("arm.gltf"));
    let hero = game.world().spawn(source).id();
    wait_for_animator(&mut game, hero);
}

#[test]
fn an_animator_gives_the_sockets_and_clips_of_its_graph_file_as_that_is_reloaded() {
    let text = |x: u32| {
        format!(
            r#"(output: Fade(), clips: {{"Retreat": (from: "Back")}}, sockets: {{"hook": (joint: "hand", translation: ({x}, 0, 0))}})"#
        )
    };
    let (mut game, model) = (Game::new(), sliders(CRANE));
    game.save("crane.ron", text(10));
    let source = game.source(&model).with_graph_file(game.server().load("crane.ron"));
    let (hero, _) = game.spawn(source, &model);
    wait_for_animator(&mut game, hero);
    let retreat = game.animator(hero).graph_file().unwrap().clip("Retreat").unwrap().clone();
    game.animator(hero).play(&retreat).unwrap();
    game.step(1.0);
    let hook = |game: &mut Game| {
        let socket = game.animator(hero).graph_file().unwrap().socket("hook").unwrap();
        game.animator(hero).socket_world(&socket).unwrap().translation().x
    };
    assert_near(hook(&mut game), 7.0);
    reload(&mut game, hero, "crane.ron", text(20));
    assert_near(hook(&mut game), 17.0);
}

#[test]
fn a_file_that_cannot_be_loaded_says_why() {
    let mut game = Game::new();
    game.save("lacking.gltf", GLTF.replace("TIMES", "absent.bin"));
    game.save("leaving.gltf", GLTF.replace("TIMES", "../outside.bin"));
    game.save("empty.glb", "");
    game.save("wide.graph.ron", [0xFF, 0xFE, b'(', 0]);
    for (error, cause) in [
        (failure::<AnimModel>(&mut game, "lacking.gltf"), "absent.bin"),
        (failure::<AnimModel>(&mut game, "leaving.gltf"), "`../outside.bin` is outside the asset source"),
        (failure::<AnimModel>(&mut game, "empty.glb"), "the file is empty"),
        (failure::<AnimGraphFile>(&mut game, "wide.graph.ron"), "must be saved as UTF-8"),
    ] {
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_gltf_that_the_game_loads_from_outside_the_asset_source_may_read_its_own_folder() {
    let mut game = Game::new();
    game.save("../mod/arm.gltf", GLTF.replace("TIMES", "times.bin"));
    game.save("../mod/leaving.gltf", GLTF.replace("TIMES", "../times.bin"));
    game.save("../mod/times.bin", floats(&[0.0, 1.0]));
    game.save("../mod/keys/a b#1.bin", floats(&[0.0, 0.0, 0.0, 3.0, 0.0, 0.0]));
    let [arm, leaving] = ["../mod/arm.gltf", "../mod/leaving.gltf"]
        .map(|path| AnimSource::new(game.server().load_builder().override_unapproved().load(path)).playing("Slide"));
    let (hero, scene) = game.spawn(arm.clone(), &sliders(&[("arm", None, 0.0, 1.0)]));
    game.wait_until(|game| {
        game.world().get::<Animator>(hero).is_some() || game.server().load_state(arm.model()).is_failed()
    });
    game.step(0.5);
    assert_near(game.x(scene.nodes[0]), 1.5);
    game.world().spawn(leaving);
    game.wait_until(|game| !game.errors.is_empty());
    assert!(game.errors[0].contains("`../times.bin` is outside the asset source"), "{:?}", game.errors);
}

#[test]
fn a_file_that_fails_to_load_is_reported_once_and_plays_when_it_is_mended() {
    let files = [("crane.glb", file(Format::GLB, CRANE)), ("crane.ron", GRAPH.into())];
    for [(late, bytes), (present, other)] in [[&files[0], &files[1]], [&files[1], &files[0]]] {
        let mut game = Game::new();
        game.save(present, other.clone());
        let (model, graph) = (game.server().load("crane.glb"), game.server().load("crane.ron"));
        let (hero, scene) = game.spawn(AnimSource::new(model.clone()).with_graph_file(graph.clone()), &sliders(CRANE));
        let ids = [model.id().untyped(), graph.id().untyped()];
        game.wait_until(|game| ids.iter().any(|&id| game.server().load_state(id).is_failed()));
        game.step(1.0);
        game.step(1.0);
        assert_eq!(game.errors, [format!("Path not found: {late}")]);

        game.save(late, bytes.clone());
        game.server().reload(*late);
        wait_for_animator(&mut game, hero);
        game.step(1.0);
        assert_near(game.x(scene.nodes[1]), 1.0);
    }
}

#[test]
fn a_reloaded_graph_file_keeps_its_state_and_a_bad_one_changes_nothing() {
    let (mut game, model) = (Game::new(), sliders(CRANE));
    game.save("crane.ron", format!("\u{feff}{}", GRAPH.replace('\n', "\r\n")));
    let source = game.source(&model).with_graph_file(game.server().load("crane.ron"));
    let (hero, scene) = game.spawn(source.clone(), &model);
    wait_for_animator(&mut game, hero);
    game.animator(hero).graph_mut().set_named("back", 0.25).unwrap();
    game.step(1.0);
    assert_near(game.x(scene.nodes[1]), 0.5);

    reload(&mut game, hero, "crane.ron", GRAPH.replace("rate: 1", "rate: 2"));
    game.step(1.0);
    assert_near(game.x(scene.nodes[1]), 1.5);

    game.save("crane.ron", GRAPH.replace("Slide", "Slid"));
    game.server().reload("crane.ron");
    game.wait_until(|game| !game.errors.is_empty());
    game.step(1.0);
    assert_eq!(game.errors, ["crane.ron: line 3, column 40: there is no clip named `Slid`; the nearest is `Slide`"]);
    assert_near(game.x(scene.nodes[1]), 2.5);
    let (_, newcomer) = game.spawn(source, &model);
    game.step(1.0);
    assert_near(game.x(newcomer.nodes[1]), 2.0);
}

#[test]
fn a_graph_file_that_was_bad_from_the_start_plays_once_it_is_mended() {
    let (mut game, model) = (Game::new(), sliders(CRANE));
    let text = game.add(AnimGraphFile::new("(output: "));
    let source = game.source(&model).with_graph_file(text.clone());
    let (hero, scene) = game.spawn(source, &model);
    game.step(1.0);
    game.step(1.0);
    assert_eq!((game.errors.len(), game.world().get::<Animator>(hero).is_some()), (1, false));
    game.world().resource_mut::<Assets<AnimGraphFile>>().insert(&text, AnimGraphFile::new(GRAPH)).unwrap();
    game.step(1.0);
    assert_near(game.x(scene.nodes[1]), 1.0);
}

#[test]
fn a_reloaded_model_goes_on_with_its_clip_even_on_a_new_skeleton() {
    let mut game = Game::new();
    game.save("crane.glb", file(Format::GLB, CRANE));
    let (hero, scene) = game.spawn(AnimSource::new(game.server().load("crane.glb")).playing("Slide"), &sliders(CRANE));
    wait_for_animator(&mut game, hero);
    game.animator(hero).play("Back").unwrap();
    game.animator(hero).set_time_scale(2.0);
    game.step(1.0);

    reload(&mut game, hero, "crane.glb", file(Format::GLB, &[CRANE[0], ("arm", Some(0), 1.0, 1.5), CRANE[2]]));
    assert_near(game.x(scene.nodes[1]), -3.0);

    let shorter = [("arm", None, 0.0, 2.0)];
    reload(&mut game, hero, "crane.glb", file(Format::GLB, &shorter));
    game.world().despawn(scene.root);
    let scene = spawn_scene(game.world(), hero, &sliders(&shorter));
    game.step(0.5);
    assert_near(game.x(scene.nodes[0]), -6.0);
}

/// Like `bevy_gltf`'s loader, it claims `glb` and gives scenes by label.
#[derive(TypePath)]
struct SceneLoader;

#[derive(Asset, TypePath)]
struct WholeFile;

#[derive(Asset, TypePath)]
struct SceneOfSize(usize);

impl AssetLoader for SceneLoader {
    type Asset = WholeFile;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, (): &(), context: &mut LoadContext<'_>) -> Result<WholeFile> {
        let size = reader.read_to_end(&mut Vec::new()).await?;
        context.add_labeled_asset("Scene0", SceneOfSize(size));
        Ok(WholeFile)
    }

    fn extensions(&self) -> &[&str] {
        &["glb"]
    }
}

#[test]
fn the_scene_of_the_same_file_still_loads_and_reloads() {
    let mut game = Game::new();
    game.app.init_asset::<WholeFile>().init_asset::<SceneOfSize>().register_asset_loader(SceneLoader);
    let [first, second] = [CRANE, &CRANE[..2]].map(|nodes| file(Format::GLB, nodes));
    game.save("crane.glb", first.clone());
    let scene: Handle<SceneOfSize> = game.server().load("crane.glb#Scene0");
    let size = |game: &mut Game| game.world().resource::<Assets<SceneOfSize>>().get(&scene).map(|scene| scene.0);
    let source = AnimSource::new(game.server().load("crane.glb"));
    let hero = game.world().spawn(source).id();
    wait_for_animator(&mut game, hero);
    game.wait_until(|game| size(game) == Some(first.len()) && game.world().resource::<Assets<WholeFile>>().is_empty());
    reload(&mut game, hero, "crane.glb", second.clone());
    game.wait_until(|game| size(game) == Some(second.len()));
}
