use std::collections::BTreeMap;
use std::sync::Arc;

use crate::skeleton::depths;
use crate::stored::{Allowance, Reader, Result, Stored, Writer, ensure, refuse};
use crate::{
    Bounds, Clip, ClipSet, EncodedImage, Joint, JointMatrix, Material, Mesh, Model, Part, Skeleton, Skin, Texture,
    Tolerance,
};

impl Model {
    /// The most steps that decoding takes, beyond one for each byte. A step is a joint that a skin reaches, or 16
    /// joints for 1/120 s of a clip with root motion.
    pub const STORED_WORK_LIMIT: usize = 4_000_000;
}

/// Appends `model` to `bytes`, baked as it is. This is the body of an `.anim` file, which `anim-io` gives a
/// version and a checksum. It must come to less than 4 GiB.
pub fn encode_model(model: &Model, bytes: &mut Vec<u8>) {
    let Model { skeleton, skins, parts, clips, coordinates, warnings, rest_bounds, tolerance } = model;
    let meshes = Table::new(parts.iter().map(|part| &part.mesh));
    let images = Table::new(parts.iter().filter_map(|part| Some(&part.material.base_color_texture.as_ref()?.image)));
    let out = &mut Writer(bytes);
    skeleton.write(out);
    out.put(coordinates).put(warnings).put(rest_bounds);
    tolerance.write(out);
    out.each(skins.iter(), |skin, out| skin.write(out));
    out.each(meshes.items.iter(), |mesh, out| mesh.write(out));
    out.each(images.items.iter(), |image, out| image.write(out));
    out.each(parts.iter(), |part, out| write_part(part, &meshes, &images, out));
    out.each(clips.clips().iter(), |clip, out| clip.write(out));
}

/// The model that [`encode_model`] wrote, in this release or an earlier one, with the same bits.
///
/// Any bytes at all give an error or a model that is safe to play.
pub fn decode_model(bytes: &[u8]) -> Result<Model> {
    let work = &mut Allowance(Model::STORED_WORK_LIMIT + bytes.len());
    Reader(bytes).all(|input| {
        let skeleton = input.field("skeleton", Skeleton::read)?;
        let (coordinates, warnings) = (input.get("coordinates")?, input.get("warnings")?);
        let rest_bounds: Bounds = input.get("rest_bounds")?;
        let has_size = rest_bounds.diagonal().is_finite() && rest_bounds.center().is_finite();
        let is_placed = skeleton.model_matrices(skeleton.rest()).iter().all(JointMatrix::is_finite);
        ensure(is_placed && (has_size || rest_bounds == Bounds::EMPTY), "the model's size at rest is not finite")?;
        let tolerance = input.field("tolerance", |input| Tolerance::read(input, &skeleton))?;
        let skins = input.field("skins", |input| read_skins(input, &skeleton, work))?;
        let meshes = input.field("meshes", |input| input.each(Mesh::read))?;
        let images = input.field("images", |input| input.each(|input| EncodedImage::read(input).map(Arc::new)))?;
        let parts = input.field("parts", |input| input.each(|input| read_part(input, &skins, &meshes, &images)))?;
        let clips = input.field("clips", |input| input.each(|input| Clip::read(input, &tolerance, work)))?;
        let clips = ClipSet::new(&skeleton, clips).map_err(refuse)?;
        Ok(Model { skeleton, skins, parts, clips, coordinates, warnings, rest_bounds, tolerance })
    })
}

/// What several parts can share, each once.
struct Table<'a, T> {
    items: Vec<&'a T>,
    places: BTreeMap<*const T, usize>,
}

impl<'a, T> Table<'a, T> {
    fn new(uses: impl Iterator<Item = &'a Arc<T>>) -> Self {
        let (mut items, mut places) = (Vec::new(), BTreeMap::new());
        for item in uses {
            places.entry(Arc::as_ptr(item)).or_insert_with(|| {
                items.push(&**item);
                items.len() - 1
            });
        }
        Self { items, places }
    }

    fn place(&self, item: &Arc<T>) -> &usize {
        &self.places[&Arc::as_ptr(item)]
    }
}

fn read_shared<T>(input: &mut Reader<'_>, field: &str, table: &[Arc<T>]) -> Result<(usize, Arc<T>)> {
    input.field(field, |input| {
        let index = usize::read(input)?;
        Ok((index, table.get(index).ok_or_else(|| refuse(format_args!("there is no {field} {index}")))?.clone()))
    })
}

/// A skin of one joint can have thousands of ancestors, so their number is not bounded by the bytes.
fn read_skins(input: &mut Reader<'_>, skeleton: &Arc<Skeleton>, work: &mut Allowance) -> Result<Vec<Arc<Skin>>> {
    let depths = depths(skeleton);
    let mut afford = |joints: &[Joint]| {
        let reached =
            joints.iter().map(|joint| depths[joint.index()] + 1).fold(0, usize::saturating_add).min(depths.len());
        work.spend(reached)
    };
    input.each(|input| Skin::read(input, skeleton, &mut afford))
}

fn write_part(part: &Part, meshes: &Table<'_, Mesh>, images: &Table<'_, EncodedImage>, out: &mut Writer<'_>) {
    let Part { node, surface, mesh, skin, first_slot, first_morph, material } = part;
    let Material { base_color, base_color_texture, alpha_mode, sides } = material;
    out.record(|out| {
        out.put(node).put(surface).put(meshes.place(mesh)).put(skin).put(first_slot).put(first_morph);
        out.put(base_color).put(alpha_mode).put(sides).put(&base_color_texture.is_some());
        if let Some(Texture { image, uv_set, transform, wrap, filter }) = base_color_texture {
            out.record(|out| out.put(images.place(image)).put(uv_set).put(transform).put(wrap).put(filter));
        }
        out
    });
}

fn read_part(
    input: &mut Reader<'_>,
    skins: &[Arc<Skin>],
    meshes: &[Arc<Mesh>],
    images: &[Arc<EncodedImage>],
) -> Result<Part> {
    let read_texture = |input: &mut Reader<'_>| {
        let ((_, image), uv_set) = (read_shared(input, "image", images)?, input.get("uv_set")?);
        ensure(uv_set < 2, "a mesh has only two sets of texture coordinates")?;
        Ok(Texture {
            image,
            uv_set,
            transform: input.get("transform")?,
            wrap: input.get("wrap")?,
            filter: input.get("filter")?,
        })
    };
    input.record(|input| {
        let (node, surface) = (input.get("node")?, input.get("surface")?);
        let ((_, mesh), (skin, worn)) = (read_shared(input, "mesh", meshes)?, read_shared(input, "skin", skins)?);
        let (first_slot, first_morph) = (input.get("first_slot")?, input.get("first_morph")?);
        let (base_color, alpha_mode, sides) = (input.get("base_color")?, input.get("alpha_mode")?, input.get("sides")?);
        let base_color_texture =
            input.field("texture", |input| bool::read(input)?.then(|| input.record(read_texture)).transpose())?;
        let material = Material { base_color, base_color_texture, alpha_mode, sides };
        let part = Part { node, surface, mesh, skin, first_slot, first_morph, material };
        part.check_against(&worn).map_err(refuse).map(|()| part)
    })
}
