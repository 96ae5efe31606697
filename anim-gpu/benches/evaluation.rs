//! What a frame costs the CPU when the GPU evaluates: `advance` and `upload`, on one thread.
//!
//! It runs on wgpu's `noop` backend, which validates and copies but runs no shader, so none of a software driver's
//! time is in it. `anim crowd --gpu evaluate` times a real device.

mod character;

use std::time::Duration;

use anim_gpu::{Evaluation, GpuContext, GpuOptions, Palettes};
use anim_graph::{Crowd, Ticks};
use character::{Character, Result, Workload};
use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};

fn frame(gpu: &GpuContext, crowd: &mut Crowd, palettes: &mut Palettes) -> Result<anim_gpu::UploadReport> {
    crowd.advance(Ticks::frames(1, 60))?;
    let report = palettes.upload(crowd)?;
    gpu.device().poll(wgpu::PollType::Poll)?;
    Ok(report)
}

/// The memory that the process has touched, where Linux tells.
fn resident_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?;
    Some(kibibytes.parse::<u64>().ok()? << 10)
}

/// A crowd after its first few frames.
fn warm(gpu: &GpuContext, mut crowd: Crowd) -> Result<(Crowd, Palettes)> {
    let mut palettes = Palettes::new(gpu);
    (0..3).try_for_each(|_| frame(gpu, &mut crowd, &mut palettes).map(drop))?;
    let report = frame(gpu, &mut crowd, &mut palettes)?;
    assert_eq!((report.characters, report.fallbacks), (crowd.len(), 0), "every character should go to the GPU");
    println!("\n{:.1} bytes sent for each character", report.bytes as f64 / crowd.len() as f64);
    // This backend keeps the device's buffers in the process.
    let on_device: u64 = palettes.pieces().map(|(_, piece)| piece.bytes()).sum();
    let [crowd_size, on_device, resident] = [crowd.bytes() as u64, on_device, resident_bytes().unwrap_or(0)];
    println!("Bytes: {crowd_size} in the crowd, {on_device} of palettes on the device, {resident} resident");
    Ok((crowd, palettes))
}

fn main() -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    let brief = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(200));
    let mut criterion = brief.measurement_time(Duration::from_secs(1)).configure_from_args();
    let (character, (device, queue)) = (Character::load()?, wgpu::Device::noop(&Default::default()));
    let gpu = GpuContext::new(&device, &queue, GpuOptions { evaluation: Evaluation::Gpu, ..Default::default() });
    let mut group = criterion.benchmark_group(format!("plans, {} joints", character.model.skin(0)?.joints().len()));
    group.sampling_mode(SamplingMode::Flat);
    for count in [10_000, 100_000, 1_000_000] {
        group.throughput(Throughput::Elements(count as u64));
        for workload in [Workload::Play, Workload::Blend, Workload::Layered] {
            // Made only if it is chosen.
            let mut state = None;
            group.bench_function(BenchmarkId::new(format!("{workload:?}"), count), |bencher| {
                let make = || warm(&gpu, character.crowd(workload, count, count)?);
                let (crowd, palettes) = state.get_or_insert_with(|| make().expect("the device is not lost"));
                bencher.iter(|| frame(&gpu, crowd, palettes).expect("the device is not lost"));
            });
        }
    }
    group.finish();
    criterion.final_summary();
    Ok(())
}
