//! The workload under `bevy_animation`, with the curve types that `bevy_gltf` would give it.

use anim_graph::{Channel, Interpolation, Joint, Keyable, Model, RawClip, Track};
use bevy_animation::animation_curves::{AnimatableCurve, AnimatedField, WeightsCurve};
use bevy_animation::gltf_curves::{SteppedKeyframeCurve, WideLinearKeyframeCurve};
use bevy_animation::graph::{AnimationGraph, AnimationGraphHandle};
use bevy_animation::{
    AnimatedBy, AnimationClip, AnimationPlayer, AnimationPlugin, AnimationTargetId, VariableCurve, animated_field,
};
use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_math::curve::{ConstantCurve, Interval, UnevenSampleAutoCurve};
use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;

use crate::workload::{Workload, start_and_weight};
use crate::{Crowd, app};

pub(crate) fn crowd(work: &Workload) -> Result<Crowd> {
    let mut app = app();
    let (world, mut graphs) = (app.add_plugins(AnimationPlugin).world_mut(), Vec::new());
    for role in &work.roles {
        let mut clips = Vec::new();
        for name in &role.clips {
            let raw = role.raw.clips.iter().find(|clip| clip.name == *name).ok_or("the clip is missing")?;
            clips.push(world.resource_mut::<Assets<AnimationClip>>().add(clip(raw, role.model)?));
        }
        let (graph, nodes) = AnimationGraph::from_clips(clips);
        let targets: Vec<_> = role.model.skeleton().joints().map(target).collect();
        graphs.push((world.resource_mut::<Assets<AnimationGraph>>().add(graph), nodes, targets));
    }
    Ok(Crowd::new(app, work, |world, number, entity, scene| {
        let ((graph, nodes, targets), mut player) = (&graphs[number % graphs.len()], AnimationPlayer::default());
        let (start, weight) = start_and_weight(number);
        let weights = if nodes.len() > 1 { [1.0 - weight, weight] } else { [1.0; 2] };
        for (&node, weight) in nodes.iter().zip(weights) {
            player.play(node).repeat().set_weight(weight).set_seek_time(start);
        }
        world.entity_mut(entity).insert((player, AnimationGraphHandle(graph.clone())));
        for (&node, &target) in scene.nodes.iter().zip(targets) {
            world.entity_mut(node).insert((target, AnimatedBy(entity)));
        }
    }))
}

fn target(joint: Joint) -> AnimationTargetId {
    AnimationTargetId::from_name(&Name::new(joint.index().to_string()))
}

fn seconds<T: Keyable>(track: &Track<T>) -> impl Iterator<Item = f32> {
    track.times().iter().map(|time| time.seconds() as f32)
}

macro_rules! curve {
    ($field:ident: $value:ty, $track:expr) => {{
        let property = animated_field!(Transform::$field);
        let values: Vec<_> = $track.values().iter().map(|value| <$value>::from_array(value.to_array())).collect();
        let keys = seconds($track).zip(values.iter().copied());
        match ($track.interpolation(), &values[..]) {
            (_, &[only]) => {
                VariableCurve::new(AnimatableCurve::new(property, ConstantCurve::new(Interval::EVERYWHERE, only)))
            }
            (Interpolation::Linear, _) => {
                VariableCurve::new(AnimatableCurve::new(property, UnevenSampleAutoCurve::new(keys)?))
            }
            (Interpolation::Step, _) => {
                VariableCurve::new(AnimatableCurve::new(property, SteppedKeyframeCurve::new(keys)?))
            }
            _ => return Err("the benchmark takes only linear and stepped keys".into()),
        }
    }};
}

fn clip(raw: &RawClip, model: &Model) -> Result<AnimationClip> {
    let (mut clip, mut weights) = (AnimationClip::default(), Vec::new());
    for channel in &raw.channels {
        let (joint, curve) = match channel {
            Channel::Translation(joint, track) => (joint, curve!(translation: Vec3, track)),
            Channel::Rotation(joint, track) => (joint, curve!(rotation: Quat, track)),
            Channel::Scale(joint, track) => (joint, curve!(scale: Vec3, track)),
            Channel::Curve(curve, track) => {
                weights.push((curve.index(), track));
                continue;
            }
        };
        clip.add_variable_curve_to_target(target(*joint), curve);
    }
    // In glTF, all of a node's weights are one track.
    for part in model.parts().iter().filter(|part| part.surface == 0) {
        let tracks: Vec<_> = weights.iter().filter(|(curve, _)| part.morphs().contains(curve)).collect();
        let Some((_, first)) = tracks.first() else { continue };
        let values = first.times().iter().flat_map(|&time| tracks.iter().map(move |(_, track)| track.sample(time)));
        clip.add_curve_to_target(
            target(part.node),
            WeightsCurve(WideLinearKeyframeCurve::new(seconds(first), values)?),
        );
    }
    Ok(clip)
}
