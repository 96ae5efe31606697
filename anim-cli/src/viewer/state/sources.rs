//! Which files are open, and how to tell that they have changed.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::input::{Reading, has_extension};

/// The endings of the files that models link to: buffers, images, and the parts of an MD3 player.
const LINKED: [&str; 8] = ["bin", "png", "jpg", "jpeg", "tga", "md3", "cfg", "skin"];
/// How many entries of a model's folder are looked through for those.
const FOLDER_LIMIT: usize = 2000;

/// The files to show.
#[derive(Clone)]
pub(crate) struct Sources {
    /// Without one, the built-in character.
    pub(crate) model: Option<PathBuf>,
    pub(crate) graph: Option<PathBuf>,
    pub(crate) reading: Reading,
}

/// The versions on disk of some [`Sources`].
#[derive(Clone, Default, PartialEq)]
pub(super) struct Stamps {
    /// Of all that goes into the model.
    pub(super) model: Vec<Stamp>,
    graph: Option<Stamp>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Stamp {
    path: PathBuf,
    /// When it was written and its length, unless it is missing.
    version: Option<(SystemTime, u64)>,
}

impl Sources {
    /// What to show once `files` are dropped. A graph is for the model that is open, unless it comes with another.
    /// Models after the first give their clips.
    pub(super) fn opening(&self, files: Vec<PathBuf>) -> Self {
        let (graphs, models): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| has_extension(file, &["ron"]));
        let (graph, mut models) = (graphs.into_iter().next(), models.into_iter());
        match models.next() {
            Some(model) => Self { model: Some(model), graph, reading: self.reading.alone().adding(models) },
            None => Self { graph: graph.or_else(|| self.graph.clone()), ..self.clone() },
        }
    }

    pub(super) fn adding_clips(&self, mut files: Vec<PathBuf>) -> Self {
        files.retain(|file| !self.reading.clip_files().contains(file));
        Self { reading: self.reading.clone().adding(files), ..self.clone() }
    }

    pub(crate) fn model_name(&self) -> String {
        self.model.as_deref().map_or_else(|| "Built-in character".into(), file_name)
    }

    pub(crate) fn graph_name(&self) -> Option<String> {
        self.graph.as_deref().map(file_name)
    }

    pub(super) fn stamps(&self) -> Stamps {
        let named = self.model.iter().chain(self.reading.clip_files()).cloned();
        let linked = self.model.iter().flat_map(|model| neighbors(model));
        Stamps { model: named.chain(linked).map(Stamp::of).collect(), graph: self.graph.clone().map(Stamp::of) }
    }
}

impl Stamp {
    fn of(path: PathBuf) -> Self {
        let version = fs::metadata(&path).and_then(|file| Ok((file.modified()?, file.len()))).ok();
        Self { path, version }
    }
}

/// The files beside `model` that it may link to.
fn neighbors(model: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(model.with_file_name(".")).into_iter().flatten().flatten().take(FOLDER_LIMIT);
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).filter(|path| has_extension(path, &LINKED)).collect();
    paths.sort();
    paths
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
