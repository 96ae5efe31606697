use std::fmt;
use std::str::FromStr;
use std::sync::mpsc;

use anim_gpu::GpuContext;
use anyhow::{Context, Result, ensure};
use image::RgbaImage;
use wgpu::TextureUsages as Usage;

pub(super) const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
pub(super) const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub(super) const SAMPLES: u32 = 4;

/// The size of a picture, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Size {
    pub(crate) width: u32,
    pub(crate) height: u32,
}

impl Size {
    const SIDES: std::ops::RangeInclusive<u32> = 16..=4096;

    pub(crate) fn aspect(self) -> f32 {
        self.width as f32 / self.height as f32
    }

    pub(super) fn extent(self) -> wgpu::Extent3d {
        wgpu::Extent3d { width: self.width, height: self.height, depth_or_array_layers: 1 }
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = |side: &str| side.parse().ok().filter(|side| Self::SIDES.contains(side));
        let (width, height) = text.split_once('x').unwrap_or((text, text));
        let size = side(width).zip(side(height)).map(|(width, height)| Self { width, height });
        size.ok_or_else(|| format!("expected WIDTHxHEIGHT, each from {} to {}", Self::SIDES.start(), Self::SIDES.end()))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}x{}", self.width, self.height)
    }
}

/// A picture on the GPU, and the other textures that it takes to draw one of that size.
pub(crate) struct Canvas {
    pub(crate) size: Size,
    /// In sRGB.
    pub(crate) picture: wgpu::TextureView,
    pub(super) samples: wgpu::TextureView,
    pub(super) depth: wgpu::TextureView,
    pub(super) shadow: wgpu::TextureView,
}

impl Canvas {
    pub(crate) fn new(gpu: &GpuContext, size: Size) -> Result<Self> {
        let (longest, limit) = (size.width.max(size.height), gpu.device().limits().max_texture_dimension_2d);
        ensure!(longest <= limit, "a picture of {size} is past the adapter's limit of {limit} pixels a side");
        let side = (2 * longest).clamp(512, 4096).min(limit);
        let target = |size, format, samples, usage| target(gpu.device(), size, format, samples, usage);
        Ok(Self {
            size,
            picture: target(size, COLOR, 1, Usage::COPY_SRC | Usage::TEXTURE_BINDING),
            samples: target(size, COLOR, SAMPLES, Usage::empty()),
            depth: target(size, DEPTH, SAMPLES, Usage::empty()),
            shadow: target(Size { width: side, height: side }, DEPTH, 1, Usage::TEXTURE_BINDING),
        })
    }

    /// Submits `encoder`, and waits for the picture as that leaves it.
    pub(crate) fn read(&self, gpu: &GpuContext, mut encoder: wgpu::CommandEncoder) -> Result<RgbaImage> {
        let Size { width, height } = self.size;
        let stride = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.device().create_buffer(&wgpu::BufferDescriptor {
            label: Some("picture"),
            size: u64::from(stride) * u64::from(height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(self.picture.texture().as_image_copy(), destination, self.size.extent());
        gpu.queue().submit([encoder.finish()]);

        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        gpu.device().poll(wgpu::PollType::wait_indefinitely())?;
        mapped.recv()?.context("cannot read the picture back")?;
        let padded = buffer.get_mapped_range(..)?;
        let rows: Vec<_> = padded.chunks(stride as usize).map(|row| &row[..4 * width as usize]).collect();
        Ok(RgbaImage::from_raw(width, height, rows.concat()).expect("the rows fill the picture"))
    }
}

/// A texture to draw on.
pub(super) fn target(
    device: &wgpu::Device,
    size: Size,
    format: wgpu::TextureFormat,
    sample_count: u32,
    usage: Usage,
) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("canvas"),
        size: size.extent(),
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | Usage::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}
