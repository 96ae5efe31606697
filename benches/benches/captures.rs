//! Reading BVH and MD3.

use std::path::Path;

use anim_benches::bvh_take;
use anim_io::Loader;
use anyhow::Result;
use criterion::{Criterion, Throughput};

pub(crate) fn run(criterion: &mut Criterion) -> Result<()> {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus");
    let real = ["cmu_12_01_walk", "Boxing_Toes"]
        .map(|name| Some((name, std::fs::read(corpus.join(format!("bvh/{name}.bvh"))).ok()?)));
    let mut group = criterion.benchmark_group("read/bvh");
    for (name, bytes) in real.into_iter().flatten().chain([("minute", bvh_take(60, "0.008333")?)]) {
        Loader::default().read_bytes(&bytes)?;
        group.throughput(Throughput::BytesDecimal(bytes.len() as u64));
        group.bench_function(name, |bencher| bencher.iter(|| Loader::default().read_bytes(&bytes).is_ok()));
    }
    group.finish();

    let player = corpus.join("md3/human_base/lower.md3");
    if player.exists() {
        criterion.bench_function("load/md3-player", |bencher| bencher.iter(|| anim_io::load(&player).is_ok()));
    }
    Ok(())
}
