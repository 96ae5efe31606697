//! Chooses the time axis that a clip's moving tracks share.

use super::Entry;
use super::budget::{Budget, Storage};
use super::fit::Fit;
use crate::clip::rows::Axis;
use crate::clip::{Property, with_track};
use crate::{Interpolation, KeyTimes, Ticks};

/// Rows are so much faster than an exact track that they may be this many times its size...
const INFLATION: usize = 8;
/// ...plus this many bytes.
const GRACE_BYTES: usize = 2048;

/// Tries axes from coarse to fine and leaves `entries` fitted to the cheapest, unless no axis beats exact tracks.
pub(super) fn choose_axis(entries: &mut Vec<Entry<'_>>, budget: &Budget<'_>) -> Option<Axis> {
    let unfitted = entries.clone();
    let moving = || unfitted.iter().filter(|entry| entry.storage == Storage::Exact);
    let mut best = (None, moving().map(exact_cost).sum::<usize>());
    for axis in candidates(moving()) {
        let floor: usize = moving().map(|entry| row_cost(entry, axis).min(exact_cost(entry))).sum();
        if floor >= best.1 {
            break;
        }
        let mut trial = unfitted.clone();
        for entry in trial.iter_mut().filter(|entry| entry.storage == Storage::Exact) {
            if row_cost(entry, axis) < exact_cost(entry) {
                entry.fit = Some(with_track!(entry.channel, track => Fit::new(track, axis)));
            }
        }
        budget.fill_rows(&mut trial);
        let cost = |entry: &Entry<'_>| match entry.storage {
            Storage::Rest | Storage::Constant => 0,
            Storage::Rows { .. } => row_cost(entry, axis),
            Storage::Exact => exact_cost(entry),
        };
        let total = trial.iter().map(cost).sum();
        if total < best.1 {
            (best, *entries) = ((Some(axis), total), trial);
        }
    }
    best.0
}

fn row_cost(entry: &Entry<'_>, axis: Axis) -> usize {
    axis.rows().saturating_mul(if entry.target.property == Property::Curve { 2 } else { 6 })
}

fn exact_cost(entry: &Entry<'_>) -> usize {
    INFLATION * with_track!(entry.channel, track => track.heap_bytes()) + GRACE_BYTES
}

/// Axes over the keys of `moving`, by number of rows: the keys' own frames, and those halved again and again.
fn candidates<'a>(moving: impl Iterator<Item = &'a Entry<'a>> + Clone) -> Vec<Axis> {
    let times = || moving.clone().map(|entry| -> &KeyTimes { with_track!(entry.channel, track => track.times()) });
    let (Some(start), Some(end)) = (times().map(KeyTimes::start).min(), times().map(KeyTimes::end).max()) else {
        return Vec::new();
    };
    let gaps = times().flat_map(|keys| keys.array_windows().map(|&[a, b]| (b - a).count()));
    let mut gaps: Vec<_> = gaps.filter(|&gap| gap > 0).collect();
    if gaps.is_empty() {
        return Vec::new();
    }
    // Keys that an optimiser has thinned still lie on a common grid; keys with jitter have a typical gap.
    let offsets = times().map(|keys| (keys.start() - start).count());
    let grid = gaps.iter().copied().chain(offsets).fold(0, greatest_common_divisor);
    let middle = gaps.len() / 2;
    let typical = *gaps.select_nth_unstable(middle).1;

    let intervals = |period: i64| u32::try_from(((end - start) + Ticks::new(period / 2)).count() / period).ok();
    let doubled =
        |period| std::iter::successors(intervals(period), |count| count.checked_mul(2).filter(|&n| n < 1 << 30));
    let mut counts: Vec<_> = doubled(grid).chain(doubled(typical)).filter(|&count| count < 1 << 30).collect();
    counts.sort_unstable();
    counts.dedup();

    let is_step = |entry: &Entry<'_>| with_track!(entry.channel, track => track.interpolation() == Interpolation::Step);
    let mostly_steps = 2 * moving.clone().filter(|entry| is_step(entry)).count() > moving.count();
    let axes = counts.into_iter().map(|count| Axis::new(start, end, count));
    axes.map(|axis| if mostly_steps { axis.stepped() } else { axis }).collect()
}

fn greatest_common_divisor(a: i64, b: i64) -> i64 {
    if a == 0 { b } else { greatest_common_divisor(b % a, a) }
}
