//! Poses the figure. Every angle and place is given as if for the left side.

use glam::{Quat, Vec3};
use libm::{acosf, atan2f, sincosf};

use super::skeleton::{Bone, HEEL, Side};
use crate::{Compose, Keyable, Pose, Skeleton, Transform};

/// Tips the top forwards, and so swings a hanging limb back.
pub(super) fn pitch(angle: f32) -> Quat {
    about(Vec3::X, angle)
}

/// Turns the front to the left.
pub(super) fn yaw(angle: f32) -> Quat {
    about(Vec3::Y, angle)
}

/// Tips the top to the right, and so swings a hanging limb out to the left.
pub(super) fn roll(angle: f32) -> Quat {
    about(Vec3::Z, angle)
}

fn about(axis: Vec3, angle: f32) -> Quat {
    let (sin, cos) = sincosf(angle / 2.0);
    Quat::from_vec4((axis * sin).extend(cos))
}

fn rotate(rotation: Quat, vector: Vec3) -> Vec3 {
    Transform { rotation, ..Transform::IDENTITY }.to_matrix().transform_vector(vector)
}

/// The shortest turn from one direction to another.
fn arc(from: Vec3, to: Vec3) -> Quat {
    about(from.cross(to).normalize(), atan2f(from.cross(to).length(), from.dot(to)))
}

/// Where a foot is, in model space.
pub(super) struct Footing {
    /// How far it is from its place at rest, before it tilts.
    pub(super) offset: Vec3,
    /// Above zero the heel rises about the ball of the foot; below zero the toes rise about the heel.
    pub(super) tilt: f32,
    /// How far the toes and the knee point outwards.
    pub(super) splay: f32,
}

pub(super) struct Posture<'a> {
    skeleton: &'a Skeleton,
    pub(super) pose: Pose,
}

impl<'a> Posture<'a> {
    pub(super) fn at_rest(skeleton: &'a Skeleton) -> Self {
        Self { skeleton, pose: skeleton.rest().clone() }
    }

    /// Sets a local rotation, mirrored on the right side.
    pub(super) fn turn(&mut self, bone: Bone, side: Side, rotation: Quat) {
        let joint = bone.joint(side, self.skeleton);
        self.pose.set_local(joint, Transform { rotation: mirror(side, rotation), ..self.pose.local(joint) });
    }

    /// Moves the hips from rest, and gives the hips, chest and head their model-space rotations.
    ///
    /// The spine takes up most of the twist, so another clip laid over the chest does not swing with the hips.
    pub(super) fn carry(&mut self, offset: Vec3, hips: Quat, chest: Quat, head: Quat) {
        let local = Transform { translation: Bone::Hips.position() + offset, rotation: hips, scale: Vec3::ONE };
        self.pose.set_local(Bone::Hips.joint(Side::Left, self.skeleton), local);
        let (spine, neck) = (hips.interpolate(chest, 0.6), chest.interpolate(head, 0.5));
        for (bone, parent, own) in [
            (Bone::Spine, hips, spine),
            (Bone::Chest, spine, chest),
            (Bone::Neck, chest, neck),
            (Bone::Head, neck, head),
        ] {
            self.turn(bone, Side::Left, parent.conjugate().after(own));
        }
    }

    /// Swings a hanging arm forwards and bends its elbow.
    pub(super) fn swing_arm(&mut self, side: Side, swing: f32, elbow: f32) {
        self.turn(Bone::Shoulder, side, yaw(-0.12 * swing));
        self.turn(Bone::UpperArm, side, pitch(-swing).after(roll(0.04 + 0.06 * elbow)).after(yaw(-0.25 * elbow)));
        self.turn(Bone::Forearm, side, pitch(-elbow));
        self.turn(Bone::Hand, side, roll(-0.1));
    }

    /// Turns the chest alone, so that a mask from there up carries all of the turn, and turns the head back to `head`.
    pub(super) fn twist_chest(&mut self, chest: Quat, head: Quat) {
        let half_back = Quat::IDENTITY.interpolate(chest.conjugate().after(head), 0.5);
        for (bone, rotation) in [(Bone::Chest, chest), (Bone::Neck, half_back), (Bone::Head, half_back)] {
            self.turn(bone, Side::Left, rotation);
        }
    }

    /// Solves an arm from the chest, with the elbow down and out. `wrist` is not mirrored, and is in model space as if
    /// all below the chest were at rest.
    pub(super) fn place_hand(&mut self, side: Side, wrist: Vec3) {
        let chest = self.pose.local(Bone::Chest.joint(side, self.skeleton)).rotation;
        let wrist = Bone::Chest.position() + side.mirror(rotate(chest.conjugate(), wrist - Bone::Chest.position()));
        let [shoulder, elbow, hand] = [Bone::UpperArm, Bone::Forearm, Bone::Hand].map(Bone::position);
        let (upper, lower, reach) = (elbow - shoulder, hand - elbow, wrist - shoulder);
        let along = reach * (0.5 + 0.5 * (upper.length_squared() - lower.length_squared()) / reach.length_squared());
        let aside = (upper.length_squared() - along.length_squared()).max(0.0).sqrt();
        let bent = along + Vec3::new(0.5, -1.0, 0.0).reject_from(reach).normalize() * aside;
        let raised = arc(upper, bent);
        self.turn(Bone::UpperArm, side, raised);
        self.turn(Bone::Forearm, side, arc(lower, rotate(raised.conjugate(), reach - bent)));
    }

    /// Solves a leg from the hips, which must be in place, to `footing`.
    pub(super) fn place_foot(&mut self, side: Side, Footing { offset, tilt, splay }: Footing) {
        let hips = self.pose.local(Bone::Hips.joint(side, self.skeleton));
        let (pelvis, hips) = (side.mirror(hips.translation), mirror(side, hips.rotation));
        let hip = pelvis + rotate(hips, Bone::Thigh.position() - Bone::Hips.position());
        let pivot = if tilt > 0.0 { Bone::Toe.position() } else { HEEL };
        let ankle = offset + pivot + rotate(pitch(tilt), Bone::Foot.position() - pivot);

        // The thigh and the shin are equally long, so each leaves the line from hip to ankle by the same angle.
        let reach = rotate(yaw(-splay), ankle - hip);
        let bend = acosf((reach.length() / Bone::Thigh.position().distance(Bone::Foot.position())).min(1.0));
        let line = roll(atan2f(reach.x, -reach.y)).after(pitch(atan2f(-reach.z, reach.truncate().length())));
        let (thigh, knee) = (yaw(splay).after(line).after(pitch(-bend)), pitch(2.0 * bend));
        self.turn(Bone::Thigh, side, hips.conjugate().after(thigh));
        self.turn(Bone::Shin, side, knee);
        self.turn(Bone::Foot, side, thigh.after(knee).conjugate().after(yaw(splay)).after(pitch(tilt)));
        // The toes lie flat on the ground, and straighten as they leave it.
        self.turn(Bone::Toe, side, pitch(-tilt.max(0.0) * (1.0 - offset.y / 0.12).max(0.0)));
    }
}

fn mirror(side: Side, rotation: Quat) -> Quat {
    let [x, y, z, w] = rotation.to_array();
    if side == Side::Left { rotation } else { Quat::from_xyzw(x, -y, -z, w) }
}
