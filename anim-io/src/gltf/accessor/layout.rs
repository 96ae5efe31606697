//! From the bytes of an element to its numbers.

use std::slice::Chunks;

use crate::error::{Result, invalid};
use crate::gltf::schema::{Accessor, ComponentType, ElementType};

/// How one element is stored.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    element_type: ElementType,
    component_type: ComponentType,
    is_normalized: bool,
}

impl Layout {
    pub(crate) fn of(&Accessor { element_type, component_type, normalized, .. }: &Accessor) -> Self {
        Self { element_type, component_type, is_normalized: normalized }
    }

    /// A compressed stream says for itself what it holds.
    #[cfg(feature = "draco")]
    pub(crate) fn stored_as(self, component_type: ComponentType) -> Self {
        Self { component_type, ..self }
    }

    pub(super) fn of_indices(component_type: ComponentType) -> Self {
        Self { element_type: ElementType::Scalar, component_type, is_normalized: false }
    }

    /// In bytes, with padding.
    pub(crate) fn size(self) -> usize {
        self.element_type.columns_and_rows().0 * self.column_size()
    }

    /// Each column of a matrix starts on a multiple of four bytes.
    fn column_size(self) -> usize {
        let (columns, rows) = self.element_type.columns_and_rows();
        (rows * self.component_type.size()).next_multiple_of(if columns > 1 { 4 } else { 1 })
    }

    fn convert<T, const N: usize, const SIZE: usize>(
        self,
        elements: Chunks<'_, u8>,
        out: &mut [[T; N]],
        number: impl Fn([u8; SIZE]) -> T,
    ) {
        let (columns, rows) = self.element_type.columns_and_rows();
        debug_assert_eq!(columns * rows, N);
        // Counted in components, of which a column's padding is always a whole number.
        let positions: [usize; N] =
            std::array::from_fn(|index| index / rows * self.column_size() / SIZE + index % rows);
        for (element, out) in elements.zip(out) {
            let (components, _) = element.as_chunks();
            *out = positions.map(|position| number(components[position]));
        }
    }
}

/// What an accessor can be read as.
pub(crate) trait Number: Copy + Default {
    /// Fills `out` from `elements`, each of which has at least the layout's size.
    fn decode<const N: usize>(layout: Layout, elements: Chunks<'_, u8>, out: &mut [[Self; N]]) -> Result<()>;
}

impl Number for f32 {
    fn decode<const N: usize>(layout: Layout, elements: Chunks<'_, u8>, out: &mut [[Self; N]]) -> Result<()> {
        macro_rules! integers {
            ($stored:ty) => {
                layout.convert(elements, out, |bytes| {
                    let number = <$stored>::from_le_bytes(bytes) as f32;
                    if layout.is_normalized { (number / <$stored>::MAX as f32).max(-1.0) } else { number }
                })
            };
        }
        match layout.component_type {
            ComponentType::I8 => integers!(i8),
            ComponentType::U8 => integers!(u8),
            ComponentType::I16 => integers!(i16),
            ComponentType::U16 => integers!(u16),
            ComponentType::U32 => integers!(u32),
            ComponentType::F32 => layout.convert(elements, out, f32::from_le_bytes),
        }
        Ok(())
    }
}

impl Number for u32 {
    fn decode<const N: usize>(layout: Layout, elements: Chunks<'_, u8>, out: &mut [[Self; N]]) -> Result<()> {
        match (layout.component_type, layout.is_normalized) {
            (ComponentType::U8, false) => layout.convert(elements, out, |[byte]| byte.into()),
            (ComponentType::U16, false) => layout.convert(elements, out, |bytes| u16::from_le_bytes(bytes).into()),
            (ComponentType::U32, false) => layout.convert(elements, out, u32::from_le_bytes),
            _ => return Err(invalid("indices and joints must be unsigned integers, not normalised")),
        }
        Ok(())
    }
}

// No part of a model is a MAT2 or a MAT3, so no file reaches the padding.
#[cfg(test)]
mod tests {
    use super::*;

    fn matrices<const N: usize>(
        element_type: ElementType,
        component_type: ComponentType,
        bytes: &[u8],
    ) -> Vec<[f32; N]> {
        let layout = Layout { element_type, component_type, is_normalized: false };
        let mut out = vec![[0.0; N]; bytes.len() / layout.size()];
        f32::decode(layout, bytes.chunks(layout.size()), &mut out).unwrap();
        out
    }

    #[test]
    fn matrix_columns_skip_their_padding() {
        let two = matrices(ElementType::Mat2, ComponentType::U8, &[1, 2, 99, 99, 3, 4, 99, 99].repeat(2));
        assert_eq!(two, [[1.0, 2.0, 3.0, 4.0]; 2]);

        let padded: [u8; 12] = [1, 2, 3, 99, 4, 5, 6, 99, 7, 8, 9, 99];
        let expected = [[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0]; 2];
        assert_eq!(matrices(ElementType::Mat3, ComponentType::I8, &padded.repeat(2)), expected);
        let shorts = padded.map(|number| [number, 0]);
        assert_eq!(matrices(ElementType::Mat3, ComponentType::I16, &shorts.as_flattened().repeat(2)), expected);
    }
}
