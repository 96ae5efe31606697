use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::Arc;

use anim_core::{JointMatrix, Skin};

use super::Character;
use super::detail::Levels;
use super::forms::{Forms, Look};
use super::sharing::Sharing;

slotmap::new_key_type! {
    /// A [`Batch`] of a crowd, for as long as it has characters.
    pub struct BatchId;
}

/// The characters of a crowd that have the same skins, with their palettes in one contiguous run.
///
/// A character keeps its index until it is despawned or changes skin. A new one takes the lowest free index.
#[derive(Debug)]
pub struct Batch {
    pub(super) skins_key: u64,
    skins: Vec<Arc<Skin>>,
    palette_len: usize,
    curve_len: usize,
    pub(super) members: Vec<Option<Character>>,
    /// Vacant indices, and perhaps some past the end, from before it shrank.
    vacant: BinaryHeap<Reverse<u32>>,
    pub(super) palettes: Vec<JointMatrix>,
    pub(super) curves: Vec<f32>,
    pub(super) forms: Forms,
    /// One for each index, if the crowd has levels of detail.
    pub(super) looks: Vec<Look>,
    pub(super) sharing: Sharing,
}

impl Batch {
    pub(super) fn for_character(character: &Character, levels: Option<&Levels>) -> Self {
        let (skins, palette_len): (Vec<_>, _) = (character.skins().cloned().collect(), character.palette_len());
        let curve_len = character.skins().map(|skin| skin.skeleton().curves().len()).sum();
        let (members, vacant, palettes, curves, looks, sharing) = Default::default();
        let (skins_key, forms) = (character.skins_key(), levels.map(|it| Forms::new(&skins, it)).unwrap_or_default());
        Self { skins_key, skins, palette_len, curve_len, members, vacant, palettes, curves, forms, looks, sharing }
    }

    /// Starts again with other levels of detail.
    pub(super) fn adopt(&mut self, levels: &Levels) {
        self.forms = Forms::new(&self.skins, levels);
        self.looks = vec![Look::New; self.members.len()];
        self.sharing.clear();
        self.members.iter_mut().flatten().for_each(Character::start_afresh);
    }

    /// The skins of each of its characters, in the order that their palettes follow one another.
    pub fn skins(&self) -> &[Arc<Skin>] {
        &self.skins
    }

    /// How many matrices each character has, over all its skins.
    #[inline]
    pub fn palette_len(&self) -> usize {
        self.palette_len
    }

    /// How many curves each character has: those of each skin's skeleton, skin after skin.
    #[inline]
    pub fn curve_len(&self) -> usize {
        self.curve_len
    }

    /// One more than its highest index in use.
    #[inline]
    pub fn index_count(&self) -> usize {
        self.members.len()
    }

    /// How many matrices the whole batch has, those of vacant indices included.
    #[inline]
    pub fn matrix_count(&self) -> usize {
        self.index_count() * self.palette_len
    }

    /// Its characters, each with its index.
    pub fn characters(&self) -> impl Iterator<Item = (usize, &Character)> {
        self.members.iter().enumerate().filter_map(|(index, member)| Some((index, member.as_ref()?)))
    }

    /// Every palette as of the last [`Crowd::evaluate`](crate::Crowd::evaluate). Vacant indices hold the identity.
    pub fn palettes(&self) -> &[JointMatrix] {
        &self.palettes
    }

    /// Every character's [curves](Self::curve_len), index after index, as of the same moment as its palettes.
    pub fn curves(&self) -> &[f32] {
        &self.curves
    }

    /// The index whose palettes and curves the character at `index` is drawn with, as of the last evaluation. It
    /// is its own, unless it [shares](crate::Detail::sharing) another's.
    #[inline]
    pub fn palette_index(&self, index: usize) -> usize {
        self.sharing.leader(index).unwrap_or(index)
    }

    /// Where among the [`palettes`](Self::palettes) the matrices are that the character at `index` is drawn with.
    #[inline]
    pub fn matrices(&self, index: usize) -> Range<usize> {
        self.own_matrices(self.palette_index(index))
    }

    #[inline]
    fn own_matrices(&self, index: usize) -> Range<usize> {
        index * self.palette_len..(index + 1) * self.palette_len
    }

    /// Whether the crowd's own results for the character at `index` are missing or out of date.
    pub(super) fn is_stale(&self, index: usize) -> bool {
        let is_due = |index: usize| self.members[index].as_ref().is_some_and(Character::is_due);
        let is_missing = self.palettes.len() < self.matrices(index).end;
        is_missing || is_due(index) || self.sharing.is_stranded(index) || is_due(self.palette_index(index))
    }

    /// Gives its own results one place for each index.
    #[inline(always)]
    pub(super) fn fit_results(&mut self) {
        if self.palettes.len() != self.matrix_count() {
            self.resize_results();
        }
    }

    #[cold]
    fn resize_results(&mut self) {
        self.palettes.resize(self.matrix_count(), JointMatrix::IDENTITY);
        self.curves.resize(self.index_count() * self.curve_len, 0.0);
    }

    /// So that a character that starts out hidden does not show the pose of the last to have its index.
    fn clear_results(&mut self, index: usize) {
        let (matrices, curves) = (self.own_matrices(index), index * self.curve_len..(index + 1) * self.curve_len);
        self.palettes.get_mut(matrices).unwrap_or_default().fill(JointMatrix::IDENTITY);
        self.curves.get_mut(curves).unwrap_or_default().fill(0.0);
    }

    pub(super) fn insert(&mut self, character: Character) -> u32 {
        match self.vacant.pop().filter(|&Reverse(index)| (index as usize) < self.members.len()) {
            Some(Reverse(index)) => {
                self.members[index as usize] = Some(character);
                index
            }
            None => {
                self.vacant.clear();
                // Doubling would leave up to half of a large crowd's seats unused.
                if self.members.len() == self.members.capacity() {
                    self.members.reserve_exact(1 + self.members.len() / 32);
                }
                self.members.push(Some(character));
                if self.forms.are_set() {
                    self.looks.push(Look::New);
                }
                self.members.len() as u32 - 1
            }
        }
    }

    pub(super) fn remove(&mut self, index: u32) -> Option<Character> {
        let character = self.members[index as usize].take();
        self.clear_results(index as usize);
        self.vacant.push(Reverse(index));
        self.sharing.vacate(index as usize);
        self.looks.get_mut(index as usize).into_iter().for_each(|look| *look = Look::New);
        while self.members.pop_if(|member| member.is_none()).is_some() {}
        self.looks.truncate(self.members.len());
        character
    }
}

/// A clone has no palettes until it is evaluated, so a snapshot is only the characters' state.
impl Clone for Batch {
    fn clone(&self) -> Self {
        let members = self.members.iter().map(|member| member.as_ref().map(Character::duplicate)).collect();
        let (skins, vacant) = (self.skins.clone(), self.vacant.clone());
        let (forms, looks, (palettes, curves, sharing)) = (self.forms.clone(), self.looks.clone(), Default::default());
        Self { skins, members, vacant, palettes, curves, forms, looks, sharing, ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        if self.skins_key != source.skins_key {
            self.palettes.clear();
            self.curves.clear();
        }
        (self.skins_key, self.palette_len, self.curve_len) = (source.skins_key, source.palette_len, source.curve_len);
        self.skins.clone_from(&source.skins);
        self.members.resize_with(source.members.len(), || None);
        for (index, source) in source.members.iter().enumerate() {
            if self.members[index].as_ref().map(Character::id) != source.as_ref().map(Character::id) {
                self.clear_results(index);
            }
            match (&mut self.members[index], source) {
                (Some(character), Some(source)) => character.restore(source),
                (member, _) => *member = source.as_ref().map(Character::duplicate),
            }
        }
        self.vacant.clone_from(&source.vacant);
        self.forms.clone_from(&source.forms);
        self.looks.clone_from(&source.looks);
        self.sharing.clear();
    }
}
