//! Makes animators from assets, and keeps them up to date as those reload.

use std::collections::HashMap;
use std::sync::Arc;

use anim_graph::{
    FadeController, FadeOptions, Graph, GraphError, GraphFile, GraphFileError, Skin, SkinController, SkinnedNode, Ticks,
};
use bevy_asset::{AssetId, AssetLoadError, AssetServer, Assets, Handle, LoadState};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;

use crate::animator::Layout;
use crate::messages::report;
use crate::{AnimErrorCause, AnimGraphFile, AnimModel, Animator};

/// What `SkinnedNode::from_model` builds. As a file, it can be reloaded like any other.
const PLAYER: &str = "(output: Layers(base: Fade(), layers: []))";

/// The assets that an entity's [`Animator`] is made from.
///
/// The animator is inserted once they have loaded, and again, in the state that it had reached, when one is reloaded.
/// Inserting another source starts afresh.
#[derive(Component, Clone, Debug)]
#[component(immutable)]
#[require(Progress)]
pub struct AnimSource {
    model: Handle<AnimModel>,
    graph_file: Option<Handle<AnimGraphFile>>,
    first_clip: Option<String>,
}

impl AnimSource {
    /// A character that plays the clips of `model` by name, and is at rest until asked to.
    pub fn new(model: Handle<AnimModel>) -> Self {
        Self { model, graph_file: None, first_clip: None }
    }

    /// Runs this graph instead.
    #[must_use]
    pub fn with_graph_file(self, file: Handle<AnimGraphFile>) -> Self {
        Self { graph_file: Some(file), ..self }
    }

    /// Starts with this clip. A graph file needs a `Fade` node for that.
    #[must_use]
    pub fn playing(self, clip: impl Into<String>) -> Self {
        Self { first_clip: Some(clip.into()), ..self }
    }

    /// Its model.
    pub fn model(&self) -> &Handle<AnimModel> {
        &self.model
    }

    fn key(&self) -> Key {
        (self.model.id(), self.graph_file.as_ref().map(Handle::id))
    }

    fn load_error(&self, server: &AssetServer) -> Option<Arc<AssetLoadError>> {
        let (model, file) = self.key();
        let mut ids = [model.untyped()].into_iter().chain(file.map(AssetId::untyped));
        ids.find_map(|id| match server.load_state(id) {
            LoadState::Failed(error) => Some(error),
            _ => None,
        })
    }
}

#[derive(Component, Default, PartialEq)]
pub(crate) enum Progress {
    #[default]
    Waiting,
    /// It is still waiting, for an asset whose failure has been reported.
    Unloadable,
    /// Its graph file has yet to have a good version.
    Refused,
    Running,
}

type Key = (AssetId<AnimModel>, Option<AssetId<AnimGraphFile>>);

struct Built {
    file: Arc<GraphFile>,
    layout: Arc<Layout>,
}

/// A graph file as built for a model, which all their characters share.
pub(crate) struct Template {
    /// The versions that were last tried, whether or not they were good.
    tried: (AnimModel, Option<AnimGraphFile>),
    good: Option<Built>,
    error: Option<GraphFileError>,
    is_reloaded: bool,
}

impl Template {
    fn build(model: &AnimModel, text: Option<&AnimGraphFile>, mut good: Option<Built>) -> Self {
        let source = text.map_or(PLAYER, |text| &text.0);
        let file = match &good {
            Some(old) => {
                let mut file = GraphFile::clone(&old.file);
                file.reload(source, model).map(|()| file)
            }
            None => GraphFile::new(source, model),
        };
        let error = file.map(|file| good = Some(Built { file: Arc::new(file), layout: Layout::of(model) })).err();
        Self { tried: (model.clone(), text.cloned()), good, error, is_reloaded: true }
    }

    fn refresh(&mut self, model: &AnimModel, text: Option<&AnimGraphFile>) {
        let is_same_text = self.tried.1.as_ref().zip(text).is_none_or(|(old, new)| Arc::ptr_eq(&old.0, &new.0));
        self.is_reloaded = false;
        if !(Arc::ptr_eq(&self.tried.0.0, &model.0) && is_same_text) {
            *self = Self::build(model, text, self.good.take());
        }
    }
}

pub(crate) fn follow_sources(
    mut commands: Commands,
    (server, models, files): (Res<AssetServer>, Res<Assets<AnimModel>>, Res<Assets<AnimGraphFile>>),
    mut templates: Local<HashMap<Key, Template>>,
    // A reload is seen in one frame only, so a disabled character cannot catch up later.
    mut sources: Query<(Entity, Ref<AnimSource>, &mut Progress, Option<&Animator>), Allow<Disabled>>,
) {
    let loaded = |(model, file): Key| {
        let text = file.map_or(Some(None), |file| files.get(file).map(Some))?;
        Some((models.get(model)?, text))
    };
    templates.retain(|&key, template| loaded(key).map(|(model, text)| template.refresh(model, text)).is_some());
    let is_any_reloaded = templates.values().any(|template| template.is_reloaded);

    for (entity, source, mut progress, running) in &mut sources {
        if source.is_changed() {
            *progress = Progress::Waiting;
        }
        let is_waiting = matches!(*progress, Progress::Waiting | Progress::Unloadable);
        if !(is_waiting || is_any_reloaded) {
            continue;
        }
        let Some((model, text)) = loaded(source.key()) else {
            if *progress == Progress::Waiting
                && let Some(error) = source.load_error(&server)
            {
                *progress = Progress::Unloadable;
                report(&mut commands, entity, AnimErrorCause::Load(error));
            }
            continue;
        };
        let template = templates.entry(source.key()).or_insert_with(|| Template::build(model, text, None));
        if !(is_waiting || template.is_reloaded) {
            continue;
        }
        if let Some(error) = template.error.clone() {
            let path = source.graph_file.as_ref().and_then(Handle::path);
            let file = path.map_or_else(|| "the graph file".into(), ToString::to_string);
            report(&mut commands, entity, AnimErrorCause::GraphFile { file, error });
        }
        let Some(built) = &template.good else {
            *progress = Progress::Refused;
            continue;
        };
        let animator = match (std::mem::replace(&mut *progress, Progress::Running), running) {
            (Progress::Running, Some(running)) if template.error.is_none() => updated(running, built),
            // The file is bad, or the game has taken the animator away.
            (Progress::Running, _) => continue,
            _ => around(built.file.graph().clone(), built).map(|mut animator| {
                if let Some(Err(error)) = source.first_clip.as_ref().map(|clip| animator.play(clip.as_str())) {
                    report(&mut commands, entity, error);
                }
                animator
            }),
        };
        match animator {
            Ok(animator) => _ = commands.entity(entity).try_insert(animator),
            Err(error) => report(&mut commands, entity, error),
        }
    }
}

fn updated(running: &Animator, built: &Built) -> Result<Animator, AnimErrorCause> {
    let mut graph = running.graph().clone();
    built.file.update(&mut graph);
    let mut animator = around(graph, built)?;
    animator.set_time_scale(running.time_scale());
    // On a new skeleton a fader starts empty, which would leave the character at rest.
    if running.layout.skeleton.id() != built.layout.skeleton.id()
        && let Some(player) = running.fader().ok().and_then(FadeController::current)
    {
        let options = FadeOptions::new().over(Ticks::ZERO).starting_at(player.time()).rate(player.rate());
        // The clip may be gone.
        _ = animator.fade_with(player.clip().name(), options.playback(player.playback()).forced());
    }
    Ok(animator)
}

/// A file's graph ends in the model's skins, if it has any.
fn around(graph: Graph, Built { file, layout }: &Built) -> Result<Animator, AnimErrorCause> {
    let output = graph.outputs().next().ok_or(GraphError::UnknownHandle)?;
    let node = match graph.downcast::<SkinController>(output) {
        Ok(skin) => SkinnedNode::around(graph, skin),
        Err(_) => SkinnedNode::new(graph, output, &Skin::at_rest(&layout.skeleton).map_err(GraphError::from)?),
    };
    let mut animator = Animator::with_layout(layout.clone(), node?)?;
    animator.file = Some(file.clone());
    Ok(animator)
}
