//! What is found out about clips before they play, by sampling them.

use std::sync::Arc;

use anim_graph::glam::Vec3;
use anim_graph::{Clip, Evaluator, Joint, Model, Playback, Pose, Ticks};
use anyhow::Result;

use super::actor::Actor;
use crate::measure;

/// How many moments of a clip or a timeline are plotted.
pub(super) const SAMPLES: usize = 241;
/// How many of a model's clips, and how many moments of each, are looked at to find its root.
const SEARCHED_CLIPS: usize = 32;
const SEARCHED_MOMENTS: usize = 8;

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
    let sizes = measure::branch_sizes(skeleton);
    let largest_child = |parent: Option<Joint>| skeleton.children(parent).max_by_key(|child| sizes[child.index()]);
    let trunk: Vec<_> = std::iter::successors(largest_child(None), |&joint| largest_child(Some(joint))).collect();

    let mut shifted = Vec::new();
    for clip in model.clips().iter().take(SEARCHED_CLIPS) {
        let poses: Vec<_> = poses(model, clip, SEARCHED_MOMENTS)?.collect::<Result<_>>()?;
        let shifts =
            |joint| poses.iter().any(|pose| pose.local(joint).translation != poses[0].local(joint).translation);
        shifted.extend(trunk.iter().find(|&&joint| clip.settings().root_motion == Some(joint) || shifts(joint)));
    }
    Ok(shifted.into_iter().min_by_key(|joint: &Joint| joint.index()).or(trunk.first().copied()))
}

/// Where `root` goes in one lap of `clip`, with its root motion.
pub(super) fn lap(model: &Model, clip: &Arc<Clip>, root: Option<Joint>) -> Result<Vec<Vec3>> {
    let Some(root) = root else { return Ok(Vec::new()) };
    let place = |(time, pose): (Ticks, Result<Pose>)| {
        let joint = model.skeleton().model_matrices(&pose?)[root.index()];
        Ok(clip.motion(Ticks::ZERO, time).to_matrix().transform_point(joint.translation()))
    };
    spread(clip.duration(), SAMPLES).zip(poses(model, clip, SAMPLES)?).map(place).collect()
}
