use std::collections::HashMap;
use std::sync::Arc;

use anim_gpu::GpuContext;
use anim_graph::glam::{Affine2, Vec4};
use anim_graph::{AlphaMode, EncodedImage, Filter, Material, Texture, Wrap};
use bytemuck::{Pod, Zeroable};

use super::pipeline::Bindings;
use super::texture::Textures;

/// Makes the bind groups of one model's materials, which share their images and samplers.
pub(super) struct Materials {
    device: wgpu::Device,
    bindings: Bindings,
    textures: Textures,
    images: HashMap<*const EncodedImage, Option<wgpu::TextureView>>,
    samplers: HashMap<([Wrap; 2], Filter), wgpu::Sampler>,
    warnings: Vec<String>,
}

/// As `Material` in `figure.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniform {
    color: Vec4,
    to_image: [Vec4; 2],
    cutoff: f32,
    uv_set: u32,
    has_texture: u32,
    padding: u32,
}

impl Materials {
    pub(super) fn new(gpu: &GpuContext) -> Self {
        let sample_type = wgpu::TextureSampleType::Float { filterable: true };
        Self {
            device: gpu.device().clone(),
            bindings: Bindings::new(gpu.device(), sample_type, wgpu::SamplerBindingType::Filtering),
            textures: Textures::new(gpu),
            images: HashMap::new(),
            samplers: HashMap::new(),
            warnings: Vec::new(),
        }
    }

    pub(super) fn layout(&self) -> &wgpu::BindGroupLayout {
        &self.bindings.layout
    }

    pub(super) fn bind(&mut self, material: &Material) -> wgpu::BindGroup {
        let texture = material.base_color_texture.as_ref();
        let image = texture.and_then(|texture| self.image(texture));
        let [[a, b], [c, d], [x, y]] = texture.map_or(Affine2::IDENTITY, |it| it.transform).to_cols_array_2d();
        let uniform = Uniform {
            color: material.base_color,
            to_image: [Vec4::new(a, c, x, 0.0), Vec4::new(b, d, y, 0.0)],
            // A blended surface casts a shadow where it is mostly there.
            cutoff: if let AlphaMode::Mask { cutoff } = material.alpha_mode { cutoff } else { 0.5 },
            uv_set: texture.map_or(0, |texture| texture.uv_set as u32),
            has_texture: image.is_some().into(),
            padding: 0,
        };
        let manner = texture.map_or(([Wrap::Repeat; 2], Filter::Linear), |texture| (texture.wrap, texture.filter));
        let sampler = self.samplers.entry(manner).or_insert_with(|| sampler(&self.device, manner));
        self.bindings.group(uniform, image.as_ref().unwrap_or(&self.textures.blank), sampler)
    }

    pub(super) fn into_warnings(self) -> Vec<String> {
        self.warnings
    }

    fn image(&mut self, Texture { image, .. }: &Texture) -> Option<wgpu::TextureView> {
        let decode = || {
            let warn = |error| self.warnings.push(format!("{}: {error}; the texture is left out", image.name));
            self.textures.decode(&image.bytes).map_err(warn).ok()
        };
        self.images.entry(Arc::as_ptr(image)).or_insert_with(decode).clone()
    }
}

fn sampler(device: &wgpu::Device, (wrap, filter): ([Wrap; 2], Filter)) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: if filter == Filter::Nearest { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear },
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}
