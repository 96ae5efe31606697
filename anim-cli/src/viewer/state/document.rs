//! What was read from the files.

use std::sync::Arc;

use anim_graph::{GraphFile, Model};
use anyhow::Result;

use super::sources::{Sources, Stamps};
use crate::input;

/// A model and perhaps a graph for it, both good.
#[derive(Clone)]
pub(crate) struct Document {
    pub(crate) sources: Sources,
    pub(crate) model: Arc<Model>,
    pub(crate) graph: Option<GraphFile>,
    pub(super) stamps: Stamps,
}

impl Document {
    /// Keeps the model of `previous` if its files have not changed, and the handles of its graph.
    pub(super) fn read(sources: Sources, previous: Option<&Self>) -> Result<Self> {
        let stamps = sources.stamps();
        let model = match previous.filter(|previous| previous.stamps.model == stamps.model) {
            Some(previous) => previous.model.clone(),
            None => Arc::new(sources.reading.load(sources.model.as_deref())?),
        };
        let earlier = previous.filter(|it| it.sources.graph == sources.graph).and_then(|it| it.graph.clone());
        let graph = sources.graph.as_deref().map(|path| input::graph_file(path, &model, earlier)).transpose()?;
        Ok(Self { sources, model, graph, stamps })
    }

    /// The same, as if its files had all changed since.
    pub(super) fn outdated(&self) -> Self {
        Self { stamps: Stamps::default(), ..self.clone() }
    }
}
