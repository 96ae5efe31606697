//! Chooses the time axis that a clip's moving tracks share.

use super::Entry;
use super::budget::{Budget, Storage};
use super::fit::Fit;
use crate::clip::rows::Axis;
use crate::clip::{Property, with_track};
use crate::{Interpolation, KeyTimes, Ticks};

/// Rows are so much faster than an exact track that they may be this many times its size.
const INFLATION: usize = 8;
/// The same for a spline, whose keys an animator sets far apart, and which takes many straight pieces to follow.
const SPLINE_INFLATION: usize = 32;
/// They may be this many bytes more again.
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
                entry.fit = with_track!(entry.channel, track => Fit::new(track, axis, budget.distance() / entry.lever));
            }
        }
        budget.fill_rows(&mut trial);
        let cost = |entry: &Entry<'_>| match entry.storage {
            Storage::Rest | Storage::Constant => 0,
            Storage::Rows(_) => row_cost(entry, axis),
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
    let inflation = if interpolation(entry) == Interpolation::Cubic { SPLINE_INFLATION } else { INFLATION };
    inflation * with_track!(entry.channel, track => track.heap_bytes()) + GRACE_BYTES
}

fn interpolation(entry: &Entry<'_>) -> Interpolation {
    with_track!(entry.channel, track => track.interpolation())
}

/// Axes over the keys of `moving`, by number of rows: the keys' own frames, and those halved again and again.
fn candidates<'a>(moving: impl Iterator<Item = &'a Entry<'a>> + Clone) -> Vec<Axis> {
    let times = || moving.clone().map(|entry| -> &KeyTimes { with_track!(entry.channel, track => track.times()) });
    let (Some(start), Some(end)) = (times().map(KeyTimes::start).min(), times().map(KeyTimes::end).max()) else {
        return Vec::new();
    };
    // The tracks of a capture all have the same times.
    let is_shared = times().zip(times().skip(1)).all(|(a, b)| a == b);
    let distinct = times().take(if is_shared { 1 } else { usize::MAX });
    let gaps = distinct.flat_map(|keys| keys.array_windows().map(|&[a, b]| (b - a).count()));
    let mut gaps: Vec<_> = gaps.filter(|&gap| gap > 0).collect();
    if gaps.is_empty() {
        return Vec::new();
    }
    // Keys that an optimiser has thinned still lie on a common grid; keys with jitter have a typical gap.
    let offsets = times().map(|keys| (keys.start() - start).count());
    let grid = gaps.iter().copied().chain(offsets).fold(0, greatest_common_divisor);
    let typical = typical_gap(&mut gaps);

    let intervals = |period: i64| u32::try_from(((end - start) + Ticks::new(period / 2)).count() / period).ok();
    let doubled =
        |period| std::iter::successors(intervals(period), |count| count.checked_mul(2).filter(|&n| n < 1 << 30));
    let mut counts: Vec<_> = doubled(grid).chain(doubled(typical)).filter(|&count| count < 1 << 30).collect();
    counts.sort_unstable();
    counts.dedup();

    let steps = moving.clone().filter(|entry| interpolation(entry) == Interpolation::Step).count();
    let mostly_steps = 2 * steps > moving.count();
    let axes = counts.into_iter().map(|count| Axis::new(start, end, count));
    axes.map(|axis| if mostly_steps { axis.stepped() } else { axis }).collect()
}

/// The mean of the gaps near the median. The median's own jitter would add up to whole frames over a long take.
pub(crate) fn typical_gap(gaps: &mut [i64]) -> i64 {
    let median = *gaps.select_nth_unstable(gaps.len() / 2).1;
    let near = gaps.iter().filter(|&&gap| (gap - median).abs() <= median / 4);
    let (sum, count) = near.fold((0, 0), |(sum, count), &gap| (sum + i128::from(gap), count + 1));
    ((sum + count / 2) / count) as i64
}

fn greatest_common_divisor(a: i64, b: i64) -> i64 {
    if a == 0 { b } else { greatest_common_divisor(b % a, a) }
}
