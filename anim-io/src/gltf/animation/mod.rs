//! From animations to clips.

mod aim;
mod effects;
mod keys;
mod settings;

use std::collections::{BTreeMap, HashMap};

pub(super) use aim::Aim;
use aim::Omission;
use anim_core::{Channel, Curve, KeyTimes, RawClip, Ticks};
use glam::{Quat, Vec3};
use keys::Keys;
pub(super) use keys::numbers_per_key;

use super::curves::{is_flag, property_names};
use super::schema::{Accessor, Animation, ElementType, Index};
use super::{Reader, Rig};
use crate::error::{Locate, Result, invalid};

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
        let mut clip = self.keyed(index, animation)?;
        let place = "extensions.SHIRAKUMO_trial";
        let notes = effects::read(&animation.extensions.trial, self.rig, &mut clip).at(place)?;
        self.reader.warnings.extend(notes.iter().map(|note| format!("{index}.{place}.{note}")));
        let notes = settings::read(animation, self.rig, &mut clip)?;
        self.reader.warnings.extend(notes.iter().map(|note| format!("{index}.{note}")));
        Ok(clip)
    }

    /// The clip with only its channels.
    fn keyed(&mut self, index: Index<Animation>, animation: &Animation) -> Result<RawClip> {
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

            let aim = Aim::of(&channel.target);
            aim.node().map(|node| node.find(&self.reader.document.nodes)).transpose().at("target.node").at(place)?;
            let (keys, earlier) = (Keys { reader: self.reader, sampler, times }, clip.channels.len());
            let mut omission = self.add(aim, &keys, &mut clip.channels).via("output").at(channel.sampler)?;
            let added = &clip.channels[earlier..];
            match added.iter().find_map(|channel| drivers.get(&driven(channel))) {
                None => drivers.extend(added.iter().map(|channel| (driven(channel), position))),
                // Blender writes these, and they move nothing.
                Some(_) if matches!(aim, Aim::Property(_)) => omission = Some(Omission::RepeatedPointer),
                Some(other) => return Err(invalid(format!("channels[{other}] has the same target"))).at(place),
            }
            if let Some(omission) = omission {
                clip.channels.truncate(earlier);
                omitted.entry(omission).or_default().push(position);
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

    /// Adds the tracks for `aim` to `channels`, or says why there are none.
    fn add(&self, aim: Aim<'_>, keys: &Keys<'_>, channels: &mut Vec<Channel>) -> Result<Option<Omission>> {
        let (rig, document) = (self.rig, self.reader.document);
        let vectors = || keys.track(ElementType::Vec3, Vec3::from_array);
        let mut add_curves = |curves: &[Curve], element_type| {
            let tracks = keys.scalar_tracks(element_type, curves.len())?;
            channels.extend(curves.iter().zip(tracks).map(|(&curve, track)| Channel::Curve(curve, track)));
            Ok(None)
        };
        let mut add_one = |curves: &[Curve], index: usize| match curves.get(index) {
            Some(&curve) => add_curves(&[curve], ElementType::Scalar),
            None => Ok(Some(Omission::NoCurve)),
        };
        let channel = match aim {
            Aim::Nothing(omission) => return Ok(Some(omission)),
            _ if aim.node().is_some_and(|node| rig.find_joint(node).is_none()) => {
                return Ok(Some(Omission::OutsideScene));
            }
            Aim::Translation(node) => Channel::Translation(rig.joint(node), vectors()?),
            Aim::Scale(node) => Channel::Scale(rig.joint(node), vectors()?),
            Aim::Rotation(node) => Channel::Rotation(rig.joint(node), keys.track(ElementType::Vec4, Quat::from_array)?),
            Aim::Weight(node, target) => return add_one(rig.curves(node), target),
            Aim::Declared(index) => return add_one(rig.declared_curves(), index),
            Aim::Weights(node) if rig.curves(node).is_empty() => return Ok(Some(Omission::NoMorphTargets)),
            Aim::Weights(node) => return add_curves(rig.curves(node), ElementType::Scalar),
            Aim::Property(pointer) if is_flag(pointer) && numbers_per_key(document, keys.sampler) == Some(1) => {
                Channel::Curve(rig.named_curve(pointer), keys.track(ElementType::Scalar, |[it]| f32::from(it != 0.0))?)
            }
            Aim::Property(pointer) => {
                let element_type = keys.sampler.output.find(&document.accessors)?.element_type;
                let Some(count) = numbers_per_key(document, keys.sampler) else { return Ok(Some(Omission::Matrix)) };
                let curves: Vec<_> = property_names(pointer, count).map(|name| rig.named_curve(&name)).collect();
                return add_curves(&curves, element_type);
            }
        };
        channels.push(channel);
        Ok(None)
    }
}

/// Equal for channels with one target.
fn driven(channel: &Channel) -> (std::mem::Discriminant<Channel>, usize) {
    let index = match channel {
        Channel::Rotation(joint, _) | Channel::Translation(joint, _) | Channel::Scale(joint, _) => joint.index(),
        Channel::Curve(curve, _) => curve.index(),
    };
    (std::mem::discriminant(channel), index)
}
