use std::mem;

use anim_core::{JointMatrix, Skin};

use super::BUNDLE;

/// Where a bundle's results go. Each character has the palettes and curves at its index, skin after skin.
pub(crate) struct Rooms<'a> {
    pub(crate) palettes: &'a mut [JointMatrix],
    pub(crate) curves: &'a mut [f32],
    /// How far it is in each from one index to the next.
    pub(crate) palette_stride: usize,
    pub(crate) curve_stride: usize,
    /// In order.
    pub(crate) indices: &'a [usize],
}

impl Rooms<'_> {
    /// Has the next skin's palettes written, and then any curves. A writer is given the start of each character's room.
    #[inline(always)]
    pub(super) fn fill(
        &mut self,
        skin: &Skin,
        palettes: impl FnOnce((&mut [JointMatrix], &[usize])),
        curves: impl FnOnce((&mut [f32], &[usize])),
    ) {
        let (count, curve_count) = (self.indices.len(), skin.skeleton().curves().len());
        let starts = |stride: usize| {
            let mut starts = [0; BUNDLE];
            starts.iter_mut().zip(self.indices).for_each(|(start, index)| *start = index * stride);
            starts
        };
        palettes((self.palettes, &starts(self.palette_stride)[..count]));
        self.palettes = &mut mem::take(&mut self.palettes)[skin.joints().len()..];
        if curve_count > 0 {
            curves((self.curves, &starts(self.curve_stride)[..count]));
            self.curves = &mut mem::take(&mut self.curves)[curve_count..];
        }
    }
}
