use anim_graph::{Evaluator, JointMatrix};
use bevy_ecs::prelude::*;
use bevy_math::Affine3A;
use bevy_transform::components::Transform;
use bevy_utils::Parallel;

use crate::messages::report;
use crate::{AnimErrorCause, Animator, JointEntities, convert, parallel};

const LEAST_BATCH: usize = 64;

/// An animator's last pose, from which each of its joints' entities takes its own part.
#[derive(Component, Default)]
pub(crate) struct Posed {
    /// By `Joint::index`.
    pub(crate) locals: Vec<Transform>,
    pub(crate) curves: Vec<f32>,
    pub(crate) state: State,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum State {
    #[default]
    Stale,
    /// The pose is of the skeleton that the entities are bound to.
    Current,
    /// The error has been reported.
    Failed,
}

pub(crate) fn evaluate(
    commands: ParallelCommands,
    characters: Query<(Entity, &mut Animator, Ref<JointEntities>, &mut Posed)>,
    hierarchy: Query<(&Transform, Option<&ChildOf>)>,
    evaluators: Local<Parallel<Evaluator>>,
) {
    let init = || evaluators.borrow_local_mut();
    parallel::for_each(characters, LEAST_BATCH, init, |evaluator, (entity, mut animator, joints, posed)| {
        // A query of the game's own cleans the graph, so that alone does not tell.
        let is_edited = animator.is_changed() || joints.is_changed();
        let (animator, posed) = (animator.bypass_change_detection(), posed.into_inner());
        let world = world_matrix(&hierarchy, joints.space.unwrap_or(entity));
        if is_edited || world != animator.world() {
            animator.set_world(world);
        }

        let Some(bound) = joints.layout.as_ref().filter(|_| is_edited || animator.graph().is_dirty()) else { return };
        let evaluated =
            evaluator.pose(animator.graph(), animator.output()).map_err(AnimErrorCause::from).and_then(|pose| {
                let is_own = pose.skeleton_id() == animator.layout.skeleton.id();
                is_own.then_some(pose).ok_or(AnimErrorCause::ForeignSkeleton)
            });
        posed.state = match evaluated {
            Ok(pose) if pose.skeleton_id() == bound.skeleton.id() => {
                posed.locals.clear();
                posed.locals.extend(bound.skeleton.joints().map(|joint| convert::transform(pose.local(joint))));
                pose.curves().clone_into(&mut posed.curves);
                State::Current
            }
            // It was inserted after this frame's binding.
            Ok(_) => State::Stale,
            Err(error) => {
                if posed.state != State::Failed {
                    commands.command_scope(|mut commands| report(&mut commands, entity, error));
                }
                State::Failed
            }
        };
        animator.graph_mut().mark_clean();
    });
}

/// `GlobalTransform` is a frame behind, and lacks this frame's root motion.
fn world_matrix(hierarchy: &Query<(&Transform, Option<&ChildOf>)>, entity: Entity) -> JointMatrix {
    let (mut world, mut next) = (Affine3A::IDENTITY, Some(entity));
    while let Some((local, child_of)) = next.and_then(|entity| hierarchy.get(entity).ok()) {
        // A scene's root usually does nothing.
        if *local != Transform::IDENTITY {
            world = local.compute_affine() * world;
        }
        next = child_of.map(ChildOf::parent);
    }
    convert::joint_matrix(world)
}
