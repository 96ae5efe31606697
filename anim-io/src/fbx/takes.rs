//! From takes to clips. ufbx folds layers, pivots, pre-rotations and inherit modes into plain keys, by the same rules
//! as it does for the rest pose.

use anim_core::{Channel, KeyTimes, Keyable, RawClip, Ticks, Track, Transform};
use ufbx::{AnimStack, BakeOpts, BakeStepHandling, BakedAnim, BakedNode, BlendChannel, ElementType};

use super::extrapolation::{extrapolated, frames};
use super::shapes::Ramp;
use super::values::{quat, transform, vec3};
use super::{Reader, label, parse};
use crate::assembly::{Span, key_times};
use crate::error::{Locate, Result, invalid};

/// Curves are sampled at a multiple of the file's frame rate that is at least this.
const LEAST_RATE: f64 = 20.0;

/// One clip for each take, in order.
pub(super) fn read(reader: &Reader<'_>) -> Result<Vec<RawClip>> {
    let takes = reader.scene.anim_stacks.iter();
    takes.map(|take| clip(reader, take).at(format_args!("take `{}`", take.element.name))).collect()
}

fn clip(reader: &Reader<'_>, take: &AnimStack) -> Result<RawClip> {
    // Baking a take costs something for every node, keyed or not.
    reader.budget.reserve(reader.scene.nodes.len() + take.element.name.len(), 4)?;
    let baked = bake(reader, take)?;
    let span = if take.time_begin < take.time_end {
        // Some exporters start a take a frame before time zero, where it has no keys.
        Span::new(take.time_begin.max(baked.key_time_min.min(0.0)), take.time_end)?
    } else {
        Span::new(baked.key_time_min, baked.key_time_max)?
    };
    let mut tracks = Take { reader, span, clip: span.clip(&take.element.name, reader.omissions), last_times: None };
    tracks.add_all(take, &baked)?;
    Ok(tracks.clip)
}

fn sample_rate(scene: &ufbx::Scene) -> f64 {
    let stated = Some(scene.settings.frames_per_second).filter(|rate| (1.0..=1000.0).contains(rate));
    stated.map_or(30.0, |rate| rate * (LEAST_RATE / rate).ceil())
}

fn bake(reader: &Reader<'_>, take: &AnimStack) -> Result<ufbx::BakedAnimRoot> {
    let rate = sample_rate(reader.scene);
    let options = BakeOpts {
        temp_allocator: parse::allocator(reader.budget),
        result_allocator: parse::allocator(reader.budget),
        resample_rate: rate,
        minimum_sample_rate: 0.75 * rate,
        // Every frame between two keys is sampled, however far apart they are, until the memory limit is met.
        max_keyframe_segments: 1 << 30,
        step_handling: BakeStepHandling::IdenticalTime,
        ..BakeOpts::default()
    };
    ufbx::bake_anim(reader.scene, &take.anim, options).map_err(|error| parse::worded(&error, reader.budget))
}

/// A layer's weight is baked into its tracks, and a mesh's properties repeat its blend channels.
fn is_applied_elsewhere(element: &ufbx::Element) -> bool {
    matches!(element.type_, ElementType::AnimLayer | ElementType::Mesh)
}

struct Take<'a> {
    reader: &'a Reader<'a>,
    span: Span,
    clip: RawClip,
    /// Most tracks have the times of the one before.
    last_times: Option<(Vec<f64>, KeyTimes)>,
}

impl Take<'_> {
    fn add_all(&mut self, take: &AnimStack, baked: &BakedAnim) -> Result<()> {
        let (scene, budget) = (self.reader.scene, self.reader.budget);
        let (extrapolated, frames) = (extrapolated(take, self.span), frames(self.span, sample_rate(scene)));
        // Each frame of each of those is evaluated through every layer.
        budget.reserve(extrapolated.len().saturating_mul(frames.len()), 16 * take.layers.len())?;
        for keys in &baked.nodes {
            let node = &scene.nodes[keys.typed_id as usize];
            let added = match extrapolated.contains(&node.element.element_id) {
                true => self.add_frames(node, take, frames.clone()),
                false => self.add_node(node, keys),
            };
            added.at(format_args!("node `{}`", node.element.name))?;
        }
        for keys in &baked.elements {
            let element = &scene.elements[keys.element_id as usize];
            for property in &keys.props {
                budget.reserve(property.keys.len(), 4)?;
                if element.type_ == ElementType::BlendChannel && property.name == "DeformPercent" {
                    let channel = &scene.blend_channels[element.typed_id as usize];
                    let weight = |time| (time, ufbx::evaluate_blend_weight(&take.anim, channel, time));
                    let added = match extrapolated.contains(&element.element_id) {
                        true => self.add_weights(channel, frames.clone().map(weight)),
                        false => {
                            self.add_weights(channel, property.keys.iter().map(|it| (it.time, it.value.x / 100.0)))
                        }
                    };
                    added.at(format_args!("blend channel `{}`", element.name))?;
                } else if !property.constant_value && !is_applied_elsewhere(element) {
                    let name = format!("{:.200}.{:.200}", label(element), &*property.name);
                    self.reader.omissions.leave_out("animated properties", &name);
                }
            }
        }
        Ok(())
    }

    fn add_node(&mut self, node: &ufbx::Node, keys: &BakedNode) -> Result<()> {
        let Some(joint) = self.reader.rig.joint(node) else { return Ok(()) };
        let channels = [
            Channel::Translation(
                joint,
                self.track(keys.translation_keys.iter().map(|key| (key.time, vec3(key.value))))?,
            ),
            Channel::Rotation(joint, self.track(keys.rotation_keys.iter().map(|key| (key.time, quat(key.value))))?),
            Channel::Scale(joint, self.track(keys.scale_keys.iter().map(|key| (key.time, vec3(key.value))))?),
        ];
        self.clip.channels.extend(channels);
        Ok(())
    }

    fn add_frames(
        &mut self,
        node: &ufbx::Node,
        take: &AnimStack,
        frames: impl ExactSizeIterator<Item = f64>,
    ) -> Result<()> {
        let Some(joint) = self.reader.rig.joint(node) else { return Ok(()) };
        self.reader.budget.reserve(frames.len(), size_of::<(f64, Transform)>())?;
        let keys: Vec<_> =
            frames.map(|time| (time, transform(ufbx::evaluate_transform(&take.anim, node, time)))).collect();
        let channels = [
            Channel::Translation(joint, self.track(keys.iter().map(|&(time, local)| (time, local.translation)))?),
            Channel::Rotation(joint, self.track(keys.iter().map(|&(time, local)| (time, local.rotation)))?),
            Channel::Scale(joint, self.track(keys.iter().map(|&(time, local)| (time, local.scale)))?),
        ];
        self.clip.channels.extend(channels);
        Ok(())
    }

    fn add_weights(&mut self, channel: &BlendChannel, weights: impl Iterator<Item = (f64, f64)>) -> Result<()> {
        let ramp = Ramp::new(channel);
        // With a key wherever the weight passes an in-between, every shape's weight is linear from key to key.
        let mut keys: Vec<(f64, f64)> = Vec::new();
        for (time, weight) in weights {
            let (last_time, last_weight) = keys.last().copied().unwrap_or((time, weight));
            for corner in ramp.corners_between(last_weight, weight) {
                self.reader.budget.reserve(1, size_of::<(f64, f64)>())?;
                let fraction = (corner - last_weight) / (weight - last_weight);
                keys.push(((last_time + (time - last_time) * fraction).min(time), corner));
            }
            keys.push((time, weight));
        }
        for shape in 0..channel.keyframes.len() {
            for curve in self.reader.rig.curves(channel, shape) {
                let track = self.track(keys.iter().map(|&(time, weight)| (time, ramp.weight(shape, weight))))?;
                self.clip.channels.push(Channel::Curve(curve, track));
            }
        }
        Ok(())
    }

    fn track<T: Keyable + PartialEq>(&mut self, keys: impl ExactSizeIterator<Item = (f64, T)>) -> Result<Track<T>> {
        self.reader.budget.reserve(keys.len() + 4, size_of::<(Ticks, T)>())?;
        let (seconds, values): (Vec<_>, _) = keys.unzip();
        let known = self.last_times.take().filter(|(last, _)| *last == seconds);
        let times = match known {
            Some((_, times)) => times,
            None => KeyTimes::new(key_times(seconds.iter().copied())?).map_err(invalid)?,
        };
        self.span.track(&self.last_times.insert((seconds, times)).1, values)
    }
}
