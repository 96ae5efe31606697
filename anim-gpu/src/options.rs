//! What an engine chooses when it makes a [`GpuContext`](crate::GpuContext).

/// Whether last frame's palettes and curves are kept, for motion vectors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum History {
    /// They are not, and the WGSL has no `anim_previous`.
    #[default]
    Off,
    /// They are, for twice the GPU memory and one more copy on the GPU in each frame.
    Kept,
}

/// Where shaders read palettes and meshes from. The WGSL's functions are the same either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Memory {
    /// Storage buffers if the device's vertex shaders can read those and it has compute shaders, and otherwise textures.
    #[default]
    Automatic,
    /// Textures, which leave every storage buffer binding to the engine.
    Textures,
}

/// Where [`Palettes`](crate::Palettes) has a crowd's poses worked out. Time, events, root motion and joint queries are
/// the CPU's either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Evaluation {
    /// On the crowd's threads, and each palette is uploaded. The bits are the same on every device.
    #[default]
    Cpu,
    /// In a compute shader, and only each plan is uploaded. A character whose plan the shader cannot run takes the
    /// CPU path by itself, and counts among the [`fallbacks`](crate::UploadReport::fallbacks).
    Gpu,
}

/// The settings of a [`GpuContext`](crate::GpuContext).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GpuOptions {
    /// Whether the CPU or the GPU evaluates crowds.
    pub evaluation: Evaluation,
    /// Whether there are motion vectors.
    pub history: History,
    /// Storage buffers or textures.
    pub memory: Memory,
    /// How many joints [`BufferSize::Default`](crate::BufferSize::Default) has room for. With none, it fits the skin.
    #[doc(alias = "setDefaultBufferSize")]
    pub default_buffer_size: Option<usize>,
}
