//! From the bytes of a file to its content, by whichever reader recognises them.

use std::sync::Arc;

use anim_core::{Model, RawModel, Skeleton};

use crate::budget::Budget;
use crate::error::{Result, invalid, unsupported};
use crate::files::LinkedFiles;

/// What a file holds, in the form that it holds it.
pub(crate) enum Content {
    Tracks(RawModel),
    Baked(Model),
}

impl Content {
    pub(crate) fn skeleton(&self) -> &Arc<Skeleton> {
        match self {
            Self::Tracks(raw) => &raw.skeleton,
            Self::Baked(model) => model.skeleton(),
        }
    }

    pub(crate) fn into_tracks(self) -> RawModel {
        match self {
            Self::Tracks(raw) => raw,
            Self::Baked(model) => model.to_raw(),
        }
    }
}

/// `stem` names what the file leaves unnamed.
pub(crate) fn read(bytes: &[u8], stem: &str, files: &LinkedFiles<'_>, budget: &Budget) -> Result<Content> {
    let raw = match bytes {
        [] => Err(invalid("the file is empty")),
        #[cfg(feature = "native")]
        _ if crate::native::recognizes(bytes) => return crate::native::read(bytes).map(Content::Baked),
        #[cfg(feature = "gltf")]
        _ if crate::gltf::recognizes(bytes) => crate::gltf::read(bytes, files, budget),
        #[cfg(feature = "bvh")]
        _ if crate::bvh::recognizes(bytes) => crate::bvh::read(bytes, stem),
        #[cfg(feature = "md3")]
        _ if crate::md3::recognizes(bytes) => crate::md3::read(bytes, stem, files, budget),
        #[cfg(feature = "fbx")]
        _ if crate::fbx::recognizes(bytes) => crate::fbx::read(bytes, files, budget),
        #[cfg(feature = "collada")]
        _ if crate::collada::recognizes(bytes) => crate::collada::read(bytes, files, budget),
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => Err(unsupported("the file is UTF-16 text; save it as UTF-8")),
        _ => Err(unsupported(format!("the file is in none of the formats that this build reads: {}", formats()))),
    };
    raw.map(Content::Tracks)
}

fn formats() -> String {
    let names: &[&str] = &[
        #[cfg(feature = "collada")]
        "COLLADA",
        #[cfg(feature = "fbx")]
        "FBX",
        #[cfg(feature = "gltf")]
        "glTF, GLB",
        #[cfg(feature = "bvh")]
        "BVH",
        #[cfg(feature = "md3")]
        "MD3",
        #[cfg(feature = "native")]
        "anim's own .anim",
    ];
    names.join(", ")
}
