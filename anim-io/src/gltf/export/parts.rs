//! From parts to the meshes and skins of nodes, and the scene that holds them.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use anim_core::{ContentId, Curve, Joint, JointMatrix, Part, RawModel};
use serde_json::{Value, json};

use super::materials::Materials;
use super::{Draft, Nodes, primitive};

/// A node whose mesh has morph targets, and the curves that weight them.
pub(super) struct Morphed {
    pub(super) node: usize,
    pub(super) curves: Range<usize>,
}

/// What the primitives of one node must have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Group {
    joint: Joint,
    /// Unless the node itself moves them.
    skin: Option<usize>,
    /// The start and end of their curves.
    morphs: (usize, usize),
}

impl Group {
    fn of(part: &Part, model: &RawModel) -> Self {
        let (skin, slot) = (&model.skins[part.skin], part.first_slot);
        let is_rigid = part.mesh.slot_count() == 1
            && skin.joints()[slot] == part.node
            && skin.inverse_binds()[slot] == JointMatrix::IDENTITY;
        let Range { start, end } = Some(part.morphs()).filter(|morphs| !morphs.is_empty()).unwrap_or_default();
        Self { joint: part.node, skin: (!is_rigid).then_some(part.skin), morphs: (start, end) }
    }
}

pub(super) fn write(draft: &mut Draft, model: &RawModel, nodes: &Nodes<'_>) -> Vec<Morphed> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    // glTF has no mesh of no vertices.
    for part in model.parts.iter().filter(|part| !part.mesh.positions().is_empty()) {
        groups.entry(Group::of(part, model)).or_default().push(part);
    }
    let skins = write_skins(draft, model, nodes, &groups);

    let curves = model.skeleton.curves().collect();
    let mut meshes = Meshes { model, curves, primitives: HashMap::new(), materials: Materials::default() };
    let (mut morphed, mut taken) = (Vec::new(), None);
    for (group @ Group { joint, skin, morphs: (start, end) }, parts) in groups {
        let node = if taken.replace(joint) == Some(joint) { nodes.double(draft, joint) } else { nodes.of(joint) };
        draft.entry("nodes", node)["mesh"] = meshes.write(draft, group, &parts).into();
        if let Some(skin) = skin {
            draft.entry("nodes", node)["skin"] = skins[&skin].into();
        }
        morphed.extend((start < end).then_some(Morphed { node, curves: start..end }));
    }
    nodes.write_scene(draft, skins.keys().map(|&skin| &*model.skins[skin]));
    morphed
}

/// Every skin but those that only stand for rigid parts' nodes. Returns the index in the file of each.
fn write_skins(
    draft: &mut Draft,
    model: &RawModel,
    nodes: &Nodes<'_>,
    groups: &BTreeMap<Group, Vec<&Part>>,
) -> BTreeMap<usize, usize> {
    let mut is_kept = vec![true; model.skins.len()];
    model.parts.iter().for_each(|part| is_kept[part.skin] = false);
    groups.keys().filter_map(|group| group.skin).for_each(|skin| is_kept[skin] = true);
    let kept = model.skins.iter().enumerate().filter(|&(index, _)| is_kept[index]);
    kept.map(|(index, skin)| (index, nodes.write_skin(draft, skin))).collect()
}

struct Meshes<'a> {
    model: &'a RawModel,
    curves: Vec<Curve>,
    /// Those written so far, by their mesh, their first slot if they are skinned, and the UV sets that they need.
    primitives: HashMap<(ContentId, Option<usize>, usize), Value>,
    materials: Materials,
}

impl Meshes<'_> {
    /// Returns the mesh's index.
    fn write(&mut self, draft: &mut Draft, group: Group, parts: &[&Part]) -> usize {
        let skeleton = &self.model.skeleton;
        let name = skeleton.joint_name(group.joint);
        let primitives = parts.iter().map(|part| {
            let first_slot = group.skin.map(|_| part.first_slot);
            let uv_sets = part.material.base_color_texture.as_ref().map_or(0, |texture| texture.uv_set.min(1) + 1);
            let primitive = self.primitives.entry((part.mesh.id(), first_slot, uv_sets));
            let mut primitive =
                primitive.or_insert_with(|| primitive::write(draft, &part.mesh, first_slot, uv_sets, name)).clone();
            primitive["material"] = self.materials.write(draft, &part.material).into();
            primitive
        });
        let mut mesh = json!({"primitives": primitives.collect::<Value>()});
        if let (start, end) = group.morphs
            && start < end
        {
            mesh["weights"] = skeleton.rest().curves()[start..end].into();
            let names = self.curves[start..end].iter().map(|&curve| skeleton.curve_name(curve));
            mesh["extras"]["targetNames"] = names.collect();
        }
        draft.share("meshes", mesh)
    }
}
