use anim_core::internal::brief;
use anim_core::{ClipError, MaskError, NameError, PoseKind, SkinError, Ticks, TimeError};

use crate::Graph;

/// Why a graph or a crowd refused a request. It is as it was before.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the fields")]
#[non_exhaustive]
pub enum GraphError {
    #[error("the handle is not in this graph: its controller was removed, or belongs to another graph")]
    UnknownHandle,
    #[error("the character is not in this crowd: it was despawned, or belongs to another crowd")]
    UnknownCharacter,
    #[error("the controller is a {found}, not a {expected}")]
    WrongType { expected: &'static str, found: &'static str },
    #[error("{controller}: {cause}")]
    Wiring { controller: String, cause: WiringError },
    #[error("{controller} has no clock, and there is none beneath it")]
    NoClock { controller: String },
    #[error("there is no joint {joint} in a skeleton of {count}")]
    UnknownJoint { joint: usize, count: usize },
    #[error("{} is not a usable rate: it must be finite and within ±{}", brief(.rate), crate::clock::RATE_LIMIT)]
    Rate { rate: f32 },
    #[error("a step of {step} would turn time back; to play in reverse, set a negative rate")]
    NegativeStep { step: Ticks },
    #[error("a time scale of {} would turn time back; to play in reverse, set a negative rate", brief(.scale))]
    NegativeTimeScale { scale: f32 },
    #[error("a level of detail cannot have a period of 0 frames; to stop a character's palettes, hide it")]
    NoPeriod,
    #[error("a level of detail has two masks for one skeleton")]
    RepeatedDetailMask,
    #[error("the value given for `{name}` is not finite, or is a rotation of zero length")]
    NotFinite { name: String },
    #[error("there is no curve {curve} in a skeleton of {count}")]
    UnknownCurve { curve: usize, count: usize },
    #[error("the crowd has no such batch, or the batch has no skin {skin}")]
    UnknownBatch { skin: usize },
    #[error("the skin is for another skeleton than the controller's")]
    ForeignSkin,
    #[error("the skin has no bounds, because it knows of no mesh: take it from a model, or use `Skin::covering`")]
    BareSkin,
    #[error("the pose is of another skeleton than the controller's")]
    ForeignPose,
    #[error("the world matrix is not finite, or flattens the character")]
    FlatWorld,
    #[error("clip `{clip}` is blocking, and has not ended; force the fade to go ahead regardless")]
    Blocked { clip: String },
    #[error("clip `{clip}` is additive, so it can play only in a layer")]
    AdditiveClip { clip: String },
    #[error("the node has no {kind} beneath its skin; `SkinnedNode::from_model` makes one that does")]
    NotBeneath { kind: &'static str },
    #[error("a handover cannot take {} s", brief(.seconds))]
    Handover { seconds: f32 },
    #[error(transparent)]
    Parameter(#[from] ParameterError),
    #[error(transparent)]
    Clip(#[from] ClipError),
    #[error(transparent)]
    Ik(#[from] anim_core::IkError),
    #[error(transparent)]
    Mask(#[from] MaskError),
    #[error(transparent)]
    Skin(#[from] SkinError),
    #[error(transparent)]
    Name(#[from] NameError),
    #[error(transparent)]
    Time(#[from] TimeError),
}

/// Why a controller cannot be wired as asked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the fields")]
#[non_exhaustive]
pub enum WiringError {
    #[error("it would be beneath itself")]
    Cycle,
    #[error("the graph would be more than {} controllers deep", Graph::DEPTH_LIMIT)]
    TooDeep,
    #[error("it cannot work with {given} inputs")]
    InputCount { given: usize },
    #[error("{count} layers are more than the limit of {}", crate::LayerController::LAYER_LIMIT)]
    TooManyLayers { count: usize },
    #[error("it has no layer {layer}, only {count}")]
    UnknownLayer { layer: usize, count: usize },
    #[error("it has no input {input}, only {count}")]
    UnknownInput { input: usize, count: usize },
    #[error("input {input} is for another skeleton")]
    ForeignInput { input: usize },
    #[error("its {asset} is for another skeleton")]
    ForeignAsset { asset: &'static str },
    #[error("its saved {part} cannot be right")]
    Damaged { part: &'static str },
    #[error("it names joint {joint}, but that skeleton has only {count}")]
    UnknownJoint { joint: usize, count: usize },
    #[error("input {input} gives {} pose, where {} one belongs", describe(*.found), describe(*.expected))]
    WrongKind { input: usize, found: PoseKind, expected: PoseKind },
    #[error("other controllers use it, so it cannot change its skeleton, or change between whole and additive poses")]
    ChangedWhileInUse,
    #[error("it cannot be removed while other controllers use it")]
    InUse,
    #[error(transparent)]
    Ik(#[from] anim_core::IkError),
    #[error(transparent)]
    Parameter(#[from] ParameterError),
}

/// Why a parameter cannot be added, set, bound or tested.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the fields")]
#[non_exhaustive]
pub enum ParameterError {
    #[error("there is already a parameter named `{name}`")]
    Repeated { name: String },
    #[error("the graph has no parameter of that name and type")]
    Foreign,
    #[error("parameter `{name}` is {found}, not {expected}")]
    WrongType { name: String, found: &'static str, expected: &'static str },
    #[error("the value given for parameter `{name}` is not finite")]
    NotFinite { name: String },
    #[error("a trigger cannot be bound to a controller: only transitions use triggers")]
    BoundTrigger,
    #[error("{controller} has no setting {port:?}")]
    NoPort { controller: String, port: crate::Port },
    #[error(transparent)]
    Name(#[from] NameError),
}

fn describe(kind: PoseKind) -> &'static str {
    match kind {
        PoseKind::Whole => "a whole",
        PoseKind::Additive => "an additive",
    }
}
