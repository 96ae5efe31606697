//! Poses, a joint at a time, from exact tracks and true slerp.
//!
//! Each controller's pose is worked out from the real poses of its inputs, which are checked in their turn. That covers
//! the whole graph, and one rounding error cannot grow into a false alarm.

use anim_graph::glam::{Quat, Vec3};
use anim_graph::*;

use super::{Id, Kind, Naive, Overrides, Stratum};
use crate::machine::assets::{STOCK, Strand, Take};

impl Naive {
    /// The pose of a controller, and the number of blends that it took, unless it is beyond the model. NaN is any value.
    pub(crate) fn pose(&self, id: Id, inputs: &[Pose]) -> Option<(Pose, f32)> {
        let (node, (skeleton, kind)) = (&self.nodes[&id], self.gives(id));
        let mut pose = inputs.first().unwrap_or(kind.base(skeleton)).clone();
        let mut blends = 0.0;
        let mut apply = |pose: &mut Pose, layer: &Pose, mode, weight: f32, mask: Option<&Mask>| {
            mix(skeleton, pose, layer, mode, &|reach| weight * reach(mask));
            blends += weight.ceil();
        };
        match &node.kind {
            Kind::Player(player) if player.take.strands.is_empty() => {
                pose = sampled(player.take, Ticks::new(player.time()))
            }
            Kind::Player(player) => return Some(timeline(player.take, Ticks::new(player.time()))),
            Kind::Pose(_, held, channels, _) => pose.copy_channels(held, *channels),
            Kind::Blend(_) | Kind::Fade { .. } => {
                let active: Vec<_> = inputs.iter().zip(node.shares()).filter(|&(_, share)| share > 0.0).collect();
                pose.clone_from(active[0].0);
                active[1..].iter().for_each(|&(to, share)| apply(&mut pose, to, LayerMode::Override, share, None));
            }
            Kind::Layers(layers) => {
                let mut tops = inputs[1..].iter();
                for run in Stratum::runs(layers) {
                    for ((count, layer), top) in (1..).zip(run).zip(&mut tops) {
                        let share = |reach: Reach<'_>| {
                            let weight = |it: &Stratum| it.strength() * reach(it.mask.as_deref());
                            if layer.mode != LayerMode::Average || weight(layer) == 0.0 {
                                return weight(layer);
                            }
                            let beneath = (1.0 - run.iter().map(weight).sum::<f32>()).max(0.0);
                            weight(layer) / (beneath + run[..count].iter().map(weight).sum::<f32>())
                        };
                        mix(skeleton, &mut pose, top, layer.mode, &share);
                        // In model space, a joint has its parent's error as well as its own.
                        blends += layer.strength().ceil() * if layer.mode == LayerMode::ModelSpace { 2.0 } else { 1.0 };
                    }
                }
            }
            Kind::Override(overrides) => {
                let overridden = overridden(overrides, pose.clone());
                apply(&mut pose, &overridden, LayerMode::Override, overrides.weight, None);
            }
            Kind::Curves(_, held) => held.iter().for_each(|&value| pose.curves_mut().fill(value)),
            Kind::Solver { weight, has_target: true } if *weight > 0.0 => {
                for (index, &joint) in STOCK.solvers.joints.iter().enumerate() {
                    let old = pose.local(joint);
                    let translation = if index == 0 { Vec3::NAN } else { old.translation };
                    pose.set_local(joint, Transform { rotation: Quat::NAN, translation, ..old });
                }
            }
            Kind::Space(space, position) => {
                let shown = space.weights(*position).map(|(input, weight)| (inputs[input].clone(), weight));
                return Some(average(skeleton, shown));
            }
            Kind::Deck(_) | Kind::Selector(_) | Kind::Machine => return None,
            Kind::Masks(masks) => {
                pose.clone_from(kind.base(skeleton));
                for (mask, input) in masks.iter().zip(inputs).filter(|(mask, _)| mask.is_some()) {
                    apply(&mut pose, input, LayerMode::Override, 1.0, mask.as_deref());
                }
            }
            Kind::Overload(joints) => {
                for (input, &(to, from)) in (1..).zip(joints) {
                    let target = self.gives(node.inputs[input]).0.model_matrices(&inputs[input])[from.index()];
                    local_for(skeleton, &pose, to, target).into_iter().for_each(|local| pose.set_local(to, local));
                }
            }
            Kind::Reference | Kind::Skin(_) | Kind::Nodes(_) | Kind::Custom | Kind::Watcher | Kind::Solver { .. } => {}
        }
        Some((pose, blends))
    }
}

/// The mean of some poses by weight, and the number of blends that it took.
pub(crate) fn average(skeleton: &Skeleton, poses: impl IntoIterator<Item = (Pose, f32)>) -> (Pose, f32) {
    let (mut mean, mut total, mut blends) = (skeleton.rest().clone(), 0.0, 0.0);
    for (pose, weight) in poses.into_iter().filter(|&(_, weight)| weight > 0.0) {
        (total, blends) = (total + weight, blends + 1.0);
        if total == weight {
            mean = pose;
        } else {
            mix(skeleton, &mut mean, &pose, LayerMode::Override, &|_| weight / total);
        }
    }
    (mean, blends)
}

fn timeline(take: &Take, time: Ticks) -> (Pose, f32) {
    let skeleton = take.clip.skeleton();
    let is_on = |it: &&Strand| it.during.contains(&time) || (time == it.during.end && time == take.raw.duration);
    let (mut whole, mut additive) = (Vec::new(), Vec::new());
    for strand in take.strands.iter().filter(is_on) {
        let (take, played) = (&STOCK.clips[strand.clip], (time - strand.during.start).count() * strand.speed);
        let pose = sampled(take, Ticks::new((played - 1) % take.raw.duration.count() + 1));
        if take.raw.kind == PoseKind::Whole { &mut whole } else { &mut additive }.push((pose, strand.weight));
    }
    whole.push((skeleton.rest().clone(), 1.0 - whole.iter().map(|(_, weight)| weight).sum::<f32>()));
    let (mut pose, blends) = average(skeleton, whole);
    additive.iter().for_each(|(top, weight)| mix(skeleton, &mut pose, top, LayerMode::Additive, &|_| *weight));
    (pose, blends + additive.len() as f32)
}

/// The local transform that puts `joint` at `target` in model space, if any does.
fn local_for(skeleton: &Skeleton, pose: &Pose, joint: Joint, target: JointMatrix) -> Option<Transform> {
    let beneath = |parent: Joint| Some(skeleton.model_matrices(pose)[parent.index()].inverse()? * target);
    skeleton
        .parent(joint)
        .map_or(Some(target), beneath)
        .filter(|it| it.is_finite())
        .map(|it| Transform::from_matrix(&it))
}

fn overridden(Overrides { skeleton, joints, world, .. }: &Overrides, mut pose: Pose) -> Pose {
    for (&joint, &(space, transform, weight, takes_children)) in joints {
        let target = match space {
            Space::Local => Some(transform),
            Space::Model => local_for(skeleton, &pose, joint, transform.to_matrix()),
            Space::World => local_for(skeleton, &pose, joint, world.inverse().unwrap() * transform.to_matrix()),
        };
        let (Some(target), old, true) = (target, pose.local(joint), weight > 0.0) else { continue };
        let new = if weight == 1.0 { target } else { old.lerp(&target, weight) };
        pose.set_local(joint, new);
        let (Some(back), false) = (new.to_matrix().inverse(), takes_children) else { continue };
        for child in skeleton.joints().filter(|&child| skeleton.parent(child) == Some(joint)) {
            pose.set_local(child, Transform::from_matrix(&(back * old.to_matrix() * pose.local(child).to_matrix())));
        }
    }
    pose
}

pub(crate) fn sampled(Take { raw, clip, .. }: &Take, time: Ticks) -> Pose {
    let mut pose = raw.kind.base(clip.skeleton()).clone();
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
    pose
}

/// What a mask, or none, lets through at one joint or curve.
type Reach<'a> = &'a dyn Fn(Option<&Mask>) -> f32;

fn mix(skeleton: &Skeleton, pose: &mut Pose, layer: &Pose, mode: LayerMode, share: &dyn Fn(Reach<'_>) -> f32) {
    let share_at = |joint| share(&|mask| mask.map_or(1.0, |it| it.joint(joint)));
    let in_model = |pose: &Pose, joint| {
        let path = std::iter::successors(Some(joint), |&joint| skeleton.parent(joint));
        path.fold(Quat::IDENTITY, |below, joint| pose.local(joint).rotation * below)
    };
    let before = pose.clone();
    let turned = |joint| slerp(in_model(&before, joint), in_model(layer, joint), share_at(joint));
    for joint in skeleton.joints() {
        let (base, top, weight) = (pose.local(joint), layer.local(joint), share_at(joint));
        let mut mixed = match mode {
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
        if mode == LayerMode::ModelSpace {
            mixed.rotation = skeleton.parent(joint).map_or(Quat::IDENTITY, turned).conjugate() * turned(joint);
        }
        pose.set_local(joint, mixed);
    }
    for curve in skeleton.curves() {
        let (base, top) = (&mut pose.curves_mut()[curve.index()], layer.curves()[curve.index()]);
        let change = if mode == LayerMode::Additive { top } else { top - *base };
        *base += change * share(&|mask| mask.map_or(1.0, |it| it.curve(curve)));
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
        let (found, expected) = (value(found), value(expected));
        assert!(
            found.is_finite() && (expected.is_nan() || found.abs_diff_eq(expected, 1e-3 * size)),
            "{found} is not {expected}"
        );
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
