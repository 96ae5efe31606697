//! The example game character, and what states that are not active cost.

use anim_benches::Subject;
use anim_examples::{Controls, FRAME, Hero, Match, Names, ground_under, script};
use anim_graph::*;
use anyhow::Result;
use criterion::{Criterion, Throughput};

use crate::crowds::on_threads;

struct Troop<'a> {
    hero: &'a Hero,
    controls: fn(u32) -> Controls,
    crowd: Crowd,
    worlds: Vec<JointMatrix>,
    frame: u32,
}

impl<'a> Troop<'a> {
    /// Each character is at its own place in the script, and has been through all of it.
    fn new(hero: &'a Hero, controls: fn(u32) -> Controls, count: usize) -> Result<Self> {
        let (mut crowd, mut graph) = (Crowd::new(), hero.graph.clone());
        for frame in 0..600 + count as u32 {
            hero.control(&mut graph, controls(frame))?;
            graph.advance(FRAME)?;
            if frame >= 600 {
                crowd.spawn(graph.clone());
            }
        }
        Ok(Self { hero, controls, crowd, worlds: vec![JointMatrix::IDENTITY; count], frame: 1 })
    }

    /// All of a frame but the engine's ray casts: the hillside is a plane, so one sample serves both feet.
    fn frame(&mut self) -> Result<()> {
        let Self { hero, controls, crowd, worlds, frame } = self;
        for ((character, world), head_start) in crowd.iter_mut().zip(worlds).zip(*frame..) {
            hero.travel(character, world, ground_under)?;
            hero.stand(character, [ground_under(world.translation()); 2])?;
            hero.control(character, controls(head_start))?;
            if head_start % 600 == 0 {
                *world = JointMatrix::IDENTITY;
            }
        }
        *frame += 1;
        crowd.advance(FRAME)?;
        crowd.evaluate();
        Ok(())
    }
}

/// Between a walk and a jog, with the weapon raised.
fn busiest(frame: u32) -> Controls {
    Controls { speed: 2.0 + (frame % 60) as f32 / 600.0, aim: 1.0, ..script(0) }
}

/// Characters in the first of `count` states, each of which has two transitions that wait for a trigger.
fn machines(model: &Model, count: usize) -> Result<Crowd> {
    let mut graph = Graph::new();
    graph.add_parameter("go", Trigger::Clear)?;
    let name = |state: usize| (state % count).to_string();
    let ways = (0..2 * count).map(|way| Transition::new(name(way / 2), name(way / 2 + 1 + way % 2)).on("go"));
    let clip = model.clip(Names::of(model).gaits[1])?;
    let states: Vec<_> =
        (0..count).map(|_| graph.add(InterpolatorController::looping(clip))).collect::<Result<_, _>>()?;
    let machine = graph.add(StateMachineController::new(&StateMachine::new((0..count).map(name), ways)?, states))?;
    graph.add(SkinController::new(machine, model.skin(0)?))?;
    let mut crowd = Crowd::new();
    (0..100).for_each(|_| _ = crowd.spawn(graph.clone()));
    Ok(crowd)
}

pub(crate) fn run(criterion: &mut Criterion, Subject { name, model }: &Subject) -> Result<()> {
    let Ok(hero) = Hero::new(model, Names::of(model)) else { return Ok(()) };
    let mut group = criterion.benchmark_group(format!("crowd/{name}"));
    for (label, controls) in [("game", script as fn(u32) -> Controls), ("game-busiest", busiest)] {
        for count in [1, 1_000, 10_000] {
            let mut troop = Troop::new(&hero, controls, count)?;
            group.throughput(Throughput::Elements(count as u64));
            group.bench_function(format!("{label}/{count}"), |bencher| {
                on_threads(bencher, 1, &mut troop, |troop| troop.frame().expect("the controls are finite"));
            });
        }
    }
    for count in [2, 200] {
        let mut crowd = machines(model, count)?;
        group.throughput(Throughput::Elements(crowd.len() as u64));
        group.bench_function(format!("states/{count}"), |bencher| {
            on_threads(bencher, 1, &mut crowd, |crowd| {
                crowd.advance(FRAME).expect("the step is valid");
                crowd.evaluate();
            });
        });
    }
    group.finish();

    let (mut game, mut snapshot, mut evaluator) = (Match::new(&hero), Match::new(&hero), Evaluator::new());
    // One character attacks during these eight frames, and the other jumps.
    (0..246).try_for_each(|_| game.step(&hero))?;
    snapshot.copy(&game);
    (0..8).try_for_each(|_| game.step(&hero))?;
    let mut palettes = vec![JointMatrix::IDENTITY; 2 * hero.graph.palette_len()];
    criterion.bench_function(&format!("rollback/{name}"), |bencher| {
        bencher.iter(|| game.replay(&hero, &snapshot, &mut evaluator, &mut palettes));
    });
    Ok(())
}
