//! Saving a crowd and going back to it.

use std::sync::Mutex;

use crate::crowd::{AnimCrowd, Cast, Stage, call_on};
use crate::handles::{Registry, lock};
use crate::status::{AnimStatus, call};

/// A crowd as it once was: its characters with their handles, states and places.
pub type AnimSnapshot = u64;

/// One is locked only after its crowd, so the two cannot deadlock.
static SNAPSHOTS: Registry<Mutex<Cast>> = Registry::new("snapshot");

/// Makes a snapshot of a crowd.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_snapshot_new(crowd: AnimCrowd, snapshot: *mut AnimSnapshot) -> AnimStatus {
    call_on(crowd, |Stage { cast, .. }| {
        let (snapshot, mut saved) = (output!(snapshot), Cast::default());
        saved.copy(cast);
        snapshot.give(SNAPSHOTS.insert(Mutex::new(saved)))
    })
}

/// Takes a snapshot again, in the memory that it has.
#[unsafe(no_mangle)]
pub extern "C" fn anim_snapshot_retake(crowd: AnimCrowd, snapshot: AnimSnapshot) -> AnimStatus {
    call_on(crowd, |Stage { cast, .. }| lock(&*SNAPSHOTS.get(snapshot)?).map(|mut saved| saved.copy(cast)))
}

/// Makes any crowd what a snapshot holds, with no events. Characters that have since been despawned come back with
/// their handles, and the handles of those spawned since are stale.
#[unsafe(no_mangle)]
pub extern "C" fn anim_snapshot_restore(crowd: AnimCrowd, snapshot: AnimSnapshot) -> AnimStatus {
    call_on(crowd, |Stage { cast, events, late, .. }| {
        cast.copy(&*lock(&*SNAPSHOTS.get(snapshot)?)?);
        events.clear();
        late.clear();
        Ok(())
    })
}

/// Frees a snapshot.
#[unsafe(no_mangle)]
pub extern "C" fn anim_snapshot_free(snapshot: AnimSnapshot) -> AnimStatus {
    call(|| SNAPSHOTS.remove(snapshot))
}
