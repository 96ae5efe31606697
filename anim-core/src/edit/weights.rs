//! Weights by joint, and the slots that a skin needs for them.

use super::{EditError, IntoJoint, ModelEditor, check_index};
use crate::{Influence, Joint, JointMatrix, RawMesh, Skeleton, Skin};

type Slot = (Joint, JointMatrix);

/// The slots that a part's mesh can name, and any that it gains.
pub(super) struct Binding<'a> {
    known: (&'a [Joint], &'a [JointMatrix]),
    added: Vec<Slot>,
}

impl Binding<'_> {
    fn slots(&self) -> impl Iterator<Item = Slot> {
        self.known.0.iter().copied().zip(self.known.1.iter().copied()).chain(self.added.iter().copied())
    }

    fn add(&mut self, slot: Slot) -> u32 {
        self.added.push(slot);
        (self.known.0.len() + self.added.len() - 1) as u32
    }

    fn slot_of(&mut self, joint: Joint, skeleton: &Skeleton) -> Result<u32, EditError> {
        if let Some(slot) = self.slots().position(|(known, _)| known == joint) {
            return Ok(slot as u32);
        }
        // At rest the new slot puts a vertex where its nearest ancestor's does, whatever pose the mesh was bound in.
        let ancestor = skeleton.lineage(joint).find_map(|above| self.slots().find(|&(known, _)| known == above));
        let (guide, bind) = ancestor.or_else(|| self.slots().next()).unwrap_or((joint, JointMatrix::IDENTITY));
        let rest = skeleton.model_matrices(skeleton.rest());
        let inverse = rest[joint.index()].inverse().ok_or_else(|| flat(joint, skeleton))?;
        Ok(self.add((joint, inverse * rest[guide.index()] * bind)))
    }

    /// Moves the `mesh` of `part`, which is checked and names the slots of `old`, into this binding's space and slots.
    pub(super) fn adopt(
        &mut self,
        (part, mesh): (usize, &mut RawMesh),
        old: &Binding<'_>,
        skeleton: &Skeleton,
    ) -> Result<(), EditError> {
        let mut moved: Vec<_> = old.slots().map(|slot| (slot, None)).collect();
        let used = mesh.influences.iter().map(|influence| influence.slot as usize);
        let (Some(first), Some(last)) = (used.clone().next(), used.max()) else { return Ok(()) };
        check_index("slot", last, moved.len())?;
        // A joint that both know relates their two spaces.
        let ((joint, theirs), _) = moved[first];
        let shared = self.slot_of(joint, skeleton)?;
        let ours = self.slots().nth(shared as usize).map_or(theirs, |(_, bind)| bind);
        if ours != theirs {
            let inverse = |bind: JointMatrix| bind.inverse().ok_or_else(|| flat(joint, skeleton));
            let (inwards, back) = (inverse(ours)? * theirs, inverse(theirs)? * ours);
            mesh.transform(&inwards).map_err(|error| EditError::Mesh { part, error })?;
            moved.iter_mut().for_each(|((_, bind), _)| *bind = if *bind == theirs { ours } else { *bind * back });
        }
        for influence in mesh.influences.iter_mut().filter(|influence| influence.weight > 0.0) {
            let (slot, number) = &mut moved[influence.slot as usize];
            influence.slot = *number.get_or_insert_with(|| {
                let known = self.slots().position(|known| known == *slot);
                known.map_or_else(|| self.add(*slot), |known| known as u32)
            });
        }
        Ok(())
    }

    pub(super) fn into_added(self) -> Vec<Slot> {
        self.added
    }
}

fn flat(joint: Joint, skeleton: &Skeleton) -> EditError {
    EditError::Flat { name: skeleton.joint_name(joint).into() }
}

impl ModelEditor {
    /// The joints that move `vertex` of `part`, and their weights.
    pub fn weights(&self, part: usize, vertex: usize) -> Result<Vec<(Joint, f32)>, EditError> {
        let influences = self.mesh(part)?.influences_of(vertex).map_err(|error| EditError::Mesh { part, error })?;
        let (joints, _) = self.binding(part).known;
        let joint = |&Influence { slot, weight }| {
            check_index("slot", slot as usize, joints.len()).map(|()| (joints[slot as usize], weight))
        };
        influences.iter().filter(|influence| influence.weight != 0.0).map(joint).collect()
    }

    /// Makes `vertex` of `part` follow these joints. Its weights are scaled to sum to 1 at the finish.
    ///
    /// A joint that the part's skin lacks is added to it, so that the vertex does not move at rest.
    pub fn set_weights(
        &mut self,
        part: usize,
        vertex: usize,
        weights: impl IntoIterator<Item = (impl IntoJoint, f32)>,
    ) -> Result<(), EditError> {
        self.part(part)?;
        let mut binding = self.binding(part);
        let mut influences = Vec::new();
        for (joint, weight) in weights {
            influences
                .push(Influence { slot: binding.slot_of(joint.into_joint(&self.skeleton)?, &self.skeleton)?, weight });
        }
        let named = |error| EditError::Mesh { part, error };
        self.mesh(part)?.check_influences(vertex, &influences).map_err(named)?;
        self.extend_skin(part, binding.into_added())?;
        self.mesh_mut(part)?.set_influences(vertex, &influences).map_err(named)
    }

    pub(super) fn binding(&self, part: usize) -> Binding<'_> {
        let (skin, first) = (&self.skins[self.parts[part].checked.skin], self.parts[part].checked.first_slot);
        let own = first..if self.parts[part].is_rigid { first + 1 } else { skin.joints().len() };
        Binding { known: (&skin.joints()[own.clone()], &skin.inverse_binds()[own]), added: Vec::new() }
    }

    /// Gives `part` more slots, after those of its [`binding`](Self::binding).
    pub(super) fn extend_skin(&mut self, part: usize, added: Vec<Slot>) -> Result<(), EditError> {
        if added.is_empty() {
            return Ok(());
        }
        let number = self.parts[part].checked.skin;
        let is_shared = self.parts.iter().filter(|other| other.checked.skin == number).count() > 1;
        if self.parts[part].is_rigid && (is_shared || self.skins[number].joints().len() > 1) {
            self.skins.push(Skin::new(&self.skeleton, self.binding(part).slots().chain(added))?);
            (self.parts[part].checked.skin, self.parts[part].checked.first_slot) = (self.skins.len() - 1, 0);
        } else {
            self.skins[number] = Skin::new(&self.skeleton, self.skins[number].slots().chain(added))?;
        }
        self.parts[part].is_rigid = false;
        Ok(())
    }
}
