use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anim_core::internal::warnings_mut;
use anim_core::{Clip, ContentId, Model, ModelError, NameError, find_name};

use super::{Guest, Host};
use crate::error::Result;
use crate::{LoadError, Loader};

/// A model's clips, and those of other files bound to it. Each file is read once; after that, nothing touches the disk
/// to find its clips by the same path, by name or by ID.
///
/// ```no_run
/// let mut library = anim_io::ClipLibrary::new(anim_io::load("hero.glb")?);
/// let id = library.load("clips/walk.fbx")?[0].id();
/// assert_eq!(library.by_path("walk.fbx").unwrap()[0].id(), id);
/// assert_eq!(library.by_name("walk")?.id(), id);
/// assert!(library.by_id(id).is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct ClipLibrary {
    model: Model,
    loader: Loader,
    clips: Vec<Arc<Clip>>,
    /// By each file's canonical path, and by every spelling that it was loaded with.
    files: BTreeMap<PathBuf, Range<usize>>,
    ids: BTreeMap<ContentId, usize>,
    warnings: Vec<String>,
}

impl ClipLibrary {
    /// A library that starts with the model's own clips.
    pub fn new(model: Model) -> Self {
        Self::with_loader(model, Loader::default())
    }

    /// The same, reading files with the options of `loader`, such as its renames and seams.
    pub fn with_loader(model: Model, loader: Loader) -> Self {
        let (clips, files, warnings) = (model.clips().to_vec(), BTreeMap::new(), Vec::new());
        let ids = clips.iter().enumerate().map(|(index, clip)| (clip.id(), index)).collect();
        Self { model, loader, clips, files, ids, warnings }
    }

    /// The clips of a file, which is read, bound and baked only the first time. A failure changes nothing.
    ///
    /// A clip whose name is taken is named after its file.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<&[Arc<Clip>], LoadError> {
        let path = path.as_ref();
        if !self.files.contains_key(path) {
            // If it has none, reading it says why.
            let canonical = path.canonicalize().unwrap_or_else(|_| path.into());
            let range = match self.files.get(&canonical) {
                Some(range) => range.clone(),
                None => self.add(path).map_err(|error| error.in_file(path))?,
            };
            self.files.extend([(canonical, range.clone()), (path.into(), range)]);
        }
        Ok(&self.clips[self.files[path].clone()])
    }

    /// The clips of a file that is loaded. The end of its path will do, such as its name, if only one file has it.
    pub fn by_path(&self, path: impl AsRef<Path>) -> Option<&[Arc<Clip>]> {
        let path = path.as_ref();
        let range = self.files.get(path).or_else(|| self.only_file(|file| file.ends_with(path)));
        let range = range.or_else(|| self.files.get(&path.canonicalize().ok()?))?;
        Some(&self.clips[range.clone()])
    }

    /// The only clip with this name or, failing that, the only clip of the file with this name and any extension.
    pub fn by_name(&self, name: &str) -> Result<&Arc<Clip>, NameError> {
        let found = find_name("clip", name, self.clips.iter().map(|clip| clip.name())).or_else(|error| {
            let file = self.only_file(|file| [file.file_stem(), file.file_name()].contains(&Some(name.as_ref())));
            file.filter(|range| range.len() == 1).map(|range| range.start).ok_or(error)
        });
        Ok(&self.clips[found?])
    }

    /// The clip with this [ID](Clip::id), which is the same in every run and on every machine.
    pub fn by_id(&self, id: ContentId) -> Option<&Arc<Clip>> {
        self.ids.get(&id).map(|&index| &self.clips[index])
    }

    /// The model's own, and then the others in the order that they were loaded.
    pub fn clips(&self) -> &[Arc<Clip>] {
        &self.clips
    }

    /// What did not bind, or was left out of the files, for a person to read.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The model with all the clips.
    pub fn into_model(mut self) -> Result<Model, ModelError> {
        warnings_mut(&mut self.model).extend(self.warnings);
        self.model.with_clips(self.clips)
    }

    fn add(&mut self, path: &Path) -> Result<Range<usize>> {
        let taken = self.clips.iter().map(|clip| clip.name());
        let guests = self.loader.sharing.invite(&self.loader, Host::from(&self.model), &[path.into()], taken)?;
        let start = self.clips.len();
        for Guest { clips, warnings, .. } in guests {
            let baked = clips.into_iter().map(|clip| clip.bake(self.model.tolerance())).collect::<Result<Vec<_>>>()?;
            self.ids.extend(baked.iter().map(|clip| clip.id()).zip(start..));
            self.clips.extend(baked);
            self.warnings.extend(warnings);
        }
        Ok(start..self.clips.len())
    }

    fn only_file(&self, is_meant: impl Fn(&Path) -> bool) -> Option<&Range<usize>> {
        let mut found = self.files.iter().filter(|(file, _)| is_meant(file)).map(|(_, range)| range);
        found.next().filter(|&first| found.all(|other| other == first))
    }
}
