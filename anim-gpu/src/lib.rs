//! Skinning on the GPU, for an engine that brings its own wgpu device, queue, pipelines and frame loop.
//!
//! A [`GpuContext`] gives the bind group layouts and the WGSL to put in front of the engine's shaders. Each frame,
//! [`Palettes::upload`] evaluates the characters of a crowd that changed straight into staging memory, and each
//! [`Piece`] of a batch is then one instanced draw for each [`GpuPart`]. [`ComputeSkinner`] skins into a vertex buffer
//! instead, and [`GpuSkinnedNode`] and [`GpuSkinController`] serve one character with no crowd. With
//! [`Evaluation::Gpu`], `upload` sends only each character's plan, and a compute shader evaluates it.
//!
//! This crate turns on none of wgpu's backends: the engine chooses those.
//!
//! ```
//! use anim_gpu::{GpuContext, GpuPart, Groups, GpuOptions, Palettes};
//! use anim_graph::{Crowd, Graph, InterpolatorController, SkinController};
//!
//! # let (device, queue) = wgpu::Device::noop(&Default::default());
//! let model = anim_graph::mannequin();
//! let mut graph = Graph::new();
//! let walk = graph.add(InterpolatorController::looping(model.clip("Walk")?))?;
//! graph.add(SkinController::new(walk, model.skin(0)?))?;
//! let mut crowd = Crowd::new();
//! crowd.spawn(graph);
//!
//! let gpu = GpuContext::new(&device, &queue, GpuOptions::default());
//! let source = gpu.wgsl(Groups { palettes: 0, mesh: 1 })
//!     + "@vertex fn main(@builtin(vertex_index) vertex: u32, @builtin(instance_index) index: u32)
//!            -> @builtin(position) vec4f {
//!        return vec4f(anim_mesh_skin(anim_mesh_palette(index), vertex).position, 1.0);
//!    }";
//! # device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(source.into()) });
//! let parts = GpuPart::upload(&gpu, model.parts(), model.skins())?;
//! let mut palettes = Palettes::new(&gpu);
//!
//! crowd.advance(1.0 / 60.0)?;
//! assert_eq!(palettes.upload(&mut crowd)?.characters, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! With the `rayon` feature, which is on by default, crowds are evaluated and uploaded on rayon's threads.

mod commands;
mod compute;
mod context;
mod error;
mod evaluate;
mod mesh;
mod options;
mod palettes;
mod part;
mod piece;
mod plumbing;
mod record;
mod scatter;
mod single;
mod staging;
mod store;

pub use wgpu;

pub use commands::UploadReport;
pub use compute::ComputeSkinner;
pub use context::{GpuContext, Groups};
pub use error::GpuError;
pub use options::{Evaluation, GpuOptions, History, Memory};
pub use palettes::Palettes;
pub use part::GpuPart;
pub use piece::Piece;
pub use single::{BufferSize, GpuSkinController, GpuSkinnedNode};

#[cfg(doctest)]
#[doc = include_str!("../../docs/gpu.md")]
#[doc = include_str!("../../docs/gpu-evaluation.md")]
mod manual {}
