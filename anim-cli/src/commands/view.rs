use std::path::PathBuf;

use anyhow::Result;

use crate::input::{Reading, has_extension};
use crate::output::note;
use crate::viewer::{self, Sources, Viewer};

/// Play a model's clips or a graph in a window, and reload them as they change
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  anim view hero.glb --graph hero.ron\n  anim view hero.fbx --with walk.fbx")]
pub(super) struct View {
    /// A model file, such as glTF, FBX, COLLADA, BVH or MD3; without it, the built-in character
    file: Option<PathBuf>,
    /// A graph file to run
    #[arg(long, value_name = "FILE.ron")]
    graph: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

impl View {
    pub(super) fn run(mut self) -> Result<()> {
        self.graph = self.graph.or_else(|| self.file.take_if(|file| has_extension(file, &["ron"])));
        let viewer = Viewer::open(Sources { model: self.file, graph: self.graph, reading: self.reading })?;
        // The window may not open.
        viewer.error.iter().for_each(|error| note("warning", error));
        viewer::run(viewer)
    }
}
