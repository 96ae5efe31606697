//! A character's parameters, states and time.

use std::ffi::c_char;

use anim_graph::{StateMachineController, Trigger, Value};

use crate::crowd::{AnimCharacter, AnimCrowd, Stage, call_on};
use crate::events::owed;
use crate::status::AnimStatus;

#[inline]
unsafe fn set(crowd: AnimCrowd, character: AnimCharacter, name: *const c_char, value: Value) -> AnimStatus {
    call_on(crowd, |Stage { cast, .. }| Ok(cast.get_mut(character)?.1.set_named(text!(name), value)?))
}

/// Sets one of the graph file's `Float` parameters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_character_set_float(
    crowd: AnimCrowd,
    character: AnimCharacter,
    name: *const c_char,
    value: f32,
) -> AnimStatus {
    unsafe { set(crowd, character, name, value.into()) }
}

/// Sets a `Bool` parameter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_character_set_bool(
    crowd: AnimCrowd,
    character: AnimCharacter,
    name: *const c_char,
    value: bool,
) -> AnimStatus {
    unsafe { set(crowd, character, name, value.into()) }
}

/// Sets an `Integer` parameter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_character_set_integer(
    crowd: AnimCrowd,
    character: AnimCharacter,
    name: *const c_char,
    value: i32,
) -> AnimStatus {
    unsafe { set(crowd, character, name, value.into()) }
}

/// Sets a `Trigger` parameter, which stays set until a transition uses it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_character_fire(
    crowd: AnimCrowd,
    character: AnimCharacter,
    name: *const c_char,
) -> AnimStatus {
    unsafe { set(crowd, character, name, Trigger::Set.into()) }
}

/// The state that the `StateMachine` node with this name is in, or is on its way into.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_character_state(
    crowd: AnimCrowd,
    character: AnimCharacter,
    node: *const c_char,
    state: *mut *const c_char,
) -> AnimStatus {
    call_on(crowd, |Stage { cast, labels, .. }| {
        let (_, graph) = cast.get(character)?;
        output!(state).give(labels.of(graph[graph.find::<StateMachineController>(text!(node))?].state()))
    })
}

/// Slows, speeds up or, at 0, freezes a whole character.
#[unsafe(no_mangle)]
pub extern "C" fn anim_character_set_time_scale(crowd: AnimCrowd, character: AnimCharacter, scale: f32) -> AnimStatus {
    call_on(crowd, |Stage { cast, .. }| Ok(cast.get_mut(character)?.1.set_time_scale(scale)?))
}

/// Moves one character's time on, such as to put a new one out of step with the others. Its events are dropped, but for
/// those that a game waits for: ranges that it enters or leaves, and requests that end. They open the next step's events.
#[unsafe(no_mangle)]
pub extern "C" fn anim_character_skip(crowd: AnimCrowd, character: AnimCharacter, seconds: f64) -> AnimStatus {
    call_on(crowd, |Stage { cast, .. }| {
        let (_, character) = cast.get_mut(character)?;
        let owed = owed(character.id(), character.advance(seconds)?);
        cast.owed.extend(owed);
        Ok(())
    })
}
