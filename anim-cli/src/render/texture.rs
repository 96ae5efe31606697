//! From an image file to a texture with its smaller copies.

use std::io::Cursor;

use anim_gpu::GpuContext;
use anyhow::{Result, ensure};
use image::{DynamicImage, ImageDecoder, ImageReader, Rgba, RgbaImage};
use wgpu::util::DeviceExt;

use super::Size;
use super::canvas::COLOR;

/// The most pixels in all the images of one model.
const PIXEL_LIMIT: u64 = 1 << 28;
/// The most pixels along a side of an image.
const SIDE_LIMIT: u32 = 16_384;
/// A larger image is halved until it fits. Every adapter takes this size.
const KEPT_SIDE: u32 = 2048;

/// Decodes the images of one model.
pub(super) struct Textures {
    gpu: GpuContext,
    /// To bind where there is no image.
    pub(super) blank: wgpu::TextureView,
    pixels: u64,
}

impl Textures {
    pub(super) fn new(gpu: &GpuContext) -> Self {
        Self { gpu: gpu.clone(), blank: upload(gpu, RgbaImage::new(1, 1)), pixels: 0 }
    }

    pub(super) fn decode(&mut self, bytes: &[u8]) -> Result<wgpu::TextureView> {
        let decoder = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.into_decoder()?;
        let (width, height) = decoder.dimensions();
        let sides = 1..=SIDE_LIMIT;
        ensure!(
            sides.contains(&width) && sides.contains(&height),
            "the image is {width}x{height}, and a side must be from 1 to {SIDE_LIMIT}"
        );
        let pixels = self.pixels + u64::from(width) * u64::from(height);
        ensure!(pixels <= PIXEL_LIMIT, "the model's images come to {pixels} pixels, past the limit of {PIXEL_LIMIT}");
        self.pixels = pixels;
        Ok(upload(&self.gpu, DynamicImage::from_decoder(decoder)?.into_rgba8()))
    }
}

fn upload(gpu: &GpuContext, image: RgbaImage) -> wgpu::TextureView {
    let longest = |image: &RgbaImage| image.width().max(image.height());
    let levels = std::iter::successors(Some(image), |image| (longest(image) > 1).then(|| halved(image)));
    let levels: Vec<_> = levels.skip_while(|image| longest(image) > KEPT_SIDE).collect();
    let descriptor = wgpu::TextureDescriptor {
        label: Some("base colour"),
        size: Size { width: levels[0].width(), height: levels[0].height() }.extent(),
        mip_level_count: levels.len() as u32,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: COLOR,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let data = levels.into_iter().map(RgbaImage::into_raw).collect::<Vec<_>>().concat();
    let texture = gpu.device().create_texture_with_data(gpu.queue(), &descriptor, Default::default(), &data);
    texture.create_view(&Default::default())
}

/// Averages each four pixels. Colours are averaged as squares, which are close to the light that they stand for.
fn halved(image: &RgbaImage) -> RgbaImage {
    let (width, height) = image.dimensions();
    RgbaImage::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
        let pixel = |(right, down)| image[(u32::min(2 * x + right, width - 1), u32::min(2 * y + down, height - 1))];
        let pixels = [(0, 0), (1, 0), (0, 1), (1, 1)].map(pixel);
        let mean = |channel, power| pixels.iter().map(|it| f32::from(it[channel]).powi(power)).sum::<f32>() / 4.0;
        Rgba([mean(0, 2).sqrt(), mean(1, 2).sqrt(), mean(2, 2).sqrt(), mean(3, 1)].map(|value| (value + 0.5) as u8))
    })
}
