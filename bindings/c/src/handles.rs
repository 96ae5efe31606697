//! Integers that stand for objects. None is given out twice, so a stale or misplaced one is always found out.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::status::{AnimStatus, Failure, Result};

/// Even reading a lock writes to it, so threads that found their crowds through one lock would slow each other down.
const SHARDS: u64 = 64;

/// A multiple of `SHARDS`, to which a registry adds the number of a shard.
pub(crate) fn new_handle() -> u64 {
    // Far from any index or count that might be passed by mistake.
    static NEXT: AtomicU64 = AtomicU64::new(1_000_000_000);
    NEXT.fetch_add(SHARDS, Ordering::Relaxed)
}

type Table<T> = RwLock<FxHashMap<u64, Arc<T>>>;

/// Some of a registry's objects, on cache lines of their own.
#[repr(align(128))]
struct Shard<T>(Table<T>);

/// Every living object of one kind. A call holds on to its object, so another thread may free it meanwhile.
pub(crate) struct Registry<T> {
    kind: &'static str,
    shards: [Shard<T>; SHARDS as usize],
    inserted: AtomicU64,
}

impl<T> Registry<T> {
    pub(crate) const fn new(kind: &'static str) -> Self {
        let shards = [const { Shard(RwLock::new(FxHashMap::with_hasher(FxBuildHasher))) }; _];
        Self { kind, shards, inserted: AtomicU64::new(0) }
    }

    #[inline]
    fn table(&self, handle: u64) -> &Table<T> {
        &self.shards[(handle % SHARDS) as usize].0
    }

    pub(crate) fn insert(&self, object: T) -> u64 {
        let handle = new_handle() + self.inserted.fetch_add(1, Ordering::Relaxed) % SHARDS;
        self.table(handle).write().unwrap_or_else(PoisonError::into_inner).insert(handle, Arc::new(object));
        handle
    }

    #[inline]
    pub(crate) fn get(&self, handle: u64) -> Result<Arc<T>> {
        let found = self.table(handle).read().unwrap_or_else(PoisonError::into_inner).get(&handle).cloned();
        found.ok_or_else(|| self.unknown(handle))
    }

    pub(crate) fn remove(&self, handle: u64) -> Result {
        let mut objects = self.table(handle).write().unwrap_or_else(PoisonError::into_inner);
        let removed = objects.remove(&handle);
        if objects.is_empty() {
            // So that an engine's leak checker finds nothing once all is freed.
            objects.shrink_to_fit();
        }
        // Dropping a crowd takes a while, which other threads need not wait for.
        drop(objects);
        removed.map(drop).ok_or_else(|| self.unknown(handle))
    }

    fn unknown(&self, handle: u64) -> Failure {
        AnimStatus::BadHandle.because(format_args!("{handle} is no {}: it has been freed, or never was one", self.kind))
    }
}

#[inline]
pub(crate) fn lock<T>(object: &Mutex<T>) -> Result<MutexGuard<'_, T>> {
    object.lock().map_err(|_| AnimStatus::Panic.because("an earlier fault has left this object fit only to be freed"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn crowds_have_locks_of_their_own_however_many_characters_come_between() {
        let registry = Registry::new("crowd");
        let mut tables = std::collections::HashSet::new();
        for characters in 0..SHARDS {
            tables.insert(std::ptr::from_ref(registry.table(registry.insert(()))));
            (0..characters).for_each(|_| _ = new_handle());
        }
        assert_eq!(tables.len() as u64, SHARDS);
    }
}
