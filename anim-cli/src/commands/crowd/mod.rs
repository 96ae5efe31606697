mod graphics;
mod report;
mod skinner;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anim_gpu::Palettes;
use anim_graph::{Crowd, Evaluator, JointMatrix, Kernels, Model, SimdLevel};
use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use graphics::{GpuUse, Graphics};
use report::{EvaluationReport, PictureReport, Report};
use skinner::Skinner;
use xxhash_rust::xxh3::Xxh3Default;

use crate::gpu::Gpu;
use crate::input::{self, Reading};
use crate::output::{Printing, progress_bar};
use crate::picture::{PictureFile, Throng, Wardrobe};
use crate::workload::{Cast, Director, Workload};

/// The most palette memory that a crowd may ask for.
const PALETTE_LIMIT: u64 = 8 << 30;
/// Frames before the timed ones, in which buffers grow and pages are first touched.
const WARM_UP: u32 = 3;

/// Animate a crowd, print what a frame costs, and draw it
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  anim crowd\n  anim crowd hero.glb --workload blend --clips Walk,Run --gpu off --json"
)]
pub(super) struct RunCrowd {
    /// A model file, such as glTF, FBX, COLLADA, BVH or MD3; without it, the built-in character
    file: Option<PathBuf>,
    /// What each character does
    #[arg(long, value_enum, default_value_t = Workload::Mixed)]
    workload: Workload,
    /// The workload's clips, by index or name
    #[arg(long, value_name = "A,B,C,D", value_delimiter = ',')]
    clips: Vec<String>,
    /// The joints that the layered workload lays its third clip over, such as '*spine -*neck'
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true)]
    mask: Option<String>,
    /// How many characters
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    count: u32,
    /// How many frames to time, each of 1/60 s
    #[arg(long, value_name = "N", default_value_t = 120, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// How many threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The instructions to use [default: the fastest that the processor has]
    #[arg(long, value_name = "LEVEL", value_parser = simd_level())]
    simd: Option<SimdLevel>,
    /// What the GPU does in each frame [default: upload, if there is an adapter]
    #[arg(long, value_enum)]
    gpu: Option<GpuUse>,
    /// Where to save a picture of the last frame [default: crowd.png, or none with --gpu off or --json]
    #[arg(long, value_name = "OUT.png")]
    picture: Option<PathBuf>,
    #[command(flatten)]
    printing: Printing,
    #[command(flatten)]
    reading: Reading,
}

/// Sums over the timed frames.
#[derive(Default)]
struct Totals {
    animating: Duration,
    skinning: Duration,
    /// For the device to finish.
    waiting: Duration,
    uploaded_bytes: u64,
    fallbacks: usize,
}

fn simd_level() -> impl TypedValueParser<Value = SimdLevel> {
    PossibleValuesParser::new(["sse2", "sse4.2", "avx2", "avx512", "neon"]).try_map(|name| name.parse())
}

impl RunCrowd {
    pub(super) fn run(self) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build()?;
        // A thread that has used the graphics driver must not end while the process exits: both free the driver's memory.
        let pool = std::mem::ManuallyDrop::new(pool);
        self.printing.print(&pool.install(|| self.animate())?)
    }

    fn animate(&self) -> Result<Report> {
        let kernels = self.simd.map(Kernels::at).transpose()?.unwrap_or_default();
        let model = self.reading.upright().load(self.file.as_deref())?;
        let clips = self.clips.iter().map(|clip| input::clip(&model, clip)).collect::<Result<_>>()?;
        let cast = Cast::new(&model, self.workload, clips, self.mask.as_deref())?;
        let palette_bytes = cast.skins.iter().map(|skin| skin.joints().len() * size_of::<JointMatrix>()).sum::<usize>();
        let needed = palette_bytes as u64 * u64::from(self.count);
        ensure!(
            needed <= PALETTE_LIMIT,
            "{} such characters need {needed} bytes of palettes, past the limit of {PALETTE_LIMIT}",
            self.count
        );
        let skinner = (self.workload == Workload::Skin).then(|| Skinner::new(&model)).transpose()?;
        let mut director = Director::new(self.workload, &cast)?;
        let graphics = Graphics::choose(self, &model, needed)?;

        let mut crowd = Crowd::with_kernels(kernels);
        director.populate(&mut crowd, self.count as usize)?;
        let mut device = graphics.gpu.as_ref().map(|gpu| (gpu, Palettes::new(&gpu.context)));
        let upload = device.as_mut().filter(|_| graphics.timed != GpuUse::Off);
        let Totals { animating, skinning, waiting, uploaded_bytes, fallbacks } =
            self.time(&mut director, &mut crowd, upload, skinner.as_ref())?;

        let character_frames = f64::from(self.frames) * f64::from(self.count);
        let each = |total: Duration| total.as_secs_f64() * 1e9 / character_frames;
        let on_cpu = if skinner.is_some() { animating + skinning } else { animating };
        let evaluation = (graphics.timed == GpuUse::Evaluate).then(|| EvaluationReport {
            cpu_ns_per_character: each(on_cpu),
            uploaded_bytes_per_character: uploaded_bytes as f64 / character_frames,
            fallbacks: fallbacks.div_ceil(self.frames as usize),
        });
        let total = if evaluation.is_some() { on_cpu + waiting } else { on_cpu };
        let mut report = Report {
            count: self.count,
            frames: self.frames,
            threads: rayon::current_num_threads(),
            simd: kernels.level().name(),
            gpu: graphics.timed,
            adapter: graphics.gpu.as_ref().map(Gpu::name),
            ms_per_frame: total.as_secs_f64() * 1e3 / f64::from(self.frames),
            ns_per_character: each(total),
            ns_per_vertex: skinner.map(|skinner| each(skinning) / skinner.vertices() as f64),
            bytes_per_character: crowd.bytes().div_ceil(crowd.len()),
            palette_bytes_per_character: palette_bytes,
            checksum: checksum(&mut crowd, graphics.timed),
            evaluation,
            picture: None,
        };
        if let Some((file, (gpu, palettes))) = graphics.file.zip(device.as_mut()) {
            report.picture =
                graphics::excuse(self.picture.is_some(), "no picture", self.draw(gpu, palettes, &model, crowd, &file))?;
        }
        Ok(report)
    }

    /// Runs every frame.
    fn time(
        &self,
        director: &mut Director,
        crowd: &mut Crowd,
        mut upload: Option<&mut (&Gpu, Palettes)>,
        skinner: Option<&Skinner<'_>>,
    ) -> Result<Totals> {
        let mut totals = Totals::default();
        let progress = progress_bar("animating", self.frames as usize);
        for frame in 0..u64::from(WARM_UP) + u64::from(self.frames) {
            let start = Instant::now();
            director.advance(crowd)?;
            let sent = upload.as_mut().map(|(_, palettes)| palettes.upload(crowd)).transpose()?.unwrap_or_default();
            if upload.is_none() || skinner.is_some() {
                crowd.evaluate();
            }
            let evaluated = Instant::now();
            skinner.inspect(|skinner| skinner.skin(crowd));
            let skinned = Instant::now();
            // Or staging memory would pile up, and a software driver's work would take cores from the next frame.
            upload.iter().try_for_each(|(gpu, _)| gpu.wait())?;
            if frame >= WARM_UP.into() {
                totals.animating += evaluated - start;
                totals.skinning += skinned - evaluated;
                totals.waiting += skinned.elapsed();
                totals.uploaded_bytes += sent.bytes;
                totals.fallbacks += sent.fallbacks;
                progress.inc(1);
            }
        }
        Ok(totals)
    }

    fn draw(
        &self,
        gpu: &Gpu,
        palettes: &mut Palettes,
        model: &Model,
        crowd: Crowd,
        file: &PictureFile,
    ) -> Result<PictureReport> {
        let (start, throng) = (Instant::now(), Throng::new(gpu, model, crowd.len()));
        let wardrobe = if self.file.is_none() { Wardrobe::Varied } else { Wardrobe::AsModeled };
        file.save_png(&throng.draw(crowd, palettes, wardrobe)?)?;
        let Throng { drawn, triangle_budget, .. } = throng;
        let triangles = drawn * crate::measure::triangles(model);
        Ok(PictureReport {
            path: file.name(),
            drawn,
            triangles,
            triangle_budget,
            seconds: start.elapsed().as_secs_f64(),
        })
    }
}

/// Of the CPU's palettes, since a GPU's differ from them in their last bits.
fn checksum(crowd: &mut Crowd, gpu: GpuUse) -> String {
    let mut hasher = Xxh3Default::new();
    if gpu == GpuUse::Evaluate {
        // One at a time, so that main memory never holds them all.
        let (mut evaluator, mut palettes) = (Evaluator::with_kernels(crowd.kernels()), Vec::new());
        for character in crowd.iter() {
            palettes.resize(character.palette_len(), JointMatrix::IDENTITY);
            evaluator.palettes(character, &mut palettes);
            hasher.update(bytemuck::cast_slice(&palettes));
        }
    } else {
        crowd.evaluate();
        crowd.batches().for_each(|(_, batch)| hasher.update(bytemuck::cast_slice(batch.palettes())));
    }
    format!("{:016x}", hasher.digest())
}
