//! Graphs as RON text.

mod builder;
mod clips;
mod error;
mod machines;
mod nodes;
mod rig;
mod source;
mod syntax;

use std::collections::BTreeMap;
use std::sync::Arc;

use anim_core::{Clip, Model, NameError, Socket, find_name};
pub use error::GraphFileError;

use crate::{AnyHandle, Graph};

/// A graph that was written as text, checked against a model and built once for any number of characters.
///
/// ```
/// use anim_graph::{GraphFile, mannequin};
///
/// let model = mannequin();
/// let mut file = GraphFile::new(r#"(output: Clip("Walk"))"#, &model)?;
/// let mut hero = file.graph().clone();
/// hero.advance(0.25)?;
///
/// file.reload(r#"(output: Play(clip: "Walk", rate: 2))"#, &model)?;
/// file.update(&mut hero);
/// let walk = hero.find_any("output/Walk")?;
/// assert_eq!((hero.time(walk)?.seconds(), hero.rate(walk)?), (0.25, 2.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct GraphFile {
    graph: Graph,
    /// Every controller has a name of its own.
    handles: BTreeMap<String, AnyHandle>,
    clips: BTreeMap<String, Arc<Clip>>,
    sockets: BTreeMap<String, Socket>,
}

impl GraphFile {
    /// The most bytes of text.
    pub const SIZE_LIMIT: usize = 4 << 20;
    /// The most nodes, the most parameters, the most clips and the most sockets.
    pub const COUNT_LIMIT: usize = 10_000;
    /// The most characters in a name that the file gives.
    pub const NAME_LIMIT: usize = 200;

    /// Builds the graph that `text` describes, with the clips, joints and skins of `model`.
    pub fn new(text: &str, model: &Model) -> Result<Self, GraphFileError> {
        builder::build(text, model, None)
    }

    /// A character that has yet to move. Clone it for each one.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// One of the file's `sockets`.
    pub fn socket(&self, name: &str) -> Result<Socket, NameError> {
        named("socket", name, &self.sockets).copied()
    }

    /// One of the file's `clips`.
    pub fn clip(&self, name: &str) -> Result<&Arc<Clip>, NameError> {
        named("clip", name, &self.clips)
    }

    /// All of the file's `clips`, each with the name that the file gives it.
    pub fn clips(&self) -> impl Iterator<Item = (&str, &Arc<Clip>)> {
        self.clips.iter().map(|(name, clip)| (name.as_str(), clip))
    }

    /// Becomes the graph that `text` describes, or stays as it was. Running characters follow when they are
    /// [updated](Self::update).
    ///
    /// A node that keeps its name and its kind keeps its handle, in those characters and in new ones.
    pub fn reload(&mut self, text: &str, model: &Model) -> Result<(), GraphFileError> {
        builder::build(text, model, Some(self)).map(|file| *self = file)
    }

    /// Makes a running character this file's graph, in the state that the character has reached. Nothing is parsed or
    /// baked.
    ///
    /// Parameters, states, fades and clocks carry over by name. So do settings and targets that the game has set,
    /// except where the file has changed them. Controllers and parameters that were added in code are dropped.
    pub fn update(&self, character: &mut Graph) {
        character.become_like(&self.graph, |name| self.handles.get(name).copied());
    }
}

fn named<'a, T>(kind: &'static str, name: &str, table: &'a BTreeMap<String, T>) -> Result<&'a T, NameError> {
    let unknown = || NameError::Unknown { kind, name: name.into(), nearest: None };
    table.get(name).ok_or_else(|| find_name(kind, name, table.keys().map(String::as_str)).err().unwrap_or_else(unknown))
}
