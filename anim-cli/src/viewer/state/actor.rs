//! One character, with where it has got to.

use std::sync::Arc;

use anim_graph::glam::Vec3;
use anim_graph::*;
use anyhow::{Context, Result};

/// How many of a model's clips, and how many moments of each, are looked at to find its root.
const ROOT_SEARCH: (usize, usize) = (32, 8);

/// A character. A clone is a snapshot.
#[derive(Clone)]
pub(crate) struct Actor {
    pub(crate) graph: Graph,
    /// The controller whose pose is shown.
    pub(crate) output: AnyHandle,
    /// The sum of its root motion.
    pub(crate) travel: Motion,
    /// How long it has played.
    pub(crate) clock: Ticks,
}

impl Actor {
    /// Loops `clip`, over the rest pose if it is additive, and gives its clock.
    pub(super) fn of_clip(model: &Model, clip: &Arc<Clip>) -> Result<(Self, Handle<InterpolatorController>)> {
        let mut graph = Graph::new();
        let player = graph.add(InterpolatorController::looping(clip))?;
        graph.set_name(player, clip.name())?;
        let mut output = player.any();
        if clip.kind() == PoseKind::Additive {
            let rest = graph.add(PoseController::at_rest(model.skeleton()))?;
            output = graph.add(LayerController::new(rest, [Layer::additive(player)]))?.any();
        }
        graph.track_root_motion(output)?;
        Ok((Self::dressed(model, graph, output)?, player))
    }

    /// Holds the rest pose until it is given another.
    pub(super) fn at_rest(model: &Model) -> Result<(Self, Handle<PoseController>)> {
        let mut graph = Graph::new();
        let pose = graph.add(PoseController::at_rest(model.skeleton()))?;
        Ok((Self::dressed(model, graph, pose.any())?, pose))
    }

    fn dressed(model: &Model, mut graph: Graph, output: AnyHandle) -> Result<Self> {
        for skin in model.skins() {
            graph.add(SkinController::new(output, skin))?;
        }
        if model.skins().is_empty() {
            graph.mark_output(output)?;
        }
        Self::of_graph(graph)
    }

    /// `graph` has skins of one pose, or one other output.
    pub(super) fn of_graph(graph: Graph) -> Result<Self> {
        let first = graph.outputs().next().context("the graph has no output")?;
        let is_skin = graph.downcast::<SkinController>(first).is_ok();
        let output = graph.inputs(first)?.next().filter(|_| is_skin).unwrap_or(first);
        Ok(Self { graph, output, travel: Motion::NONE, clock: Ticks::ZERO })
    }

    pub(super) fn advance(&mut self, step: Ticks) -> Result<()> {
        self.graph.advance(step)?;
        (self.travel, self.clock) = (self.travel.then(self.graph.root_motion()), self.clock + step);
        Ok(())
    }

    pub(super) fn pose(&self, evaluator: &mut Evaluator) -> Result<Pose> {
        Ok(evaluator.pose(&self.graph, self.output)?.clone())
    }

    /// Where a joint is, with the travel so far.
    pub(super) fn position(&self, joint: Joint, evaluator: &mut Evaluator) -> Result<Vec3> {
        let joint = evaluator.joint_model(&self.graph, self.output, joint)?;
        Ok(self.travel.to_matrix().transform_point(joint.translation()))
    }
}

/// `count` times from the start of `duration` to its end.
pub(super) fn spread(duration: Ticks, count: usize) -> impl Iterator<Item = Ticks> + Clone {
    (0..count).map(move |index| duration.scaled(index as f32 / (count - 1) as f32))
}

/// The poses of `clip` at `count` [`spread`] times, with its root motion taken out.
pub(super) fn poses(model: &Model, clip: &Arc<Clip>, count: usize) -> Result<impl Iterator<Item = Result<Pose>>> {
    let ((mut actor, player), mut evaluator) = (Actor::of_clip(model, clip)?, Evaluator::new());
    actor.graph[player].set_playback(Playback::Once);
    Ok(spread(clip.duration(), count).map(move |time| {
        actor.graph[player].set_time(time)?;
        actor.pose(&mut evaluator)
    }))
}

/// The joint that carries the body: on the way down to where most joints are, the first that a clip shifts.
pub(super) fn root(model: &Model) -> Result<Option<Joint>> {
    let skeleton = model.skeleton();
    let mut sizes = vec![1; skeleton.joints().len()];
    for joint in skeleton.joints().rev() {
        skeleton.parent(joint).into_iter().for_each(|parent| sizes[parent.index()] += sizes[joint.index()]);
    }
    let largest_child = |parent: Option<Joint>| skeleton.children(parent).max_by_key(|child| sizes[child.index()]);
    let trunk: Vec<_> = std::iter::successors(largest_child(None), |&joint| largest_child(Some(joint))).collect();

    let mut shifted = Vec::new();
    for clip in model.clips().iter().take(ROOT_SEARCH.0) {
        let poses: Vec<_> = poses(model, clip, ROOT_SEARCH.1)?.collect::<Result<_>>()?;
        let shifts =
            |joint| poses.iter().any(|pose| pose.local(joint).translation != poses[0].local(joint).translation);
        shifted.extend(trunk.iter().find(|&&joint| clip.settings().root_motion == Some(joint) || shifts(joint)));
    }
    Ok(shifted.into_iter().min_by_key(|joint: &Joint| joint.index()).or(trunk.first().copied()))
}
