//! Times whole frames of the same characters under this plugin and under `bevy_animation`, in alternating rounds.
//!
//! `ANIM_BENCH_MODEL` is a file to use in place of the built-in character, and `ANIM_BENCH_THREADS` is the size of
//! Bevy's compute pool. Arguments such as `play/1000` choose rows.

mod baseline;
#[path = "../../tests/plugin/scene.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod scene;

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

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const ROUNDS: usize = 5;
const ROUND: Duration = Duration::from_millis(60);

/// The same characters for either side. With two clips, each blends them by its own weight.
struct Workload<'a> {
    raw: &'a RawModel,
    model: &'a Model,
    clips: &'a [&'a str],
    count: usize,
}

struct Crowd {
    app: App,
    characters: Vec<(Entity, Scene)>,
}

/// How many seconds into its clips a character starts, which is less than any clip lasts, and the second clip's weight.
fn start_and_weight(character: usize) -> (f32, f32) {
    ((character % 97) as f32 / 200.0, (1 + character % 9) as f32 / 10.0)
}

impl Crowd {
    fn new(work: &Workload) -> Self {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, AssetPlugin::default()));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
        let spawn = |_| {
            let entity = app.world_mut().spawn(Transform::IDENTITY).id();
            (entity, spawn_scene(app.world_mut(), entity, work.model))
        };
        Self { characters: (0..work.count).map(spawn).collect(), app }
    }

    fn ours(work: &Workload) -> Result<Self> {
        let Self { mut app, characters } = Self::new(work);
        let world = app.add_plugins(AnimPlugin).world_mut();
        let source = AnimSource::new(world.resource_mut::<Assets<AnimModel>>().add(work.model.clone()));
        let source = if let [a, b] = work.clips {
            let text = format!(
                r#"(parameters: {{"weight": Float(0)}}, output: Blend(inputs: [Clip({a:?}), Clip({b:?})], delta: "weight"))"#
            );
            source.with_graph_file(world.resource_mut::<Assets<AnimGraphFile>>().add(AnimGraphFile::new(text)))
        } else {
            source.playing(work.clips[0])
        };
        characters.iter().for_each(|(entity, _)| _ = world.entity_mut(*entity).insert(source.clone()));
        // No time passes in an app's first frame.
        app.update();
        for (index, (entity, _)) in characters.iter().enumerate() {
            let mut animator = app.world_mut().get_mut::<Animator>(*entity).ok_or("the graph was refused")?;
            let (start, weight) = start_and_weight(index);
            if work.clips.len() > 1 {
                animator.graph_mut().set_named("weight", weight)?;
            }
            animator.advance(start)?;
        }
        Ok(Self { app, characters })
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
fn time_frames(crowds: &mut [Crowd; 2]) -> [f64; 2] {
    let mut best = [f64::INFINITY; 2];
    for _ in 0..ROUNDS {
        for (crowd, best) in crowds.iter_mut().zip(&mut best) {
            let (round, mut frames) = (Instant::now(), Vec::new());
            while round.elapsed() < ROUND || frames.len() < 3 {
                let start = Instant::now();
                crowd.app.update();
                frames.push(start.elapsed());
            }
            frames.sort_unstable();
            *best = best.min(frames[frames.len() / 2].as_secs_f64() * 1e6);
        }
    }
    best
}

fn main() -> Result {
    let threads = std::env::var("ANIM_BENCH_THREADS").ok().map(|threads| threads.parse()).transpose()?;
    let threads = threads.unwrap_or(std::thread::available_parallelism()?.get());
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads).build());
    let raw = match std::env::var_os("ANIM_BENCH_MODEL") {
        Some(path) => anim_io::Loader::default().read(path)?,
        None => anim_graph::raw_mannequin(),
    };
    let model = Model::new(raw.clone())?;
    let known = ["Walk_Loop", "Jog_Fwd_Loop", "Walk", "Run"].into_iter().filter(|name| model.clip(name).is_ok());
    let clips: Vec<_> = known.chain(model.clips().iter().map(|clip| clip.name())).take(2).collect();
    println!(
        "{} joints playing {clips:?}, on {threads} threads; microseconds for a frame",
        raw.skeleton.joints().len()
    );
    println!("{:<8}{:>11}{:>10}{:>10}{:>7}   with propagation", "", "characters", "anim", "bevy", "");

    let chosen: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let is_chosen = |row| chosen.is_empty() || chosen.contains(&row);
    for (name, playing) in [("play", 1), ("blend", 2)].into_iter().take(clips.len()) {
        for count in [1, 1_000, 10_000].into_iter().filter(|count| is_chosen(format!("{name}/{count}"))) {
            let work = Workload { raw: &raw, model: &model, clips: &clips[..playing], count };
            let mut crowds = [Crowd::ours(&work)?, baseline::crowd(&work)?];
            check_agreement(&mut crowds, model.rest_bounds().diagonal());
            let written = time_frames(&mut crowds);
            crowds.iter_mut().for_each(|crowd| _ = crowd.app.add_plugins(TransformPlugin));
            let [written, propagated] = [written, time_frames(&mut crowds)]
                .map(|[ours, theirs]| format!("{ours:>10.1}{theirs:>10.1}{:>6.1}x", theirs / ours));
            println!("{name:<8}{count:>11}{written}{propagated}");
        }
    }
    Ok(())
}
