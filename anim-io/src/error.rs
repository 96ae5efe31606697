use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

use anim_core::{ModelError, RetargetError};

pub(crate) type Result<T, E = LoadError> = std::result::Result<T, E>;

/// Why a file did not load. It prints as one complete line: the file, the place in it, and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct LoadError(Box<Details>);

#[derive(Debug)]
struct Details {
    file: Option<PathBuf>,
    place: String,
    cause: LoadCause,
}

/// What is wrong, apart from where.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum LoadCause {
    /// The model's own file, or one that it links to, cannot be read.
    #[error("cannot read {}: {error}", .link.as_ref().map_or("the file".into(), |link| format!("`{link}`")))]
    Unreadable { link: Option<String>, error: io::Error },
    /// [`PathPolicy::Anywhere`](crate::PathPolicy::Anywhere) would allow it.
    #[error("`{link}` is outside the model's folder, and the loader was not allowed to leave it")]
    OutsideFolder { link: String },
    /// [`Loader::folder`](crate::Loader::folder) would say where it is. `others` are the files of a glTF's other buffers,
    /// so that all can be [supplied](crate::Loader::supply) at once. The model may not need every one.
    #[error("`{link}` is a separate file, but the model came as bytes with no folder to look in")]
    NoFolder { link: String, others: Vec<String> },
    /// The file is damaged, or breaks the rules of its format.
    #[error("{0}")]
    Invalid(String),
    /// The file may be sound, but it needs something that this reader lacks.
    #[error("{0}")]
    Unsupported(String),
    /// The file asks for more than a limit stated on [`Loader`](crate::Loader) or [`Skeleton`](anim_core::Skeleton).
    #[error("{count} {kind} are more than the limit of {limit}")]
    TooLarge { kind: &'static str, count: u64, limit: u64 },
    /// An `.anim` file is not as it was written.
    #[error("the file is damaged: {0}")]
    Damaged(String),
    /// An `.anim` file is whole, but a later release wrote it.
    #[error(
        "the file is newer than this release: it is in version {version} of the format, and {known} is the latest known"
    )]
    Newer { version: u32, known: u32 },
    /// The file's clips cannot be put on the model.
    #[error("{0}")]
    Bind(RetargetError),
    /// The file's clips are for a skeleton whose names are all different.
    #[error(
        "none of its tracks, such as that of `{example}`, has a joint or curve of its name in the model; rename them, or retarget the file"
    )]
    NothingBinds { example: String },
    /// The file was read, but what it holds cannot be baked.
    #[error("{0}")]
    Bake(ModelError),
}

impl LoadError {
    /// The model's file, unless it came as bytes.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// Where in the file, such as `skins[0].inverseBindMatrices > accessors[7]`, in which `>` follows a reference.
    pub fn place(&self) -> Option<&str> {
        Some(self.0.place.as_str()).filter(|place| !place.is_empty())
    }

    /// What is wrong there.
    pub fn cause(&self) -> &LoadCause {
        &self.0.cause
    }

    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        self.0.file.get_or_insert_with(|| file.into());
        self
    }

    /// If it is for want of one linked file, names the rest of the model's `links` too.
    pub(crate) fn among_links(mut self, links: impl Iterator<Item = String>) -> Self {
        if let LoadCause::NoFolder { link, others } = &mut self.0.cause {
            others.extend(links.filter(|other| other != link).collect::<BTreeSet<_>>());
        }
        self
    }

    #[cold]
    fn behind(mut self, step: impl Display, separator: &str) -> Self {
        self.0.place = self.place().map_or_else(|| step.to_string(), |rest| format!("{step}{separator}{rest}"));
        self
    }
}

impl From<LoadCause> for LoadError {
    fn from(cause: LoadCause) -> Self {
        Self(Box::new(Details { file: None, place: String::new(), cause }))
    }
}

impl Display for Details {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.file.as_ref().map(|file| file.display().to_string()).unwrap_or_default();
        let parts = [&file, &self.place, &self.cause.to_string()];
        let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).map(|part| printable(part)).collect();
        formatter.write_str(&parts.join(": "))
    }
}

/// Messages quote the file, whose strings can be megabytes long and hold line breaks or terminal codes.
pub(crate) fn printable(text: &str) -> String {
    const KEPT_AT_EACH_END: usize = 200;
    let left_out = KEPT_AT_EACH_END..text.chars().count().saturating_sub(KEPT_AT_EACH_END);
    let mut line = String::new();
    for (index, character) in text.chars().enumerate() {
        if left_out.contains(&index) {
            line.extend((index == left_out.start).then_some('…'));
        } else if character.is_control() {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    line
}

pub(crate) fn invalid(cause: impl Display) -> LoadError {
    LoadCause::Invalid(cause.to_string()).into()
}

pub(crate) fn unsupported(cause: impl Display) -> LoadError {
    LoadCause::Unsupported(cause.to_string()).into()
}

pub(crate) fn check_limit(kind: &'static str, count: u64, limit: u64) -> Result<()> {
    if count > limit { Err(LoadCause::TooLarge { kind, count, limit }.into()) } else { Ok(()) }
}

/// Builds an error's place from the inside out, as it travels up.
pub(crate) trait Locate {
    /// The place so far is a field of `step`.
    fn at(self, step: impl Display) -> Self;

    /// The place so far is what `step` refers to.
    fn via(self, step: impl Display) -> Self;
}

impl<T> Locate for Result<T> {
    fn at(self, step: impl Display) -> Self {
        self.map_err(|error| error.behind(step, "."))
    }

    fn via(self, step: impl Display) -> Self {
        self.map_err(|error| error.behind(step, " > "))
    }
}
