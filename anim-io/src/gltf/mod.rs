//! glTF 2.0 and GLB. `docs/gltf.md` describes how a file maps onto a model.

mod accessor;
mod animation;
mod buffers;
mod container;
mod curves;
#[cfg(feature = "draco")]
mod draco;
mod export;
mod extensions;
mod facets;
mod materials;
#[cfg(feature = "meshopt")]
mod meshopt;
mod morph;
mod parts;
mod primitive;
mod rig;
mod scene;
mod schema;
mod skins;

use accessor::Accessors;
use anim_core::{Coordinates, RawModel};
use buffers::Buffers;
pub(crate) use container::recognizes;
pub(crate) use export::write;
use rig::Rig;
use scene::Scene;
use schema::Document;

use crate::budget::Budget;
use crate::error::Result;
use crate::files::LinkedFiles;

/// What every stage of reading one file needs.
struct Reader<'a> {
    document: &'a Document,
    accessors: Accessors<'a>,
    budget: &'a Budget,
    warnings: Vec<String>,
}

pub(crate) fn read(bytes: &[u8], files: &LinkedFiles<'_>, budget: &Budget) -> Result<RawModel> {
    let (json, binary_chunk) = container::open(bytes)?;
    let document = container::parse(json)?;
    extensions::check_required(&document)?;
    let accessors = Accessors::new(&document, Buffers::new(&document, binary_chunk, files), budget);
    let reader = Reader { document: &document, accessors, budget, warnings: Vec::new() };
    read_model(reader, json, files).map_err(|error| error.among_links(buffers::links(&document)))
}

fn read_model(mut reader: Reader<'_>, json: &str, files: &LinkedFiles<'_>) -> Result<RawModel> {
    let scene = Scene::select(reader.document)?;
    let rig = Rig::read(&mut reader, &scene, json)?;
    let mut skins = skins::read(&reader, &scene, &rig)?;
    let (parts, rigid_skin) = parts::read(&mut reader, &scene, &rig)?;
    skins.extend(rigid_skin);
    let clips = animation::read(&mut reader, &rig)?;
    reader.warnings.extend(extensions::unread(reader.document, files.wants_images));
    let coordinates = Coordinates::METRES_Y_UP;
    Ok(RawModel { skeleton: rig.skeleton, skins, parts, clips, coordinates, warnings: reader.warnings })
}
