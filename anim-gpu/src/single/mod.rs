//! One character on the GPU with no crowd. It is index 0 of a piece of its own.

mod output;

use std::ops::{Deref, DerefMut};
use std::slice;
use std::sync::Arc;

use anim_graph::{AnyHandle, Evaluator, Frame, Graph, Handle, JointMatrix, Skin, SkinController, SkinnedNode};
use output::Output;

use crate::{GpuContext, GpuError, Piece, UploadReport};

/// How many joints one character's buffer has room for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BufferSize {
    /// [`GpuOptions::default_buffer_size`](crate::GpuOptions::default_buffer_size) or, if there is none, as many as its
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
    pub fn upload(&mut self, graph: &Graph) -> Result<UploadReport, GpuError> {
        self.send(graph, Frame::Next)
    }

    /// As [`upload`](Self::upload), for changes made later in the same frame: last frame's palette stays as it is.
    pub fn amend(&mut self, graph: &Graph) -> Result<UploadReport, GpuError> {
        self.send(graph, Frame::Same)
    }

    fn send(&mut self, graph: &Graph, frame: Frame) -> Result<UploadReport, GpuError> {
        let pose = self.evaluator.palette(graph, self.handle, &mut self.palette)?;
        self.output.upload(frame, slice::from_ref(graph.get(self.handle)?.skin()), &self.palette, pose.curves())
    }

    /// Says that the pose has jumped rather than moved, so that the next frame has no motion vectors.
    pub fn teleport(&mut self) {
        self.output.teleport();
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
    pub fn upload(&mut self) -> Result<UploadReport, GpuError> {
        self.send(Frame::Next)
    }

    /// As [`upload`](Self::upload), for changes made later in the same frame: last frame's palettes stay as they are.
    pub fn amend(&mut self) -> Result<UploadReport, GpuError> {
        self.send(Frame::Same)
    }

    fn send(&mut self, frame: Frame) -> Result<UploadReport, GpuError> {
        self.node.graph().get(self.node.output())?;
        self.skins.clear();
        self.skins.extend(self.node.graph().skins().cloned());
        let (palettes, curves) = self.node.all_skins();
        self.output.upload(frame, &self.skins, palettes, curves)
    }

    /// Says that the pose has jumped rather than moved, so that the next frame has no motion vectors.
    pub fn teleport(&mut self) {
        self.output.teleport();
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
