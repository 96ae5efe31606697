//! CPU skinning, loading and baking.

use std::hint::black_box;

use anim_benches::{Subject, character_path, dense_capture, skin_plainly};
use anim_graph::{JointMatrix, Kernels, Model, PaletteScratch, SimdLevel};
use anyhow::Result;
use criterion::{BatchSize, Criterion, Throughput};

pub(crate) fn run(criterion: &mut Criterion, character: &Subject) -> Result<()> {
    skinning(criterion, character)?;
    if let Some(path) = character_path() {
        criterion.bench_function("load/character", |bencher| bencher.iter(|| anim_io::load(&path).is_ok()));
    }
    let raw = dense_capture(64, 120, 10)?;
    criterion.bench_function("bake/dense", |bencher| {
        bencher.iter_batched(|| raw.clone(), Model::new, BatchSize::LargeInput)
    });
    Ok(())
}

fn skinning(criterion: &mut Criterion, Subject { name, model }: &Subject) -> Result<()> {
    let (skin, pose) = (model.skin(0)?, model.skeleton().rest());
    let mut palette = vec![JointMatrix::IDENTITY; skin.joints().len()];
    Kernels::detect().palette(skin, pose, &mut PaletteScratch::default(), &mut palette);
    let mut parts: Vec<_> =
        model.parts().iter().zip(model.posed_parts(pose)).filter(|(part, _)| part.skin == 0).collect();

    let mut group = criterion.benchmark_group(format!("skin/{name}"));
    group.throughput(Throughput::Elements(parts.iter().map(|(_, vertices)| vertices.len() as u64).sum()));
    for level in SimdLevel::available() {
        let kernels = Kernels::at(level)?;
        group.bench_function(level.name(), |bencher| {
            bencher.iter(|| {
                for (part, out) in &mut parts {
                    kernels.skin(&part.mesh, &palette[part.slots()], &pose.curves()[part.morphs()], black_box(out));
                }
            });
        });
    }
    let matrices: Vec<_> = palette.iter().map(JointMatrix::to_mat4).collect();
    group.bench_function("glam", |bencher| {
        bencher.iter(|| {
            parts.iter_mut().for_each(|(part, out)| skin_plainly(&part.mesh, &matrices[part.slots()], black_box(out)))
        });
    });
    Ok(())
}
