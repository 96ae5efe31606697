use std::pin::pin;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll, Waker};

use crate::GpuError;
use crate::evaluate::Shader;
use crate::scatter::Scatter;
use crate::store::Medium;

/// Whether last frame's palettes and curves are kept, for motion vectors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum History {
    /// They are not, and the WGSL has no `anim_previous`.
    #[default]
    Off,
    /// They are, for twice the GPU memory and one more copy on the GPU in each frame.
    Kept,
}

/// Where shaders read palettes and meshes from. The WGSL's functions are the same either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Memory {
    /// Storage buffers if the device's vertex shaders can read those and it has compute shaders, and otherwise textures.
    #[default]
    Automatic,
    /// Textures, which leave every storage buffer binding to the engine.
    Textures,
}

/// Where [`Palettes`](crate::Palettes) has a crowd's poses worked out. Time, events, root motion and joint queries are
/// the CPU's either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Evaluation {
    /// On the crowd's threads, and each palette is uploaded. The bits are the same on every device.
    #[default]
    Cpu,
    /// In a compute shader, and only each plan is uploaded. A character whose plan the shader cannot run takes the
    /// CPU path by itself, and counts among the [`fallbacks`](crate::Report::fallbacks).
    Gpu,
}

/// The settings of a [`GpuContext`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Whether the CPU or the GPU evaluates crowds.
    pub evaluation: Evaluation,
    /// Whether there are motion vectors.
    pub history: History,
    /// Storage buffers or textures.
    pub memory: Memory,
    /// How many joints [`BufferSize::Default`](crate::BufferSize::Default) has room for. With none, it fits the skin.
    #[doc(alias = "setDefaultBufferSize")]
    pub default_buffer_size: Option<usize>,
}

/// The bind group numbers that an engine gives to this crate in one of its pipelines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Groups {
    /// For a [`Piece`](crate::Piece).
    pub palettes: u32,
    /// For a [`GpuPart`](crate::GpuPart).
    pub mesh: u32,
}

/// The engine's device and queue, with the bind group layouts and the WGSL that suit them. A clone is the same context.
///
/// After a lost device, make a new context and everything that came from the old one. Crowds carry on as they were.
#[derive(Clone, Debug)]
pub struct GpuContext(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    device: wgpu::Device,
    queue: wgpu::Queue,
    options: Options,
    medium: Medium,
    palette_layout: wgpu::BindGroupLayout,
    mesh_layout: wgpu::BindGroupLayout,
    scatter: OnceLock<Scatter>,
    evaluation_shader: OnceLock<Option<Shader>>,
}

impl GpuContext {
    /// A context on `device` and its `queue`.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, options: Options) -> Self {
        let limits = device.limits();
        let memory = if reads_storage(device) { options.memory } else { Memory::Textures };
        let medium = Medium::choose(&limits, memory);
        let mut stages = wgpu::ShaderStages::VERTEX_FRAGMENT;
        stages.set(wgpu::ShaderStages::COMPUTE, limits.max_compute_workgroups_per_dimension > 0);
        let stores = vec![medium.binding_type(); if options.history == History::Kept { 2 } else { 1 }];
        Self(Arc::new(Shared {
            device: device.clone(),
            queue: queue.clone(),
            options,
            medium,
            palette_layout: layout(device, "anim palettes", stages, &stores),
            mesh_layout: layout(device, "anim mesh", stages, &[medium.binding_type(), UNIFORM]),
            scatter: OnceLock::new(),
            evaluation_shader: OnceLock::new(),
        }))
    }

    /// The engine's device.
    pub fn device(&self) -> &wgpu::Device {
        &self.0.device
    }

    /// The engine's queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.0.queue
    }

    /// What it was made with.
    pub fn options(&self) -> Options {
        self.0.options
    }

    /// Whether shaders read from textures, and not from storage buffers.
    pub fn uses_textures(&self) -> bool {
        matches!(self.0.medium, Medium::Texture { .. })
    }

    /// The layout of [`Piece::bind_group`](crate::Piece::bind_group).
    pub fn palette_layout(&self) -> &wgpu::BindGroupLayout {
        &self.0.palette_layout
    }

    /// The layout of [`GpuPart::bind_group`](crate::GpuPart::bind_group).
    pub fn mesh_layout(&self) -> &wgpu::BindGroupLayout {
        &self.0.mesh_layout
    }

    /// WGSL to put in front of the engine's own: palettes, curves, skinning and meshes. Its names all start with
    /// `anim_`, `Anim` or `ANIM_`.
    ///
    /// # Panics
    /// If the two groups are the same.
    pub fn wgsl(&self, groups: Groups) -> String {
        assert_ne!(groups.palettes, groups.mesh, "palettes and meshes each need a bind group of their own");
        self.palette_wgsl(groups.palettes)
            + &self.medium().reader("anim_mesh", groups.mesh, 0)
            + &format!("@group({}) @binding(1) var<uniform> anim_part: AnimPart;\n", groups.mesh)
            + include_str!("wgsl/mesh.wgsl")
    }

    /// The [`wgsl`](Self::wgsl) without its `anim_mesh_` functions, for an engine with vertex buffers of its own.
    pub fn palette_wgsl(&self, group: u32) -> String {
        let history = match self.options().history {
            History::Off => include_str!("wgsl/no_history.wgsl").into(),
            History::Kept => self.medium().reader("anim_past", group, 1) + include_str!("wgsl/history.wgsl"),
        };
        let body =
            [include_str!("wgsl/palette.wgsl"), include_str!("wgsl/linear.wgsl"), include_str!("wgsl/dual.wgsl")];
        self.medium().reader("anim_present", group, 0) + &history + &body.concat()
    }

    pub(crate) fn medium(&self) -> Medium {
        self.0.medium
    }

    pub(crate) fn scatter(&self) -> &Scatter {
        self.0.scatter.get_or_init(|| Scatter::new(self))
    }

    pub(crate) fn evaluation_shader(&self) -> Option<&Shader> {
        self.0.evaluation_shader.get_or_init(|| Shader::new(self)).as_ref()
    }

    pub(crate) fn check_same(&self, other: &Self) -> Result<(), GpuError> {
        if Arc::ptr_eq(&self.0, &other.0) { Ok(()) } else { Err(GpuError::ForeignContext) }
    }

    /// Runs `work`, and returns what wgpu would have panicked with.
    ///
    /// A device that is lost or out of memory hands out invalid resources, and using one is a validation error. Only
    /// a browser's WebGPU answers later than at once, and that never panics.
    pub(crate) fn guard<T>(&self, work: impl FnOnce() -> Result<T, GpuError>) -> Result<T, GpuError> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let [validation, memory, internal] =
            [Validation, OutOfMemory, Internal].map(|it| self.device().push_error_scope(it));
        let result = work();
        match [internal, memory, validation].map(caught).into_iter().flatten().next() {
            Some(error) => Err(GpuError::DeviceLost { cause: error.to_string() }),
            None => result,
        }
    }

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

/// The error of a scope, if that is known at once.
fn caught(scope: wgpu::ErrorScopeGuard) -> Option<wgpu::Error> {
    match pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(error) => error,
        Poll::Pending => None,
    }
}

/// Whether a vertex shader can read this frame's palettes, the last's and a mesh from storage buffers.
///
/// Some GL devices have those only in other stages. Their limits do not show it, and a device does not know its adapter.
fn reads_storage(device: &wgpu::Device) -> bool {
    let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
    layout(device, "anim storage test", wgpu::ShaderStages::VERTEX_FRAGMENT, &[READABLE; 3]);
    caught(scope).is_none()
}

pub(crate) const UNIFORM: wgpu::BindingType = buffer_type(wgpu::BufferBindingType::Uniform);
pub(crate) const READABLE: wgpu::BindingType = buffer_type(wgpu::BufferBindingType::Storage { read_only: true });
pub(crate) const WRITABLE: wgpu::BindingType = buffer_type(wgpu::BufferBindingType::Storage { read_only: false });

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

/// The size of a workgroup, as `dispatch.wgsl` has it.
const WORKGROUP: u32 = 64;

/// Starts at least `threads` threads, for `anim_thread` to number. A square of workgroups stays within the limit on
/// each dimension.
pub(crate) fn dispatch(pass: &mut wgpu::ComputePass<'_>, threads: u32) {
    let groups = threads.div_ceil(WORKGROUP);
    let width = groups.isqrt().max(1);
    pass.dispatch_workgroups(width, groups.div_ceil(width), 1);
}
