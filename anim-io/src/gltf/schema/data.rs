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
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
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
        match code {
            5120 => Ok(Self::I8),
            5121 => Ok(Self::U8),
            5122 => Ok(Self::I16),
            5123 => Ok(Self::U16),
            5125 => Ok(Self::U32),
            5126 => Ok(Self::F32),
            _ => Err(format!("{code} is not a component type")),
        }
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
