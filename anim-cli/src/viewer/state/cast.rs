//! The crowd that is drawn: the character itself, and any number of copies.

use std::collections::BTreeSet;

use anim_graph::*;
use anyhow::Result;

use super::actor::Actor;

const MOST_CHARACTERS: usize = 10_000;
/// In all their palettes.
const MOST_MATRICES: usize = 2_000_000;
/// How far ahead of the character a copy can be, in seconds.
const STAGGER: f32 = 4.0;

pub(crate) struct Cast {
    pub(crate) crowd: Crowd,
    /// First a puppet that is given the character's pose, with its morphs as the sliders have them. Then the copies.
    pub(crate) members: Vec<CharacterId>,
    /// The largest that it can be.
    pub(crate) limit: usize,
    /// That of the puppet.
    pose: Handle<PoseController>,
    random: fastrand::Rng,
}

impl Cast {
    pub(super) fn new(model: &Model) -> Result<Self> {
        let ((actor, pose), mut crowd) = (Actor::at_rest(model)?, Crowd::new());
        let limit = (MOST_MATRICES / actor.graph.palette_len().max(1)).clamp(1, MOST_CHARACTERS);
        Ok(Self { members: vec![crowd.spawn(actor.graph)], crowd, limit, pose, random: fastrand::Rng::with_seed(1) })
    }

    pub(crate) fn puppet(&self) -> CharacterId {
        self.members[0]
    }

    /// Drops copies, or adds copies of `graph` that are out of step with it.
    pub(super) fn resize(&mut self, size: usize, graph: &Graph) -> Result<()> {
        let size = size.clamp(1, self.limit);
        for id in self.members.split_off(size.min(self.members.len())).into_iter().rev() {
            self.crowd.despawn(id)?;
        }
        while self.members.len() < size {
            let mut copy = graph.clone();
            copy.advance(STAGGER * self.random.f32())?;
            let id = self.crowd.spawn(copy);
            self.members.push(id);
            // Or one trigger would put them all in step for good.
            self.crowd[id].set_time_scale(0.9 + 0.2 * self.random.f32())?;
        }
        Ok(())
    }

    pub(super) fn direct_copies(&mut self, direction: impl Fn(&mut Graph) -> Result<(), GraphError>) {
        // Being out of step, a copy may be in a clip that blocks, and so miss its cue.
        self.members[1..].iter().for_each(|&id| _ = direction(&mut self.crowd[id]));
    }

    pub(super) fn pose_puppet(&mut self, pose: &Pose) -> Result<()> {
        let puppet = self.puppet();
        Ok(self.crowd[puppet][self.pose].set_pose(pose)?)
    }

    /// The tight box around the character as it is drawn, in model space.
    pub(crate) fn bounds(&self, model: &Model, evaluator: &mut Evaluator) -> Result<Bounds> {
        let (puppet, mut bounds) = (&self.crowd[self.puppet()], Bounds::EMPTY);
        let worn: BTreeSet<_> = model.parts().iter().map(|part| part.skin).collect();
        for skin in worn {
            bounds = bounds.union(evaluator.tight_skin_bounds(puppet, self.pose, model.skin(skin)?)?);
        }
        Ok(if bounds.is_empty() { evaluator.tight_joint_bounds(puppet, self.pose)? } else { bounds })
    }
}
