use crate::{Joint, NameError, RawClip, Retargeter, Skeleton, TrackError};

/// Why a clip cannot be played on another skeleton.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum RetargetError {
    #[error("the joint map pairs no joints")]
    EmptyMap,
    #[error("the joint map is for other skeletons")]
    ForeignMap,
    #[error(
        "the motion cannot be mirrored, because no two joints are named as left and right, such as `hand.L` and `hand.R`"
    )]
    NoSides,
    #[error("clip `{clip}` is not for the motion's skeleton")]
    ForeignClip { clip: String },
    #[error("clip `{clip}` is additive; retarget the whole clip, and make the result additive")]
    Additive { clip: String },
    #[error("clip `{clip}` would need {keys} keys, which is past the limit of {}", Retargeter::KEY_LIMIT)]
    TooLong { clip: String, keys: u64 },
    #[error("clip `{clip}` overflows at `{joint}`: {error}")]
    Overflow { clip: String, joint: String, error: TrackError },
    #[error("cannot rename `{from}`: {error}")]
    Rename { from: String, error: NameError },
}

impl RetargetError {
    pub(super) fn overflow(clip: &RawClip, skeleton: &Skeleton, joint: Joint, error: TrackError) -> Self {
        Self::Overflow { clip: clip.name.clone(), joint: skeleton.joint_name(joint).into(), error }
    }
}

/// Why text is not a [`JointMap`](crate::JointMap). Lines count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum JointMapError {
    #[error("line {line}: expected `MOTION'S JOINT = MODEL'S JOINT`")]
    Syntax { line: usize },
    #[error("line {line}: in the {side}, {error}")]
    Name { line: usize, side: &'static str, error: NameError },
    #[error("line {line}: the {side} has no joint number {number}")]
    Number { line: usize, side: &'static str, number: u32 },
    #[error("line {line}: the model's `{joint}` already follows `{earlier}`")]
    Repeated { line: usize, joint: String, earlier: String },
}
