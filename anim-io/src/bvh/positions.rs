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
    /// Bones keep their length, so their positions stay near OFFSET by one reading and near zero by the other.
    ///
    /// Each joint has one vote, so that a prop that travels far cannot outweigh a body. Roots go anywhere, and have none.
    pub(super) fn judge(joints: &[RawJoint], keys: &[Keys]) -> Self {
        let vote = |keys: &Keys| {
            let joint = &joints[keys.joint];
            let positions = keys.positions.as_ref().filter(|_| joint.parent.is_some())?;
            let distance = |to: Vec3| positions.iter().map(|&at| f64::from(at.distance(to))).sum::<f64>();
            let (from_zero, from_offset) =
                (distance(Vec3::ZERO), distance(joint.rest.translation * keys.position_axes));
            Some(i32::from(from_zero * CLEAR_RATIO < from_offset) - i32::from(from_offset * CLEAR_RATIO < from_zero))
        };
        if keys.iter().filter_map(vote).sum::<i32>() > 0 { Self::AddToOffset } else { Self::ReplaceOffset }
    }

    /// What a joint's position keys lack.
    pub(super) fn base(self, offset: Vec3, keyed_axes: Vec3) -> Vec3 {
        match self {
            Self::ReplaceOffset => offset * (Vec3::ONE - keyed_axes),
            Self::AddToOffset => offset,
        }
    }
}
