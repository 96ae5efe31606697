//! Puts each primitive on its node, with the skin that moves it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use anim_core::{JointMatrix, Mesh, Part, Skin};

use super::materials::Materials;
use super::primitive::{self, Binding};
use super::schema::{self, Document, Index};
use super::{Reader, Rig, Scene};
use crate::error::{Locate, Result, invalid};

/// The parts and, if any are rigid, the skin for those, which belongs after the skins of `scene`.
pub(super) fn read(reader: &mut Reader<'_>, scene: &Scene, rig: &Rig) -> Result<(Vec<Part>, Option<Arc<Skin>>)> {
    let document = reader.document;
    let mut meshes = HashMap::new();
    let mut materials = Materials::default();
    let mut rigid_nodes = Vec::new();
    let mut parts = Vec::new();
    for &(node_index, mesh_index) in &scene.meshes {
        let (node, morphs) = (rig.joint(node_index), rig.curves(node_index));
        let first_morph = morphs.first().map_or(0, |curve| curve.index());
        let primitives = &document.meshes[mesh_index.get()].primitives;
        // A warning about a part quotes the name of its node.
        let part_size = size_of::<Part>() + rig.skeleton.joint_name(node).len();
        reader.budget.reserve(primitives.len(), part_size).at(node_index)?;

        for (surface, primitive) in primitives.iter().enumerate() {
            let place = format_args!("{mesh_index}.primitives[{surface}]");
            let skin = document.nodes[node_index.get()].skin.filter(|_| primitive.attributes.contains_key("JOINTS_0"));
            let binding = if skin.is_some() { Binding::Skinned } else { Binding::Rigid };
            let mesh = match meshes.entry((mesh_index.get(), surface, binding)) {
                Entry::Occupied(shared) => shared.into_mut(),
                Entry::Vacant(new) => new.insert(primitive::read(reader, primitive, binding, morphs.len(), place)?),
            };
            let Some(mesh) = mesh.clone() else { continue };
            reader.budget.instance(&mesh).at(node_index)?;

            let (skin, first_slot) = if let Some(skin) = skin {
                check_slots(document, &mesh, skin).at(place).via("mesh").at(node_index)?;
                (scene.skins.partition_point(|earlier| earlier.get() < skin.get()), 0)
            } else {
                if rigid_nodes.last() != Some(&node) {
                    rigid_nodes.push(node);
                }
                (scene.skins.len(), rigid_nodes.len() - 1)
            };
            let material = materials.read(reader, primitive.material).via("material").at(place)?;
            parts.push(Part { node, surface, mesh, skin, first_slot, first_morph, material });
        }
    }
    let slots = rigid_nodes.iter().map(|&node| (node, JointMatrix::IDENTITY));
    let rigid_skin = (!rigid_nodes.is_empty()).then(|| Skin::new(&rig.skeleton, slots).map_err(invalid));
    Ok((parts, rigid_skin.transpose()?))
}

fn check_slots(document: &Document, mesh: &Mesh, skin: Index<schema::Skin>) -> Result<()> {
    let (needed, joints) = (mesh.slot_count(), document.skins[skin.get()].joints.len());
    if needed > joints {
        return Err(invalid(format!("a vertex follows joint {}, but {skin} has only {joints}", needed - 1)));
    }
    Ok(())
}
