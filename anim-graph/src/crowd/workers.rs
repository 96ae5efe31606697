//! Spreads a batch's work over threads, each with scratch space of its own.

use std::sync::{Mutex, PoisonError};

use anim_core::{JointMatrix, Kernels};

use super::itinerary::Itinerary;
use super::{Change, CrowdEvent};
use crate::Evaluator;
use crate::graph::Timekeeper;

/// The least work that is worth handing to another thread.
#[cfg(feature = "rayon")]
const PIECE_NANOSECONDS: usize = 20_000;

/// The threads that a [`Crowd`](crate::Crowd) works on. Its results are the same on any.
#[cfg(feature = "rayon")]
#[derive(Clone, Debug, Default)]
pub enum Threads {
    /// The rayon pool that it is called from, or else the global one.
    #[default]
    Current,
    /// This pool, wherever it is called from.
    Pool(std::sync::Arc<rayon::ThreadPool>),
    /// Only the thread that calls it. No pool is started.
    Caller,
}

#[cfg(feature = "rayon")]
impl Threads {
    fn count(&self) -> usize {
        match self {
            Self::Current => rayon::current_num_threads(),
            Self::Pool(pool) => pool.current_num_threads(),
            Self::Caller => 1,
        }
    }
}

/// One thread's scratch space, on cache lines of its own.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(super) struct Worker {
    pub(super) evaluator: Evaluator,
    pub(super) timekeeper: Timekeeper,
    /// A bundle's results, on their way to a sink.
    pub(super) palettes: Vec<JointMatrix>,
    pub(super) curves: Vec<f32>,
    /// Those of a job's characters that need work.
    pub(super) changes: Vec<Change>,
    pub(super) itinerary: Itinerary,
    /// Those whose likeness is out of date.
    pub(super) undescribed: Vec<u32>,
    /// It advanced a character that no longer has its batch's skins.
    pub(super) has_met_stray: bool,
    pub(super) events: Vec<(u64, CrowdEvent)>,
}

/// Work on a run of characters, which can be cut in two.
#[cfg_attr(not(feature = "rayon"), expect(dead_code))]
pub(super) trait Job: Send + Sized {
    fn len(&self) -> usize;

    /// A rough cost for each character.
    fn nanoseconds_each(&self) -> usize;

    fn split_at(self, characters: usize) -> (Self, Self);

    fn run(self, worker: &mut Worker);
}

#[derive(Debug)]
pub(super) struct Workers {
    pub(super) kernels: Kernels,
    #[cfg(feature = "rayon")]
    pub(super) threads: Threads,
    /// The first is the calling thread's; the others are for the pool's threads.
    workers: Vec<Mutex<Worker>>,
}

impl Workers {
    pub(super) fn new(kernels: Kernels) -> Self {
        let mut workers = Self {
            kernels,
            #[cfg(feature = "rayon")]
            threads: Threads::Current,
            workers: Vec::new(),
        };
        workers.hire(1);
        workers
    }

    /// Runs `job`, on the pool only if it is worth the tens of microseconds that waking a thread takes.
    #[inline(always)]
    pub(super) fn run(&mut self, job: impl Job) {
        #[cfg(feature = "rayon")]
        if job.len() * job.nanoseconds_each() >= 4 * PIECE_NANOSECONDS && self.threads.count() > 1 {
            let threads = self.threads.count();
            self.hire(threads + 1);
            // Enough pieces for a slow thread to be helped, and no more: like characters are only grouped within one.
            let piece = super::source::AT_ONCE.clamp(job.len() / (32 * threads), job.len() / (4 * threads));
            let grain = piece.max(PIECE_NANOSECONDS / job.nanoseconds_each());
            return match &self.threads {
                Threads::Pool(pool) => pool.install(|| self.run_in_pool(job, grain)),
                _ => self.run_in_pool(job, grain),
            };
        }
        job.run(self.workers[0].get_mut().unwrap_or_else(PoisonError::into_inner));
    }

    #[cfg(feature = "rayon")]
    fn run_in_pool(&self, job: impl Job, grain: usize) {
        use crate::evaluator::BUNDLE;
        if job.len() > grain.max(BUNDLE) {
            let half = (job.len() / 2).next_multiple_of(BUNDLE);
            let (front, back) = job.split_at(half);
            rayon::join(|| self.run_in_pool(front, grain), || self.run_in_pool(back, grain));
        } else {
            let worker = &self.workers[rayon::current_thread_index().map_or(0, |thread| thread + 1)];
            job.run(&mut worker.lock().unwrap_or_else(PoisonError::into_inner));
        }
    }

    fn hire(&mut self, count: usize) {
        while self.workers.len() < count {
            let evaluator = Evaluator::with_kernels(self.kernels);
            self.workers.push(Mutex::new(Worker { evaluator, ..Worker::default() }));
        }
    }

    #[inline]
    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Worker> {
        self.workers.iter_mut().map(|worker| worker.get_mut().unwrap_or_else(PoisonError::into_inner))
    }
}
