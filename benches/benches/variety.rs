//! Inputs unlike the benchmark character: tiny and huge rigs, a face, hundreds of clips, and many skeletons at once.

use std::hint::black_box;
use std::sync::Arc;

use anim_benches::dense_capture;
use anim_cli::workload::{Cast, Director, Workload};
use anim_graph::glam::Vec3;
use anim_graph::{
    Clip, Crowd, JointMatrix, Kernels, KeyTimes, Mesh, Model, MorphDelta, MorphTarget, RawMesh, SkinnedVertex, Ticks,
    Track,
};
use anyhow::Result;
use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput};

use crate::crowds::{Scene, on_threads};

const MORPHS: u32 = 200;

pub(crate) fn run(criterion: &mut Criterion) -> Result<()> {
    let group = &mut criterion.benchmark_group("variety");
    for joints in [5, 20, 100, 1_000] {
        for (name, workload, count) in
            [("play", Workload::Play, 1), ("play", Workload::Play, 1_000), ("blend", Workload::Blend, 1_000)]
        {
            frames(group, &format!("{joints}-joints/{name}"), count, || {
                Scene::new(&rig(joints)?, workload, count, Kernels::detect())
            });
        }
    }
    for (name, workload) in [("face/play", Workload::Play), ("face/blend", Workload::Blend)] {
        frames(group, name, 1_000, || Scene::new(&face()?, workload, 1_000, Kernels::detect()));
    }
    frames(group, "4-clips", 10_000, || mixed(&[rig(64)?], 1));
    frames(group, "500-clips", 10_000, || mixed(&[rig(64)?], 125));
    frames(group, "10-skeletons", 10_000, || mixed(&(59..69).map(rig).collect::<Result<Vec<_>>>()?, 1));
    morphing(group)
}

/// The scene is made only if the benchmark is chosen.
fn frames(group: &mut BenchmarkGroup<'_, WallTime>, name: &str, count: usize, make: impl Fn() -> Result<Scene>) {
    let mut scene = None;
    group.throughput(Throughput::Elements(count as u64)).bench_function(format!("{name}/{count}"), |bencher| {
        on_threads(bencher, 1, scene.get_or_insert_with(|| make().expect("the scene is valid")), Scene::frame)
    });
}

fn rig(joints: u32) -> Result<Model> {
    Ok(Model::new(dense_capture(joints, 30, 4)?)?)
}

/// Five joints, and 200 curves that all move.
fn face() -> Result<Model> {
    let (mut editor, mut random) = (rig(5)?.edit(), fastrand::Rng::with_seed(2));
    let times = KeyTimes::new((0..=120).map(|key| Ticks::frames(key, 30)))?;
    for (clip, morph) in (0..2).flat_map(|clip| (0..MORPHS).map(move |morph| (clip, morph))) {
        let weights = Track::linear(times.clone(), times.iter().map(|_| random.f32()).collect())?;
        editor.set_curve(&format!("take{clip}"), &format!("shape{morph}"), weights)?;
    }
    Ok(editor.finish()?)
}

/// 10,000 characters that take `models` in turn. Each plays one of so many `copies` of its model's clips, every copy
/// with keys of its own.
fn mixed(models: &[Model], copies: usize) -> Result<Scene> {
    let director = |model: &Model| {
        let copy = |clip: &Arc<Clip>| clip.with_name("copy");
        let clips = (0..copies).flat_map(|_| model.clips().iter().map(copy)).collect();
        Director::new(Workload::Mixed, &Cast::new(model, Workload::Mixed, clips, None)?)
    };
    let (mut directors, mut crowd) = (models.iter().map(director).collect::<Result<Vec<_>>>()?, Crowd::new());
    for number in 0..10_000 {
        crowd.spawn(directors[number % models.len()].character()?);
    }
    Ok(Scene { director: directors.swap_remove(0), crowd })
}

/// A head of 10,000 vertices, of which each morph target moves 1,000 neighbours.
fn morphing(group: &mut BenchmarkGroup<'_, WallTime>) -> Result<()> {
    const VERTICES: u32 = 10_000;
    let delta = |vertex| MorphDelta { vertex, position: Vec3::X, normal: Vec3::Y, ..MorphDelta::default() };
    let target = |morph| MorphTarget { deltas: (morph * 45..).take(1_000).map(delta).collect() };
    let mesh = Mesh::new(RawMesh {
        positions: (0..VERTICES).map(|vertex| Vec3::splat(vertex as f32)).collect(),
        normals: vec![Vec3::Z; VERTICES as usize],
        morph_targets: (0..MORPHS).map(target).collect(),
        ..RawMesh::default()
    })?;
    let (kernels, mut out) = (Kernels::detect(), vec![SkinnedVertex::default(); VERTICES as usize]);
    for active in [0, 20, MORPHS] {
        let weights: Vec<_> = (0..MORPHS).map(|morph| f32::from(morph * active % MORPHS < active)).collect();
        group
            .throughput(Throughput::Elements(VERTICES.into()))
            .bench_function(format!("face/skin/{active}-morphs"), |bencher| {
                bencher.iter(|| kernels.skin(&mesh, &[JointMatrix::IDENTITY], &weights, black_box(&mut out)))
            });
    }
    Ok(())
}
