//! Inputs unlike the benchmark character: tiny and huge rigs, a face, hundreds of clips, and many skeletons at once.

use std::hint::black_box;

use anim_benches::{Scene, face, many_clips, rig};
use anim_cli::workload::Workload;
use anim_graph::glam::Vec3;
use anim_graph::{JointMatrix, Kernels, Mesh, MorphDelta, MorphTarget, RawMesh, SkinnedVertex};
use anyhow::Result;
use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput};

use crate::crowds::on_threads;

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
    frames(group, "4-clips", 10_000, || Scene::mixed(&[rig(64)?], 10_000));
    frames(group, "500-clips", 10_000, || Scene::mixed(&[many_clips()?], 10_000));
    frames(group, "10-skeletons", 10_000, || Scene::mixed(&(59..69).map(rig).collect::<Result<Vec<_>>>()?, 10_000));
    morphing(group)
}

/// The scene is made only if the benchmark is chosen.
fn frames(group: &mut BenchmarkGroup<'_, WallTime>, name: &str, count: usize, make: impl Fn() -> Result<Scene>) {
    let mut scene = None;
    group.throughput(Throughput::Elements(count as u64)).bench_function(format!("{name}/{count}"), |bencher| {
        on_threads(bencher, 1, scene.get_or_insert_with(|| make().expect("the scene is valid")), Scene::frame)
    });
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
