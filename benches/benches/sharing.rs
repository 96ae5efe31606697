//! Opening `.anim` files, and retargeting.

use anim_benches::Subject;
use anim_graph::{JointMap, Retargeter, raw_mannequin};
use anyhow::Result;
use criterion::{BatchSize, Criterion};

pub(crate) fn run(criterion: &mut Criterion, Subject { name, model }: &Subject) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (whole, clips) = (folder.path().join("whole.anim"), folder.path().join("clips.anim"));
    anim_io::save(model, &whole)?;
    anim_io::save(&model.clone().without_meshes(), &clips)?;
    let load = |path| anim_io::load(path).expect("it was just saved");
    criterion.bench_function(&format!("load-anim/{name}"), |bencher| bencher.iter(|| load(&whole)));
    criterion.bench_function(&format!("load-anim/{name}-clips"), |bencher| bencher.iter(|| load(&clips)));
    // A loaded mesh is laid out for the CPU's kernel only when that first skins it.
    criterion.bench_function(&format!("load-anim/{name}-first-skin"), |bencher| {
        let skin = |model: &mut anim_graph::Model| model.posed_parts(model.skeleton().rest()).count();
        bencher.iter_batched_ref(|| load(&whole), skin, BatchSize::PerIteration);
    });

    // Four seconds, or 121 frames.
    let motion = raw_mannequin();
    let retargeter = Retargeter::new(&motion, model, &JointMap::guess(&motion.skeleton, model.skeleton()))?;
    criterion
        .bench_function(&format!("retarget/{name}"), |bencher| bencher.iter(|| retargeter.retarget(&motion.clips[0])));
    Ok(())
}
