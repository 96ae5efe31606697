//! The pictures that commands save: what is in them, and their files.

mod file;
mod framing;
mod gif;
mod portrait;
mod scatter;
mod throng;

use anim_graph::Model;
use anyhow::Result;
pub(crate) use file::{Kind, PictureFile};
pub(crate) use framing::Angle;
#[cfg(feature = "viewer")]
pub(crate) use framing::ground_level;
pub(crate) use gif::{Gif, Timing};
pub(crate) use portrait::{Portrait, Sitter};
pub(crate) use throng::{Throng, Wardrobe};

use crate::output::warn;
use crate::render::{Figure, Renderer};

/// Uploads the model, and shows any warnings.
pub(crate) fn figure(renderer: &Renderer, model: &Model) -> Result<Figure> {
    let figure = Figure::new(renderer, model)?;
    warn(figure.warnings());
    Ok(figure)
}
