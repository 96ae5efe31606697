//! Reads back what a shader makes of each vertex, and compares it with the CPU's.

use anim_gpu::{ComputeSkinner, GpuContext, GpuPart, Groups, Piece};
use anim_graph::{Bounds, DeformedVertex, SkinningMethod};
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, TextureUsages};

use crate::devices::wait;

pub(crate) const GROUPS: Groups = Groups { palettes: 3, mesh: 1 };
const WIDTH: u32 = 1024;

/// Draws three points for each vertex, which between them hold its ten numbers.
const POINTS: &str = "
struct Point { @builtin(position) at: vec4f, @location(0) @interpolate(flat, either) value: vec4u }
@vertex fn place(@builtin(vertex_index) number: u32, @location(0) instance: vec3u) -> Point {
    let vertex = probe(instance.x, number / 3u);
    var parts = array(vec4f(vertex.position, vertex.normal.x), vec4f(vertex.normal.yz, vertex.tangent.xy), vertex.tangent.zwzw);
    let texel = instance.y + number;
    let center = (vec2f(vec2u(texel % 1024u, texel / 1024u)) + 0.5) / vec2f(1024.0, f32(instance.z));
    return Point(vec4f(2.0 * center.x - 1.0, 1.0 - 2.0 * center.y, 0.0, 1.0), bitcast<vec4u>(parts[number % 3u]));
}
@fragment fn store(point: Point) -> @location(0) vec4u { return point.value; }";

/// A vertex shader whose results can be read.
pub(crate) struct Probe {
    gpu: GpuContext,
    pipeline: wgpu::RenderPipeline,
}

/// A frame that has been submitted.
pub(crate) struct InFlight {
    gpu: GpuContext,
    buffer: wgpu::Buffer,
    vertices: usize,
}

/// A whole shader. `body` returns an `AnimVertex`, given `palette` and `vertex`.
pub(crate) fn source(gpu: &GpuContext, body: &str) -> String {
    let probe =
        format!("fn probe(index: u32, vertex: u32) -> AnimVertex {{ let palette = anim_mesh_palette(index); {body} }}");
    gpu.wgsl(GROUPS) + &probe + POINTS
}

impl Probe {
    pub(crate) fn skinning(gpu: &GpuContext, method: SkinningMethod) -> Self {
        match method {
            SkinningMethod::Linear => Self::new(gpu, "return anim_mesh_skin(palette, vertex);"),
            SkinningMethod::DualQuaternion => Self::new(gpu, "return anim_mesh_skin_dual(palette, vertex);"),
        }
    }

    pub(crate) fn previous(gpu: &GpuContext) -> Self {
        Self::new(gpu, "return anim_mesh_skin(anim_previous(palette), vertex);")
    }

    pub(crate) fn new(gpu: &GpuContext, body: &str) -> Self {
        let (device, source) = (gpu.device(), wgpu::ShaderSource::Wgsl(source(gpu, body).into()));
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let bind_group_layouts = &[None, Some(gpu.mesh_layout()), None, Some(gpu.palette_layout())];
        let layout =
            device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() });
        let attributes = &wgpu::vertex_attr_array![0 => Uint32x3];
        let instances =
            wgpu::VertexBufferLayout { array_stride: 12, step_mode: wgpu::VertexStepMode::Instance, attributes };
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(instances)],
            },
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::PointList, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(wgpu::TextureFormat::Rgba32Uint.into())],
            }),
            multiview_mask: None,
            cache: None,
        });
        Self { gpu: gpu.clone(), pipeline }
    }

    /// The vertices of `part` for each of `indices` in turn.
    pub(crate) fn read(&self, piece: &Piece, part: &GpuPart, indices: &[u32]) -> Vec<DeformedVertex> {
        self.submit(piece, part, indices).finish()
    }

    pub(crate) fn submit(&self, piece: &Piece, part: &GpuPart, indices: &[u32]) -> InFlight {
        part.check(piece).unwrap();
        let (device, points) = (self.gpu.device(), 3 * part.vertex_count());
        let height = (points * indices.len() as u32).div_ceil(WIDTH).max(1);
        let size = wgpu::Extent3d { width: WIDTH, height, depth_or_array_layers: 1 };
        let target = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba32Uint,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        let instances: Vec<_> =
            indices.iter().zip(0..).map(|(&index, place)| [index, place * points, height]).collect();
        let contents = bytemuck::cast_slice(&instances);
        let instances = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage: BufferUsages::VERTEX,
        });
        let view = &target.create_view(&Default::default());
        let attachment =
            wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() };
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(GROUPS.palettes, piece.bind_group(), &[]);
        pass.set_bind_group(GROUPS.mesh, part.bind_group(), &[]);
        pass.set_vertex_buffer(0, instances.slice(..));
        pass.draw(0..points, 0..indices.len() as u32);
        drop(pass);
        let buffer = buffer(&self.gpu, u64::from(16 * WIDTH * height), BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(16 * WIDTH), ..Default::default() };
        encoder.copy_texture_to_buffer(
            target.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            size,
        );
        self.gpu.queue().submit([encoder.finish()]);
        InFlight { gpu: self.gpu.clone(), buffer, vertices: part.vertex_count() as usize * indices.len() }
    }
}

impl InFlight {
    pub(crate) fn finish(self) -> Vec<DeformedVertex> {
        let floats = floats(&self.gpu, &self.buffer);
        floats.chunks(12).take(self.vertices).map(|floats| bytemuck::cast_slice(&floats[..10])[0]).collect()
    }
}

pub(crate) fn buffer(gpu: &GpuContext, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    gpu.device().create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}

pub(crate) fn floats(gpu: &GpuContext, buffer: &wgpu::Buffer) -> Vec<f32> {
    buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    wait(gpu);
    bytemuck::cast_slice(&buffer.get_mapped_range(..).unwrap()).to_vec()
}

/// As [`Probe::read`], by compute skinning into the middle of a vertex buffer.
pub(crate) fn compute(
    gpu: &GpuContext,
    skinner: &ComputeSkinner,
    piece: &Piece,
    part: &GpuPart,
    indices: &[u32],
) -> Vec<DeformedVertex> {
    const OFFSET: u64 = 256;
    let size = ComputeSkinner::output_bytes(part, indices.len());
    let output = buffer(gpu, OFFSET + size, BufferUsages::STORAGE | BufferUsages::VERTEX | BufferUsages::COPY_SRC);
    let readable = buffer(gpu, size, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    skinner
        .skin(&mut encoder.begin_compute_pass(&Default::default()), piece, part, indices, output.slice(OFFSET..))
        .unwrap();
    encoder.copy_buffer_to_buffer(&output, OFFSET, &readable, 0, size);
    gpu.queue().submit([encoder.finish()]);
    bytemuck::cast_slice(&floats(gpu, &readable)).to_vec()
}

/// Positions must agree to 1e-5 of their reach from the origin, and directions to 1e-3.
#[track_caller]
pub(crate) fn assert_close(found: &[DeformedVertex], expected: &[DeformedVertex], what: &str) {
    assert_eq!(found.len(), expected.len(), "{what}");
    let reach = Bounds::around(expected.iter().map(|vertex| vertex.position).chain([glam::Vec3::ZERO])).diagonal();
    for (number, (found, expected)) in found.iter().zip(expected).enumerate() {
        let is_close = found.position.distance(expected.position) <= 1e-5 * reach
            && found.normal.distance(expected.normal) <= 1e-3
            && found.tangent.distance(expected.tangent) <= 1e-3
            && found.bitangent_sign == expected.bitangent_sign;
        assert!(is_close, "{what}: vertex {number} is {found:?}, not {expected:?}");
    }
}
