//! An array on the GPU that shaders read by index: a storage buffer or, where there are none, a texture.

use std::ops::Range;

use crate::error::check_limit;
use crate::plumbing::READABLE;
use crate::{GpuContext, GpuError, Memory};

/// One element of a store. Floats are kept as their bits, since WebGL2 can only render to integer textures.
pub(crate) type Texel = [u32; 4];

pub(crate) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;

/// The size of this many texels.
pub(crate) const fn bytes(texels: u32) -> u64 {
    texels as u64 * size_of::<Texel>() as u64
}

/// What a device's stores are made of, and the most texels that one can have.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Medium {
    Buffer { limit: u32 },
    Texture { limit: u32, width: u32 },
}

impl Medium {
    pub(crate) fn choose(limits: &wgpu::Limits, memory: Memory) -> Self {
        // Bytes within a store then fit in 32 bits, as GL needs.
        const MOST: u64 = 1 << 26;
        // A store is filled from one staging buffer.
        let limit = |room: u64| (room.min(limits.max_buffer_size) / bytes(1)).min(MOST) as u32;
        if limits.max_compute_workgroups_per_dimension > 0 && memory == Memory::Automatic {
            Self::Buffer { limit: limit(limits.max_storage_buffer_binding_size) }
        } else {
            let width = 1 << limits.max_texture_dimension_2d.min(2048).ilog2();
            Self::Texture { limit: limit(bytes(width) * u64::from(limits.max_texture_dimension_2d)), width }
        }
    }

    pub(crate) fn limit(self) -> u32 {
        let (Self::Buffer { limit } | Self::Texture { limit, .. }) = self;
        limit
    }

    /// `texels`, if one store can have that many.
    pub(crate) fn fit(self, texels: u64, what: impl FnOnce() -> String) -> Result<u32, GpuError> {
        check_limit(texels.saturating_mul(bytes(1)), bytes(self.limit()), "bytes in one binding", what)?;
        Ok(texels as u32)
    }

    pub(crate) fn binding_type(self) -> wgpu::BindingType {
        match self {
            Self::Buffer { .. } => READABLE,
            Self::Texture { .. } => wgpu::BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Uint,
                view_dimension: wgpu::TextureViewDimension::D2,
                multisampled: false,
            },
        }
    }

    /// WGSL that binds a store, and declares `fn name(at: u32) -> vec4u` to read it.
    pub(crate) fn reader(self, name: &str, group: u32, binding: u32) -> String {
        let (variable, load) = match self {
            Self::Buffer { .. } => (format!("var<storage> {name}_store: array<vec4u>"), format!("{name}_store[at]")),
            Self::Texture { width, .. } => (
                format!("var {name}_store: texture_2d<u32>"),
                format!("textureLoad({name}_store, vec2u(at & {}u, at >> {}u), 0)", width - 1, width.ilog2()),
            ),
        };
        format!("@group({group}) @binding({binding}) {variable};\nfn {name}(at: u32) -> vec4u {{ return {load}; }}\n")
    }
}

#[derive(Debug)]
pub(crate) struct Store {
    len: u32,
    pub(crate) resource: Resource,
}

#[derive(Debug)]
pub(crate) enum Resource {
    Buffer(wgpu::Buffer),
    /// Row after row.
    Texture(wgpu::TextureView),
}

impl Store {
    /// `len` texels of zeros. That must be within the medium's limit.
    pub(crate) fn new(gpu: &GpuContext, label: &str, len: u32) -> Self {
        use wgpu::{BufferUsages as B, TextureUsages as T};
        let resource = match gpu.medium() {
            Medium::Buffer { .. } => Resource::Buffer(gpu.device().create_buffer(&wgpu::BufferDescriptor {
                label: Some(label),
                size: bytes(len),
                usage: B::STORAGE | B::COPY_SRC | B::COPY_DST,
                mapped_at_creation: false,
            })),
            Medium::Texture { width, .. } => {
                let texture = gpu.device().create_texture(&wgpu::TextureDescriptor {
                    label: Some(label),
                    size: extent(width, len.div_ceil(width)),
                    mip_level_count: 1,
                    sample_count: 1,
                    dimension: wgpu::TextureDimension::D2,
                    format: FORMAT,
                    usage: T::TEXTURE_BINDING | T::RENDER_ATTACHMENT | T::COPY_SRC | T::COPY_DST,
                    view_formats: &[],
                });
                Resource::Texture(texture.create_view(&Default::default()))
            }
        };
        Self { len, resource }
    }

    pub(crate) fn len(&self) -> u32 {
        self.len
    }

    pub(crate) fn binding(&self) -> wgpu::BindingResource<'_> {
        match &self.resource {
            Resource::Buffer(buffer) => buffer.as_entire_binding(),
            Resource::Texture(view) => wgpu::BindingResource::TextureView(view),
        }
    }

    /// For code that only runs where stores are buffers.
    pub(crate) fn buffer(&self) -> &wgpu::Buffer {
        let Resource::Buffer(buffer) = &self.resource else { unreachable!("the medium was checked") };
        buffer
    }

    /// Sets its first texels, ahead of the next submission.
    pub(crate) fn write(&self, queue: &wgpu::Queue, texels: &[Texel]) {
        let data = bytemuck::cast_slice(texels);
        match &self.resource {
            Resource::Buffer(buffer) => queue.write_buffer(buffer, 0, data),
            Resource::Texture(view) => {
                for block in blocks(view, 0..texels.len() as u32) {
                    queue.write_texture(block.within(view), data, block.packed(0), block.size);
                }
            }
        }
    }

    /// Fills `texels` from `source`, starting at its texel number `from`.
    pub(crate) fn fill(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        texels: Range<u32>,
        source: &wgpu::Buffer,
        from: u32,
    ) {
        match &self.resource {
            Resource::Buffer(buffer) => {
                let size = bytes(texels.end - texels.start);
                encoder.copy_buffer_to_buffer(source, bytes(from), buffer, bytes(texels.start), size);
            }
            Resource::Texture(view) => {
                for block in blocks(view, texels) {
                    let source = wgpu::TexelCopyBufferInfo { buffer: source, layout: block.packed(from) };
                    encoder.copy_buffer_to_texture(source, block.within(view), block.size);
                }
            }
        }
    }

    /// Makes `texels` the same as in `source`.
    pub(crate) fn copy(&self, encoder: &mut wgpu::CommandEncoder, texels: Range<u32>, source: &Self) {
        match (&source.resource, &self.resource) {
            (Resource::Buffer(source), _) => self.fill(encoder, texels.clone(), source, texels.start),
            (Resource::Texture(source), Resource::Texture(view)) => {
                for block in blocks(view, texels) {
                    encoder.copy_texture_to_texture(block.within(source), block.within(view), block.size);
                }
            }
            (Resource::Texture(_), Resource::Buffer(_)) => unreachable!("a context's stores are all of one medium"),
        }
    }
}

/// A rectangle of a texture whose texels are consecutive.
struct Block {
    origin: wgpu::Origin3d,
    size: wgpu::Extent3d,
    /// How many texels of its run come before it.
    skipped: u32,
}

impl Block {
    fn within<'a>(&self, view: &'a wgpu::TextureView) -> wgpu::TexelCopyTextureInfo<'a> {
        wgpu::TexelCopyTextureInfo { origin: self.origin, ..view.texture().as_image_copy() }
    }

    /// Where it is in memory that holds its run from texel number `from`.
    fn packed(&self, from: u32) -> wgpu::TexelCopyBufferLayout {
        let bytes_per_row = (self.size.height > 1).then_some(bytes(self.size.width) as u32);
        wgpu::TexelCopyBufferLayout { offset: bytes(from + self.skipped), bytes_per_row, rows_per_image: None }
    }
}

/// A run of texels as the end of a row, whole rows, and the start of a row.
fn blocks(view: &wgpu::TextureView, Range { start, end }: Range<u32>) -> impl Iterator<Item = Block> {
    let width = view.texture().width();
    let head = start.next_multiple_of(width).min(end);
    let tail = (end - end % width).max(head);
    [start..head, head..tail, tail..end].into_iter().filter(|run| !run.is_empty()).map(move |run| Block {
        origin: wgpu::Origin3d { x: run.start % width, y: run.start / width, z: 0 },
        size: extent(width.min(run.end - run.start), (run.end - run.start).div_ceil(width)),
        skipped: run.start - start,
    })
}

fn extent(width: u32, height: u32) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers: 1 }
}
