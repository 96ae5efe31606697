use crate::GpuContext;

/// What one upload did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct UploadReport {
    /// How many characters it evaluated and sent.
    pub characters: usize,
    /// With [`Evaluation::Gpu`](crate::Evaluation::Gpu), how many of those took the CPU path.
    pub fallbacks: usize,
    /// The size of what it sent: palettes, plans, and assets that the GPU lacked.
    pub bytes: u64,
    /// How many copies and passes put them in place and kept the history: at most six for each [`Piece`](crate::Piece),
    /// and two for each binding's worth of plans.
    pub commands: usize,
}

/// What one upload asks of the GPU. If that is nothing, nothing is submitted.
#[derive(Default)]
pub(crate) struct Commands {
    encoder: Option<wgpu::CommandEncoder>,
    pub(crate) report: UploadReport,
}

impl Commands {
    pub(crate) fn encoder(&mut self, gpu: &GpuContext) -> &mut wgpu::CommandEncoder {
        self.encoder.get_or_insert_with(|| gpu.encoder())
    }

    pub(crate) fn submit(self, gpu: &GpuContext) -> UploadReport {
        if let Some(encoder) = self.encoder {
            gpu.queue().submit([encoder.finish()]);
        }
        self.report
    }
}
