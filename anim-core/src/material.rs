//! How surfaces look. The runtime only carries this to a renderer.

use std::fmt;
use std::sync::Arc;

use glam::{Affine2, Vec4};

/// The colour of a surface is the product of `base_color`, its texture and its vertex colours.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// Linear RGBA.
    pub base_color: Vec4,
    /// Its colours are sRGB, and its alpha is linear.
    pub base_color_texture: Option<Texture>,
    /// What the product's alpha means.
    pub alpha_mode: AlphaMode,
    /// From where it can be seen.
    pub sides: Sides,
}

impl Default for Material {
    fn default() -> Self {
        Self { base_color: Vec4::ONE, base_color_texture: None, alpha_mode: AlphaMode::Opaque, sides: Sides::Front }
    }
}

/// What a surface's alpha means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaMode {
    /// Nothing.
    Opaque,
    /// The surface has holes, and is otherwise opaque.
    Mask {
        /// The least alpha that is not a hole.
        cutoff: f32,
    },
    /// How much of what is behind it the surface hides.
    Blend,
}

/// The sides of a triangle that are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sides {
    /// That from which its corners run counter-clockwise, or clockwise once a matrix has mirrored it.
    Front,
    /// The back too, with its normals reversed.
    Both,
}

/// An image, and how it lies on a mesh.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    /// Shared by every texture of the model that uses it.
    pub image: Arc<EncodedImage>,
    /// Which of [`RawMesh::uvs`](crate::RawMesh::uvs) it follows: 0 or 1.
    pub uv_set: usize,
    /// From those coordinates to the image's, which run from (0, 0) at its top left to (1, 1).
    pub transform: Affine2,
    /// Across, and down.
    pub wrap: [Wrap; 2],
    /// How it looks when enlarged.
    pub filter: Filter,
}

/// What lies past the edge of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The image again.
    Repeat,
    /// The image again, with every other copy mirrored.
    Mirror,
    /// The colour at the edge.
    Clamp,
}

/// What lies between the centres of an image's pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Filter {
    /// The nearest pixel.
    Nearest,
    /// A blend of those around.
    Linear,
}

/// The bytes of an image file, such as a PNG or a JPEG. Nothing has checked them.
#[derive(Clone, PartialEq, Eq)]
pub struct EncodedImage {
    /// Its place in the model's file, for messages.
    pub name: String,
    /// Its format is told from these.
    pub bytes: Vec<u8>,
}

impl fmt::Debug for EncodedImage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} ({} bytes)", self.name, self.bytes.len())
    }
}
