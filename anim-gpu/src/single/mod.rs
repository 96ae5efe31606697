//! One character on the GPU with no crowd. It is index 0 of a piece of its own.

use std::ops::{Deref, DerefMut};
use std::slice;
use std::sync::Arc;

use anim_graph::{
    AnyHandle, Change, Evaluator, Frame, Graph, Handle, JointMatrix, PaletteSink, Skin, SkinController, SkinnedNode,
};

use crate::piece::Commands;
use crate::record::{self, Layout};
use crate::{GpuContext, GpuError, Piece, Report};

/// How many joints one character's buffer has room for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BufferSize {
    /// [`Options::default_buffer_size`](crate::Options::default_buffer_size) or, if there is none, as many as its
    /// skin has: a skin of another size then gets another buffer.
    #[default]
    Default,
    /// This many. A larger skin is an error, and a smaller one keeps the buffer unless its curves do not fit.
    Fixed(usize),
}

/// A [`SkinController`] in the caller's graph, with a buffer on the GPU for its palette and curves.
///
/// The graph stays plain data: change the input or the skin there, through the [`handle`](Self::handle).
#[derive(Debug)]
#[doc(alias = "GPUSkinController")]
pub struct GpuSkinController {
    handle: Handle<SkinController>,
    evaluator: Evaluator,
    palette: Vec<JointMatrix>,
    output: Output,
}

impl GpuSkinController {
    /// Adds a skin controller for `skin` on top of `input`. If it fails, `graph` is unchanged.
    pub fn new(
        gpu: &GpuContext,
        graph: &mut Graph,
        input: impl Into<AnyHandle>,
        skin: &Arc<Skin>,
        size: BufferSize,
    ) -> Result<Self, GpuError> {
        let output = Output::new(gpu, slice::from_ref(skin), size)?;
        Ok(Self::assemble(graph.add(SkinController::new(input, skin))?, output))
    }

    /// Follows a skin controller that `graph` already has, as after a lost device.
    pub fn attach(
        gpu: &GpuContext,
        graph: &Graph,
        handle: Handle<SkinController>,
        size: BufferSize,
    ) -> Result<Self, GpuError> {
        Ok(Self::assemble(handle, Output::new(gpu, slice::from_ref(graph.get(handle)?.skin()), size)?))
    }

    fn assemble(handle: Handle<SkinController>, output: Output) -> Self {
        Self { handle, evaluator: Evaluator::new(), palette: Vec::new(), output }
    }

    /// Its skin controller.
    pub fn handle(&self) -> Handle<SkinController> {
        self.handle
    }

    /// Starts a frame: evaluates, and sends the result if it has changed. Call it once for each rendered frame.
    #[doc(alias = "update")]
    pub fn upload(&mut self, graph: &Graph) -> Result<Report, GpuError> {
        self.send(graph, Frame::Next)
    }

    /// As [`upload`](Self::upload), for changes made later in the same frame: last frame's palette stays as it is.
    pub fn amend(&mut self, graph: &Graph) -> Result<Report, GpuError> {
        self.send(graph, Frame::Same)
    }

    fn send(&mut self, graph: &Graph, frame: Frame) -> Result<Report, GpuError> {
        let pose = self.evaluator.palette(graph, self.handle, &mut self.palette)?;
        self.output.upload(frame, slice::from_ref(graph.get(self.handle)?.skin()), &self.palette, pose.curves())
    }

    /// Says that the pose has jumped rather than moved, so that the next frame has no motion vectors.
    pub fn teleport(&mut self) {
        self.output.has_past = false;
    }

    /// What to draw with, as index 0 and skin 0.
    #[doc(alias = "output")]
    pub fn piece(&self) -> &Piece {
        &self.output.piece
    }
}

/// A [`SkinnedNode`], which it dereferences to, with a buffer on the GPU for the palettes and curves of every skin in
/// its graph.
#[derive(Debug)]
pub struct GpuSkinnedNode {
    node: SkinnedNode,
    skins: Vec<Arc<Skin>>,
    output: Output,
}

impl GpuSkinnedNode {
    /// Puts `node` on the GPU at the first upload.
    pub fn new(gpu: &GpuContext, node: SkinnedNode, size: BufferSize) -> Result<Self, GpuError> {
        let skins: Vec<_> = node.graph().skins().cloned().collect();
        Ok(Self { output: Output::new(gpu, &skins, size)?, node, skins })
    }

    /// Starts a frame: evaluates and sends the node, if it has changed. Call it once for each rendered frame.
    pub fn upload(&mut self) -> Result<Report, GpuError> {
        self.send(Frame::Next)
    }

    /// As [`upload`](Self::upload), for changes made later in the same frame: last frame's palettes stay as they are.
    pub fn amend(&mut self) -> Result<Report, GpuError> {
        self.send(Frame::Same)
    }

    fn send(&mut self, frame: Frame) -> Result<Report, GpuError> {
        self.node.graph().get(self.node.output())?;
        self.skins.clear();
        self.skins.extend(self.node.graph().skins().cloned());
        let (palettes, curves) = self.node.all_skins();
        self.output.upload(frame, &self.skins, palettes, curves)
    }

    /// Says that the pose has jumped rather than moved, so that the next frame has no motion vectors.
    pub fn teleport(&mut self) {
        self.output.has_past = false;
    }

    /// What to draw with, as index 0, with the skins in its graph's order.
    pub fn piece(&self) -> &Piece {
        &self.output.piece
    }

    /// Gives the node back, such as to put it on another device.
    pub fn into_node(self) -> SkinnedNode {
        self.node
    }
}

impl Deref for GpuSkinnedNode {
    type Target = SkinnedNode;

    fn deref(&self) -> &SkinnedNode {
        &self.node
    }
}

impl DerefMut for GpuSkinnedNode {
    fn deref_mut(&mut self) -> &mut SkinnedNode {
        &mut self.node
    }
}

/// A piece of one character, and what it holds.
#[derive(Debug)]
struct Output {
    piece: Piece,
    fixed_joints: Option<usize>,
    /// What it holds can be the next frame's past; and what it held could be this frame's.
    has_past: bool,
    had_past: bool,
    palette: Vec<JointMatrix>,
    curves: Vec<f32>,
}

impl Output {
    fn new(gpu: &GpuContext, skins: &[Arc<Skin>], size: BufferSize) -> Result<Self, GpuError> {
        let fixed_joints = match size {
            BufferSize::Default => gpu.options().default_buffer_size,
            BufferSize::Fixed(joints) => Some(joints),
        };
        let (layout, texels) = measure(gpu, skins, fixed_joints)?;
        let piece = gpu.guard(|| Ok(Piece::new(gpu, layout, 0..1, texels)))?;
        Ok(Self { piece, fixed_joints, has_past: false, had_past: false, palette: Vec::new(), curves: Vec::new() })
    }

    fn upload(
        &mut self,
        frame: Frame,
        skins: &[Arc<Skin>],
        palette: &[JointMatrix],
        curves: &[f32],
    ) -> Result<Report, GpuError> {
        let sent = self.piece.gpu.clone().guard(|| self.send(frame, skins, palette, curves));
        self.has_past = sent.is_ok();
        sent
    }

    fn send(
        &mut self,
        frame: Frame,
        skins: &[Arc<Skin>],
        palette: &[JointMatrix],
        curves: &[f32],
    ) -> Result<Report, GpuError> {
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
