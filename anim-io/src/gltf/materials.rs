//! Base colours and their textures. A model can move without its textures, so a bad one is only a warning.

use std::collections::HashMap;
use std::sync::Arc;

use anim_core::{AlphaMode, EncodedImage, Filter, Material, Sides, Texture, Wrap};
use glam::{Affine2, Vec2, Vec4};

use super::Reader;
use super::schema::{self, Image, Index, TextureInfo, TextureSampler, Whole};
use crate::error::{Locate, Result, invalid, unsupported};

/// The materials and images read so far, by index, so that each is read once and warned of once.
#[derive(Default)]
pub(super) struct Materials {
    materials: HashMap<usize, Material>,
    images: HashMap<usize, Option<Arc<EncodedImage>>>,
}

impl Materials {
    pub(super) fn read(&mut self, reader: &mut Reader<'_>, index: Option<Index<schema::Material>>) -> Result<Material> {
        let Some(index) = index else { return Ok(Material::default()) };
        if let Some(material) = self.materials.get(&index.get()) {
            return Ok(material.clone());
        }
        let source = index.find(&reader.document.materials)?;
        let base_color = source.pbr_metallic_roughness.base_color_factor.map_or(Vec4::ONE, Vec4::from);
        let info = source.pbr_metallic_roughness.base_color_texture.as_ref();
        let texture = info.filter(|_| reader.accessors.buffers.files.wants_images).and_then(|info| {
            let texture = self.texture(reader, info).via("pbrMetallicRoughness.baseColorTexture").at(index);
            or_warn(reader, texture)?
        });
        let material = Material {
            base_color,
            base_color_texture: texture,
            alpha_mode: match source.alpha_mode {
                schema::AlphaMode::Opaque => AlphaMode::Opaque,
                schema::AlphaMode::Mask => AlphaMode::Mask { cutoff: source.alpha_cutoff.unwrap_or(0.5) },
                schema::AlphaMode::Blend => AlphaMode::Blend,
            },
            sides: if source.double_sided { Sides::Both } else { Sides::Front },
        };
        Ok(self.materials.entry(index.get()).or_insert(material).clone())
    }

    /// `None` if its image is one that has been warned of.
    fn texture(&mut self, reader: &mut Reader<'_>, info: &TextureInfo) -> Result<Option<Texture>> {
        let document = reader.document;
        let texture = info.index.find(&document.textures)?;
        let sampler = texture.sampler.map(|sampler| sampler.find(&document.samplers)).transpose().at(info.index)?;
        let TextureSampler { mag_filter, wrap_s, wrap_t } = sampler.copied().unwrap_or_default();
        let (uv_set, transform) = placement(info)?;
        let source = texture.source.ok_or_else(|| unsupported("there is no PNG or JPEG `source`")).at(info.index)?;
        let image = self.images.entry(source.get()).or_insert_with(|| {
            let image = image(reader, source);
            or_warn(reader, image)
        });
        let filter = if mag_filter.0 == TextureSampler::NEAREST { Filter::Nearest } else { Filter::Linear };
        Ok(image.clone().map(|image| Texture { image, uv_set, transform, wrap: [wrap_s, wrap_t].map(wrap), filter }))
    }
}

fn or_warn<T>(reader: &mut Reader<'_>, result: Result<T>) -> Option<T> {
    result.map_err(|error| reader.warnings.push(format!("{error}; the texture is left out"))).ok()
}

/// The set of texture coordinates, and what moves them.
fn placement(info: &TextureInfo) -> Result<(usize, Affine2)> {
    let moved = &info.extensions.transform;
    let uv_set = moved.tex_coord.unwrap_or(info.tex_coord).get();
    if uv_set > 1 {
        return Err(unsupported(format!("it uses TEXCOORD_{uv_set}, and only sets 0 and 1 are read")));
    }
    // The angle is counter-clockwise as seen on the image, whose second axis points down.
    let scale = moved.scale.map_or(Vec2::ONE, Vec2::from);
    let (sin, cos) = libm::sincosf(-moved.rotation);
    let transform =
        Affine2::from_cols(Vec2::new(cos, sin) * scale.x, Vec2::new(-sin, cos) * scale.y, moved.offset.into());
    if transform.is_finite() { Ok((uv_set, transform)) } else { Err(invalid("its transform is not finite")) }
}

fn wrap(Whole(code): Whole) -> Wrap {
    match code {
        TextureSampler::CLAMP => Wrap::Clamp,
        TextureSampler::MIRROR => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}

fn image(reader: &Reader<'_>, index: Index<Image>) -> Result<Arc<EncodedImage>> {
    let (image, buffers) = (index.find(&reader.document.images)?, &reader.accessors.buffers);
    let linked;
    let bytes = match (&image.uri, image.buffer_view) {
        (Some(uri), _) => {
            linked = buffers.load(uri).at("uri").at(index)?;
            linked.as_slice()
        }
        (None, Some(view)) => buffers.view(view).via(index)?.bytes,
        (None, None) => return Err(invalid("the image has no `uri` and no `bufferView`")).at(index),
    };
    reader.budget.reserve(bytes.len(), 1).at(index)?;
    Ok(Arc::new(EncodedImage { name: index.to_string(), bytes: bytes.to_vec() }))
}
