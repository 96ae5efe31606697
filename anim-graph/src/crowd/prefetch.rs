//! Asks early for the memory of the characters that a job is coming to.

use super::Character;
use crate::Graph;
use crate::graph::Node;

/// Where a graph's memory was when last seen, for prefetching: an address, with a size in the bits within a cache line.
///
/// What its controllers box mostly lies right after them, since a clone allocates in that order.
#[derive(Clone, Copy, Debug)]
pub(super) struct Footprint(usize);

impl Footprint {
    const LINE: usize = 64;
    const UNIT: usize = 256;
    const WORTH_FETCHING: usize = 4096;

    pub(super) fn of(graph: &Graph) -> Self {
        // Most of a graph this large is states that do not run.
        if graph.nodes().len() * size_of::<Node>() > Self::WORTH_FETCHING {
            return Self(0);
        }
        // The arena never uses its first slot.
        let bytes = graph.heap_bytes().saturating_sub(size_of::<(Node, u32)>()).min(Self::WORTH_FETCHING);
        Self(graph.address() / Self::LINE * Self::LINE + bytes.div_ceil(Self::UNIT))
    }
}

/// Asks for the memory of a seat, which says where its character's graph is.
#[inline(always)]
pub(super) fn prefetch_seat(members: &[Option<Character>], index: usize) {
    // Past the end, a page that was never touched would be looked up in vain in every frame.
    if let Some(seat) = members.get(index) {
        anim_core::internal::prefetch(std::ptr::from_ref(seat).addr(), size_of::<Character>());
    }
}

/// Asks for the memory of a character's graph, which is an allocation of its own.
#[inline(always)]
pub(super) fn prefetch(members: &[Option<Character>], index: usize) {
    if let Some(Some(character)) = members.get(index) {
        let Footprint(place) = character.footprint;
        anim_core::internal::prefetch(place, place % Footprint::LINE * Footprint::UNIT);
    }
}
