//! Root motion, and the character's place in the world.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, PI};

use anim_bevy::{Animator, ManualRootMotion};
use anim_graph::{
    ClipBuilder, Graph, Layer, LayerController, Model, Override, OverrideController, PoseController, RawModel, Skin,
    SkinnedNode, glam, mannequin,
};
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;

use crate::game::{CRANE, Game, assert_at, raw_sliders, sliders};
use crate::scene::spawn_scene;

const IN_PLACE: &str = r#"(output: Clip("Veer"))"#;
const TRAVELLING: &str = r#"(nodes: {"veer": Clip("Veer")}, output: "veer", root_motion: true)"#;

/// In two seconds, its base goes 4 along Z and turns a quarter towards X.
fn veering() -> Model {
    let raw = raw_sliders(CRANE);
    let mut clip = ClipBuilder::new("Veer", &raw.skeleton);
    for time in [0.0, 2.0] {
        let turn = glam::Quat::from_rotation_y(time / 2.0 * FRAC_PI_2);
        clip.at(time).unwrap().translation("base", glam::Vec3::Z * 2.0 * time).unwrap().rotation("base", turn).unwrap();
    }
    clip.settings_mut().root_motion = Some(raw.skeleton.joint("base").unwrap());
    Model::new(RawModel { clips: vec![clip.build().unwrap()], ..raw }).unwrap()
}

#[test]
fn root_motion_moves_the_entity_across_a_loop_and_leaves_the_pose() {
    let mut game = Game::new();
    let (hero, scene) = game.spawn_running(&veering(), TRAVELLING);
    (0..30).for_each(|_| game.step(0.1));
    assert_at(game.position(hero), [2.0, 0.0, 4.0]);
    assert_at(game.transform(hero).rotation * Vec3::Z, [FRAC_1_SQRT_2, 0.0, -FRAC_1_SQRT_2]);
    assert_at(game.transform(scene.nodes[0]).translation, [0.0; 3]);
}

#[test]
fn a_character_goes_where_its_clip_would_however_it_and_its_scene_are_placed() {
    let turned = |angle| Transform::from_xyz(1.0, 2.0, 3.0).with_rotation(Quat::from_rotation_y(angle));
    let tipped = Transform::from_rotation(Quat::from_rotation_x(FRAC_PI_2)).with_scale(Vec3::splat(0.5));
    let mirror = Transform::from_scale(Vec3::new(-2.0, 2.0, 2.0));
    for (outer, inner) in [(turned(1.0), turned(PI)), (tipped, tipped), (mirror, turned(0.5)), (turned(2.0), mirror)] {
        let mut game = Game::new();
        let [travelled, posed] = [TRAVELLING, IN_PLACE].map(|graph| {
            let (hero, scene) = game.spawn_running(&veering(), graph);
            *game.transform(hero) = outer;
            *game.transform(scene.root) = inner;
            game.world().spawn((Transform::from_xyz(1.0, 0.0, 0.5), ChildOf(scene.nodes[2]))).id()
        });
        (0..6).for_each(|_| game.step(0.25));
        assert_at(game.position(travelled), game.position(posed).to_array());
    }
}

#[test]
fn manual_motion_adds_up_until_it_is_taken() {
    let mut game = Game::new();
    let (hero, _) = game.spawn_running(&veering(), TRAVELLING);
    game.world().entity_mut(hero).insert(ManualRootMotion::default());
    (0..3).for_each(|_| game.step(1.0));
    assert_eq!(*game.transform(hero), Transform::IDENTITY);
    let mut motion = game.world().get_mut::<ManualRootMotion>(hero).unwrap();
    let start = Transform::from_xyz(0.0, 1.0, 0.0).with_scale(Vec3::splat(2.0));
    assert_at(motion.take(&start).translation, [4.0, 1.0, 8.0]);
    assert_eq!(motion.take(&start), start);
}

#[test]
fn a_player_of_clips_can_be_told_to_travel() {
    let mut game = Game::new();
    let (hero, _) = game.spawn_playing(&veering(), "Veer");
    game.step(0.0);
    let output = game.animator(hero).output();
    game.animator(hero).graph_mut().track_root_motion(output).unwrap();
    game.step(1.0);
    assert_at(game.position(hero), [0.0, 0.0, 2.0]);
}

#[test]
fn an_override_off_the_graphs_spine_stays_where_it_is_in_the_world() {
    let (mut game, model) = (Game::new(), sliders(CRANE));
    let mut graph = Graph::new();
    let rest = graph.add(PoseController::at_rest(model.skeleton())).unwrap();
    let held = graph.add(OverrideController::new(rest, model.skeleton())).unwrap();
    let (hand, place) = (model.joint("hand").unwrap(), anim_graph::Transform::from_translation(glam::Vec3::X * 5.0));
    graph[held].set(hand, Override::new(anim_graph::Space::World, place)).unwrap();
    let top = graph.add(LayerController::new(rest, [Layer::over(held)])).unwrap();
    let node = SkinnedNode::new(graph, top, &Skin::at_rest(model.skeleton()).unwrap()).unwrap();
    let hero = game.world().spawn(Animator::new(&model, node).unwrap()).id();
    let scene = spawn_scene(game.world(), hero, &model);
    for x in [3.0, -4.0] {
        game.transform(hero).translation.x = x;
        game.step(0.1);
        assert_at(game.position(scene.nodes[hand.index()]), [5.0, 0.0, 0.0]);
    }
}

#[test]
fn ik_reaches_a_point_in_the_world_in_the_frame_that_the_character_moves() {
    let graph = r#"(output: TwoBone(
        input: Pose, limb: (joints: ["upper_arm.L", "forearm.L", "hand.L"], bend: (0, 0, -1)), target: World(10.3, 1.3, 0),
    ))"#;
    let (mut game, model) = (Game::new(), mannequin());
    let (hero, scene) = game.spawn_running(&model, graph);
    let platform = game.world().spawn(Transform::IDENTITY).add_child(hero).id();
    game.transform(hero).rotation = Quat::from_rotation_y(FRAC_PI_2);
    let hand = model.joint("hand.L").unwrap();
    for x in [10.0, 10.1] {
        game.transform(platform).translation.x = x;
        game.step(0.1);
        assert_at(game.position(scene.nodes[hand.index()]), [10.3, 1.3, 0.0]);
    }
    assert_at(game.animator(hero).joint_world(hand).unwrap().translation().to_array().into(), [10.3, 1.3, 0.0]);
}
