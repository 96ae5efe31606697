//! Finding the model and the clips that a command line names.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anim_graph::{
    AnyHandle, Axes, Clip, Coordinates, Graph, GraphFile, InterpolatorController, Model, Playback, PoseController,
    RawClip, RawModel, Unit, find_name,
};
use anim_io::{Cause, LoadError, Loader, PathPolicy};
use anyhow::{Result, anyhow};

use crate::output::note;

/// How to read a model.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Reading the model")]
pub(crate) struct Reading {
    /// Add the clips of another file, bound to the model by joint name; can be repeated
    #[arg(long, value_name = "FILE")]
    with: Vec<PathBuf>,
    /// Bind those files' joint or curve FROM to the model's TO; can be repeated
    #[arg(long, value_name = "FROM=TO", value_parser = rename, requires = "with")]
    rename: Vec<(String, String)>,
    /// Make the clips with these names, or all of them, end as they start
    #[arg(long, value_name = "CLIP,...", num_args = 0.., require_equals = true, value_delimiter = ',')]
    close_seams: Option<Vec<String>>,
    /// How far baking may move a vertex, as a fraction of the model's size
    #[arg(long, value_name = "FRACTION", default_value_t = anim_graph::Tolerance::DEFAULT_FRACTION)]
    tolerance: f32,
    /// Let the file refer to buffers and images outside its own folder
    #[arg(long)]
    allow_outside_paths: bool,
    /// Convert the model to metres with Y up; without this, it keeps its file's unit and axes
    #[arg(long)]
    metres_y_up: bool,
    /// The length of a unit, for a file that does not tell
    #[arg(long, value_name = "METRES", value_parser = unit)]
    assume_unit: Option<Unit>,
    /// The axis that points up, for a file that does not tell
    #[arg(long, value_name = "x|y|z", value_parser = axes)]
    assume_up: Option<Axes>,
    #[arg(skip)]
    is_upright: bool,
}

fn rename(pair: &str) -> Result<(String, String)> {
    pair.split_once('=').map(|(from, to)| (from.into(), to.into())).ok_or_else(|| anyhow!("it must be FROM=TO"))
}

fn unit(metres: &str) -> Result<Unit> {
    Ok(Unit::new(metres.parse()?)?)
}

fn axes(up: &str) -> Result<Axes> {
    match up {
        "x" | "X" => Ok(Axes::X_UP),
        "y" | "Y" => Ok(Axes::Y_UP),
        "z" | "Z" => Ok(Axes::Z_UP),
        _ => Err(anyhow!("it must be x, y or z")),
    }
}

impl Reading {
    /// Stands every model with Y up, as a picture needs.
    pub(crate) fn upright(&self) -> Self {
        Self { is_upright: true, assume_up: self.assume_up.or(Some(Axes::Y_UP)), ..self.clone() }
    }

    /// Leaves a model's clips as its own file has them.
    pub(crate) fn alone(&self) -> Self {
        Self { with: Vec::new(), close_seams: None, ..self.clone() }
    }

    fn loader(&self) -> Loader {
        let policy = if self.allow_outside_paths { PathPolicy::Anywhere } else { PathPolicy::InsideFolder };
        let unit = self.metres_y_up.then_some(Unit::METRE);
        let axes = (self.metres_y_up || self.is_upright).then_some(Axes::Y_UP);
        let loader = self.with.iter().fold(Loader::default(), Loader::with);
        let loader = self.rename.iter().fold(loader, |loader, (from, to)| loader.rename(from, to));
        let loader = match self.close_seams.as_deref() {
            Some([]) => loader.close_seams(),
            clips => clips.into_iter().flatten().fold(loader, Loader::close_seam),
        };
        loader
            .tolerance(self.tolerance)
            .path_policy(policy)
            .assume(Coordinates { unit: self.assume_unit, axes: self.assume_up })
            .convert_to(Coordinates { unit, axes })
    }

    /// Loads `file`, or builds the built-in character, and shows any warnings.
    pub(crate) fn load(&self, file: Option<&Path>) -> Result<Model> {
        let loader = self.loader();
        let model = file
            .map_or_else(|| loader.load_raw(anim_graph::raw_mannequin()), |file| loader.load(file))
            .map_err(advise)?;
        warn(model.warnings());
        Ok(model)
    }

    /// Reads `file`, leaving its clips as exact tracks, and shows any warnings.
    pub(crate) fn read(&self, file: &Path) -> Result<RawModel> {
        let raw = self.loader().read(file).map_err(advise)?;
        warn(&raw.warnings);
        Ok(raw)
    }

    /// The same, for a command that reads several files, so each warning says whose it is.
    pub(crate) fn read_among_others(&self, file: &Path) -> Result<RawModel> {
        let raw = self.loader().read(file).map_err(advise)?;
        raw.warnings.iter().for_each(|warning| note("warning", &format!("{}: {warning}", file.display())));
        Ok(raw)
    }

    pub(crate) fn bake(&self, raw: RawModel) -> Result<Model> {
        Ok(Model::with_tolerance(raw, self.tolerance)?)
    }
}

#[cfg(feature = "viewer")]
impl Reading {
    /// The files whose clips are added.
    pub(crate) fn clip_files(&self) -> &[PathBuf] {
        &self.with
    }

    /// Adds the clips of these files too.
    pub(crate) fn adding(mut self, files: impl IntoIterator<Item = PathBuf>) -> Self {
        self.with.extend(files);
        self
    }
}

/// The text of a graph file.
pub(crate) fn graph_text(path: &Path) -> Result<String> {
    // UTF-16 takes twice the bytes. Whatever is cut off here is still over the limit once it is decoded.
    let mut bytes = Vec::new();
    File::open(path)?.take(2 * GraphFile::SIZE_LIMIT as u64 + 4).read_to_end(&mut bytes)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

fn advise(error: LoadError) -> anyhow::Error {
    let is_outside = matches!(error.cause(), Cause::OutsideFolder { .. });
    anyhow!("{error}{}", if is_outside { "; if you trust the file, pass --allow-outside-paths" } else { "" })
}

pub(crate) fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| note("warning", warning));
}

/// The clip with this index or, if it is not one, this name.
pub(crate) fn clip(model: &Model, index_or_name: &str) -> Result<Arc<Clip>> {
    let names: Vec<_> = model.clips().iter().map(|clip| clip.name()).collect();
    Ok(model.clips()[clip_index(&names, index_or_name)?].clone())
}

/// The same, among the `names` of a model's clips.
pub(crate) fn clip_index(names: &[&str], index_or_name: &str) -> Result<usize> {
    let by_name = || find_name("clip", index_or_name, names.iter().copied());
    match index_or_name.parse::<usize>() {
        Ok(index) if index < names.len() => Ok(index),
        Ok(index) => by_name().map_err(|_| match names.len() {
            0 => anyhow!("there is no clip {index}: the model has no clips"),
            count => anyhow!("there is no clip {index}: the model's clips are 0 to {}", count - 1),
        }),
        Err(_) => Ok(by_name()?),
    }
}

/// The clips that `choices` name. One whose next clip is not among them holds its last frame instead.
pub(crate) fn chosen_clips(clips: &[RawClip], choices: &[String]) -> Result<Vec<RawClip>> {
    let names: Vec<_> = clips.iter().map(|clip| clip.name.as_str()).collect();
    let indices: Vec<_> = choices.iter().map(|choice| clip_index(&names, choice)).collect::<Result<_>>()?;
    let mut chosen: Vec<_> = indices.iter().map(|&index| clips[index].clone()).collect();
    for RawClip { name, settings, .. } in &mut chosen {
        if !indices.iter().any(|&index| settings.leads_to(names[index]))
            && let Some(next) = settings.next.take()
        {
            settings.playback = Playback::Once;
            note("warning", &format!("clip `{name}` no longer leads to `{next}`, which was not chosen"));
        }
    }
    Ok(chosen)
}

/// Adds a controller that plays `clip` once or, with no clip, holds the rest pose.
pub(crate) fn source(graph: &mut Graph, model: &Model, clip: Option<&Arc<Clip>>) -> Result<AnyHandle> {
    Ok(match clip {
        Some(clip) => graph.add(InterpolatorController::once(clip))?.any(),
        None => graph.add(PoseController::at_rest(model.skeleton()))?.any(),
    })
}
