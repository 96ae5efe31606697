//! Kinds of character.

use std::ffi::c_char;
use std::fs::File;
use std::io::{self, Read};
use std::sync::Arc;

use anim_graph::{AnyHandle, Clip, FadeController, Graph, GraphError, GraphFile, Handle, SkinController};
use rustc_hash::FxHashMap;

use crate::handles::Registry;
use crate::model::{AnimModel, Loaded, MODELS};
use crate::status::{AnimStatus, Result, call};

/// One kind of character: a model, and the graph that animates it. Any number of characters can be spawned from it.
pub type AnimGraph = u64;

pub(crate) static GRAPHS: Registry<Blueprint> = Registry::new("graph");

/// A character that has yet to move, with the handles that work in all of its clones.
pub(crate) struct Blueprint {
    pub(crate) loaded: Arc<Loaded>,
    pub(crate) graph: Graph,
    pub(crate) output: AnyHandle,
    /// Those that its file makes.
    pub(crate) clips: FxHashMap<Box<str>, Arc<Clip>>,
    pub(crate) faders: Vec<Handle<FadeController>>,
}

impl Blueprint {
    fn register(loaded: Arc<Loaded>, mut graph: Graph, clips: FxHashMap<Box<str>, Arc<Clip>>) -> Result<AnimGraph> {
        let output = graph.outputs().next().ok_or(GraphError::UnknownHandle)?;
        if graph.skins().next().is_none() {
            graph.unmark_output(output)?;
            loaded.skins.iter().try_for_each(|skin| graph.add(SkinController::new(output, skin)).map(drop))?;
        }
        let faders = graph.handles().filter_map(|handle| graph.downcast(handle).ok()).collect();
        Ok(GRAPHS.insert(Self { loaded, graph, output, clips, faders }))
    }

    /// `origin` goes before any error.
    fn parse(loaded: Arc<Loaded>, text: &str, origin: &str) -> Result<AnimGraph> {
        let file = GraphFile::new(text, &loaded.model);
        let file = file.map_err(|error| AnimStatus::BadFile.because(format_args!("{origin}{error}")))?;
        Self::register(
            loaded,
            file.graph().clone(),
            file.clips().map(|(name, clip)| (name.into(), clip.clone())).collect(),
        )
    }
}

fn read(path: &str) -> io::Result<String> {
    // Even opening a pipe can block for ever.
    if !std::fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut text = String::new();
    File::open(path)?.take(GraphFile::SIZE_LIMIT as u64 + 1).read_to_string(&mut text)?;
    Ok(text)
}

/// Makes the simplest graph, whose characters play and fade between the model's clips by name. They start at rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_graph_from_model(model: AnimModel, graph: *mut AnimGraph) -> AnimStatus {
    call(|| {
        let (loaded, mut made) = (MODELS.get(model)?, Graph::new());
        let fader = made.add(FadeController::new(loaded.model.clip_set()))?;
        made.mark_output(fader)?;
        output!(graph).give(Blueprint::register(loaded, made, FxHashMap::default())?)
    })
}

/// Reads a graph file, which refers to the clips and joints of `model`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_graph_load(model: AnimModel, path: *const c_char, graph: *mut AnimGraph) -> AnimStatus {
    call(|| {
        let (loaded, path, graph) = (MODELS.get(model)?, text!(path), output!(graph));
        let unreadable = |error| AnimStatus::BadFile.because(format_args!("{path}: cannot read the file: {error}"));
        graph.give(Blueprint::parse(loaded, &read(path).map_err(unreadable)?, &format!("{path}: "))?)
    })
}

/// `anim_graph_load`, from the file's text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_graph_parse(model: AnimModel, text: *const c_char, graph: *mut AnimGraph) -> AnimStatus {
    call(|| output!(graph).give(Blueprint::parse(MODELS.get(model)?, text!(text), "")?))
}

/// Frees a graph. Its characters go on.
#[unsafe(no_mangle)]
pub extern "C" fn anim_graph_free(graph: AnimGraph) -> AnimStatus {
    call(|| GRAPHS.remove(graph))
}
