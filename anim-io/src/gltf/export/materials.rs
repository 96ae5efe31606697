//! From materials to matt ones, with their images inside the file.

use std::collections::HashMap;
use std::sync::Arc;

use anim_core::{AlphaMode, EncodedImage, Filter, Material, Sides, Texture, Wrap};
use glam::Affine2;
use serde_json::{Value, json};

use super::draft::{Draft, Usage};
use super::primitive::in_range;
use crate::gltf::schema::TextureSampler;

#[derive(Default)]
pub(super) struct Materials {
    /// The index of each image met so far, unless glTF cannot hold it.
    images: HashMap<*const EncodedImage, Option<usize>>,
}

impl Materials {
    /// Returns the material's index.
    pub(super) fn write(&mut self, draft: &mut Draft, material: &Material) -> usize {
        let mut surface = json!({"baseColorFactor": in_range(material.base_color).to_array(), "metallicFactor": 0});
        if let Some(texture) = material.base_color_texture.as_ref().and_then(|texture| self.texture(draft, texture)) {
            surface["baseColorTexture"] = texture;
        }
        let mut json = match material.alpha_mode {
            AlphaMode::Opaque => json!({}),
            AlphaMode::Mask { cutoff } => json!({"alphaMode": "MASK", "alphaCutoff": cutoff.clamp(0.0, f32::MAX)}),
            AlphaMode::Blend => json!({"alphaMode": "BLEND"}),
        };
        json["pbrMetallicRoughness"] = surface;
        json["doubleSided"] = (material.sides == Sides::Both).into();
        draft.share("materials", json)
    }

    fn texture(&mut self, draft: &mut Draft, texture: &Texture) -> Option<Value> {
        let Texture { image, uv_set, transform, wrap, filter } = texture;
        let source = (*self.images.entry(Arc::as_ptr(image)).or_insert_with(|| write_image(draft, image)))?;
        let [across, down] = wrap.map(|wrap| match wrap {
            Wrap::Repeat => TextureSampler::REPEAT,
            Wrap::Mirror => TextureSampler::MIRROR,
            Wrap::Clamp => TextureSampler::CLAMP,
        });
        let filter = if *filter == Filter::Nearest { TextureSampler::NEAREST } else { TextureSampler::LINEAR };
        let sampler = draft.share("samplers", json!({"magFilter": filter, "wrapS": across, "wrapT": down}));
        let index = draft.share("textures", json!({"source": source, "sampler": sampler}));
        let mut info = json!({"index": index, "texCoord": uv_set.min(&1)});
        if *transform != Affine2::IDENTITY {
            info["extensions"][draft.extension("KHR_texture_transform")] = placement(draft, texture);
        }
        Some(info)
    }
}

fn write_image(draft: &mut Draft, EncodedImage { name, bytes }: &EncodedImage) -> Option<usize> {
    let kind = match bytes[..] {
        [0x89, b'P', b'N', b'G', ..] => "image/png",
        [0xFF, 0xD8, 0xFF, ..] => "image/jpeg",
        _ => {
            draft.warn(format!("the texture `{name}` is left out, because it is not a PNG or a JPEG"));
            return None;
        }
    };
    let view = draft.view(Usage::Other, bytes);
    Some(draft.push("images", json!({"bufferView": view, "mimeType": kind})))
}

/// The transform as a scale, then a turn that is counter-clockwise on the image, then an offset.
fn placement(draft: &mut Draft, Texture { image, transform, .. }: &Texture) -> Value {
    let [across, down] = [transform.x_axis, transform.y_axis].map(|axis| axis.as_dvec2());
    let heading = across.try_normalize().unwrap_or_else(|| -down.normalize_or(glam::DVec2::Y).perp());
    if down.dot(heading).abs() > 1e-5 * down.length() {
        draft.warn(format!("the texture `{}` is sheared, and is written without that", image.name));
    }
    let (scale, angle) = ([across.length(), down.dot(heading.perp())], -libm::atan2(heading.y, heading.x));
    json!({"offset": transform.translation.to_array(), "rotation": angle, "scale": scale})
}
