//! One dispatch's plans, which many threads write into one staging buffer. `evaluate.wgsl` reads what this writes.
//!
//! | Words | Holds |
//! |---|---|
//! | 4 | the numbers of tasks and of skins, the length of a record, and padding |
//! | 4 for each skin | its address, its skeleton's, and its first matrix and first curve within a record |
//! | a task for each character | its record's address and whether it has a past, and each skin's span of the code |
//! | the rest | code |

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use anim_graph::{Change, Plan, PlanSink};

use super::code::Coder;
use super::library::Library;
use crate::GpuError;
use crate::plumbing::lock;
use crate::record::Layout;

/// How much code a thread gathers before it takes a place in the buffer: little enough to stay in its nearest cache.
const BLOCK_WORDS: usize = 2048;
/// A mapped range must start on a multiple of so many words.
const ALIGNMENT: usize = wgpu::MAP_ALIGNMENT as usize / size_of::<u32>();

/// The words before the first task, with the number of tasks left at zero. None if an asset has no room.
pub(super) fn header(library: &Library, layout: &Layout) -> Option<Vec<u32>> {
    let (mut assets, mut words) = (library.reader(), vec![0, layout.skins.len() as u32, layout.stride, 0]);
    for (skin, &[matrix, curve, ..]) in layout.skins.iter().zip(&layout.directory(0)[1..]) {
        words.extend([assets.address(&**skin)?, assets.address(&**skin.skeleton())?, matrix, curve]);
    }
    Some(words)
}

/// The word at which the code starts.
pub(super) fn code_start(layout: &Layout, header: &[u32], characters: usize) -> usize {
    (header.len() + characters * task_words(layout)).next_multiple_of(ALIGNMENT)
}

fn task_words(layout: &Layout) -> usize {
    1 + 2 * layout.skins.len()
}

/// A mapped buffer that is being filled. If it proves too small, the counts still say how large it should have been.
pub(super) struct Feed<'a> {
    buffer: &'a wgpu::Buffer,
    layout: &'a Layout,
    /// The index in its batch of the store's first record.
    first_index: u32,
    header: &'a [u32],
    tasks_end: AtomicUsize,
    code_end: AtomicUsize,
    /// Tasks that would have left the next thread's out of alignment. They go last.
    odd_tasks: Mutex<Vec<u32>>,
    slots: AtomicUsize,
    declined: Mutex<Vec<Change>>,
    failure: OnceLock<GpuError>,
}

/// What a [`Feed`] came to.
pub(super) struct Fed {
    pub(super) tasks: usize,
    pub(super) words: usize,
    /// The most that any of the plans works on.
    pub(super) slots: usize,
    /// The characters whose plans the shader cannot run, in any order.
    pub(super) declined: Vec<Change>,
}

impl<'a> Feed<'a> {
    pub(super) fn new(
        buffer: &'a wgpu::Buffer,
        (layout, first_index): (&'a Layout, u32),
        header: &'a [u32],
        characters: usize,
    ) -> Self {
        let (tasks_end, code_end) = (header.len().into(), code_start(layout, header, characters).into());
        let (odd_tasks, slots, declined, failure) = Default::default();
        Self { buffer, layout, first_index, header, tasks_end, code_end, odd_tasks, slots, declined, failure }
    }

    pub(super) fn writer(&'a self, library: &'a Library) -> Writer<'a> {
        let (coder, code) = (Coder::new(library.reader(), &self.layout.skins), Vec::with_capacity(2 * BLOCK_WORDS));
        Writer { feed: self, coder, tasks: Vec::with_capacity(2 * BLOCK_WORDS), code, slots: 0, declined: Vec::new() }
    }

    pub(super) fn finish(self) -> Result<Fed, GpuError> {
        self.add_tasks(&lock(&self.odd_tasks));
        let tasks = (self.tasks_end.load(Relaxed) - self.header.len()) / task_words(self.layout);
        self.write(0, &[&[tasks as u32], &self.header[1..]].concat());
        let declined = std::mem::take(&mut *lock(&self.declined));
        let fed = Fed { tasks, words: self.code_end.into_inner(), slots: self.slots.into_inner(), declined };
        self.failure.into_inner().map_or(Ok(fed), Err)
    }

    fn add_tasks(&self, words: &[u32]) {
        self.write(self.tasks_end.fetch_add(words.len(), Relaxed), words);
    }

    fn write(&self, start: usize, words: &[u32]) {
        let [start, end] = [start, start + words.len()].map(|word| (word * size_of::<u32>()) as u64);
        if start < end && end <= self.buffer.size() {
            match self.buffer.get_mapped_range_mut(start..end) {
                Ok(mut view) => view.copy_from_slice(bytemuck::cast_slice(words)),
                Err(error) => _ = self.failure.set(GpuError::DeviceLost { cause: error.to_string() }),
            }
        }
    }
}

/// One thread's share of a [`Feed`].
pub(super) struct Writer<'a> {
    feed: &'a Feed<'a>,
    coder: Coder<'a>,
    tasks: Vec<u32>,
    code: Vec<u32>,
    slots: usize,
    declined: Vec<Change>,
}

impl Writer<'_> {
    #[inline(never)]
    fn flush(&mut self) {
        let Self { feed, tasks, code, .. } = self;
        if !tasks.is_empty() {
            code.resize(code.len().next_multiple_of(ALIGNMENT), 0);
            let start = feed.code_end.fetch_add(code.len(), Relaxed);
            for task in tasks.chunks_exact_mut(task_words(feed.layout)) {
                task[1..].iter_mut().for_each(|word| *word = word.wrapping_add(start as u32));
            }
            let (even, odd) = tasks.split_at(tasks.len() - tasks.len() % (ALIGNMENT * task_words(feed.layout)));
            feed.add_tasks(even);
            lock(&feed.odd_tasks).extend(odd);
            feed.write(start, code);
            tasks.clear();
            code.clear();
        }
    }
}

impl PlanSink for Writer<'_> {
    #[inline(always)]
    fn write(&mut self, change: Change, plan: &Plan<'_>) {
        let (tasks_len, code_len) = (self.tasks.len(), self.code.len());
        let record = self.feed.layout.address(change.index - self.feed.first_index);
        self.tasks.push(record << 1 | u32::from(change.has_past));
        if self.coder.encode(plan, &mut self.code, &mut self.tasks).is_none() {
            self.tasks.truncate(tasks_len);
            self.code.truncate(code_len);
            return self.declined.push(change);
        }
        self.slots = self.slots.max(plan.slot_count());
        if self.code.len() >= BLOCK_WORDS {
            self.flush();
        }
    }

    fn finish(mut self) {
        self.flush();
        self.feed.slots.fetch_max(self.slots, Relaxed);
        lock(&self.feed.declined).append(&mut self.declined);
    }
}
