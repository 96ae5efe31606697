use anim_core::{MorphDelta, MorphTarget, RawMesh};
use glam::Vec3;

use super::Reader;
use super::accessor::check_vertex_count;
use super::schema::{Attributes, Mesh, Primitive};
use crate::error::{Locate, Result};

type Field = fn(&mut MorphDelta) -> &mut Vec3;

/// How many weights a node with this mesh has.
pub(super) fn target_count(mesh: &Mesh) -> usize {
    mesh.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0)
}

/// The targets of `primitive`, whose attributes are in `mesh`, and then empty ones up to `count`.
pub(super) fn read(
    reader: &Reader<'_>,
    primitive: &Primitive,
    mesh: &RawMesh,
    count: usize,
) -> Result<Vec<MorphTarget>> {
    reader.budget.reserve(count, size_of::<MorphTarget>())?;
    let mut places = vec![None; if primitive.targets.is_empty() { 0 } else { mesh.positions.len() }];
    let mut targets = Vec::with_capacity(count);
    for (index, attributes) in primitive.targets.iter().enumerate() {
        let deltas = deltas(reader, attributes, mesh, &mut places).at(format_args!("targets[{index}]"))?;
        targets.push(MorphTarget { deltas });
    }
    targets.resize_with(count, MorphTarget::default);
    Ok(targets)
}

/// One for each vertex that changes. `places` is where each vertex is in the result, and starts and ends as `None`.
fn deltas(
    reader: &Reader<'_>,
    attributes: &Attributes,
    mesh: &RawMesh,
    places: &mut [Option<u32>],
) -> Result<Vec<MorphDelta>> {
    let fields: [(&str, usize, Field); 3] = [
        ("POSITION", mesh.positions.len(), |delta| &mut delta.position),
        ("NORMAL", mesh.normals.len(), |delta| &mut delta.normal),
        ("TANGENT", mesh.tangents.len(), |delta| &mut delta.tangent),
    ];
    let mut deltas = Vec::new();
    // A change to an attribute that the mesh lacks has nothing to add to.
    for (name, vertices, field) in fields.into_iter().filter(|&(_, vertices, _)| vertices > 0) {
        let Some(&index) = attributes.get(name) else { continue };
        let accessor = index.find(&reader.document.accessors).via(name)?;
        check_vertex_count(accessor.count.get(), vertices).at(index).via(name)?;
        let changes = reader.accessors.nonzero_vectors(index).via(name)?;
        reader.budget.reserve(changes.len(), size_of::<MorphDelta>())?;
        for (vertex, change) in changes {
            let place = *places[vertex as usize].get_or_insert_with(|| {
                deltas.push(MorphDelta { vertex, ..MorphDelta::default() });
                deltas.len() as u32 - 1
            });
            *field(&mut deltas[place as usize]) = change.into();
        }
    }
    deltas.iter().for_each(|delta| places[delta.vertex as usize] = None);
    deltas.shrink_to_fit();
    Ok(deltas)
}
