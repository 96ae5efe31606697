//! Scenes as they really come and go.

use anim_bevy::JointEntities;
use bevy_ecs::prelude::*;
use bevy_mesh::Mesh3d;
use bevy_mesh::skinning::SkinnedMesh;
use bevy_transform::components::Transform;

use crate::game::{CRANE, Game, Slider, assert_near, sliders};
use crate::scene::{Scene, spawn_scene};

fn named(game: &mut Game, name: &'static str, parent: Entity) -> Entity {
    game.world().spawn((Name::new(name), Transform::IDENTITY, ChildOf(parent))).id()
}

/// Checks that a second's slide moves each node by its own speed, after `rearrange`.
#[track_caller]
fn assert_all_are_found(nodes: &[Slider], rearrange: impl FnOnce(&mut Game, &Scene)) {
    let (mut game, model) = (Game::new(), sliders(nodes));
    let (_, scene) = game.spawn_playing(&model, "Slide");
    rearrange(&mut game, &scene);
    game.step(1.0);
    for (source, node) in (0..).zip(nodes) {
        assert_near(game.x(scene.nodes[model.skeleton().joint_from_source(source).unwrap().index()]), node.3);
    }
    assert_eq!(game.errors, [""; 0]);
}

fn reverse_children(game: &mut Game, parent: Entity) {
    let children: Vec<_> = game.world().get::<Children>(parent).unwrap().iter().rev().collect();
    game.world().entity_mut(parent).detach_all_children().add_children(&children);
}

#[test]
fn a_scene_that_appears_late_joins_the_clip_where_it_has_got_to() {
    let (mut game, model) = (Game::new(), sliders(CRANE));
    let source = game.source(&model).playing("Slide");
    let hero = game.world().spawn(source).id();
    let holder = named(&mut game, "holder", hero);
    game.step(1.0);
    assert_eq!(game.world().get::<JointEntities>(hero).unwrap().named("hand"), Ok(None));
    let scene = spawn_scene(game.world(), holder, &model);
    game.step(1.0);
    assert_near(game.x(scene.nodes[1]), 2.0);
    let joints = game.world().get::<JointEntities>(hero).unwrap();
    assert_eq!((joints.named("hand"), joints.named("hnd").is_err()), (Ok(Some(scene.nodes[2])), true));
    assert!(game.errors.is_empty());
}

#[test]
fn a_respawned_scene_is_found_again_whichever_goes_first() {
    let (mut game, model) = (Game::new(), sliders(CRANE));
    let (hero, first) = game.spawn_playing(&model, "Slide");
    game.step(1.0);
    game.world().despawn(first.root);
    game.step(1.0);
    let second = spawn_scene(game.world(), hero, &model);
    game.step(1.0);
    assert_near(game.x(second.nodes[1]), 3.0);

    let third = spawn_scene(game.world(), hero, &model);
    game.step(1.0);
    game.world().despawn(second.root);
    game.step(1.0);
    assert_near(game.x(third.nodes[1]), 5.0);
    assert!(game.errors.is_empty());
}

#[test]
fn one_name_in_different_places_is_different_joints() {
    let nodes = [("a", None, 0.0, 1.0), ("b", None, 0.0, 2.0), ("a", Some(0), 0.0, 3.0), ("a", Some(1), 0.0, 4.0)];
    assert_all_are_found(&nodes, |game, scene| _ = game.world().entity_mut(scene.root).insert(Name::new("a")));
}

#[test]
fn nodes_with_no_name_or_an_empty_one_are_found() {
    let nodes = [("", None, 0.0, 1.0), ("", Some(0), 0.0, 2.0), ("", Some(0), 0.0, 3.0), ("", Some(0), 0.0, 4.0)];
    assert_all_are_found(&nodes, |game, scene| {
        reverse_children(game, scene.nodes[0]);
        game.world().entity_mut(scene.nodes[2]).insert(Name::new(""));
    });
}

#[test]
fn siblings_with_one_name_are_told_apart_by_their_places_their_children_or_their_order() {
    let base = ("base", None, 0.0, 0.0);
    let reverse = |game: &mut Game, scene: &Scene| reverse_children(game, scene.nodes[0]);
    assert_all_are_found(&[base, ("leg", Some(0), 1.0, 1.0), ("leg", Some(0), 2.0, 2.0)], reverse);
    let twins = [base, ("leg", Some(0), 1.0, 1.0), ("leg", Some(0), 1.0, 2.0)];
    assert_all_are_found(&[&twins[..], &[("paw", Some(1), 0.0, 3.0), ("hoof", Some(2), 0.0, 4.0)]].concat(), reverse);
    assert_all_are_found(&twins, |_, _| {});
}

#[test]
fn a_primitive_with_a_nodes_name_is_not_that_node() {
    assert_all_are_found(&[("base", None, 0.0, 0.0), ("Cube", Some(0), 0.0, 1.0)], |game, scene| {
        let primitive = game.world().spawn((Name::new("Cube"), Mesh3d::default())).id();
        game.world().entity_mut(scene.nodes[0]).insert_child(0, primitive);
    });
}

#[test]
fn a_prop_that_came_first_with_the_roots_name_gives_way_to_the_scene() {
    let (mut game, model) = (Game::new(), sliders(CRANE));
    let source = game.source(&model).playing("Slide");
    let hero = game.world().spawn(source).id();
    named(&mut game, "base", hero);
    game.step(1.0);
    let scene = spawn_scene(game.world(), hero, &model);
    game.step(1.0);
    assert_near(game.x(scene.nodes[2]), 4.0);
}

#[test]
fn a_rider_and_its_mount_keep_to_their_own_joints() {
    let (mut game, model) = (Game::new(), sliders(CRANE));
    let (rider, on_top) = game.spawn_playing(&model, "Back");
    let source = game.source(&model).playing("Slide");
    let mount = game.world().spawn(source).add_child(rider).id();
    game.step(1.0);
    let beneath = spawn_scene(game.world(), mount, &model);
    game.world().entity_mut(rider).insert(ChildOf(beneath.nodes[2]));
    game.step(1.0);
    assert_near(game.x(beneath.nodes[1]), 2.0);
    assert_near(game.x(on_top.nodes[1]), -2.0);
}

#[test]
fn a_despawned_joints_namesake_keeps_its_own_motion() {
    let mut game = Game::new();
    let model = sliders(&[("base", None, 0.0, 0.0), ("leg", Some(0), 1.0, 1.0), ("leg", Some(0), 1.0, 2.0)]);
    let (_, scene) = game.spawn_playing(&model, "Slide");
    game.step(1.0);
    game.world().despawn(scene.nodes[1]);
    game.step(1.0);
    assert_near(game.x(scene.nodes[2]), 4.0);
    assert!(game.errors.is_empty());
}

#[test]
fn a_joint_is_let_go_when_it_leaves_the_character_but_not_when_it_moves_within() {
    let mut game = Game::new();
    let (_, scene) = game.spawn_playing(&sliders(CRANE), "Slide");
    game.step(1.0);
    let spring = named(&mut game, "spring", scene.nodes[0]);
    game.world().entity_mut(scene.nodes[1]).insert(ChildOf(spring));
    game.world().entity_mut(scene.nodes[2]).remove::<ChildOf>();
    game.step(1.0);
    assert_near(game.x(scene.nodes[1]), 2.0);
    assert_near(game.x(scene.nodes[2]), 2.0);
}

#[test]
fn a_scene_that_is_handed_to_another_animator_follows_that_one() {
    let (mut game, model) = (Game::new(), sliders(CRANE));
    let source = game.source(&model).playing("Back");
    let heir = game.world().spawn(source).id();
    let (_, scene) = game.spawn_playing(&model, "Slide");
    game.step(1.0);
    game.world().entity_mut(scene.root).insert(ChildOf(heir));
    game.step(1.0);
    assert_near(game.x(scene.nodes[1]), -2.0);
}

#[test]
fn missing_joints_are_reported_once_and_the_others_are_driven() {
    let mut game = Game::new();
    let (hero, scene) = game.spawn_playing(&sliders(CRANE), "Slide");
    game.world().entity_mut(scene.nodes[2]).insert(Name::new("claw"));
    game.step(1.0);
    named(&mut game, "sword", hero);
    game.step(1.0);
    assert_near(game.x(scene.nodes[1]), 2.0);
    assert_eq!(
        game.errors,
        ["1 of the model's 3 joints have no entity of their name in their place; the first is `hand`"]
    );
}

#[test]
fn another_models_scene_is_reported() {
    let mut game = Game::new();
    let source = game.source(&sliders(CRANE));
    let (_, scene) = game.spawn(source, &sliders(&[("fish", None, 0.0, 1.0)]));
    game.world().spawn((SkinnedMesh::default(), ChildOf(scene.nodes[0])));
    game.step(1.0);
    assert_eq!(
        game.errors,
        ["3 of the model's 3 joints have no entity of their name in their place; the first is `base`"]
    );
}
