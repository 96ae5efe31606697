//! How the JSON describes binary data.

use serde::Deserialize;

use super::{Index, Whole};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Buffer {
    pub(crate) uri: Option<String>,
    pub(crate) byte_length: Whole,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct BufferView {
    pub(crate) buffer: Index<Buffer>,
    #[serde(default)]
    pub(crate) byte_offset: Whole,
    pub(crate) byte_length: Whole,
    /// Zero where the elements are packed tightly.
    #[serde(default)]
    pub(crate) byte_stride: Whole,
    #[cfg(feature = "meshopt")]
    #[serde(default)]
    pub(crate) extensions: super::meshopt::Extensions,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Accessor {
    pub(crate) buffer_view: Option<Index<BufferView>>,
    #[serde(default)]
    pub(crate) byte_offset: Whole,
    pub(crate) component_type: ComponentType,
    #[serde(default)]
    pub(crate) normalized: bool,
    pub(crate) count: Whole,
    #[serde(rename = "type")]
    pub(crate) element_type: ElementType,
    pub(crate) sparse: Option<Box<Sparse>>,
}

#[derive(Deserialize)]
pub(crate) struct Sparse {
    pub(crate) count: Whole,
    pub(crate) indices: SparseIndices,
    pub(crate) values: SparseValues,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SparseIndices {
    pub(crate) buffer_view: Index<BufferView>,
    #[serde(default)]
    pub(crate) byte_offset: Whole,
    pub(crate) component_type: ComponentType,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SparseValues {
    pub(crate) buffer_view: Index<BufferView>,
    #[serde(default)]
    pub(crate) byte_offset: Whole,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "Whole")]
pub(crate) enum ComponentType {
    I8 = 5120,
    U8 = 5121,
    I16 = 5122,
    U16 = 5123,
    U32 = 5125,
    F32 = 5126,
}

impl ComponentType {
    /// In bytes.
    pub(crate) fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }
}

impl TryFrom<Whole> for ComponentType {
    type Error = String;

    fn try_from(Whole(code): Whole) -> Result<Self, String> {
        let all = [Self::I8, Self::U8, Self::I16, Self::U16, Self::U32, Self::F32];
        all.into_iter().find(|&kind| kind as u32 == code).ok_or_else(|| format!("{code} is not a component type"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum ElementType {
    Scalar,
    Vec2,
    Vec3,
    Vec4,
    Mat2,
    Mat3,
    Mat4,
}

impl ElementType {
    pub(crate) fn columns_and_rows(self) -> (usize, usize) {
        match self {
            Self::Scalar => (1, 1),
            Self::Vec2 => (1, 2),
            Self::Vec3 => (1, 3),
            Self::Vec4 => (1, 4),
            Self::Mat2 => (2, 2),
            Self::Mat3 => (3, 3),
            Self::Mat4 => (4, 4),
        }
    }

    /// As the file spells it.
    pub(crate) fn name(self) -> String {
        format!("{self:?}").to_uppercase()
    }
}
