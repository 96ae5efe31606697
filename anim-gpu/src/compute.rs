use anim_graph::{DeformedVertex, SkinningMethod};

use crate::error::check_limit;
use crate::plumbing::{READABLE, WRITABLE, dispatch, layout};
use crate::{GpuContext, GpuError, GpuPart, Groups, History, Piece};

const LABEL: &str = "anim skinning";
const GROUPS: Groups = Groups { palettes: 0, mesh: 1 };
const OWN_GROUP: u32 = 2;

/// Morphs and skins into a vertex buffer, so that shadow passes and ray tracing can use the vertices again.
#[derive(Clone, Debug)]
pub struct ComputeSkinner {
    gpu: GpuContext,
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::ComputePipeline,
}

impl ComputeSkinner {
    /// The [`DeformedVertex`] that it writes, as position, normal and tangent at locations 0 to 2.
    pub const VERTEX_LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<DeformedVertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4],
    };

    /// Fails on a device that has no compute shaders, or too few storage buffers.
    pub fn new(gpu: &GpuContext, method: SkinningMethod) -> Result<Self, GpuError> {
        let limits = gpu.device().limits();
        let stores = if gpu.uses_textures() { 0 } else { 2 + u64::from(gpu.options().history == History::Kept) };
        for (needed, limit, unit) in [
            (64, limits.max_compute_invocations_per_workgroup, "compute threads in a workgroup"),
            (stores + 2, limits.max_storage_buffers_per_shader_stage, "storage buffers in a shader"),
        ] {
            check_limit(needed, limit.into(), unit, || "compute skinning".into())?;
        }
        let function = match method {
            SkinningMethod::Linear => "anim_mesh_skin",
            SkinningMethod::DualQuaternion => "anim_mesh_skin_dual",
        };
        let source = gpu.wgsl(GROUPS)
            + &format!(
                "fn skin(palette: AnimPalette, vertex: u32) -> AnimVertex {{ return {function}(palette, vertex); }}"
            )
            + include_str!("wgsl/dispatch.wgsl")
            + include_str!("wgsl/compute.wgsl");
        gpu.guard(|| {
            let layout = layout(gpu.device(), LABEL, wgpu::ShaderStages::COMPUTE, &[READABLE, WRITABLE]);
            let pipeline =
                gpu.compute_pipeline(LABEL, source, &[gpu.palette_layout(), gpu.mesh_layout(), &layout].map(Some));
            Ok(Self { gpu: gpu.clone(), layout, pipeline })
        })
    }

    /// The size of the vertices of `part` for this many characters.
    pub fn output_bytes(part: &GpuPart, characters: usize) -> u64 {
        (u64::from(part.vertex_count()) * Self::VERTEX_LAYOUT.array_stride).saturating_mul(characters as u64)
    }

    /// Records a dispatch that writes the vertices of `part` in model space, for each of `indices` in turn.
    ///
    /// `output` is the engine's own, with [`wgpu::BufferUsages::STORAGE`] and whatever other uses it needs. It
    /// starts at a multiple of the device's `min_storage_buffer_offset_alignment`.
    pub fn skin(
        &self,
        pass: &mut wgpu::ComputePass<'_>,
        piece: &Piece,
        part: &GpuPart,
        indices: &[u32],
        output: wgpu::BufferSlice<'_>,
    ) -> Result<(), GpuError> {
        self.gpu.check_same(&piece.gpu)?;
        part.check(piece)?;
        if let Some(&index) = indices.iter().find(|index| !piece.indices().contains(index)) {
            return Err(GpuError::ForeignIndex { index, indices: piece.indices() });
        }
        let needed = Self::output_bytes(part, indices.len());
        self.check_output(needed, output)?;
        let Some(size) = wgpu::BufferSize::new(needed) else { return Ok(()) };
        let output = wgpu::BufferBinding { buffer: output.buffer(), offset: output.offset(), size: Some(size) };
        let own = self.gpu.guard(|| {
            // A buffer of its own, since several of these may be recorded before any is submitted.
            let list = self.gpu.buffer("anim indices", wgpu::BufferUsages::STORAGE, indices);
            Ok(self.gpu.bind_group(&self.layout, [list.as_entire_binding(), wgpu::BindingResource::Buffer(output)]))
        });
        let own = own.map_err(|error| match error {
            GpuError::DeviceLost { cause } => GpuError::OutputUnusable { cause },
            other => other,
        })?;
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(GROUPS.palettes, piece.bind_group(), &[]);
        pass.set_bind_group(GROUPS.mesh, part.bind_group(), &[]);
        pass.set_bind_group(OWN_GROUP, &own, &[]);
        dispatch(pass, part.vertex_count() * indices.len() as u32);
        Ok(())
    }

    fn check_output(&self, needed: u64, output: wgpu::BufferSlice<'_>) -> Result<(), GpuError> {
        let limits = self.gpu.device().limits();
        let (offset, alignment) = (output.offset(), limits.min_storage_buffer_offset_alignment);
        let limit = limits.max_storage_buffer_binding_size.min(u32::MAX.into());
        check_limit(needed, limit, "bytes in one binding", || "skinning this many characters in one call".into())?;
        if needed > output.size() {
            Err(GpuError::OutputTooSmall { needed, available: output.size() })
        } else if !offset.is_multiple_of(alignment.into()) {
            Err(GpuError::OutputMisaligned { offset, alignment })
        } else if !output.buffer().usage().contains(wgpu::BufferUsages::STORAGE) {
            Err(GpuError::OutputNotStorage)
        } else {
            Ok(())
        }
    }
}
