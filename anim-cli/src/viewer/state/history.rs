//! The last seconds of a graph, as snapshots to scrub through.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use anim_graph::glam::Vec3;
use anim_graph::{Clip, FadeController, InterpolatorController, Ticks, TimelineController};

use super::actor::Actor;
use super::sheet::Lane;

/// How far back it goes.
pub(super) const REACH: Ticks = Ticks::frames(8, 1);
const MOST_SNAPSHOTS: usize = 2000;
/// In all the snapshots.
const MOST_CONTROLLERS: usize = 400_000;

#[derive(Default)]
pub(super) struct History(VecDeque<Moment>);

struct Moment {
    actor: Actor,
    root: Option<Vec3>,
    clips: Vec<(Arc<Clip>, f32)>,
}

impl History {
    /// Adds the present, in place of any future that was scrubbed back from.
    pub(super) fn record(&mut self, actor: &Actor, root: Option<Vec3>) {
        self.0.truncate(self.0.partition_point(|moment| moment.actor.clock < actor.clock));
        self.0.push_back(Moment { actor: actor.clone(), root, clips: clip_weights(actor) });
        let most = (MOST_CONTROLLERS / actor.graph.handles().len()).clamp(2, MOST_SNAPSHOTS);
        let stale = self.0.partition_point(|moment| moment.actor.clock + REACH < actor.clock);
        self.0.drain(..stale.max(self.0.len().saturating_sub(most)));
    }

    /// The last snapshot by `time`, or else the first.
    pub(super) fn at(&self, time: Ticks) -> Option<&Actor> {
        let later = self.0.partition_point(|moment| moment.actor.clock <= time);
        self.0.get(later.saturating_sub(1)).map(|moment| &moment.actor)
    }

    pub(super) fn end(&self) -> Ticks {
        self.0.back().map_or(Ticks::ZERO, |moment| moment.actor.clock)
    }

    pub(super) fn path(&self) -> Vec<Vec3> {
        self.0.iter().filter_map(|moment| moment.root).collect()
    }

    /// The weight of each clip that has counted, in order of name.
    pub(super) fn lanes(&self) -> Vec<Lane> {
        let silence: Vec<_> = self.0.iter().map(|moment| (moment.actor.clock, 0.0)).collect();
        let mut lanes = BTreeMap::new();
        for (index, moment) in self.0.iter().enumerate() {
            for (clip, weight) in &moment.clips {
                lanes.entry(clip.name()).or_insert_with(|| silence.clone())[index].1 += weight;
            }
        }
        lanes.into_iter().map(|(name, weights)| Lane { name: name.into(), weights }).collect()
    }
}

/// The clips that count now, and by how much.
fn clip_weights(Actor { graph, .. }: &Actor) -> Vec<(Arc<Clip>, f32)> {
    let mut clips = Vec::new();
    for controller in graph.report().controllers {
        let mut add = |clip: &Arc<Clip>, share: f32| clips.push((clip.clone(), share * controller.weight));
        if let Ok(player) = graph.downcast::<InterpolatorController>(controller.handle) {
            add(graph[player].clip(), 1.0);
        } else if let Ok(fade) = graph.downcast::<FadeController>(controller.handle) {
            graph[fade].players().for_each(|(player, share)| add(player.clip(), share));
        } else if let Ok(handle) = graph.downcast::<TimelineController>(controller.handle) {
            let (timeline, time) = (graph[handle].timeline(), graph[handle].time());
            timeline.tracks().iter().zip(timeline.weights(time)).for_each(|(track, share)| add(track.clip(), share));
        }
    }
    clips.retain(|&(_, weight)| weight > 0.0);
    clips
}
