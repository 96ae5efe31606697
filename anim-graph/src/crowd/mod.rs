mod advance;
mod batch;
mod character;
mod detail;
mod forms;
mod grouping;
mod itinerary;
mod joints;
mod links;
mod mirror;
mod plans;
mod prefetch;
mod results;
mod sharing;
mod sink;
mod source;
mod workers;

use std::hash::{Hash, Hasher};
use std::ops::{Index, IndexMut};

use anim_core::Kernels;
pub use batch::{Batch, BatchId};
use character::CharacterKey;
pub use character::{Character, CharacterId, Visibility};
use detail::Levels;
pub use detail::{Detail, Lod};
pub use links::Link;
pub use mirror::{Change, Frame, Mirror};
pub use plans::PlanSink;
pub use sink::PaletteSink;
use slotmap::SlotMap;
#[cfg(feature = "rayon")]
pub use workers::Threads;
use workers::Workers;

use crate::graph::or_panic;
use crate::handle::Stamp;
use crate::state_hasher::StateHasher;
use crate::{Event, Graph, GraphError};

/// An [`Event`] of one character. Its time is on the crowd's clock, whatever the character's time scale.
#[derive(Clone, Debug, PartialEq)]
pub struct CrowdEvent {
    /// Whose it is.
    pub character: CharacterId,
    /// What happened.
    pub event: Event,
}

/// Where a character's palettes are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The batch that it is in.
    pub batch: BatchId,
    /// Its index there.
    pub index: usize,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    batch: BatchId,
    index: u32,
}

/// Many characters, grouped into [`Batch`]es by their skins and run on all cores.
///
/// Results have the same bits on any number of threads. A clone is a snapshot, and `clone_from` restores one.
/// `crowd[id]` panics on a bad id; [`get`](Self::get) returns the error.
#[derive(Debug)]
pub struct Crowd {
    entries: SlotMap<CharacterKey, Entry>,
    batches: SlotMap<BatchId, Batch>,
    /// Some character may have changed its skins since the last [`regroup`](Self::regroup).
    is_edited: bool,
    levels: Option<Box<Levels>>,
    workers: Workers,
    /// Events on their way into the next `events`, each with its place among its character's.
    gathered: Vec<(u64, CrowdEvent)>,
    events: Vec<CrowdEvent>,
}

impl Crowd {
    /// An empty crowd, on the fastest kernels that this processor can run.
    pub fn new() -> Self {
        Self::with_kernels(Kernels::detect())
    }

    /// An empty crowd on these kernels.
    pub fn with_kernels(kernels: Kernels) -> Self {
        let (entries, batches, gathered, events) = Default::default();
        Self { entries, batches, is_edited: false, levels: None, workers: Workers::new(kernels), gathered, events }
    }

    /// The kernels that it runs on.
    pub fn kernels(&self) -> Kernels {
        self.workers.kernels
    }

    /// Chooses the threads that it advances and evaluates on. A clone has the same.
    #[cfg(feature = "rayon")]
    pub fn set_threads(&mut self, threads: Threads) {
        self.workers.threads = threads;
    }

    /// How many characters it has.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether it has no characters.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The memory that its characters hold, apart from palettes, shared assets and each thread's scratch space.
    pub fn bytes(&self) -> usize {
        let seats = self.batches.values().map(|batch| batch.members.capacity() * size_of::<Option<Character>>());
        let graphs = self.iter().map(|character| character.heap_bytes());
        self.entries.capacity() * size_of::<(Entry, u32)>() + seats.chain(graphs).sum::<usize>()
    }

    /// Adds a character. The handles of `graph` work on it as before.
    pub fn spawn(&mut self, graph: Graph) -> CharacterId {
        let (batches, levels, stamp) = (&mut self.batches, self.levels.as_deref(), Stamp::new());
        let key = self
            .entries
            .insert_with_key(|key| seat(batches, levels, Character::new(CharacterId { key, stamp }, graph)));
        CharacterId { key, stamp }
    }

    /// Removes a character, and gives its graph back. Its open ranges end at the start of the next step.
    pub fn despawn(&mut self, id: CharacterId) -> Result<Graph, GraphError> {
        self.get(id)?;
        let character = self.entries.remove(id.key).and_then(|entry| unseat(&mut self.batches, entry));
        let mut graph = character.ok_or(GraphError::UnknownCharacter)?.graph;
        graph.mark_dirty();
        self.gathered.extend((0..).zip(graph.end_ranges().map(|event| CrowdEvent { character: id, event })));
        Ok(graph)
    }

    /// A character.
    #[inline]
    pub fn get(&self, id: CharacterId) -> Result<&Character, GraphError> {
        let member = self.entries.get(id.key).and_then(|at| self.batches[at.batch].members[at.index as usize].as_ref());
        member.filter(|character| character.id == id).ok_or(GraphError::UnknownCharacter)
    }

    /// A character, to change. If it changes its skins, it moves to another batch at the next evaluation.
    #[inline]
    pub fn get_mut(&mut self, id: CharacterId) -> Result<&mut Character, GraphError> {
        self.is_edited = true;
        let at = self.entries.get(id.key);
        let member = at.and_then(|at| self.batches[at.batch].members[at.index as usize].as_mut());
        member.filter(|character| character.id == id).ok_or(GraphError::UnknownCharacter)
    }

    /// Every character, batch by batch.
    pub fn iter(&self) -> impl Iterator<Item = &Character> {
        self.batches.values().flat_map(|batch| batch.members.iter().flatten())
    }

    /// Every character, to change.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Character> {
        self.is_edited = true;
        let seats = self.batches.values_mut().flat_map(|batch| {
            let mut members = &mut batch.members[..];
            std::iter::from_fn(move || {
                prefetch::prefetch(members, 4);
                members.split_off_first_mut()
            })
        });
        seats.flatten()
    }

    /// Every character, to change from the threads of the current rayon pool.
    #[cfg(feature = "rayon")]
    pub fn par_iter_mut(&mut self) -> impl rayon::iter::ParallelIterator<Item = &mut Character> {
        use rayon::prelude::*;
        self.is_edited = true;
        self.batches
            .values_mut()
            .par_bridge()
            .flat_map(|batch| batch.members.par_iter_mut().with_min_len(256).flatten_iter())
    }

    /// Every batch.
    pub fn batches(&self) -> impl Iterator<Item = (BatchId, &Batch)> {
        self.batches.iter()
    }

    /// One batch, if it still has characters.
    pub fn batch(&self, id: BatchId) -> Option<&Batch> {
        self.batches.get(id)
    }

    /// Where a character's palettes are.
    pub fn place(&self, id: CharacterId) -> Result<Place, GraphError> {
        self.get(id)?;
        let Entry { batch, index } = self.entries[id.key];
        Ok(Place { batch, index: index as usize })
    }

    /// A hash of every character's [state](Graph::state_hash) and time scale. Visibility and detail are no part of it.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = StateHasher::default();
        for at in self.entries.values() {
            if let Some(character) = &self.batches[at.batch].members[at.index as usize] {
                (character.state_hash(), character.time_scale().to_bits(), character.spare_time).hash(&mut hasher);
            }
        }
        hasher.finish()
    }

    /// Moves each character that has changed its skins to the batch for its new ones. Evaluating does this first.
    #[inline]
    #[doc(hidden)]
    pub fn regroup(&mut self) {
        if !std::mem::take(&mut self.is_edited) {
            return;
        }
        let mut strays = Vec::new();
        for batch in self.batches.values() {
            let members = batch.members.iter().flatten();
            strays.extend(members.filter(|member| member.skins_key() != batch.skins_key).map(|member| member.id.key));
        }
        for key in strays {
            if let Some(mut character) = unseat(&mut self.batches, self.entries[key]) {
                character.start_afresh();
                self.entries[key] = seat(&mut self.batches, self.levels.as_deref(), character);
            }
        }
    }
}

fn seat(batches: &mut SlotMap<BatchId, Batch>, levels: Option<&Levels>, character: Character) -> Entry {
    let found = batches.iter().find(|(_, batch)| batch.skins_key == character.skins_key()).map(|(id, _)| id);
    let batch = found.unwrap_or_else(|| batches.insert(Batch::for_character(&character, levels)));
    Entry { batch, index: batches[batch].insert(character) }
}

fn unseat(batches: &mut SlotMap<BatchId, Batch>, Entry { batch, index }: Entry) -> Option<Character> {
    let character = batches[batch].remove(index);
    if batches[batch].members.is_empty() {
        batches.remove(batch);
    }
    character
}

impl Default for Crowd {
    fn default() -> Self {
        Self::new()
    }
}

impl Clone for Crowd {
    fn clone(&self) -> Self {
        let mut crowd = Self::with_kernels(self.kernels());
        #[cfg(feature = "rayon")]
        crowd.set_threads(self.workers.threads.clone());
        crowd.clone_from(self);
        crowd
    }

    /// Restores a snapshot into the memory that the crowd already has.
    fn clone_from(&mut self, source: &Self) {
        self.entries.clone_from(&source.entries);
        self.batches.clone_from(&source.batches);
        self.is_edited = source.is_edited;
        self.levels.clone_from(&source.levels);
        self.gathered.clone_from(&source.gathered);
        self.events.clear();
    }
}

impl Index<CharacterId> for Crowd {
    type Output = Character;

    #[inline]
    #[track_caller]
    fn index(&self, id: CharacterId) -> &Character {
        or_panic(self.get(id))
    }
}

impl IndexMut<CharacterId> for Crowd {
    #[inline]
    #[track_caller]
    fn index_mut(&mut self, id: CharacterId) -> &mut Character {
        or_panic(self.get_mut(id))
    }
}
