use std::cmp::Ordering;

use glam::DVec2;

/// Samples along a straight line: one side of the outline, or the whole of a space that has no triangles.
#[derive(Clone, Debug)]
pub(super) struct Edge {
    direction: DVec2,
    /// How far along `direction` each sample lies, ascending. Never empty.
    stops: Vec<(f64, usize)>,
}

impl Edge {
    pub(super) fn new(direction: DVec2, points: &[DVec2], samples: impl IntoIterator<Item = usize>) -> Self {
        let mut stops: Vec<_> = samples.into_iter().map(|sample| (points[sample].dot(direction), sample)).collect();
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self { direction, stops }
    }

    /// Whether `at` is before the edge, beside it or beyond it.
    pub(super) fn place(&self, at: DVec2) -> Ordering {
        let along = at.dot(self.direction);
        (along > self.stops[self.stops.len() - 1].0).cmp(&(along < self.stops[0].0))
    }

    /// The weights at the point of the edge that is nearest to `at`.
    pub(super) fn weights(&self, at: DVec2) -> [(usize, f32); 3] {
        let along = at.dot(self.direction);
        let passed = self.stops.partition_point(|stop| stop.0 <= along);
        let (from, to) = (self.stops[passed.saturating_sub(1)], self.stops[passed.min(self.stops.len() - 1)]);
        let share = if from.1 == to.1 { 0.0 } else { ((along - from.0) / (to.0 - from.0)) as f32 };
        [(from.1, 1.0 - share), (to.1, share), (0, 0.0)]
    }
}
