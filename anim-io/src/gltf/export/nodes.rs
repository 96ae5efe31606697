//! From a skeleton to nodes, and from skins to lists of them.

use std::collections::HashSet;

use anim_core::{Joint, Skeleton, Skin, Transform};
use serde_json::json;

use super::draft::{Draft, Usage, append, named};
use crate::gltf::schema::ElementType;

/// The node of each joint.
pub(super) struct Nodes<'a> {
    skeleton: &'a Skeleton,
    indices: Vec<usize>,
}

impl<'a> Nodes<'a> {
    /// Writes the joints in the order of their numbers, so that a glTF's nodes keep theirs.
    pub(super) fn write(draft: &mut Draft, skeleton: &'a Skeleton) -> Self {
        let mut joints: Vec<_> = skeleton.joints().collect();
        joints.sort_unstable_by_key(|&joint| skeleton.source(joint));
        let mut indices = vec![0; joints.len()];
        for joint in joints {
            let (rest, identity) = (skeleton.rest().local(joint), Transform::IDENTITY);
            let mut node = named(skeleton.joint_name(joint));
            if rest.translation != identity.translation {
                node["translation"] = rest.translation.to_array().into();
            }
            if rest.rotation != identity.rotation {
                node["rotation"] = rest.rotation.to_array().into();
            }
            if rest.scale != identity.scale {
                node["scale"] = rest.scale.to_array().into();
            }
            indices[joint.index()] = draft.push("nodes", node);
        }
        for (joint, parent) in skeleton.joints().filter_map(|joint| Some((joint, skeleton.parent(joint)?))) {
            append(&mut draft.entry("nodes", indices[parent.index()])["children"], indices[joint.index()]);
        }
        Self { skeleton, indices }
    }

    pub(super) fn of(&self, joint: Joint) -> usize {
        self.indices[joint.index()]
    }

    /// One more node in the place of `joint`, for when glTF allows a node only one of something.
    pub(super) fn double(&self, draft: &mut Draft, joint: Joint) -> usize {
        let node = draft.push("nodes", json!({}));
        draft.entry("nodes", node)["name"] = format!("{}#{node}", self.skeleton.joint_name(joint)).into();
        append(&mut draft.entry("nodes", self.of(joint))["children"], node);
        node
    }

    /// Returns the skin's index.
    pub(super) fn write_skin(&self, draft: &mut Draft, skin: &Skin) -> usize {
        let mut listed = HashSet::new();
        let node = |&joint: &Joint| if listed.insert(joint) { self.of(joint) } else { self.double(draft, joint) };
        let joints: Vec<_> = skin.joints().iter().map(node).collect();
        let matrices: Vec<_> = skin.inverse_binds().iter().map(|matrix| matrix.to_mat4().to_cols_array()).collect();
        let matrices = draft.accessor(Usage::Other, ElementType::Mat4, matrices.as_flattened());
        draft.push("skins", json!({"joints": joints, "inverseBindMatrices": matrices}))
    }

    /// A skin's joints must have an ancestor in common, so the roots get a parent if any of `skins` spans two.
    pub(super) fn write_scene<'s>(&self, draft: &mut Draft, mut skins: impl Iterator<Item = &'s Skin>) {
        let mut roots_above = Vec::with_capacity(self.indices.len());
        for joint in self.skeleton.joints() {
            roots_above.push(self.skeleton.parent(joint).map_or(joint, |parent| roots_above[parent.index()]));
        }
        let mut roots: Vec<_> = self.skeleton.children(None).map(|joint| self.of(joint)).collect();
        let differ = |[a, b]: &[Joint; 2]| roots_above[a.index()] != roots_above[b.index()];
        if skins.any(|skin| skin.joints().array_windows().any(differ)) {
            roots = vec![draft.push("nodes", json!({"name": "common root", "children": roots}))];
        }
        draft.root["scene"] = draft.push("scenes", json!({"nodes": roots})).into();
    }
}
