use crate::{Pose, Skeleton};

/// Whether a pose stands by itself or is a difference to add to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum PoseKind {
    /// Local transforms. Whatever is unkeyed is at rest.
    #[default]
    Whole,
    /// Rotations to apply after the base's, offsets, and ratios of scale. Whatever is unkeyed adds nothing.
    Additive,
}

impl PoseKind {
    /// The pose of this kind in which nothing is keyed.
    #[inline]
    pub fn base(self, skeleton: &Skeleton) -> &Pose {
        match self {
            Self::Whole => skeleton.rest(),
            Self::Additive => skeleton.identity(),
        }
    }
}
