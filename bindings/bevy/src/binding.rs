//! Keeps each animator tied to the entities of its scene, as those come and go.
//!
//! Disabled entities count too, since nothing here runs again when they are enabled.

use std::sync::Arc;

use anim_graph::{Joint, NameError, Skeleton};
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_mesh::skinning::SkinnedMesh;

use crate::animator::Layout;
use crate::matching::{Found, Scenes, entity_name};
use crate::messages::report;
use crate::write::{DrivenJoint, DrivenMorphs};
use crate::{AnimErrorCause, Animator};

/// The entity of each of an [`Animator`]'s joints, to attach things to. It changes when the scene appears or respawns.
#[derive(Component, Debug, Default)]
pub struct JointEntities {
    pub(crate) layout: Option<Arc<Layout>>,
    /// The parent of the skeleton's roots, whose space is the model's.
    pub(crate) space: Option<Entity>,
    found: Found,
}

impl JointEntities {
    /// The entity of `joint`, unless the scene has yet to appear or has none for it.
    pub fn get(&self, joint: Joint) -> Option<Entity> {
        self.found.get(joint.index()).copied().flatten()
    }

    /// The same for the only joint with this name.
    pub fn named(&self, name: &str) -> Result<Option<Entity>, NameError> {
        self.layout.as_ref().map_or(Ok(None), |layout| Ok(self.get(layout.skeleton.joint(name)?)))
    }

    fn is_for(&self, skeleton: &Skeleton) -> bool {
        self.layout.as_ref().is_some_and(|layout| layout.skeleton.id() == skeleton.id())
    }

    /// Joints keep the entities that they have, unless another part of the scene matches more of them.
    fn search(&self, scenes: &Scenes, members: &[Entity], skeleton: &Skeleton) -> (Option<Entity>, Found) {
        let nothing = vec![None; skeleton.joints().len()];
        let present: EntityHashSet = members.iter().copied().collect();
        let mut best = match self.space.filter(|space| present.contains(space) && self.is_for(skeleton)) {
            Some(space) => {
                let kept = self.found.iter().map(|entity| entity.filter(|entity| present.contains(entity)));
                (Some(space), scenes.complete(skeleton, space, kept.collect()))
            }
            None => (None, nothing.clone()),
        };
        let mut most = count(&best.1);
        for space in scenes.spaces(skeleton, members) {
            if most == nothing.len() {
                break;
            }
            let found = scenes.complete(skeleton, space, nothing.clone());
            if count(&found) > most {
                (most, best) = (count(&found), (Some(space), found));
            }
        }
        best
    }
}

fn count(found: &Found) -> usize {
    found.iter().flatten().count()
}

/// Entities whose children, or whose animator, have changed since the last frame.
#[derive(Resource, Default)]
pub(crate) struct Rearranged(EntityHashSet);

pub(crate) fn note_change<E: EntityEvent>(
    change: On<E, (ChildOf, Animator)>,
    entities: Query<(Option<&ChildOf>, Has<Animator>), Allow<Disabled>>,
    mut rearranged: ResMut<Rearranged>,
) {
    let entity = change.event().event_target();
    let Ok((child_of, is_animator)) = entities.get(entity) else { return };
    rearranged.0.extend(child_of.map(ChildOf::parent).into_iter().chain(is_animator.then_some(entity)));
}

pub(crate) fn bind(
    mut commands: Commands,
    mut rearranged: ResMut<Rearranged>,
    scenes: Scenes,
    parents: Query<&ChildOf, Allow<Disabled>>,
    skins: Query<(), (With<SkinnedMesh>, Allow<Disabled>)>,
    mut animators: Query<(&Animator, &mut JointEntities), Allow<Disabled>>,
    driven: Query<(&DrivenJoint, Option<&DrivenMorphs>), Allow<Disabled>>,
) {
    let owner = |entity| [entity].into_iter().chain(parents.iter_ancestors(entity)).find(|&it| animators.contains(it));
    let mut owners: Vec<_> = rearranged.0.drain().filter_map(owner).collect();
    owners.sort_unstable_by_key(|owner| owner.index());
    owners.dedup();

    let (mut joints, mut morphs) = (Vec::new(), Vec::new());
    for owner in owners {
        let Ok((animator, mut bound)) = animators.get_mut(owner) else { continue };
        let (layout, members) = (&animator.layout, scenes.members(owner));
        let skeleton = &layout.skeleton;
        let (space, found) = bound.search(&scenes, &members, skeleton);

        // A scene that matched and has since lost joints was changed on purpose.
        let is_new_scene = space.is_some() && (space != bound.space || !bound.is_for(skeleton));
        let is_foreign = space.is_none() && members.iter().any(|&member| skins.contains(member));
        if (is_new_scene || is_foreign)
            && let Some(first) = skeleton.joints().find(|joint| found[joint.index()].is_none())
        {
            let (total, first) = (found.len(), entity_name(skeleton, first).into());
            report(&mut commands, owner, AnimErrorCause::MissingJoints { count: total - count(&found), total, first });
        }

        let is_same_layout = bound.layout.as_ref().is_some_and(|old| Arc::ptr_eq(old, layout));
        if is_same_layout && (space, &found) == (bound.space, &bound.found) {
            continue;
        }
        // The game may have removed the `JointEntities` that knew the earlier joints.
        let unrecorded = if bound.layout.is_none() { &members[..] } else { &[] };
        for &entity in bound.found.iter().flatten().chain(unrecorded) {
            if driven.get(entity).is_ok_and(|(joint, _)| joint.animator == owner) {
                commands.entity(entity).try_remove::<(DrivenJoint, DrivenMorphs)>();
            }
        }
        // What an earlier animator moved is still not at rest.
        joints.extend(skeleton.joints().filter_map(|joint| {
            let entity = found[joint.index()]?;
            let has_moved = driven.get(entity).is_ok_and(|(old, _)| old.has_moved);
            Some((entity, DrivenJoint { animator: owner, joint, has_moved }))
        }));
        morphs.extend(layout.morphs.iter().filter_map(|(node, curves)| {
            let entity = found[node.index()]?;
            let has_moved = driven.get(entity).is_ok_and(|(_, old)| old.is_some_and(|old| old.has_moved));
            Some((entity, DrivenMorphs { animator: owner, curves: curves.clone(), has_moved }))
        }));
        *bound = JointEntities { layout: Some(layout.clone()), space, found };
    }
    // These follow every removal, since an entity may have gone from one animator to another.
    if !joints.is_empty() {
        commands.try_insert_batch(joints);
        commands.try_insert_batch(morphs);
    }
}
