//! Finds a skeleton's joints among entities that are laid out as `bevy_gltf` lays them out.
//!
//! It spawns an entity for each node, with the node's name or else `GltfNode` and its index. That entity's children are
//! the node's primitives, its light, and then its own children.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet, VecDeque};

use anim_graph::{Joint, Skeleton};
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_mesh::Mesh3d;
use bevy_transform::components::Transform;

use crate::{Animator, convert};

/// An entity or none for each joint, by [`Joint::index`].
pub(crate) type Found = Vec<Option<Entity>>;

#[derive(SystemParam)]
pub(crate) struct Scenes<'w, 's> {
    children: Query<'w, 's, &'static Children, Allow<Disabled>>,
    animators: Query<'w, 's, (), (With<Animator>, Allow<Disabled>)>,
    nodes: Query<'w, 's, (&'static Name, &'static Transform, Has<Mesh3d>), (Without<Animator>, Allow<Disabled>)>,
}

impl Scenes<'_, '_> {
    /// `root` and what is beneath it, nearest first, apart from what another animator has.
    pub(crate) fn members(&self, root: Entity) -> Vec<Entity> {
        let (mut members, mut next) = (vec![root], 0);
        while let Some(&parent) = members.get(next) {
            members.extend(self.children_of(parent).filter(|&child| !self.animators.contains(child)));
            next += 1;
        }
        members
    }

    /// Those of `members` with a child that is named as a root of `skeleton`.
    pub(crate) fn spaces(&self, skeleton: &Skeleton, members: &[Entity]) -> impl Iterator<Item = Entity> {
        let names = |root| [entity_name(skeleton, root), skeleton.joint_name(root).into()];
        let roots: HashSet<_> = skeleton.children(None).flat_map(names).collect();
        members.iter().copied().filter(move |&member| self.named_children(member).any(|(name, _)| roots.contains(name)))
    }

    /// Completes `found` from beneath `space`, the entity whose children are the skeleton's roots.
    pub(crate) fn complete(&self, skeleton: &Skeleton, space: Entity, mut found: Found) -> Found {
        let taken: EntityHashSet = found.iter().flatten().copied().collect();
        let mut pending = vec![(None, space)];
        pending.extend(skeleton.joints().filter_map(|joint| Some((Some(joint), found[joint.index()]?))));
        while let Some((parent, parent_entity)) = pending.pop() {
            let lacking: Vec<_> = skeleton.children(parent).filter(|joint| found[joint.index()].is_none()).collect();
            if lacking.is_empty() {
                continue;
            }
            let mut by_name = HashMap::<_, VecDeque<_>>::new();
            for (name, child) in self.named_children(parent_entity).filter(|(_, child)| !taken.contains(child)) {
                by_name.entry(name).or_default().push_back(child);
            }
            for joint in lacking {
                let name = skeleton.joint_name(joint);
                let invented = name.is_empty().then(|| entity_name(skeleton, joint));
                // A node with an empty name keeps it, and the model cannot tell that from none.
                found[joint.index()] = invented.as_deref().into_iter().chain([name]).find_map(|name| {
                    let namesakes = by_name.get_mut(name)?;
                    namesakes.remove(self.likest(skeleton, joint, namesakes))
                });
                pending.extend(found[joint.index()].map(|entity| (Some(joint), entity)));
            }
        }
        found
    }

    /// Which of several siblings with one name is `joint`. A file may list them in another order than it numbers them.
    fn likest(&self, skeleton: &Skeleton, joint: Joint, namesakes: &VecDeque<Entity>) -> usize {
        if namesakes.len() < 2 {
            return 0;
        }
        let rest = convert::transform(skeleton.rest().local(joint));
        let wanted: Vec<_> = skeleton.children(joint).map(|child| entity_name(skeleton, child)).collect();
        let mut best = (u8::MAX, 0);
        for (place, &entity) in namesakes.iter().enumerate() {
            let Ok((_, transform, is_primitive)) = self.nodes.get(entity) else { continue };
            let mut names: Vec<_> = self.named_children(entity).map(|(name, _)| name).collect();
            names.sort_unstable();
            let lacks_children = wanted.iter().any(|name| names.binary_search(&&**name).is_err());
            let is_elsewhere = !convert::is_near(transform, &rest, DECOMPOSITION_NOISE);
            let faults = 4 * u8::from(lacks_children) + 2 * u8::from(is_primitive) + u8::from(is_elsewhere);
            best = best.min((faults, place));
            if faults == 0 {
                break;
            }
        }
        best.1
    }

    fn children_of(&self, parent: Entity) -> impl Iterator<Item = Entity> {
        self.children.get(parent).into_iter().flat_map(|children| children.iter())
    }

    fn named_children(&self, parent: Entity) -> impl Iterator<Item = (&str, Entity)> {
        self.children_of(parent).filter_map(|child| Some((self.nodes.get(child).ok()?.0.as_str(), child)))
    }
}

/// How far two ways of taking a node's matrix apart may differ.
const DECOMPOSITION_NOISE: f32 = 1e-4;

pub(crate) fn entity_name(skeleton: &Skeleton, joint: Joint) -> Cow<'_, str> {
    match skeleton.joint_name(joint) {
        "" => format!("GltfNode{}", skeleton.source(joint)).into(),
        name => name.into(),
    }
}
