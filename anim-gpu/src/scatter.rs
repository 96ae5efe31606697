//! Moves packed records to their places on the GPU, in one pass however many there are.

use crate::GpuContext;
use crate::plumbing::{UNIFORM, WRITABLE, dispatch, layout};
use crate::staging::with_headroom;
use crate::store::{FORMAT, Medium, Resource, Store};

#[derive(Debug)]
pub(crate) struct Scatter {
    layout: wgpu::BindGroupLayout,
    pipeline: Pipeline,
}

#[derive(Debug)]
enum Pipeline {
    Compute(wgpu::ComputePipeline),
    /// With no compute shaders, each texel is drawn as a point.
    Points(wgpu::RenderPipeline),
}

impl Scatter {
    pub(crate) fn new(gpu: &GpuContext) -> Self {
        const LABEL: &str = "anim scatter";
        let (device, medium) = (gpu.device(), gpu.medium());
        let source = medium.reader("inbox", 0, 0) + include_str!("wgsl/scatter.wgsl");
        if let Medium::Buffer { .. } = medium {
            let layout =
                layout(device, LABEL, wgpu::ShaderStages::COMPUTE, &[medium.binding_type(), UNIFORM, WRITABLE]);
            let source = source + include_str!("wgsl/dispatch.wgsl") + include_str!("wgsl/scatter_buffer.wgsl");
            return Self { pipeline: Pipeline::Compute(gpu.compute_pipeline(LABEL, source, &[Some(&layout)])), layout };
        }
        let layout = layout(device, LABEL, wgpu::ShaderStages::VERTEX, &[medium.binding_type(), UNIFORM]);
        let module = &gpu.module(LABEL, source + include_str!("wgsl/scatter_texture.wgsl"));
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(LABEL),
            layout: Some(&gpu.pipeline_layout(&[Some(&layout)])),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::PointList, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(FORMAT.into())],
            }),
            multiview_mask: None,
            cache: None,
        });
        Self { layout, pipeline: Pipeline::Points(pipeline) }
    }
}

/// Where packed records wait on the GPU to be scattered into one store.
#[derive(Debug)]
pub(crate) struct Inbox {
    pub(crate) packed: Store,
    job: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
}

impl Inbox {
    /// The one that is `kept`, or else a new one, with room for at least `texels` on their way to `target`.
    pub(crate) fn with_room<'a>(kept: &'a mut Option<Self>, gpu: &GpuContext, texels: u32, target: &Store) -> &'a Self {
        kept.take_if(|inbox| inbox.packed.len() < texels);
        kept.get_or_insert_with(|| Self::new(gpu, texels, target))
    }

    fn new(gpu: &GpuContext, texels: u32, target: &Store) -> Self {
        let packed = Store::new(gpu, "anim inbox", with_headroom(gpu, texels));
        let job = gpu.buffer("anim scatter", wgpu::BufferUsages::UNIFORM, &[0; 4]);
        let target = matches!(target.resource, Resource::Buffer(_)).then(|| target.binding());
        let resources = [packed.binding(), job.as_entire_binding()].into_iter().chain(target);
        Self { bind_group: gpu.bind_group(&gpu.scatter().layout, resources), packed, job }
    }

    /// Scatters its first `texels`, which are records of `stride` texels each. At most once for each submission.
    pub(crate) fn scatter(
        &self,
        gpu: &GpuContext,
        encoder: &mut wgpu::CommandEncoder,
        texels: u32,
        stride: u32,
        target: &Store,
    ) {
        let describe = |width, height| {
            gpu.queue().write_buffer(&self.job, 0, bytemuck::cast_slice(&[texels, stride, width, height]));
        };
        match (&gpu.scatter().pipeline, &target.resource) {
            (Pipeline::Compute(pipeline), _) => {
                describe(0, 0);
                let mut pass = encoder.begin_compute_pass(&Default::default());
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, &self.bind_group, &[]);
                dispatch(&mut pass, texels);
            }
            (Pipeline::Points(pipeline), Resource::Texture(view)) => {
                describe(view.texture().width(), view.texture().height());
                let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
                let attachment = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
                let descriptor =
                    wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
                let mut pass = encoder.begin_render_pass(&descriptor);
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, &self.bind_group, &[]);
                pass.draw(0..texels, 0..1);
            }
            (Pipeline::Points(_), Resource::Buffer(_)) => unreachable!("a context's stores are all of one medium"),
        }
    }
}
