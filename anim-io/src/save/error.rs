use std::io;
use std::path::{Path, PathBuf};

use anim_core::ModelError;

use crate::Format;
use crate::error::printable;

/// Why a file was not written. It prints as one complete line. Whatever was at the path is unchanged.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {}", printable(&.file.display().to_string()), printable(&.cause.to_string()))]
pub struct SaveError {
    file: PathBuf,
    cause: Box<SaveCause>,
}

impl SaveError {
    pub(crate) fn new(file: &Path, cause: SaveCause) -> Self {
        Self { file: file.into(), cause: Box::new(cause) }
    }

    /// The path as it was given.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// What went wrong.
    pub fn cause(&self) -> &SaveCause {
        &self.cause
    }
}

/// What stops a model being written, apart from where to.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveCause {
    /// The extension is not that of any of [`Format::ALL`].
    #[error("the name must end in one of: {}", extensions())]
    UnknownFormat,
    /// The file system refused.
    #[error("{0}")]
    Unwritable(io::Error),
    /// The model is sound, but the format cannot hold it.
    #[error("{0}")]
    Unsupported(String),
    /// The pieces of a [`RawModel`](anim_core::RawModel) do not fit together.
    #[error(transparent)]
    Model(#[from] ModelError),
}

fn extensions() -> String {
    Format::ALL.iter().map(|format| format!(".{}", format.extension())).collect::<Vec<_>>().join(", ")
}
