//! What a graph file can say. `docs/graph-files.md` describes each field.

use std::collections::BTreeMap;

use anim_core::glam::Vec3;
use anim_core::{Axis, Playback};
use serde::Deserialize;

use super::source::{Name, Table, Written};
use crate::{Condition, ExitTime, Handover, Interruption, LayerMode, SyncMode};

#[derive(Deserialize)]
#[serde(rename = "Graph", deny_unknown_fields)]
pub(super) struct File {
    #[serde(default)]
    pub(super) parameters: Table<Parameter>,
    pub(super) gait: Option<Written<Gait>>,
    #[serde(default)]
    pub(super) clips: Table<Clip>,
    #[serde(default)]
    pub(super) sockets: Table<Socket>,
    #[serde(default)]
    pub(super) nodes: Table<Node>,
    pub(super) output: Input,
    /// Or a node's name.
    pub(super) root_motion: Option<Written<bool>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f32")]
pub(super) struct Number(pub(super) f32);

impl TryFrom<f32> for Number {
    type Error = &'static str;

    fn try_from(number: f32) -> Result<Self, Self::Error> {
        if number.is_finite() { Ok(Self(number)) } else { Err("the number is not finite") }
    }
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Vector(Number, Number, Number);

impl From<Vector> for Vec3 {
    fn from(Vector(x, y, z): Vector) -> Self {
        Self::new(x.0, y.0, z.0)
    }
}

/// A number, or a parameter's name.
pub(super) type Setting = Option<Written<Number>>;
/// A node, or a node's name.
pub(super) type Input = Written<Node>;

#[derive(Deserialize)]
pub(super) enum Parameter {
    Float(Number),
    Bool(bool),
    Integer(i32),
    Trigger,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Gait {
    pub(super) ankles: Vec<Name>,
    pub(super) up: Option<Axis>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Clip {
    pub(super) from: Option<Name>,
    pub(super) range: Option<Written<(f64, f64)>>,
    pub(super) additive: Option<Additive>,
    #[serde(default)]
    pub(super) markers: Vec<Written<Marker>>,
    pub(super) playback: Option<Playback>,
    pub(super) loop_start: Option<f64>,
    pub(super) next: Option<Name>,
    pub(super) blocking: Option<bool>,
    pub(super) blend_duration: Option<f64>,
    pub(super) root_motion: Option<RootMotion>,
    pub(super) ground_velocity: Option<Vector>,
    pub(super) velocity_scale: Option<Number>,
    #[serde(default)]
    pub(super) measure: bool,
}

#[derive(Deserialize)]
pub(super) enum Additive {
    FirstFrame,
    Rest,
    Clip(Name),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Marker {
    pub(super) name: String,
    pub(super) at: f64,
    pub(super) until: Option<f64>,
    pub(super) foot: Option<u8>,
    /// Each is a number, a bool or a string.
    #[serde(default)]
    pub(super) payload: BTreeMap<String, Written<f64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RootMotion {
    pub(super) joint: Name,
    pub(super) along: Option<Vec<Axis>>,
    pub(super) yaw: Option<bool>,
    pub(super) up: Option<Axis>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Socket {
    pub(super) joint: Name,
    pub(super) matching: Option<Posed>,
    pub(super) translation: Option<Vector>,
    pub(super) degrees: Option<Vector>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Posed {
    pub(super) joint: Name,
    pub(super) clip: Name,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) enum Node {
    Clip(Name),
    Play {
        clip: Name,
        playback: Option<Playback>,
        rate: Setting,
        position: Setting,
    },
    Timeline {
        tracks: Vec<Written<Track>>,
        duration: Option<f64>,
        playback: Option<Playback>,
        rate: Setting,
        position: Setting,
    },
    Fade {
        play: Option<Name>,
    },
    Pose,
    Reference(Input),
    Blend {
        inputs: Vec<Input>,
        delta: Setting,
        rate: Setting,
        sync: Option<SyncMode>,
    },
    BlendSpace {
        samples: Vec<Sample>,
        x: Setting,
        y: Setting,
        rate: Setting,
        sync: Option<SyncMode>,
    },
    Transition {
        from: Input,
        to: Input,
        seconds: f64,
        sync: Option<SyncMode>,
    },
    Selector {
        inputs: Vec<Input>,
        choice: Setting,
        by: Option<Handover>,
        sync: Option<SyncMode>,
    },
    StateMachine {
        states: Table<Node>,
        #[serde(default)]
        transitions: Vec<Written<Transition>>,
        #[serde(default)]
        exits: Vec<Name>,
    },
    Layers {
        base: Input,
        layers: Vec<Layer>,
        sync: Option<SyncMode>,
    },
    Masks(Table<Node>),
    Override {
        input: Input,
        weight: Setting,
    },
    Curves {
        input: Input,
        #[serde(default)]
        values: Table<Number>,
    },
    TwoBone {
        input: Input,
        limb: Written<Limb>,
        target: Option<Target>,
        pole: Option<Target>,
        weight: Setting,
    },
    LookAt {
        input: Input,
        gaze: Written<Gaze>,
        target: Option<Target>,
        weight: Setting,
    },
    Chain {
        input: Input,
        root: Name,
        tip: Name,
        target: Option<Target>,
        weight: Setting,
    },
    Feet {
        input: Input,
        body: Written<Body>,
        easing: Option<f64>,
        weight: Setting,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Track {
    pub(super) clip: Name,
    pub(super) start: Option<f64>,
    pub(super) until: Option<f64>,
    pub(super) playback: Option<Playback>,
    pub(super) rate: Option<Number>,
    pub(super) weights: Option<Vec<(f64, Number)>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Sample {
    /// Or a pair of them.
    pub(super) at: Option<Written<Number>>,
    pub(super) node: Input,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Transition {
    pub(super) from: Option<Name>,
    pub(super) to: Name,
    pub(super) on: Option<Name>,
    #[serde(default)]
    pub(super) when: Vec<Written<Condition>>,
    pub(super) after: Option<ExitTime>,
    #[serde(default)]
    pub(super) priority: i32,
    #[serde(default)]
    pub(super) by: Handover,
    #[serde(default)]
    pub(super) sync: SyncMode,
    #[serde(default)]
    pub(super) interrupted_by: Interruption,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Layer {
    pub(super) node: Input,
    pub(super) mode: Option<LayerMode>,
    pub(super) mask: Option<Name>,
    pub(super) weight: Setting,
}

#[derive(Deserialize)]
pub(super) enum Target {
    Model(Number, Number, Number),
    World(Number, Number, Number),
    Joint(Name),
    Socket(Name),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Limb {
    pub(super) joints: Vec<Name>,
    pub(super) bend: Vector,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Gaze {
    pub(super) joints: Table<Number>,
    pub(super) forward: Option<Vector>,
    pub(super) up: Option<Vector>,
    pub(super) eye: Option<Vector>,
    pub(super) sight: Option<Vector>,
    pub(super) yaw_degrees: Option<Number>,
    pub(super) up_degrees: Option<Number>,
    pub(super) down_degrees: Option<Number>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Body {
    pub(super) hips: Name,
    pub(super) legs: Vec<Written<Limb>>,
    pub(super) up: Option<Vector>,
    pub(super) max_step: Option<Number>,
    pub(super) max_tilt_degrees: Option<Number>,
}
