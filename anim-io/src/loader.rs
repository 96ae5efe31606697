use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anim_core::internal::{coordinates_mut, warnings_mut};
use anim_core::{Coordinates, Model, RawModel, Tolerance};

use crate::budget::Budget;
use crate::content::{self, Content};
use crate::files::{self, LinkedFiles};
use crate::sharing::Sharing;
use crate::{LoadCause, LoadError, PathPolicy};

/// Reads a file and bakes its clips, with a default [`Loader`].
pub fn load(path: impl AsRef<Path>) -> Result<Model, LoadError> {
    Loader::default().load(path)
}

/// Reads a self-contained file from memory and bakes its clips, with a default [`Loader`].
pub fn load_bytes(bytes: &[u8]) -> Result<Model, LoadError> {
    Loader::default().load_bytes(bytes)
}

/// Options for reading files.
///
/// ```no_run
/// use anim_io::{Loader, PathPolicy};
///
/// let hero = Loader::default().tolerance(1e-3).path_policy(PathPolicy::Anywhere).load("hero.gltf")?;
/// # Ok::<(), anim_io::LoadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Loader {
    tolerance: f32,
    folder: Option<PathBuf>,
    path_policy: PathPolicy,
    assumed: Coordinates,
    target: Coordinates,
    supplied: HashMap<String, Vec<u8>>,
    keeps_meshes: bool,
    keeps_images: bool,
    pub(crate) sharing: Sharing,
}

impl Default for Loader {
    fn default() -> Self {
        Self {
            tolerance: Tolerance::DEFAULT_FRACTION,
            folder: None,
            path_policy: PathPolicy::default(),
            assumed: Coordinates::UNKNOWN,
            target: Coordinates::UNKNOWN,
            supplied: HashMap::new(),
            keeps_meshes: true,
            keeps_images: true,
            sharing: Sharing::default(),
        }
    }
}

impl Loader {
    /// The most bytes in any one file.
    pub const FILE_LIMIT: u64 = u32::MAX as u64;
    /// The most elements in an array that no bytes stand behind, such as a glTF accessor with no buffer view.
    pub const UNBACKED_LIMIT: u64 = 10_000_000;
    /// The most values, of four bytes each, that any model can decode to. Data counts again each time it is copied.
    pub const DECODE_LIMIT: u64 = 64_000_000;
    /// What each byte of a model's files adds to [`DECODE_LIMIT`](Self::DECODE_LIMIT).
    pub const DECODE_LIMIT_PER_BYTE: u64 = 16;
    /// The most vertex influences and morph deltas in a model, counting a mesh again for each node that uses it.
    pub const INSTANCE_LIMIT: u64 = 500_000_000;
    /// How deep the nodes of an FBX or COLLADA file can be nested.
    pub const DEPTH_LIMIT: u32 = 4096;

    /// How far baking may move a vertex, as a fraction of the model's size: see [`Model::with_tolerance`].
    #[must_use]
    pub fn tolerance(self, fraction: f32) -> Self {
        Self { tolerance: fraction, ..self }
    }

    /// Where a model that comes as bytes finds the files that it links to. A model on disk uses its own folder.
    #[must_use]
    pub fn folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// Gives the content of a linked file, for an engine that reads its own. [`LoadCause::NoFolder`] names each `link` that a
    /// model may need.
    #[must_use]
    pub fn supply(mut self, link: impl Into<String>, bytes: Vec<u8>) -> Self {
        self.supplied.insert(link.into(), bytes);
        self
    }

    /// Whether a model can link to files outside its folder. By default it cannot.
    #[must_use]
    pub fn path_policy(self, path_policy: PathPolicy) -> Self {
        Self { path_policy, ..self }
    }

    /// Converts every model, usually to [`Coordinates::METRES_Y_UP`]: see [`RawModel::converted`]. By default a model
    /// keeps its file's unit and axes. What a file does not tell is kept with a warning, unless it is [assumed](Self::assume).
    #[must_use]
    pub fn convert_to(self, target: Coordinates) -> Self {
        Self { target, ..self }
    }

    /// The unit and axes of a file that does not tell its own.
    #[must_use]
    pub fn assume(self, assumed: Coordinates) -> Self {
        Self { assumed, ..self }
    }

    /// Leaves out meshes, materials and textures, as a server can.
    ///
    /// Vertices are still read and measured before they are let go. So the skeleton, the skins with their bounds, and
    /// the clips that [`load`](Self::load) bakes have the same bits as a client's, which has the meshes.
    #[must_use]
    pub fn without_meshes(self) -> Self {
        Self { keeps_meshes: false, ..self.without_images() }
    }

    /// Reads no textures and warns of none, for an engine that loads its own. An `.anim` file keeps those that it holds.
    #[must_use]
    pub fn without_images(self) -> Self {
        Self { keeps_images: false, ..self }
    }

    /// Adds the clips of another file, bound to the model [by name](anim_core::Binder). It can be given many times.
    ///
    /// The model's warnings say which tracks did not bind. A clip whose name another has too is named after its file.
    ///
    /// ```no_run
    /// let hero = anim_io::Loader::default().with("walk.fbx").with("run.fbx").load("hero.fbx")?;
    /// # Ok::<(), anim_io::LoadError>(())
    /// ```
    #[must_use]
    pub fn with(mut self, file: impl Into<PathBuf>) -> Self {
        self.sharing.files.push(file.into());
        self
    }

    /// Binds the tracks that [other files](Self::with) have for the joint or curve `from` to the model's `to`. If there
    /// are such files and none has a `from`, loading fails.
    #[must_use]
    pub fn rename(mut self, from: impl Into<String>, to: impl Into<String>) -> Self {
        self.sharing.renames.push((from.into(), to.into()));
        self
    }

    /// Makes the clip with this name [end as it starts](anim_core::RawClip::with_closed_seam).
    #[must_use]
    pub fn close_seam(mut self, clip: impl Into<String>) -> Self {
        self.sharing.seams.push(clip.into());
        self
    }

    /// The same for every clip.
    #[must_use]
    pub fn close_seams(mut self) -> Self {
        self.sharing.closes_all_seams = true;
        self
    }

    /// Reads a file and bakes its clips. Those of an `.anim` file are baked already, and keep their tolerance.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Model, LoadError> {
        self.open(path.as_ref(), Self::baked)
    }

    /// Reads a file from memory and bakes its clips.
    pub fn load_bytes(&self, bytes: &[u8]) -> Result<Model, LoadError> {
        self.baked(self.read_in(None, bytes)?)
    }

    /// Bakes a model that was made in code as [`load`](Self::load) would a file's: converted, and with the clips of any
    /// [other files](Self::with). With no options, it is [`Model::new`].
    pub fn bake(&self, raw: RawModel) -> Result<Model, LoadError> {
        self.baked(Content::Tracks(self.convert(raw)?))
    }

    /// Reads a file, and leaves its clips as exact tracks.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<RawModel, LoadError> {
        self.open(path.as_ref(), Self::exact)
    }

    /// Reads a file from memory, and leaves its clips as exact tracks.
    pub fn read_bytes(&self, bytes: &[u8]) -> Result<RawModel, LoadError> {
        self.exact(self.read_in(None, bytes)?)
    }

    fn open<T>(&self, path: &Path, finish: fn(&Self, Content) -> Result<T, LoadError>) -> Result<T, LoadError> {
        self.content(path).and_then(|content| finish(self, content)).map_err(|error| error.in_file(path))
    }

    pub(crate) fn content(&self, path: &Path) -> Result<Content, LoadError> {
        self.read_in(Some(path), &files::read(path, None)?)
    }

    fn read_in(&self, file: Option<&Path>, bytes: &[u8]) -> Result<Content, LoadError> {
        let folder = file.map_or(self.folder.as_deref(), Path::parent);
        let budget = Budget::default();
        budget.add_input(bytes);
        let files = LinkedFiles::new(folder, &self.supplied, self.path_policy, self.keeps_images, &budget);
        match content::read(bytes, &files::stem(file), &files, &budget)? {
            Content::Tracks(raw) => self.convert(raw).map(Content::Tracks),
            Content::Baked(model) => self.convert_baked(model),
        }
    }

    /// Only a real change of unit or axes takes a baked model back to tracks.
    fn convert_baked(&self, mut model: Model) -> Result<Content, LoadError> {
        let own = model.coordinates().or(self.assumed);
        *coordinates_mut(&mut model) = own;
        let known = Coordinates { unit: own.unit.and(self.target.unit), axes: own.axes.and(self.target.axes) };
        if known.or(own) != own {
            return self.convert(model.to_raw()).map(Content::Tracks);
        }
        let warnings = self.unconverted(own, model.warnings());
        warnings_mut(&mut model).extend(warnings);
        Ok(Content::Baked(model))
    }

    fn convert(&self, mut raw: RawModel) -> Result<RawModel, LoadError> {
        raw.coordinates = raw.coordinates.or(self.assumed);
        raw.warnings.extend(self.unconverted(raw.coordinates, &raw.warnings));
        raw.converted(self.target).map_err(|error| LoadCause::Bake(error).into())
    }

    /// A warning for each conversion that a model in `own` coordinates cannot have, unless it is `given` already.
    fn unconverted(&self, own: Coordinates, given: &[String]) -> Vec<String> {
        let unit = (self.target.unit.is_some() && own.unit.is_none())
            .then_some("the file does not tell its unit, so its lengths are not converted");
        let axes = (self.target.axes.is_some() && own.axes.is_none())
            .then_some("the file does not tell which way is up, so its axes are not converted");
        unit.into_iter().chain(axes).map(String::from).filter(|warning| !given.contains(warning)).collect()
    }

    fn baked(&self, content: Content) -> Result<Model, LoadError> {
        let bake = |raw| Model::with_tolerance(raw, self.tolerance).map_err(|error| LoadCause::Bake(error).into());
        let model = self.sharing.onto_baked(self, content, bake)?;
        Ok(if self.keeps_meshes { model } else { model.without_meshes() })
    }

    fn exact(&self, content: Content) -> Result<RawModel, LoadError> {
        let raw = self.sharing.onto_tracks(self, content.into_tracks())?;
        Ok(if self.keeps_meshes { raw } else { raw.without_meshes().map_err(LoadCause::Bake)? })
    }
}
