//! How characters are laid out in a store. `palette.wgsl` reads what this writes.
//!
//! | Texels | Holds |
//! |---|---|
//! | 1 | where the records start, the length of one, and the first one's index in its batch |
//! | 1 for each skin | the texel of its first matrix and the number of its first curve, within a record |
//! | a record for each index | three rows for each matrix, half a texel for each curve, padding, and a footer |
//!
//! A footer holds the place in the store that it was sent to, whether the character has a past, and how far back the
//! record is that it shares, or zero. A curve is its value and the distance to the next curve that is not zero, so that
//! a shader steps over the morph targets that are at rest.

use std::sync::Arc;

use anim_graph::{JointMatrix, Link, Skin};

use crate::GpuError;
use crate::store::{Medium, Texel};

/// The sizes of the records for one set of skins.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub(crate) skins: Arc<[Arc<Skin>]>,
    /// The length of a record.
    pub(crate) stride: u32,
    /// The length of the directory that comes before the records.
    start: u32,
}

impl Layout {
    /// Fails unless a store can hold one record.
    pub(crate) fn new(medium: Medium, skins: &[Arc<Skin>]) -> Result<Self, GpuError> {
        let joints: u64 = skins.iter().map(|skin| skin.joints().len() as u64).sum();
        let curves: u64 = skins.iter().map(|skin| skin.skeleton().curves().len() as u64).sum();
        let (start, stride) = (1 + skins.len() as u64, stride(joints, curves));
        medium.fit(start + stride, || format!("a character of {joints} joints and {curves} curves"))?;
        Ok(Self { skins: skins.into(), stride: stride as u32, start: start as u32 })
    }

    pub(crate) fn is_for(&self, skins: &[Arc<Skin>]) -> bool {
        self.skins.iter().map(|skin| skin.id()).eq(skins.iter().map(|skin| skin.id()))
    }

    /// Where a record starts, which is also the length of a store for that many.
    pub(crate) fn address(&self, record: u32) -> u32 {
        self.start + record * self.stride
    }

    /// How many records a store of this length has room for.
    pub(crate) fn capacity(&self, texels: u32) -> u32 {
        (texels - self.start) / self.stride
    }

    /// The footer of a character that shares a record. It is sent alone, as a record of one texel.
    pub(crate) fn linking_footer(&self, first_index: u32, Link { follower, leader }: Link) -> Texel {
        let place = self.address(follower.index + 1 - first_index) - 1;
        [place, follower.has_past.into(), (follower.index - leader) * self.stride, 0]
    }

    /// What comes before the records, when the first is that of `first_index`.
    pub(crate) fn directory(&self, first_index: u32) -> Vec<Texel> {
        let joints: u32 = self.skins.iter().map(|skin| skin.joints().len() as u32).sum();
        let (mut matrix, mut curve) = (0, 2 * 3 * joints);
        let mut directory = vec![[self.start, self.stride, first_index, 0]];
        for skin in self.skins.iter() {
            directory.push([matrix, curve, 0, 0]);
            matrix += 3 * skin.joints().len() as u32;
            curve += skin.skeleton().curves().len() as u32;
        }
        directory
    }
}

/// The length of a record: whole cache lines, since copying into those is faster.
pub(crate) fn stride(joints: u64, curves: u64) -> u64 {
    (3 * joints + curves.div_ceil(2) + 1).next_multiple_of(4)
}

/// Writes one record, front to back as write-combined memory prefers.
#[inline]
pub(crate) fn write(
    out: wgpu::WriteOnly<'_, [u8]>,
    address: u32,
    has_past: bool,
    palettes: &[JointMatrix],
    curves: &[f32],
) {
    let footer_start = out.len() - size_of::<Texel>();
    let (body, mut footer) = out.split_at(footer_start);
    let (mut matrices, rest) = body.split_at(size_of_val(palettes));
    matrices.copy_from_slice(bytemuck::cast_slice(palettes));
    let mut next_active = 0;
    for (curve, out) in rest.into_chunks::<8>().0.into_iter().enumerate() {
        while next_active <= curve || curves.get(next_active) == Some(&0.0) {
            next_active += 1;
        }
        let value = curves.get(curve).map_or(0, |value| value.to_bits());
        out.write(bytemuck::cast([value, (next_active - curve) as u32]));
    }
    footer.copy_from_slice(bytemuck::cast_slice(&[address, has_past.into(), 0, 0]));
}
