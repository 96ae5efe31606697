//! Other ways to describe a cubic track than by its tangents.

use super::{KeyTimes, Keyable, Tangents, Track, TrackError};

/// A Bézier key's control points, which lie a third of the way in time to the keys on either side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handles<T> {
    /// The last control point of the curve that arrives at the key.
    pub before: T,
    /// The first control point of the curve that leaves it.
    pub after: T,
}

impl<T: Keyable> Track<T> {
    /// A Bézier spline through `values`, with `handles` for each. It is kept as the equal [`cubic`](Self::cubic) track.
    pub fn bezier(times: KeyTimes, values: Vec<T>, handles: Vec<Handles<T>>) -> Result<Self, TrackError> {
        if handles.len() != times.len() {
            return Err(TrackError::Tangents { times: times.len(), tangents: handles.len() });
        }
        let tangents = values.iter().zip(handles).enumerate().map(|(key, (&value, Handles { before, after }))| {
            let [earlier, later] = times.gaps(key);
            let rate = |from: T, to: T, gap| (to + from * -1.0) * (3.0 * per_second(gap));
            Tangents { arriving: rate(before, value, earlier), leaving: rate(value, after, later) }
        });
        let tangents = tangents.collect();
        Self::cubic(times, values, tangents)
    }

    /// A Catmull-Rom spline: each key's tangent is the slope between its neighbours. Rotations take the shorter arcs.
    pub fn smooth(times: KeyTimes, values: Vec<T>) -> Result<Self, TrackError> {
        let Self { times, mut values, .. } = Self::linear(times, values)?;
        for key in 1..values.len() {
            values[key] = values[key].aligned_with(values[key - 1]);
        }
        let tangents = values.iter().enumerate().map(|(key, &value)| {
            let [earlier, later] = times.gaps(key);
            // A neighbour across a jump says nothing about the slope.
            let (before, after) = (key - usize::from(earlier > 0.0), key + usize::from(later > 0.0));
            let change = value.velocity_to(values[after]) + value.velocity_to(values[before]) * -1.0;
            let slope = change * per_second(earlier + later);
            Tangents { arriving: slope, leaving: slope }
        });
        let tangents = tangents.collect();
        Self::cubic(times, values.into(), tangents)
    }
}

impl KeyTimes {
    /// The seconds from the key before, and to the key after: zero where there is none.
    fn gaps(&self, key: usize) -> [f64; 2] {
        let later = self.get(key + 1).unwrap_or(&self[key]);
        [(self[key] - self[key.saturating_sub(1)]).seconds(), (*later - self[key]).seconds()]
    }
}

fn per_second(seconds: f64) -> f32 {
    if seconds > 0.0 { seconds.recip() as f32 } else { 0.0 }
}
