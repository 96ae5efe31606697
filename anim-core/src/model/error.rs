use crate::{ClipError, Model, SkinError};

/// Why a model cannot be built, or lacks what was asked of it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum ModelError {
    #[error("skin {skin} is for another skeleton")]
    ForeignSkin { skin: usize },
    #[error("there is no skin {skin}: the model has {count}")]
    MissingSkin { skin: usize, count: usize },
    #[error(
        "{clips} clips on {joints} joints are past the limit of {} for clips times joints",
        Model::CLIP_JOINT_LIMIT
    )]
    TooManyClips { clips: usize, joints: usize },
    #[error("the model's size at rest is not finite")]
    Overflow,
    #[error("a tolerance must be finite and above zero, but {} was given", crate::internal::brief(.0))]
    BadTolerance(f32),
    #[error(transparent)]
    Skin(#[from] SkinError),
    #[error(transparent)]
    Clips(#[from] ClipError),
    #[error("{error} (clip number {index})")]
    Clip { index: usize, error: ClipError },
}
