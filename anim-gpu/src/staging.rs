//! Mapped buffers that the CPU fills, and gets back only once the GPU has finished with them.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use anim_graph::{Change, JointMatrix, PaletteSink};

use crate::plumbing::lock;
use crate::record::{self, Layout};
use crate::store::bytes;
use crate::{GpuContext, GpuError};

/// The staging buffers of one piece. There come to be as many as the engine has frames in flight.
///
/// wgpu's own belt never frees a buffer, so one that fed a growing crowd would keep every size that it passed through.
#[derive(Debug, Default)]
pub(crate) struct Staging {
    free: Arc<Mutex<Vec<wgpu::Buffer>>>,
}

impl Staging {
    /// A mapped buffer of at least `texels`. It never waits: if all are in flight, it makes another.
    pub(crate) fn take(&self, gpu: &GpuContext, texels: u32) -> wgpu::Buffer {
        const SPARES: usize = 2;
        let mut free = lock(&self.free);
        free.retain(|buffer| buffer.size() >= bytes(texels));
        let found = free.pop();
        free.truncate(SPARES);
        drop(free);
        found.unwrap_or_else(|| {
            gpu.device().create_buffer(&wgpu::BufferDescriptor {
                label: Some("anim staging"),
                size: bytes(with_headroom(gpu, texels)),
                usage: wgpu::BufferUsages::MAP_WRITE | wgpu::BufferUsages::COPY_SRC,
                mapped_at_creation: true,
            })
        })
    }

    /// Hands `buffer` to the GPU, to come back after the commands of `encoder` have run.
    pub(crate) fn send(&self, encoder: &wgpu::CommandEncoder, buffer: &wgpu::Buffer) {
        buffer.unmap();
        let (free, returning) = (Arc::downgrade(&self.free), buffer.clone());
        encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Write, .., move |mapped| {
            if let (Ok(()), Some(free)) = (mapped, free.upgrade()) {
                lock(&free).push(returning);
            }
        });
    }
}

/// A length that leaves room to grow, within the limit.
pub(crate) fn with_headroom(gpu: &GpuContext, texels: u32) -> u32 {
    (texels + texels / 4).min(gpu.medium().limit())
}

/// A staging buffer that is being filled with records.
pub(crate) struct Filling<'a> {
    pub(crate) buffer: &'a wgpu::Buffer,
    pub(crate) layout: &'a Layout,
    /// The index in its batch of the store's first record.
    pub(crate) first_index: u32,
    pub(crate) failure: OnceLock<GpuError>,
}

impl Filling<'_> {
    /// The room for the first `records`.
    pub(crate) fn sink(&self, records: u32) -> RecordSink<'_> {
        RecordSink { filling: self, records: 0..records, view: None }
    }
}

/// The records of a staging buffer that one task writes.
pub(crate) struct RecordSink<'a> {
    filling: &'a Filling<'a>,
    records: Range<u32>,
    /// A view cannot be split between threads, so each task asks for its own when it starts.
    view: Option<wgpu::BufferViewMut>,
}

impl RecordSink<'_> {
    #[inline]
    fn record(&mut self, position: usize) -> Option<wgpu::WriteOnly<'_, [u8]>> {
        if self.view.is_none() {
            self.open();
        }
        let size = bytes(self.filling.layout.stride) as usize;
        Some(self.view.as_mut()?.slice(position * size..(position + 1) * size))
    }

    #[cold]
    fn open(&mut self) {
        let Filling { buffer, layout, failure, .. } = self.filling;
        if failure.get().is_none() {
            let range = bytes(self.records.start * layout.stride)..bytes(self.records.end * layout.stride);
            match buffer.get_mapped_range_mut(range) {
                Ok(view) => self.view = Some(view),
                Err(error) => _ = failure.set(GpuError::DeviceLost { cause: error.to_string() }),
            }
        }
    }
}

impl PaletteSink for RecordSink<'_> {
    fn split_at(self, characters: usize, _: usize) -> (Self, Self) {
        let middle = self.records.start + characters as u32;
        let part = |records| Self { filling: self.filling, records, view: None };
        (part(self.records.start..middle), part(middle..self.records.end))
    }

    #[inline]
    fn write(&mut self, position: usize, change: Change, palettes: &[JointMatrix], curves: &[f32]) {
        let address = self.filling.layout.address(change.index - self.filling.first_index);
        if let Some(out) = self.record(position) {
            record::write(out, address, change.has_past, palettes, curves);
        }
    }

    #[inline]
    fn addresses(&mut self, position: usize) -> Range<usize> {
        self.record(position).map_or(0..0, |mut out| {
            let start = out.as_raw_element_ptr().addr().get();
            start..start + out.len()
        })
    }
}
