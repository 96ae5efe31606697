use std::fmt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anim_graph::{Crowd, JointMatrix, Kernels, SimdLevel};
use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use xxhash_rust::xxh3::Xxh3Default;

use crate::input::{self, Reading};
use crate::output::Format;
use crate::workload::{Cast, Director, Skinner, Workload};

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
    /// A .gltf or .glb file; without it, the built-in character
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
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    reading: Reading,
}

fn simd_level() -> impl TypedValueParser<Value = SimdLevel> {
    PossibleValuesParser::new(["sse2", "sse4.2", "avx2", "avx512", "neon"]).try_map(|name| name.parse())
}

#[derive(Serialize)]
struct Report {
    count: u32,
    frames: u32,
    threads: usize,
    simd: &'static str,
    /// Advancing, evaluating and any upload.
    ms_per_frame: f64,
    ns_per_character: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    ns_per_vertex: Option<f64>,
    bytes_per_character: usize,
    palette_bytes_per_character: usize,
    checksum: String,
}

impl RunCrowd {
    pub(super) fn run(self) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build()?;
        self.format.print(&pool.install(|| self.animate())?)
    }

    fn animate(&self) -> Result<Report> {
        let kernels = self.simd.map(Kernels::at).transpose()?.unwrap_or_default();
        let model = self.reading.load(self.file.as_deref())?;
        let clips = self.clips.iter().map(|clip| input::clip(&model, clip)).collect::<Result<_>>()?;
        let cast = Cast::new(&model, self.workload, clips, self.mask.as_deref())?;
        let palette_bytes = cast.skins.iter().map(|skin| skin.joints().len() * size_of::<JointMatrix>()).sum::<usize>();
        let needed = palette_bytes as u64 * u64::from(self.count);
        ensure!(
            needed <= PALETTE_LIMIT,
            "{} such characters need {needed} bytes of palettes, past the limit of {PALETTE_LIMIT}",
            self.count
        );

        let (mut director, mut crowd) = (Director::new(self.workload, &cast)?, Crowd::with_kernels(kernels));
        director.populate(&mut crowd, self.count as usize)?;
        let skinner = (self.workload == Workload::Skin).then(|| Skinner::new(&model)).transpose()?;
        let (mut animating, mut skinning) = (Duration::ZERO, Duration::ZERO);
        let progress = progress_bar(self.frames);
        for frame in 0..u64::from(WARM_UP) + u64::from(self.frames) {
            let start = Instant::now();
            director.advance(&mut crowd)?;
            crowd.evaluate();
            let evaluated = Instant::now();
            skinner.iter().for_each(|skinner| skinner.skin(&crowd));
            if frame >= WARM_UP.into() {
                (animating, skinning) = (animating + (evaluated - start), skinning + evaluated.elapsed());
                progress.inc(1);
            }
        }
        progress.finish_and_clear();

        let each = |total: Duration| total.as_secs_f64() * 1e9 / f64::from(self.frames) / f64::from(self.count);
        let total = if skinner.is_some() { animating + skinning } else { animating };
        Ok(Report {
            count: self.count,
            frames: self.frames,
            threads: rayon::current_num_threads(),
            simd: kernels.level().name(),
            ms_per_frame: total.as_secs_f64() * 1e3 / f64::from(self.frames),
            ns_per_character: each(total),
            ns_per_vertex: skinner.map(|skinner| each(skinning) / skinner.vertices() as f64),
            bytes_per_character: crowd.bytes().div_ceil(crowd.len()),
            palette_bytes_per_character: palette_bytes,
            checksum: checksum(&mut crowd),
        })
    }
}

/// Shown only on a terminal.
fn progress_bar(frames: u32) -> ProgressBar {
    let style = ProgressStyle::with_template("animating {wide_bar} {pos}/{len} frames, {eta} left");
    ProgressBar::new(frames.into()).with_style(style.expect("the template is valid"))
}

fn checksum(crowd: &mut Crowd) -> String {
    crowd.evaluate();
    let mut hasher = Xxh3Default::new();
    crowd.batches().for_each(|(_, batch)| hasher.update(bytemuck::cast_slice(batch.palettes())));
    format!("{:016x}", hasher.digest())
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { count, frames, threads, simd, .. } = self;
        writeln!(out, "characters  {count}, for {frames} frames")?;
        writeln!(out, "threads     {threads}, with {simd}")?;
        writeln!(out, "frame       {:.3} ms, or {:.0} ns a character", self.ms_per_frame, self.ns_per_character)?;
        if let Some(nanoseconds) = self.ns_per_vertex {
            writeln!(out, "skinning    {nanoseconds:.2} ns a vertex")?;
        }
        let (state, palette) = (self.bytes_per_character, self.palette_bytes_per_character);
        writeln!(out, "memory      {state} bytes a character, and {palette} for its palette")?;
        writeln!(out, "checksum    {}", self.checksum)
    }
}
