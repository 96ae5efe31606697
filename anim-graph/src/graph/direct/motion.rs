//! Root motion: what the clips' travel comes to at one controller.

use anim_core::Motion;
use anim_core::internal::Twist;

use super::Director;
use crate::graph::Nodes;
use crate::graph::walk::{Waiting, Walk};
use crate::handle::NodeKey;
use crate::{AnyHandle, Graph, GraphError};

impl Graph {
    /// Has the clips beneath one controller move the character, by as much as each counts there. It should be one that
    /// runs, such as the skin's input.
    ///
    /// From then on, [`root_motion`](Self::root_motion) gives each step's move, and that move is taken out of the pose of
    /// every clip in the graph whose [settings](anim_core::ClipSettings::root_motion) name a root joint.
    pub fn track_root_motion(&mut self, handle: impl Into<AnyHandle>) -> Result<(), GraphError> {
        let handle = handle.into();
        self.key(handle)?;
        self.start_deciding();
        (self.direction_mut().mover, self.is_clean) = (Some(handle), false);
        Ok(())
    }

    /// Has clips play as they were made again. Removing the tracked controller does this too.
    pub fn stop_tracking_root_motion(&mut self) {
        self.direction.iter_mut().for_each(|direction| direction.mover = None);
        self.is_clean = false;
    }

    /// The controller that [`track_root_motion`](Self::track_root_motion) was given.
    pub fn root_motion_source(&self) -> Option<AnyHandle> {
        self.mover().map(|key| self.handle(key))
    }

    /// How the character moved in the last step, in its own space as it stood before. No pose is needed for this.
    #[inline]
    pub fn root_motion(&self) -> Motion {
        self.direction.as_ref().map_or(Motion::NONE, |direction| direction.motion)
    }

    #[inline(always)]
    pub(crate) fn mover(&self) -> Option<NodeKey> {
        self.key(self.direction.as_ref()?.mover?).ok()
    }

    /// Notes how much each clip carries the character now, and says how many do.
    pub(super) fn weigh_carriers(
        &self,
        mover: Option<NodeKey>,
        director: &mut Director,
        waiting: &mut Waiting,
    ) -> usize {
        director.carriers.clear();
        Carrying(&self.nodes, &mut director.carriers).start(mover.as_slice(), waiting);
        director.carriers.len()
    }

    /// Adds a span's moves to the step's, each by its mean weight during the span.
    pub(super) fn sum_motion(&mut self, mover: Option<NodeKey>, director: &mut Director, waiting: &mut Waiting) {
        if director.moves.is_empty() {
            return;
        }
        let Director { carriers, moves, is_fading, .. } = director;
        if *is_fading {
            Carrying(&self.nodes, carriers).start(mover.as_slice(), waiting);
        }
        carriers.sort_unstable_by_key(|&(key, _)| key);
        let weight = |key: NodeKey| {
            let from = &carriers[carriers.partition_point(|&(other, _)| other < key)..];
            from.iter().take_while(|&&(other, _)| other == key).map(|(_, weight)| weight).sum::<f32>()
        };
        let sum = moves.drain(..).fold(Twist::default(), |sum, (key, twist)| sum + twist * weight(key));
        let motion = &mut self.direction_mut().motion;
        *motion = motion.then((sum * if *is_fading { 0.5 } else { 1.0 }).into());
    }
}

struct Carrying<'a>(&'a Nodes, &'a mut Vec<(NodeKey, f32)>);

impl Walk for Carrying<'_> {
    #[inline(always)]
    fn nodes(&self) -> &Nodes {
        self.0
    }

    #[inline]
    fn visit(&mut self, key: NodeKey, weight: f32) {
        if self.0[key].inputs.is_empty() {
            self.1.push((key, weight));
        }
    }

    #[inline]
    fn share(&self, key: NodeKey, input: usize) -> Option<f32> {
        let node = &self.0[key];
        Some(node.controller.motion_weight(input, node.inputs.len(), &node.skeleton)).filter(|&share| share > 0.0)
    }
}
