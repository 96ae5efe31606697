//! All that the viewer knows and does, apart from drawing.

mod actor;
mod cast;
mod diagram;
mod document;
mod history;
mod journal;
mod orbit;
mod player;
mod preview;
mod ranges;
mod sheet;
mod show;
mod sources;
mod stand;
#[cfg(test)]
mod tests;
mod watcher;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anim_graph::{FadeController, Graph, GraphError, Handle, IntoTicks, Playback, Ticks, Value};
use anyhow::Result;
pub(super) use diagram::{Diagram, Node};
use document::Document;
use journal::Journal;
pub(super) use orbit::Orbit;
pub(super) use player::{Player, Reel, Subject};
pub(super) use sheet::{Lane, Sheet};
pub(super) use show::Show;
pub(crate) use sources::Sources;
use watcher::Watcher;

/// How often the files are looked at.
pub(super) const WATCH_INTERVAL: Duration = Duration::from_millis(250);
/// How far the arrow keys go.
const FRAME: Ticks = Ticks::frames(1, 30);
/// A longer wait, such as for a file dialog, is not played through.
const LONGEST_STEP: Duration = Duration::from_millis(250);

/// Something that the user asks for.
#[derive(Clone, Debug)]
pub(crate) enum Action {
    Open(Vec<PathBuf>),
    AddClips(Vec<PathBuf>),
    Reload,
    /// Hides the error, and goes back to watching the files that are showing.
    Dismiss,
    Choose(Subject),
    ShowReel(Reel),
    TogglePlaying,
    ToggleLooping,
    SetSpeed(f32),
    Seek(Ticks),
    StepBack,
    StepForward,
    SetParameter(String, Value),
    /// Asks a graph's fade for the clip with this name.
    FadeTo(Handle<FadeController>, String),
    HoldMorph(String, f32),
    ReleaseMorph(String),
    SetCrowd(usize),
    ClearJournal,
}

pub(crate) struct Viewer {
    pub(super) show: Show,
    /// What last went wrong, until a file is read or it is dismissed.
    pub(crate) error: Option<String>,
    pub(super) is_playing: bool,
    pub(super) is_looping: bool,
    pub(super) speed: f32,
    /// How long the last step took to advance the whole crowd.
    pub(super) advance_cost: Duration,
    watcher: Watcher,
    since_look: Duration,
}

impl Viewer {
    /// Shows `sources` or, beneath their error, as much as is good: the model with no graph, or the built-in character.
    pub(crate) fn open(sources: Sources) -> Result<Self> {
        let stamps = sources.stamps();
        let (show, error) = match Document::read(Sources { graph: None, ..sources.clone() }, None) {
            Ok(model) => match Document::read(sources.clone(), Some(&model)).and_then(Show::opening) {
                Ok(show) => (show, None),
                Err(error) => (Show::opening(model)?, Some(error)),
            },
            Err(error) => {
                let built_in = Sources { model: None, graph: None, reading: sources.reading.alone() };
                (Show::opening(Document::read(built_in, None)?)?, Some(error))
            }
        };
        Ok(Self {
            watcher: Watcher::new(sources, stamps, &show.document),
            show,
            error: error.map(|error| format!("{error:#}")),
            is_playing: true,
            is_looping: true,
            speed: 1.0,
            advance_cost: Duration::ZERO,
            since_look: Duration::ZERO,
        })
    }

    pub(super) fn is_reading(&self) -> bool {
        self.watcher.is_reading()
    }

    /// Whether time changes what is shown.
    pub(super) fn is_moving(&self) -> bool {
        self.is_playing && self.show.player.subject != Subject::Rest
    }

    /// Lets real time pass: watches the files, plays, and poses the character.
    pub(super) fn tick(&mut self, elapsed: Duration) {
        let watched = self.watch(elapsed);
        self.report(watched);
        let played = self.play(elapsed).and_then(|()| self.show.strike_pose());
        self.report(played);
    }

    pub(super) fn apply(&mut self, action: Action) {
        let outcome = self.perform(action);
        self.report(outcome);
    }

    pub(super) fn report(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.error = Some(format!("{error:#}"));
        }
    }

    fn watch(&mut self, elapsed: Duration) -> Result<()> {
        self.since_look += elapsed;
        if self.since_look >= WATCH_INTERVAL {
            self.since_look = Duration::ZERO;
            self.watcher.look(&self.show.document);
        }
        if let Some(document) = self.watcher.collect() {
            let next = self.show.succeeded_by(document?)?;
            let (old, new) = (&self.show.document.sources, &next.document.sources);
            self.is_playing |= old.model != new.model || old.graph != new.graph;
            (self.show, self.error) = (next, None);
        }
        Ok(())
    }

    fn play(&mut self, elapsed: Duration) -> Result<()> {
        self.advance_cost = Duration::ZERO;
        if !self.is_moving() {
            return Ok(());
        }
        self.advance(elapsed.min(LONGEST_STEP).into_ticks()?.scaled(self.speed))
    }

    fn advance(&mut self, step: Ticks) -> Result<()> {
        let Show { player, cast, .. } = &mut self.show;
        let playback = if self.is_looping { Playback::Loop } else { Playback::Once };
        player.clip_clock().into_iter().for_each(|clock| clock.set_playback(playback));
        player.advance(step)?;
        self.is_playing &= !player.clip_clock().is_some_and(|clock| clock.is_finished());
        let started = Instant::now();
        cast.crowd.advance(step)?;
        self.advance_cost = started.elapsed();
        Ok(())
    }

    fn perform(&mut self, action: Action) -> Result<()> {
        let Show { document, player, cast, morphs, .. } = &mut self.show;
        match action {
            Action::Open(files) => self.watcher.request(document.sources.opening(files), document.clone()),
            Action::AddClips(files) => self.watcher.request(document.sources.adding_clips(files), document.clone()),
            Action::Reload => self.watcher.request(self.watcher.wanted.clone(), document.outdated()),
            Action::Dismiss => {
                self.error = None;
                self.watcher.return_to(document);
            }
            Action::Choose(subject) => (self.show, self.is_playing) = (self.show.choosing(subject)?, true),
            Action::ShowReel(reel) => player.set_reel(reel),
            Action::TogglePlaying => {
                self.is_playing ^= true;
                player.clip_clock().into_iter().for_each(|clock| clock.play());
            }
            Action::ToggleLooping => self.is_looping ^= true,
            Action::SetSpeed(speed) => self.speed = speed,
            Action::Seek(time) => {
                self.is_playing = false;
                player.seek(time)?;
            }
            Action::StepBack => self.perform(Action::Seek(self.show.player.time() - FRAME))?,
            Action::StepForward => {
                self.is_playing = false;
                self.advance(FRAME)?;
            }
            Action::SetParameter(name, value) => self.direct(|graph| graph.set_named(&name, value))?,
            Action::FadeTo(fade, clip) => self.direct(|graph| graph.get_mut(fade)?.fade_to(clip.as_str()).map(drop))?,
            Action::HoldMorph(name, weight) => morphs.extend(weight.is_finite().then_some((name, weight))),
            Action::ReleaseMorph(name) => _ = morphs.remove(&name),
            Action::SetCrowd(size) => cast.resize(size, &player.understudy())?,
            Action::ClearJournal => player.journal = Journal::default(),
        }
        Ok(())
    }

    /// Tells the character and all its copies the same thing.
    fn direct(&mut self, direction: impl Fn(&mut Graph) -> Result<(), GraphError>) -> Result<()> {
        direction(&mut self.show.player.actor.graph)?;
        self.show.cast.direct_copies(direction);
        Ok(())
    }
}
