use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow};

use super::document::Document;
use super::sources::{Sources, Stamps};

/// Reads documents on another thread, so that the last good one plays on.
pub(super) struct Watcher {
    /// The files that were last asked for, good or bad.
    pub(super) wanted: Sources,
    /// Their versions when they were last read.
    tried: Stamps,
    /// Their versions at the last look.
    seen: Stamps,
    /// The versions of the files that are showing, when anything was last read.
    shown: Stamps,
    job: Option<JoinHandle<Result<Document>>>,
}

impl Watcher {
    /// Watches `wanted`, which were just read in the versions `tried`, while `current` is showing.
    pub(super) fn new(wanted: Sources, tried: Stamps, current: &Document) -> Self {
        Self { wanted, seen: tried.clone(), tried, shown: current.stamps.clone(), job: None }
    }

    /// Starts to read `sources`, and forgets any read that is under way.
    pub(super) fn request(&mut self, sources: Sources, current: Document) {
        (self.tried, self.wanted, self.shown) = (sources.stamps(), sources.clone(), current.sources.stamps());
        self.job = Some(thread::spawn(move || Document::read(sources, Some(&current))));
    }

    /// Gives up on any bad file that was asked for, and watches those of `current`.
    pub(super) fn return_to(&mut self, current: &Document) {
        if !self.is_reading() {
            (self.tried, self.wanted) = (self.shown.clone(), current.sources.clone());
        }
    }

    /// Starts to read files that have changed, once two looks agree: an exporter may still be writing.
    pub(super) fn look(&mut self, current: &Document) {
        // Saving a file that is showing gives up on a bad drop.
        if self.wanted.stamps() == self.tried && current.sources.stamps() != self.shown {
            self.return_to(current);
        }
        let now = self.wanted.stamps();
        if now != self.tried && now == self.seen && !self.is_reading() {
            self.request(self.wanted.clone(), current.clone());
        }
        self.seen = now;
    }

    pub(super) fn is_reading(&self) -> bool {
        self.job.is_some()
    }

    /// The outcome of a read that has ended.
    pub(super) fn collect(&mut self) -> Option<Result<Document>> {
        let job = self.job.take_if(|job| job.is_finished())?;
        let outcome = job.join().unwrap_or_else(|_| Err(anyhow!("the reader failed; standard error says where")));
        Some(outcome.inspect(|document| self.shown = document.stamps.clone()))
    }
}
