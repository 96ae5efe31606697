//! Playing and scrubbing a clip or a graph.

use std::borrow::Cow;

use anim_graph::glam::Vec3;
use anim_graph::*;
use anyhow::{Context, Result};

use super::actor::Actor;
use super::document::Document;
use super::history::{self, History};
use super::journal::Journal;
use super::preview;
use super::sheet::{self, Sheet};

/// A longer step is cut up, so that the history is as fine on a slow machine as on a fast one.
const STRIDE: Ticks = Ticks::frames(1, 50);

/// What is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Rest,
    /// The model's clip with this index.
    Clip(usize),
    Graph,
}

/// The clock that the timeline shows and scrubs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reel {
    Still,
    Clip(Handle<InterpolatorController>),
    /// One of a graph's timelines.
    Timeline(Handle<TimelineController>),
    /// A whole graph's last seconds.
    History,
}

pub(crate) struct Player {
    pub(crate) subject: Subject,
    pub(crate) actor: Actor,
    pub(crate) reel: Reel,
    pub(crate) journal: Journal,
    history: History,
    /// The joint whose path is shown.
    root: Option<Joint>,
    /// That of a clip or a timeline, which does not change as it plays.
    sheet: Sheet,
    /// A clip's path, from where its lap starts.
    lap: Vec<Vec3>,
    evaluator: Evaluator,
}

impl Player {
    pub(super) fn new(document: &Document, subject: Subject) -> Result<Self> {
        let root = preview::root(&document.model)?;
        let (model, mut sheet, mut lap) = (&document.model, Sheet::default(), Vec::new());
        let (actor, reel) = match subject {
            Subject::Rest => (Actor::at_rest(model)?.0, Reel::Still),
            Subject::Clip(index) => {
                let clip = model.clips().get(index).context("there is no such clip")?;
                (sheet, lap) = (Sheet::of_clip(model, clip)?, preview::lap(model, clip, root)?);
                Actor::of_clip(model, clip).map(|(actor, clock)| (actor, Reel::Clip(clock)))?
            }
            Subject::Graph => {
                let file = document.graph.as_ref().context("no graph is open")?;
                (Actor::of_graph(file.graph().clone())?, Reel::History)
            }
        };
        let (journal, history, evaluator) = Default::default();
        let mut player = Self { subject, actor, reel, journal, history, root, sheet, lap, evaluator };
        let graph = &player.actor.graph;
        let timeline = graph.weights().into_iter().find_map(|(handle, _)| graph.downcast(handle).ok());
        timeline.into_iter().for_each(|timeline| player.set_reel(Reel::Timeline(timeline)));
        player.remember()?;
        Ok(player)
    }

    /// Carries on from where `earlier` was in an earlier version of the same subject.
    pub(super) fn resume(&mut self, earlier: &Self, document: &Document) -> Result<()> {
        if let (Subject::Graph, Some(file)) = (self.subject, &document.graph) {
            let mut graph = earlier.actor.graph.clone();
            file.update(&mut graph);
            self.actor = Actor::of_graph(graph)?;
            self.history = History::default();
            self.set_reel(earlier.reel);
        } else {
            self.seek(earlier.time())?;
        }
        (self.actor.travel, self.actor.clock) = (earlier.actor.travel, earlier.actor.clock);
        self.journal.clone_from(&earlier.journal);
        self.remember()
    }

    /// Has the timeline show a graph's history, or one of its timelines if it has that.
    pub(super) fn set_reel(&mut self, reel: Reel) {
        self.reel = Reel::History;
        if let Reel::Timeline(handle) = reel
            && let Ok(controller) = self.actor.graph.get(handle)
        {
            (self.reel, self.sheet) = (reel, Sheet::of_timeline(controller.timeline()));
        }
    }

    /// The clock of the clip, if the subject is one.
    pub(super) fn clip_clock(&mut self) -> Option<&mut InterpolatorController> {
        if let Reel::Clip(handle) = self.reel { Some(&mut self.actor.graph[handle]) } else { None }
    }

    /// The graph for a crowd to copy: the character's, but a clip always loops.
    pub(super) fn understudy(&self) -> Graph {
        let mut graph = self.actor.graph.clone();
        if let Reel::Clip(clock) = self.reel {
            graph[clock].set_playback(Playback::Loop);
            graph[clock].play();
        }
        graph
    }

    pub(super) fn advance(&mut self, step: Ticks) -> Result<()> {
        let end = self.actor.clock + step;
        while self.actor.clock < end {
            let start = self.actor.clock;
            self.actor.advance(STRIDE.min(end - start))?;
            self.journal.record(&self.actor.graph, start);
            self.remember()?;
        }
        Ok(())
    }

    fn remember(&mut self) -> Result<()> {
        if self.subject == Subject::Graph {
            let root = self.root.map(|root| self.actor.position(root, &mut self.evaluator)).transpose()?;
            self.history.record(&self.actor, root);
        }
        Ok(())
    }

    /// Where the playhead is.
    pub(crate) fn time(&self) -> Ticks {
        match self.reel {
            Reel::Still => Ticks::ZERO,
            Reel::Clip(handle) => self.actor.graph[handle].time(),
            Reel::Timeline(handle) => self.actor.graph[handle].time(),
            Reel::History => self.actor.clock,
        }
    }

    /// Moves the playhead, as near to `time` as it can go.
    pub(super) fn seek(&mut self, time: Ticks) -> Result<()> {
        // The very end of a loop is its start.
        let within = time.min(self.sheet.span.end - Ticks::new(1)).max(Ticks::ZERO);
        let Actor { graph, travel, .. } = &mut self.actor;
        match self.reel {
            Reel::Still => {}
            Reel::Clip(handle) => {
                *travel = travel.then(graph[handle].clip().motion(graph[handle].time(), within));
                graph[handle].set_time(within)?;
            }
            Reel::Timeline(handle) => graph[handle].set_time(within)?,
            Reel::History => self.history.at(time).into_iter().for_each(|actor| self.actor.clone_from(actor)),
        }
        Ok(())
    }

    pub(crate) fn sheet(&self) -> Cow<'_, Sheet> {
        if self.reel != Reel::History {
            return Cow::Borrowed(&self.sheet);
        }
        let end = self.history.end().max(history::REACH);
        let (span, mut marks) = (end - history::REACH..end, sheet::marks(self.journal.cues(), self.history.end()));
        marks.retain(|mark| mark.span.end >= span.start);
        Cow::Owned(Sheet { span, marks, lanes: self.history.lanes() })
    }

    /// Where the root goes in this lap of a clip, or has been in a graph's history. It includes the travel.
    pub(crate) fn path(&self) -> Vec<Vec3> {
        let Reel::Clip(handle) = self.reel else { return self.history.path() };
        let clock = &self.actor.graph[handle];
        let start = self.actor.travel.then(clock.clip().motion(clock.time(), Ticks::ZERO)).to_matrix();
        self.lap.iter().map(|&point| start.transform_point(point)).collect()
    }
}
