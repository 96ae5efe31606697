//! How the JSON describes a compressed buffer view.

use serde::Deserialize;

use super::{Buffer, Index, Whole};

#[derive(Default, Deserialize)]
pub(crate) struct Extensions {
    /// The later extension only adds a filter to the earlier, and a version that a stream tells by itself.
    #[serde(rename = "KHR_meshopt_compression", alias = "EXT_meshopt_compression")]
    pub(crate) meshopt: Option<Box<Stream>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Stream {
    pub(crate) buffer: Index<Buffer>,
    #[serde(default)]
    pub(crate) byte_offset: Whole,
    pub(crate) byte_length: Whole,
    pub(crate) byte_stride: Whole,
    pub(crate) count: Whole,
    pub(crate) mode: Mode,
    #[serde(default)]
    pub(crate) filter: Filter,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}
