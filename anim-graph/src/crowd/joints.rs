//! The same joints of every character in a batch.

use anim_core::{Joint, JointMatrix};

use super::prefetch::prefetch;
use super::workers::{Job, Worker};
use super::{BatchId, Character, Crowd};
use crate::GraphError;
use crate::checks::check_joint;

impl Crowd {
    /// Makes `out` the model matrices of `joints` for every index of a batch in turn, hidden characters included.
    ///
    /// The joints are of the pose that the batch's skin number `skin` gets. Vacant indices get the identity.
    pub fn joints_model(
        &mut self,
        batch: BatchId,
        skin: usize,
        joints: &[Joint],
        out: &mut Vec<JointMatrix>,
    ) -> Result<(), GraphError> {
        self.regroup();
        let batch = self.batches.get(batch).filter(|batch| skin < batch.skins().len());
        let batch = batch.ok_or(GraphError::UnknownBatch { skin })?;
        joints.iter().try_for_each(|&joint| check_joint(batch.skins()[skin].skeleton(), joint))?;
        out.resize(batch.index_count() * joints.len(), JointMatrix::IDENTITY);
        self.workers.run(FindJoints { members: &batch.members, skin, joints, out });
        Ok(())
    }
}

/// Some joints of the pose that one of each character's skins gets. They have been checked against its skeleton.
struct FindJoints<'a> {
    members: &'a [Option<Character>],
    skin: usize,
    joints: &'a [Joint],
    out: &'a mut [JointMatrix],
}

impl Job for FindJoints<'_> {
    fn len(&self) -> usize {
        self.members.len()
    }

    #[inline]
    fn nanoseconds_each(&self) -> usize {
        80 + 20 * self.joints.len()
    }

    fn split_at(self, characters: usize) -> (Self, Self) {
        let Self { members, skin, joints, out } = self;
        let (members, out) = (members.split_at(characters), out.split_at_mut(characters * joints.len()));
        (Self { members: members.0, skin, joints, out: out.0 }, Self { members: members.1, skin, joints, out: out.1 })
    }

    fn run(self, Worker { evaluator, .. }: &mut Worker) {
        for (index, out) in self.out.chunks_exact_mut(self.joints.len().max(1)).enumerate() {
            prefetch(self.members, index + 3);
            let Some(character) = &self.members[index] else {
                out.fill(JointMatrix::IDENTITY);
                continue;
            };
            let (key, _) = character.skin_nodes().nth(self.skin).expect("a batch's characters all have its skins");
            let found = evaluator.joints_model(character, character.handle(key), self.joints, out);
            found.expect("the joints were checked against the skin's skeleton");
        }
    }
}
