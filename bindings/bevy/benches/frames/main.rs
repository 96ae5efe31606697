//! Times whole frames of the same characters under this plugin, under `bevy_animation` and in a bare `Crowd`, in
//! alternating rounds.
//!
//! `ANIM_BENCH_MODEL` lists files, as `PATH` does, which the characters take in turn in place of the built-in one.
//! `ANIM_BENCH_THREADS` is the size of Bevy's compute pool. Arguments such as `play/1000` choose rows.

mod baseline;
#[path = "../../tests/plugin/scene.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod scene;
mod workload;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anim_bevy::{AnimGraphFile, AnimModel, AnimPlugin, AnimSource, Animator};
use anim_graph::{Model, RawModel};
use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{AssetPlugin, Assets};
use bevy_ecs::prelude::*;
use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::TransformPlugin;
use bevy_transform::components::Transform;
use scene::{Scene, spawn_scene};
use workload::{Role, Workload, all_roles, graph, usual_roles};

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const ROUNDS: usize = 5;
const ROUND: Duration = Duration::from_millis(60);

struct Crowd {
    app: App,
    characters: Vec<(Entity, Scene)>,
}

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, AssetPlugin::default()));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    app
}

impl Crowd {
    /// `animate` gives character number so-and-so its components.
    fn new(mut app: App, work: &Workload, mut animate: impl FnMut(&mut World, usize, Entity, &Scene)) -> Self {
        let mut spawn = |world: &mut World, number: usize| {
            let entity = world.spawn(Transform::IDENTITY).id();
            let scene = spawn_scene(world, entity, work.role(number).model);
            animate(world, number, entity, &scene);
            (entity, scene)
        };
        let mut characters: Vec<_> = (0..work.count).map(|number| spawn(app.world_mut(), number)).collect();
        // No time passes in these frames.
        app.update();
        for leaving in work.departures() {
            leaving.iter().for_each(|&number| _ = app.world_mut().despawn(characters[number].0));
            leaving.iter().for_each(|&number| characters[number] = spawn(app.world_mut(), number));
            app.update();
        }
        app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
        Self { app, characters }
    }

    fn ours(work: &Workload) -> Result<Self> {
        let (mut app, mut models) = (app(), HashMap::new());
        let world = app.add_plugins(AnimPlugin).world_mut();
        let source = |Role { model, clips, .. }: &Role| {
            let add = || world.resource_mut::<Assets<AnimModel>>().add(Model::clone(model));
            let source = AnimSource::new(models.entry(Arc::as_ptr(model)).or_insert_with(add).clone());
            if let [only] = clips[..] {
                return source.playing(only);
            }
            source.with_graph_file(world.resource_mut::<Assets<AnimGraphFile>>().add(AnimGraphFile::new(graph(clips))))
        };
        let sources: Vec<_> = work.roles.iter().map(source).collect();
        let mut crowd = Self::new(app, work, |world, number, entity, _| {
            world.entity_mut(entity).insert(sources[number % sources.len()].clone());
        });
        for (number, (entity, _)) in crowd.characters.iter().enumerate() {
            let mut animator = crowd.app.world_mut().get_mut::<Animator>(*entity).ok_or("the graph was refused")?;
            work.start(number, animator.graph_mut())?;
        }
        Ok(crowd)
    }

    fn transforms(&self) -> impl Iterator<Item = &Transform> {
        self.characters.iter().flat_map(|(_, scene)| &scene.nodes).filter_map(|&node| self.app.world().get(node))
    }
}

/// Neither side may gain by doing other work.
fn check_agreement(crowds: &mut [Crowd; 2], size: f32) {
    crowds.iter_mut().for_each(|crowd| (0..5).for_each(|_| crowd.app.update()));
    for (ours, theirs) in crowds[0].transforms().zip(crowds[1].transforms()) {
        let is_near = ours.translation.distance(theirs.translation) < 1e-3 * size;
        assert!(is_near && ours.rotation.angle_between(theirs.rotation) < 0.02, "{ours:?} is not {theirs:?}");
    }
}

/// Each side's median frame in its best round, in microseconds.
fn time_frames<const SIDES: usize>(mut sides: [&mut dyn FnMut(); SIDES]) -> [f64; SIDES] {
    let mut best = [f64::INFINITY; SIDES];
    for _ in 0..ROUNDS {
        for (frame, best) in sides.iter_mut().zip(&mut best) {
            let (round, mut frames) = (Instant::now(), Vec::new());
            while round.elapsed() < ROUND || frames.len() < 3 {
                let start = Instant::now();
                frame();
                frames.push(start.elapsed());
            }
            frames.sort_unstable();
            *best = best.min(frames[frames.len() / 2].as_secs_f64() * 1e6);
        }
    }
    best
}

fn print_row(name: &str, work: &Workload) -> Result {
    let (mut crowds, mut bare) = ([Crowd::ours(work)?, baseline::crowd(work)?], work.bare_crowd()?);
    check_agreement(&mut crowds, work.roles[0].model.rest_bounds().diagonal());
    let [ours, theirs] = crowds.each_mut().map(|crowd| &mut crowd.app);
    let mut bare_frame = || {
        bare.advance(FRAME).expect("the step is valid");
        bare.evaluate();
    };
    let [bare, written @ ..] = time_frames([&mut bare_frame, &mut || ours.update(), &mut || theirs.update()]);
    ours.add_plugins(TransformPlugin);
    theirs.add_plugins(TransformPlugin);
    let [written, propagated] = [written, time_frames([&mut || ours.update(), &mut || theirs.update()])]
        .map(|[ours, theirs]| format!("{ours:>10.1}{theirs:>10.1}{:>6.1}x", theirs / ours));
    println!("{name:<8}{:>11}{bare:>10.1}{written}{propagated}", work.count);
    Ok(())
}

fn main() -> Result {
    let threads = std::env::var("ANIM_BENCH_THREADS").ok().map(|threads| threads.parse()).transpose()?;
    let threads = threads.unwrap_or(std::thread::available_parallelism()?.get());
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads).build());
    let raws = match std::env::var_os("ANIM_BENCH_MODEL") {
        Some(paths) => std::env::split_paths(&paths).map(|path| anim_io::Loader::default().read(path)).collect(),
        None => Ok(vec![anim_graph::raw_mannequin()]),
    };
    let bake = |raw: RawModel| Model::new(raw.clone()).map(|model| (raw, Arc::new(model)));
    let models = raws?.into_iter().map(bake).collect::<Result<Vec<_>, _>>()?;
    println!("{} joints, on {threads} threads; microseconds for a frame", models[0].0.skeleton.joints().len());
    println!("{:<8}{:>11}{:>10}{:>10}{:>10}{:>7}   with propagation", "", "characters", "Crowd", "anim", "bevy", "");

    let chosen: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let is_chosen = |row| chosen.is_empty() || chosen.contains(&row);
    for name in ["play", "blend", "mixed", "churned"] {
        for count in [1, 1_000, 10_000].into_iter().filter(|count| is_chosen(format!("{name}/{count}"))) {
            let roles = match name {
                "play" => usual_roles(&models, 1),
                "blend" => usual_roles(&models, 2),
                _ => all_roles(&models),
            };
            if !roles.is_empty() {
                print_row(name, &Workload { roles, count, churns: if name == "churned" { 20 } else { 0 } })?;
            }
        }
    }
    Ok(())
}
