use std::fmt;

use serde::Serialize;

use super::GpuUse;
use crate::output::plain;

#[derive(Serialize)]
pub(super) struct Report {
    pub(super) count: u32,
    pub(super) frames: u32,
    pub(super) threads: usize,
    pub(super) simd: &'static str,
    pub(super) gpu: GpuUse,
    pub(super) adapter: Option<String>,
    /// Advancing, evaluating on either processor, and any upload.
    pub(super) ms_per_frame: f64,
    pub(super) ns_per_character: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) ns_per_vertex: Option<f64>,
    pub(super) bytes_per_character: usize,
    pub(super) palette_bytes_per_character: usize,
    pub(super) checksum: String,
    #[serde(flatten)]
    pub(super) evaluation: Option<EvaluationReport>,
    pub(super) picture: Option<PictureReport>,
}

/// For frames that the GPU evaluates.
#[derive(Serialize)]
pub(super) struct EvaluationReport {
    /// Without the wait for the device.
    pub(super) cpu_ns_per_character: f64,
    pub(super) uploaded_bytes_per_character: f64,
    /// How many characters of a frame took the CPU path.
    pub(super) fallbacks: usize,
}

#[derive(Serialize)]
pub(super) struct PictureReport {
    pub(super) path: String,
    pub(super) drawn: usize,
    pub(super) triangles: usize,
    pub(super) triangle_budget: usize,
    pub(super) seconds: f64,
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { count, frames, threads, simd, ms_per_frame, ns_per_character, .. } = self;
        writeln!(out, "characters  {count}, for {frames} frames")?;
        writeln!(out, "threads     {threads}, with {simd}")?;
        if let Some(adapter) = &self.adapter {
            writeln!(out, "adapter     {adapter}")?;
        }
        let how = match self.gpu {
            GpuUse::Off => "without upload",
            GpuUse::Upload => "with upload",
            GpuUse::Evaluate => "until the GPU has finished",
        };
        writeln!(out, "frame       {ms_per_frame:.3} ms, or {ns_per_character:.0} ns a character, {how}")?;
        if let Some(EvaluationReport { cpu_ns_per_character, uploaded_bytes_per_character, fallbacks }) =
            self.evaluation
        {
            writeln!(
                out,
                "CPU         {cpu_ns_per_character:.0} ns a character, with {fallbacks} left to it to evaluate"
            )?;
            writeln!(out, "uploaded    {uploaded_bytes_per_character:.0} bytes a character")?;
        }
        if let Some(nanoseconds) = self.ns_per_vertex {
            writeln!(out, "skinning    {nanoseconds:.2} ns a vertex")?;
        }
        let (state, palette) = (self.bytes_per_character, self.palette_bytes_per_character);
        writeln!(out, "memory      {state} bytes a character, and {palette} for its palette")?;
        writeln!(out, "checksum    {}", self.checksum)?;
        if let Some(PictureReport { path, drawn, triangles, triangle_budget, seconds }) = &self.picture {
            let who = if *drawn == *count as usize { "all" } else { "the nearest" };
            writeln!(out, "drawn       {who} {drawn}, in {triangles} triangles of a budget of {triangle_budget}")?;
            writeln!(out, "picture     {}, in {seconds:.1} s", plain(path))?;
        }
        Ok(())
    }
}
