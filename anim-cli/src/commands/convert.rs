use std::fmt;
use std::path::PathBuf;

use anim_graph::RawModel;
use anim_io::OutputFile;
use anyhow::Result;
use serde::Serialize;

use crate::input::{self, Reading};
use crate::output::{Printing, plain, warn};

/// Write a model in another format
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  anim convert hero.fbx hero.glb\n  anim convert hero.glb walk.bvh --clip Walk\n  \
    anim convert capture.bvh capture.glb --assume-unit 0.01 --assume-up y")]
pub(super) struct Convert {
    /// The model to read
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write, whose extension chooses its format
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// Write only this clip, by index or name; can be repeated
    #[arg(long = "clip", value_name = "CLIP")]
    clips: Vec<String>,
    /// Write the skeleton and the clips alone, for a server or to pass to --with
    #[arg(long)]
    without_meshes: bool,
    #[command(flatten)]
    printing: Printing,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Serialize)]
struct Report {
    path: String,
    bytes: u64,
    /// What the format could not hold.
    warnings: Vec<String>,
}

impl Convert {
    pub(super) fn run(self) -> Result<()> {
        let format = anim_io::Format::of(&self.output)?;
        OutputFile::new(&self.output)?;
        let warnings = if format.is_baked() {
            let model = if self.clips.is_empty() {
                self.reading.load(Some(&self.input))?
            } else {
                self.reading.bake(self.tracks()?)?
            };
            anim_io::save(&if self.without_meshes { model.without_meshes() } else { model }, &self.output)?
        } else {
            let raw = self.tracks()?;
            anim_io::save(&if self.without_meshes { raw.without_meshes()? } else { raw }, &self.output)?
        };
        warn(&warnings);
        let bytes = std::fs::metadata(&self.output)?.len();
        self.printing.print(&Report { path: self.output.display().to_string(), bytes, warnings })
    }

    fn tracks(&self) -> Result<RawModel> {
        let raw = self.reading.read(&self.input)?;
        Ok(if self.clips.is_empty() {
            raw
        } else {
            RawModel { clips: input::chosen_clips(&raw.clips, &self.clips)?, ..raw }
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "wrote {}, {} bytes", plain(&self.path), self.bytes)
    }
}
