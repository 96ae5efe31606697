use std::ops::{Deref, DerefMut, Range};
use std::sync::Arc;

use anim_graph::{GraphFile, Joint, Model, Skeleton, SkinnedNode};
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

use crate::evaluate::Posed;
use crate::{AnimErrorCause, JointEntities, convert};

/// A running character, which drives the scene beneath its entity.
///
/// It dereferences to a [`SkinnedNode`], which plays and fades clips and gives its graph. An
/// [`AnimSource`](crate::AnimSource) inserts one, or make one around a graph that was built in code.
#[derive(Component, Clone, Debug)]
#[require(Transform, JointEntities, Posed)]
pub struct Animator {
    node: SkinnedNode,
    pub(crate) layout: Arc<Layout>,
    pub(crate) file: Option<Arc<GraphFile>>,
    time_scale: f32,
}

/// What of a model has entities in a scene.
#[derive(Debug)]
pub(crate) struct Layout {
    pub(crate) skeleton: Arc<Skeleton>,
    /// By [`Joint::index`].
    pub(crate) rest: Vec<Transform>,
    /// Each node with morph targets, and their places among the curves.
    pub(crate) morphs: Vec<(Joint, Range<usize>)>,
}

impl Layout {
    pub(crate) fn of(model: &Model) -> Arc<Self> {
        let parts = model.parts().iter().filter(|part| !part.morphs().is_empty());
        let mut morphs: Vec<_> = parts.map(|part| (part.node, part.morphs())).collect();
        // A node's surfaces share its weights, but some may use only the first few.
        morphs.sort_by_key(|(node, curves)| (*node, std::cmp::Reverse(curves.len())));
        morphs.dedup_by_key(|(node, _)| *node);
        let skeleton = model.skeleton().clone();
        let rest = skeleton.joints().map(|joint| convert::transform(skeleton.rest().local(joint))).collect();
        Arc::new(Self { skeleton, rest, morphs })
    }
}

impl Animator {
    /// Drives a scene of `model` by `node`, which must be on the model's skeleton.
    pub fn new(model: &Model, node: SkinnedNode) -> Result<Self, AnimErrorCause> {
        Self::with_layout(Layout::of(model), node)
    }

    pub(crate) fn with_layout(layout: Arc<Layout>, node: SkinnedNode) -> Result<Self, AnimErrorCause> {
        if node.skeleton()?.id() != layout.skeleton.id() {
            return Err(AnimErrorCause::ForeignSkeleton);
        }
        Ok(Self { node, layout, file: None, time_scale: 1.0 })
    }

    /// The graph file that it runs, for that file's sockets and clips. One from [`new`](Self::new) has none.
    pub fn graph_file(&self) -> Option<&GraphFile> {
        self.file.as_deref()
    }

    /// How fast its time passes, as a multiple of Bevy's virtual time.
    pub fn time_scale(&self) -> f32 {
        self.time_scale
    }

    /// Slows, hurries or, at 0, stops this character alone. A scale that is negative or not a number counts as 0: to
    /// play backwards, give a clip a negative rate.
    pub fn set_time_scale(&mut self, scale: f32) {
        self.time_scale = if scale > 0.0 { scale } else { 0.0 };
    }
}

impl Deref for Animator {
    type Target = SkinnedNode;

    fn deref(&self) -> &SkinnedNode {
        &self.node
    }
}

impl DerefMut for Animator {
    fn deref_mut(&mut self) -> &mut SkinnedNode {
        &mut self.node
    }
}
