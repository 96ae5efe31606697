//! What the JSON says of how clips are played: Trial's extension, and ours for what that cannot hold.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Index, Node};

pub(crate) const TRIAL: &str = "SHIRAKUMO_trial";
pub(crate) const OURS: &str = "ANIM_runtime";

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct AnimationExtensions {
    #[serde(rename = "SHIRAKUMO_trial")]
    pub(crate) trial: TrialClip,
    #[serde(rename = "ANIM_runtime")]
    pub(crate) ours: OurClip,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct TrialClip {
    #[serde(rename = "type")]
    pub(crate) kind: Option<String>,
    pub(crate) root_motion: Option<bool>,
    pub(crate) velocity_scale: Option<f64>,
    #[serde(rename = "loop")]
    pub(crate) loops: Option<bool>,
    pub(crate) next: Option<String>,
    pub(crate) blend_duration: Option<f64>,
    pub(crate) effects: Vec<Effect>,
    pub(crate) extra_tracks: BTreeMap<String, ExtraTrack>,
}

#[derive(Deserialize)]
pub(crate) struct Effect {
    pub(crate) effect: String,
    pub(crate) start: f64,
    pub(crate) end: Option<f64>,
    /// The marker's payload.
    #[serde(default)]
    pub(crate) extras: Value,
}

#[derive(Deserialize)]
pub(crate) struct ExtraTrack {
    pub(crate) times: Vec<f32>,
    pub(crate) values: Vec<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct OurClip {
    /// Whether the keys are differences to add to another pose.
    pub(crate) additive: bool,
    pub(crate) ping_pong: bool,
    pub(crate) loop_start: f64,
    pub(crate) root_motion: Option<Index<Node>>,
    pub(crate) root_axes: Option<OurRootAxes>,
    pub(crate) ground_velocity: [f32; 3],
}

#[derive(Deserialize)]
pub(crate) struct OurRootAxes {
    pub(crate) along: [bool; 3],
    /// Such as `+Y`.
    pub(crate) yaw: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct DocumentExtensions {
    #[serde(rename = "ANIM_runtime")]
    pub(crate) ours: OurDocument,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct OurDocument {
    pub(crate) curves: Vec<DeclaredCurve>,
}

/// A curve that weights no morph target. Channels reach its value through a pointer.
#[derive(Deserialize, Serialize)]
pub(crate) struct DeclaredCurve {
    pub(crate) name: String,
    pub(crate) value: f32,
}
