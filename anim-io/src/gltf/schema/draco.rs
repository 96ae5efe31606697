//! How the JSON describes a compressed primitive.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{BufferView, Index, Whole};

#[derive(Default, Deserialize)]
pub(crate) struct Extensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub(crate) draco: Option<Stream>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Stream {
    pub(crate) buffer_view: Index<BufferView>,
    /// The number by which the stream knows each attribute that it holds.
    pub(crate) attributes: BTreeMap<String, Whole>,
}
