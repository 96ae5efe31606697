//! From tracks to a sampler, whose keys must start no earlier than zero and never share a time.

use anim_core::{Interpolation, Keyable, Ticks, Track};

/// The keys that make one or more tracks' curves exactly, with one interpolation.
pub(super) struct Keys<T> {
    pub(super) interpolation: Interpolation,
    pub(super) seconds: Vec<f32>,
    /// In a sampler's order: for each key its tracks' arriving tangents if it is cubic, values, then leaving tangents.
    pub(super) values: Vec<T>,
}

/// The times of all the keys of `tracks`, and `also`. Zero stands for those before it.
pub(super) fn union<T: Keyable>(tracks: &[&Track<T>], also: Option<Ticks>) -> Vec<Ticks> {
    let keys = tracks.iter().flat_map(|track| track.times().iter().copied());
    let mut times: Vec<_> = keys.chain(also).map(|time| time.max(Ticks::ZERO)).collect();
    times.sort();
    times.dedup();
    times
}

impl<T: Keyable + PartialEq> Keys<T> {
    /// `times` is the [`union`] of `tracks`.
    pub(super) fn new(tracks: &[&Track<T>], times: &[Ticks]) -> Self {
        let any = |kind| times.len() > 1 && tracks.iter().any(|it| it.times().len() > 1 && it.interpolation() == kind);
        let interpolation = [Interpolation::Cubic, Interpolation::Linear].into_iter().find(|&kind| any(kind));
        let interpolation = interpolation.unwrap_or(Interpolation::Step);
        let mut keys = Self { interpolation, seconds: Vec::new(), values: Vec::new() };

        let mut passed = vec![0; tracks.len()];
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for &time in times {
            before.clear();
            after.clear();
            for (track, passed) in tracks.iter().zip(&mut passed) {
                *passed += track.times()[*passed..].iter().take_while(|&&key| key < time).count();
                before.push(Point::on(track, *passed, time));
                *passed += track.times()[*passed..].iter().take_while(|&&key| key == time).count();
                after.push(Point::on(track, *passed, time));
            }
            let jumps = before.iter().zip(&after).any(|(before, after)| before.value != after.value);
            if jumps && (interpolation != Interpolation::Step || keys.seconds.is_empty()) {
                keys.push(time, &before, &before);
            }
            keys.push(time, &before, &after);
        }
        keys.separate();
        keys
    }

    fn push(&mut self, time: Ticks, before: &[Point<T>], after: &[Point<T>]) {
        let tangents = if self.interpolation == Interpolation::Cubic { before.len() } else { 0 };
        self.seconds.push(time.seconds() as f32);
        self.values.extend(before[..tangents].iter().map(|point| point.slope));
        self.values.extend(after.iter().map(|point| point.value));
        self.values.extend(after[..tangents].iter().map(|point| point.slope));
    }

    /// Moves each key that meets the next as little earlier as it can be, and drops any that go below zero.
    fn separate(&mut self) {
        for key in (1..self.seconds.len()).rev() {
            self.seconds[key - 1] = self.seconds[key - 1].min(self.seconds[key].next_down());
        }
        let early = self.seconds.partition_point(|&seconds| seconds < 0.0);
        self.values.drain(..early * (self.values.len() / self.seconds.len()));
        self.seconds.drain(..early);
    }
}

/// A track's value, and its rate of change for each second, on one side of a time.
struct Point<T> {
    value: T,
    slope: T,
}

impl<T: Keyable> Point<T> {
    /// At `time`, on the stretch of `track` that follows its first `passed` keys.
    fn on(track: &Track<T>, passed: usize, time: Ticks) -> Self {
        let (times, values, key) = (track.times(), track.values(), passed.saturating_sub(1));
        if passed == 0 || passed == times.len() || track.interpolation() == Interpolation::Step {
            return Self { value: values[key], slope: values[key] * 0.0 };
        }
        let since_key = |time: Ticks| (time.count() - times[key].count()) as f64 / Ticks::SECOND.count() as f64;
        let (from, to, span) = (values[key], values[passed], since_key(times[passed]));
        let chord = (to + from * -1.0) * span.recip() as f32;
        let (leaving, arriving) = match track.tangents() {
            [] => (chord, chord),
            tangents => (tangents[key].leaving, tangents[passed].arriving),
        };
        let t = (since_key(time) / span) as f32;
        match track.interpolation() {
            _ if time == times[key] => Self { value: from, slope: leaving },
            _ if time == times[passed] => Self { value: to, slope: arriving },
            Interpolation::Cubic => {
                // The spline is the chord, plus what its tangents' departures from the chord add.
                let (start, end, s) = (leaving + chord * -1.0, arriving + chord * -1.0, 1.0 - t);
                Self {
                    value: from + (chord + start * (s * s) + end * -(s * t)) * (t * span as f32),
                    slope: chord + start * (s * (1.0 - 3.0 * t)) + end * (t * (3.0 * t - 2.0)),
                }
            }
            _ => Self { value: from.interpolate(to, t), slope: chord },
        }
    }
}
