use anim_graph::{IntoTicks, Motion, Ticks};
use bevy_ecs::prelude::*;
use bevy_time::Time;
use bevy_transform::components::Transform;
use bevy_utils::Parallel;

use crate::root_motion::{for_parent, moved};
use crate::{AnimEvent, Animator, JointEntities, ManualRootMotion, convert, parallel};

const LEAST_BATCH: usize = 256;

type Character<'a> = (Entity, &'a mut Animator, &'a JointEntities, &'a mut Transform, Option<&'a mut ManualRootMotion>);

pub(crate) fn advance(
    mut commands: Commands,
    time: Res<Time>,
    mut characters: Query<Character>,
    between: Query<(&Transform, &ChildOf), Without<Animator>>,
    mut eventful: Local<Parallel<Vec<Entity>>>,
    mut sorted: Local<Vec<Entity>>,
    mut messages: MessageWriter<AnimEvent>,
) {
    let step = time.delta().into_ticks().unwrap_or(Ticks::MAX);
    let init = || eventful.borrow_local_mut();
    parallel::for_each(characters.reborrow(), LEAST_BATCH, init, |eventful, character| {
        let (entity, mut animator, joints, mut transform, manual) = character;
        // To Bevy's change detection, an animator has changed only if the game has changed it.
        let animator = animator.bypass_change_detection();
        let step = step.scaled(animator.time_scale());
        if animator.advance(step).is_ok_and(|events| !events.is_empty()) {
            eventful.push(entity);
        }

        let motion = animator.graph().root_motion();
        if motion == Motion::NONE {
            return;
        }
        // The scene may be turned or scaled beneath the entity that moves.
        let (mut motion, mut space) = (convert::motion(motion), joints.space.unwrap_or(entity));
        while let Ok((local, child_of)) = between.get(space) {
            (motion, space) = (for_parent(local, &motion), child_of.parent());
        }
        match manual {
            Some(mut manual) => manual.0 = moved(&manual.0, &motion),
            None => *transform = moved(&transform, &motion),
        }
    });

    // The order must not depend on which thread took which character.
    eventful.drain_into(&mut sorted);
    sorted.sort_unstable_by_key(|entity| entity.index());
    for (entity, animator, ..) in characters.iter_many(sorted.drain(..)) {
        for event in animator.graph().events() {
            let event = AnimEvent { entity, event: event.clone() };
            messages.write(event.clone());
            commands.trigger(event);
        }
    }
}
