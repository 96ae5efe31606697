//! Fades, layers, timelines and overrides, each beside the plain workload that it should cost about as much as.

use std::hint::black_box;

use anim_benches::Subject;
use anim_cli::workload::{Cast, Director, STEP, Workload};
use anim_graph::{
    AnyHandle, Channels, Crowd, FadeController, FadeOptions, Graph, InterpolatorController, KeyTimes, Layer,
    LayerController, Model, Override, OverrideController, Playback, SkinController, SkinnedNode, Space, Timeline,
    TimelineController, TimelineTrack, Track, Transform,
};
use anyhow::Result;
use criterion::{Criterion, Throughput};
use fastrand::Rng;

use crate::crowds::on_threads;

/// Long enough that no fade ends while it is timed.
const FOR_EVER: f64 = 1e8;

type Build<'a> = &'a dyn Fn(&mut Rng) -> Result<Graph>;

pub(crate) fn run(criterion: &mut Criterion, Subject { name, model }: &Subject) -> Result<()> {
    let cast = &Cast::new(model, Workload::Layered, Vec::new(), None)?;
    let timeline = timeline(cast)?;
    let skinned = |top: &dyn Fn(&mut Graph) -> Result<AnyHandle>| {
        let mut graph = Graph::new();
        let top = top(&mut graph)?;
        cast.skins.iter().try_for_each(|skin| graph.add(SkinController::new(top, skin)).map(drop))?;
        Ok(graph)
    };
    let weightless = |count: usize, random: &mut Rng| {
        let phase = random.f32();
        skinned(&|graph| {
            let base = clip(graph, cast, 0, phase)?;
            let layer = |number| Ok(Layer::over(clip(graph, cast, number % 3, (phase * number as f32).fract())?));
            let layers = (2..count + 2).map(layer).collect::<Result<Vec<_>>>()?;
            Ok(graph.add(LayerController::new(base, layers.into_iter().map(|layer| layer.weighted(0.0))))?.any())
        })
    };
    let fading = |is_running: bool, random: &mut Rng| {
        let phases = [random.f32(), random.f32(), random.f32()];
        let mut graph = skinned(&|graph| {
            let fader = graph.add(FadeController::new(model.clip_set()))?;
            for (clip, phase) in cast.clips.iter().zip(phases).take(1 + usize::from(is_running)) {
                let options = FadeOptions::new().over(FOR_EVER).starting_at(clip.duration().scaled(phase));
                graph[fader].fade_with(clip, options.playback(Playback::Loop))?;
            }
            Ok(fader.any())
        })?;
        graph.advance(FOR_EVER * f64::from(0.1 + 0.7 * phases[2]))?;
        Ok(graph)
    };
    let over = |layer: fn(AnyHandle) -> Layer, random: &mut Rng| {
        let phases = [random.f32(), random.f32()];
        skinned(&|graph| {
            let (base, top) = (clip(graph, cast, 0, phases[0])?, clip(graph, cast, 2, phases[1])?);
            Ok(graph.add(LayerController::new(base, [layer(top).masked(&cast.mask)]))?.any())
        })
    };
    let builds: [(&str, Build<'_>); 12] = [
        ("fade-settled", &|random| fading(false, random)),
        ("fade-running", &|random| fading(true, random)),
        ("weightless-layers-0", &|random| weightless(0, random)),
        ("weightless-layers-1", &|random| weightless(1, random)),
        ("weightless-layers-3", &|random| weightless(3, random)),
        ("weightless-layers-8", &|random| weightless(8, random)),
        ("weightless-layers-32", &|random| weightless(32, random)),
        ("local-layer", &|random| over(Layer::over, random)),
        ("model-space-layer", &|random| over(Layer::in_model_space, random)),
        ("timeline", &|random| {
            let mut graph = skinned(&|graph| Ok(graph.add(TimelineController::new(&timeline, Playback::Loop))?.any()))?;
            graph.advance(timeline.duration().scaled(random.f32()))?;
            Ok(graph)
        }),
        ("ragdoll-15", &|random| {
            let phase = random.f32();
            skinned(&|graph| ragdoll(graph, model, cast, phase))
        }),
        ("node-graph", &|random| {
            let mut node = SkinnedNode::from_model(model)?;
            node.play(&cast.clips[0])?;
            node.advance(random.f32())?;
            Ok(node.graph().clone())
        }),
    ];

    let mut group = criterion.benchmark_group(format!("playback/{name}"));
    for count in [1, 10_000] {
        group.throughput(Throughput::Elements(count as u64));
        let mut time = |name: &str, character: &mut dyn FnMut() -> Result<Graph>| {
            let mut crowd = None;
            group.bench_function(format!("{count}/{name}"), |bencher| {
                let crowd = crowd.get_or_insert_with(|| populate(count, character).expect("the graph is sound"));
                on_threads(bencher, 1, crowd, |crowd| {
                    black_box(crowd.advance(STEP).is_ok());
                    crowd.evaluate();
                });
            });
        };
        for (name, workload) in [("layered", Workload::Layered), ("blend", Workload::Blend), ("play", Workload::Play)] {
            let mut director = Director::new(workload, cast)?;
            time(name, &mut || director.character());
        }
        for (name, build) in builds {
            let mut random = Rng::with_seed(1);
            time(name, &mut || build(&mut random));
        }
    }

    group.throughput(Throughput::Elements(1));
    let mut node = SkinnedNode::from_model(model)?;
    node.play(&cast.clips[0])?;
    let frame = |node: &mut SkinnedNode| black_box(node.advance(STEP).is_ok()) && black_box(node.palette()).is_ok();
    group.bench_function("skinned-node", |bencher| bencher.iter(|| frame(&mut node)));
    let name = cast.clips[0].name();
    group.bench_function("skinned-node-asked-each-frame", |bencher| {
        bencher.iter(|| node.fade_to(black_box(name)).is_ok() && frame(&mut node))
    });
    Ok(())
}

/// Each character is a fresh clone, as one spawned from a template is.
fn populate(count: usize, character: &mut dyn FnMut() -> Result<Graph>) -> Result<Crowd> {
    let graphs = (0..count).map(|_| character()).collect::<Result<Vec<_>>>()?;
    let mut crowd = Crowd::new();
    graphs.iter().for_each(|graph| _ = crowd.spawn(graph.clone()));
    Ok(crowd)
}

fn clip(graph: &mut Graph, cast: &Cast, index: usize, phase: f32) -> Result<AnyHandle> {
    let player = graph.add(InterpolatorController::looping(&cast.clips[index]))?;
    graph[player].set_time(cast.clips[index].duration().scaled(phase))?;
    Ok(player.any())
}

/// Two looping tracks whose weights cross, so that both always show.
fn timeline(cast: &Cast) -> Result<std::sync::Arc<Timeline>> {
    let track = |index: usize, weights: [f32; 2]| {
        let weights = Track::linear(KeyTimes::new([0.0, 10.0])?, weights.into())?;
        anyhow::Ok(TimelineTrack::new(&cast.clips[index]).until(10.0, Playback::Loop).weighted(weights))
    };
    Ok(Timeline::new([track(0, [0.9, 0.1])?, track(1, [0.1, 0.9])?])?)
}

/// The first fifteen joints placed in world space, and half blended in.
fn ragdoll(graph: &mut Graph, model: &Model, cast: &Cast, phase: f32) -> Result<AnyHandle> {
    let (skeleton, walk) = (model.skeleton(), clip(graph, cast, 0, phase)?);
    let doll = graph.add(OverrideController::new(walk, skeleton))?;
    for (joint, matrix) in skeleton.joints().zip(skeleton.model_matrices(skeleton.rest())).take(15) {
        let body = Override::new(Space::World, Transform::from_matrix(&matrix));
        graph[doll].set(joint, body.only(Channels::ROTATION | Channels::TRANSLATION))?;
    }
    graph[doll].set_weight(0.5);
    Ok(doll.any())
}
