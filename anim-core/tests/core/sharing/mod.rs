//! Binding, retargeting and seams.

mod binding;
mod feet;
mod maps;
mod retargeting;
mod seams;

use anim_core::glam::{DQuat, Quat, Vec3};
use anim_core::{
    Channel, Clip, Coordinates, JointMap, JointMatrix, RawClip, RawJoint, RawModel, Retargeter, Skeleton, Tolerance,
    Transform, raw_mannequin,
};

use crate::fixtures::{linear, sample, seconds};

/// A joint by its name, its parent's, and its position and rotation in model space.
type Placed = (String, Option<String>, Vec3, Quat);

fn rig(joints: &[Placed]) -> RawModel {
    let joint = |(source, (name, parent, position, rotation)): (u32, &Placed)| {
        let parent = parent.as_ref().map(|parent| joints.iter().position(|joint| joint.0 == *parent).unwrap());
        let (origin, axes) = parent.map_or((Vec3::ZERO, Quat::IDENTITY), |parent| (joints[parent].2, joints[parent].3));
        let translation = rotate(axes.conjugate(), *position - origin);
        let rest = Transform { translation, rotation: axes.conjugate() * *rotation, scale: Vec3::ONE };
        RawJoint { name: name.clone(), source, parent: parent.map(|parent| parent as u32), rest }
    };
    let skeleton = Skeleton::new(&(0..).zip(joints).map(joint).collect::<Vec<_>>(), &[]).unwrap();
    RawModel {
        skeleton,
        skins: Vec::new(),
        parts: Vec::new(),
        clips: Vec::new(),
        coordinates: Coordinates::UNKNOWN,
        warnings: Vec::new(),
    }
}

/// Joints that each hang from the one before, with the model's axes.
fn limb(joints: &[(&str, [f32; 3])]) -> Vec<Placed> {
    let parents = [None].into_iter().chain(joints.iter().map(|(name, _)| Some((*name).into())));
    joints.iter().zip(parents).map(|(&(name, at), parent)| (name.into(), parent, at.into(), Quat::IDENTITY)).collect()
}

/// The mannequin's joints, to change.
fn mannequin_joints() -> Vec<Placed> {
    let skeleton = raw_mannequin().skeleton;
    let (places, name) = (skeleton.model_matrices(skeleton.rest()), |joint| skeleton.joint_name(joint).to_owned());
    let placed = |joint| {
        (
            name(joint),
            skeleton.parent(joint).map(name),
            places[anim_core::Joint::index(joint)].translation(),
            Quat::IDENTITY,
        )
    };
    skeleton.joints().map(placed).collect()
}

fn renamed(joints: Vec<Placed>, rename: impl Fn(&str) -> String) -> Vec<Placed> {
    joints
        .into_iter()
        .map(|(name, parent, at, axes)| (rename(&name), parent.as_deref().map(&rename), at, axes))
        .collect()
}

fn with_random_axes(mut joints: Vec<Placed>) -> Vec<Placed> {
    let mut random = fastrand::Rng::with_seed(3);
    joints
        .iter_mut()
        .for_each(|joint| joint.3 = DQuat::from_array([0; 4].map(|_| random.f64() - 0.5)).normalize().as_quat());
    joints
}

/// The mannequin with only its walk, which goes forwards at the speed of its feet.
fn walker() -> RawModel {
    let mut model = raw_mannequin();
    model.clips.retain(|clip| clip.name == "Walk");
    let travel = linear([(0.0, Vec3::ZERO), (1.0, Vec3::Z * 1.3)]);
    model.clips[0].channels.push(Channel::Translation(model.skeleton.joint("root").unwrap(), travel));
    model
}

fn retargeted(motion: &RawModel, model: &RawModel) -> RawClip {
    let map = JointMap::guess(&motion.skeleton, &model.skeleton);
    Retargeter::new(motion, model, &map).unwrap().retarget(&motion.clips[0]).unwrap()
}

fn rotate(rotation: Quat, vector: Vec3) -> Vec3 {
    (rotation.as_dquat() * vector.as_dvec3()).as_vec3()
}

/// A clip, played exactly.
struct Player(std::sync::Arc<Clip>);

impl Player {
    fn new(model: &RawModel, clip: &RawClip) -> Self {
        Self(Clip::bake(clip, &Tolerance::for_skeleton(&model.skeleton).scaled(0.0)).unwrap())
    }

    fn matrix(&self, joint: &str, time: f64) -> JointMatrix {
        let skeleton = self.0.skeleton();
        skeleton.model_matrices(&sample(&self.0, seconds(time)))[skeleton.joint(joint).unwrap().index()]
    }

    fn at(&self, joint: &str, time: f64) -> Vec3 {
        self.matrix(joint, time).translation()
    }

    fn bone(&self, from: &str, to: &str, time: f64) -> Vec3 {
        self.at(to, time) - self.at(from, time)
    }
}

/// The mannequin's key times in a second.
fn frames() -> impl Iterator<Item = f64> {
    (0..=30).map(|frame| f64::from(frame) / 30.0)
}
