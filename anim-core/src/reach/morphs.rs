//! How far morph targets move a vertex: at most the largest weight times all their changes, and at most the sum of the
//! weights times the largest change. The first is tight for a face, and the second for frames of vertex animation.

use crate::{Ticks, Track};

/// The farthest that weights of 1 move any of some vertices.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MorphReach {
    pub(crate) all_targets: f32,
    pub(crate) one_target: f32,
}

/// Bounds on some curves, without their signs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Weights {
    pub(crate) largest: f32,
    pub(crate) sum: f32,
}

impl MorphReach {
    pub(crate) fn max(self, other: Self) -> Self {
        Self { all_targets: self.all_targets.max(other.all_targets), one_target: self.one_target.max(other.one_target) }
    }

    pub(crate) fn scaled(self, factor: f32) -> Self {
        Self { all_targets: self.all_targets * factor, one_target: self.one_target * factor }
    }

    #[inline]
    pub(crate) fn at(self, weights: Weights) -> f32 {
        (self.all_targets * weights.largest).min(self.one_target * weights.sum)
    }
}

impl Weights {
    pub(crate) const NONE: Self = Self { largest: 0.0, sum: 0.0 };

    #[inline]
    pub(crate) fn of(values: &[f32]) -> Self {
        let add = |all: Self, value: &f32| Self { largest: all.largest.max(value.abs()), sum: all.sum + value.abs() };
        values.iter().fold(Self::NONE, add)
    }

    /// At any time, for curves that are at `base` unless one of `tracks` drives them.
    pub(crate) fn over_time<'a>(base: &[f32], tracks: impl Iterator<Item = &'a Track<f32>>) -> Self {
        let Self { mut largest, sum } = Self::of(base);
        let (mut level, mut changes) = (f64::from(sum), Vec::new());
        for track in tracks {
            let mut height = track.values()[0].abs();
            level += f64::from(height);
            for (time, next) in ceiling(track) {
                changes.push((time, f64::from(next) - f64::from(height)));
                (height, largest) = (next, largest.max(height).max(next));
            }
        }
        changes.sort_by_key(|&(time, _)| time);
        let mut highest = level;
        for at_once in changes.chunk_by(|a, b| a.0 == b.0) {
            level += at_once.iter().map(|(_, change)| change).sum::<f64>();
            highest = highest.max(level);
        }
        Self { largest, sum: highest as f32 }
    }

    #[inline]
    pub(crate) fn plus(self, other: Self) -> Self {
        Self { largest: self.largest + other.largest, sum: self.sum + other.sum }
    }
}

/// A few steps that stay above the track from its first key on: when each starts, and its height.
fn ceiling(track: &Track<f32>) -> Vec<(Ticks, f32)> {
    const RUNS_OF_KEYS: usize = 8;
    const STEPS_IN_A_RUN: i64 = 4;
    let times = track.times();
    let runs: Vec<_> =
        times.iter().step_by(times.len().div_ceil(RUNS_OF_KEYS)).chain([&times.end()]).copied().collect();
    let steps = |&[from, to]: &[Ticks; 2]| {
        (0..STEPS_IN_A_RUN).map(move |step| from + Ticks::new((to - from).count() / STEPS_IN_A_RUN * step))
    };
    let mut edges: Vec<_> = runs.array_windows().flat_map(steps).chain([times.end()]).collect();
    edges.dedup();
    edges.push(times.end());
    let height = |from, to| super::envelope::largest(track.hull_between(from, to));
    edges.array_windows().map(|&[from, to]| (from, height(from, to))).collect()
}
