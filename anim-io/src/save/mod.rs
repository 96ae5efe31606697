mod error;

use std::path::Path;

use anim_core::{Model, RawModel};
pub use error::{SaveCause, SaveError};

use crate::OutputFile;

/// Writes a [`Model`] or a [`RawModel`] in the format that the extension of `path` names, whole or not at all.
///
/// Returns what the format could not hold, for a person to read.
///
/// ```no_run
/// let exact = anim_io::Loader::default().read("hero.gltf")?;
/// let left_out = anim_io::save(&exact, "hero.glb")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn save<'a>(model: impl Into<Savable<'a>>, path: impl AsRef<Path>) -> Result<Vec<String>, SaveError> {
    let path = path.as_ref();
    let (format, file) = (Format::of(path)?, OutputFile::new(path)?);
    let Encoded { bytes, warnings } = format.encode(model).map_err(|cause| SaveError::new(path, cause))?;
    file.write(&bytes)?;
    Ok(warnings)
}

/// A model in either of its forms. A format that needs the other form converts it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Savable<'a> {
    /// A format of tracks gets a key for each baked row.
    Baked(&'a Model),
    /// A format of tracks gets these keys, and a baked one bakes them to the default tolerance.
    Raw(&'a RawModel),
}

impl<'a> From<&'a Model> for Savable<'a> {
    fn from(model: &'a Model) -> Self {
        Self::Baked(model)
    }
}

impl<'a> From<&'a RawModel> for Savable<'a> {
    fn from(model: &'a RawModel) -> Self {
        Self::Raw(model)
    }
}

/// A file in memory.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Encoded {
    /// Its content.
    pub bytes: Vec<u8>,
    /// What the format could not hold, for a person to read.
    pub warnings: Vec<String>,
}

/// A format that this build writes.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    extension: &'static str,
    writer: Writer,
}

#[derive(Clone, Copy, Debug)]
#[allow(dead_code, reason = "a build may have no format of one kind")]
enum Writer {
    Baked(fn(&Model) -> Result<Encoded, SaveCause>),
    Raw(fn(&RawModel) -> Result<Encoded, SaveCause>),
}

impl Format {
    /// BVH motion capture: a skeleton and one clip.
    #[cfg(feature = "bvh")]
    pub const BVH: Self = Self { extension: "bvh", writer: Writer::Raw(crate::bvh::write) };
    /// Binary glTF 2.0, in metres with Y up.
    #[cfg(feature = "gltf")]
    pub const GLB: Self = Self { extension: "glb", writer: Writer::Raw(crate::gltf::write) };

    /// The native format, of baked clips.
    #[cfg(feature = "native")]
    pub const ANIM: Self = Self { extension: "anim", writer: Writer::Baked(crate::native::write) };
    /// Every format.
    pub const ALL: &[Self] = &[
        #[cfg(feature = "bvh")]
        Self::BVH,
        #[cfg(feature = "gltf")]
        Self::GLB,
        #[cfg(feature = "native")]
        Self::ANIM,
    ];

    /// The format that the extension of `path` names, in any letter case.
    pub fn of(path: impl AsRef<Path>) -> Result<Self, SaveError> {
        let extension = path.as_ref().extension().unwrap_or_default();
        let found = Self::ALL.iter().find(|format| extension.eq_ignore_ascii_case(format.extension));
        found.copied().ok_or_else(|| SaveError::new(path.as_ref(), SaveCause::UnknownFormat))
    }

    /// In lower case, with no dot.
    pub fn extension(self) -> &'static str {
        self.extension
    }

    /// Whether it holds baked clips. Any other is best given a [`RawModel`], whose tracks are exact.
    pub fn is_baked(self) -> bool {
        matches!(self.writer, Writer::Baked(_))
    }

    /// The file that [`save`] would write.
    pub fn encode<'a>(self, model: impl Into<Savable<'a>>) -> Result<Encoded, SaveCause> {
        match (self.writer, model.into()) {
            (Writer::Baked(write), Savable::Baked(model)) => write(model),
            (Writer::Baked(write), Savable::Raw(raw)) => write(&Model::new(raw.clone())?),
            (Writer::Raw(write), Savable::Baked(model)) => write(&model.to_raw()),
            (Writer::Raw(write), Savable::Raw(raw)) => {
                raw.check()?;
                write(raw)
            }
        }
    }
}
