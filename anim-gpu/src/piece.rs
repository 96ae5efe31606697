use std::ops::Range;
use std::sync::{Arc, OnceLock};

use anim_graph::{Change, Frame, Link, Skin};

use crate::commands::Commands;
use crate::evaluate::PlanRoute;
use crate::record::Layout;
use crate::scatter::Inbox;
use crate::staging::{Filling, RecordSink, Staging, with_headroom};
use crate::store::{Store, bytes};
use crate::{GpuContext, GpuError, History};

/// The most runs of neighbouring characters that are each copied to their place. More are scattered in one pass.
const COPY_LIMIT: usize = 4;

/// The palettes and curves of consecutive indices of a batch, behind one bind group.
///
/// A batch is one piece unless it passes the device's limit on a binding.
#[derive(Debug)]
pub struct Piece {
    pub(crate) gpu: GpuContext,
    layout: Layout,
    indices: Range<u32>,
    stores: Stores,
    /// The texels within which the past differs from the present.
    moved: Range<u32>,
    staging: Staging,
    inbox: Option<Inbox>,
    link_inbox: Option<Inbox>,
    pub(crate) route: PlanRoute,
}

#[derive(Debug)]
struct Stores {
    present: Store,
    past: Option<Store>,
    bind_group: wgpu::BindGroup,
}

impl Stores {
    fn new(gpu: &GpuContext, texels: u32) -> Self {
        let present = Store::new(gpu, "anim palettes", texels);
        let past = (gpu.options().history == History::Kept).then(|| Store::new(gpu, "anim past palettes", texels));
        let bind_group = gpu.bind_group(gpu.palette_layout(), [&present].into_iter().chain(&past).map(Store::binding));
        Self { present, past, bind_group }
    }

    fn iter(&self) -> impl Iterator<Item = &Store> {
        [&self.present].into_iter().chain(&self.past)
    }
}

impl Piece {
    /// Its bind group, of [`GpuContext::palette_layout`]. An upload that resizes the piece replaces it.
    pub fn bind_group(&self) -> &wgpu::BindGroup {
        &self.stores.bind_group
    }

    /// The indices in their batch that it holds. One that is vacant or hidden has an old palette, or zeros.
    pub fn indices(&self) -> Range<u32> {
        self.indices.clone()
    }

    /// The skins of each of its characters, in the order that a shader numbers them.
    pub fn skins(&self) -> &[Arc<Skin>] {
        &self.layout.skins
    }

    /// The GPU memory behind its bind group.
    pub fn bytes(&self) -> u64 {
        self.stores.iter().map(|store| bytes(store.len())).sum()
    }

    /// A piece in stores of `texels`, which have room for `indices`.
    pub(crate) fn new(gpu: &GpuContext, layout: Layout, indices: Range<u32>, texels: u32) -> Self {
        let stores = Stores::new(gpu, texels);
        stores.present.write(gpu.queue(), &layout.directory(indices.start));
        let (staging, inbox, link_inbox, route) = Default::default();
        Self { gpu: gpu.clone(), layout, indices, stores, moved: 0..0, staging, inbox, link_inbox, route }
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The store that holds this frame's records.
    pub(crate) fn present(&self) -> &Store {
        &self.stores.present
    }

    /// The length of each of its stores.
    pub(crate) fn texels(&self) -> u32 {
        self.stores.present.len()
    }

    /// Gives its stores, which have the room, to other skins.
    pub(crate) fn set_layout(&mut self, layout: Layout) {
        self.stores.present.write(self.gpu.queue(), &layout.directory(self.indices.start));
        self.layout = layout;
    }

    /// Holds the indices up to `end`. If it needs other stores for that, the GPU copies the records across.
    pub(crate) fn set_end(&mut self, commands: &mut Commands, end: u32) {
        let needed = self.layout.address(end - self.indices.start);
        if needed > self.texels() || needed < self.texels() / 4 {
            let stores = Stores::new(&self.gpu, with_headroom(&self.gpu, needed));
            let kept = needed.min(self.layout.address(self.indices.end - self.indices.start));
            for (new, old) in stores.iter().zip(self.stores.iter()) {
                new.copy(commands.encoder(&self.gpu), 0..kept, old);
            }
            self.moved.end = self.moved.end.min(kept);
            self.stores = stores;
            (self.staging, self.inbox, self.link_inbox, self.route) = Default::default();
        }
        self.indices.end = end;
    }

    /// Comes before its records are replaced. In a new frame, the present becomes the past.
    pub(crate) fn start(&mut self, commands: &mut Commands, frame: Frame) {
        if let (Frame::Next, Some(past), false) = (frame, &self.stores.past, self.moved.is_empty()) {
            past.copy(commands.encoder(&self.gpu), std::mem::take(&mut self.moved), &self.stores.present);
            commands.report.commands += 1;
        }
    }

    /// Replaces the records of `changes`, which are in order of index, with what `fill` writes.
    pub(crate) fn update(
        &mut self,
        commands: &mut Commands,
        changes: &[Change],
        fill: impl FnOnce(RecordSink<'_>),
    ) -> Result<(), GpuError> {
        if changes.is_empty() {
            return Ok(());
        }
        let texels = changes.len() as u32 * self.layout.stride;
        let buffer = &self.staging.take(&self.gpu, texels);
        let filling =
            Filling { buffer, layout: &self.layout, first_index: self.indices.start, failure: OnceLock::new() };
        fill(filling.sink(changes.len() as u32));
        if let Some(failure) = filling.failure.into_inner() {
            return Err(failure);
        }
        self.staging.send(commands.encoder(&self.gpu), buffer);
        commands.report.commands += self.deliver(commands.encoder(&self.gpu), changes, buffer);
        commands.report.characters += changes.len();
        commands.report.bytes += bytes(texels);
        self.note_moved(changes);
        Ok(())
    }

    /// Replaces the footers of those of `links` that are its own. At most once for each submission.
    pub(crate) fn link(&mut self, commands: &mut Commands, links: &[Link]) {
        let find = |index| links.partition_point(|link| link.follower.index < index);
        let links = &links[find(self.indices.start)..find(self.indices.end)];
        let (Some(first), Some(last)) = (links.first(), links.last()) else { return };
        let footers: Vec<_> = links.iter().map(|&link| self.layout.linking_footer(self.indices.start, link)).collect();
        let (present, texels) = (&self.stores.present, footers.len() as u32);
        let inbox = Inbox::with_room(&mut self.link_inbox, &self.gpu, texels, present);
        inbox.packed.write(self.gpu.queue(), &footers);
        inbox.scatter(&self.gpu, commands.encoder(&self.gpu), texels, 1, present);
        commands.report.commands += 1;
        commands.report.bytes += bytes(texels);
        self.note_moved(&[first.follower, last.follower]);
    }

    /// Says that the records of `changes` now differ from their past.
    pub(crate) fn note_moved(&mut self, changes: &[Change]) {
        if !changes.is_empty() {
            let Range { start, end } = self.span(changes);
            self.moved =
                if self.moved.is_empty() { start..end } else { start.min(self.moved.start)..end.max(self.moved.end) };
        }
    }

    /// Takes the records of `changes` from `buffer` to their places, and says how many commands that took.
    fn deliver(&mut self, encoder: &mut wgpu::CommandEncoder, changes: &[Change], buffer: &wgpu::Buffer) -> usize {
        let (present, stride) = (&self.stores.present, self.layout.stride);
        let runs = changes.chunk_by(|a, b| a.index + 1 == b.index);
        let run_count = runs.clone().take(COPY_LIMIT + 1).count();
        if run_count <= COPY_LIMIT {
            let mut from = 0;
            for run in runs {
                present.fill(encoder, self.span(run), buffer, from);
                from += run.len() as u32 * stride;
            }
            return run_count;
        }
        let texels = changes.len() as u32 * stride;
        let inbox = Inbox::with_room(&mut self.inbox, &self.gpu, texels, present);
        inbox.packed.fill(encoder, 0..texels, buffer, 0);
        inbox.scatter(&self.gpu, encoder, texels, stride, present);
        2
    }

    /// The texels from the first of `changes` to the last. There is at least one.
    fn span(&self, changes: &[Change]) -> Range<u32> {
        let address = |index| self.layout.address(index - self.indices.start);
        address(changes[0].index)..address(changes[changes.len() - 1].index + 1)
    }
}
