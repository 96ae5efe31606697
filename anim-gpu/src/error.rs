use std::ops::Range;

use anim_graph::GraphError;

/// Why something cannot be put on the GPU, or used there.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the fields")]
#[non_exhaustive]
pub enum GpuError {
    #[error("{what} needs {needed} {unit}, but the device's limit is {limit}")]
    PastLimit { what: String, unit: &'static str, needed: u64, limit: u64 },
    #[error(
        "evaluating on the GPU needs compute shaders and storage buffers, which this device lacks or \
         `Memory::Textures` turns off; the CPU evaluated the crowd instead"
    )]
    CannotEvaluate,
    #[error(
        "{asset} needs {needed} bytes on the GPU beside the {in_use} in use, but the device's limit is {limit}; the \
         CPU evaluated its characters instead"
    )]
    NoRoomForAsset { asset: String, needed: u64, in_use: u64, limit: u64 },
    #[error("the skin has {joints} joints, but its buffer has room for only {capacity}")]
    BufferTooSmall { joints: usize, capacity: usize },
    #[error("part {part} needs {needed} {kind}, but there are only {available}")]
    Shortfall { part: usize, kind: &'static str, needed: usize, available: usize },
    #[error("the part is for skin {skin}, but the characters have only {count}; is it another model's?")]
    UnknownSkin { skin: usize, count: usize },
    #[error("the part is for a skin of {expected} joints, but the characters' skin {skin} is another, of {found}")]
    ForeignSkin { skin: usize, expected: usize, found: usize },
    #[error("index {index} is not in this piece, which holds {indices:?}")]
    ForeignIndex { index: u32, indices: Range<u32> },
    #[error("the skinned vertices need {needed} bytes, but the output has only {available}")]
    OutputTooSmall { needed: u64, available: u64 },
    #[error("the output starts at byte {offset}, which is not a multiple of the device's {alignment}")]
    OutputMisaligned { offset: u64, alignment: u32 },
    #[error("the output buffer was made without `BufferUsages::STORAGE`")]
    OutputNotStorage,
    #[error("wgpu cannot bind the output, which may have been destroyed, unless the device is lost: {cause}")]
    OutputUnusable { cause: String },
    #[error("these were made with different `GpuContext`s; after a lost device, make them all again")]
    ForeignContext,
    #[error("the device is lost or out of memory: {cause}")]
    DeviceLost { cause: String },
    #[error(transparent)]
    Graph(#[from] GraphError),
}

/// `what` is only worded if there is an error.
pub(crate) fn check_limit(
    needed: u64,
    limit: u64,
    unit: &'static str,
    what: impl FnOnce() -> String,
) -> Result<(), GpuError> {
    if needed <= limit { Ok(()) } else { Err(GpuError::PastLimit { what: what(), unit, needed, limit }) }
}
