//! A BVH joint has no rotation or scale at rest. So its offset is the bone as it lies in model space, and its rotation
//! is how far it has turned from there. That keeps every joint's position, and gives other programs a true rest pose.

use anim_core::internal::sample_joints;
use anim_core::{RawClip, Skeleton, Ticks, Transform};
use glam::{DAffine3, DMat3, DQuat, DVec3, Quat, Vec3};

/// A position within this share of the skeleton's longest bone is its offset, but for rounding.
const NOISE: f32 = 1e-6;

/// One joint, in BVH's terms.
pub(super) struct Bone {
    pub(super) offset: Vec3,
    /// One for each frame, or none if the joint stays at its offset.
    pub(super) positions: Vec<Vec3>,
    pub(super) rotations: Vec<Quat>,
}

/// A joint in model space.
#[derive(Clone, Copy)]
struct Placed {
    axes: DMat3,
    rotation: DQuat,
    /// From its parent.
    bone: DVec3,
}

/// A bone for each joint, by its index.
pub(super) fn sample(skeleton: &Skeleton, clip: &RawClip, times: impl Iterator<Item = Ticks>) -> Vec<Bone> {
    let mut locals: Vec<_> = skeleton.joints().map(|joint| skeleton.rest().local(joint)).collect();
    let rest = place(skeleton, &locals);
    let unkeyed = |rest: &Placed| Bone { offset: rest.bone.as_vec3(), positions: Vec::new(), rotations: Vec::new() };
    let mut bones: Vec<_> = rest.iter().map(unkeyed).collect();
    let noise = NOISE * bones.iter().map(|bone| bone.offset.length()).fold(0.0, f32::max);
    for time in times {
        sample_joints(clip, time, &mut locals);
        let placed = place(skeleton, &locals);
        let turn = |index: usize| placed[index].rotation * rest[index].rotation.conjugate();
        for (joint, bone) in skeleton.joints().zip(&mut bones) {
            let to_parent = skeleton.parent(joint).map_or(DQuat::IDENTITY, |parent| turn(parent.index()).conjugate());
            let position = (to_parent * placed[joint.index()].bone).as_vec3();
            if !bone.positions.is_empty() || !position.abs_diff_eq(bone.offset, noise) {
                bone.positions.resize(bone.rotations.len(), bone.offset);
                bone.positions.push(position);
            }
            bone.rotations.push((to_parent * turn(joint.index())).as_quat());
        }
    }
    bones
}

fn place(skeleton: &Skeleton, locals: &[Transform]) -> Vec<Placed> {
    const ORIGIN: Placed = Placed { axes: DMat3::IDENTITY, rotation: DQuat::IDENTITY, bone: DVec3::ZERO };
    let mut placed: Vec<Placed> = Vec::with_capacity(locals.len());
    for (joint, local) in skeleton.joints().zip(locals) {
        let parent = skeleton.parent(joint).map_or(ORIGIN, |parent| placed[parent.index()]);
        let turn = local.rotation.as_dquat().normalize();
        let axes = parent.axes * DMat3::from_quat(turn) * DMat3::from_diagonal(local.scale.as_dvec3());
        // Multiplying rotations alone goes wrong under a mirror, but is all there is for a joint scaled to nothing.
        let rotation = if axes.determinant().is_normal() {
            DAffine3::from_mat3(axes).to_scale_rotation_translation().1.normalize()
        } else {
            parent.rotation * turn
        };
        placed.push(Placed { axes, rotation, bone: parent.axes * local.translation.as_dvec3() });
    }
    placed
}
