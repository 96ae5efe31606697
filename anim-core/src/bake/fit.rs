use glam::Vec3;

use super::signal::{Sampling, Signal};
use crate::clip::rows::{Axis, largest_key};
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
    sampling: Sampling,
}

impl Fit {
    /// There is none if rows would miss a key by more than `limit`.
    pub(super) fn new<T: Signal>(track: &Track<T>, axis: Axis, limit: f32) -> Option<Self> {
        // Rows can far outnumber keys, so a hopeless axis is found out before they are made.
        if axis.rows() > track.times().len() && misses_a_key(track, axis, limit) {
            return None;
        }
        let rows: Vec<T> = track.sample_in_order(axis.times()).collect();
        let probes = probe_times(track, axis);
        let errors = probes.iter().zip(track.sample_in_order(probes.iter().copied())).map(|(&time, exact)| {
            let at = axis.locate(time);
            exact.distance(rows[at.before].interpolate(rows[at.after], at.fraction))
        });
        let margin = if track.interpolation() == Interpolation::Cubic { SPLINE_MARGIN } else { 1.0 };
        let shape_error = errors.fold(0.0, f32::max) * margin;
        let sampling = T::sampling(&rows, axis);

        let coordinates = T::coordinates(&rows);
        let range = Bounds::around(coordinates.iter().copied());
        let moving_axes = range.max.cmpgt(range.min).bitmask().count_ones() as f32;
        let rounding_gain = T::gain(&coordinates) * 0.5 * moving_axes.sqrt();
        Some(Self { coordinates, range, shape_error, rounding_gain, sampling })
    }

    /// The error at any time with keys of `bits` bits.
    pub(super) fn error(&self, bits: u8) -> f32 {
        let (Sampling { error, bulge, safe_rounding }, rounding) =
            (self.sampling, self.rounding_gain * self.step(bits));
        if rounding <= safe_rounding { (self.shape_error + rounding) * bulge + error } else { f32::INFINITY }
    }

    /// The value of a key of zero.
    pub(super) fn origin(&self) -> Vec3 {
        self.range.min
    }

    /// The change in value from one key to the next.
    pub(super) fn step(&self, bits: u8) -> f32 {
        (self.range.max - self.range.min).max_element() / largest_key(bits) as f32
    }

    /// One coordinate's key in each row from `first` on.
    pub(super) fn keys(&self, coordinate: usize, bits: u8, first: usize) -> impl Iterator<Item = u32> {
        let (origin, step) = (f64::from(self.origin()[coordinate]), f64::from(self.step(bits)));
        let key =
            move |row: &Vec3| (((f64::from(row[coordinate]) - origin) / step + 0.5) as u32).min(largest_key(bits));
        self.coordinates[first..].iter().map(key)
    }
}

fn misses_a_key<T: Signal>(track: &Track<T>, axis: Axis, limit: f32) -> bool {
    let around_keys = track.times().iter().flat_map(|&key| [just_before(key), key]);
    around_keys.filter(|&time| time >= Ticks::ZERO).any(|time| {
        let at = axis.locate(time);
        let [before, after] = [at.before, at.after].map(|row| track.sample(axis.time(row)));
        track.sample(time).distance(before.interpolate(after, at.fraction)) > limit
    })
}

fn just_before(time: Ticks) -> Ticks {
    time - Ticks::new(1)
}

/// The times, in order, at which rows can be farthest from the track. On a row they agree, if it is on a tick.
fn probe_times<T: Signal>(track: &Track<T>, axis: Axis) -> Vec<Ticks> {
    let keys = track.times();
    let mut probes = Vec::new();
    if track.interpolation() == Interpolation::Step || keys.array_windows().any(|[a, b]| a == b) {
        probes.extend(keys.iter().copied().map(just_before));
    }
    if axis.is_stepped() {
        probes.extend(axis.times().map(just_before));
    }
    if !axis.is_even() {
        probes.extend(axis.times());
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
    probes.retain(|&time| time > Ticks::ZERO);
    probes.push(Ticks::ZERO);
    probes.sort();
    probes
}
