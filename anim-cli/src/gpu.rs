//! Finding an adapter, and catching its errors.

use std::sync::{Arc, OnceLock};

use anim_gpu::{Evaluation, GpuContext, GpuError, GpuOptions, Palettes};
use anim_graph::Crowd;
use anyhow::{Context, Result, anyhow, bail};
use image::RgbaImage;

use crate::render::{Canvas, Renderer, Scene};

/// The most of something that an adapter is asked to draw.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    /// If the processor does the drawing.
    pub(crate) software: usize,
    pub(crate) hardware: usize,
}

/// A device of the command's own.
pub(crate) struct Gpu {
    pub(crate) context: GpuContext,
    info: wgpu::AdapterInfo,
    /// The first error that the device reported, where wgpu would panic.
    fault: Arc<OnceLock<String>>,
}

impl Gpu {
    /// The fastest adapter, among the backends that `WGPU_BACKEND` allows.
    pub(crate) fn open() -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let request = instance.request_adapter(&wgpu::RequestAdapterOptions { power_preference, ..Default::default() });
        let adapter = pollster::block_on(request).map_err(|_| {
            anyhow!("no graphics adapter was found; with no GPU, a software driver such as mesa-vulkan-drivers will do")
        })?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Self::descriptor(&adapter)))
            .with_context(|| format!("the adapter `{}` cannot be used", adapter.get_info().name))?;
        Ok(Self::adopt(&adapter, &device, &queue))
    }

    /// The device to ask `adapter` for.
    pub(crate) fn descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() }
    }

    /// Draws on a device that is open already, such as a window's.
    pub(crate) fn adopt(adapter: &wgpu::Adapter, device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let fault = Arc::new(OnceLock::new());
        let reported = fault.clone();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            reported.get_or_init(|| error.to_string().split_whitespace().collect::<Vec<_>>().join(" "));
        }));
        Self { context: GpuContext::new(device, queue, GpuOptions::default()), info: adapter.get_info(), fault }
    }

    /// Has crowds evaluated on the device from now on, if it can do that.
    pub(crate) fn start_evaluating(&mut self) -> Result<(), GpuError> {
        let options = GpuOptions { evaluation: Evaluation::Gpu, ..self.context.options() };
        let context = GpuContext::new(self.context.device(), self.context.queue(), options);
        Palettes::new(&context).upload(&mut Crowd::new())?;
        self.context = context;
        Ok(())
    }

    /// The adapter and its backend.
    pub(crate) fn name(&self) -> String {
        format!("{}, on {:?}", self.info.name, self.info.backend)
    }

    /// Which of the two figures holds for this adapter.
    pub(crate) fn allowance(&self, budget: Budget) -> usize {
        if self.info.device_type == wgpu::DeviceType::Cpu { budget.software } else { budget.hardware }
    }

    /// Waits until all that was submitted is done.
    pub(crate) fn wait(&self) -> Result<()> {
        let waited = self.context.device().poll(wgpu::PollType::wait_indefinitely());
        self.check()?;
        waited.map(drop).context("the adapter did not finish its work")
    }

    /// Draws `scene`, and reads it back.
    pub(crate) fn photograph(&self, renderer: &Renderer, scene: &Scene<'_>, canvas: &Canvas) -> Result<RgbaImage> {
        let mut encoder = self.context.device().create_command_encoder(&Default::default());
        renderer.draw(&mut encoder, scene, canvas)?;
        let picture = canvas.read(&self.context, encoder);
        self.check().and(picture)
    }

    /// Fails if the device has reported an error.
    pub(crate) fn check(&self) -> Result<()> {
        match self.fault.get() {
            Some(fault) => bail!("the adapter `{}` failed: {fault}", self.info.name),
            None => Ok(()),
        }
    }
}
