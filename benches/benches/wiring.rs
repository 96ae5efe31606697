//! Rewiring, and graphs of awkward shapes and sizes.

use std::hint::black_box;

use anim_benches::Subject;
use anim_cli::workload::STEP;
use anim_graph::{
    AnyHandle, BlendController, Crowd, Evaluator, Graph, InterpolatorController, JointMatrix, Model,
    ReferenceController, SkinController,
};
use anyhow::Result;
use criterion::{Criterion, Throughput};

use crate::crowds::on_threads;

pub(crate) fn run(criterion: &mut Criterion, Subject { name, model }: &Subject) -> Result<()> {
    let mut group = criterion.benchmark_group(format!("wiring/{name}"));
    let Switch { mut graph, reference, targets, above } = Switch::new(model)?;
    let fresh = graph.clone();
    let mut turn = 0;
    group.bench_function("redirect", |bencher| {
        bencher.iter(|| {
            turn ^= 1;
            graph.redirect(reference, targets[turn]).expect("the target is below the reference");
        });
    });
    // A target taller than any before it takes a survey of the whole graph.
    group.bench_function("redirect-taller", |bencher| {
        let redirect = |graph: &mut Graph| graph.redirect(reference, targets[1]).expect("there is no cycle");
        bencher.iter_batched_ref(|| fresh.clone(), redirect, criterion::BatchSize::NumIterations(64));
    });
    group.bench_function("refuse-cycle", |bencher| bencher.iter(|| graph.redirect(reference, above).is_err()));

    group.throughput(Throughput::Elements(1_000));
    for references in [0, 1] {
        let mut graph = Graph::new();
        let mut top = clip(&mut graph, model, 0)?;
        for _ in 0..references {
            top = graph.add(ReferenceController::new(top))?.any();
        }
        graph.add(SkinController::new(top, model.skin(0)?))?;
        let mut crowd = Crowd::new();
        (0..1_000).for_each(|_| _ = crowd.spawn(graph.clone()));
        let frame = |crowd: &mut Crowd| {
            black_box(crowd.advance(STEP).is_ok());
            crowd.evaluate();
        };
        group.bench_function(format!("frame-with-{references}-references"), |bencher| {
            on_threads(bencher, 1, &mut crowd, frame)
        });
    }

    for (shape, build, size) in
        [("diamonds", diamonds as Shape, 6), ("diamonds", diamonds, 60), ("tree", tree, 1_000), ("tree", tree, 10_000)]
    {
        let mut graph = Graph::new();
        let top = build(&mut graph, model, size)?;
        graph.add(SkinController::new(top, model.skin(0)?))?;
        let (mut evaluator, mut palette) = (Evaluator::new(), vec![JointMatrix::IDENTITY; graph.palette_len()]);
        group.throughput(Throughput::Elements(size as u64));
        group.bench_function(format!("{shape}/{size}/build"), |bencher| {
            bencher.iter(|| build(&mut Graph::new(), model, size).is_ok())
        });
        group.bench_function(format!("{shape}/{size}/frame"), |bencher| {
            bencher.iter(|| {
                black_box(graph.advance(STEP).is_ok());
                evaluator.palettes(&graph, black_box(&mut palette));
            });
        });
    }
    Ok(())
}

/// Twenty controllers: a reference under a blend and a skin, with a clip and a tree of blends to point at.
struct Switch {
    graph: Graph,
    reference: anim_graph::Handle<ReferenceController>,
    targets: [AnyHandle; 2],
    above: AnyHandle,
}

impl Switch {
    fn new(model: &Model) -> Result<Self> {
        let mut graph = Graph::new();
        let targets = [clip(&mut graph, model, 0)?, tree(&mut graph, model, 16)?];
        let reference = graph.add(ReferenceController::new(targets[0]))?;
        let other = clip(&mut graph, model, 1)?;
        let above = halfway(&mut graph, [reference.any(), other])?;
        graph.add(SkinController::new(above, model.skin(0)?))?;
        assert_eq!(graph.handles().len(), 20);
        Ok(Self { graph, reference, targets, above })
    }
}

type Shape = fn(&mut Graph, &Model, usize) -> Result<AnyHandle>;

/// `size` blends in a row, each reaching the one before directly and through a reference.
fn diamonds(graph: &mut Graph, model: &Model, size: usize) -> Result<AnyHandle> {
    (0..size).try_fold(clip(graph, model, 0)?, |below, _| {
        let detour = graph.add(ReferenceController::new(below))?.any();
        halfway(graph, [below, detour])
    })
}

/// A balanced tree of blends and clips, with one controller fewer than `size`.
fn tree(graph: &mut Graph, model: &Model, size: usize) -> Result<AnyHandle> {
    let mut queue = (0..size / 2).map(|index| clip(graph, model, index)).collect::<Result<Vec<_>>>()?;
    for pair in 0..queue.len() - 1 {
        queue.push(halfway(graph, [queue[2 * pair], queue[2 * pair + 1]])?);
    }
    Ok(queue[queue.len() - 1])
}

fn clip(graph: &mut Graph, model: &Model, index: usize) -> Result<AnyHandle> {
    let clips = model.clips();
    let handle = graph.add(InterpolatorController::looping(&clips[(index + clips.len() - 1) % clips.len()]))?;
    graph[handle].set_time(index as f64 * 0.037)?;
    Ok(handle.any())
}

fn halfway(graph: &mut Graph, inputs: [AnyHandle; 2]) -> Result<AnyHandle> {
    let blend = graph.add(BlendController::new(inputs))?;
    graph[blend].set_delta(0.5);
    Ok(blend.any())
}
