//! What was read from the files, and reading them again.

use std::path::Path;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use anim_graph::{GraphFile, Model};
use anyhow::{Context, Result, anyhow};

use super::sources::{Sources, Stamps};
use crate::input;

/// A model and perhaps a graph for it, both good.
#[derive(Clone)]
pub(crate) struct Document {
    pub(crate) sources: Sources,
    pub(crate) model: Arc<Model>,
    pub(crate) graph: Option<GraphFile>,
    stamps: Stamps,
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
        let read = |path| read_graph(path, &model, earlier).with_context(|| path.display().to_string());
        let graph = sources.graph.as_deref().map(read).transpose()?;
        Ok(Self { sources, model, graph, stamps })
    }

    /// The same, as if its files had all changed since.
    pub(super) fn outdated(&self) -> Self {
        Self { stamps: Stamps::default(), ..self.clone() }
    }
}

fn read_graph(path: &Path, model: &Model, earlier: Option<GraphFile>) -> Result<GraphFile> {
    let text = input::graph_text(path)?;
    Ok(match earlier {
        Some(mut file) => file.reload(&text, model).map(|()| file)?,
        None => GraphFile::new(&text, model)?,
    })
}

/// Reads documents on another thread, so that the last good one plays on.
pub(super) struct Watcher {
    /// The files that were last asked for, good or bad.
    pub(super) wanted: Sources,
    /// Their versions when they were last read.
    tried: Stamps,
    /// Their versions at the last look.
    seen: Stamps,
    job: Option<JoinHandle<Result<Document>>>,
}

impl Watcher {
    pub(super) fn of(document: &Document) -> Self {
        let stamps = &document.stamps;
        Self { wanted: document.sources.clone(), tried: stamps.clone(), seen: stamps.clone(), job: None }
    }

    /// Starts to read `sources`, and forgets any read that is under way.
    pub(super) fn request(&mut self, sources: Sources, current: Document) {
        (self.tried, self.wanted) = (sources.stamps(), sources.clone());
        self.job = Some(thread::spawn(move || Document::read(sources, Some(&current))));
    }

    /// Gives up on any bad file that was asked for, and watches those of `current`.
    pub(super) fn return_to(&mut self, current: &Document) {
        if !self.is_reading() {
            (self.tried, self.wanted) = (current.sources.stamps(), current.sources.clone());
        }
    }

    /// Starts to read files that have changed, once two looks agree: an exporter may still be writing.
    pub(super) fn look(&mut self, current: &Document) {
        let now = self.wanted.stamps();
        if now != self.tried && now == self.seen && !self.is_reading() {
            self.request(self.wanted.clone(), current.clone());
        }
        self.seen = now;
    }

    pub(super) fn is_reading(&self) -> bool {
        self.job.is_some()
    }

    /// The outcome of a read that has ended.
    pub(super) fn collect(&mut self) -> Option<Result<Document>> {
        let job = self.job.take_if(|job| job.is_finished())?;
        Some(job.join().unwrap_or_else(|_| Err(anyhow!("the reader failed; standard error says where"))))
    }
}
