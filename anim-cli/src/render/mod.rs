//! A small forward renderer on the public API of `anim-gpu`. It knows nothing of files, windows or the command line.
//!
//! The world is a ground at `y = 0` under a sky, in units of about one figure. A [`Renderer`] records a [`Scene`] into
//! the caller's encoder and onto a [`Canvas`], which can then be shown or read back.

mod bones;
mod camera;
mod canvas;
mod figure;
mod material;
mod pipeline;
mod renderer;
mod scene;
mod texture;

pub(crate) use bones::{Bone, Linkage};
pub(crate) use camera::Camera;
pub(crate) use canvas::{Canvas, Size};
pub(crate) use figure::Figure;
pub(crate) use renderer::Renderer;
pub(crate) use scene::{Instance, Scene, Troupe, Winding};
