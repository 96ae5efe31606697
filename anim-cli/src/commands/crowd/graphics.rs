//! What a run does with the GPU. What the user asked for must work; a default that cannot is left out, with a note.

use anim_gpu::GpuError;
use anim_graph::Model;
use anyhow::{Result, anyhow, ensure};

use super::RunCrowd;
use crate::gpu::Gpu;
use crate::measure;
use crate::output::note;
use crate::picture::{Kind, PictureFile};
use crate::workload::Workload;

const DEFAULT_PICTURE: &str = "crowd.png";
/// The most palette memory that a frame may upload. The device and its staging memory each hold as much again.
const UPLOAD_LIMIT: u64 = 1 << 30;

/// The GPU's part in a timed frame.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum GpuUse {
    /// Palettes stay in main memory
    Off,
    /// Palettes are written into staging memory and sent to the GPU
    Upload,
    /// Only plans are sent, and the GPU makes the palettes
    Evaluate,
}

pub(super) struct Graphics {
    pub(super) gpu: Option<Gpu>,
    pub(super) timed: GpuUse,
    pub(super) file: Option<PictureFile>,
}

impl Graphics {
    pub(super) fn choose(command: &RunCrowd, model: &Model, palette_bytes: u64) -> Result<Self> {
        let (asked_upload, asked_picture) = (command.gpu == Some(GpuUse::Upload), command.picture.is_some());
        let file = match &command.picture {
            Some(path) => Some(PictureFile::named(path, &[Kind::Png])),
            None if command.gpu == Some(GpuUse::Off) || command.printing.is_json() => None,
            None => Some(PictureFile::unnamed(DEFAULT_PICTURE)),
        };
        let file = file.map(|file| match measure::triangles(model) {
            0 => Err(anyhow!("the model has no triangles to draw; `anim render` shows its skeleton")),
            _ => file,
        });
        let file = file.map(|file| excuse(asked_picture, "no picture", file)).transpose()?.flatten();

        if command.gpu == Some(GpuUse::Evaluate) {
            let mut gpu = Gpu::open()?;
            // An engine's frames would fall back in the same way, so there is still something to time.
            let timed = match gpu.start_evaluating() {
                Ok(()) => GpuUse::Evaluate,
                Err(GpuError::CannotEvaluate) => {
                    note("warning", "the adapter has no compute shaders; timing --gpu upload instead");
                    check_upload(palette_bytes).map(|()| GpuUse::Upload)?
                }
                Err(error) => return Err(error.into()),
            };
            return Ok(Self { gpu: Some(gpu), timed, file });
        }
        // Skinning on the CPU is the alternative to uploading.
        let wants_upload = asked_upload || (command.gpu.is_none() && command.workload != Workload::Skin);
        let uploads = wants_upload && excuse(asked_upload, "no upload", check_upload(palette_bytes))?.is_some();
        let loss = match (uploads, &file) {
            (false, None) => return Ok(Self { gpu: None, timed: GpuUse::Off, file }),
            (false, Some(_)) => "no picture",
            (true, None) => "no upload",
            (true, Some(_)) => "no upload and no picture",
        };
        let gpu = excuse(asked_upload || asked_picture, loss, Gpu::open())?;
        Ok(Self { timed: if uploads && gpu.is_some() { GpuUse::Upload } else { GpuUse::Off }, gpu, file })
    }
}

fn check_upload(palette_bytes: u64) -> Result<()> {
    ensure!(
        palette_bytes <= UPLOAD_LIMIT,
        "{palette_bytes} bytes of palettes are past the limit of {UPLOAD_LIMIT} for upload"
    );
    Ok(())
}

/// Turns the failure of something that was not asked for into a note that starts with `loss`.
pub(super) fn excuse<T>(was_asked_for: bool, loss: &str, result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if !was_asked_for => {
            note("note", &format!("{loss}: {error:#}"));
            Ok(None)
        }
        result => result.map(Some),
    }
}
