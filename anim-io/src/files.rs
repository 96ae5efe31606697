//! The only module that reads from the file system.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use crate::budget::Budget;
use crate::error::{Result, check_limit};
use crate::{LoadCause, LoadError, Loader};

/// Where the files that a model links to, such as a glTF's buffers and images, may be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PathPolicy {
    /// In the model's folder or below it, once symbolic links are followed.
    #[default]
    InsideFolder,
    /// Wherever the process can read. Use it only for models that you trust.
    Anywhere,
}

/// The files that one model links to, each read at most once.
pub(crate) struct LinkedFiles<'a> {
    folder: Option<&'a Path>,
    supplied: &'a HashMap<String, Vec<u8>>,
    policy: PathPolicy,
    /// If not, a reader leaves textures out, and does not warn of them.
    pub(crate) wants_images: bool,
    pub(crate) budget: &'a Budget,
    loaded: RefCell<HashMap<PathBuf, Rc<Vec<u8>>>>,
}

impl<'a> LinkedFiles<'a> {
    pub(crate) fn new(
        folder: Option<&'a Path>,
        supplied: &'a HashMap<String, Vec<u8>>,
        policy: PathPolicy,
        wants_images: bool,
        budget: &'a Budget,
    ) -> Self {
        Self { folder, supplied, policy, wants_images, budget, loaded: RefCell::default() }
    }

    /// The content of the file at `link`, a path from the model's folder with either kind of slash.
    pub(crate) fn read(&self, link: &str) -> Result<Rc<Vec<u8>>> {
        let supplied = self.supplied.get(link);
        let path = if supplied.is_some() { link.into() } else { self.resolve(link)? };
        if let Some(bytes) = self.loaded.borrow().get(&path) {
            return Ok(bytes.clone());
        }
        let bytes = Rc::new(supplied.map_or_else(|| read(&path, Some(link)), |bytes| Ok(bytes.clone()))?);
        self.budget.add_input(&bytes);
        self.loaded.borrow_mut().insert(path, bytes.clone());
        Ok(bytes)
    }

    /// The names in the model's folder, in order. Bytes with no folder have none.
    pub(crate) fn names(&self) -> Result<Vec<String>> {
        let Some(folder) = self.folder else { return Ok(Vec::new()) };
        let failed = |error| unreadable(Some("./"), error);
        let entries = fs::read_dir(Path::new(".").join(folder)).map_err(failed)?;
        let name = |entry: io::Result<fs::DirEntry>| Ok(entry?.file_name().to_string_lossy().into_owned());
        let mut names: Vec<_> = entries.map(name).collect::<io::Result<_>>().map_err(failed)?;
        names.sort();
        Ok(names)
    }

    fn resolve(&self, link: &str) -> Result<PathBuf> {
        let folder = self.folder.ok_or_else(|| LoadCause::NoFolder { link: link.into(), others: Vec::new() })?;
        // The folder of a bare file name is the empty path, which cannot be resolved.
        let folder = Path::new(".").join(folder);
        let relative = PathBuf::from(link.replace('\\', "/"));
        let real = |path: &Path| path.canonicalize().map_err(|error| unreadable(Some(link), error));
        if self.policy == PathPolicy::Anywhere {
            return real(&folder.join(relative));
        }
        // The spelling is judged first, so that the error does not tell whether a file outside exists.
        if stays_inside(&relative) {
            let path = real(&folder.join(relative))?;
            if path.starts_with(real(&folder)?) {
                return Ok(path);
            }
        }
        Err(LoadCause::OutsideFolder { link: link.into() }.into())
    }
}

fn stays_inside(path: &Path) -> bool {
    let step = |depth: usize, component| match component {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    };
    path.components().try_fold(0, step).is_some()
}

/// The end of a path that a model gives, with either kind of slash.
pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// A file's name without its folder or extension, for what the file itself leaves unnamed. Bytes have none.
pub(crate) fn stem(file: Option<&Path>) -> String {
    file.and_then(Path::file_stem).unwrap_or_default().to_string_lossy().into()
}

/// The content of a regular file. `link` is what the model calls it, unless it is the model itself.
pub(crate) fn read(path: &Path, link: Option<&str>) -> Result<Vec<u8>> {
    let failed = |error| unreadable(link, error);
    // Even opening a pipe can block for ever.
    let metadata = fs::metadata(path).map_err(failed)?;
    if !metadata.is_file() {
        return Err(failed(io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file")));
    }
    check_limit("bytes in one file", metadata.len(), Loader::FILE_LIMIT)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(metadata.len() as usize).map_err(|error| failed(error.into()))?;
    File::open(path).and_then(|file| file.take(metadata.len()).read_to_end(&mut bytes)).map_err(failed)?;
    Ok(bytes)
}

fn unreadable(link: Option<&str>, error: io::Error) -> LoadError {
    LoadCause::Unreadable { link: link.map(Into::into), error }.into()
}
