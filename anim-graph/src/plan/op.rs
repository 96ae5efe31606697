use anim_core::{Channels, Clip, Joint, Mask, Pose, PoseKind, Skeleton, Skin, Ticks};

use crate::{AverageLayer, PoseModifier};

/// One of the poses that a [`Plan`](crate::Plan) works on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SlotIndex(pub(super) u32);

impl SlotIndex {
    /// Less than [`Plan::slot_count`](crate::Plan::slot_count).
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// One operation of a [`Plan`](crate::Plan). A slot has the skeleton of whatever was last sampled, loaded or copied into it.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the fields are those of the `Recorder` method of the same name")]
#[non_exhaustive]
pub enum Op<'a> {
    Sample {
        into: SlotIndex,
        clip: &'a Clip,
        time: Ticks,
    },
    /// Takes root motion out of the sample before it.
    Pin {
        into: SlotIndex,
        clip: &'a Clip,
        time: Ticks,
    },
    /// The pose of that kind in which nothing is keyed.
    Clear {
        into: SlotIndex,
        skeleton: &'a Skeleton,
        kind: PoseKind,
    },
    Load {
        into: SlotIndex,
        pose: &'a Pose,
        channels: Channels,
    },
    Copy {
        into: SlotIndex,
        from: SlotIndex,
    },
    Blend {
        into: SlotIndex,
        from: SlotIndex,
        weight: f32,
        mask: Option<&'a Mask>,
    },
    BlendInModelSpace {
        into: SlotIndex,
        from: SlotIndex,
        weight: f32,
        mask: Option<&'a Mask>,
        skeleton: &'a Skeleton,
    },
    /// A blend whose weight differs from joint to joint, because layers with different masks are being averaged.
    Average {
        into: SlotIndex,
        from: SlotIndex,
        layer: AverageLayer<'a>,
    },
    /// `onto` is the kind of pose in `into`.
    Add {
        onto: PoseKind,
        into: SlotIndex,
        from: SlotIndex,
        weight: f32,
        mask: Option<&'a Mask>,
    },
    /// Puts `joint` of `into` where `source` of `from` is, in model space.
    Attach {
        into: SlotIndex,
        from: SlotIndex,
        skeletons: [&'a Skeleton; 2],
        joint: Joint,
        source: Joint,
    },
    Modify {
        into: SlotIndex,
        skeleton: &'a Skeleton,
        modifier: &'a dyn PoseModifier,
    },
    /// An output: the next palette.
    Skin {
        from: SlotIndex,
        skin: &'a Skin,
    },
}
