//! One character, with where it has got to.

use std::sync::Arc;

use anim_graph::glam::Vec3;
use anim_graph::*;
use anyhow::{Context, Result};

use crate::graphs;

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
        graphs::dress(&mut graph, output, model.skins())?;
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
