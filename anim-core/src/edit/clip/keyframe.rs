use glam::{Quat, Vec3, Vec4};

use super::{ClipBuilder, Keys};
use crate::clip::{Property, Target};
use crate::edit::{EditError, IntoJoint, check_index};
use crate::{Clip, Curve, IntoTicks, Joint, Kernels, Part, Pose, PoseKind, Skeleton, Ticks, Transform};

/// One time in a [`ClipBuilder`]. Joints are keyed in local space, and a call that fails adds no key.
#[derive(Debug)]
pub struct Keyframe<'a> {
    pub(super) builder: &'a mut ClipBuilder,
    pub(super) time: Ticks,
}

type Key = (Target, Vec4);

fn joint_keys(Joint(index): Joint, local: Transform) -> [Key; 3] {
    let key = |property, value| (Target { property, index }, value);
    [
        key(Property::Translation, local.translation.extend(0.0)),
        key(Property::Rotation, local.rotation.into()),
        key(Property::Scale, local.scale.extend(0.0)),
    ]
}

fn curve_key(Curve(index): Curve, value: f32) -> Key {
    (Target { property: Property::Curve, index }, Vec4::splat(value))
}

impl Keyframe<'_> {
    /// Keys where `joint` is.
    pub fn translation(self, joint: impl IntoJoint, translation: Vec3) -> Result<Self, EditError> {
        self.put_property(joint, Property::Translation, translation.extend(0.0))
    }

    /// Keys how `joint` is turned. It takes the shorter way from each key to the next.
    pub fn rotation(self, joint: impl IntoJoint, rotation: Quat) -> Result<Self, EditError> {
        self.put_property(joint, Property::Rotation, rotation.into())
    }

    /// Keys how `joint` is scaled.
    pub fn scale(self, joint: impl IntoJoint, scale: Vec3) -> Result<Self, EditError> {
        self.put_property(joint, Property::Scale, scale.extend(0.0))
    }

    /// Keys all three.
    pub fn transform(self, joint: impl IntoJoint, local: Transform) -> Result<Self, EditError> {
        let joint = joint.into_joint(&self.builder.skeleton)?;
        self.put(&joint_keys(joint, local))
    }

    /// Keys every curve with this name, such as a morph target that the face and the teeth both have.
    pub fn curve(self, name: &str, value: f32) -> Result<Self, EditError> {
        let keys: Vec<_> = self.builder.skeleton.curves_named(name)?.map(|curve| curve_key(curve, value)).collect();
        self.put(&keys)
    }

    /// Keys the weight of each morph target of `part`.
    pub fn morphs(self, part: &Part, weights: &[f32]) -> Result<Self, EditError> {
        if weights.len() != part.morphs().len() {
            return Err(EditError::MorphWeights { count: weights.len(), targets: part.morphs().len() });
        }
        let count = self.builder.skeleton.curves().len();
        let key =
            |(index, &weight)| check_index("curve", index, count).map(|()| curve_key(Curve(index as u16), weight));
        self.put(&part.morphs().zip(weights).map(key).collect::<Result<Vec<_>, _>>()?)
    }

    /// Keys every joint and curve.
    pub fn pose(self, pose: &Pose) -> Result<Self, EditError> {
        let skeleton = self.builder.skeleton.clone();
        self.pose_of(&skeleton, pose)
    }

    /// Keys the joints and curves that have namesakes in `donor`, as those are in `pose`. Local transforms are copied
    /// as they are, which suits skeletons with the same axes and proportions.
    pub fn pose_of(self, donor: &Skeleton, pose: &Pose) -> Result<Self, EditError> {
        if pose.skeleton_id() != donor.id() {
            return Err(EditError::ForeignPose);
        }
        let own = &self.builder.skeleton;
        let joints = own.joints().zip(own.joint_namesakes_in(donor));
        let joints = joints.filter_map(|(joint, namesake)| Some(joint_keys(joint, pose.local(namesake?))));
        let curves = own.curves().zip(own.curve_namesakes_in(donor));
        let curves = curves.filter_map(|(curve, namesake)| Some(curve_key(curve, pose.curves()[namesake?.index()])));
        let keys: Vec<_> = joints.flatten().chain(curves).collect();
        if keys.is_empty() { Err(EditError::NothingInCommon) } else { self.put(&keys) }
    }

    /// [`pose_of`](Self::pose_of) what `clip`, which may be for another skeleton, shows at `time`.
    pub fn frame_of(self, clip: &Clip, time: impl IntoTicks) -> Result<Self, EditError> {
        if clip.kind() == PoseKind::Additive {
            return Err(EditError::Additive { clip: clip.name().into() });
        }
        let mut pose = Pose::default();
        Kernels::detect().sample(clip, time.into_ticks()?, &mut pose);
        self.pose_of(clip.skeleton(), &pose)
    }

    fn put_property(self, joint: impl IntoJoint, property: Property, value: Vec4) -> Result<Self, EditError> {
        let Joint(index) = joint.into_joint(&self.builder.skeleton)?;
        self.put(&[(Target { property, index }, value)])
    }

    fn put(self, keys: &[Key]) -> Result<Self, EditError> {
        keys.iter().try_for_each(|key| self.check(key))?;
        let ClipBuilder { tracks, interpolation, last_key, .. } = &mut *self.builder;
        for &(target, value) in keys {
            let track = tracks.entry(target).or_insert(Keys { interpolation: *interpolation, keys: Vec::new() });
            track.keys.pop_if(|(time, _)| *time == self.time);
            track.keys.push((self.time, value));
        }
        *last_key = Some(self.time).max(*last_key);
        Ok(self)
    }

    fn check(&self, &(target, value): &Key) -> Result<(), EditError> {
        let (time, describe) = (self.time, || target.describe(&self.builder.skeleton));
        if !value.is_finite() || (target.property == Property::Rotation && value == Vec4::ZERO) {
            return Err(EditError::BadKey { target: describe(), time });
        }
        match self.builder.tracks.get(&target).and_then(|track| track.keys.last()) {
            Some(&(last, _)) if time < last => Err(EditError::OutOfOrder { target: describe(), time, last }),
            _ => Ok(()),
        }
    }
}
