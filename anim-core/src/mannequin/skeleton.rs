//! The joints. None is rotated at rest, so each has the model's axes: X to the left, Y up and Z forwards.

use std::sync::Arc;

use glam::{Vec3, vec3};

use crate::{Joint, RawCurve, RawJoint, Skeleton, Transform};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Left,
    Right,
}

impl Side {
    pub(super) const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// Takes a point from the left side to this one.
    pub(super) fn mirror(self, point: Vec3) -> Vec3 {
        if self == Self::Left { point } else { point.with_x(-point.x) }
    }
}

/// A joint on the centre line, which is the same on either side, or a pair of joints.
#[derive(Clone, Copy)]
pub(super) enum Bone {
    Root,
    Hips,
    Spine,
    Chest,
    Neck,
    Head,
    Shoulder,
    UpperArm,
    Forearm,
    Hand,
    Thigh,
    Shin,
    Foot,
    Toe,
}

/// The name, parent and model-space position of each [`Bone`], in its order.
const BONES: [(&str, Option<Bone>, Vec3); 14] = [
    ("root", None, Vec3::ZERO),
    ("hips", Some(Bone::Root), vec3(0.0, 0.96, 0.0)),
    ("spine", Some(Bone::Hips), vec3(0.0, 1.07, 0.0)),
    ("chest", Some(Bone::Spine), vec3(0.0, 1.23, 0.0)),
    ("neck", Some(Bone::Chest), vec3(0.0, 1.47, 0.0)),
    ("head", Some(Bone::Neck), vec3(0.0, 1.55, 0.0)),
    ("shoulder", Some(Bone::Chest), vec3(0.04, 1.41, 0.0)),
    ("upper_arm", Some(Bone::Shoulder), vec3(0.19, 1.39, 0.0)),
    ("forearm", Some(Bone::UpperArm), vec3(0.23, 1.12, 0.0)),
    ("hand", Some(Bone::Forearm), vec3(0.25, 0.88, 0.0)),
    ("thigh", Some(Bone::Hips), vec3(0.09, 0.92, 0.0)),
    ("shin", Some(Bone::Thigh), vec3(0.09, 0.5, 0.0)),
    ("foot", Some(Bone::Shin), vec3(0.09, 0.08, 0.0)),
    // On the sole, so that the heel can rise about it without driving the shoe into the ground.
    ("toe", Some(Bone::Foot), vec3(0.09, 0.0, 0.13)),
];

/// The back edge of the left sole.
pub(super) const HEEL: Vec3 = vec3(0.09, 0.0, -0.07);

impl Bone {
    /// Where it is at rest on the left side, in model space.
    pub(super) const fn position(self) -> Vec3 {
        BONES[self as usize].2
    }

    pub(super) fn joint(self, side: Side, skeleton: &Skeleton) -> Joint {
        skeleton.joint_from_source(source(self as usize, side)).expect("every bone is in the skeleton")
    }
}

const FIRST_PAIR: usize = Bone::Shoulder as usize;

/// Numbers the centre line, then the left side, then the right.
fn source(bone: usize, side: Side) -> u32 {
    (if bone >= FIRST_PAIR && side == Side::Right { bone + BONES.len() - FIRST_PAIR } else { bone }) as u32
}

pub(super) fn skeleton() -> Arc<Skeleton> {
    let joint = |bone: usize, side: Side, suffix: &str| {
        let (name, parent, position) = BONES[bone];
        RawJoint {
            name: format!("{name}{suffix}"),
            source: source(bone, side),
            parent: parent.map(|parent| source(parent as usize, side)),
            rest: Transform::from_translation(side.mirror(position - parent.map_or(Vec3::ZERO, Bone::position))),
        }
    };
    let center = (0..FIRST_PAIR).map(|bone| joint(bone, Side::Left, ""));
    let pairs = (FIRST_PAIR..BONES.len()).map(|bone| [joint(bone, Side::Left, ".L"), joint(bone, Side::Right, ".R")]);
    let joints: Vec<_> = center.chain(pairs.flatten()).collect();
    Skeleton::new(&joints, &[RawCurve { name: "breath".into(), rest: 0.0 }]).expect("the bones form a tree")
}
