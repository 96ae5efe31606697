//! Each entity takes its own part of its animator's pose, so the writes run through Bevy's tables in order.

use std::ops::Range;

use anim_graph::Joint;
use bevy_ecs::prelude::*;
use bevy_mesh::morph::MorphWeights;
use bevy_transform::components::Transform;

use crate::animator::Layout;
use crate::evaluate::{Posed, State};
use crate::{Animator, JointEntities, convert, parallel};

const LEAST_BATCH: usize = 2048;
/// How far blending rest with rest may stray from it.
const REST_NOISE: f32 = 1e-6;

/// On a joint's entity: leaves its `Transform` and `MorphWeights` to the game, as for a limb of a ragdoll.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Undriven;

#[derive(Component)]
pub(crate) struct DrivenJoint {
    pub(crate) animator: Entity,
    pub(crate) joint: Joint,
    /// Until the graph first moves it from rest, it is the game's, as is a node that `bevy_animation` has no keys for.
    pub(crate) has_moved: bool,
}

#[derive(Component)]
pub(crate) struct DrivenMorphs {
    pub(crate) animator: Entity,
    pub(crate) curves: Range<usize>,
    pub(crate) has_moved: bool,
}

type Poses<'w, 's, 'a> = Query<'w, 's, (&'a Posed, &'a JointEntities), With<Animator>>;

fn pose_of<'a>(poses: &'a Poses, animator: Entity) -> Option<(&'a Posed, &'a Layout)> {
    let (posed, joints) = poses.get(animator).ok().filter(|(posed, _)| posed.state == State::Current)?;
    Some((posed, joints.layout.as_deref()?))
}

pub(crate) fn write_joints(poses: Poses, joints: Query<(&mut DrivenJoint, &mut Transform), Without<Undriven>>) {
    // A character's joints mostly lie side by side, so one look-up serves many.
    let init = || (Entity::PLACEHOLDER, None);
    parallel::for_each(joints, LEAST_BATCH, init, |last, (mut driven, mut transform)| {
        if last.0 != driven.animator {
            *last = (driven.animator, pose_of(&poses, driven.animator));
        }
        let Some((posed, layout)) = last.1 else { return };
        let local = &posed.locals[driven.joint.index()];
        if !driven.has_moved {
            let rest = &layout.rest[driven.joint.index()];
            if local == rest || convert::is_near(local, rest, REST_NOISE) {
                return;
            }
            driven.has_moved = true;
        }
        // Propagation skips what has not changed.
        if *transform != *local {
            *transform = *local;
        }
    });
}

pub(crate) fn write_morphs(poses: Poses, morphs: Query<(&mut DrivenMorphs, &mut MorphWeights), Without<Undriven>>) {
    let init = || ();
    parallel::for_each(morphs, LEAST_BATCH, init, |(), (mut driven, mut weights)| {
        let Some((posed, layout)) = pose_of(&poses, driven.animator) else { return };
        let values = &posed.curves[driven.curves.clone()];
        if !driven.has_moved {
            let rest = &layout.skeleton.rest().curves()[driven.curves.clone()];
            if values.iter().zip(rest).all(|(value, rest)| (value - rest).abs() <= REST_NOISE) {
                return;
            }
            driven.has_moved = true;
        }
        if weights.weights().iter().zip(values).any(|(weight, value)| weight != value) {
            weights.weights_mut().iter_mut().zip(values).for_each(|(weight, value)| *weight = *value);
        }
    });
}
