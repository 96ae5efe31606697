use anim_bevy::{AnimEvent, Animator};
use anim_graph::{EventKind, Ticks};
use bevy_ecs::prelude::*;

use crate::game::{CRANE, Game, assert_near, sliders};

fn marker(event: &AnimEvent) -> Option<String> {
    let EventKind::Marker(marker) = &event.event.kind else { return None };
    Some(marker.name.to_string())
}

fn markers(game: &mut Game) -> Vec<(Entity, String, Ticks)> {
    let mut messages = game.world().resource_mut::<Messages<AnimEvent>>();
    messages.drain().filter_map(|event| Some((event.entity, marker(&event)?, event.event.time))).collect()
}

#[test]
fn a_crowds_markers_come_once_by_entity_and_then_by_time() {
    let (mut game, model) = (Game::new(), sliders(CRANE));
    let source = game.source(&model).playing("Slide");
    let crowd: Vec<_> = (0..600).map(|_| game.spawn(source.clone(), &model).0).collect();
    game.step(0.5);
    assert_eq!(markers(&mut game), []);
    game.step(2.0);
    let own = |&entity| [(entity, "one".into(), Ticks::frames(1, 2)), (entity, "two".into(), Ticks::frames(3, 2))];
    assert_eq!(markers(&mut game), crowd.iter().flat_map(own).collect::<Vec<_>>());
    game.step(0.0);
    assert_eq!(markers(&mut game), []);
}

#[test]
fn an_entitys_observer_hears_only_its_own_and_acts_before_the_pose() {
    let (mut game, model) = (Game::new(), sliders(CRANE));
    let [(hero, own), (_, other)] = [(); 2].map(|()| game.spawn_playing(&model, "Slide"));
    game.world().entity_mut(hero).observe(|event: On<AnimEvent>, mut animators: Query<&mut Animator>| {
        if marker(&event).is_some() {
            animators.get_mut(event.entity).unwrap().play("Back").unwrap();
        }
    });
    game.step(1.5);
    assert_near(game.x(own.nodes[1]), 0.0);
    assert_near(game.x(other.nodes[1]), 1.5);
}

#[test]
fn an_observer_can_despawn_a_character_that_has_more_events() {
    let mut game = Game::new();
    let (_, scene) = game.spawn_playing(&sliders(CRANE), "Slide");
    game.app.add_observer(|event: On<AnimEvent>, mut commands: Commands| {
        if marker(&event).is_some_and(|name| name == "one") {
            commands.entity(event.entity).despawn();
        }
    });
    game.step(3.0);
    assert_eq!(markers(&mut game).len(), 2);
    game.step(1.0);
    assert!(game.world().get_entity(scene.nodes[2]).is_err());
}
