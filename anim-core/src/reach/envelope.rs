use glam::Vec3;

use super::Weights;
use super::trunk::Branch;
use crate::{Bounds, Channel, PoseKind, RawClip, Skeleton, Ticks};

/// How far a pose can be from rest, in the ways that extend a skeleton's reach. Lengths are in model space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Envelope {
    /// The sum of the changes of offset along the trunk.
    pub(super) travel: f32,
    /// The most that they sum to along any branch.
    pub(super) slack: f32,
    /// One more than the most that rotation and scale above the anchor can move the end of a unit bone.
    pub(super) warp: f32,
    /// The most that scales multiply to along any chain, over what they do at rest.
    pub(super) growth: f32,
    pub(super) curves: Weights,
}

impl Envelope {
    pub(super) const NONE: Self = Self { travel: 0.0, slack: 0.0, warp: 1.0, growth: 1.0, curves: Weights::NONE };

    /// `strays` gives, for each channel, the farthest that it gets from its base; `error` is baking's tolerance.
    pub(crate) fn new<'a>(
        skeleton: &Skeleton,
        kind: PoseKind,
        strays: impl Iterator<Item = (&'a Channel, f32)>,
        error: f32,
    ) -> Self {
        let stations = &skeleton.trunk.joints;
        let (mut envelope, mut curves) = (Self::NONE, Vec::new());
        let mut chains = vec![(0.0, 1.0); stations.len()];
        for (channel, stray) in strays {
            match channel {
                Channel::Translation(joint, _) => {
                    let station = &stations[joint.index()];
                    let sum = if station.is_on_chain() { &mut envelope.travel } else { &mut chains[joint.index()].0 };
                    *sum += stray * station.magnification;
                }
                Channel::Rotation(joint, _) if stations[joint.index()].branch == Branch::Above => {
                    // The angle, and not the chord, is what an additive layer's weight multiplies.
                    envelope.warp *= 1.0 + stray.min(2.0) * std::f32::consts::FRAC_PI_2;
                }
                Channel::Rotation(..) => {}
                Channel::Scale(joint, track) => {
                    let station = &stations[joint.index()];
                    let (change, growth) = match kind {
                        PoseKind::Whole => {
                            (stray / station.unit, largest(track.hull().flat_map(<[f32; 3]>::from)) / station.unit)
                        }
                        PoseKind::Additive => (stray, 1.0 + stray),
                    };
                    chains[joint.index()].1 = growth.max(1.0);
                    if station.branch == Branch::Above {
                        envelope.warp *= 1.0 + change;
                    }
                }
                Channel::Curve(_, track) => curves.push(track),
            }
        }
        for joint in skeleton.joints() {
            let above = skeleton.parent(joint).map_or((0.0, 1.0), |parent| chains[parent.index()]);
            let (slack, growth) = &mut chains[joint.index()];
            (*slack, *growth) = (*slack + above.0, *growth * above.1);
            (envelope.slack, envelope.growth) = (envelope.slack.max(*slack), envelope.growth.max(*growth));
        }
        let curves = Weights::over_time(kind.base(skeleton).curves(), curves.into_iter());
        Self { slack: envelope.slack + 2.0 * error, curves, ..envelope }
    }

    /// Covers any mix of the two, joint by joint, and also one added to the other.
    #[inline]
    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            travel: self.travel + other.travel,
            slack: self.slack + other.slack,
            warp: self.warp * other.warp,
            growth: self.growth * other.growth,
            curves: self.curves.plus(other.curves),
        }
    }
}

pub(super) fn largest(values: impl Iterator<Item = f32>) -> f32 {
    values.map(f32::abs).fold(0.0, f32::max)
}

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
