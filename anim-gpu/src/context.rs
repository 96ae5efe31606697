use std::pin::pin;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll, Waker};

use crate::evaluate::Shader;
use crate::plumbing::{READABLE, UNIFORM, layout};
use crate::scatter::Scatter;
use crate::store::Medium;
use crate::{GpuError, GpuOptions, History, Memory};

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
    options: GpuOptions,
    medium: Medium,
    palette_layout: wgpu::BindGroupLayout,
    mesh_layout: wgpu::BindGroupLayout,
    scatter: OnceLock<Scatter>,
    evaluation_shader: OnceLock<Option<Shader>>,
}

impl GpuContext {
    /// A context on `device` and its `queue`.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, options: GpuOptions) -> Self {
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
    pub fn options(&self) -> GpuOptions {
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
