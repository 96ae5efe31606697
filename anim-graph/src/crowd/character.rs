use std::ops::{Deref, DerefMut};

use super::Lod;
use super::mirror::Revision;
use super::prefetch::Footprint;
use crate::clock::Rate;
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
    lod: Lod,
    status: Status,
    /// What mirrors know its pose by, unless it has news.
    pub(super) revision: Option<Revision>,
    /// How often it has teleported, wrapping round.
    pub(super) teleports: u8,
    pub(super) footprint: Footprint,
}

bitflags::bitflags! {
    /// Where a character's results stand. Those that are up to date are so unless it has news.
    #[derive(Clone, Copy, Debug)]
    struct Status: u8 {
        /// It has changed in a way that its graph's dirty bit may not show.
        const TOUCHED = 1;
        /// This frame is not its turn, so any change waits.
        const RESTING = 1 << 1;
        /// The crowd's own palettes for it are up to date.
        const EVALUATED = 1 << 2;
        /// What it shares palettes by is up to date.
        const DESCRIBED = 1 << 3;
        /// It has another character's palettes.
        const FOLLOWING = 1 << 4;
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
            lod: Lod::L0,
            status: Status::empty(),
            revision: None,
            teleports: 0,
            footprint,
        }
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
        let needed = if self.is_following() { Status::DESCRIBED } else { Status::EVALUATED };
        self.visibility == Visibility::Visible && (!self.status.contains(needed) || self.has_news())
    }

    /// Whether it [is due](Self::is_due), after which it is not.
    #[inline(always)]
    pub(super) fn claim(&mut self) -> bool {
        let is_due = self.is_due();
        if is_due {
            self.notice_change();
            self.status.insert(Status::EVALUATED);
        }
        is_due
    }

    #[inline(always)]
    fn has_news(&self) -> bool {
        !self.status.contains(Status::RESTING) && (self.status.contains(Status::TOUCHED) || self.graph.is_dirty())
    }

    /// Hands the graph's one dirty bit on to every kind of result: the crowd's own, its mirrors' and sharing.
    #[inline(always)]
    pub(super) fn notice_change(&mut self) {
        if self.has_news() {
            self.outdate();
        }
    }

    /// Has its results made again, whether or not it is its turn.
    #[inline(always)]
    pub(super) fn outdate(&mut self) {
        self.graph.mark_clean();
        (self.status, self.revision) = (self.status & Status::FOLLOWING, None);
    }

    /// Forgets all its results, and whose it shares.
    pub(super) fn start_afresh(&mut self) {
        self.outdate();
        self.set_following(false);
    }

    /// Its changes are handed on at its turn, so that none is lost when a frame is advanced but not evaluated.
    #[inline(always)]
    pub(super) fn begin_frame(&mut self, is_turn: bool, is_reshaped: bool) {
        self.status.set(Status::RESTING, !is_turn);
        if is_reshaped {
            self.status.insert(Status::TOUCHED);
        }
        self.notice_change();
    }

    #[inline(always)]
    fn is_following(&self) -> bool {
        self.status.contains(Status::FOLLOWING)
    }

    pub(super) fn set_following(&mut self, is_following: bool) {
        self.status.set(Status::FOLLOWING, is_following);
        self.status.remove(Status::EVALUATED);
    }

    /// Whether it needs a new likeness, after which it does not.
    #[inline(always)]
    pub(super) fn update_likeness(&mut self, may_share: bool) -> bool {
        self.notice_change();
        let was_described = self.status.contains(Status::DESCRIBED);
        self.status.set(Status::DESCRIBED, may_share);
        may_share && !was_described
    }

    /// Its level of detail.
    #[inline]
    pub fn lod(&self) -> Lod {
        self.lod
    }

    /// Sets its level of detail. A change has it evaluated in this frame, and [fades](crate::Detail::FADE) the joints
    /// that come or go. Setting the level that it has costs nothing.
    #[inline]
    pub fn set_lod(&mut self, lod: Lod) {
        if std::mem::replace(&mut self.lod, lod) != lod {
            self.outdate();
        }
    }

    /// Says that its pose has jumped rather than moved, so that its next frame has no motion vectors.
    pub fn teleport(&mut self) {
        self.teleports = self.teleports.wrapping_add(1);
        self.outdate();
    }

    /// Hides or shows it. One that is shown again does not wait for its turn.
    pub fn set_visibility(&mut self, visibility: Visibility) {
        if std::mem::replace(&mut self.visibility, visibility) != visibility {
            self.outdate();
        }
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
        Self { footprint: Footprint::of(&graph), graph, status: Status::empty(), ..*self }
    }

    pub(super) fn restore(&mut self, source: &Self) {
        self.graph.clone_from(&source.graph);
        (self.id, self.visibility, self.lod) = (source.id, source.visibility, source.lod);
        self.start_afresh();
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
        self.status.insert(Status::TOUCHED);
        &mut self.graph
    }
}
