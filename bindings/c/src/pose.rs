//! Questions about one character's pose. Each evaluates it afresh.

use anim_graph::{Bounds, JointMatrix};

use crate::crowd::{AnimCharacter, AnimCrowd, Scratch, Stage, call_on};
use crate::memory::fill;
use crate::status::{AnimStatus, nth};
use crate::values::{AnimBounds, AnimMatrix, AnimTransform};

/// Writes a matrix for each of the listed joints, in the world, for weapons and hit boxes. For a character that has
/// never been placed, that is model space.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_character_joints(
    crowd: AnimCrowd,
    character: AnimCharacter,
    joints: *const u32,
    joint_count: usize,
    matrices: *mut AnimMatrix,
    capacity: usize,
    count: *mut usize,
) -> AnimStatus {
    call_on(crowd, |Stage { cast, scratch: Scratch { evaluator, joints: wanted, matrices: found, .. }, .. }| {
        let (member, graph) = cast.get(character)?;
        wanted.clear();
        for &joint in input!(joints, joint_count) {
            wanted.push(nth(member.blueprint.loaded.model.skeleton().joints(), joint as usize, "joint")?);
        }
        let room = buffer!(matrices, capacity, count).reserve(joint_count)?;
        found.resize(joint_count, JointMatrix::IDENTITY);
        evaluator.joints_model(graph, member.blueprint.output, wanted, found)?;
        fill(room, found.iter().map(|&matrix| (member.world * matrix).into()));
        Ok(())
    })
}

/// Every joint's transform relative to its parent, for an engine that keeps its own hierarchy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_character_pose(
    crowd: AnimCrowd,
    character: AnimCharacter,
    transforms: *mut AnimTransform,
    capacity: usize,
    count: *mut usize,
) -> AnimStatus {
    call_on(crowd, |Stage { cast, scratch, .. }| {
        let (member, graph) = cast.get(character)?;
        let pose = scratch.evaluator.pose(graph, member.blueprint.output)?;
        let joints = member.blueprint.loaded.model.skeleton().joints();
        buffer!(transforms, capacity, count).fill(joints.map(|joint| pose.local(joint).into()))
    })
}

/// A character's morph weights and other curves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_character_curves(
    crowd: AnimCrowd,
    character: AnimCharacter,
    curves: *mut f32,
    capacity: usize,
    count: *mut usize,
) -> AnimStatus {
    call_on(crowd, |Stage { cast, scratch, .. }| {
        let (member, graph) = cast.get(character)?;
        let pose = scratch.evaluator.pose(graph, member.blueprint.output)?;
        buffer!(curves, capacity, count).fill(pose.curves().iter().copied())
    })
}

/// A loose box in the world that contains a character's vertices or, if it has none, its joints. Use it to decide
/// whether the character is in view: for most graphs, it needs no pose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_character_bounds(
    crowd: AnimCrowd,
    character: AnimCharacter,
    bounds: *mut AnimBounds,
) -> AnimStatus {
    call_on(crowd, |Stage { cast, scratch: Scratch { evaluator, .. }, .. }| {
        let (member, graph) = cast.get(character)?;
        let (output, mut all) = (member.blueprint.output, Bounds::EMPTY);
        for skin in graph.skins().filter(|skin| skin.has_bounds()) {
            all = all.union(evaluator.skin_bounds(graph, output, skin)?);
        }
        if all.is_empty() {
            all = evaluator.joint_bounds(graph, output)?;
        }
        output!(bounds).give(all.transformed(&member.world).into())
    })
}
