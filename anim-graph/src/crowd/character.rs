use std::ops::{Deref, DerefMut};

use super::mirror::Revision;
use crate::clock::Rate;
use crate::graph::Node;
use crate::handle::Stamp;
use crate::{Graph, GraphError};

slotmap::new_key_type! {
    pub(super) struct CharacterKey;
}

/// A character in a [`Crowd`](crate::Crowd), and in every clone made of that crowd afterwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CharacterId {
    pub(super) key: CharacterKey,
    pub(super) stamp: Stamp,
}

/// Whether a crowd evaluates a character.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Visibility {
    /// Its palettes are kept up to date.
    #[default]
    Visible,
    /// Its time and events go on, and its palettes are left as they are.
    Hidden,
}

/// A [`Graph`] in a crowd, which it dereferences to, with the crowd's settings for it.
#[derive(Debug)]
pub struct Character {
    pub(super) graph: Graph,
    pub(super) id: CharacterId,
    pub(super) visibility: Visibility,
    pub(super) time_scale: Rate,
    /// What scaling left over of a tick, so that a scaled clock does not depend on how time is cut.
    pub(super) spare_time: u32,
    /// The crowd's palettes for it are up to date, unless its graph has since moved by itself.
    pub(super) is_evaluated: bool,
    /// What mirrors know its pose by, unless its graph has since moved by itself.
    pub(super) revision: Option<Revision>,
    /// How often it has teleported, wrapping round.
    pub(super) teleports: u16,
    footprint: Footprint,
}

/// Where a graph's memory was when last seen, for prefetching: an address, with a size in the bits within a cache line.
///
/// What its controllers box mostly lies right after them, since a clone allocates in that order.
#[derive(Clone, Copy, Debug)]
struct Footprint(usize);

impl Footprint {
    const LINE: usize = 64;
    const UNIT: usize = 256;
    const WORTH_FETCHING: usize = 4096;

    fn of(graph: &Graph) -> Self {
        // Most of a graph this large is states that do not run.
        if graph.nodes().len() * size_of::<Node>() > Self::WORTH_FETCHING {
            return Self(0);
        }
        // The arena never uses its first slot.
        let bytes = graph.heap_bytes().saturating_sub(size_of::<(Node, u32)>()).min(Self::WORTH_FETCHING);
        Self(graph.address() / Self::LINE * Self::LINE + bytes.div_ceil(Self::UNIT))
    }
}

impl Character {
    pub(super) fn new(id: CharacterId, mut graph: Graph) -> Self {
        graph.forget_events();
        let footprint = Footprint::of(&graph);
        Self {
            graph,
            id,
            visibility: Visibility::Visible,
            time_scale: Rate::ONE,
            spare_time: 0,
            is_evaluated: false,
            revision: None,
            teleports: 0,
            footprint,
        }
    }

    /// Asks early for its first controllers, since every graph is an allocation of its own.
    #[inline(always)]
    pub(super) fn prefetch(&self) {
        anim_core::prefetch(self.footprint.0, self.footprint.0 % Footprint::LINE * Footprint::UNIT);
    }

    /// Its handle in the crowd.
    #[inline]
    pub fn id(&self) -> CharacterId {
        self.id
    }

    /// Whether the crowd evaluates it.
    #[inline]
    pub fn visibility(&self) -> Visibility {
        self.visibility
    }

    /// Whether the next [`Crowd::evaluate`](crate::Crowd::evaluate) will work on it.
    #[inline]
    pub fn is_due(&self) -> bool {
        self.visibility == Visibility::Visible && (!self.is_evaluated || self.graph.is_dirty())
    }

    /// Whether it [is due](Self::is_due), after which it is not.
    #[inline(always)]
    pub(super) fn claim(&mut self) -> bool {
        let is_due = self.is_due();
        if is_due {
            self.notice_change();
            self.is_evaluated = true;
        }
        is_due
    }

    /// Hands the graph's one dirty bit on to both kinds of result: the crowd's own and its mirrors'.
    #[inline(always)]
    pub(super) fn notice_change(&mut self) {
        if self.graph.is_dirty() {
            self.graph.mark_clean();
            (self.is_evaluated, self.revision) = (false, None);
        }
    }

    /// Says that its pose has jumped rather than moved, so that its next frame has no motion vectors.
    pub fn teleport(&mut self) {
        (self.teleports, self.revision) = (self.teleports.wrapping_add(1), None);
    }

    /// Hides or shows it.
    pub fn set_visibility(&mut self, visibility: Visibility) {
        self.visibility = visibility;
    }

    /// What the crowd's steps are multiplied by for this character.
    pub fn time_scale(&self) -> f32 {
        self.time_scale.into()
    }

    /// Slows, speeds up or, at 0, freezes the whole character. It cannot be negative.
    pub fn set_time_scale(&mut self, scale: f32) -> Result<(), GraphError> {
        if scale < 0.0 {
            return Err(GraphError::NegativeTimeScale { scale });
        }
        scale.try_into().map(|scale| self.time_scale = scale)
    }
}

// Not `Clone`: a user who copied one character over another would copy its id too.
impl Character {
    pub(super) fn duplicate(&self) -> Self {
        let graph = self.graph.clone();
        Self { footprint: Footprint::of(&graph), graph, is_evaluated: false, ..*self }
    }

    pub(super) fn restore(&mut self, source: &Self) {
        self.graph.clone_from(&source.graph);
        (self.id, self.visibility) = (source.id, source.visibility);
        (self.time_scale, self.spare_time) = (source.time_scale, source.spare_time);
        self.footprint = Footprint::of(&self.graph);
    }
}

impl Deref for Character {
    type Target = Graph;

    #[inline]
    fn deref(&self) -> &Graph {
        &self.graph
    }
}

impl DerefMut for Character {
    #[inline]
    fn deref_mut(&mut self) -> &mut Graph {
        // The caller may put in another graph altogether, with a clean flag of its own.
        (self.is_evaluated, self.revision) = (false, None);
        &mut self.graph
    }
}
