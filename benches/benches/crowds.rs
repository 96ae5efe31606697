//! Whole frames through the public `Crowd`.

use anim_benches::{PlainCrowd, Scene, Subject};
use anim_cli::workload::{Cast, Workload};
use anim_graph::{Kernels, SimdLevel};
use anyhow::Result;
use criterion::{Bencher, Criterion, Throughput};

const WORKLOADS: [(&str, Workload); 4] =
    [("play", Workload::Play), ("blend", Workload::Blend), ("layered", Workload::Layered), ("seek", Workload::Seek)];

/// Times `work` on a pool of `threads`.
pub(crate) fn on_threads<T: Send>(
    bencher: &mut Bencher<'_>,
    threads: usize,
    state: &mut T,
    work: impl Fn(&mut T) + Sync,
) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can be started");
    bencher.iter_custom(|frames| {
        pool.install(|| {
            let start = std::time::Instant::now();
            (0..frames).for_each(|_| work(state));
            start.elapsed()
        })
    });
}

pub(crate) fn run(criterion: &mut Criterion, character: &Subject) -> Result<()> {
    let levels: Vec<_> = SimdLevel::available().filter(|&level| level != SimdLevel::Sse2).collect();
    workloads(criterion, character, &[1, 1_000, 10_000], &levels)?;
    for subject in [Subject::dense()?, Subject::large_rig()?] {
        workloads(criterion, &subject, &[1, 1_000], &levels[..1])?;
    }

    let mut group = criterion.benchmark_group(format!("crowd/{}", character.name));
    group.throughput(Throughput::Elements(10_000));
    for (name, workload) in WORKLOADS {
        let mut scene = Scene::new(&character.model, workload, 10_000, Kernels::detect())?;
        group.bench_function(format!("{name}/10000/two-threads"), |bencher| {
            on_threads(bencher, 2, &mut scene, Scene::frame)
        });
        let _clutter = scene.churn()?;
        group.bench_function(format!("{name}/10000/churned"), |bencher| {
            on_threads(bencher, 1, &mut scene, Scene::frame)
        });
    }
    Ok(())
}

fn workloads(
    criterion: &mut Criterion,
    Subject { name, model }: &Subject,
    counts: &[usize],
    levels: &[SimdLevel],
) -> Result<()> {
    let mut group = criterion.benchmark_group(format!("crowd/{name}"));
    for (name, workload) in WORKLOADS {
        for &count in counts {
            group.throughput(Throughput::Elements(count as u64));
            for &level in levels {
                let mut scene = Scene::new(model, workload, count, Kernels::at(level)?)?;
                group.bench_function(format!("{name}/{count}/{level}"), |bencher| {
                    on_threads(bencher, 1, &mut scene, Scene::frame)
                });
            }
            let mut plain = PlainCrowd::new(workload, &Cast::new(model, workload, Vec::new(), None)?, count);
            group.bench_function(format!("{name}/{count}/glam"), |bencher| {
                bencher.iter(|| std::hint::black_box(plain.frame()).len())
            });
        }
    }
    Ok(())
}
