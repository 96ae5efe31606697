//! Where a character is in the world, how it moves there, and what its IK reaches for.

use std::ffi::c_char;

use anim_graph::glam::Vec3;
use anim_graph::*;

use crate::crowd::{AnimCharacter, AnimCrowd, Member, Stage, call_on};
use crate::status::{AnimStatus, Result};
use crate::values::{AnimMatrix, AnimTransform, AnimVec3};

fn place(member: &mut Member, graph: &mut Graph, world: JointMatrix) -> Result {
    world.inverse().ok_or(GraphError::FlatWorld)?;
    graph.set_world(world);
    member.world = world;
    Ok(())
}

unsafe fn aim(crowd: AnimCrowd, character: AnimCharacter, node: *const c_char, target: Option<Target>) -> AnimStatus {
    call_on(crowd, |Stage { cast, .. }| {
        let (node, (_, graph)) = (text!(node), cast.get_mut(character)?);
        let handle = graph.find_any(node)?;
        if let Ok(limb) = graph.downcast::<TwoBoneController>(handle) {
            Ok(graph[limb].set_target(target)?)
        } else if let Ok(gaze) = graph.downcast::<LookAtController>(handle) {
            Ok(graph[gaze].set_target(target)?)
        } else if let Ok(chain) = graph.downcast::<ChainController>(handle) {
            Ok(graph[chain].set_target(target)?)
        } else {
            Err(AnimStatus::BadArgument.because(format_args!("node `{node}` takes no target")))
        }
    })
}

unsafe fn stand(
    crowd: AnimCrowd,
    character: AnimCharacter,
    node: *const c_char,
    foot: usize,
    ground: Option<Ground>,
) -> AnimStatus {
    call_on(crowd, |Stage { cast, .. }| {
        let (_, graph) = cast.get_mut(character)?;
        let feet = graph.find::<FeetController>(text!(node))?;
        Ok(graph[feet].set_ground(foot, ground)?)
    })
}

/// Places a character, for rays, IK and results in world space. Its palette stays in model space.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_character_set_world(
    crowd: AnimCrowd,
    character: AnimCharacter,
    world: *const AnimMatrix,
) -> AnimStatus {
    call_on(crowd, |Stage { cast, .. }| {
        let (member, graph) = cast.get_mut(character)?;
        place(member, graph, JointMatrix(input!(world).rows))
    })
}

/// Where a character is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_character_world(
    crowd: AnimCrowd,
    character: AnimCharacter,
    world: *mut AnimMatrix,
) -> AnimStatus {
    call_on(crowd, |Stage { cast, .. }| output!(world).give(cast.member(character)?.world.into()))
}

/// How a character moved in the last step, in its own space as it stood before. Its scale is 1. A graph file's
/// `root_motion` says which clips count; without that, there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_character_root_motion(
    crowd: AnimCrowd,
    character: AnimCharacter,
    motion: *mut AnimTransform,
) -> AnimStatus {
    call_on(crowd, |Stage { cast, .. }| {
        let moved = cast.get(character)?.1.root_motion();
        let moved = Transform { translation: moved.translation(), rotation: moved.rotation(), scale: Vec3::ONE };
        output!(motion).give(moved.into())
    })
}

/// Moves a character's world matrix by the last step's root motion, for a game with no physics to ask first.
#[unsafe(no_mangle)]
pub extern "C" fn anim_character_follow_root_motion(crowd: AnimCrowd, character: AnimCharacter) -> AnimStatus {
    call_on(crowd, |Stage { cast, .. }| {
        let (member, graph) = cast.get_mut(character)?;
        let world = member.world * graph.root_motion().to_matrix();
        place(member, graph, world)
    })
}

/// Gives the `TwoBone`, `LookAt` or `Chain` node with this name a point in the world to reach for or look at.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_character_set_target(
    crowd: AnimCrowd,
    character: AnimCharacter,
    node: *const c_char,
    point: AnimVec3,
) -> AnimStatus {
    unsafe { aim(crowd, character, node, Some(Target::world(point.into()))) }
}

/// Takes a node's target away, so that it leaves the pose alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_character_clear_target(
    crowd: AnimCrowd,
    character: AnimCharacter,
    node: *const c_char,
) -> AnimStatus {
    unsafe { aim(crowd, character, node, None) }
}

/// Tells the `Feet` node with this name of the plane beneath one foot, in the world. Feet are in the order of its legs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_character_set_ground(
    crowd: AnimCrowd,
    character: AnimCharacter,
    node: *const c_char,
    foot: usize,
    point: AnimVec3,
    normal: AnimVec3,
) -> AnimStatus {
    unsafe { stand(crowd, character, node, foot, Some(Ground { point: point.into(), normal: normal.into() })) }
}

/// Says that a foot has nothing beneath it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_character_clear_ground(
    crowd: AnimCrowd,
    character: AnimCharacter,
    node: *const c_char,
    foot: usize,
) -> AnimStatus {
    unsafe { stand(crowd, character, node, foot, None) }
}
