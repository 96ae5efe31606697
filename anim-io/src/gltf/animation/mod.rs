//! From animations to clips.

mod keys;

use std::collections::{BTreeMap, HashMap};

use anim_core::{Channel, KeyTimes, RawClip, Ticks};
use glam::{Quat, Vec3};
use keys::Keys;

use super::schema::{Accessor, Animation, ElementType, Index, Target, TargetPath};
use super::{Reader, Rig};
use crate::error::{Locate, Result, invalid};

/// Why a channel is left out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Omission {
    Pointer,
    UnknownPath,
    NoNode,
    OutsideScene,
    NoMorphTargets,
}

impl Omission {
    fn reason(self) -> &'static str {
        match self {
            Self::Pointer => "the path `pointer` (KHR_animation_pointer) is not supported",
            Self::UnknownPath => "the path is not translation, rotation, scale or weights",
            Self::NoNode => "the target has no node",
            Self::OutsideScene => "the node is not in the default scene",
            Self::NoMorphTargets => "the node has no morph targets to weight",
        }
    }
}

/// One clip for each animation, in order.
pub(super) fn read(reader: &mut Reader<'_>, rig: &Rig) -> Result<Vec<RawClip>> {
    let document = reader.document;
    let mut clips = Clips { reader, rig, times: vec![None; document.accessors.len()] };
    Index::all(&document.animations).map(|(index, animation)| clips.clip(index, animation).at(index)).collect()
}

struct Clips<'a, 'file> {
    reader: &'a mut Reader<'file>,
    rig: &'a Rig,
    /// For each accessor that has been a sampler's input.
    times: Vec<Option<KeyTimes>>,
}

impl Clips<'_, '_> {
    fn clip(&mut self, index: Index<Animation>, animation: &Animation) -> Result<RawClip> {
        let name = animation.name.clone().unwrap_or_default();
        let mut clip = RawClip { name, channels: Vec::with_capacity(animation.channels.len()), ..RawClip::default() };
        let mut start = Ticks::ZERO;
        let mut drivers = HashMap::with_capacity(animation.channels.len());
        let mut omitted = BTreeMap::<Omission, Vec<usize>>::new();
        for (position, channel) in animation.channels.iter().enumerate() {
            let place = format_args!("channels[{position}]");
            let sampler = channel.sampler.find(&animation.samplers).at("sampler").at(place)?;
            let times = self.times(sampler.input).via("input").at(channel.sampler)?;
            (start, clip.duration) = (start.min(times.start()), clip.duration.max(times.end()));

            let Target { node, path } = channel.target;
            node.map(|node| node.find(&self.reader.document.nodes)).transpose().at("target.node").at(place)?;
            let keys = Keys { reader: self.reader, sampler, times };
            if let Some(omission) =
                self.add(&channel.target, &keys, &mut clip.channels).via("output").at(channel.sampler)?
            {
                omitted.entry(omission).or_default().push(position);
            } else if let Some(other) = drivers.insert((node.map(Index::get), path), position) {
                return Err(invalid(format!("channels[{other}] has the same target"))).at(place);
            }
        }

        for (omission, channels) in omitted {
            let others = if channels.len() > 1 { format!(" and {} more", channels.len() - 1) } else { String::new() };
            let (first, reason) = (channels[0], omission.reason());
            self.reader.warnings.push(format!("{index}.channels[{first}]{others}: left out, because {reason}"));
        }
        if start < Ticks::ZERO {
            self.reader.warnings.push(format!("{index}: the keys start at {start}, but a clip plays from zero"));
        }
        Ok(clip)
    }

    fn times(&mut self, index: Index<Accessor>) -> Result<KeyTimes> {
        if let Some(Some(times)) = self.times.get(index.get()) {
            return Ok(times.clone());
        }
        let seconds = self.reader.accessors.read::<f32, 1>(index, ElementType::Scalar)?;
        let times = KeyTimes::new(seconds.into_flattened()).map_err(invalid).at(index)?;
        Ok(self.times[index.get()].insert(times).clone())
    }

    /// Adds the tracks for `target` to `channels`, or says why there are none.
    fn add(&self, target: &Target, keys: &Keys<'_>, channels: &mut Vec<Channel>) -> Result<Option<Omission>> {
        let joint = target.node.and_then(|node| self.rig.find_joint(node));
        let vectors = || keys.track(ElementType::Vec3, Vec3::from_array);
        match (target.path, target.node, joint) {
            (TargetPath::Pointer, ..) => return Ok(Some(Omission::Pointer)),
            (TargetPath::Unknown, ..) => return Ok(Some(Omission::UnknownPath)),
            (_, None, _) => return Ok(Some(Omission::NoNode)),
            (_, _, None) => return Ok(Some(Omission::OutsideScene)),
            (TargetPath::Translation, _, Some(joint)) => channels.push(Channel::Translation(joint, vectors()?)),
            (TargetPath::Scale, _, Some(joint)) => channels.push(Channel::Scale(joint, vectors()?)),
            (TargetPath::Rotation, _, Some(joint)) => {
                channels.push(Channel::Rotation(joint, keys.track(ElementType::Vec4, Quat::from_array)?));
            }
            (TargetPath::Weights, Some(node), _) => match self.rig.curves(node) {
                [] => return Ok(Some(Omission::NoMorphTargets)),
                curves => {
                    let tracks = keys.weight_tracks(curves.len())?;
                    channels.extend(curves.iter().zip(tracks).map(|(&curve, track)| Channel::Curve(curve, track)));
                }
            },
        }
        Ok(None)
    }
}
