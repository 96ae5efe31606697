//! From channels to clips. A node's steps are multiplied out at each moment at which any of them needs a key.

mod sampler;
mod target;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use anim_core::{Channel, Curve, KeyTimes, RawClip, Skeleton, Ticks, Transform};
use roxmltree::NodeId;
use sampler::{Meaning, Moment, Sampler};
use target::{Target, targets};

use super::meshes::Morphs;
use super::scene::{Scene, joint};
use super::xml::Element;
use crate::assembly::Span;
use crate::error::{Result, invalid};

/// A clip for each `<animation_clip>` or, if there are none, one of every channel.
pub(super) fn read(root: Element<'_>, scene: &Scene<'_>, skeleton: &Skeleton, morphs: &Morphs) -> Result<Vec<RawClip>> {
    let mut clips = Clips { scene, skeleton, curves: skeleton.curves().collect(), morphs, samplers: HashMap::new() };
    let all: Vec<_> = root.children("library_animations").flat_map(|library| library.descendants("channel")).collect();
    let (mut listed, mut used) = (Vec::new(), HashSet::new());
    for element in root.children("library_animation_clips").flat_map(|library| library.children("animation_clip")) {
        let mut channels = Vec::new();
        for instance in element.children("instance_animation") {
            channels.extend(instance.follow("url", &["animation"])?.descendants("channel"));
        }
        used.extend(channels.iter().map(|channel| channel.key()));
        listed.push(clips.clip(element, element.label(), &channels)?);
    }
    if listed.is_empty() && !all.is_empty() {
        return Ok(vec![clips.clip(root, "default", &all)?]);
    }
    for channel in all.iter().filter(|channel| !used.contains(&channel.key())) {
        root.file.omissions.leave_out("channels that are in no clip", channel.attribute("target").unwrap_or_default());
    }
    Ok(listed)
}

struct Clips<'s, 'a> {
    scene: &'s Scene<'a>,
    skeleton: &'s Skeleton,
    curves: Vec<Curve>,
    morphs: &'s Morphs,
    samplers: HashMap<NodeId, Option<Rc<Sampler>>>,
}

/// A sampler, and the numbers that it writes: those of a node's steps, or the curves of morph targets.
struct Drive<'a> {
    channel: Element<'a>,
    sampler: Rc<Sampler>,
    numbers: Range<usize>,
    meaning: Meaning,
}

impl<'a> Clips<'_, 'a> {
    fn clip(&mut self, element: Element<'a>, name: &str, channels: &[Element<'a>]) -> Result<RawClip> {
        let omissions = element.file.omissions;
        let (mut nodes, mut weights) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        let (mut first, mut last, mut driven) = (Ticks::MAX, -Ticks::MAX, HashMap::new());
        for &channel in channels {
            let Some(sampler) = self.sampler(channel)? else { continue };
            (first, last) = (first.min(sampler.times.start()), last.max(sampler.times.end()));
            let address = channel.attribute("target").unwrap_or_default();
            if *driven.entry(address).or_insert(channel.key()) != channel.key() {
                omissions.leave_out("channels after the first with the same target in one clip", address);
                continue;
            }
            let targets = targets(channel, sampler.width, self.scene, self.morphs)?;
            if targets.is_empty() {
                omissions.leave_out("channels that drive no transform or morph of the scene", address);
            }
            channel.reserve(targets.len(), size_of::<Drive<'_>>())?;
            let drive = |numbers, meaning| Drive { channel, sampler: sampler.clone(), numbers, meaning };
            for target in targets {
                match target {
                    Target::Node { node, numbers, meaning } => {
                        nodes.entry(node).or_default().push(drive(numbers, meaning))
                    }
                    Target::Curves(curves) => weights.push(drive(curves, Meaning::Plain)),
                }
            }
        }

        let keys = if first <= last { [first, last].map(Ticks::seconds) } else { [0.0; 2] };
        let span = Span::new(element.number("start")?.unwrap_or(keys[0]), element.number("end")?.unwrap_or(keys[1]));
        let span = element.locate(span)?;
        let mut clip = span.clip(name, omissions);
        for (&node, drives) in &nodes {
            clip.channels.extend(self.joint_channels(node, drives, span)?);
        }
        let mut curves = BTreeMap::new();
        for drive in &weights {
            curves.extend(drive.numbers.clone().zip(self.curve_channels(drive, span)?));
        }
        clip.channels.extend(curves.into_values());
        Ok(clip)
    }

    fn sampler(&mut self, channel: Element<'a>) -> Result<Option<Rc<Sampler>>> {
        let element = channel.follow("source", &["sampler"])?;
        if let Some(known) = self.samplers.get(&element.key()) {
            return Ok(known.clone());
        }
        let sampler = Sampler::read(element)?.map(Rc::new);
        Ok(self.samplers.entry(element.key()).or_insert(sampler).clone())
    }

    fn joint_channels(&self, node: usize, drives: &[Drive<'_>], span: Span) -> Result<[Channel; 3]> {
        let (joint, node) = (joint(self.skeleton, node), &self.scene.nodes[node]);
        let (moments, times) = moments(drives, span)?;
        let work = node.stack.steps.len() + drives.len();
        node.element.reserve(moments.len() + 4, size_of::<Transform>() + 4 * work)?;
        let mut numbers = node.stack.numbers.clone();
        let transform = |&moment: &Moment| {
            drives.iter().for_each(|it| it.sampler.sample(moment, it.meaning, &mut numbers[it.numbers.clone()]));
            node.stack.transform(&numbers)
        };
        let keys = moments.iter().map(transform).collect::<Result<Vec<_>>>()?;
        let channels = || {
            Ok([
                Channel::Translation(joint, span.track(&times, keys.iter().map(|key| key.translation).collect())?),
                Channel::Rotation(joint, span.track(&times, keys.iter().map(|key| key.rotation).collect())?),
                Channel::Scale(joint, span.track(&times, keys.iter().map(|key| key.scale).collect())?),
            ])
        };
        node.element.locate(channels())
    }

    fn curve_channels(&self, drive: &Drive<'_>, span: Span) -> Result<Vec<Channel>> {
        let (moments, times) = moments(std::slice::from_ref(drive), span)?;
        let width = drive.sampler.width;
        drive.channel.reserve(moments.len() + 8, width * 16)?;
        let mut keys = vec![0.0; moments.len() * width];
        moments
            .iter()
            .zip(keys.chunks_exact_mut(width))
            .for_each(|(&at, key)| drive.sampler.sample(at, drive.meaning, key));
        let channel = |(column, &curve): (usize, &Curve)| {
            let weights = keys[column..].iter().step_by(width).map(|&weight| weight as f32);
            Ok(Channel::Curve(curve, drive.channel.locate(span.track(&times, weights.collect()))?))
        };
        self.curves[drive.numbers.clone()].iter().enumerate().map(channel).collect()
    }
}

/// Every moment at which one of `drives` needs a key, and their times.
fn moments(drives: &[Drive<'_>], span: Span) -> Result<(Vec<Moment>, KeyTimes)> {
    let mut moments = Vec::new();
    for Drive { channel, sampler, meaning, .. } in drives {
        sampler.moments(span, *meaning, &mut moments, |count| channel.reserve(count, size_of::<Moment>()))?;
    }
    moments.sort();
    moments.dedup();
    let times = KeyTimes::new(moments.iter().map(|moment| moment.0)).map_err(invalid)?;
    Ok((moments, times))
}
