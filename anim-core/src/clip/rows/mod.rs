//! The baked form of a clip: rows of small integers on one evenly spaced time axis.

mod axis;
mod group;
mod pack;
mod projection;
mod stored;

pub(crate) use axis::Axis;
pub use group::PackedNumber;
pub(crate) use group::{Field, Group, KEY_BITS, KEY_WINDOW, Lane, TABLE_WINDOW, largest_key};
pub(crate) use pack::{Block, Blocks, Grid, Lanes};
pub(crate) use projection::{project, project_constant, unproject};

use crate::Ticks;
use crate::planes::LANES;
use crate::prefetch::prefetch;

/// How far a clip's rotations may turn from one row to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arcs {
    /// Little enough for a quicker slerp to stay within the tolerance.
    Short,
    Any,
}

/// Everything of a clip that the SIMD sampler reads. Each property's groups are in the order of their blocks.
#[derive(Clone, Debug)]
pub(crate) struct Rows {
    pub(crate) axis: Axis,
    pub(crate) arcs: Arcs,
    pub(crate) stride: usize,
    /// The rows, and then the groups' tables from the last to the first. A vector's load may run on past what it is
    /// for, and in this order there are nearly always bytes there already.
    bytes: Box<[u8]>,
    pub(crate) rotations: Box<[Group<3, 4>]>,
    pub(crate) translations: Box<[Group<3, 3>]>,
    pub(crate) scales: Box<[Group<3, 3>]>,
    pub(crate) curves: Box<[Group<1, 1>]>,
}

impl Rows {
    /// The bytes from the start of a row on.
    #[inline(always)]
    pub(crate) fn row(&self, index: usize) -> &[u8] {
        &self.bytes[index * self.stride..]
    }

    pub(crate) fn keys(&self) -> &[u8] {
        &self.bytes[..self.axis.rows() * self.stride]
    }

    pub(crate) fn keys_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[..self.axis.rows() * self.stride]
    }

    #[inline(always)]
    pub(crate) fn table<const N: usize, const P: usize>(&self, group: &Group<N, P>) -> &[u8; TABLE_WINDOW] {
        self.bytes[self.bytes.len() - group.table as usize..].first_chunk().expect("the bytes end with a whole window")
    }

    /// Each joint or curve that `groups` hold, with its index.
    pub(crate) fn lanes<const N: usize, const P: usize>(
        &self,
        groups: &[Group<N, P>],
    ) -> impl Iterator<Item = (usize, Lane<N, P>)> {
        groups.iter().flat_map(|group| (usize::from(group.block) * LANES..).zip(group.unpack(self.table(group))))
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, time: Ticks) {
        prefetch(self.bytes.as_ptr().addr() + self.axis.locate(time).before * self.stride, 2 * self.stride);
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        let Self { bytes, rotations, translations, scales, curves, .. } = self;
        let linear = size_of_val(&**translations) + size_of_val(&**scales) + size_of_val(&**curves);
        bytes.len() + size_of_val(&**rotations) + linear
    }
}
