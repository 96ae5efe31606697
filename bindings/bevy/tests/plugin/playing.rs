use anim_bevy::{AnimSystems, Animator, Undriven};
use anim_graph::{Channel, SkinnedNode, Ticks, mannequin, raw_mannequin};
use bevy_app::{AnimationSystems, PostUpdate};
use bevy_ecs::prelude::*;
use bevy_mesh::morph::MorphWeights;
use bevy_time::{Time, Virtual};
use bevy_transform::TransformSystems;
use bevy_transform::components::Transform;

use crate::game::{CRANE, Game, assert_at, assert_near, sliders};
use crate::scene::spawn_scene;

#[test]
fn joints_are_posed_and_propagated_in_the_frame_that_they_are_spawned() {
    let mut game = Game::new();
    let (_, scene) = game.spawn_playing(&sliders(CRANE), "Slide");
    game.step(0.5);
    assert_at(game.position(scene.nodes[2]), [1.5, 2.0, 0.0]);
    assert!(game.errors.is_empty());
}

#[test]
fn the_mannequin_follows_its_own_tracks_and_morph_weights() {
    let (mut game, raw) = (Game::new(), raw_mannequin());
    for name in ["Run", "Idle"] {
        let (_, scene) = game.spawn_playing(&mannequin(), name);
        game.step(0.3);
        let time = Ticks::frames(3, 10);
        for channel in &raw.clips.iter().find(|clip| clip.name == name).unwrap().channels {
            match channel {
                Channel::Rotation(joint, track) => {
                    let expected = bevy_math::Quat::from_array(track.sample(time).to_array());
                    assert!(game.transform(scene.nodes[joint.index()]).rotation.angle_between(expected) < 5e-3);
                }
                Channel::Translation(joint, track) => {
                    assert_at(game.transform(scene.nodes[joint.index()]).translation, track.sample(time).to_array());
                }
                Channel::Curve(_, track) => {
                    let weights = game.world().get::<MorphWeights>(scene.nodes[0]).unwrap().weights();
                    assert!(track.sample(time) > 0.01);
                    assert_near(weights[0], track.sample(time));
                }
                Channel::Scale(..) => unreachable!("the mannequin scales nothing"),
            }
        }
    }
}

#[test]
fn each_of_a_crowd_on_many_threads_gets_its_own_pose() {
    let (mut game, model) = (Game::new(), sliders(CRANE));
    let source = game.source(&model).playing("Slide");
    let mut crowd: Vec<_> = (0..1500).map(|index| (index as f32 / 500.0, game.spawn(source.clone(), &model))).collect();
    game.step(0.0);
    crowd.iter().for_each(|(speed, (entity, _))| game.animator(*entity).set_time_scale(*speed));
    game.step(1.0);
    // Despawning shuffles the rows of Bevy's tables.
    crowd
        .extract_if(.., |(speed, _)| speed.fract() < 0.2)
        .for_each(|(_, (entity, _))| _ = game.world().despawn(entity));
    game.step(1.0);
    for (speed, (_, scene)) in &crowd {
        assert!((game.position(scene.nodes[2]).x - 6.0 * speed).abs() < 2e-3);
    }
}

#[test]
fn virtual_time_pauses_and_slows_it() {
    let mut game = Game::new();
    let (hero, scene) = game.spawn_playing(&sliders(CRANE), "Slide");
    game.step(1.0);
    game.world().resource_mut::<Time<Virtual>>().pause();
    let last_change = game.transform(scene.nodes[1]).last_changed();
    game.step(1.0);
    assert_near(game.x(scene.nodes[1]), 1.0);
    assert_eq!(game.transform(scene.nodes[1]).last_changed(), last_change);

    // An edit shows while paused, even if the game has asked for the pose since.
    game.animator(hero).play("Back").unwrap();
    game.animator(hero).pose().unwrap();
    game.step(1.0);
    assert_near(game.x(scene.nodes[1]), 0.0);

    let mut time = game.world().resource_mut::<Time<Virtual>>();
    time.unpause();
    time.set_relative_speed(0.25);
    game.step(1.0);
    assert_near(game.x(scene.nodes[1]), -0.25);
}

#[test]
fn a_tweak_between_animation_and_propagation_shows_and_does_not_pile_up() {
    let mut game = Game::new();
    let (hero, scene) = game.spawn_playing(&sliders(CRANE), "Slide");
    let arm = scene.nodes[1];
    let lift = move |mut transforms: Query<&mut Transform>| transforms.get_mut(arm).unwrap().translation.y += 5.0;
    game.app.add_systems(PostUpdate, lift.after(AnimationSystems).before(TransformSystems::Propagate));
    game.step(1.0);
    game.animator(hero).set_time_scale(0.0);
    game.step(1.0);
    game.step(1.0);
    assert_at(game.position(arm), [1.0, 6.0, 0.0]);
}

#[test]
fn an_edit_between_advancing_and_posing_shows_in_that_frame() {
    let mut game = Game::new();
    let (_, scene) = game.spawn_playing(&sliders(CRANE), "Slide");
    let hurry = |mut animator: Single<&mut Animator>| _ = animator.advance(2.0).unwrap();
    game.app.add_systems(PostUpdate, hurry.after(AnimSystems::Advance).before(AnimSystems::Pose));
    game.step(1.0);
    assert_near(game.x(scene.nodes[1]), 3.0);
}

#[test]
fn what_the_graph_has_never_moved_is_the_games() {
    let (mut game, model) = (Game::new(), mannequin());
    let (hero, scene) =
        game.spawn_running(&model, r#"(output: Blend(inputs: [Clip("Walk"), Clip("Run")], delta: 0.3))"#);
    let root = scene.nodes[model.joint("root").unwrap().index()];
    game.transform(root).translation.x = 7.0;
    game.world().get_mut::<MorphWeights>(root).unwrap().weights_mut()[0] = 0.5;
    game.step(0.2);
    game.step(0.2);
    assert_eq!((game.x(root), game.world().get::<MorphWeights>(root).unwrap().weights()), (7.0, &[0.5][..]));

    game.animator(hero).set_curve("breath", 0.75).unwrap();
    game.step(0.0);
    assert_eq!(game.world().get::<MorphWeights>(root).unwrap().weights(), [0.75]);
    game.animator(hero).release_curve("breath").unwrap();
    game.step(0.0);
    assert_eq!(game.world().get::<MorphWeights>(root).unwrap().weights(), [0.0]);
}

#[test]
fn an_undriven_joint_is_left_until_it_is_given_back() {
    let mut game = Game::new();
    let (_, scene) = game.spawn_playing(&sliders(CRANE), "Slide");
    game.step(1.0);
    game.world().entity_mut(scene.nodes[1]).insert(Undriven);
    game.step(1.0);
    assert_at(game.position(scene.nodes[2]), [1.0 + 4.0, 2.0, 0.0]);
    game.world().entity_mut(scene.nodes[1]).remove::<Undriven>();
    game.step(1.0);
    assert_near(game.x(scene.nodes[1]), 3.0);
}

#[test]
fn a_removed_animator_stays_away_and_a_new_source_starts_from_rest() {
    let (mut game, model) = (Game::new(), sliders(CRANE));
    let (hero, scene) = game.spawn_playing(&model, "Slide");
    game.step(1.0);
    game.world().entity_mut(hero).remove::<Animator>();
    game.transform(scene.nodes[1]).translation.x = 9.0;
    game.step(1.0);
    assert_eq!((game.x(scene.nodes[1]), game.world().get::<Animator>(hero).is_some()), (9.0, false));

    let source = game.source(&model);
    game.world().entity_mut(hero).insert(source);
    game.step(1.0);
    assert_at(game.position(scene.nodes[2]), [0.0, 2.0, 0.0]);
}

#[test]
fn a_graph_that_was_built_in_code_needs_no_assets() {
    let (mut game, model) = (Game::new(), sliders(CRANE));
    let mut node = SkinnedNode::from_model(&model).unwrap();
    node.play("Back").unwrap();
    assert!(Animator::new(&mannequin(), node.clone()).is_err());
    let hero = game.world().spawn(Animator::new(&model, node).unwrap()).id();
    let scene = spawn_scene(game.world(), hero, &model);
    game.step(2.0);
    assert_near(game.x(scene.nodes[1]), -2.0);

    **game.animator(hero) = SkinnedNode::from_model(&mannequin()).unwrap();
    game.step(1.0);
    game.step(1.0);
    assert_eq!(game.errors, ["the graph is for another skeleton than the animator's model"]);
    assert_near(game.x(scene.nodes[1]), -2.0);
}

#[test]
fn a_misspelt_first_clip_is_reported_once_and_the_animator_still_works() {
    let mut game = Game::new();
    let (hero, scene) = game.spawn_playing(&sliders(CRANE), "Slid");
    game.step(1.0);
    game.animator(hero).play("Slide").unwrap();
    game.step(1.0);
    assert_eq!(game.errors, ["there is no clip named `Slid`; the nearest is `Slide`"]);
    assert_near(game.x(scene.nodes[1]), 1.0);
}
