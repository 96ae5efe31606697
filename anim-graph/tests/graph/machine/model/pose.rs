//! Poses, a joint at a time, from exact tracks and true slerp.
//!
//! Each controller's pose is worked out from the real poses of its inputs, which are checked in their turn. That covers
//! the whole graph, and one rounding error cannot grow into a false alarm.

use anim_graph::glam::{Quat, Vec3};
use anim_graph::*;

use super::{Id, Kind, Naive};

impl Naive {
    /// The pose of a controller, and the number of blends that it took.
    pub(crate) fn pose(&self, id: Id, inputs: &[Pose]) -> (Pose, f32) {
        let (node, (skeleton, kind)) = (&self.nodes[&id], self.gives(id));
        let mut pose = inputs.first().unwrap_or(kind.base(skeleton)).clone();
        let mut blends = 0.0;
        let mut apply = |pose: &mut Pose, layer: &Pose, mode, weight: f32, mask: Option<&Mask>| {
            mix(skeleton, pose, layer, mode, weight, mask);
            blends += weight.ceil();
        };
        match &node.kind {
            Kind::Player(player) => sample(&player.take.raw, Ticks::new(player.time()), &mut pose),
            Kind::Pose(_, held, channels) => pose.copy_channels(held, *channels),
            Kind::Blend(_) | Kind::Fade { .. } => {
                let active: Vec<_> = inputs.iter().zip(node.shares()).filter(|&(_, share)| share > 0.0).collect();
                pose.clone_from(active[0].0);
                active[1..].iter().for_each(|&(to, share)| apply(&mut pose, to, LayerMode::Override, share, None));
            }
            Kind::Layers(layers) => {
                for (layer, input) in layers.iter().zip(&inputs[1..]) {
                    let weight = if layer.mode == LayerMode::Override { layer.weight.min(1.0) } else { layer.weight };
                    apply(&mut pose, input, layer.mode, weight, layer.mask.as_deref());
                }
            }
            Kind::Masks(masks) => {
                pose.clone_from(kind.base(skeleton));
                for (mask, input) in masks.iter().zip(inputs).filter(|(mask, _)| mask.is_some()) {
                    apply(&mut pose, input, LayerMode::Override, 1.0, mask.as_deref());
                }
            }
            Kind::Overload(joints) => {
                for (input, &(to, from)) in (1..).zip(joints) {
                    let target = self.gives(node.inputs[input]).0.model_matrices(&inputs[input])[from.index()];
                    let local = skeleton.parent(to).map_or(Some(target), |parent| {
                        Some(skeleton.model_matrices(&pose)[parent.index()].inverse()? * target)
                    });
                    local
                        .iter()
                        .filter(|it| it.is_finite())
                        .for_each(|it| pose.set_local(to, Transform::from_matrix(it)));
                }
            }
            Kind::Reference | Kind::Skin(_) | Kind::Nodes(_) | Kind::Custom => {}
        }
        (pose, blends)
    }
}

fn sample(raw: &RawClip, time: Ticks, pose: &mut Pose) {
    for channel in &raw.channels {
        match channel {
            Channel::Rotation(joint, track) => {
                pose.set_local(*joint, Transform { rotation: track.sample(time), ..pose.local(*joint) })
            }
            Channel::Translation(joint, track) => {
                pose.set_local(*joint, Transform { translation: track.sample(time), ..pose.local(*joint) })
            }
            Channel::Scale(joint, track) => {
                pose.set_local(*joint, Transform { scale: track.sample(time), ..pose.local(*joint) })
            }
            Channel::Curve(curve, track) => pose.curves_mut()[curve.index()] = track.sample(time),
        }
    }
}

fn mix(skeleton: &Skeleton, pose: &mut Pose, layer: &Pose, mode: LayerMode, weight: f32, mask: Option<&Mask>) {
    for joint in skeleton.joints() {
        let (base, top, weight) =
            (pose.local(joint), layer.local(joint), weight * mask.map_or(1.0, |it| it.joint(joint)));
        let mixed = match mode {
            LayerMode::Override | LayerMode::Average | LayerMode::ModelSpace => Transform {
                translation: base.translation.lerp(top.translation, weight),
                rotation: slerp(base.rotation, top.rotation, weight),
                scale: base.scale.lerp(top.scale, weight),
            },
            LayerMode::Additive => Transform {
                translation: base.translation + top.translation * weight,
                rotation: base.rotation * slerp(Quat::IDENTITY, top.rotation, weight),
                scale: base.scale * Vec3::ONE.lerp(top.scale, weight),
            },
        };
        pose.set_local(joint, mixed);
    }
    for curve in skeleton.curves() {
        let (base, top) = (&mut pose.curves_mut()[curve.index()], layer.curves()[curve.index()]);
        let change = if mode == LayerMode::Override { top - *base } else { top };
        *base += change * weight * mask.map_or(1.0, |it| it.curve(curve));
    }
}

/// NaN for rotations half a turn apart, where either way round is right.
fn slerp(from: Quat, to: Quat, weight: f32) -> Quat {
    if from.dot(to).abs() < 0.02 && weight.fract() != 0.0 { Quat::NAN } else { from.interpolate(to, weight) }
}

/// Rotations to 2e-3 radians for each blend, and the rest to 1e-3 of the largest value that went into them.
pub(crate) fn assert_close(skeleton: &Skeleton, found: &Pose, (expected, blends): &(Pose, f32), inputs: &[Pose]) {
    let close = |value: &dyn Fn(&Pose) -> Vec3| {
        let size = inputs.iter().chain([expected]).map(|pose| value(pose).abs().max_element()).fold(1.0, f32::max);
        assert!(value(found).abs_diff_eq(value(expected), 1e-3 * size), "{} is not {}", value(found), value(expected));
    };
    for joint in skeleton.joints() {
        close(&|pose| pose.local(joint).translation);
        close(&|pose| pose.local(joint).scale);
        let (found, expected) = (found.local(joint).rotation, expected.local(joint).rotation);
        let angle = 2.0 * (found.conjugate() * expected).xyz().length();
        assert!(expected.is_nan() || angle <= 2e-3 * blends.max(1.0), "{found} is {angle} from {expected}");
        assert!((found.length() - 1.0).abs() < 1e-3, "{found} is not a rotation");
    }
    close(&|pose| Vec3::splat(pose.curves()[0]));
}
