//! Reads model and animation files into [`anim_core::Model`]s, and [`save`]s them.
//!
//! ```no_run
//! let hero = anim_io::load("hero.glb")?;
//! let walk = hero.clip("Walk")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A file's format is told from its content. Each format is behind a cargo feature:
//!
//! | Feature | Formats | Default |
//! |---|---|---|
//! | `bvh` | BVH motion capture | on |
//! | `collada` | COLLADA 1.4 and 1.5 | on |
//! | `fbx` | FBX, binary and ASCII | on |
//! | `gltf` | glTF 2.0 and GLB | on |
//! | `draco`, `meshopt` | Compressed glTF, with no C++ | on |
//! | `md3` | Quake III's MD3 | on |
//! | `native` | `.anim`, which loads without baking | on |
//!
//! A bad file gives a [`LoadError`], never a panic. [`Loader`] has the options and states the limits.

#![cfg_attr(not(test), deny(clippy::disallowed_methods))]
#![cfg_attr(
    not(all(feature = "bvh", feature = "collada", feature = "gltf", feature = "md3")),
    allow(unused, reason = "only the formats use the shared modules")
)]

#[cfg(any(feature = "collada", feature = "fbx"))]
mod assembly;
mod budget;
#[cfg(feature = "bvh")]
mod bvh;
#[cfg(feature = "collada")]
mod collada;
mod content;
mod decompose;
mod error;
#[cfg(feature = "fbx")]
mod fbx;
mod files;
#[cfg(feature = "gltf")]
mod gltf;
mod loader;
#[cfg(feature = "md3")]
mod md3;
mod mend;
#[cfg(feature = "native")]
mod native;
#[cfg(any(feature = "collada", feature = "fbx", feature = "gltf"))]
mod normals;
mod output;
mod save;
#[cfg(any(feature = "bvh", feature = "md3"))]
mod scanner;
mod sharing;
mod text;

pub use error::{LoadCause, LoadError};
pub use files::PathPolicy;
pub use loader::{Loader, load, load_bytes};
pub use output::OutputFile;
pub use save::{Encoded, Format, Savable, SaveCause, SaveError, save};
pub use sharing::{ClipLibrary, load_joint_map};
