//! Short ways to make wgpu's objects, and to share them between threads.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::GpuContext;

pub(crate) const UNIFORM: wgpu::BindingType = buffer_type(wgpu::BufferBindingType::Uniform);
pub(crate) const READABLE: wgpu::BindingType = buffer_type(wgpu::BufferBindingType::Storage { read_only: true });
pub(crate) const WRITABLE: wgpu::BindingType = buffer_type(wgpu::BufferBindingType::Storage { read_only: false });

/// The size of a workgroup, as `dispatch.wgsl` has it.
const WORKGROUP: u32 = 64;

impl GpuContext {
    pub(crate) fn encoder(&self) -> wgpu::CommandEncoder {
        self.device().create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("anim upload") })
    }

    /// A buffer that holds `words` by the next submission.
    pub(crate) fn buffer(&self, label: &str, usage: wgpu::BufferUsages, words: &[u32]) -> wgpu::Buffer {
        let buffer = self.device().create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: size_of_val(words) as u64,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        self.queue().write_buffer(&buffer, 0, bytemuck::cast_slice(words));
        buffer
    }

    /// A bind group with `resources` at bindings 0 and up.
    pub(crate) fn bind_group<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = (0..).zip(resources).map(entry).collect();
        self.device().create_bind_group(&wgpu::BindGroupDescriptor { label: Some("anim"), layout, entries: &entries })
    }

    pub(crate) fn module(&self, label: &str, source: String) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        self.device().create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
    }

    pub(crate) fn pipeline_layout(&self, groups: &[Option<&wgpu::BindGroupLayout>]) -> wgpu::PipelineLayout {
        self.device().create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: groups,
            ..Default::default()
        })
    }

    /// The pipeline for the one entry point of `source`.
    pub(crate) fn compute_pipeline(
        &self,
        label: &str,
        source: String,
        groups: &[Option<&wgpu::BindGroupLayout>],
    ) -> wgpu::ComputePipeline {
        self.device().create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(label),
            layout: Some(&self.pipeline_layout(groups)),
            module: &self.module(label, source),
            entry_point: None,
            // Ours write shared memory before they read it.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        })
    }
}

const fn buffer_type(ty: wgpu::BufferBindingType) -> wgpu::BindingType {
    wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

/// A layout with `types` at bindings 0 and up.
pub(crate) fn layout(
    device: &wgpu::Device,
    label: &str,
    visibility: wgpu::ShaderStages,
    types: &[wgpu::BindingType],
) -> wgpu::BindGroupLayout {
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
}

/// Starts at least `threads` threads, for `anim_thread` to number. A square of workgroups stays within the limit on
/// each dimension.
pub(crate) fn dispatch(pass: &mut wgpu::ComputePass<'_>, threads: u32) {
    let groups = threads.div_ceil(WORKGROUP);
    let width = groups.isqrt().max(1);
    pass.dispatch_workgroups(width, groups.div_ceil(width), 1);
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
