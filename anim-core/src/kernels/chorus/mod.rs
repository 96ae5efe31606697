//! The poses of a bundle whose characters all do the same thing, each at its own times and weights.
//!
//! With a character in each lane from the keys on, a clip's tables are read once for them all, a still joint is one
//! broadcast, and the palette kernel has nothing to transpose. The bits are those that each would get alone.

mod sample;
mod still;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::blend::ByCharacter;
use super::bundle::Locals;
use super::lanes::{Floats, load, splat, transpose};
use super::{Kernels, PaletteScratch, assert_fits, bundle_palettes};
use crate::clip::RootPin;
use crate::planes::{LANES, Plane};
use crate::prefetch::Ahead;
use crate::{Clip, JointMatrix, Mask, Pose, PoseKind, Skeleton, Skin, Ticks};

/// A pose for each lane of a vector.
#[derive(Debug, Default)]
pub struct Chorus {
    /// Each of its blocks is one joint or curve, so what finds a joint in a pose must not be used on it.
    poses: Pose,
    words: sample::Words,
}

impl Chorus {
    /// Whether [`sample`](Self::sample) takes `clip`.
    #[inline]
    pub fn can_sample(clip: &Clip) -> bool {
        clip.exact_tracks() == 0
    }

    /// [`Kernels::sample`] for the curves and the first `joints` joints. The others may be left at rest.
    pub fn sample(&mut self, kernels: Kernels, clip: &Clip, times: &[Ticks; LANES], joints: usize) {
        assert!(Self::can_sample(clip), "a chorus cannot sample exact tracks");
        let (rows, base, Self { poses, words }) = (&clip.keys.rows, clip.base(), self);
        poses.take_shape_by_character(base);
        words.make_room(rows);
        dispatch!(kernels.token, simd => sample::sample(simd, rows, base, times, joints, words, poses));
    }

    /// Puts the [base](PoseKind::base) of `kind` in every lane.
    pub fn clear(&mut self, kernels: Kernels, skeleton: &Skeleton, kind: PoseKind) {
        let (base, poses) = (kind.base(skeleton), &mut self.poses);
        poses.take_shape_by_character(base);
        dispatch!(kernels.token, simd => still::clear(simd, base, poses));
    }

    /// [`RootPin::apply`] in each leading lane.
    pub fn pin(&mut self, pin: RootPin<'_>, times: &[Ticks]) {
        let poses = &mut self.poses;
        for (lane, &time) in times.iter().enumerate() {
            let (joint, local) = pin.pinned(time, |joint| poses.local_in_lane(joint.index() * LANES + lane));
            poses.set_local_in_lane(joint.index() * LANES + lane, local);
        }
        // Alone, the joint's whole block would count as changed, and blending a joint with itself can change its last bits.
        poses.rotations.change_whole_blocks();
        poses.translations.change_whole_blocks();
        poses.scales.change_whole_blocks();
    }

    /// [`Kernels::blend`], by weights of one [`MixKind`](super::MixKind).
    pub fn blend(&mut self, kernels: Kernels, layer: &Self, weights: &[f32; LANES], mask: Option<&Mask>) {
        kernels.blend_by(&mut self.poses, &layer.poses, ByCharacter(weights), mask);
    }

    /// [`Kernels::add`], by weights of one [`MixKind`](super::MixKind).
    pub fn add(&mut self, kernels: Kernels, delta: &Self, weights: &[f32; LANES], mask: Option<&Mask>) {
        kernels.add_by(&mut self.poses, &delta.poses, ByCharacter(weights), mask);
    }

    /// Takes the poses of `other`.
    pub fn copy(&mut self, other: &Self) {
        self.poses.clone_from(&other.poses);
    }

    /// The palette of each leading lane, at its start in `out`, while it fetches about as much of `ahead`.
    ///
    /// # Panics
    /// Unless the starts are in order, and fill more than half of a vector's lanes.
    pub fn palettes(
        &self,
        kernels: Kernels,
        skin: &Skin,
        scratch: &mut PaletteScratch,
        (out, starts): (&mut [JointMatrix], &[usize]),
        ahead: &mut Ahead,
    ) {
        assert_fits(skin, &self.poses);
        let Pose { rotations, translations, scales, .. } = &self.poses;
        let locals = Locals {
            rotations,
            translations: &translations[..self.poses.not_at_rest(translations)],
            scales: &scales[..self.poses.not_at_rest(scales)],
        };
        bundle_palettes(kernels, (skin, locals), &mut scratch.bundle, (out, starts), ahead);
    }

    /// The curves of each leading lane, at its start in `out`.
    pub fn curves(&self, kernels: Kernels, (out, starts): (&mut [f32], &[usize])) {
        dispatch!(kernels.token, simd => curves(simd, &self.poses.curves, out, starts));
    }
}

#[simd]
fn curves<S: Simd>(simd: S, curves: &[[Plane; 1]], out: &mut [f32], starts: &[usize]) {
    let width = Floats::<S>::LEN;
    let whole = curves.chunks_exact(width);
    for (first, curves) in (0..).step_by(width).zip(whole.clone()) {
        let mut vectors = [splat(simd, 0.0); LANES];
        for curve in 0..width {
            vectors[curve] = load(simd, &curves[curve][0].0, 0);
        }
        for (vector, start) in transpose(simd, vectors)[..width].iter().zip(starts) {
            vector.store_slice(&mut out[start + first..][..width]);
        }
    }
    for (curve, [Plane(lanes)]) in (whole.len() * width..).zip(whole.remainder()) {
        lanes.iter().zip(starts).for_each(|(&value, start)| out[start + curve] = value);
    }
}
