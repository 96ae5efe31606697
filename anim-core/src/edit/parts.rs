//! Adding, copying, merging and removing a model's surfaces.

use std::ops::Range;
use std::sync::Arc;

use super::{EditError, IntoJoint, ModelEditor, check_index};
use crate::{Curve, Joint, JointMatrix, Material, Mesh, Model, MorphTarget, Part, RawMesh, Skin, name};

#[derive(Clone, Debug)]
pub(super) struct PartDraft {
    pub(super) checked: Part,
    /// Its mesh, once that has been asked for.
    pub(super) edited: Option<RawMesh>,
    /// Whether it follows only its node. The other slots of its skin may then be in the spaces of other meshes.
    pub(super) is_rigid: bool,
}

impl PartDraft {
    pub(super) fn new(part: Part, skins: &[Arc<Skin>]) -> Self {
        let is_rigid = skins[part.skin].joints()[part.slots()] == [part.node];
        Self { checked: part, edited: None, is_rigid }
    }

    pub(super) fn mesh(&self) -> &RawMesh {
        self.edited.as_ref().unwrap_or(self.checked.mesh.data())
    }

    pub(super) fn mesh_mut(&mut self) -> &mut RawMesh {
        self.edited.get_or_insert_with(|| self.checked.mesh.data().clone())
    }

    fn morphs(&self) -> Range<usize> {
        self.checked.first_morph..self.checked.first_morph + self.mesh().morph_targets.len()
    }
}

impl ModelEditor {
    /// The vertices and triangles of `part`. Parts are numbered as in [`Model::parts`], and new ones go last.
    pub fn mesh(&self, part: usize) -> Result<&RawMesh, EditError> {
        Ok(self.part(part)?.mesh())
    }

    /// The same, to change or replace.
    pub fn mesh_mut(&mut self, part: usize) -> Result<&mut RawMesh, EditError> {
        Ok(self.part_mut(part)?.mesh_mut())
    }

    /// How `part` looks.
    pub fn material_mut(&mut self, part: usize) -> Result<&mut Material, EditError> {
        Ok(&mut self.part_mut(part)?.checked.material)
    }

    /// Adds a part with a skin of its own, and gives its number. `mesh` is in the space of `node`, and follows that
    /// until it [gets weights](Self::set_weights). Its morph targets get curves named `<node>.<number>`.
    pub fn add_part(&mut self, node: impl IntoJoint, mesh: RawMesh) -> Result<usize, EditError> {
        let node = node.into_joint(&self.skeleton)?;
        let mesh = Mesh::new(mesh).map_err(|error| EditError::Mesh { part: self.parts.len(), error })?;
        check_index("slot", mesh.slot_count().saturating_sub(1), 1)?;
        let name = self.skeleton.joint_name(node).to_owned();
        let curves = (0..mesh.data().morph_targets.len()).map(|target| (format!("{name}.{target}"), 0.0));
        let first_morph = self.add_curves(curves)?;
        self.skins.push(Skin::new(&self.skeleton, [(node, JointMatrix::IDENTITY)])?);
        let (skin, material) = (self.skins.len() - 1, Material::default());
        Ok(self.push(Part { node, surface: 0, mesh, skin, first_slot: 0, first_morph, material }))
    }

    /// Adds a part with the node, skin, morph curves and material of `beside`, and gives its number.
    pub fn add_surface(&mut self, beside: usize, mesh: RawMesh) -> Result<usize, EditError> {
        let mesh = Mesh::new(mesh).map_err(|error| EditError::Mesh { part: self.parts.len(), error })?;
        let part = Part { mesh, ..self.part(beside)?.checked.clone() };
        part.check_against(&self.skins[part.skin])?;
        let is_rigid = self.parts[beside].is_rigid && part.mesh.slot_count() <= 1;
        let number = self.push(part);
        self.parts[number].is_rigid = is_rigid;
        Ok(number)
    }

    /// Adds a copy of a part of `donor`, and gives its number. It follows the joints and curves that have the names
    /// of its own. Curves that are missing are added.
    pub fn copy_part(&mut self, donor: &Model, part: usize) -> Result<usize, EditError> {
        check_index("part", part, donor.parts().len())?;
        let (part, theirs) = (&donor.parts()[part], donor.skeleton());
        let namesakes = theirs.joint_namesakes_in(&self.skeleton);
        let namesake = |joint: Joint| {
            let names = self.skeleton.joints().map(|joint| self.skeleton.joint_name(joint));
            namesakes[joint.index()].ok_or_else(|| name::unknown("joint", theirs.joint_name(joint), names))
        };
        let slots: Vec<_> =
            donor.skins()[part.skin].slots().skip(part.first_slot).zip(part.mesh.slot_extents()).collect();
        // The last slot has weight. It stands in for a missing joint that has none.
        let spare = namesake(slots.last().map_or(part.node, |((joint, _), _)| *joint))?;
        let mut own = Vec::new();
        for ((joint, bind), extent) in slots {
            let is_used = !extent.bounds.is_empty();
            own.push((if is_used { namesake(joint)? } else { namesakes[joint.index()].unwrap_or(spare) }, bind));
        }
        if own.is_empty() {
            own.push((spare, JointMatrix::IDENTITY));
        }

        let (names, rests) = (&theirs.curve_names[part.morphs()], &theirs.rest().curves()[part.morphs()]);
        let known = &self.skeleton.curve_names;
        let first_morph = match (0..=known.len()).find(|&first| known[first..].starts_with(names)) {
            Some(first) => first,
            None => self.add_curves(names.iter().zip(rests.iter().copied()))?,
        };
        let (node, skin) = (namesakes[part.node.index()].unwrap_or(spare), self.skin_starting_with(&own)?);
        Ok(self.push(Part { node, skin, first_slot: 0, first_morph, ..part.clone() }))
    }

    /// Moves the vertices and triangles of `from` to the end of `into`, and [removes](Self::remove_part) `from`.
    ///
    /// They move as they did, but take the space and the material of `into`.
    pub fn merge_parts(&mut self, into: usize, from: usize) -> Result<(), EditError> {
        if into == from {
            return Err(EditError::SamePart { part: into });
        }
        let pair = [self.part(into)?, self.part(from)?];
        let morphed = pair.iter().map(|part| part.morphs()).filter(|morphs| !morphs.is_empty());
        let first_morph = morphed.map(|morphs| morphs.start).min().unwrap_or(pair[0].checked.first_morph);
        let mut binding = self.binding(into);
        let mut meshes = Vec::new();
        for (number, part) in [into, from].into_iter().zip(pair) {
            let mut mesh = self.checked_mesh(number)?;
            if !mesh.morph_targets.is_empty() {
                mesh.morph_targets.splice(..0, vec![MorphTarget::default(); part.morphs().start - first_morph]);
            }
            meshes.push(mesh);
        }
        binding.adopt((from, &mut meshes[1]), &self.binding(from), &self.skeleton)?;
        let merged = RawMesh::merged(&meshes).map_err(|error| EditError::Mesh { part: into, error })?;

        self.extend_skin(into, binding.into_added())?;
        self.parts[into].checked.first_morph = first_morph;
        self.parts[into].edited = Some(merged);
        self.remove_part(from)
    }

    /// Removes `part`. Those after it move up by one, and its skin stays.
    pub fn remove_part(&mut self, part: usize) -> Result<(), EditError> {
        self.part(part)?;
        self.parts.remove(part);
        Ok(())
    }

    /// Adds a morph target to `part`, and a curve with this name to weight it.
    pub fn add_morph_target(&mut self, part: usize, name: &str, target: MorphTarget) -> Result<Curve, EditError> {
        let (morphs, vertices) = (self.part(part)?.morphs(), self.mesh(part)?.positions.len());
        target.check(morphs.len(), vertices).map_err(|error| EditError::Mesh { part, error })?;
        let curve = self.add_curve(name, 0.0)?;
        let draft = &mut self.parts[part];
        let first = if morphs.is_empty() { curve.index() } else { morphs.start };
        draft.checked.first_morph = first;
        // A part's curves are one run, so any that lie between get targets that do nothing.
        let targets = &mut draft.mesh_mut().morph_targets;
        targets.resize(targets.len().max(curve.index().saturating_sub(first)), MorphTarget::default());
        targets.push(target);
        Ok(curve)
    }

    pub(super) fn part(&self, part: usize) -> Result<&PartDraft, EditError> {
        check_index("part", part, self.parts.len()).map(|()| &self.parts[part])
    }

    fn part_mut(&mut self, part: usize) -> Result<&mut PartDraft, EditError> {
        check_index("part", part, self.parts.len()).map(|()| &mut self.parts[part])
    }

    /// With every vertex weighted, on slots that its skin has.
    fn checked_mesh(&self, part: usize) -> Result<RawMesh, EditError> {
        let checked = &self.parts[part].checked;
        let mesh = Mesh::new(self.mesh(part)?.clone()).map_err(|error| EditError::Mesh { part, error })?;
        Part { mesh: mesh.clone(), ..checked.clone() }.check_against(&self.skins[checked.skin])?;
        Ok(mesh.data().clone())
    }

    /// Adds one if there is none.
    fn skin_starting_with(&mut self, slots: &[(Joint, JointMatrix)]) -> Result<usize, EditError> {
        let fits = |skin: &Skin| skin.slots().take(slots.len()).eq(slots.iter().copied());
        if let Some(skin) = self.skins.iter().position(|skin| fits(skin)) {
            return Ok(skin);
        }
        self.skins.push(Skin::new(&self.skeleton, slots.iter().copied())?);
        Ok(self.skins.len() - 1)
    }

    fn push(&mut self, part: Part) -> usize {
        let siblings = self.parts.iter().filter(|other| other.checked.node == part.node);
        let surface = siblings.map(|other| other.checked.surface + 1).max().unwrap_or(0);
        self.parts.push(PartDraft::new(Part { surface, ..part }, &self.skins));
        self.parts.len() - 1
    }
}
