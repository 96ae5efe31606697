//! The values of skeletal animation and the maths on them: no clocks, threads or files.
//!
//! Editable data (`Raw*`) is checked once, when it becomes a [`Skeleton`], [`Clip`], [`Mesh`] or [`Model`]. Those are
//! immutable and shared by `Arc`. [`Kernels`] does the work of a frame on them, into memory that the caller owns.
//!
//! Everything is right-handed, with column vectors and radians. Spaces are *local* (relative to the parent joint),
//! *model* and *world*. Results have the same bits at every SIMD level.
//!
//! | Feature | Gives | Default |
//! |---|---|---|
//! | `mannequin` | A character generated in code, for examples and tests | off |
//! | `serde` | Serialisation of the small values that a graph's state holds | off |

#![cfg_attr(not(test), deny(clippy::disallowed_methods))]

mod bake;
mod blend_space;
mod bounds;
mod brief;
mod channels;
mod clip;
mod compose;
mod coordinates;
mod edit;
mod gait;
mod id;
mod ik;
mod joint_matrix;
mod kernels;
#[cfg(feature = "mannequin")]
mod mannequin;
mod mask;
mod material;
mod mesh;
mod model;
mod motion;
mod name;
mod part;
mod planes;
mod pose;
mod prefetch;
mod ray;
mod reach;
mod retarget;
mod skeleton;
mod skin;
mod stored;
mod time;
mod tolerance;
mod track;
mod transform;
mod tween;

#[doc(hidden)]
pub mod internal;

pub use glam;

pub use blend_space::{BlendSpace, BlendSpaceError};
pub use bounds::Bounds;
pub use channels::Channels;
pub use clip::{Channel, Clip, ClipError, ClipSet, ClipSettings, Cue, CueKind, Datum, Marker, Playback, RawClip};
pub use compose::Compose;
pub use coordinates::{Axes, Axis, Coordinates, CoordinatesError, Unit};
pub use edit::{ClipBuilder, DraftJoint, EditError, IntoJoint, Keyframe, ModelEditor, SkeletonBuilder};
pub use gait::{Gait, GaitError, GaitMeter};
pub use id::ContentId;
pub use ik::{Chain, Feet, Gaze, GazeLimits, Goal, Ground, IkError, Limb, Socket, TwoBone, TwoBoneSolution};
pub use joint_matrix::JointMatrix;
pub use kernels::{Kernels, PaletteScratch, SimdError, SimdLevel, SkinnedVertex};
#[cfg(feature = "mannequin")]
pub use mannequin::{mannequin, raw_mannequin};
pub use mask::{Mask, MaskError};
pub use material::{AlphaMode, EncodedImage, Filter, Material, Sides, Texture, Wrap};
pub use mesh::{DeformedVertex, Influence, Mesh, MeshError, MorphDelta, MorphTarget, RawMesh, SkinningMethod};
pub use model::{Model, ModelError, RawModel};
pub use motion::{Motion, RootAxes};
pub use name::{NameError, find_name};
pub use part::Part;
pub use pose::{MatrixCache, Pose, PoseEditor, PoseKind};
pub use ray::{Capsule, CapsuleHit, Capsules, MeshHit, PosedModel, Ray, RayError};
pub use retarget::{Binder, BoundClip, JointMap, JointMapError, RetargetError, Retargeter, Rig, UnboundTrack};
pub use skeleton::{Curve, Joint, RawCurve, RawJoint, Skeleton, SkeletonError};
pub use skin::{Skin, SkinError};
pub use time::{IntoTicks, Ticks, TimeError};
pub use tolerance::Tolerance;
pub use track::{Handles, Interpolation, KeyTimes, Keyable, Placement, Switch, Tangents, Track, TrackError};
pub use transform::Transform;
pub use tween::{Alpha, Ease, Easing, PropertyClip, Ramp, RawAlpha, Repeat, Slope, Tween, TweenError};
