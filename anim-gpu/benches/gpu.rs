//! Upload, compute skinning and drawing, on one thread. Each group's name holds the adapter's.

#[path = "../examples/canvas/mod.rs"]
mod canvas;
mod character;

use std::hint::black_box;
use std::time::{Duration, Instant};

use anim_gpu::{ComputeSkinner, GpuContext, GpuOptions, GpuPart, Groups, Palettes};
use anim_graph::{Crowd, SkinningMethod, Ticks};
use canvas::{Canvas, Result};
use character::{Character, Workload};
use criterion::{BenchmarkId, Criterion, Throughput};

const STEP: Ticks = Ticks::frames(1, 60);
const GROUPS: Groups = Groups { palettes: 0, mesh: 1 };
/// How many characters are skinned and drawn.
const DRAWN: u32 = 64;

const SHADER: &str = "
struct Shaded { @builtin(position) clip: vec4f, @location(0) normal: vec3f }
@vertex fn place(@builtin(vertex_index) vertex: u32, @builtin(instance_index) index: u32) -> Shaded {
    let skinned = SKIN(anim_mesh_palette(index), vertex);
    let cell = vec2f(vec2u(index % 16u, index / 16u)) * vec2f(0.125, 0.5) - vec2f(0.94, 1.0);
    return Shaded(vec4f(cell + skinned.position.xy * vec2f(0.125, 0.25), 0.5 - 0.1 * skinned.position.z, 1.0), skinned.normal);
}
@fragment fn shade(in: Shaded) -> @location(0) vec4f { return vec4f(in.normal, 1.0); }";

struct Bench {
    canvas: Canvas,
    gpu: GpuContext,
    character: Character,
    /// The adapter and the character.
    label: String,
}

/// The time that `frames` of `timed` take, leaving out `untimed` after each.
fn time<T>(frames: u64, state: &mut T, timed: impl Fn(&mut T), mut untimed: impl FnMut(&mut T)) -> Duration {
    let frame = |_| {
        let start = Instant::now();
        timed(state);
        let elapsed = start.elapsed();
        untimed(state);
        elapsed
    };
    (0..frames).map(frame).sum()
}

impl Bench {
    fn new() -> Result<Self> {
        let (canvas, character) = (Canvas::new()?, Character::load()?);
        let (adapter, joints) = (canvas.device.adapter_info(), character.model.skin(0)?.joints().len());
        println!(
            "Adapter: {} ({:?}, {:?}, {})",
            adapter.name, adapter.backend, adapter.device_type, adapter.driver_info
        );
        if adapter.device_type == wgpu::DeviceType::Cpu {
            println!("That is a software driver: the times that wait for it say nothing about a GPU.");
        }
        let gpu = GpuContext::new(&canvas.device, &canvas.queue, GpuOptions::default());
        Ok(Self { label: format!("{}, {joints} joints", adapter.name), canvas, gpu, character })
    }

    fn wait(&self) {
        self.gpu.device().poll(wgpu::PollType::wait_indefinitely()).expect("the device is not lost");
    }

    /// A frame's `advance` and then one of:
    /// - `evaluate`: into the crowd's own memory;
    /// - `evaluate, then read`: the same, with an untimed copy that leaves the caches as a software driver's does;
    /// - `upload`: with the driver waited for outside the timed span;
    /// - `upload and wait`: with that wait timed too.
    fn upload(&self, criterion: &mut Criterion) -> Result<()> {
        let mut group = criterion.benchmark_group(format!("upload on {}", self.label));
        for (case, workload, count, moving) in [
            ("play, 1000", Workload::Play, 1000, 1000),
            ("play, 10000", Workload::Play, 10_000, 10_000),
            ("blend, 1000", Workload::Blend, 1000, 1000),
            ("blend, 10000", Workload::Blend, 10_000, 10_000),
            ("play, a tenth of 10000", Workload::Play, 10_000, 1000),
            ("play, none of 10000", Workload::Play, 10_000, 0),
        ] {
            let state = &mut (self.character.crowd(workload, count, moving)?, Palettes::new(&self.gpu));
            let evaluate = |(crowd, _): &mut (Crowd, Palettes)| {
                crowd.advance(STEP).expect("the step is positive");
                crowd.evaluate();
            };
            let upload = |(crowd, palettes): &mut (Crowd, Palettes)| {
                crowd.advance(STEP).expect("the step is positive");
                palettes.upload(crowd).expect("the device is not lost");
            };
            let mut copy = Vec::new();
            let mut read = |(crowd, _): &mut (Crowd, Palettes)| {
                crowd.batches().for_each(|(_, batch)| batch.palettes().clone_into(black_box(&mut copy)));
            };
            group.throughput(Throughput::Elements(count as u64));
            let mut add = |name, frames: &mut dyn FnMut(u64) -> Duration| {
                group.bench_function(BenchmarkId::new(case, name), |bencher| bencher.iter_custom(&mut *frames));
            };
            add("evaluate", &mut |frames| time(frames, state, evaluate, |_| {}));
            if moving == count {
                add("evaluate, then read", &mut |frames| time(frames, state, evaluate, &mut read));
            }
            add("upload", &mut |frames| time(frames, state, upload, |_| self.wait()));
            let upload_and_wait = |state: &mut _| {
                upload(state);
                self.wait();
            };
            add("upload and wait", &mut |frames| time(frames, state, upload_and_wait, |_| {}));
        }
        Ok(())
    }

    /// From recording until the GPU has finished, for each vertex.
    fn skinning(&self, criterion: &mut Criterion) -> Result<()> {
        let mut group = criterion.benchmark_group(format!("skinning on {}", self.label));
        let (gpu, mut palettes) = (&self.gpu, Palettes::new(&self.gpu));
        palettes.upload(&mut self.character.crowd(Workload::Play, DRAWN as usize, 0)?)?;
        let (_, piece) = palettes.pieces().next().ok_or("the crowd has no batch")?;
        let (parts, indices) = (
            GpuPart::upload(gpu, self.character.model.parts(), self.character.model.skins())?,
            Vec::from_iter(0..DRAWN),
        );
        let output = |part| {
            let (size, usage) = (ComputeSkinner::output_bytes(part, indices.len()), wgpu::BufferUsages::STORAGE);
            gpu.device().create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
        };
        let outputs: Vec<_> = parts.iter().map(output).collect();
        group.throughput(Throughput::Elements(parts.iter().map(|part| u64::from(part.vertex_count() * DRAWN)).sum()));
        for (method, function) in
            [(SkinningMethod::Linear, "anim_mesh_skin"), (SkinningMethod::DualQuaternion, "anim_mesh_skin_dual")]
        {
            let skinner = ComputeSkinner::new(gpu, method)?;
            let compute = || {
                let mut encoder = gpu.device().create_command_encoder(&Default::default());
                let mut pass = encoder.begin_compute_pass(&Default::default());
                for (part, output) in parts.iter().zip(&outputs) {
                    skinner.skin(&mut pass, piece, part, &indices, output.slice(..)).expect("the output fits");
                }
                drop(pass);
                gpu.queue().submit([encoder.finish()]);
                self.wait();
            };
            group.bench_function(format!("compute/{method:?}"), |bencher| bencher.iter(compute));
            let source = gpu.wgsl(GROUPS) + &SHADER.replace("SKIN", function);
            let pipeline = self.canvas.pipeline(&source, &[Some(gpu.palette_layout()), Some(gpu.mesh_layout())], &[]);
            let draw = || {
                let drawn = self.canvas.frame(|pass| {
                    pass.set_pipeline(&pipeline);
                    Ok(parts.iter().try_for_each(|part| part.draw(pass, GROUPS, piece, 0..DRAWN))?)
                });
                drawn.expect("the parts are for this skin");
                self.wait();
            };
            group.bench_function(format!("draw/{method:?}"), |bencher| bencher.iter(draw));
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    let brief = Criterion::default().sample_size(20).warm_up_time(Duration::from_millis(200));
    let mut criterion = brief.measurement_time(Duration::from_secs(1)).configure_from_args();
    let bench = Bench::new()?;
    bench.upload(&mut criterion)?;
    bench.skinning(&mut criterion)?;
    criterion.final_summary();
    Ok(())
}
