//! Fades that can interrupt one another at any moment, with no pop and in bounded memory.

use std::hash::{Hash, Hasher};

use anim_core::Ticks;
use smallvec::SmallVec;

use crate::clamped::Clamped;
use crate::{Recorder, Slot};

/// Past this many fades at once, the oldest stays at the weight that it has reached.
const MOST_FADES: usize = 6;
/// A source that no fade is raising is dropped below this weight.
const FAINTEST: f32 = 1e-4;

/// One of the things that are being faded between.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Source<T> {
    pub(crate) item: T,
    pub(crate) id: u32,
    /// Its weight beneath all the running fades.
    base: Clamped<1>,
}

#[derive(Clone, Copy, Debug, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Fade {
    target: u32,
    elapsed: Ticks,
    length: Ticks,
}

impl Fade {
    #[inline]
    fn is_done(&self) -> bool {
        self.elapsed >= self.length
    }

    #[inline]
    fn fraction(&self) -> f32 {
        if self.is_done() { 1.0 } else { self.elapsed.count().max(0) as f32 / self.length.count().max(1) as f32 }
    }

    /// What it makes of the weight of source `id`.
    #[inline]
    fn apply(&self, id: u32, weight: f32) -> f32 {
        weight + (f32::from(self.target == id) - weight) * self.fraction()
    }
}

/// Each fade moves the result of all before it towards its own target, and every source keeps playing meanwhile.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Crossfade<T> {
    /// Poses are blended in this order, so it never changes.
    pub(crate) sources: SmallVec<[Source<T>; 2]>,
    fades: SmallVec<[Fade; 2]>,
}

impl<T> Crossfade<T> {
    pub(crate) fn new() -> Self {
        Self { sources: SmallVec::new(), fades: SmallVec::new() }
    }

    #[inline]
    pub(crate) fn is_fading(&self) -> bool {
        !self.fades.is_empty()
    }

    /// What it is fading to, or has settled on.
    #[inline]
    pub(crate) fn current(&self) -> Option<&Source<T>> {
        self.sources.get(self.current_index())
    }

    pub(crate) fn current_mut(&mut self) -> Option<&mut Source<T>> {
        let index = self.current_index();
        self.sources.get_mut(index)
    }

    #[inline]
    fn current_index(&self) -> usize {
        self.fades.last().and_then(|fade| self.sources.iter().position(|source| source.id == fade.target)).unwrap_or(0)
    }

    #[inline]
    pub(crate) fn weight(&self, source: &Source<T>) -> f32 {
        self.fades.iter().fold(source.base.into(), |weight, fade| fade.apply(source.id, weight))
    }

    pub(crate) fn weight_after(&self, source: &Source<T>, time: Ticks) -> f32 {
        let fades = self.fades.iter().map(|fade| Fade { elapsed: fade.elapsed + time, ..*fade });
        fades.fold(source.base.into(), |weight, fade| fade.apply(source.id, weight))
    }

    /// Starts a fade to source `id`, which is `item` unless it has one of that number. With nothing to fade from, or no
    /// length, it is a cut.
    pub(crate) fn fade_to(&mut self, id: u32, item: T, length: Ticks) {
        if self.sources.is_empty() {
            return self.sources.push(Source { item, id, base: 1.0.into() });
        }
        self.settle(|_| {});
        // A fade that never showed need not start to now.
        if self.fades.last().is_some_and(|fade| fade.elapsed == Ticks::ZERO) {
            self.fades.pop();
        } else if self.fades.len() >= MOST_FADES {
            self.freeze(0);
        }
        self.fades.push(Fade { target: id, elapsed: Ticks::ZERO, length });
        self.drop_unseen(|_| {});
        if self.sources.iter().all(|source| source.id != id) {
            self.sources.push(Source { item, id, base: 0.0.into() });
        }
    }

    /// Drops the fades that are done and all that they hide, and tells `dropped` the number of each source that goes.
    #[inline]
    pub(crate) fn settle(&mut self, dropped: impl FnMut(u32)) {
        if let Some(last) = self.fades.iter().rposition(Fade::is_done) {
            self.freeze(last);
            self.drop_unseen(dropped);
        }
    }

    /// Ends the fades up to number `last` at the weights that they have reached.
    fn freeze(&mut self, last: usize) {
        for fade in self.fades.drain(..=last) {
            self.sources.iter_mut().for_each(|source| source.base = fade.apply(source.id, source.base.into()).into());
        }
    }

    fn drop_unseen(&mut self, mut dropped: impl FnMut(u32)) {
        self.sources.retain(|source| {
            let is_seen = f32::from(source.base) >= FAINTEST || self.fades.iter().any(|fade| fade.target == source.id);
            if !is_seen {
                dropped(source.id);
            }
            is_seen
        });
        let total: f32 = self.sources.iter().map(|source| f32::from(source.base)).sum();
        self.sources.iter_mut().for_each(|source| source.base = (f32::from(source.base) / total).into());
    }

    /// Of the sources that no fade is raising, gives the weight of each to the first that `is_same` as it.
    pub(crate) fn merge(&mut self, is_same: impl Fn(&T, &T) -> bool) {
        for index in (1..self.sources.len()).rev() {
            let (earlier, source) = (&self.sources[..index], &self.sources[index]);
            let heir = earlier.iter().position(|other| is_same(&other.item, &source.item));
            if let Some(heir) = heir.filter(|_| self.fades.iter().all(|fade| fade.target != source.id)) {
                let weight = f32::from(self.sources.remove(index).base);
                self.sources[heir].base = (f32::from(self.sources[heir].base) + weight).into();
            }
        }
    }

    /// Moves the fades on. Those that end stay until it is [settled](Self::settle).
    #[inline]
    pub(crate) fn advance(&mut self, step: Ticks) {
        self.fades.iter_mut().for_each(|fade| fade.elapsed = fade.elapsed + step);
    }

    /// How long the last fade to begin has run, unless it is done.
    #[inline]
    pub(crate) fn elapsed(&self) -> Option<Ticks> {
        self.fades.last().filter(|fade| !fade.is_done()).map(|fade| fade.elapsed)
    }

    /// How long until the next fade ends.
    #[inline]
    pub(crate) fn time_to_settle(&self) -> Option<Ticks> {
        self.fades.iter().map(|fade| (fade.length - fade.elapsed).max(Ticks::ZERO)).min()
    }

    /// How long until the last fade to begin ends, and all the others with it.
    #[inline]
    pub(crate) fn time_to_finish(&self) -> Option<Ticks> {
        self.fades.last().map(|fade| fade.length - fade.elapsed)
    }

    /// The blend of the sources that show, if any does.
    #[inline(always)]
    pub(crate) fn record<'a, 'plan>(
        &'a self,
        plan: &mut Recorder<'a, 'plan>,
        record: impl Fn(&'a T, &mut Recorder<'a, 'plan>) -> Slot,
    ) -> Option<Slot> {
        match &self.sources[..] {
            [only] => Some(record(&only.item, plan)),
            sources => plan.average(sources.iter().map(|source| (&source.item, self.weight(source))), record),
        }
    }

    /// Becomes `source`, in the memory that it has.
    pub(crate) fn restore(&mut self, source: &Self, copy: impl Fn(&T) -> T) {
        self.sources.clear();
        self.sources.extend(source.sources.iter().map(|it| Source { item: copy(&it.item), id: it.id, base: it.base }));
        self.fades.clone_from(&source.fades);
    }

    pub(crate) fn hash_state(&self, mut hasher: &mut dyn Hasher) {
        self.fades.hash(&mut hasher);
        self.sources.iter().for_each(|source| (source.id, source.base).hash(&mut hasher));
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        crate::graph::spilled_bytes(&self.sources) + crate::graph::spilled_bytes(&self.fades)
    }
}

#[cfg(feature = "graph-files")]
impl Crossfade<u32> {
    /// Gives each source a new number, or returns false if that would lose one or merge two.
    pub(crate) fn renumber(&mut self, new: impl Fn(u32) -> Option<u32>) -> bool {
        let numbers: std::collections::BTreeSet<_> = self.sources.iter().filter_map(|source| new(source.id)).collect();
        let is_whole = numbers.len() == self.sources.len();
        if is_whole {
            let sources = self.sources.iter_mut().flat_map(|source| [&mut source.id, &mut source.item]);
            sources
                .chain(self.fades.iter_mut().map(|fade| &mut fade.target))
                .for_each(|id| *id = new(*id).unwrap_or(*id));
        }
        is_whole
    }
}
