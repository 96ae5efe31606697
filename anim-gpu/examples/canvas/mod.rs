//! What an engine already has: a device, something to draw on, and pipelines. None of it knows of animation.

use std::error::Error;

const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
const SIZE: wgpu::Extent3d = wgpu::Extent3d { width: 1024, height: 512, depth_or_array_layers: 1 };

pub(crate) type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub(crate) struct Canvas {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    color: wgpu::TextureView,
    depth: wgpu::TextureView,
}

impl Canvas {
    pub(crate) fn new() -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let [color, depth] = [COLOR, DEPTH].map(|format| {
            let descriptor = wgpu::TextureDescriptor {
                label: None,
                size: SIZE,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
                view_formats: &[],
            };
            device.create_texture(&descriptor).create_view(&Default::default())
        });
        Ok(Self { device, queue, color, depth })
    }

    /// The pipeline for the vertex shader and the fragment shader in `source`.
    pub(crate) fn pipeline(
        &self,
        source: &str,
        bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
        buffers: &[Option<wgpu::VertexBufferLayout<'_>>],
    ) -> wgpu::RenderPipeline {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let module = &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
        let (entry_point, targets) = (None, &[Some(COLOR.into())]);
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&self.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState { module, entry_point, compilation_options: Default::default(), buffers },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point,
                compilation_options: Default::default(),
                targets,
            }),
            primitive: Default::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Less),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }

    /// Clears it, and submits what `draw` records.
    pub(crate) fn frame(&self, draw: impl FnOnce(&mut wgpu::RenderPass<'_>) -> Result<()>) -> Result<()> {
        let (sky, store) = (wgpu::Color { r: 0.35, g: 0.5, b: 0.7, a: 1.0 }, wgpu::StoreOp::Store);
        let (ops, depth_ops) = (
            wgpu::Operations { load: wgpu::LoadOp::Clear(sky), store },
            wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store },
        );
        let color = wgpu::RenderPassColorAttachment { view: &self.color, depth_slice: None, resolve_target: None, ops };
        let depth =
            wgpu::RenderPassDepthStencilAttachment { view: &self.depth, depth_ops: Some(depth_ops), stencil_ops: None };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            depth_stencil_attachment: Some(depth),
            ..Default::default()
        }))?;
        self.queue.submit([encoder.finish()]);
        Ok(())
    }

    /// Its picture as RGBA, from the top left.
    pub(crate) fn pixels(&self) -> Result<Vec<u8>> {
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(4 * SIZE.width * SIZE.height),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE.width), ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            self.color.texture().as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            SIZE,
        );
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., |_| {});
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(buffer.get_mapped_range(..)?.to_vec())
    }

    /// Saves the last frame as a PNG, at the path on the command line or else at `default_path`.
    #[allow(dead_code, reason = "the benchmark draws on a canvas too, and saves nothing")]
    pub(crate) fn save(&self, default_path: &str) -> Result<()> {
        let path = std::env::args().nth(1).unwrap_or(default_path.into());
        let mut png = png::Encoder::new(std::fs::File::create(&path)?, SIZE.width, SIZE.height);
        png.set_color(png::ColorType::Rgba);
        png.write_header()?.write_image_data(&self.pixels()?)?;
        println!("saved {path}");
        Ok(())
    }
}
