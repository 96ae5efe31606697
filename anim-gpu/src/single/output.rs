use std::slice;
use std::sync::Arc;

use anim_graph::{Change, Frame, JointMatrix, PaletteSink, Skin};

use crate::commands::Commands;
use crate::record::{self, Layout};
use crate::{BufferSize, GpuContext, GpuError, Piece, UploadReport};

/// A piece of one character, and what it holds.
#[derive(Debug)]
pub(super) struct Output {
    pub(super) piece: Piece,
    fixed_joints: Option<usize>,
    /// What it holds can be the next frame's past; and what it held could be this frame's.
    has_past: bool,
    had_past: bool,
    palette: Vec<JointMatrix>,
    curves: Vec<f32>,
}

impl Output {
    pub(super) fn new(gpu: &GpuContext, skins: &[Arc<Skin>], size: BufferSize) -> Result<Self, GpuError> {
        let fixed_joints = match size {
            BufferSize::Default => gpu.options().default_buffer_size,
            BufferSize::Fixed(joints) => Some(joints),
        };
        let (layout, texels) = measure(gpu, skins, fixed_joints)?;
        let piece = gpu.guard(|| Ok(Piece::new(gpu, layout, 0..1, texels)))?;
        Ok(Self { piece, fixed_joints, has_past: false, had_past: false, palette: Vec::new(), curves: Vec::new() })
    }

    pub(super) fn upload(
        &mut self,
        frame: Frame,
        skins: &[Arc<Skin>],
        palette: &[JointMatrix],
        curves: &[f32],
    ) -> Result<UploadReport, GpuError> {
        let sent = self.piece.gpu.clone().guard(|| self.send(frame, skins, palette, curves));
        self.has_past = sent.is_ok();
        sent
    }

    pub(super) fn teleport(&mut self) {
        self.has_past = false;
    }

    fn send(
        &mut self,
        frame: Frame,
        skins: &[Arc<Skin>],
        palette: &[JointMatrix],
        curves: &[f32],
    ) -> Result<UploadReport, GpuError> {
        if !self.piece.layout().is_for(skins) {
            self.change_skins(skins)?;
        }
        let is_held = self.has_past && self.palette == palette && self.curves == curves;
        self.had_past = self.has_past && (frame == Frame::Next || self.had_past);
        let change = Change { index: 0, has_past: self.had_past };
        let (changes, mut commands) = (if is_held { &[] } else { slice::from_ref(&change) }, Commands::default());
        self.piece.start(&mut commands, frame);
        self.piece.update(&mut commands, changes, |mut sink| sink.write(0, change, palette, curves))?;
        palette.clone_into(&mut self.palette);
        curves.clone_into(&mut self.curves);
        Ok(commands.submit(&self.piece.gpu))
    }

    fn change_skins(&mut self, skins: &[Arc<Skin>]) -> Result<(), GpuError> {
        let (layout, texels) = measure(&self.piece.gpu, skins, self.fixed_joints)?;
        let has_room = self.fixed_joints.is_some() && layout.address(1) <= self.piece.texels();
        if has_room || texels == self.piece.texels() {
            self.piece.set_layout(layout);
        } else {
            self.piece = Piece::new(&self.piece.gpu, layout, 0..1, texels);
        }
        self.has_past = false;
        Ok(())
    }
}

/// The layout for `skins`, and the length of a store for them with room for `fixed_joints`.
fn measure(gpu: &GpuContext, skins: &[Arc<Skin>], fixed_joints: Option<usize>) -> Result<(Layout, u32), GpuError> {
    let joints = skins.iter().map(|skin| skin.joints().len()).sum();
    let curves = skins.iter().map(|skin| skin.skeleton().curves().len() as u64).sum();
    let capacity = fixed_joints.unwrap_or(joints);
    if joints > capacity {
        return Err(GpuError::BufferTooSmall { joints, capacity });
    }
    let layout = Layout::new(gpu.medium(), skins)?;
    let stride = record::stride((capacity as u64).min(u32::MAX.into()), curves);
    let texels = u64::from(layout.address(0)) + stride;
    Ok((layout, gpu.medium().fit(texels, || format!("a buffer for {capacity} joints"))?))
}
