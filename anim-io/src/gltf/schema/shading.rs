//! How the JSON describes a surface's base colour.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{BufferView, Index, Whole};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Material {
    pub(crate) pbr_metallic_roughness: MetallicRoughness,
    pub(crate) alpha_mode: AlphaMode,
    pub(crate) alpha_cutoff: Option<f32>,
    pub(crate) double_sided: bool,
    normal_texture: Option<IgnoredAny>,
    occlusion_texture: Option<IgnoredAny>,
    emissive_texture: Option<IgnoredAny>,
}

impl Material {
    /// The kinds of texture that it has beside its base colour's.
    pub(crate) fn unread_textures(&self) -> impl Iterator<Item = &str> {
        let textures = [
            self.normal_texture.map(|_| "normalTexture"),
            self.occlusion_texture.map(|_| "occlusionTexture"),
            self.emissive_texture.map(|_| "emissiveTexture"),
            self.pbr_metallic_roughness.metallic_roughness_texture.map(|_| "metallicRoughnessTexture"),
        ];
        textures.into_iter().flatten()
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct MetallicRoughness {
    pub(crate) base_color_factor: Option<[f32; 4]>,
    pub(crate) base_color_texture: Option<TextureInfo>,
    metallic_roughness_texture: Option<IgnoredAny>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum AlphaMode {
    Mask,
    Blend,
    #[default]
    #[serde(other)]
    Opaque,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct TextureInfo {
    pub(crate) index: Index<Texture>,
    #[serde(default)]
    pub(crate) tex_coord: Whole,
    #[serde(default)]
    pub(crate) extensions: TextureExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct TextureExtensions {
    #[serde(rename = "KHR_texture_transform")]
    pub(crate) transform: TextureTransform,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct TextureTransform {
    pub(crate) offset: [f32; 2],
    pub(crate) rotation: f32,
    pub(crate) scale: Option<[f32; 2]>,
    pub(crate) tex_coord: Option<Whole>,
}

#[derive(Deserialize)]
pub(crate) struct Texture {
    pub(crate) source: Option<Index<Image>>,
    pub(crate) sampler: Option<Index<TextureSampler>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Image {
    pub(crate) uri: Option<String>,
    pub(crate) buffer_view: Option<Index<BufferView>>,
}

/// OpenGL's codes, or zero for those left out.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct TextureSampler {
    pub(crate) mag_filter: Whole,
    pub(crate) wrap_s: Whole,
    pub(crate) wrap_t: Whole,
}

impl TextureSampler {
    pub(crate) const NEAREST: u32 = 9728;
    pub(crate) const LINEAR: u32 = 9729;
    pub(crate) const REPEAT: u32 = 10497;
    pub(crate) const CLAMP: u32 = 33071;
    pub(crate) const MIRROR: u32 = 33648;
}
