use glam::Vec3;

use crate::{Bounds, Channel, PoseKind, RawClip, Skeleton, Ticks};

/// Boxes around where a clip's offsets take the anchor from its place at rest, for equal spans of time.
#[derive(Clone, Debug)]
pub(crate) struct AnchorPath {
    pub(super) spans_per_tick: f64,
    pub(super) spans: Box<[Bounds]>,
}

impl AnchorPath {
    /// A span should hold about this much travel, as a share of the skeleton's reach.
    const SPAN_TRAVEL: f32 = 0.1;
    const SPAN_LIMIT: usize = 4096;
    /// There are no more spans than a track has keys, and these.
    const SPARE_SPANS: usize = 64;

    pub(crate) fn new(skeleton: &Skeleton, raw: &RawClip) -> Self {
        let trunk = &skeleton.trunk;
        let on_trunk = raw.channels.iter().filter_map(|channel| {
            let Channel::Translation(joint, track) = channel else { return None };
            let link = trunk.chain.binary_search_by_key(joint, |&(joint, _)| joint).ok()?;
            Some((track, trunk.chain[link].1, skeleton.rest().local(*joint).translation))
        });
        let tracks: Vec<_> = on_trunk.filter(|_| raw.kind == PoseKind::Whole).collect();
        let between = |from: Ticks, to: Ticks| {
            tracks.iter().fold(Bounds::around([Vec3::ZERO]), |sum, (track, frame, rest)| {
                let shift =
                    Bounds::around(track.hull_between(from, to).map(|offset| frame.transform_vector(offset - rest)));
                Bounds { min: sum.min + shift.min, max: sum.max + shift.max }
            })
        };
        let end = raw.end().max(Ticks::new(1));
        let count = (between(Ticks::ZERO, end).diagonal() / (Self::SPAN_TRAVEL * trunk.reach.radius)) as usize;
        let keys = tracks.iter().map(|(track, ..)| track.times().len()).sum::<usize>() / tracks.len().max(1);
        let count = count.clamp(1, Self::SPAN_LIMIT.min(keys + Self::SPARE_SPANS));
        let spans_per_tick = count as f64 / end.count() as f64;
        // A margin of ticks, so that rounding cannot put a time just outside its span.
        let margin = Ticks::new(2 + (end.count() >> 48));
        let edge = |span: usize| Ticks::new((span as f64 / spans_per_tick) as i64);
        Self {
            spans_per_tick,
            spans: (0..count).map(|span| between(edge(span) - margin, edge(span + 1) + margin)).collect(),
        }
    }

    #[inline]
    pub(super) fn at(&self, time: Ticks) -> Bounds {
        self.spans[((time.count() as f64 * self.spans_per_tick) as u32 as usize).min(self.spans.len() - 1)]
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        size_of_val(&*self.spans)
    }
}
