//! The assets that are on the GPU, in one buffer. Each arrives when a plan first names it.

use std::any::Any;
use std::collections::HashMap;
use std::hash::BuildHasherDefault;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, Weak};

use rustc_hash::FxHasher;

use super::assets::Asset;
use super::code::ADDRESS_LIMIT;
use crate::commands::Commands;
use crate::plumbing::lock;
use crate::staging::with_headroom;
use crate::store::{Store, Texel, bytes};
use crate::{GpuContext, GpuError};

/// For how many frames an asset that no plan names is kept.
const PATIENCE: u32 = 600;
/// How many assets a thread remembers.
const RECENT: usize = 256;

/// Its hash is one multiplication.
type ByKey<T> = HashMap<u64, T, BuildHasherDefault<FxHasher>>;

#[derive(Debug)]
pub(super) struct Library {
    gpu: GpuContext,
    store: Option<Store>,
    /// Threads only read this while they encode, and so need no lock.
    entries: ByKey<Entry>,
    arrivals: Mutex<Arrivals>,
    frame: u32,
}

#[derive(Debug)]
struct Entry {
    /// None if there was no room. It is remembered, so as not to be laid out again in every frame.
    address: Option<u32>,
    len: u64,
    last_used: AtomicU32,
    owner: Option<Weak<dyn Any + Send + Sync>>,
}

/// What threads have added since the library last [settled](Library::settle).
#[derive(Debug, Default)]
struct Arrivals {
    entries: ByKey<Entry>,
    texels: Vec<Texel>,
    /// Where those texels will start: the end of what the store holds.
    start: u32,
    refusal: Option<GpuError>,
}

impl Library {
    pub(super) fn new(gpu: &GpuContext) -> Self {
        Self { gpu: gpu.clone(), store: None, entries: Default::default(), arrivals: Default::default(), frame: 0 }
    }

    pub(super) fn store(&self) -> Option<&Store> {
        self.store.as_ref()
    }

    /// For one thread to find assets with.
    pub(super) fn reader(&self) -> Reader<'_> {
        Reader { library: self, recent: [None; RECENT], newcomers: Default::default() }
    }

    /// Starts a frame, without the assets that were dropped or have long been idle.
    pub(super) fn next_frame(&mut self, commands: &mut Commands) {
        self.frame = self.frame.wrapping_add(1);
        self.forget(PATIENCE);
        if 2 * self.held() < self.arrivals().start {
            self.repack(commands);
        }
    }

    /// Frees all that this frame has not used, and says whether that made any room.
    pub(super) fn make_room(&mut self, commands: &mut Commands) -> bool {
        self.forget(0);
        let has_gaps = self.held() < self.arrivals().start;
        if has_gaps {
            self.repack(commands);
        }
        has_gaps
    }

    /// Sends the assets that have arrived. Gives the error for the first that had no room.
    pub(super) fn settle(&mut self, commands: &mut Commands) -> Option<GpuError> {
        let Arrivals { entries, texels, start, refusal } = std::mem::take(self.arrivals());
        let end = start + texels.len() as u32;
        self.arrivals().start = end;
        self.entries.extend(entries);
        if !texels.is_empty() {
            let outgrown = self.store.take_if(|store| store.len() < end);
            let store = self.store.get_or_insert_with(|| new_store(&self.gpu, end));
            if let Some(outgrown) = outgrown {
                store.copy(commands.encoder(&self.gpu), 0..start, &outgrown);
            }
            self.gpu.queue().write_buffer(store.buffer(), bytes(start), bytemuck::cast_slice(&texels));
            commands.report.bytes += bytes(end - start);
        }
        refusal
    }

    fn arrivals(&mut self) -> &mut Arrivals {
        self.arrivals.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    fn held(&self) -> u32 {
        self.entries.values().filter(|entry| entry.address.is_some()).map(|entry| entry.len as u32).sum()
    }

    fn forget(&mut self, idle_frames: u32) {
        self.entries.retain(|_, entry| {
            let is_dropped = entry.owner.as_ref().is_some_and(|owner| owner.strong_count() == 0);
            !is_dropped && self.frame.wrapping_sub(*entry.last_used.get_mut()) <= idle_frames
        });
    }

    /// Has the GPU copy what is left into a store of its size. Passes already recorded keep the old one.
    fn repack(&mut self, commands: &mut Commands) {
        let (held, mut end) = (self.held(), 0);
        let old = std::mem::replace(&mut self.store, (held > 0).then(|| new_store(&self.gpu, held)));
        for Entry { address, len, .. } in self.entries.values_mut() {
            if let (Some(address), Some(old), Some(new)) = (address, &old, &self.store) {
                new.fill(commands.encoder(&self.gpu), end..end + *len as u32, old.buffer(), *address);
                (*address, end) = (end, end + *len as u32);
            }
        }
        self.arrivals().start = end;
    }

    fn admit(&self, asset: &dyn Asset) -> Option<u32> {
        let Arrivals { entries, texels, start, refusal } = &mut *lock(&self.arrivals);
        if let Some(entry) = entries.get(&asset.key()) {
            return entry.address;
        }
        let (end, limit) = (*start + texels.len() as u32, self.gpu.medium().limit().min(ADDRESS_LIMIT));
        let fits = |len: u64| u64::from(end) + len <= limit.into();
        let refused_len = self.entries.get(&asset.key()).map(|entry| entry.len).filter(|&len| !fits(len));
        let own = if refused_len.is_some() { Vec::new() } else { asset.texels() };
        let len = refused_len.unwrap_or(own.len() as u64);
        if fits(len) {
            texels.extend(own);
        } else {
            refusal.get_or_insert_with(|| GpuError::NoRoomForAsset {
                asset: asset.describe(),
                needed: len * bytes(1),
                in_use: bytes(end),
                limit: bytes(limit),
            });
        }
        let address = fits(len).then_some(end);
        entries.insert(asset.key(), Entry { address, len, last_used: self.frame.into(), owner: asset.owner() });
        address
    }
}

fn new_store(gpu: &GpuContext, texels: u32) -> Store {
    Store::new(gpu, "anim assets", with_headroom(gpu, texels))
}

pub(super) struct Reader<'a> {
    library: &'a Library,
    /// The last asset that was found for each remainder of a key. Most look-ups end here.
    recent: [Option<(u64, u32)>; RECENT],
    /// So that a clip that a whole crowd starts at once takes the lock once.
    newcomers: ByKey<Option<u32>>,
}

impl Reader<'_> {
    /// Where `asset` is, or will be once the library has settled. None if there is no room for it.
    #[inline(always)]
    pub(super) fn address(&mut self, asset: &impl Asset) -> Option<u32> {
        let key = asset.key();
        // Clips are allocated at even distances, so the low bits of their keys alone would often agree.
        let place = (key ^ key >> 8) as usize % RECENT;
        match self.recent[place] {
            Some((known, address)) if known == key => Some(address),
            _ => self.look_up(key, asset).inspect(|&address| self.recent[place] = Some((key, address))),
        }
    }

    #[inline(never)]
    fn look_up(&mut self, key: u64, asset: &dyn Asset) -> Option<u32> {
        let Some(Entry { address: Some(address), last_used, .. }) = self.library.entries.get(&key) else {
            return *self.newcomers.entry(key).or_insert_with(|| self.library.admit(asset));
        };
        // Writing every time would have the threads fight over the cache line.
        if last_used.load(Relaxed) != self.library.frame {
            last_used.store(self.library.frame, Relaxed);
        }
        Some(*address)
    }
}
