use std::path::{Path, PathBuf};

use anim_graph::{Axes, Coordinates, Model, RawModel, Unit};
use anim_io::{LoadCause, LoadError, Loader, PathPolicy};
use anyhow::{Result, anyhow};

use crate::output::{note, warn};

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
        Self { with: Vec::new(), rename: Vec::new(), close_seams: None, ..self.clone() }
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
        let model =
            file.map_or_else(|| loader.bake(anim_graph::raw_mannequin()), |file| loader.load(file)).map_err(advise)?;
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

fn advise(error: LoadError) -> anyhow::Error {
    let is_outside = matches!(error.cause(), LoadCause::OutsideFolder { .. });
    anyhow!("{error}{}", if is_outside { "; if you trust the file, pass --allow-outside-paths" } else { "" })
}
