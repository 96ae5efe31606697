use glam::Vec3;

use super::envelope::Envelope;
use super::{Reach, Weights};
use crate::{Bounds, Clip, Mask, PoseKind, Skeleton, Skin, Ticks};

/// Rounding and the sampler's approximations can extend the reach by a little.
const MARGIN: f32 = 1.005;
const LARGEST_RADIUS: f32 = 1e30;

/// Bounds on whatever can be made by blending, masking and adding some poses of one skeleton, without making it.
///
/// Tell it of each pose once and each operation, in any order.
#[derive(Clone, Copy, Debug)]
pub struct Sweep<'a> {
    skeleton: &'a Skeleton,
    shift: Bounds,
    whole: Envelope,
    additive: Envelope,
    additions: u32,
    is_trunk_split: bool,
}

impl<'a> Sweep<'a> {
    /// A sweep over no poses.
    #[inline]
    pub fn new(skeleton: &'a Skeleton) -> Self {
        let none = Envelope::NONE;
        Self { skeleton, shift: Bounds::EMPTY, whole: none, additive: none, additions: 0, is_trunk_split: false }
    }

    /// Includes the pose of `clip` at `time`.
    #[inline]
    pub fn sample(&mut self, clip: &Clip, time: Ticks) {
        match clip.kind() {
            PoseKind::Whole => {
                self.shift = self.shift.union(clip.keys.path.at(time));
                self.whole = self.whole.plus(clip.keys.envelope);
            }
            PoseKind::Additive => self.additive = self.additive.plus(clip.keys.envelope),
        }
    }

    /// Includes the rest pose.
    pub fn rest(&mut self) {
        self.shift = self.shift.union(Bounds::around([Vec3::ZERO]));
        self.whole.curves = self.whole.curves.plus(Weights::of(self.skeleton.rest().curves()));
    }

    /// Allows for a blend through `mask`. Blends without one need no mention.
    #[inline]
    pub fn mask(&mut self, mask: &Mask) {
        self.is_trunk_split |= mask.splits_trunk;
    }

    /// Allows for an additive pose to be added to a whole one at `weight`, from 0 to 255.
    #[inline]
    pub fn add(&mut self, weight: f32) {
        self.additions += if weight > 1.0 { u32::from(weight as u8) + 1 } else { 1 };
    }

    /// A box that contains every joint.
    #[inline]
    pub fn joint_bounds(&self) -> Bounds {
        self.bounds(self.skeleton.trunk.reach)
    }

    /// A box that contains every skinned and morphed vertex of the meshes that `skin` [covers](Skin::covering).
    #[inline]
    pub fn skin_bounds(&self, skin: &Skin) -> Bounds {
        skin.cover.as_ref().map_or(Bounds::EMPTY, |cover| self.bounds(cover.reach))
    }

    #[inline]
    fn bounds(&self, reach: Reach) -> Bounds {
        let trunk = &self.skeleton.trunk;
        let all = (0..self.additions).fold(self.whole, |sum, _| sum.plus(self.additive));
        let unmapped_travel =
            if self.is_trunk_split { all.travel } else { self.additions as f32 * self.additive.travel };
        let left_behind = if reach.has_stragglers { all.travel } else { 0.0 };
        let swing = (all.warp - 1.0).min(all.growth + 1.0) * (trunk.length + all.travel);
        let radius = all.growth * (reach.radius + all.slack + reach.morphs.at(all.curves) + left_behind);
        let radius = (radius + swing + unmapped_travel) * MARGIN + (trunk.length + all.travel) * 1e-6;
        // Overflow gives infinity or NaN. The radius has the trunk's length and travel in it, so it shows theirs too.
        if !(0.0..LARGEST_RADIUS).contains(&radius) {
            return Bounds::LARGEST;
        }
        let shift = if self.is_trunk_split { Bounds::around([Vec3::ZERO]) } else { self.shift };
        Bounds { min: trunk.anchor + shift.min - radius, max: trunk.anchor + shift.max + radius }
    }
}
