//! What the reader does not understand: refused if the model depends on it, and otherwise reported by name.

use std::collections::BTreeSet;

use super::schema::{Document, Mode, OURS, TRIAL};
use crate::error::{Locate, Result, printable, unsupported};

const SUPPORTED: &[&str] = &[
    "KHR_animation_pointer",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    #[cfg(feature = "draco")]
    "KHR_draco_mesh_compression",
    #[cfg(feature = "meshopt")]
    "EXT_meshopt_compression",
    #[cfg(feature = "meshopt")]
    "KHR_meshopt_compression",
    TRIAL,
    OURS,
];

/// Extensions are named `VENDOR_scope_feature`. Those with these scopes change how a model looks, never how it moves.
const SHADING_SCOPES: [&str; 5] = ["materials", "texture", "lights", "techniques", "packing"];

/// Refuses a file whose geometry or animation could be misread without an extension.
pub(super) fn check_required(document: &Document) -> Result<()> {
    let is_shading = |name: &str| name.split('_').nth(1).is_some_and(|scope| SHADING_SCOPES.contains(&scope));
    let required = document.extensions_required.iter().map(String::as_str);
    let missing: Vec<_> = required.filter(|name| !SUPPORTED.contains(name) && !is_shading(name)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    Err(unsupported(format!("the file requires {}, which this reader does not support", missing.join(" and "))))
        .at("extensionsRequired")
}

/// One warning that names whatever the file has and a model has no place for.
pub(super) fn unread(document: &Document, wants_images: bool) -> Option<String> {
    let used = document.extensions_used.iter().map(String::as_str);
    let mut names: BTreeSet<_> = used.filter(|name| !SUPPORTED.contains(name)).collect();
    let primitives = || document.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let mut morphed = primitives().flat_map(|it| &it.targets).flat_map(|target| target.keys());
    let morphs_looks = morphed.any(|name| name.starts_with("COLOR_") || name.starts_with("TEXCOORD_"));
    names.extend(morphs_looks.then_some("morphed colours and UVs"));
    names.extend(primitives().any(|it| it.mode == Mode::PointsOrLines).then_some("how points and lines are drawn"));
    let attributes = primitives().flat_map(|it| it.attributes.keys());
    names.extend(attributes.map(String::as_str).filter(|name| !super::primitive::is_read(name)));
    names.extend(document.materials.iter().filter(|_| wants_images).flat_map(|material| material.unread_textures()));
    names.extend((!document.cameras.is_empty()).then_some("cameras"));
    names.extend((document.scenes.len() > 1).then_some("scenes other than the default"));
    (!names.is_empty()).then(|| format!("not read: {}", Vec::from_iter(names.into_iter().map(printable)).join(", ")))
}
