//! Times that are whole frames, and finding those again after rounding.

use super::{Ticks, round};

/// Ticks to a frame, commonest first: 24, 25, 30, 50, 60, 100 and 120 Hz; 48 and 240; 90; 72 and 144; the NTSC rates.
pub const FRAME_GRIDS: [i64; 5] = {
    let second = Ticks::SECOND.0;
    [second / 600, second / 240, second / 90, second / 144, second * 1001 / 120_000]
};

#[inline]
fn nearest_frame(seconds: f32, grid: i64) -> Ticks {
    Ticks(round(f64::from(seconds) * (Ticks::SECOND.0 as f64 / grid as f64)) * grid)
}

/// Whether an `f32` that holds `exact` could have been meant as `frame`.
#[inline]
fn rounds_to(frame: Ticks, exact: Ticks) -> bool {
    (frame.0 - exact.0).abs() <= exact.0.abs() >> 23
}

/// The frames of a long take, if all of `seconds` are at one known rate, or evenly spaced, but for rounding.
///
/// After some minutes one `f32` cannot tell its frame, and its error is enough to keep fast motion out of rows. All the
/// keys together still can. `seconds` must be usable times.
pub(crate) fn frames_of_take(seconds: &[f32]) -> Option<Vec<Ticks>> {
    // Until then a key keeps the ticks that the same `f32` gives alone, so a step is found at its own time.
    const LONG: f32 = 64.0;
    // Fewer could all be near one grid by chance.
    const MANY: usize = 64;
    let (&first, &last) = seconds.first().zip(seconds.last().filter(|&&last| last > LONG && seconds.len() > MANY))?;
    let exact = |seconds: f32| Ticks(round(f64::from(seconds) * Ticks::SECOND.0 as f64));
    let fitted = |frame: &dyn Fn(usize) -> Ticks| {
        let checked = |key| Some(frame(key)).filter(|&frame| rounds_to(frame, exact(seconds[key])));
        (0..seconds.len()).map(checked).collect()
    };
    let (span, intervals) = ((exact(last) - exact(first)).0.unsigned_abs(), seconds.len() as u128 - 1);
    let evenly = |key| exact(first) + Ticks((u128::from(span) * key as u128).div_ceil(intervals) as i64);
    let on_grid = |grid| fitted(&|key| nearest_frame(seconds[key], grid));
    // A grid that is finer than the rounding fits any times at all.
    let mut coarse = FRAME_GRIDS.into_iter().filter(|grid| grid / 2 > exact(last).0 >> 23);
    coarse.find_map(on_grid).or_else(|| fitted(&evenly))
}

/// The frame that `seconds` was meant as, or else `exact`, which is what it holds.
#[inline]
pub(super) fn snapped(seconds: f32, exact: Ticks) -> Ticks {
    FRAME_GRIDS
        .into_iter()
        .map(|grid| nearest_frame(seconds, grid))
        .find(|&frame| rounds_to(frame, exact))
        .unwrap_or(exact)
}

/// The times that cut zero to `end` into equal `intervals`, both ends included. With no intervals, there is only zero.
pub fn evenly_to(end: Ticks, intervals: u64) -> impl Iterator<Item = Ticks> {
    let time = move |frame| i128::from(end.0) * i128::from(frame) / i128::from(intervals.max(1));
    (0..=intervals).map(move |frame| Ticks::new(time(frame) as i64))
}
