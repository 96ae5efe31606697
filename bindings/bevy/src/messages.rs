use std::collections::HashSet;
use std::sync::Arc;

use anim_graph::{GraphError, GraphFileError};
use bevy_asset::AssetLoadError;
use bevy_ecs::prelude::*;

/// Something that happened in an [`Animator`](crate::Animator)'s graph, such as a marker or the end of a clip.
///
/// It is both written as a message and triggered on the animator's entity. Each entity's come in time order.
#[derive(Message, EntityEvent, Clone, Debug, PartialEq)]
pub struct AnimEvent {
    /// The entity with the animator.
    pub entity: Entity,
    /// What happened, where in the graph, and when in the frame.
    pub event: anim_graph::Event,
}

/// A message that says why an entity is not animated as was asked. It is logged too.
#[derive(Message, Clone, Debug, thiserror::Error)]
#[error("entity {entity}: {cause}")]
pub struct AnimError {
    /// The entity with the source or the animator.
    pub entity: Entity,
    /// What is wrong.
    pub cause: AnimErrorCause,
}

/// What an [`AnimError`] reports.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum AnimErrorCause {
    /// The model or the graph file is missing or cannot be read. The character starts if it is loaded later.
    #[error(transparent)]
    Load(Arc<AssetLoadError>),
    /// The graph file does not suit the model. Its last version that did goes on playing.
    #[error("{file}: {error}")]
    GraphFile { file: String, error: GraphFileError },
    /// The first clip cannot be played, or the graph has lost its output.
    #[error(transparent)]
    Graph(#[from] GraphError),
    /// The node was built for another model.
    #[error("the graph is for another skeleton than the animator's model")]
    ForeignSkeleton,
    /// The scene has appeared, but is not the model's. Any other joints are driven.
    #[error(
        "{count} of the model's {total} joints have no entity of their name in their place; the first is `{first}`"
    )]
    MissingJoints { count: usize, total: usize, first: String },
}

/// Writes an error, once the system that found it has finished.
pub(crate) fn report(commands: &mut Commands, entity: Entity, cause: impl Into<AnimErrorCause>) {
    commands.write_message(AnimError { entity, cause: cause.into() });
}

/// Logs each cause once in a frame, since a whole crowd may share one.
pub(crate) fn log_errors(mut errors: MessageReader<AnimError>) {
    let mut logged = HashSet::new();
    errors.read().filter(|error| logged.insert(error.cause.to_string())).for_each(|error| log::error!("{error}"));
}
