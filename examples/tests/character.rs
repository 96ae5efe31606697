//! The example character, as a whole.

use anim_examples::{Controls, FRAME, Hero, Match, Names, ground_under, load, script};
use anim_graph::glam::Vec3;
use anim_graph::*;
use anyhow::Result;

const LIBRARY: &str = "../../shared/corpus/gltf/universal-animation-library/AnimationLibrary_Godot_Standard.gltf";

fn level(point: Vec3) -> Ground {
    Ground { point: point.with_y(0.0), normal: Vec3::Y }
}

/// Four seconds at a steady speed on level ground.
fn slide_at(model: &Model, meter: &GaitMeter, speed: f32) -> Result<f32> {
    let hero = Hero::new(model, Names::of(model))?;
    let (mut graph, mut world, mut frames) = (hero.graph.clone(), JointMatrix::IDENTITY, Vec::new());
    hero.control(&mut graph, Controls { speed, ..Controls::default() })?;
    for _ in 0..480 {
        graph.advance(Ticks::frames(1, 120))?;
        hero.travel(&mut graph, &mut world, level)?;
        frames.push((world, Evaluator::new().pose(&graph, hero.feet)?.clone()));
    }
    Ok(meter.slide(frames))
}

fn assert_feet_stay_planted(model: &Model) -> Result<()> {
    let names = Names::of(model);
    let [left, right] = ["L", "R"].map(|side| model.joint(&format!("{}foot.{side}", names.prefix)));
    let meter = GaitMeter::new(model.skeleton(), &[left?, right?], Axis::Y)?;
    let [_, walk, jog] = names.gaits.map(|name| meter.measure(model.clip(name).unwrap()).velocity.length());
    let (walking, jogging) = (slide_at(model, &meter, walk)?, slide_at(model, &meter, jog)?);
    for share in [0.1, 0.25, 0.5, 0.75, 0.9] {
        let own = walking + (jogging - walking) * share;
        let slide = slide_at(model, &meter, walk + (jog - walk) * share)?;
        println!("{share} of the way from {walk} to {jog} m/s: {slide} m, and the clips themselves {own} m");
        assert!(slide < own + 0.02);
    }
    Ok(())
}

#[test]
fn a_planted_foot_slides_under_two_centimetres_more_in_a_blend() -> Result<()> {
    assert_feet_stay_planted(&mannequin())
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_a_planted_foot_slides_under_two_centimetres_more_in_a_blend() -> Result<()> {
    assert_feet_stay_planted(&load(Some(LIBRARY))?)
}

#[test]
fn the_script_goes_through_every_state_and_up_the_hill_with_its_feet_on_it() -> Result<()> {
    let model = mannequin();
    let hero = Hero::new(&model, Names::MANNEQUIN)?;
    let (mut graph, mut world, mut states) = (hero.graph.clone(), JointMatrix::IDENTITY, Vec::new());
    for frame in 0..600 {
        hero.control(&mut graph, script(frame))?;
        for event in graph.advance(FRAME)? {
            if let EventKind::StateEntered(state) = &event.kind {
                states.push(state.to_string());
            }
        }
        hero.travel(&mut graph, &mut world, ground_under)?;
        hero.stand(&mut graph, [ground_under(world.translation()); 2])?;
    }
    assert_eq!(states, ["move", "aim", "attack", "aim", "Jump", "jump", "move"]);
    // Above a walk, it covers the mean of the two strides in the mean of their times.
    let pace = |asked: f32| {
        let run = (asked - 1.3) / (3.5 - 1.3);
        if run < 0.0 { asked } else { (1.3 + (3.5 / 1.5 - 1.3) * run) / (1.0 - run / 3.0) }
    };
    let distance: f32 = (0..600).map(|frame| pace(script(frame).speed) / 60.0).sum();
    assert!((world.translation().z - distance).abs() < 0.05, "{} is not {distance} m ahead", world.translation());
    for toe in ["toe.L", "toe.R"] {
        let toe = (world * Evaluator::new().joint_model(&graph, hero.feet, model.joint(toe)?)?).translation();
        assert!((toe.y - ground_under(toe).point.y).abs() < 0.01, "{toe}");
    }
    Ok(())
}

#[test]
fn replays_give_the_same_bits_and_once_warm_allocate_nothing() -> Result<()> {
    let hero = Hero::new(&mannequin(), Names::MANNEQUIN)?;
    let (mut game, mut snapshot, mut evaluator) = (Match::new(&hero), Match::new(&hero), Evaluator::new());
    let [mut first, mut again] = [(); 2].map(|()| vec![JointMatrix::IDENTITY; 2 * hero.graph.palette_len()]);
    let mut play_script = || {
        for _ in 0..75 {
            snapshot.copy(&game);
            (0..8).for_each(|_| game.step(&hero).unwrap());
            game.draw(&mut evaluator, &mut first);
            let state = game.state();
            game.replay(&hero, &snapshot, &mut evaluator, &mut again).unwrap();
            assert!(game.state() == state && again == first);
        }
    };
    (0..2).for_each(|_| play_script());
    assert_eq!(allocation_counter::measure(play_script).count_total, 0);
    Ok(())
}
