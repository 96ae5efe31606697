//! Base colours and their textures, from whichever kind of shader ufbx recognises.

use std::collections::HashSet;

use anim_core::{AlphaMode, Filter, Material, Sides, Texture, Wrap};
use glam::{Affine2, Vec2, Vec3, Vec4};
use ufbx::{MaterialMap, Mesh, WrapMode};

use super::values::{matrix, vec4};
use crate::assembly::{Images, Omissions};

pub(super) struct Materials<'a> {
    images: Images<'a>,
    omissions: &'a Omissions,
    reported: HashSet<u32>,
}

impl<'a> Materials<'a> {
    pub(super) fn new(images: Images<'a>, omissions: &'a Omissions) -> Self {
        Self { images, omissions, reported: HashSet::new() }
    }

    /// How `source` looks on `mesh`, whose UV sets it names.
    pub(super) fn read(&mut self, source: &ufbx::Material, mesh: &Mesh) -> Material {
        let (pbr, base) = (&source.pbr, file_texture(&source.pbr.base_color));
        let is_base = |other: &ufbx::Texture| base.is_some_and(|base| path(base) == path(other));
        if self.reported.insert(source.element.typed_id) {
            let all = source.textures.iter().flat_map(|slot| &slot.texture.file_textures);
            let others = all.filter(|&other| !is_base(other));
            others.for_each(|other| self.omissions.leave_out("textures that are not a base colour", path(other)));
        }

        let value = |map: &MaterialMap| Some(vec4(map.value_vec4)).filter(|value| map.has_value && value.is_finite());
        let base_color_texture = base.and_then(|base| self.texture(base, mesh));
        // A texture takes the place of the colour, and does not tint it.
        let color = value(&pbr.base_color).filter(|_| base_color_texture.is_none()).map_or(Vec3::ONE, Vec4::truncate);
        let factor = value(&pbr.base_factor).map_or(1.0, |factor| factor.x);
        // Exporters disagree on what the transparency properties mean, but most also write this sum of them.
        let opacity = source.element.props.find_prop("Opacity").map(|opacity| vec4(opacity.value_vec4));
        let alpha = value(&pbr.opacity).or(opacity).map_or(1.0, |opacity| opacity.x);
        let alpha = if (0.0..1.0).contains(&alpha) { alpha } else { 1.0 };

        let alpha_maps = [&pbr.opacity, &source.fbx.transparency_color, &source.fbx.transparency_factor];
        let has_holes = base_color_texture.is_some() && alpha_maps.into_iter().filter_map(file_texture).any(is_base);
        Material {
            base_color: (color * factor).extend(if has_holes { 1.0 } else { alpha }),
            base_color_texture,
            alpha_mode: if has_holes || alpha < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque },
            sides: if source.features.double_sided.enabled { Sides::Both } else { Sides::Front },
        }
    }

    fn texture(&mut self, source: &ufbx::Texture, mesh: &Mesh) -> Option<Texture> {
        let uv_set = mesh.uv_sets.iter().position(|set| *set.name == *source.uv_set).unwrap_or(0);
        // FBX has V up, and a model has it down.
        let flip = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);
        let [[xx, xy, _, x], [yx, yy, _, y], _] = matrix(&source.uv_to_texture).0;
        let transform = flip * Affine2::from_cols_array(&[xx, yx, xy, yy, x, y]) * flip;
        if uv_set > 1 || !transform.is_finite() {
            self.omissions.leave_out("textures on a third UV set or with no usable transform", path(source));
            return None;
        }
        let wrap = |mode| if mode == WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat };
        let image = self.images.get(path(source), &source.content)?;
        Some(Texture {
            image,
            uv_set,
            transform,
            wrap: [source.wrap_u, source.wrap_v].map(wrap),
            filter: Filter::Linear,
        })
    }
}

/// The image of `map` or, if it has layers, the lowest.
fn file_texture(map: &MaterialMap) -> Option<&ufbx::Texture> {
    map.texture.as_deref().filter(|_| map.texture_enabled)?.file_textures.first().map(|texture| &**texture)
}

fn path(texture: &ufbx::Texture) -> &str {
    let names = [&texture.relative_filename, &texture.absolute_filename];
    names.into_iter().find(|name| !name.is_empty()).unwrap_or(&texture.element.name)
}
