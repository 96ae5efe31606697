use glam::Vec3;

use super::signal::{Sampling, Signal};
use crate::clip::rows::{Arcs, Axis, Grid, KEY_BITS, PackedNumber, largest_key};
use crate::{Bounds, Interpolation, Ticks, Track};

/// Between two breakpoints a spline's error is a cubic, whose peak five even probes can miss by this factor.
const SPLINE_MARGIN: f32 = 1.25;

/// The bits in each coordinate's keys. One with none is held at the middle of its range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Widths([u8; 3]);

impl Widths {
    pub(super) const FINEST: Self = Self([KEY_BITS; 3]);

    pub(super) fn total(self) -> u8 {
        self.0.iter().sum()
    }
}

/// A track resampled on an axis, and the error of doing so.
#[derive(Clone)]
pub(super) struct Fit {
    coordinates: Vec<Vec3>,
    range: Bounds,
    /// The error of rows with no rounding.
    shape_error: f32,
    /// The error for a distance of 1 between coordinates.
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

        let coordinates = T::coordinates(&rows);
        let sampling = T::sampling(&rows, &coordinates, axis);
        let range = Bounds::around(coordinates.iter().copied());
        let rounding_gain = T::gain(&coordinates);
        Some(Self { coordinates, range, shape_error, rounding_gain, sampling })
    }

    /// Every choice worth making, smallest first: each gives one more bit to the coordinate that is coarsest.
    pub(super) fn widths(&self) -> impl Iterator<Item = Widths> + use<> {
        let extent = self.extent();
        let finer = move |&Widths(mut bits): &Widths| {
            let coarsest = own_steps(extent, bits).max_position();
            bits[coarsest] += 1;
            (bits[coarsest] <= KEY_BITS).then_some(Widths(bits))
        };
        std::iter::successors(finer(&Widths([0; 3])), finer)
    }

    /// The error at any time with keys of `widths`.
    pub(super) fn error(&self, widths: Widths, arcs: Arcs) -> f32 {
        let (Grid { step, bits, .. }, extent) = (self.grid::<3>(widths), self.extent());
        let gaps = [0, 1, 2].map(|axis| if bits[axis] > 0 && extent[axis] > 0.0 { step } else { extent[axis] });
        let rounding = self.rounding_gain * 0.5 * Vec3::from(gaps).as_dvec3().length() as f32;
        let Sampling { error, short_arc_error, bulge, safe_rounding } = self.sampling;
        let error = if arcs == Arcs::Short { short_arc_error } else { error };
        if rounding <= safe_rounding { (self.shape_error + rounding) * bulge + error } else { f32::INFINITY }
    }

    /// For the first `N` coordinates. They share the least step that lets each one's keys span its range.
    pub(super) fn grid<const N: usize>(&self, Widths(bits): Widths) -> Grid<N> {
        let steps = own_steps(self.extent(), bits);
        let origin = |axis: usize| if bits[axis] > 0 { self.range.min[axis] } else { self.range.center()[axis] };
        Grid {
            origin: std::array::from_fn(origin),
            step: (0..N).filter(|&axis| bits[axis] > 0).map(|axis| steps[axis]).fold(0.0, f32::max),
            bits: std::array::from_fn(|axis| bits[axis]),
        }
    }

    /// One coordinate's key in each row from `first` on.
    pub(super) fn keys(&self, coordinate: usize, number: PackedNumber, first: usize) -> impl Iterator<Item = u32> {
        let (origin, step, largest) = (f64::from(number.origin), f64::from(number.step), largest_key(number.bits));
        let key = move |row: &Vec3| (((f64::from(row[coordinate]) - origin) / step + 0.5) as u32).min(largest);
        self.coordinates[first..].iter().map(key)
    }

    fn extent(&self) -> Vec3 {
        self.range.max - self.range.min
    }
}

/// The step that each coordinate needs, which with no bits is its whole extent.
fn own_steps(extent: Vec3, bits: [u8; 3]) -> Vec3 {
    extent / Vec3::from(bits.map(|bits| largest_key(bits).max(1) as f32))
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
