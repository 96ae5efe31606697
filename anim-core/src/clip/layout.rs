//! A read-only view of a clip's baked data, for a sampler that runs elsewhere, such as on a GPU.

use std::any::Any;
use std::convert::identity;
use std::sync::{Arc, Weak};

use super::rows::{Group, Lane, PackedNumber, project_constant};
use crate::planes::{Plane, read_lane};
use crate::{Channel, Clip, Ticks};

/// What a [`Clip`] was baked into: rows of packed keys on one time axis, and a few exact tracks.
#[derive(Clone, Copy, Debug)]
pub struct ClipLayout<'a>(&'a Clip);

impl<'a> ClipLayout<'a> {
    /// That of `clip`.
    #[inline]
    pub fn of(clip: &'a Clip) -> Self {
        Self(clip)
    }

    /// Equal for clips that share their keys. No other keys can have it while their [`owner`](Self::owner) is held.
    ///
    /// [`Clip::id`] would not do, since it is the same however finely a clip was baked.
    #[inline]
    pub fn address(self) -> usize {
        Arc::as_ptr(&self.0.keys).addr()
    }

    /// Alive for as long as any clip has these keys.
    pub fn owner(self) -> Weak<dyn Any + Send + Sync> {
        Arc::downgrade(&self.0.keys) as _
    }

    /// How many rows there are: at least one.
    pub fn row_count(self) -> usize {
        self.0.keys.rows.axis.rows()
    }

    /// The row at or before `time`, and the fraction of the way to the next, which is a multiple of 2⁻²⁴ below 1.
    #[inline(always)]
    pub fn locate(self, time: Ticks) -> (usize, f32) {
        let position = self.0.keys.rows.axis.locate(time);
        (position.before, position.fraction)
    }

    /// The key of `number` in one row.
    #[inline]
    pub fn key(self, row: usize, number: PackedNumber) -> u32 {
        number.key(self.0.keys.rows.row(row))
    }

    /// Each joint's rotation, as its stereographic projection from -1. Rows are unprojected, and then slerped.
    pub fn rotations(self) -> Vec<[PackedNumber; 3]> {
        self.numbers(&self.0.keys.rows.rotations, &self.0.base().rotations, self.joint_count(), project_constant)
    }

    /// Each joint's translation.
    pub fn translations(self) -> Vec<[PackedNumber; 3]> {
        self.numbers(&self.0.keys.rows.translations, &self.0.base().translations, self.joint_count(), identity)
    }

    /// Each joint's scale.
    pub fn scales(self) -> Vec<[PackedNumber; 3]> {
        self.numbers(&self.0.keys.rows.scales, &self.0.base().scales, self.joint_count(), identity)
    }

    /// Each curve.
    pub fn curves(self) -> Vec<[PackedNumber; 1]> {
        self.numbers(&self.0.keys.rows.curves, &self.0.base().curves, self.0.base().curves().len(), identity)
    }

    /// The tracks that replace what the rows give. They are sampled at no time before zero.
    #[inline]
    pub fn exact(self) -> &'a [Channel] {
        &self.0.keys.exact
    }

    fn joint_count(self) -> usize {
        self.0.skeleton().joints().len()
    }

    fn numbers<const N: usize, const P: usize>(
        self,
        groups: &[Group<N, P>],
        base: &[[Plane; P]],
        count: usize,
        to_row: impl Fn([f32; P]) -> [f32; N],
    ) -> Vec<[PackedNumber; N]> {
        let constant = |value| to_row(value).map(|origin| PackedNumber { origin, ..Default::default() });
        let mut numbers: Vec<_> = (0..count).map(|index| constant(read_lane(base, index))).collect();
        for (index, lane) in self.0.keys.rows.lanes(groups) {
            numbers[index] = match lane {
                Lane::Still(value) => constant(value),
                Lane::Packed(numbers) => numbers,
            };
        }
        numbers
    }
}
