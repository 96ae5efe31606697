//! Animation graphs for game engines: controllers, time and events, pose evaluation, and crowds.
//!
//! A [`Graph`] is one character: controllers behind typed [`Handle`]s. [`Graph::advance`] moves its clocks and reports
//! [`Event`]s, and does no pose work. An [`Evaluator`] turns it into poses and palettes when asked. A [`Crowd`] does
//! both for many characters on all cores, and a [`SkinnedNode`] for one.
//!
//! Everything in `anim-core` is exported here too, so an engine needs only this crate. What these pages do not show is
//! not part of the stable API.
//!
//! | Feature | Gives | Default |
//! |---|---|---|
//! | `rayon` | Crowds on rayon's threads. Without it, they run on the caller's. | on |
//! | `graph-files` | Graphs written as RON text, and reloaded while they play | off |
//! | `serde` | Saving and loading a graph's state | off |
//! | `mannequin` | A character generated in code, for examples and tests | off |

#![cfg_attr(not(test), deny(clippy::disallowed_methods))]

mod checks;
mod clamped;
mod clock;
mod controller;
mod controllers;
mod crossfade;
mod crowd;
mod duplicate;
mod error;
mod evaluator;
mod event;
mod graph;
#[cfg(feature = "graph-files")]
mod graph_file;
mod handle;
mod handover;
mod inertia;
mod modifier;
mod parameters;
mod plan;
mod playhead;
mod report;
#[cfg(feature = "serde")]
mod saving;
mod signature;
mod skinned_node;
mod state_hasher;
mod state_machine;
mod step;
mod switch;
mod timeline;
mod transport;

pub use anim_core::*;

pub use controller::{Clocked, Controller, Unwired};
pub use controllers::{
    BlendController, BlendSpaceController, ChainController, ClipChoice, CurveController, FadeController, FadeOptions,
    FeetController, InterpolatorController, Layer, LayerController, LayerMode, LookAtController, MaskController,
    NodeTransformController, OverloadedNodeController, Override, OverrideController, PoseController,
    ReferenceController, Request, Scene, SceneNode, SelectorController, SkinController, Space, StateMachineController,
    Target, TimelineController, TransitionController, TwoBoneController,
};
#[cfg(feature = "rayon")]
pub use crowd::Threads;
pub use crowd::{Batch, BatchId, Character, CharacterId, Crowd, CrowdEvent, Detail, Lod, Place, Visibility};
pub use duplicate::Duplicate;
pub use error::{GraphError, ParameterError, WiringError};
pub use evaluator::Evaluator;
pub use event::{Event, EventKind};
pub use graph::{Graph, SyncMode};
#[cfg(feature = "graph-files")]
pub use graph_file::{GraphFile, GraphFileError};
pub use handle::{AnyHandle, Handle};
pub use handover::Handover;
pub use modifier::PoseModifier;
pub use parameters::{Parameter, ParameterType, Port, Trigger, Value};
pub use plan::{Recorder, Slot};
pub use report::{ClockReport, ControllerReport, GraphReport, MachineReport};
#[cfg(feature = "serde")]
pub use saving::{Asset, Assets};
pub use signature::{Inputs, Signature};
pub use skinned_node::SkinnedNode;
pub use state_machine::{
    Condition, ExitTime, Interruption, RawStateMachine, StateMachine, StateMachineError, Transition, Verdict,
};
pub use step::Step;
pub use timeline::{Timeline, TimelineError, TimelineTrack};

// For `anim-gpu` and the bindings, which are released together with this crate. Any release may change these.
#[doc(hidden)]
pub use {
    controllers::AverageLayer,
    crowd::{Change, Frame, Link, Mirror, PaletteSink, PlanSink},
    plan::{Op, Plan, SlotIndex},
};

/// The version of this crate, and so of every controller in it.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
