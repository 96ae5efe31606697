use std::ops::Range;

use anim_graph::{BatchId, Crowd, Frame, Mirror};
use slotmap::SecondaryMap;

use crate::commands::Commands;
use crate::evaluate::GpuEvaluator;
use crate::record::Layout;
use crate::{Evaluation, GpuContext, GpuError, Piece, UploadReport};

/// A crowd's palettes and curves on the GPU. A character has the same index here as in its batch.
#[derive(Debug)]
pub struct Palettes {
    gpu: GpuContext,
    batches: SecondaryMap<BatchId, GpuBatch>,
    evaluator: Option<GpuEvaluator>,
}

#[derive(Debug)]
struct GpuBatch {
    layout: Layout,
    mirror: Mirror,
    pieces: Vec<Piece>,
}

impl Palettes {
    /// Holds nothing until its first upload, which sends every visible character.
    pub fn new(gpu: &GpuContext) -> Self {
        let evaluator = (gpu.options().evaluation == Evaluation::Gpu).then(|| GpuEvaluator::new(gpu));
        Self { gpu: gpu.clone(), batches: SecondaryMap::new(), evaluator }
    }

    /// Starts a frame: evaluates the visible characters that have changed, on the crowd's threads and straight into
    /// staging memory, and submits the copies that put them in place. It never waits for the GPU.
    ///
    /// Call it once for each rendered frame, after submitting the last one and before recording this one. If a
    /// character is too large for the device, nothing has changed. On a lost device it fails once its spare staging
    /// buffers are used up, and then holds nothing; wgpu's own callback tells of the loss at once.
    ///
    /// With [`Evaluation::Gpu`] it sends plans instead. [`GpuError::CannotEvaluate`] and [`GpuError::NoRoomForAsset`]
    /// come after the CPU has stood in, so that frame is whole and can still be drawn.
    pub fn upload(&mut self, crowd: &mut Crowd) -> Result<UploadReport, GpuError> {
        self.send(crowd, Frame::Next)
    }

    /// As [`upload`](Self::upload), for changes made later in the same frame: last frame's palettes stay as they are.
    pub fn amend(&mut self, crowd: &mut Crowd) -> Result<UploadReport, GpuError> {
        self.send(crowd, Frame::Same)
    }

    /// The GPU memory that holds clips, masks, skeletons and skins for [`Evaluation::Gpu`].
    pub fn asset_bytes(&self) -> u64 {
        self.evaluator.as_ref().map_or(0, GpuEvaluator::asset_bytes)
    }

    /// Every piece of every batch that has a skin, as of the last upload.
    pub fn pieces(&self) -> impl Iterator<Item = (BatchId, &Piece)> {
        self.batches.iter().flat_map(|(id, batch)| batch.pieces.iter().map(move |piece| (id, piece)))
    }

    /// The piece that holds an index of a batch.
    pub fn piece(&self, batch: BatchId, index: u32) -> Option<&Piece> {
        self.batches.get(batch)?.pieces.iter().find(|piece| piece.indices().contains(&index))
    }

    /// The indices of a batch that are up to date, in order: those that were neither vacant nor hidden.
    pub fn visible(&self, batch: BatchId) -> impl Iterator<Item = u32> {
        self.batches.get(batch).into_iter().flat_map(|batch| batch.mirror.visible())
    }

    /// The [`visible`](Self::visible) indices of one piece of a batch as runs, to draw when the instance index is the
    /// character's. A crowd with many gaps is drawn in fewer calls by passing the index as an instance attribute.
    pub fn visible_runs(&self, batch: BatchId, piece: &Piece) -> impl Iterator<Item = Range<u32>> {
        let visible = self.batches.get(batch).map(|batch| batch.mirror.visible_among(piece.indices()));
        let mut indices = visible.into_iter().flatten().peekable();
        std::iter::from_fn(move || {
            let mut run = indices.next().map(|first| first..first + 1)?;
            while indices.next_if_eq(&run.end).is_some() {
                run.end += 1;
            }
            Some(run)
        })
    }

    fn send(&mut self, crowd: &mut Crowd, frame: Frame) -> Result<UploadReport, GpuError> {
        crowd.regroup();
        self.follow_batches(crowd)?;
        let sent = self.gpu.guard(|| {
            let mut commands = Commands::default();
            self.evaluator.iter_mut().for_each(|evaluator| evaluator.start(&mut commands, frame));
            for (id, batch) in &mut self.batches {
                batch.update(&self.gpu, &mut commands, self.evaluator.as_mut(), crowd, id, frame)?;
            }
            Ok(commands.submit(&self.gpu))
        });
        let report = sent.inspect_err(|_| *self = Self::new(&self.gpu))?;
        self.evaluator.as_mut().map_or(Ok(()), GpuEvaluator::finish).map(|()| report)
    }

    fn follow_batches(&mut self, crowd: &Crowd) -> Result<(), GpuError> {
        let mut added = Vec::new();
        for (id, batch) in crowd.batches().filter(|(_, batch)| batch.palette_len() > 0) {
            if !self.batches.get(id).is_some_and(|held| held.layout.is_for(batch.skins())) {
                added.push((id, Layout::new(self.gpu.medium(), batch.skins())?));
            }
        }
        self.batches.retain(|id, held| crowd.batch(id).is_some_and(|batch| held.layout.is_for(batch.skins())));
        for (id, layout) in added {
            let mirror = Mirror::in_pieces_of(layout.capacity(self.gpu.medium().limit()));
            self.batches.insert(id, GpuBatch { layout, mirror, pieces: Vec::new() });
        }
        Ok(())
    }
}

impl GpuBatch {
    fn update(
        &mut self,
        gpu: &GpuContext,
        commands: &mut Commands,
        mut evaluator: Option<&mut GpuEvaluator>,
        crowd: &mut Crowd,
        id: BatchId,
        frame: Frame,
    ) -> Result<(), GpuError> {
        let index_count = crowd.batch(id).map_or(0, |batch| batch.index_count() as u32);
        let capacity = self.layout.capacity(gpu.medium().limit());
        self.pieces.truncate(index_count.div_ceil(capacity) as usize);
        crowd.find_changes(id, &mut self.mirror, frame);
        let mut later = self.mirror.changes();
        for (number, start) in (0..index_count).step_by(capacity as usize).enumerate() {
            let end = index_count.min(start + capacity);
            if number == self.pieces.len() {
                self.pieces.push(Piece::new(gpu, self.layout.clone(), start..end, self.layout.address(end - start)));
            }
            let mut changes;
            (changes, later) = later.split_at(later.partition_point(|change| change.index < end));
            let piece = &mut self.pieces[number];
            piece.set_end(commands, end);
            piece.start(commands, frame);
            piece.link(commands, self.mirror.links());
            if let Some(evaluator) = &mut evaluator {
                changes = evaluator.evaluate(commands, (crowd, id), piece, changes)?;
                // The shader moves every joint, so with fewer a character would jump as it fell back.
                piece.update(commands, changes, |sink| crowd.evaluate_every_joint_into(id, changes, sink))?;
            } else {
                piece.update(commands, changes, |sink| crowd.evaluate_into(id, changes, sink))?;
            }
        }
        Ok(())
    }
}
