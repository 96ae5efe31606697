//! The parts of a frame by themselves, for 1,000 characters on one thread.

use std::hint::black_box;

use anim_benches::{Scene, Subject};
use anim_cli::workload::Workload;
use anim_graph::{Evaluator, Graph, JointMatrix, Kernels, Visibility};
use anyhow::{Context, Result};
use criterion::{Criterion, Throughput};

use crate::crowds::on_threads;

const COUNT: usize = 1_000;

pub(crate) fn run(criterion: &mut Criterion, Subject { name, model }: &Subject) -> Result<()> {
    let hand = ["DEF-hand.R", "hand.R"].into_iter().find_map(|name| model.joint(name).ok());
    let hand = hand.or_else(|| model.skeleton().joints().last()).context("the model has no joints")?;
    let skin = model.skin(0)?;
    for (label, workload) in [("play", Workload::Play), ("blend", Workload::Blend), ("layered", Workload::Layered)] {
        let mut group = criterion.benchmark_group(format!("query/{name}/{label}"));
        group.throughput(Throughput::Elements(COUNT as u64));
        let mut scene = Scene::new(model, workload, COUNT, Kernels::detect())?;
        let graphs: Vec<Graph> = scene.crowd.iter().map(|character| Graph::clone(character)).collect();
        let output = graphs[0].outputs().next().context("the graph has no output")?;
        let (mut evaluator, mut palette) = (Evaluator::new(), vec![JointMatrix::IDENTITY; graphs[0].palette_len()]);
        let mut each = |name: &str, query: &mut dyn FnMut(&Graph)| {
            group.bench_function(name, |bencher| bencher.iter(|| graphs.iter().for_each(&mut *query)));
        };
        each("palette", &mut |graph| evaluator.palettes(graph, black_box(&mut palette)));
        each("hand", &mut |graph| _ = black_box(evaluator.joint_model(graph, output, hand)));
        each("cheap-bounds", &mut |graph| _ = black_box(evaluator.skin_bounds(graph, output, skin)));
        each("tight-bounds", &mut |graph| _ = black_box(evaluator.tight_skin_bounds(graph, output, skin)));
        let mut restored = graphs[0].clone();
        each("restore", &mut |graph| black_box(&mut restored).clone_from(graph));
        each("state-hash", &mut |graph| _ = black_box(graph.state_hash()));

        group.bench_function("advance", |bencher| on_threads(bencher, 1, &mut scene, Scene::advance));
        group.bench_function("unchanged", |bencher| on_threads(bencher, 1, &mut scene, |scene| scene.crowd.evaluate()));
        scene.crowd.iter_mut().for_each(|character| character.set_visibility(Visibility::Hidden));
        group.bench_function("hidden-frame", |bencher| on_threads(bencher, 1, &mut scene, Scene::frame));
    }
    Ok(())
}
