use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{SaveCause, SaveError};

/// Where a file will go. It is checked before the work, and written whole or not at all.
///
/// The bytes go to a draft beside it, which then takes its place. A file that is replaced keeps its permissions, and a
/// symbolic link keeps pointing at it.
#[derive(Clone, Debug)]
pub struct OutputFile {
    path: PathBuf,
}

impl OutputFile {
    /// Checks that `path` can be written, and leaves nothing behind.
    pub fn new(path: impl Into<PathBuf>) -> Result<Self, SaveError> {
        let file = Self { path: path.into() };
        file.draft().map_err(|error| file.failure(error))?;
        Ok(file)
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Makes `bytes` the file's content. If that fails, whatever was there is unchanged.
    pub fn write(&self, bytes: &[u8]) -> Result<(), SaveError> {
        let write = || {
            let (mut draft, target) = self.draft()?;
            // The draft's own errors would name it, and it is gone by the time that anyone reads them.
            draft.as_file_mut().write_all(bytes)?;
            draft.as_file().sync_all()?;
            draft.persist(target).map(drop).map_err(|failure| failure.error)
        };
        write().map_err(|error| self.failure(error))
    }

    /// An empty file beside the one that it is to replace, and the path of that one, past any link.
    fn draft(&self) -> io::Result<(NamedTempFile, PathBuf)> {
        let target = past_links(&self.path)?;
        let folder = target.parent().filter(|folder| folder.is_dir());
        let folder = folder.ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "its folder does not exist"))?;
        // Unlike the usual temporary file, this has the permissions of any new file.
        let draft = tempfile::Builder::new().prefix(".anim-").make_in(folder, |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(&target) {
            if !old.is_file() {
                return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file"));
            }
            if old.permissions().readonly() {
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
            }
            draft.as_file().set_permissions(old.permissions())?;
        }
        Ok((draft, target))
    }

    fn failure(&self, error: io::Error) -> SaveError {
        SaveError::new(&self.path, SaveCause::Unwritable(error))
    }
}

/// Where `path` leads, even if that is to a file which does not exist yet.
fn past_links(path: &Path) -> io::Result<PathBuf> {
    // As many as Linux follows.
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let end = std::iter::successors(Some(std::path::absolute(path)?), follow).take(MOST_LINKS + 1).last();
    let end = end.filter(|end| !end.is_symlink());
    end.ok_or_else(|| io::Error::new(io::ErrorKind::InvalidInput, "its symbolic links go round in a circle"))
}
