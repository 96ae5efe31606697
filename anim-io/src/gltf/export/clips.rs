//! From clips to animations.

use std::collections::{BTreeMap, HashMap};

use anim_core::{Channel, Interpolation, Keyable, RawClip, RawModel, Skeleton, Ticks, Track};
use glam::{Quat, Vec3};
use serde_json::{Value, json};

use super::draft::{Draft, Usage, append, named};
use super::parts::Morphed;
use super::sampler::{Keys, union};
use super::{Nodes, settings};
use crate::gltf::schema::{DeclaredCurve, ElementType, OURS};

/// A node's weights share their key times, so tracks with times of their own multiply. Past this many numbers, and
/// [`MOST_GROWTH`] times their own keys, each gets a sampler to itself.
const SHARED_WEIGHTS_LIMIT: usize = 16_000_000;
const MOST_GROWTH: usize = 16;

pub(super) fn write(draft: &mut Draft, model: &RawModel, nodes: &Nodes<'_>, morphed: &[Morphed]) {
    let skeleton = &*model.skeleton;
    let declared = declare_curves(draft, skeleton, morphed);
    let mut inputs = HashMap::new();
    for clip in &model.clips {
        let mut json = named(&clip.name);
        settings::write(draft, clip, nodes, &mut json);
        // An animation ends at its last key, so the first sampler holds on until the clip's end if none would.
        let last_key = clip.channels.iter().map(last_key).max().unwrap_or_default();
        let hold_until = Some(clip.duration).filter(|&duration| duration > last_key);
        let mut animation = Animation { draft, inputs: &mut inputs, json, hold_until };
        animation.add_joints(clip, skeleton, nodes);
        animation.add_curves(clip, skeleton, morphed, &declared);
        let json = animation.json;
        draft.push("animations", json);
    }
}

/// Lists the curves that weight no morph target in our extension, and returns where each is in that list.
fn declare_curves(draft: &mut Draft, skeleton: &Skeleton, morphed: &[Morphed]) -> HashMap<usize, usize> {
    let mut is_weight = vec![false; skeleton.curves().len()];
    morphed.iter().for_each(|morphed| is_weight[morphed.curves.clone()].fill(true));
    let others = skeleton.curves().filter(|curve| !is_weight[curve.index()]);
    for curve in others.clone() {
        let (name, value) = (skeleton.curve_name(curve).into(), skeleton.rest().curves()[curve.index()]);
        let extension = draft.extension(OURS);
        append(&mut draft.root["extensions"][extension]["curves"], json!(DeclaredCurve { name, value }));
    }
    others.map(|curve| curve.index()).zip(0..).collect()
}

fn last_key(channel: &Channel) -> Ticks {
    match channel {
        Channel::Rotation(_, track) => track.times().end(),
        Channel::Translation(_, track) | Channel::Scale(_, track) => track.times().end(),
        Channel::Curve(_, track) => track.times().end(),
    }
}

struct Animation<'a> {
    draft: &'a mut Draft,
    /// The accessor of each list of key times in the file, by their bits.
    inputs: &'a mut HashMap<Vec<u32>, usize>,
    json: Value,
    hold_until: Option<Ticks>,
}

impl Animation<'_> {
    fn add_joints(&mut self, clip: &RawClip, skeleton: &Skeleton, nodes: &Nodes<'_>) {
        // An animation must have a channel.
        let filler = skeleton
            .joints()
            .next()
            .filter(|_| clip.channels.is_empty())
            .map(|joint| Channel::Translation(joint, constant(clip.kind.base(skeleton).local(joint).translation)));
        let mut channels: Vec<_> = clip.channels.iter().chain(&filler).collect();
        // Trial takes root motion from the first track.
        channels.sort_by_key(|channel| match **channel {
            Channel::Rotation(joint, _) | Channel::Translation(joint, _) | Channel::Scale(joint, _) => {
                Some(joint) != clip.settings.root_motion
            }
            Channel::Curve(..) => true,
        });
        for channel in channels {
            let target = |&joint, path| json!({"node": nodes.of(joint), "path": path});
            match channel {
                Channel::Rotation(joint, track) => self.add(target(joint, "rotation"), &[track]),
                Channel::Translation(joint, track) => self.add(target(joint, "translation"), &[track]),
                Channel::Scale(joint, track) => self.add(target(joint, "scale"), &[track]),
                Channel::Curve(..) => {}
            }
        }
    }

    fn add_curves(
        &mut self,
        clip: &RawClip,
        skeleton: &Skeleton,
        morphed: &[Morphed],
        declared: &HashMap<usize, usize>,
    ) {
        let keyed = clip.channels.iter().filter_map(|channel| match channel {
            Channel::Curve(curve, track) => Some((curve.index(), track)),
            _ => None,
        });
        let keyed: BTreeMap<_, _> = keyed.collect();
        for Morphed { node, curves } in morphed {
            let own: Vec<_> = keyed.range(curves.clone()).map(|(_, &track)| track).collect();
            let (keys, numbers) = (own.iter().map(|track| track.times().len()), union(&own, None).len());
            if numbers.saturating_mul(curves.len()) > SHARED_WEIGHTS_LIMIT.max(MOST_GROWTH * keys.sum::<usize>()) {
                let name = &clip.name;
                self.draft.warn(format!("some morph weights of clip `{name}` need KHR_animation_pointer to play"));
                for (curve, track) in keyed.range(curves.clone()) {
                    self.add_pointer(format!("/nodes/{node}/weights/{}", curve - curves.start), track);
                }
            } else if !own.is_empty() {
                let unkeyed: Vec<_> =
                    clip.kind.base(skeleton).curves()[curves.clone()].iter().map(|&it| constant(it)).collect();
                let all = curves.clone().zip(&unkeyed).map(|(curve, unkeyed)| *keyed.get(&curve).unwrap_or(&unkeyed));
                self.add(json!({"node": node, "path": "weights"}), &all.collect::<Vec<_>>());
            }
        }
        for (index, track) in keyed.iter().filter_map(|(curve, track)| Some((declared.get(curve)?, track))) {
            self.add_pointer(format!("/extensions/{OURS}/curves/{index}/value"), track);
        }
    }

    fn add_pointer(&mut self, pointer: String, track: &Track<f32>) {
        let extension = self.draft.extension("KHR_animation_pointer");
        self.add(json!({"path": "pointer", "extensions": {extension: {"pointer": pointer}}}), &[track]);
    }

    fn add<T: Output>(&mut self, target: Value, tracks: &[&Track<T>]) {
        let Keys { interpolation, seconds, mut values } = Keys::new(tracks, &union(tracks, self.hold_until.take()));
        let interpolation = match interpolation {
            Interpolation::Step => "STEP",
            Interpolation::Linear => "LINEAR",
            Interpolation::Cubic => "CUBICSPLINE",
        };
        let values_per_key = values.len() / seconds.len();
        values.chunks_mut(values_per_key).for_each(T::make_legal);
        let draft = &mut *self.draft;
        let input = *self.inputs.entry(seconds.iter().map(|time| time.to_bits()).collect()).or_insert_with(|| {
            let input = draft.accessor(Usage::Other, ElementType::Scalar, &seconds);
            draft.bound::<1>(input, seconds.as_chunks().0);
            input
        });
        let components: Vec<_> = values.into_iter().flat_map(T::components).collect();
        let output = draft.accessor(Usage::Other, T::TYPE, &components);
        let sampler = self.json["samplers"].as_array().map_or(0, Vec::len);
        append(&mut self.json["samplers"], json!({"input": input, "output": output, "interpolation": interpolation}));
        append(&mut self.json["channels"], json!({"sampler": sampler, "target": target}));
    }
}

fn constant<T: Keyable>(value: T) -> Track<T> {
    Track::constant(value).expect("a skeleton's own poses are finite")
}

/// What a sampler can give.
trait Output: Keyable + PartialEq {
    const TYPE: ElementType;

    fn components(self) -> impl IntoIterator<Item = f32>;

    /// Mends one key: its value, which is between its tangents if it has them.
    fn make_legal(_key: &mut [Self]) {}
}

impl Output for f32 {
    const TYPE: ElementType = ElementType::Scalar;

    fn components(self) -> impl IntoIterator<Item = f32> {
        [self]
    }
}

impl Output for Vec3 {
    const TYPE: ElementType = ElementType::Vec3;

    fn components(self) -> impl IntoIterator<Item = f32> {
        self.to_array()
    }
}

impl Output for Quat {
    const TYPE: ElementType = ElementType::Vec4;

    fn components(self) -> impl IntoIterator<Item = f32> {
        self.to_array()
    }

    /// A cubic track's keys may have any length. Scaling one with its tangents keeps the rotation and its rate there.
    fn make_legal(key: &mut [Self]) {
        let length = key[key.len() / 2].as_dquat().length() as f32;
        if (length - 1.0).abs() > 5e-3 && length.is_normal() {
            key.iter_mut().for_each(|part| *part /= length);
        }
    }
}
