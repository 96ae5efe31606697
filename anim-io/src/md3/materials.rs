//! A surface names a shader, or a `.skin` file does so for it. A shader is taken to be an image beside the model.

use std::collections::BTreeMap;
use std::sync::Arc;

use anim_core::{AlphaMode, EncodedImage, Filter, Material, Texture, Wrap};
use glam::{Affine2, Vec4};

use super::file::Surface;
use super::folder::Folder;
use crate::error::Result;
use crate::files::file_name;
use crate::text;

/// The shaders, without their folders, that games define to draw nothing.
const INVISIBLE: [&str; 2] = ["null", "nodraw"];

/// The shader of each surface, by the surface's name in lower case.
pub(super) struct SkinFile(BTreeMap<String, String>);

impl SkinFile {
    /// The default skin of the file called `stem`, which is empty if there is none.
    pub(super) fn read(folder: &Folder<'_>, stem: &str) -> Result<Self> {
        let bytes = folder.read(&[format!("{stem}_default.skin")])?.map(|(_, bytes)| bytes).unwrap_or_default();
        let text = text::decode(&bytes);
        let bare = |text: &str| text.trim().trim_matches('"').to_string();
        let lines = text.split(['\r', '\n']).filter_map(|line| line.split("//").next()?.split_once(','));
        Ok(Self(lines.map(|(surface, shader)| (bare(surface).to_lowercase(), bare(shader))).collect()))
    }

    pub(super) fn shader<'a>(&'a self, surface: &'a Surface<'_>) -> &'a str {
        let name = surface.name.to_lowercase();
        // The levels of detail share a skin, and mark their surfaces with a suffix such as `_1`.
        let shared = name.rsplit_once('_').filter(|(_, suffix)| suffix.len() == 1).map(|(shared, _)| shared);
        self.0.get(&name).or_else(|| self.0.get(shared?)).unwrap_or(&surface.shader)
    }
}

/// The image of each shader met so far, by the name that an image for it would have.
#[derive(Default)]
pub(super) struct Materials(BTreeMap<String, Option<Arc<EncodedImage>>>);

impl Materials {
    pub(super) fn read(&mut self, folder: &Folder<'_>, shader: &str) -> Result<Material> {
        let file = file_name(shader);
        let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem).to_ascii_lowercase();
        if INVISIBLE.contains(&stem.as_str()) {
            let alpha_mode = AlphaMode::Mask { cutoff: 0.5 };
            return Ok(Material { base_color: Vec4::ZERO, alpha_mode, ..Material::default() });
        }
        if stem.is_empty() || !folder.files.wants_images {
            return Ok(Material::default());
        }
        if !self.0.contains_key(&stem) {
            let found = folder.read(&["png", "jpg", "jpeg"].map(|extension| format!("{stem}.{extension}")))?;
            let image = found.map(|(name, bytes)| Arc::new(EncodedImage { name: name.into(), bytes: bytes.to_vec() }));
            self.0.insert(stem.clone(), image);
        }
        let texture = self.0[&stem].clone().map(|image| Texture {
            image,
            uv_set: 0,
            transform: Affine2::IDENTITY,
            wrap: [Wrap::Repeat; 2],
            filter: Filter::Linear,
        });
        Ok(Material { base_color_texture: texture, ..Material::default() })
    }

    /// Names the shaders that have no image.
    pub(super) fn warning(&self) -> Option<String> {
        let missing = self.0.iter().filter(|(_, image)| image.is_none()).map(|(stem, _)| stem);
        let names = text::quoted(missing)?;
        Some(format!("these textures are left out, since no PNG or JPEG beside the model has their name: {names}"))
    }
}
