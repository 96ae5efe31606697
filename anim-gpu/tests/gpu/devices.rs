//! Devices to test on. wgpu panics on any validation error, so every test also checks for those.

use anim_gpu::{Evaluation, GpuContext, GpuOptions, History};
use wgpu::{Backends, Limits};

pub(crate) const WITH_HISTORY: GpuOptions = GpuOptions {
    evaluation: Evaluation::Cpu,
    history: History::Kept,
    memory: anim_gpu::Memory::Automatic,
    default_buffer_size: None,
};

pub(crate) const EVALUATING: GpuOptions = GpuOptions { evaluation: Evaluation::Gpu, ..WITH_HISTORY };

fn descriptor(required_limits: Limits) -> wgpu::DeviceDescriptor<'static> {
    wgpu::DeviceDescriptor { required_limits, ..Default::default() }
}

/// A device that validates everything and runs nothing.
pub(crate) fn noop(limits: Limits, options: GpuOptions) -> GpuContext {
    let (device, queue) = wgpu::Device::noop(&descriptor(limits));
    GpuContext::new(&device, &queue, options)
}

pub(crate) fn adapter(backends: Backends) -> wgpu::Adapter {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    pollster::block_on(instance.request_adapter(&Default::default())).expect("this test needs an adapter")
}

pub(crate) fn open(backends: Backends, limits: Limits, options: GpuOptions) -> GpuContext {
    let (device, queue) = pollster::block_on(adapter(backends).request_device(&descriptor(limits))).unwrap();
    GpuContext::new(&device, &queue, options)
}

/// Vulkan, Metal or Direct3D, with WebGPU's limits.
pub(crate) fn modern(options: GpuOptions) -> GpuContext {
    let gpu = open(Backends::PRIMARY, Limits::default(), options);
    assert_eq!(gpu.uses_textures(), options.memory == anim_gpu::Memory::Textures);
    gpu
}

/// GL, with WebGL2's limits.
pub(crate) fn webgl2(options: GpuOptions) -> GpuContext {
    let gpu = open(Backends::GL, Limits::downlevel_webgl2_defaults(), options);
    assert!(gpu.uses_textures());
    gpu
}

pub(crate) fn both(options: GpuOptions) -> impl Iterator<Item = GpuContext> {
    [modern, webgl2].into_iter().map(move |open| open(options))
}

/// Both, with bindings of 64 KiB, so that a small crowd is many pieces.
pub(crate) fn both_cramped(options: GpuOptions) -> impl Iterator<Item = GpuContext> {
    let modern = Limits { max_storage_buffer_binding_size: 1 << 16, ..Limits::default() };
    let webgl2 = Limits { max_buffer_size: 1 << 16, ..Limits::downlevel_webgl2_defaults() };
    [(Backends::PRIMARY, modern), (Backends::GL, webgl2)].into_iter().map(move |(on, limits)| open(on, limits, options))
}

pub(crate) fn wait(gpu: &GpuContext) {
    gpu.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
}
