//! Characters that wait, disabled, in a pool.

use anim_bevy::{AnimModel, Animator};
use anim_graph::SkinnedNode;
use bevy_asset::Assets;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;

use crate::game::{CRANE, Game, assert_near, sliders};
use crate::scene::spawn_scene;

fn disable(game: &mut Game, entity: Entity) {
    game.world().entity_mut(entity).insert_recursive::<Children>(Disabled);
}

fn enable(game: &mut Game, entity: Entity) {
    game.world().entity_mut(entity).remove_recursive::<Children, Disabled>();
}

#[test]
fn a_character_that_was_spawned_disabled_plays_from_when_it_is_enabled() {
    let (mut game, model) = (Game::new(), sliders(CRANE));
    let mut node = SkinnedNode::from_model(&model).unwrap();
    node.play("Slide").unwrap();
    let hero = game.world().spawn(Animator::new(&model, node).unwrap()).id();
    let scene = spawn_scene(game.world(), hero, &model);
    disable(&mut game, hero);
    game.step(2.0);
    enable(&mut game, hero);
    game.step(1.0);
    assert_near(game.x(scene.nodes[1]), 1.0);
}

#[test]
fn a_disabled_character_does_not_miss_a_reload() {
    let (mut game, model) = (Game::new(), sliders(CRANE));
    let source = game.source(&model).playing("Slide");
    let (hero, scene) = game.spawn(source.clone(), &model);
    game.step(1.0);
    disable(&mut game, hero);
    let faster = AnimModel::from(sliders(&[CRANE[0], ("arm", Some(0), 1.0, 3.0), CRANE[2]]));
    game.world().resource_mut::<Assets<AnimModel>>().insert(source.model(), faster).unwrap();
    game.step(5.0);
    enable(&mut game, hero);
    game.step(1.0);
    assert_near(game.x(scene.nodes[1]), 6.0);
}

#[test]
fn a_disabled_joint_is_let_go_when_the_model_loses_it() {
    let mut game = Game::new();
    let (hero, scene) = game.spawn_playing(&sliders(CRANE), "Slide");
    game.step(1.0);
    disable(&mut game, scene.nodes[2]);
    let shorter = game.source(&sliders(&CRANE[..2])).playing("Back");
    game.world().entity_mut(hero).insert(shorter);
    game.step(1.0);
    enable(&mut game, scene.nodes[2]);
    game.step(1.0);
    assert_near(game.x(scene.nodes[1]), -2.0);
    assert_near(game.x(scene.nodes[2]), 2.0);
}

#[test]
fn a_character_that_was_stripped_of_its_components_can_take_a_smaller_model() {
    let mut game = Game::new();
    let (hero, scene) = game.spawn_playing(&sliders(CRANE), "Slide");
    game.step(1.0);
    let shorter = game.source(&sliders(&CRANE[..2])).playing("Back");
    game.world().entity_mut(hero).retain::<Children>().insert(shorter);
    game.step(1.0);
    assert_near(game.x(scene.nodes[1]), -1.0);
    assert_near(game.x(scene.nodes[2]), 2.0);
}
