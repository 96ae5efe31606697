//! The few ways in which the renderer's pipelines and bind groups differ.

use bytemuck::Pod;
use wgpu::util::DeviceExt;

use super::canvas::{COLOR, DEPTH, SAMPLES};

/// What a pipeline draws on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Output {
    Shadow,
    Opaque,
    /// Over what is there, and leaving its depth.
    Blended,
}

/// One of the shaders, with its bind groups and instances.
pub(super) struct Program {
    device: wgpu::Device,
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    instances: Option<wgpu::VertexBufferLayout<'static>>,
}

impl Program {
    /// `source` follows `scene.wgsl`, and has the entry point `vertex`.
    pub(super) fn new(
        device: &wgpu::Device,
        source: &str,
        groups: &[&wgpu::BindGroupLayout],
        instances: Option<wgpu::VertexBufferLayout<'static>>,
    ) -> Self {
        let source = wgpu::ShaderSource::Wgsl([include_str!("wgsl/scene.wgsl"), source].concat().into());
        let bind_group_layouts = &groups.iter().copied().map(Some).collect::<Vec<_>>();
        Self {
            device: device.clone(),
            module: device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            layout: device
                .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() }),
            instances,
        }
    }

    pub(super) fn pipeline(
        &self,
        output: Output,
        fragment: Option<&str>,
        cull_mode: Option<wgpu::Face>,
    ) -> wgpu::RenderPipeline {
        let blend = (output == Output::Blended).then_some(wgpu::BlendState::ALPHA_BLENDING);
        let color = [Some(wgpu::ColorTargetState { format: COLOR, blend, write_mask: wgpu::ColorWrites::ALL })];
        let (targets, count, bias) = match output {
            Output::Shadow => (&[][..], 1, wgpu::DepthBiasState { constant: 2, slope_scale: 1.0, clamp: 0.0 }),
            Output::Opaque | Output::Blended => (&color[..], SAMPLES, Default::default()),
        };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: fragment,
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: &self.instances.iter().cloned().map(Some).collect::<Vec<_>>(),
            },
            primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(output != Output::Blended),
                depth_compare: Some(wgpu::CompareFunction::LessEqual),
                stencil: Default::default(),
                bias,
            }),
            multisample: wgpu::MultisampleState { count, ..Default::default() },
            fragment: fragment.map(|name| wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(name),
                compilation_options: Default::default(),
                targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// A bind group layout of a uniform, a texture and a sampler, which both the view and a material are.
pub(super) struct Bindings {
    device: wgpu::Device,
    pub(super) layout: wgpu::BindGroupLayout,
}

impl Bindings {
    pub(super) fn new(
        device: &wgpu::Device,
        sample_type: wgpu::TextureSampleType,
        sampler: wgpu::SamplerBindingType,
    ) -> Self {
        use wgpu::{BindingType, ShaderStages};
        let (ty, view_dimension) = (wgpu::BufferBindingType::Uniform, wgpu::TextureViewDimension::D2);
        let entry = |binding, visibility, ty| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let uniform = BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let entries = &[
            entry(0, ShaderStages::VERTEX_FRAGMENT, uniform),
            entry(1, ShaderStages::FRAGMENT, BindingType::Texture { sample_type, view_dimension, multisampled: false }),
            entry(2, ShaderStages::FRAGMENT, BindingType::Sampler(sampler)),
        ];
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        Self { device: device.clone(), layout }
    }

    pub(super) fn group(
        &self,
        uniform: impl Pod,
        texture: &wgpu::TextureView,
        sampler: &wgpu::Sampler,
    ) -> wgpu::BindGroup {
        let uniform = buffer(&self.device, wgpu::BufferUsages::UNIFORM, &[uniform]);
        let entry = |binding, resource| wgpu::BindGroupEntry { binding, resource };
        let entries = &[
            entry(0, uniform.as_entire_binding()),
            entry(1, wgpu::BindingResource::TextureView(texture)),
            entry(2, wgpu::BindingResource::Sampler(sampler)),
        ];
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &self.layout, entries })
    }
}

pub(super) fn buffer(device: &wgpu::Device, usage: wgpu::BufferUsages, values: &[impl Pod]) -> wgpu::Buffer {
    let contents = bytemuck::cast_slice(values);
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
}
