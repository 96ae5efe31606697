use glam::Vec3;

use super::signal::Signal;
use crate::clip::rows::Axis;
use crate::{Bounds, Interpolation, Ticks, Track};

/// Between two breakpoints a spline's error is a cubic, whose peak five even probes can miss by this factor.
const SPLINE_MARGIN: f32 = 1.25;

/// A track resampled on an axis, and the error of doing so.
#[derive(Clone)]
pub(super) struct Fit {
    coordinates: Vec<Vec3>,
    range: Bounds,
    /// The error of rows with no rounding.
    shape_error: f32,
    /// The error for each step of rounding.
    rounding_gain: f32,
}

impl Fit {
    pub(super) fn new<T: Signal>(track: &Track<T>, axis: Axis) -> Self {
        let rows: Vec<T> = track.sample_in_order(axis.times()).collect();
        let probes = probe_times(track, axis);
        let errors = probes.iter().zip(track.sample_in_order(probes.iter().copied())).map(|(&time, exact)| {
            let at = axis.locate(time);
            exact.distance(rows[at.before].interpolate(rows[at.after], at.fraction))
        });
        let margin = if track.interpolation() == Interpolation::Cubic { SPLINE_MARGIN } else { 1.0 };
        let sampler_error = if axis.is_stepped() { 0.0 } else { T::sampler_error(&rows) };
        let shape_error = errors.fold(0.0, f32::max) * margin + sampler_error;

        let coordinates = T::coordinates(&rows);
        let range = Bounds::around(coordinates.iter().copied());
        let moving_axes = range.max.cmpgt(range.min).bitmask().count_ones() as f32;
        Self { rounding_gain: T::gain(&coordinates) * 0.5 * moving_axes.sqrt(), coordinates, range, shape_error }
    }

    /// The error at any time with keys of `bits` bits.
    pub(super) fn error(&self, bits: u8) -> f32 {
        self.shape_error + self.rounding_gain * self.step(bits)
    }

    /// The value of a key of zero.
    pub(super) fn origin(&self) -> Vec3 {
        self.range.min
    }

    /// The change in value from one key to the next.
    pub(super) fn step(&self, bits: u8) -> f32 {
        (self.range.max - self.range.min).max_element() / largest_key(bits) as f32
    }

    /// One coordinate's key in each row.
    pub(super) fn keys(&self, coordinate: usize, bits: u8) -> impl Iterator<Item = u32> {
        let (origin, step) = (f64::from(self.origin()[coordinate]), f64::from(self.step(bits)));
        let key =
            move |row: &Vec3| (((f64::from(row[coordinate]) - origin) / step + 0.5) as u32).min(largest_key(bits));
        self.coordinates.iter().map(key)
    }
}

pub(super) fn largest_key(bits: u8) -> u32 {
    (1 << bits) - 1
}

/// The times, in order, at which rows can be farthest from the track. On a row they agree.
fn probe_times<T: Signal>(track: &Track<T>, axis: Axis) -> Vec<Ticks> {
    let just_before = |time: Ticks| time - Ticks::new(1);
    let keys = track.times();
    let mut probes = Vec::new();
    if track.interpolation() == Interpolation::Step || keys.array_windows().any(|[a, b]| a == b) {
        probes.extend(keys.iter().copied().map(just_before));
    }
    if axis.is_stepped() {
        probes.extend(axis.times().map(just_before));
    }
    let mut rows = axis.times().peekable();
    probes.extend(keys.iter().filter(|&key| {
        while rows.next_if(|row| row < key).is_some() {}
        rows.peek() != Some(key)
    }));
    if track.interpolation() == Interpolation::Cubic {
        let mut breaks: Vec<_> = axis.times().chain(keys.iter().copied()).collect();
        breaks.sort();
        let between = |&[from, to]: &[Ticks; 2]| [0.25, 0.5, 0.75].map(|share| from + (to - from).scaled(share));
        probes.extend(breaks.array_windows().flat_map(between));
    }
    probes.sort();
    probes
}
