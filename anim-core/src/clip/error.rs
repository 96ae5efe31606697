use crate::{NameError, RawClip, Ticks, TimeError, TrackError};

/// Why tracks do not make a clip.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum ClipError {
    #[error("clip `{clip}`: channel {channel} drives a joint or curve that the skeleton does not have")]
    MissingTarget { clip: String, channel: usize },
    #[error("clip `{clip}` has two channels for {target}")]
    RepeatedTarget { clip: String, target: String },
    #[error("clip `{clip}`: {target} has values beyond ±{:e}", RawClip::VALUE_LIMIT)]
    TooLarge { clip: String, target: String },
    #[error("clip `{clip}`: {target}: {error}")]
    Track { clip: String, target: String, error: TrackError },
    #[error("the marker `{marker}` from {start} to {end} must run forwards, within the {duration} of clip `{clip}`")]
    Marker { clip: String, marker: String, start: Ticks, end: Ticks, duration: Ticks },
    #[error("clip `{clip}`: `{key}` of the marker `{marker}` is not finite")]
    Payload { clip: String, marker: String, key: String },
    #[error(
        "a range of clip `{clip}` must have some length and lie within its {duration}, but is from {start} to {end}"
    )]
    Range { clip: String, start: Ticks, end: Ticks, duration: Ticks },
    #[error(transparent)]
    Time(#[from] TimeError),
    #[error("clip `{clip}`: {fault}")]
    Settings { clip: String, fault: String },
    #[error("clip `{clip}` names a clip to play next, but {error}")]
    Next { clip: String, error: NameError },
    #[error("the clips that play next after `{clip}` lead back to it, and none of them has any length")]
    Circle { clip: String },
    #[error("clip `{clip}` is for another skeleton")]
    Foreign { clip: String },
    #[error("clip `{clip}` is additive already")]
    AlreadyAdditive { clip: String },
    #[error("clip `{clip}` and its reference pose are for different skeletons")]
    ForeignReference { clip: String },
}
