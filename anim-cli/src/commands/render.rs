use std::fmt;
use std::path::PathBuf;

use anim_graph::IntoTicks;
use anyhow::{Context, Result, ensure};
use serde::Serialize;

use crate::gpu::Gpu;
use crate::input::{self, Reading};
use crate::measure;
use crate::output::{Printing, plain, progress_bar};
use crate::picture::{Angle, Gif, Kind, PictureFile, Portrait, Sitter, Timing};
use crate::render::{Linkage, Size};

/// The most pixels in all the frames of a GIF.
const GIF_PIXEL_LIMIT: u64 = 1_000_000_000;

/// Draw a model: one moment as a PNG, or a clip as a looping GIF
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  anim render hero.glb --clip Walk --output walk.gif\n  \
    anim render hero.glb --clip Jump --time 0.4 --skeleton --output jump.png")]
pub(super) struct Render {
    /// A model file, such as glTF, FBX, COLLADA, BVH or MD3; without it, the built-in character
    file: Option<PathBuf>,
    /// Where to save the picture; its extension chooses the format
    #[arg(long, short, value_name = "OUT.png|OUT.gif")]
    output: PathBuf,
    /// The clip to show [default: the first, or the rest pose if there is none]
    #[arg(long, value_name = "INDEX|NAME")]
    clip: Option<String>,
    /// The moment that a PNG shows, which is clamped to the clip [default: 0]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    time: Option<f32>,
    /// Draw the bones over the model, as is always done for one with no triangles
    #[arg(long)]
    skeleton: bool,
    /// In pixels [default: 800x800 for a PNG, 480x480 for a GIF]
    #[arg(long, value_name = "WIDTHxHEIGHT")]
    size: Option<Size>,
    #[command(flatten)]
    angle: Angle,
    #[command(flatten)]
    printing: Printing,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Serialize)]
struct Report<'a> {
    path: String,
    #[serde(flatten)]
    size: Size,
    frames: usize,
    clip: Option<&'a str>,
    duration: f64,
    adapter: String,
}

impl Render {
    pub(super) fn run(self) -> Result<()> {
        let file = PictureFile::named(&self.output, &[Kind::Png, Kind::Gif])?;
        let model = self.reading.upright().load(self.file.as_deref())?;
        let clip = self.clip.as_deref().map(|clip| input::clip(&model, clip)).transpose()?;
        let clip = clip.as_ref().or(model.clips().first());
        let duration = clip.map_or(0.0, |clip| clip.duration().seconds());
        let timing = (file.kind() == Kind::Gif).then(|| Timing::new(duration));
        let (times, size) = self.frames(timing)?;

        let linkage = (self.skeleton || measure::triangles(&model) == 0).then(|| Linkage::new(&model));
        let mut sitter = Sitter::new(&model, clip, linkage)?;
        let measured = progress_bar("measuring", times.len()).wrap_iter(times.iter().copied());
        let shot = sitter.frame(measured, self.angle, size)?;
        let gpu = Gpu::open()?;
        let mut portrait = Portrait::new(&gpu, sitter, shot, size)?;
        if let Some(timing) = timing {
            let progress = progress_bar("drawing", times.len());
            file.save(&Gif::encode(timing, |time| portrait.draw(time), || progress.inc(1))?)?;
        } else {
            file.save_png(&portrait.draw(times[0])?)?;
        }
        let (path, clip) = (file.name(), clip.map(|clip| clip.name()));
        self.printing.print(&Report { path, size, frames: times.len(), clip, duration, adapter: gpu.name() })
    }

    /// The time of each frame, and their size.
    fn frames(&self, timing: Option<Timing>) -> Result<(Vec<f32>, Size)> {
        let square = |side| self.size.unwrap_or(Size { width: side, height: side });
        let Some(timing) = timing else {
            let time = self.time.unwrap_or(0.0);
            time.into_ticks().context("--time")?;
            return Ok((vec![time], square(800)));
        };
        ensure!(self.time.is_none(), "--time chooses the moment of a PNG, but a GIF shows the whole clip");
        let (frames, size) = (timing.times().len(), square(480));
        let pixels = frames as u64 * u64::from(size.width * size.height);
        ensure!(
            pixels <= GIF_PIXEL_LIMIT,
            "{frames} frames of {size} are {pixels} pixels, past the limit of {GIF_PIXEL_LIMIT}; choose a smaller --size"
        );
        Ok((timing.times().collect(), size))
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.clip {
            Some(name) => writeln!(out, "clip     `{}`, {:.3} s", plain(name), self.duration)?,
            None => writeln!(out, "clip     none, so the rest pose")?,
        }
        writeln!(out, "adapter  {}", self.adapter)?;
        let frames = if self.frames > 1 { format!(", {} frames", self.frames) } else { String::new() };
        writeln!(out, "picture  {}, {}{frames}", plain(&self.path), self.size)
    }
}
