mod keyframe;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Quat, Vec4};
pub use keyframe::Keyframe;

use super::EditError;
use crate::clip::{Property, Target};
use crate::{
    Channel, Clip, ClipError, ClipSettings, Curve, Interpolation, IntoTicks, Joint, Keyable, Marker, RawClip, Skeleton,
    Ticks, Tolerance, Track, TrackError,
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
