//! The saved form of a graph. Whatever can be worked out again is, and so is checked on the way in.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use serde::de::{Error, Unexpected};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Direction, Nodes, OpenRange};
use crate::handle::NodeKey;
use crate::{Assets, Graph, WiringError};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Graph")]
struct Saved<'a> {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    nodes: Cow<'a, Nodes>,
    outputs: Cow<'a, [NodeKey]>,
    last_serial: u32,
    open_ranges: Cow<'a, [OpenRange]>,
    names: Vec<(NodeKey, Cow<'a, str>)>,
    direction: Option<Cow<'a, Direction>>,
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        VERSION => Ok(VERSION),
        other => Err(Error::invalid_value(Unexpected::Unsigned(other.into()), &"a graph saved in format version 1")),
    }
}

/// Saves the graph's state, with its assets as ids. A graph that holds a user's own controller cannot be saved.
impl Serialize for Graph {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let names = self.names.iter().flat_map(|names| names.iter()).map(|(&key, name)| (key, Cow::Borrowed(&**name)));
        let saved = Saved {
            version: VERSION,
            nodes: Cow::Borrowed(&self.nodes),
            outputs: Cow::Borrowed(&self.outputs),
            last_serial: self.last_serial,
            open_ranges: Cow::Borrowed(&self.open_ranges),
            names: names.collect(),
            direction: self.direction.as_deref().map(Cow::Borrowed),
        };
        saved.serialize(serializer)
    }
}

impl Graph {
    /// Loads a graph that was serialised, against the same assets. The handles of the saved graph work on it.
    ///
    /// A missing asset, or a graph that could not have been built, is an error.
    pub fn load<'de, D: Deserializer<'de>>(deserializer: D, assets: &Assets) -> Result<Self, D::Error> {
        let saved = assets.in_scope(|| Saved::deserialize(deserializer))?;
        let names: BTreeMap<_, _> = saved.names.into_iter().map(|(key, name)| (key, name.into())).collect();
        let mut graph = Self {
            nodes: saved.nodes.into_owned(),
            outputs: saved.outputs.iter().copied().collect(),
            last_serial: saved.last_serial,
            open_ranges: saved.open_ranges.as_ref().into(),
            names: (!names.is_empty()).then(|| Arc::new(names)),
            direction: saved.direction.map(|direction| Box::new(direction.into_owned())),
            ..Self::default()
        };
        graph.relink().map_err(|cause| Error::custom(format!("the saved graph is damaged: {cause}")))?;
        Ok(graph)
    }

    fn relink(&mut self) -> Result<(), String> {
        const MISSING: &str = "it refers to a controller that it does not have";
        let edges: Vec<_> = self.nodes.values().flat_map(|node| node.inputs.iter().copied()).collect();
        for input in edges {
            self.nodes.get_mut(input).ok_or(MISSING)?.info.users += 1;
        }
        for &output in &self.outputs {
            if std::mem::replace(&mut self.nodes.get_mut(output).ok_or(MISSING)?.info.is_output, true) {
                return Err("it lists an output twice".into());
            }
        }
        self.settle_heights().map_err(|cause| format!("for one of its controllers, {cause}"))?;
        let (mut serials, mut stamps) = (HashSet::new(), HashSet::new());
        for (key, node) in &self.nodes {
            let signature = node.controller.signature(&self.as_inputs(&node.inputs));
            let agreed =
                signature.and_then(|found| found.expect(0, node.signature()).or(Err(WiringError::ChangedWhileInUse)));
            agreed.map_err(|cause| self.refusal(key, cause).to_string())?;
            let is_unique = serials.insert(node.info.serial) && stamps.insert(node.info.stamp);
            if !is_unique || (node.controller.is_always_output() && !node.info.is_output) {
                return Err(format!("{} repeats another's number, or is missing from the outputs", self.describe(key)));
            }
        }
        if self.names.iter().flat_map(|names| names.keys()).any(|&key| !self.nodes.contains_key(key)) {
            return Err(MISSING.into());
        }
        if !self.open_ranges.is_sorted_by_key(OpenRange::order) {
            return Err("its open ranges are out of order".into());
        }
        self.nodes.keys().collect::<Vec<_>>().into_iter().for_each(|key| self.note_needs(key));
        self.outputs_changed();
        Ok(())
    }
}
