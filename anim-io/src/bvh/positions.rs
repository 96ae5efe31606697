//! Most exporters write a joint's whole position, but some write only its distance from OFFSET. No keyword says which.

use anim_core::RawJoint;
use glam::Vec3;

use super::motion::Keys;

/// A joint is evidence for one reading if its positions are this many times nearer to what that reading expects.
const CLEAR_RATIO: f64 = 10.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Positions {
    ReplaceOffset,
    AddToOffset,
}

impl Positions {
    /// Roots go anywhere, and so are no evidence.
    pub(super) fn judge(joints: &[RawJoint], keys: &[Keys]) -> Self {
        Self::by_vote(keys.iter().filter(|keys| joints[keys.joint].parent.is_some()).filter_map(|keys| {
            Self::suggested_by(keys.positions.as_ref()?, joints[keys.joint].rest.translation * keys.position_axes)
        }))
    }

    /// A bone keeps its length, so its positions stay near OFFSET by one reading and near zero by the other.
    pub(super) fn suggested_by(positions: &[Vec3], offset: Vec3) -> Option<Self> {
        let distance = |to: Vec3| positions.iter().map(|&at| f64::from(at.distance(to))).sum::<f64>();
        let (from_zero, from_offset) = (distance(Vec3::ZERO), distance(offset));
        if from_zero * CLEAR_RATIO < from_offset {
            return Some(Self::AddToOffset);
        }
        (from_offset * CLEAR_RATIO < from_zero).then_some(Self::ReplaceOffset)
    }

    /// Each joint has one vote, so that a prop that travels far cannot outweigh a body.
    pub(super) fn by_vote(votes: impl Iterator<Item = Self>) -> Self {
        let lead: i32 = votes.map(|vote| if vote == Self::AddToOffset { 1 } else { -1 }).sum();
        if lead > 0 { Self::AddToOffset } else { Self::ReplaceOffset }
    }

    /// What a joint's position keys lack.
    pub(super) fn base(self, offset: Vec3, keyed_axes: Vec3) -> Vec3 {
        match self {
            Self::ReplaceOffset => offset * (Vec3::ONE - keyed_axes),
            Self::AddToOffset => offset,
        }
    }
}
