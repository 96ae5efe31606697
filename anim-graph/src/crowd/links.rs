//! Tells a copy of a batch's results whose palette each character has.

use foldhash::HashMap;

use super::Change;
use super::sharing::Sharing;

/// Says that a character has the results of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    /// The character that shares.
    pub follower: Change,
    /// A lower index in the same piece of the copy, which has results of its own.
    pub leader: u32,
}

/// The links that a copy holds.
#[derive(Debug, Default)]
pub(super) struct Links {
    /// How many indices each piece of the copy has, if it is in pieces.
    piece_len: Option<u32>,
    held: Vec<Option<Link>>,
    pub(super) changed: Vec<Link>,
    /// For a leader in an earlier piece, the last of its followers to take its place.
    deputies: HashMap<u32, u32>,
}

impl Links {
    pub(super) fn in_pieces_of(piece_len: u32) -> Self {
        Self { piece_len: Some(piece_len), ..Self::default() }
    }

    /// Starts an update of `len` indices, and says whether any of them shares or did.
    pub(super) fn start(&mut self, sharing: &Sharing, len: usize) -> bool {
        self.changed.clear();
        self.deputies.clear();
        let is_needed = sharing.is_on() || self.held.iter().any(Option::is_some);
        self.held.resize(if is_needed { len } else { 0 }, None);
        is_needed
    }

    pub(super) fn forget(&mut self, index: u32) {
        self.held[index as usize] = None;
    }

    /// Takes the visible characters in order of index, and says whether this one's own results must be sent.
    pub(super) fn update(&mut self, sharing: &Sharing, follower: Change, is_changed: bool) -> bool {
        let leader =
            sharing.leader(follower.index as usize).map(|leader| self.within_piece(leader as u32, follower.index));
        let link = leader.filter(|&leader| leader != follower.index).map(|leader| Link { follower, leader });
        let old = std::mem::replace(&mut self.held[follower.index as usize], link);
        self.changed.extend(link.filter(|_| link != old));
        link.is_none() && (is_changed || old.is_some())
    }

    /// A shader sees one piece at a time, so the first follower in each leads the others there.
    fn within_piece(&mut self, leader: u32, index: u32) -> u32 {
        let first = self.piece_len.map_or(0, |len| index - index % len);
        if leader >= first {
            return leader;
        }
        let deputy = self.deputies.entry(leader).or_insert(index);
        if *deputy < first {
            *deputy = index;
        }
        *deputy
    }
}
