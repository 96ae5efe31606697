//! Blend shapes. A channel's one weight passes through its in-between shapes on its way to the full one.

use ufbx::{BlendChannel, BlendShape, Mesh};

use super::values::vec3;
use crate::assembly::Shape;

/// The channels of `mesh`, in the order of its morph targets.
pub(super) fn channels(mesh: &Mesh) -> impl Iterator<Item = &BlendChannel> {
    mesh.blend_deformers.into_iter().flat_map(|deformer| &deformer.channels)
}

pub(super) fn offsets(shape: &BlendShape) -> Shape {
    let offsets = shape.offset_vertices.iter().zip(&shape.position_offsets).enumerate();
    let weight = |index: usize| shape.offset_weights.get(index).map_or(1.0, |&weight| weight as f32);
    offsets.map(|(index, (&point, &offset))| (point, vec3(offset) * weight(index))).collect()
}

/// How a channel's weight is shared among its shapes.
pub(super) struct Ramp {
    /// For each shape, the channel's weight at which it alone shows.
    peaks: Vec<f64>,
    /// Those and zero, in order, with their shapes. Past either end, the last stretch goes on.
    stops: Vec<(f64, Option<usize>)>,
}

impl Ramp {
    pub(super) fn new(channel: &BlendChannel) -> Self {
        let peaks: Vec<_> = channel.keyframes.iter().map(|keyframe| keyframe.target_weight).collect();
        let mut stops = vec![(0.0, None)];
        stops.extend(peaks.iter().copied().zip((0..).map(Some)).filter(|(peak, _)| peak.is_normal()));
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        stops.dedup_by_key(|stop| stop.0);
        Self { peaks, stops }
    }

    /// The full shape has the channel's name, and an in-between has its percentage too.
    pub(super) fn name(&self, channel: &str, shape: usize) -> String {
        let is_full = shape + 1 == self.peaks.len();
        if is_full { channel.into() } else { format!("{channel}@{}", (100.0 * self.peaks[shape]) as f32) }
    }

    /// The weight of `shape` when the channel has `weight`.
    pub(super) fn weight(&self, shape: usize, weight: f64) -> f32 {
        let stretch = self.corners().partition_point(|corner| corner.0 <= weight);
        let Some(&[(low, below), (high, above)]) = self.stops[stretch..].first_chunk() else { return 0.0 };
        let fraction = (weight - low) / (high - low);
        let share = |owner, share: f64| if owner == Some(shape) { share as f32 } else { 0.0 };
        share(below, 1.0 - fraction) + share(above, fraction)
    }

    /// The channel's weights at which a shape's weight turns, strictly between two others, in the order they are met.
    pub(super) fn corners_between(&self, from: f64, to: f64) -> impl Iterator<Item = f64> {
        let corners = self.corners();
        let first = corners.partition_point(|corner| corner.0 <= from.min(to));
        let count = corners[first..].partition_point(|corner| corner.0 < from.max(to));
        (0..count).map(move |step| corners[first + if from < to { step } else { count - 1 - step }].0)
    }

    fn corners(&self) -> &[(f64, Option<usize>)] {
        self.stops.get(1..self.stops.len() - 1).unwrap_or_default()
    }
}
