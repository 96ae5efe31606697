use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::Arc;

use anim_graph::{Mesh, Part, Skin};

use crate::error::check_limit;
use crate::store::Store;
use crate::{GpuContext, GpuError, Groups, Piece, mesh};

/// A mesh on the GPU, with all its influences and morph targets, and its place in a character's palettes.
///
/// A shader reads its vertices by `@builtin(vertex_index)`, so a pipeline needs no vertex buffers for it.
#[derive(Clone, Debug)]
pub struct GpuPart {
    pub(crate) gpu: GpuContext,
    skin_number: usize,
    skin: Arc<Skin>,
    vertex_count: u32,
    index_buffer: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
}

/// What the parts with one mesh share.
struct GpuMesh {
    store: Store,
    morph_table: u32,
    index_buffer: wgpu::Buffer,
}

impl GpuPart {
    /// Uploads each of `parts`, for characters whose skins are `skins` in that order. Equal meshes share their memory.
    pub fn upload(gpu: &GpuContext, parts: &[Part], skins: &[Arc<Skin>]) -> Result<Vec<Self>, GpuError> {
        let mut meshes = HashMap::new();
        let upload = |(number, part): (usize, &Part)| {
            let skin = skin_of(part, number, skins)?.clone();
            let mesh = match meshes.entry(part.mesh.id()) {
                Entry::Occupied(shared) => shared.into_mut(),
                Entry::Vacant(place) => place.insert(GpuMesh::new(gpu, &part.mesh, number)?),
            };
            let (vertices, morphs) = (part.mesh.positions().len(), part.morphs());
            // As `AnimPart` has them.
            let words =
                [part.skin, part.first_slot, morphs.start, morphs.len(), mesh.morph_table as usize, vertices, 0, 0];
            let uniform = gpu.buffer("anim part", wgpu::BufferUsages::UNIFORM, &words.map(|word| word as u32));
            Ok(Self {
                gpu: gpu.clone(),
                skin_number: part.skin,
                skin,
                vertex_count: vertices as u32,
                index_buffer: mesh.index_buffer.clone(),
                bind_group: gpu.bind_group(gpu.mesh_layout(), [mesh.store.binding(), uniform.as_entire_binding()]),
            })
        };
        gpu.guard(|| parts.iter().enumerate().map(upload).collect())
    }

    /// Its bind group, of [`GpuContext::mesh_layout`].
    pub fn bind_group(&self) -> &wgpu::BindGroup {
        &self.bind_group
    }

    /// The corners of its triangles, as [`wgpu::IndexFormat::Uint32`].
    pub fn index_buffer(&self) -> &wgpu::Buffer {
        &self.index_buffer
    }

    /// Three for each triangle.
    pub fn index_count(&self) -> u32 {
        (self.index_buffer.size() / size_of::<u32>() as u64) as u32
    }

    /// How many vertices it has.
    pub fn vertex_count(&self) -> u32 {
        self.vertex_count
    }

    /// Checks that the characters of `piece` have its skin, where it expects it.
    pub fn check(&self, piece: &Piece) -> Result<(), GpuError> {
        self.gpu.check_same(&piece.gpu)?;
        let (skin, count) = (self.skin_number, piece.skins().len());
        let found = piece.skins().get(skin).ok_or(GpuError::UnknownSkin { skin, count })?;
        if found.id() != self.skin.id() {
            return Err(GpuError::ForeignSkin {
                skin,
                expected: self.skin.joints().len(),
                found: found.joints().len(),
            });
        }
        Ok(())
    }

    /// [Checks](Self::check) it against `piece`, binds both, and draws `instances` with the pass's pipeline.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        groups: Groups,
        piece: &Piece,
        instances: Range<u32>,
    ) -> Result<(), GpuError> {
        self.check(piece)?;
        if self.index_count() > 0 {
            pass.set_bind_group(groups.palettes, piece.bind_group(), &[]);
            pass.set_bind_group(groups.mesh, &self.bind_group, &[]);
            pass.set_index_buffer(self.index_buffer.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..self.index_count(), 0, instances);
        }
        Ok(())
    }
}

/// The skin of part `number`, if it has all that the part uses.
fn skin_of<'a>(part: &Part, number: usize, skins: &'a [Arc<Skin>]) -> Result<&'a Arc<Skin>, GpuError> {
    let check = |kind, needed, available| {
        if needed <= available { Ok(()) } else { Err(GpuError::Shortfall { part: number, kind, needed, available }) }
    };
    check("skins", part.skin.saturating_add(1), skins.len())?;
    let skin = &skins[part.skin];
    check("joints in its skin", part.slots().end, skin.joints().len())?;
    check("curves for its morph targets", part.morphs().end, skin.skeleton().curves().len())?;
    Ok(skin)
}

impl GpuMesh {
    fn new(gpu: &GpuContext, mesh: &Mesh, part: usize) -> Result<Self, GpuError> {
        let corners = mesh.data().triangles.as_flattened();
        check_limit(size_of_val(corners) as u64, gpu.device().limits().max_buffer_size, "bytes in one buffer", || {
            format!("the mesh of part {part}, with {} triangles,", corners.len() / 3)
        })?;
        let mesh::Packed { texels, morph_table } = mesh::pack(gpu.medium(), mesh, part)?;
        let store = Store::new(gpu, "anim mesh", texels.len() as u32);
        store.write(gpu.queue(), &texels);
        Ok(Self { store, morph_table, index_buffer: gpu.buffer("anim triangles", wgpu::BufferUsages::INDEX, corners) })
    }
}
