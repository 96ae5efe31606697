use std::ops::Deref;

use bytemuck::{Pod, Zeroable};

/// How many joints or curves share a [`Plane`].
pub(crate) const LANES: usize = 16;

/// One component of sixteen joints, or sixteen curves.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Plane(pub(crate) [f32; LANES]);

impl Plane {
    pub(crate) const ZERO: Self = Self([0.0; LANES]);
    pub(crate) const ONE: Self = Self([1.0; LANES]);
}

/// One property of a pose: a block of `N` planes for every sixteen joints.
///
/// Most clips move a few offsets near the root and no scales, so kernels skip the blocks that nothing has changed.
#[derive(Debug)]
pub(crate) struct Planes<const N: usize> {
    blocks: Vec<[Plane; N]>,
    /// The blocks from here on are those of the pose's base.
    changed: usize,
}

impl<const N: usize> Planes<N> {
    pub(crate) fn filled(block: [Plane; N], lanes: usize) -> Self {
        Self { blocks: vec![block; lanes.div_ceil(LANES)], changed: 0 }
    }

    /// The leading blocks, which may differ from the base.
    #[inline(always)]
    pub(crate) fn changed(&self) -> usize {
        self.changed
    }

    /// Declares that the blocks from `first` on are the base.
    #[inline(always)]
    pub(crate) fn settle_from(&mut self, first: usize) {
        self.changed = first;
    }

    /// Becomes the first `count` lanes of `base`, each filling a block of its own.
    pub(crate) fn spread_from(&mut self, base: &Self, count: usize) {
        self.blocks.clear();
        self.blocks.extend((0..count).map(|index| read_lane(base, index).map(|value| Plane([value; LANES]))));
        self.changed = 0;
    }

    /// The first `count` blocks, to change.
    #[inline(always)]
    pub(crate) fn change(&mut self, count: usize) -> &mut [[Plane; N]] {
        self.changed = self.changed.max(count);
        &mut self.blocks[..count]
    }

    /// After [`spread_from`](Self::spread_from), counts as changed all that shared a block with anything that has.
    #[inline]
    pub(crate) fn change_whole_blocks(&mut self) {
        self.changed = self.changed.next_multiple_of(LANES).min(self.len());
    }

    /// The first `count` blocks, to overwrite. The others go back to `base`.
    #[inline(always)]
    pub(crate) fn restart(&mut self, base: &Self, count: usize) -> &mut [[Plane; N]] {
        if self.changed > count {
            self.blocks[count..self.changed].copy_from_slice(&base.blocks[count..self.changed]);
        }
        self.changed = count;
        &mut self.blocks[..count]
    }

    /// Takes the values of `other`, whose base may be another.
    pub(crate) fn overwrite(&mut self, other: &Self) {
        self.change(other.len()).copy_from_slice(other);
    }

    #[inline]
    pub(crate) fn set_lane(&mut self, index: usize, values: [f32; N]) {
        write_lane(self.change(index / LANES + 1), index, values);
    }
}

impl<const N: usize> Deref for Planes<N> {
    type Target = [[Plane; N]];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.blocks
    }
}

impl<const N: usize> Clone for Planes<N> {
    fn clone(&self) -> Self {
        Self { blocks: self.blocks.clone(), changed: self.changed }
    }

    fn clone_from(&mut self, source: &Self) {
        self.blocks.clone_from(&source.blocks);
        self.changed = source.changed;
    }
}

#[inline(always)]
pub(crate) fn read_lane<const N: usize>(blocks: &[[Plane; N]], index: usize) -> [f32; N] {
    let mut values = [0.0; N];
    values.iter_mut().zip(&blocks[index / LANES]).for_each(|(value, plane)| *value = plane.0[index % LANES]);
    values
}

#[inline]
pub(crate) fn write_lane<const N: usize>(blocks: &mut [[Plane; N]], index: usize, values: [f32; N]) {
    blocks[index / LANES].iter_mut().zip(values).for_each(|(plane, value)| plane.0[index % LANES] = value);
}
