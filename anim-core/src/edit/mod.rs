//! Making and changing skeletons, clips and models in code.

mod clip;
mod model;
mod parts;
mod skeleton;
mod weights;

pub use clip::{ClipBuilder, Keyframe};
pub use model::ModelEditor;
pub use skeleton::{DraftJoint, SkeletonBuilder};

use crate::{ClipError, Joint, MeshError, ModelError, NameError, Skeleton, SkeletonError, SkinError, Ticks, TimeError};

/// Why a builder or an editor refused, and changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum EditError {
    #[error("there is no {kind} {index}: there are {count}")]
    Missing { kind: &'static str, index: usize, count: usize },
    #[error("{target} has a key at {last} already, so it cannot take an earlier one at {time}")]
    OutOfOrder { target: String, time: Ticks, last: Ticks },
    #[error("a clip starts at 0 s, so it cannot take keys at {time}")]
    BeforeStart { time: Ticks },
    #[error("the key of {target} at {time} is not finite, or is a rotation of zero length")]
    BadKey { target: String, time: Ticks },
    #[error("a frame rate cannot be zero")]
    NoFrameRate,
    #[error("there are {count} weights for {targets} morph targets")]
    MorphWeights { count: usize, targets: usize },
    #[error("the pose is of another skeleton")]
    ForeignPose,
    #[error("clip `{clip}` is additive, so its frames are not poses to copy")]
    Additive { clip: String },
    #[error("the two skeletons have no name of a joint or curve in common")]
    NothingInCommon,
    #[error("the new skeleton lacks the {kind} `{name}`; make it with `Skeleton::to_builder`")]
    Dropped { kind: &'static str, name: String },
    #[error("joint `{name}` is scaled to nothing at rest, so no vertex can be bound to it")]
    Flat { name: String },
    #[error("part {part} cannot be merged into itself")]
    SamePart { part: usize },
    #[error("the mesh of part {part}: {error}")]
    Mesh { part: usize, error: MeshError },
    #[error(transparent)]
    Name(#[from] NameError),
    #[error(transparent)]
    Time(#[from] TimeError),
    #[error(transparent)]
    Skeleton(#[from] SkeletonError),
    #[error(transparent)]
    Skin(#[from] SkinError),
    #[error(transparent)]
    Clip(#[from] ClipError),
    #[error(transparent)]
    Model(#[from] ModelError),
}

/// A [`Joint`], or its name.
pub trait IntoJoint {
    /// The joint, if `skeleton` has it.
    fn into_joint(self, skeleton: &Skeleton) -> Result<Joint, EditError>;
}

impl IntoJoint for Joint {
    fn into_joint(self, skeleton: &Skeleton) -> Result<Joint, EditError> {
        check_index("joint", self.index(), skeleton.joints().len()).map(|()| self)
    }
}

impl IntoJoint for &str {
    fn into_joint(self, skeleton: &Skeleton) -> Result<Joint, EditError> {
        Ok(skeleton.joint(self)?)
    }
}

fn check_index(kind: &'static str, index: usize, count: usize) -> Result<(), EditError> {
    if index < count { Ok(()) } else { Err(EditError::Missing { kind, index, count }) }
}
