use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Quat, Vec3, Vec4};

use super::{EditError, IntoJoint, check_index};
use crate::clip::{Property, Target};
use crate::{
    Channel, Clip, ClipError, ClipSettings, Curve, Interpolation, IntoTicks, Joint, Kernels, Keyable, Marker, Part,
    Pose, PoseKind, RawClip, Skeleton, Ticks, Tolerance, Track, TrackError, Transform,
};

/// A clip that is keyed a time at a time.
///
/// Each property of each joint, and each curve, takes its keys in order; a second key at one time replaces the first.
///
/// ```
/// use anim_core::glam::Quat;
/// use anim_core::{ClipBuilder, Marker};
///
/// let hero = anim_core::mannequin();
/// let mut nod = ClipBuilder::new("Nod", hero.skeleton());
/// nod.at(0.0)?.rotation("head", Quat::IDENTITY)?.curve("breath", 0.0)?;
/// nod.at_frame(15).rotation("head", Quat::from_rotation_x(0.5))?.curve("breath", 1.0)?;
/// nod.add_marker(Marker::instant("sound", 0.25)?.with("file", "hm.ogg"));
/// assert_eq!(nod.bake(hero.tolerance())?.duration().seconds(), 0.5);
/// # Ok::<(), anim_core::EditError>(())
/// ```
#[derive(Clone, Debug)]
pub struct ClipBuilder {
    skeleton: Arc<Skeleton>,
    /// All but the channels.
    clip: RawClip,
    frame_rate: u32,
    interpolation: Interpolation,
    tracks: BTreeMap<Target, Keys>,
    last_key: Option<Ticks>,
}

#[derive(Clone, Debug)]
struct Keys {
    interpolation: Interpolation,
    /// A value of fewer than four numbers is in the first lanes.
    keys: Vec<(Ticks, Vec4)>,
}

impl ClipBuilder {
    /// A clip with no keys, at 30 frames a second, whose tracks are linear.
    pub fn new(name: impl Into<String>, skeleton: &Arc<Skeleton>) -> Self {
        Self {
            skeleton: skeleton.clone(),
            clip: RawClip { name: name.into(), ..RawClip::default() },
            frame_rate: 30,
            interpolation: Interpolation::Linear,
            tracks: BTreeMap::new(),
            last_key: None,
        }
    }

    /// Sets the frames a second for the keys that follow.
    pub fn set_frame_rate(&mut self, rate: u32) -> Result<(), EditError> {
        self.frame_rate = Some(rate).filter(|&rate| rate > 0).ok_or(EditError::NoFrameRate)?;
        Ok(())
    }

    /// Sets how the tracks move whose first keys follow. Cubic ones are [smooth](Track::smooth).
    pub fn set_interpolation(&mut self, interpolation: Interpolation) {
        self.interpolation = interpolation;
    }

    /// Makes the clip at least this long.
    pub fn set_duration(&mut self, duration: impl IntoTicks) -> Result<(), EditError> {
        self.clip.duration = duration.into_ticks()?;
        Ok(())
    }

    /// Adds a marker, which must be within the clip when that is baked.
    pub fn add_marker(&mut self, marker: Marker) {
        self.clip.markers.push(marker);
    }

    /// How the clip asks to be played.
    pub fn settings_mut(&mut self) -> &mut ClipSettings {
        &mut self.clip.settings
    }

    /// Takes keys at `time`, which cannot be before the clip starts at 0.
    pub fn at(&mut self, time: impl IntoTicks) -> Result<Keyframe<'_>, EditError> {
        let time = time.into_ticks()?;
        if time < Ticks::ZERO { Err(EditError::BeforeStart { time }) } else { Ok(Keyframe { time, builder: self }) }
    }

    /// Takes keys at `frame`, counted from 0.
    pub fn at_frame(&mut self, frame: u32) -> Keyframe<'_> {
        Keyframe { time: Ticks::frames(frame.try_into().unwrap_or(i32::MAX), self.frame_rate), builder: self }
    }

    /// Takes keys at the first frame after every key so far.
    pub fn next_frame(&mut self) -> Keyframe<'_> {
        // One tick on, as a frame at an unusual rate is rounded down.
        let after = |time: Ticks| {
            (i128::from(time.count() + 1) * i128::from(self.frame_rate)).div_euclid(Ticks::SECOND.count().into()) + 1
        };
        self.at_frame(self.last_key.map_or(0, after).try_into().unwrap_or(u32::MAX))
    }

    /// The clip as tracks.
    pub fn build(&self) -> Result<RawClip, ClipError> {
        let channel = |(target, keys): (&Target, &Keys)| {
            let channel = match target.property {
                Property::Rotation => keys.track(Quat::from_vec4).map(|it| Channel::Rotation(Joint(target.index), it)),
                Property::Translation => {
                    keys.track(Vec4::truncate).map(|it| Channel::Translation(Joint(target.index), it))
                }
                Property::Scale => keys.track(Vec4::truncate).map(|it| Channel::Scale(Joint(target.index), it)),
                Property::Curve => keys.track(|value| value.x).map(|it| Channel::Curve(Curve(target.index), it)),
            };
            let clip = || self.clip.name.clone();
            channel.map_err(|error| ClipError::Track { clip: clip(), target: target.describe(&self.skeleton), error })
        };
        Ok(RawClip { channels: self.tracks.iter().map(channel).collect::<Result<_, _>>()?, ..self.clip.clone() })
    }

    /// The clip, ready to play. `tolerance` is a [model's](crate::Model::tolerance) or a
    /// [skeleton's](Tolerance::for_skeleton).
    pub fn bake(&self, tolerance: &Tolerance) -> Result<Arc<Clip>, ClipError> {
        if tolerance.skeleton().id() != self.skeleton.id() {
            return Err(ClipError::Foreign { clip: self.clip.name.clone() });
        }
        Clip::bake(&self.build()?, tolerance)
    }
}

impl Keys {
    fn track<T: Keyable>(&self, value: impl Fn(Vec4) -> T) -> Result<Track<T>, TrackError> {
        Track::through(self.interpolation, self.keys.iter().map(|&(time, numbers)| (time, value(numbers))))
    }
}

/// One time in a [`ClipBuilder`]. Joints are keyed in local space, and a call that fails adds no key.
#[derive(Debug)]
pub struct Keyframe<'a> {
    builder: &'a mut ClipBuilder,
    time: Ticks,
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
