//! Base colours and their textures, from the common profile. A model can move without them, so little here is an error.

use std::collections::HashMap;

use anim_core::{AlphaMode, Filter, Material, Sides, Texture, Wrap};
use glam::{Affine2, Vec3, Vec4};
use percent_encoding::percent_decode_str;

use super::xml::Element;
use crate::assembly::Images;
use crate::error::Result;

/// The `<instance_material>`s of an instance of a mesh, by their symbols.
pub(super) fn bound(instance: Element<'_>) -> HashMap<&str, Element<'_>> {
    let materials = instance.descendants("instance_material");
    materials.filter_map(|material| Some((material.attribute("symbol")?, material))).collect()
}

/// How an `<instance_material>` looks on a surface whose sets of texture coordinates have the numbers `uv_sets`.
pub(super) fn read(instance: Element<'_>, uv_sets: &[u32], images: &mut Images<'_>) -> Result<Material> {
    instance.reserve(1, size_of::<Material>())?;
    let omissions = instance.file.omissions;
    let target = instance.attribute("target").unwrap_or_default();
    let Some(shader) = Shader::find(instance, target) else {
        omissions.leave_out("materials that are missing or have no common profile", target);
        return Ok(Material::default());
    };
    let base = shader.element.child("diffuse").or_else(|| shader.element.child("emission"));
    let base_map = base.and_then(|base| shader.map(base.child("texture")?));
    let is_base = |other: &Map<'_>| base_map.as_ref().is_some_and(|base| base.image.key() == other.image.key());
    for other in shader.effect.descendants("texture").filter_map(|texture| shader.map(texture)) {
        if !is_base(&other) {
            omissions.leave_out("textures that are not a base colour", &path(other.image));
        }
    }
    let base_color_texture = base_map.as_ref().map(|map| map.texture(instance, uv_sets, images)).transpose()?.flatten();
    let holes = shader.element.path(&["transparent", "texture"]).and_then(|texture| shader.map(texture));
    let has_holes = base_color_texture.is_some() && holes.as_ref().is_some_and(is_base);

    let alpha = shader.alpha()?;
    let is_set = |flag: Element<'_>| matches!(flag.text().trim(), "1" | "true");
    Ok(Material {
        base_color: color(base)?.map_or(Vec3::ONE, Vec4::truncate).extend(alpha),
        base_color_texture,
        alpha_mode: if has_holes || alpha < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque },
        sides: if shader.effect.descendants("double_sided").any(is_set) { Sides::Both } else { Sides::Front },
    })
}

/// A `<phong>` or one of its like.
struct Shader<'a> {
    effect: Element<'a>,
    element: Element<'a>,
}

/// A `<texture>`, and what it refers to.
struct Map<'a> {
    texture: Element<'a>,
    sampler: Option<Element<'a>>,
    image: Element<'a>,
}

impl<'a> Shader<'a> {
    fn find(instance: Element<'a>, target: &str) -> Option<Self> {
        let url = instance.find(target, &["material"])?.child("instance_effect")?.attribute("url")?;
        let effect = instance.find(url, &["effect"])?;
        let mut shaders = effect.path(&["profile_COMMON", "technique"])?.elements();
        let element = shaders.find(|shader| matches!(shader.tag(), "phong" | "blinn" | "lambert" | "constant"))?;
        Some(Self { effect, element })
    }

    /// In 1.4 a sampler names a surface, which names the image. In 1.5 it names the image, as some textures do.
    fn map(&self, texture: Element<'a>) -> Option<Map<'a>> {
        texture.reserve(0, 0).ok()?;
        let param = |sid: &str| self.effect.descendants("newparam").find(|param| param.attribute("sid") == Some(sid));
        let name = texture.attribute("texture")?;
        let sampler = param(name).and_then(|param| param.child("sampler2D"));
        let id = match sampler.map(|sampler| (sampler.child("instance_image"), sampler.child("source"))) {
            Some((Some(instance), _)) => instance.attribute("url")?.into(),
            Some((_, source)) => param(source?.text().trim())?.path(&["surface", "init_from"])?.text(),
            None => name.into(),
        };
        Some(Map { texture, sampler, image: texture.find(&id, &["image"])? })
    }

    fn alpha(&self) -> Result<f32> {
        let Some(transparent) = self.element.child("transparent") else { return Ok(1.0) };
        let factor = self.element.path(&["transparency", "float"]).map(|float| float.finite_floats(1)).transpose()?;
        let Some(color) = color(Some(transparent))? else { return Ok(1.0) };
        let color = color * factor.map_or(1.0, |factor| factor[0] as f32);
        let luminance = color.truncate().dot(Vec3::new(0.212_671, 0.715_16, 0.072_169));
        let modes =
            [("A_ONE", color.w), ("A_ZERO", 1.0 - color.w), ("RGB_ONE", luminance), ("RGB_ZERO", 1.0 - luminance)];
        let alpha = transparent.keyword(transparent.attribute("opaque").unwrap_or("A_ONE"), &modes)?;
        // Exporters that have the sense of these backwards make every opaque surface invisible.
        Ok(if (1e-3..0.999).contains(&alpha) { alpha } else { 1.0 })
    }
}

impl Map<'_> {
    fn texture(&self, instance: Element<'_>, uv_sets: &[u32], images: &mut Images<'_>) -> Result<Option<Texture>> {
        let is_own = |input: &Element<'_>| input.attribute("semantic") == self.texture.attribute("texcoord");
        let set = instance.children("bind_vertex_input").find(is_own).map(|input| input.number::<u32>("input_set"));
        let set = set.transpose()?.flatten();
        let uv_set = uv_sets.iter().position(|&own| Some(own) == set).unwrap_or(0);
        if uv_set > 1 {
            instance.file.omissions.leave_out("textures on a third UV set", &path(self.image));
            return Ok(None);
        }
        let setting = |tag| Some(self.sampler?.child(tag)?.text().trim().to_ascii_uppercase());
        let wrap = ["wrap_s", "wrap_t"].map(|tag| match setting(tag).as_deref() {
            Some("MIRROR") => Wrap::Mirror,
            Some("CLAMP" | "BORDER") => Wrap::Clamp,
            _ => Wrap::Repeat,
        });
        let filter = if setting("magfilter").as_deref() == Some("NEAREST") { Filter::Nearest } else { Filter::Linear };
        let image = images.get(&path(self.image), &embedded(self.image)?);
        Ok(image.map(|image| Texture { image, uv_set, transform: Affine2::IDENTITY, wrap, filter }))
    }
}

/// The `<color>` in `parent`.
fn color(parent: Option<Element<'_>>) -> Result<Option<Vec4>> {
    let Some(element) = parent.and_then(|parent| parent.child("color")) else { return Ok(None) };
    let numbers: Vec<_> = element.floats()?.into_iter().map(|number| number as f32).chain([1.0]).collect();
    match numbers.first_chunk().copied().map(Vec4::from_array).filter(|color| color.is_finite()) {
        Some(color) => Ok(Some(color)),
        None => element.fail("a colour needs three or four finite numbers"),
    }
}

/// The path of an `<image>` or, if it has none, its name.
fn path(image: Element<'_>) -> String {
    let holder = image.path(&["init_from", "ref"]).or_else(|| image.child("init_from"));
    let uri = holder.map(Element::text).unwrap_or_default();
    let path = percent_decode_str(uri.trim().trim_start_matches("file://")).decode_utf8_lossy();
    if path.is_empty() { image.attribute("id").unwrap_or_default().into() } else { path.into() }
}

/// The bytes that an `<image>` holds as hexadecimal, if any.
fn embedded(image: Element<'_>) -> Result<Vec<u8>> {
    let Some(hex) = image.path(&["init_from", "hex"]).or_else(|| image.child("data")) else { return Ok(Vec::new()) };
    let text = hex.text();
    let digits = text.chars().filter(|digit| !digit.is_whitespace()).map(|digit| Some(digit.to_digit(16)? as u8));
    match digits.collect::<Option<Vec<_>>>() {
        Some(digits) => Ok(digits.as_chunks().0.iter().map(|[high, low]| high << 4 | low).collect()),
        None => hex.fail("the image is not hexadecimal"),
    }
}
