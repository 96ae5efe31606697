//! Puts each surface on its node, with the skin that moves it.

use std::collections::HashMap;
use std::sync::Arc;

use anim_core::{ContentId, Joint, JointMatrix, Material, Mesh, Part, Skeleton, Skin};

use crate::budget::{BYTES_PER_JOINT, Budget};
use crate::error::{Result, invalid};

/// The polygons of a mesh that have one material.
pub(crate) struct Surface {
    pub(crate) mesh: Arc<Mesh>,
    pub(crate) material: Material,
}

/// What moves the surfaces of one node.
pub(crate) struct Binding {
    pub(crate) node: Joint,
    /// From the mesh to `node`, for a mesh with no `joints` and for the slot that follows theirs.
    pub(crate) to_node: JointMatrix,
    /// Each with its inverse bind matrix.
    pub(crate) joints: Vec<(Joint, JointMatrix)>,
    pub(crate) first_morph: usize,
}

/// A model's parts and skins so far.
pub(crate) struct Parts<'a> {
    skeleton: &'a Arc<Skeleton>,
    budget: &'a Budget,
    parts: Vec<Part>,
    skins: Vec<Arc<Skin>>,
    skin_indices: HashMap<ContentId, usize>,
    rigid_slots: Vec<(Joint, JointMatrix)>,
}

impl<'a> Parts<'a> {
    /// Stands for the skin of the rigid parts, which comes last.
    const RIGID: usize = usize::MAX;

    pub(crate) fn new(skeleton: &'a Arc<Skeleton>, budget: &'a Budget) -> Self {
        let (parts, skins, skin_indices, rigid_slots) = Default::default();
        Self { skeleton, budget, parts, skins, skin_indices, rigid_slots }
    }

    /// All the surfaces of one node must be added together, or one call after another.
    pub(crate) fn add(&mut self, binding: Binding, surfaces: Vec<Surface>) -> Result<()> {
        let Binding { node, to_node, mut joints, first_morph } = binding;
        let Some(slots) = surfaces.iter().map(|surface| surface.mesh.slot_count()).max() else { return Ok(()) };
        let (skin, first_slot) = if joints.is_empty() {
            self.rigid_slots.push((node, to_node));
            (Self::RIGID, self.rigid_slots.len() - 1)
        } else {
            joints.extend((slots > joints.len()).then_some((node, to_node)));
            (self.skin(joints)?, 0)
        };
        self.budget.reserve(surfaces.len(), size_of::<Part>())?;
        let first = self.parts.last().filter(|part| part.node == node).map_or(0, |part| part.surface + 1);
        for (surface, Surface { mesh, material }) in (first..).zip(surfaces) {
            self.budget.instance(&mesh)?;
            self.parts.push(Part { node, surface, mesh, skin, first_slot, first_morph, material });
        }
        Ok(())
    }

    /// Meshes that are bound alike share a skin, and so a palette.
    fn skin(&mut self, slots: Vec<(Joint, JointMatrix)>) -> Result<usize> {
        self.budget.reserve(slots.len() + self.skeleton.joints().len() / 16, BYTES_PER_JOINT)?;
        let skin = Skin::new(self.skeleton, slots).map_err(invalid)?;
        Ok(*self.skin_indices.entry(skin.id()).or_insert_with(|| {
            self.skins.push(skin);
            self.skins.len() - 1
        }))
    }

    pub(crate) fn finish(mut self) -> Result<(Vec<Arc<Skin>>, Vec<Part>)> {
        if !self.rigid_slots.is_empty() {
            self.parts.iter_mut().filter(|part| part.skin == Self::RIGID).for_each(|part| part.skin = self.skins.len());
            self.skins.push(Skin::new(self.skeleton, self.rigid_slots).map_err(invalid)?);
        }
        Ok((self.skins, self.parts))
    }
}
