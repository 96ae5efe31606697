use anim_gpu::{GpuContext, GpuError};

use super::canvas::{self, DEPTH};
use super::figure::Stage;
use super::pipeline::{self, Bindings, Output, Program};
use super::{Bone, Canvas, Scene, Size};

/// What drawing takes, whatever the model and the size of the picture.
pub(crate) struct Renderer {
    pub(super) gpu: GpuContext,
    pub(super) views: Bindings,
    shadow_sampler: wgpu::Sampler,
    /// Bound while the real shadow map is being drawn on.
    no_shadow: wgpu::TextureView,
    backdrop: wgpu::RenderPipeline,
    bones: wgpu::RenderPipeline,
}

impl Renderer {
    pub(crate) fn new(gpu: &GpuContext) -> Self {
        let device = gpu.device();
        let views = Bindings::new(device, wgpu::TextureSampleType::Depth, wgpu::SamplerBindingType::Comparison);
        let program = |source, instances| Program::new(device, source, &[&views.layout], instances);
        let opaque = |program: Program| program.pipeline(Output::Opaque, Some("fragment"), None);
        let speck = Size { width: 1, height: 1 };
        Self {
            gpu: gpu.clone(),
            shadow_sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare: Some(wgpu::CompareFunction::LessEqual),
                ..Default::default()
            }),
            no_shadow: canvas::target(device, speck, DEPTH, 1, wgpu::TextureUsages::TEXTURE_BINDING),
            backdrop: opaque(program(include_str!("wgsl/backdrop.wgsl"), None)),
            bones: opaque(program(include_str!("wgsl/bones.wgsl"), Some(Bone::LAYOUT))),
            views,
        }
    }

    /// Records two passes: the shadows, and then the picture.
    pub(crate) fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene<'_>,
        canvas: &Canvas,
    ) -> Result<(), GpuError> {
        let (device, usage) = (self.gpu.device(), wgpu::BufferUsages::VERTEX);
        let [from_sun, from_camera] = scene.views(canvas.size.aspect(), canvas.shadow.texture().width());
        let troupe = scene.troupe.as_ref().filter(|troupe| !troupe.instances.is_empty());
        let troupe = troupe.map(|troupe| (troupe, pipeline::buffer(device, usage, troupe.instances)));
        let figures = |pass: &mut wgpu::RenderPass<'_>, stage| {
            troupe.iter().try_for_each(|(troupe, instances)| troupe.draw(pass, instances, stage))
        };

        let mut pass = begin(encoder, &[], &canvas.shadow, wgpu::StoreOp::Store);
        pass.set_bind_group(0, &self.views.group(from_sun, &self.no_shadow, &self.shadow_sampler), &[]);
        figures(&mut pass, Stage::Shadows)?;
        drop(pass);

        let color = wgpu::RenderPassColorAttachment {
            view: &canvas.samples,
            depth_slice: None,
            resolve_target: Some(&canvas.picture),
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Discard },
        };
        let mut pass = begin(encoder, &[Some(color)], &canvas.depth, wgpu::StoreOp::Discard);
        pass.set_bind_group(0, &self.views.group(from_camera, &canvas.shadow, &self.shadow_sampler), &[]);
        figures(&mut pass, Stage::Solid)?;
        pass.set_pipeline(&self.backdrop);
        pass.draw(0..3, 0..1);
        figures(&mut pass, Stage::Translucent)?;
        if !scene.bones.is_empty() {
            pass.set_pipeline(&self.bones);
            pass.set_vertex_buffer(0, pipeline::buffer(device, usage, scene.bones).slice(..));
            pass.draw(0..Bone::CORNERS, 0..scene.bones.len() as u32);
        }
        Ok(())
    }
}

fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color_attachments: &[Option<wgpu::RenderPassColorAttachment<'_>>],
    depth: &wgpu::TextureView,
    store: wgpu::StoreOp,
) -> wgpu::RenderPass<'a> {
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store });
    let depth = wgpu::RenderPassDepthStencilAttachment { view: depth, depth_ops, stencil_ops: None };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments,
        depth_stencil_attachment: Some(depth),
        ..Default::default()
    })
}
