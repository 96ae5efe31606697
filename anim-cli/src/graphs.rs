//! What several commands do with graphs.

use std::sync::Arc;

use anim_graph::{
    AnyHandle, Clip, Controller, Graph, GraphError, Handle, InterpolatorController, Model, PoseController, Skin,
    SkinController,
};

/// Adds a controller that plays `clip` once or, with no clip, holds the rest pose.
pub(crate) fn add_source(graph: &mut Graph, model: &Model, clip: Option<&Arc<Clip>>) -> Result<AnyHandle, GraphError> {
    Ok(match clip {
        Some(clip) => graph.add(InterpolatorController::once(clip))?.any(),
        None => graph.add(PoseController::at_rest(model.skeleton()))?.any(),
    })
}

/// Puts each of `skins` on the pose of `source`. With none, that is the output itself.
pub(crate) fn dress(graph: &mut Graph, source: AnyHandle, skins: &[Arc<Skin>]) -> Result<(), GraphError> {
    if skins.is_empty() {
        graph.mark_output(source)?;
    }
    skins.iter().try_for_each(|skin| graph.add(SkinController::new(source, skin)).map(drop))
}

/// Every controller of one type.
pub(crate) fn all<C: Controller>(graph: &Graph) -> impl Iterator<Item = Handle<C>> {
    graph.handles().filter_map(|handle| graph.downcast(handle).ok())
}

/// A controller's name, which is empty if it has none.
pub(crate) fn name(graph: &Graph, handle: impl Into<AnyHandle>) -> &str {
    graph.name(handle).ok().flatten().unwrap_or_default()
}
