//! Evaluation on the GPU: the CPU sends each character's plan, and a compute shader writes its record.

mod assets;
mod code;
mod feed;
mod library;
mod shader;

use anim_graph::{BatchId, Change, Crowd, Frame};
use feed::{Fed, Feed};
use library::Library;
pub(crate) use shader::Shader;

use crate::commands::Commands;
use crate::staging::{Staging, with_headroom};
use crate::store::{Store, bytes};
use crate::{GpuContext, GpuError, Piece};

const WORDS_IN_TEXEL: usize = 4;

/// Evaluates the characters of one [`Palettes`](crate::Palettes).
#[derive(Debug)]
pub(crate) struct GpuEvaluator {
    gpu: GpuContext,
    library: Library,
    /// The characters that the last call left to the CPU.
    declined: Vec<Change>,
    /// Why some of this upload's were, if their plans were not the reason.
    refusal: Option<GpuError>,
}

/// The way that plans take to one piece.
#[derive(Debug, Default)]
pub(crate) struct PlanRoute {
    staging: Staging,
    plans: Option<Store>,
    /// The code for each character last time, rounded up, which says how much room to take next time.
    code_words: usize,
}

impl GpuEvaluator {
    pub(crate) fn new(gpu: &GpuContext) -> Self {
        Self { gpu: gpu.clone(), library: Library::new(gpu), declined: Vec::new(), refusal: None }
    }

    pub(crate) fn asset_bytes(&self) -> u64 {
        self.library.store().map_or(0, |store| bytes(store.len()))
    }

    pub(crate) fn start(&mut self, commands: &mut Commands, frame: Frame) {
        self.refusal = self.gpu.evaluation_shader().is_none().then_some(GpuError::CannotEvaluate);
        if frame == Frame::Next {
            self.library.next_frame(commands);
        }
    }

    /// Whether the device could take all that it was offered since the [`start`](Self::start).
    pub(crate) fn finish(&mut self) -> Result<(), GpuError> {
        self.refusal.take().map_or(Ok(()), Err)
    }

    /// Has the shader write the records of `changes`, and gives those that it cannot, in order of index.
    pub(crate) fn evaluate(
        &mut self,
        commands: &mut Commands,
        (crowd, batch): (&mut Crowd, BatchId),
        piece: &mut Piece,
        changes: &[Change],
    ) -> Result<&[Change], GpuError> {
        self.declined.clear();
        let (mut rest, mut most) = (changes, changes.len());
        while !rest.is_empty() {
            let (run, later) = rest.split_at(most.min(rest.len()));
            match self.attempt(commands, (crowd, batch), piece, run)? {
                Outcome::Sent => rest = later,
                Outcome::TryAgain => {}
                Outcome::TooLong if run.len() > 1 => most = run.len().div_ceil(2),
                Outcome::TooLong | Outcome::Refused => {
                    self.declined.extend(run);
                    rest = later;
                }
            }
        }
        self.declined.sort_unstable_by_key(|change| change.index);
        commands.report.characters += changes.len() - self.declined.len();
        commands.report.fallbacks += self.declined.len();
        piece.note_moved(changes);
        Ok(&self.declined)
    }

    /// Tries to send `changes` in one dispatch. Their size is known only once they have been encoded.
    fn attempt(
        &mut self,
        commands: &mut Commands,
        (crowd, batch): (&mut Crowd, BatchId),
        piece: &mut Piece,
        changes: &[Change],
    ) -> Result<Outcome, GpuError> {
        let (gpu, layout) = (&self.gpu.clone(), &piece.layout().clone());
        let Some(shader) = gpu.evaluation_shader() else { return Ok(Outcome::Refused) };
        let Some(header) = feed::header(&self.library, layout) else {
            return Ok(if self.settle(commands) { Outcome::Refused } else { Outcome::TryAgain });
        };
        let code_start = feed::code_start(layout, &header, changes.len());
        let limit = gpu.medium().limit() as usize * WORDS_IN_TEXEL;
        let expected = (code_start + changes.len() * piece.route.code_words).min(limit);
        let buffer = &piece.route.staging.take(gpu, expected.div_ceil(WORDS_IN_TEXEL) as u32);
        let feed = Feed::new(buffer, (layout, piece.indices().start), &header, changes.len());
        crowd.record_into(batch, changes, || feed.writer(&self.library));
        let Fed { tasks, words, slots, mut declined } = feed.finish()?;

        piece.route.code_words = (words - code_start).div_ceil(changes.len());
        if !self.settle(commands) {
            return Ok(Outcome::TryAgain);
        }
        if words > limit {
            return Ok(Outcome::TooLong);
        }
        let texels = words.div_ceil(WORDS_IN_TEXEL) as u32;
        if bytes(texels) > buffer.size() {
            return Ok(Outcome::TryAgain);
        }
        self.declined.append(&mut declined);
        let encoder = commands.encoder(gpu);
        piece.route.staging.send(encoder, buffer);
        if let Some(assets) = self.library.store().filter(|_| tasks > 0) {
            let plans = piece.route.plans.take().filter(|plans| plans.len() >= texels);
            let plans = plans.unwrap_or_else(|| Store::new(gpu, "anim plans", with_headroom(gpu, texels)));
            plans.fill(encoder, 0..texels, buffer, 0);
            shader.run(gpu, encoder, [assets, &plans, piece.present()], (tasks, slots));
            piece.route.plans = Some(plans);
            commands.report.commands += 2;
            commands.report.bytes += bytes(texels);
        }
        Ok(Outcome::Sent)
    }

    /// Sends new assets, and says whether the addresses that were given out still hold.
    fn settle(&mut self, commands: &mut Commands) -> bool {
        let Some(refusal) = self.library.settle(commands) else { return true };
        let has_moved = self.library.make_room(commands);
        if !has_moved {
            self.refusal.get_or_insert(refusal);
        }
        !has_moved
    }
}

enum Outcome {
    Sent,
    /// There is more room now, for plans or for assets.
    TryAgain,
    /// The plans are past the limit on a binding.
    TooLong,
    /// The device cannot evaluate these skins.
    Refused,
}
