//! Finds which characters have changed, for a copy of a batch's results that is kept elsewhere.

use std::num::NonZeroU32;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

use super::links::{Link, Links};
use super::prefetch::prefetch_seat;
use super::workers::{Job, Worker};
use super::{Batch, BatchId, Character, Crowd, Visibility};
use crate::handle::Stamp;

/// Tells one pose of a character from its others, in this crowd and in every clone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Revision(NonZeroU32);

impl Revision {
    fn new() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self(NonZeroU32::MIN.saturating_add(NEXT.fetch_add(1, Ordering::Relaxed)))
    }
}

/// Which rendered frame an update belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Frame {
    /// The one after the last update's, which becomes the past.
    Next,
    /// The last update's.
    Same,
}

/// A character whose results a [`Mirror`] lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    /// Its index in the batch.
    pub index: u32,
    /// Whether it was visible at this index in the frame before, and has not teleported since.
    pub has_past: bool,
}

/// What a copy of one batch's results holds, such as the copy on a GPU.
///
/// Any number of mirrors can follow one crowd, beside its own [`evaluate`](Crowd::evaluate) and through rollbacks. A
/// new one holds nothing.
#[derive(Debug, Default)]
pub struct Mirror {
    held: Vec<Held>,
    changes: Vec<Change>,
    links: Links,
}

#[derive(Clone, Copy, Debug)]
struct Held {
    character: Stamp,
    /// None for a vacant index, and for a character that is hidden.
    revision: Option<Revision>,
    teleports: u8,
    is_visible: bool,
    has_past: bool,
    is_changed: bool,
}

impl Mirror {
    /// For a copy that is cut into pieces of so many indices, which no [`Link`] may leave.
    pub fn in_pieces_of(indices: u32) -> Self {
        Self { links: Links::in_pieces_of(indices), ..Self::default() }
    }

    /// What the last [`Crowd::find_changes`] found, in order of index.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// The links that were then new, in order of index. One holds until its follower has another, or a change.
    pub fn links(&self) -> &[Link] {
        &self.links.changed
    }

    /// The indices that then had a visible character, in order.
    pub fn visible(&self) -> impl Iterator<Item = u32> {
        self.visible_among(0..u32::MAX)
    }

    /// Those of `indices` that are [`visible`](Self::visible). It looks at no others.
    pub fn visible_among(&self, indices: Range<u32>) -> impl Iterator<Item = u32> {
        let from_first = self.held.iter().skip(indices.start as usize);
        from_first.zip(indices).filter_map(|(held, index)| held.is_visible.then_some(index))
    }
}

impl Crowd {
    /// Lists the visible characters of a batch that `mirror` lacks as its [`changes`](Mirror::changes), and from then
    /// on takes it to hold them. Pass them to [`evaluate_into`](Self::evaluate_into).
    ///
    /// # Panics
    /// If there is no such batch, or characters were edited since [`regroup`](Self::regroup).
    #[doc(hidden)]
    pub fn find_changes(&mut self, batch: BatchId, mirror: &mut Mirror, frame: Frame) {
        assert!(!self.is_edited, "call `Crowd::regroup` after changing characters, and before `find_changes`");
        self.batches[batch].share(self.levels.as_deref(), &mut self.workers);
        let (Batch { members, sharing, .. }, Mirror { held, changes, links }) = (&mut self.batches[batch], mirror);
        let nobody = Held {
            character: Stamp::new(),
            revision: None,
            teleports: 0,
            is_visible: false,
            has_past: false,
            is_changed: false,
        };
        held.resize(members.len(), nobody);
        self.workers.run(Compare { members, held, frame, fresh: Revision::new() });
        changes.clear();
        let all = held.iter().zip(0..).map(|(held, index)| (held, Change { index, has_past: held.has_past }));
        if !links.start(sharing, held.len()) {
            return changes.extend(all.filter(|(held, _)| held.is_changed).map(|(_, change)| change));
        }
        for (held, change) in all {
            if !held.is_visible {
                links.forget(change.index);
            } else if links.update(sharing, change, held.is_changed) {
                changes.push(change);
            }
        }
    }
}

struct Compare<'a> {
    members: &'a mut [Option<Character>],
    held: &'a mut [Held],
    frame: Frame,
    fresh: Revision,
}

impl Job for Compare<'_> {
    fn len(&self) -> usize {
        self.members.len()
    }

    fn nanoseconds_each(&self) -> usize {
        3
    }

    fn split_at(self, characters: usize) -> (Self, Self) {
        let (members, held) = (self.members.split_at_mut(characters), self.held.split_at_mut(characters));
        (Self { members: members.0, held: held.0, ..self }, Self { members: members.1, held: held.1, ..self })
    }

    fn run(self, _: &mut Worker) {
        for (index, held) in self.held.iter_mut().enumerate() {
            prefetch_seat(self.members, index + 32);
            let member = &mut self.members[index];
            let is_visible = member.as_ref().is_some_and(|it| it.visibility == Visibility::Visible);
            let Some(character) = member.as_mut().filter(|_| is_visible) else {
                *held = Held { revision: None, is_visible, has_past: false, is_changed: false, ..*held };
                continue;
            };
            character.notice_change();
            let revision = Some(*character.revision.get_or_insert(self.fresh));
            let had_past = match self.frame {
                Frame::Next => held.revision.is_some(),
                Frame::Same => held.has_past,
            };
            let is_same = (held.character, held.teleports) == (character.id.stamp, character.teleports);
            *held = Held {
                character: character.id.stamp,
                revision,
                teleports: character.teleports,
                is_visible,
                has_past: had_past && is_same,
                is_changed: !is_same || held.revision != revision,
            };
        }
    }
}
