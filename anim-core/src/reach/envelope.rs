use super::Weights;
use super::trunk::Branch;
use crate::{Channel, PoseKind, Skeleton};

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
