//! How a mesh is laid out in a store. `mesh.wgsl` reads what this writes.
//!
//! | Texels | Holds |
//! |---|---|
//! | 5 for each vertex | position and u; normal and v; tangent; colour; second uv, and where its influences start and end |
//! | 2 for each four influences of a vertex | their slots, and their weights |
//! | ½ for each 32 vertices of each morph target | a bit for each vertex that it moves, and where their deltas start |
//! | 3 for each delta | of position, normal and tangent |

use anim_graph::glam::{Vec2, Vec4};
use anim_graph::{Influence, Mesh};

use crate::GpuError;
use crate::store::{Medium, Texel};

const VERTEX_TEXELS: usize = 5;
const BLOCK: usize = u32::BITS as usize;

/// A mesh as the texels of a store.
pub(crate) struct Packed {
    pub(crate) texels: Vec<Texel>,
    /// Where the morph targets' blocks start.
    pub(crate) morph_table: u32,
}

/// Fails before it allocates if a store cannot hold the mesh. `part` is for the message.
pub(crate) fn pack(medium: Medium, mesh: &Mesh, part: usize) -> Result<Packed, GpuError> {
    let (vertices, targets) = (mesh.positions().len(), &mesh.data().morph_targets);
    let morph_table = VERTEX_TEXELS * vertices + mesh.influences().map(|all| 2 * sets(all).len()).sum::<usize>();
    let table_texels = (targets.len() as u64 * vertices.div_ceil(BLOCK) as u64).div_ceil(2);
    let deltas: u64 = targets.iter().map(|target| target.deltas.len() as u64).sum();
    let len = medium.fit((morph_table as u64 + table_texels + 3 * deltas).max(1), || {
        format!("the mesh of part {part}, with {vertices} vertices and {} morph targets,", targets.len())
    })?;
    let mut texels = Vec::with_capacity(len as usize);
    push_vertices(mesh, &mut texels);
    for set in mesh.influences().flat_map(sets) {
        let set: [Influence; 4] = std::array::from_fn(|place| set.get(place).copied().unwrap_or_default());
        texels.extend([set.map(|it| it.slot), set.map(|it| it.weight.to_bits())]);
    }
    texels.resize(morph_table + table_texels as usize, [0; 4]);
    push_morphs(mesh, morph_table, &mut texels);
    texels.resize(len as usize, [0; 4]);
    Ok(Packed { texels, morph_table: morph_table as u32 })
}

/// The influences that have weight, four at a time.
fn sets(influences: &[Influence]) -> std::slice::Chunks<'_, Influence> {
    influences[..influences.partition_point(|influence| influence.weight > 0.0)].chunks(4)
}

fn bits(vector: Vec4) -> Texel {
    vector.to_array().map(f32::to_bits)
}

fn push_vertices(mesh: &Mesh, texels: &mut Vec<Texel>) {
    let data = mesh.data();
    let mut start = (VERTEX_TEXELS * data.positions.len()) as u32;
    for (vertex, influences) in mesh.influences().enumerate() {
        let [uv0, uv1] = data.uvs.each_ref().map(|uvs| uvs.get(vertex).copied().unwrap_or(Vec2::ZERO));
        let end = start + 2 * sets(influences).len() as u32;
        texels.extend::<[Texel; VERTEX_TEXELS]>([
            bits(data.positions[vertex].extend(uv0.x)),
            bits(data.normals[vertex].extend(uv0.y)),
            bits(data.tangents.get(vertex).copied().unwrap_or(Vec4::ZERO)),
            bits(data.colors.get(vertex).copied().unwrap_or(Vec4::ONE)),
            [uv1.x.to_bits(), uv1.y.to_bits(), start, end],
        ]);
        start = end;
    }
}

/// Appends the deltas, and fills in the table. A mesh keeps each target's deltas in order of vertex.
fn push_morphs(mesh: &Mesh, table: usize, texels: &mut Vec<Texel>) {
    let blocks = mesh.positions().len().div_ceil(BLOCK);
    for (number, target) in mesh.data().morph_targets.iter().enumerate() {
        for deltas in target.deltas.chunk_by(|a, b| a.vertex as usize / BLOCK == b.vertex as usize / BLOCK) {
            let block = number * blocks + deltas[0].vertex as usize / BLOCK;
            let moved = deltas.iter().fold(0, |moved, delta| moved | 1 << (delta.vertex as usize % BLOCK));
            let start = texels.len() as u32;
            texels[table + block / 2].as_chunks_mut().0[block % 2] = [moved, start];
            let vectors = deltas.iter().flat_map(|delta| [delta.position, delta.normal, delta.tangent]);
            texels.extend(vectors.map(|vector| bits(vector.extend(0.0))));
        }
    }
}
