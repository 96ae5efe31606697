//! What the kernels should compute, in `f64` and with no shortcuts.

use std::ops::{Add, Mul};

use anim_core::glam::{DAffine3, DMat3, DQuat, DVec3, Quat, Vec3};
use anim_core::*;

use crate::fixtures::angle_between;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Local {
    pub(crate) translation: DVec3,
    pub(crate) rotation: DQuat,
    pub(crate) scale: DVec3,
}

#[derive(Clone, Debug)]
pub(crate) struct SlowPose {
    pub(crate) locals: Vec<Local>,
    pub(crate) curves: Vec<f64>,
}

impl SlowPose {
    pub(crate) fn of(skeleton: &Skeleton, pose: &Pose) -> Self {
        let locals = skeleton.joints().map(|joint| pose.local(joint)).map(|local| Local {
            translation: local.translation.as_dvec3(),
            rotation: local.rotation.as_dquat(),
            scale: local.scale.as_dvec3(),
        });
        Self { locals: locals.collect(), curves: pose.curves().iter().map(|&value| value.into()).collect() }
    }

    pub(crate) fn sample(skeleton: &Skeleton, clip: &RawClip, time: Ticks) -> Self {
        let mut pose = Self::of(skeleton, clip.kind.base(skeleton));
        let time = time.max(Ticks::ZERO);
        let vector = |track| sample(track, time, Vec3::as_dvec3, DVec3::lerp);
        for channel in &clip.channels {
            match channel {
                Channel::Rotation(joint, track) => {
                    pose.locals[joint.index()].rotation = sample(track, time, Quat::as_dquat, slerp).normalize();
                }
                Channel::Translation(joint, track) => pose.locals[joint.index()].translation = vector(track),
                Channel::Scale(joint, track) => pose.locals[joint.index()].scale = vector(track),
                Channel::Curve(curve, track) => {
                    pose.curves[curve.index()] = sample(track, time, f64::from, |a, b, t| a + (b - a) * t);
                }
            }
        }
        pose
    }

    pub(crate) fn blend(&mut self, layer: &Self, joints: &[f64], curves: &[f64]) {
        for ((base, layer), &weight) in self.locals.iter_mut().zip(&layer.locals).zip(joints) {
            base.translation = base.translation.lerp(layer.translation, weight);
            base.rotation = slerp(base.rotation, layer.rotation, weight);
            base.scale = base.scale.lerp(layer.scale, weight);
        }
        for ((base, layer), weight) in self.curves.iter_mut().zip(&layer.curves).zip(curves) {
            *base += (layer - *base) * weight;
        }
    }

    pub(crate) fn add(&mut self, delta: &Self, joints: &[f64], curves: &[f64]) {
        for ((base, delta), &weight) in self.locals.iter_mut().zip(&delta.locals).zip(joints) {
            base.translation += delta.translation * weight;
            base.rotation *= slerp(DQuat::IDENTITY, delta.rotation, weight);
            base.scale *= DVec3::ONE.lerp(delta.scale, weight);
        }
        for ((base, delta), weight) in self.curves.iter_mut().zip(&delta.curves).zip(curves) {
            *base += delta * weight;
        }
    }

    pub(crate) fn model_matrices(&self, skeleton: &Skeleton) -> Vec<DAffine3> {
        let mut matrices: Vec<DAffine3> = Vec::new();
        for (joint, local) in skeleton.joints().zip(&self.locals) {
            let parent = skeleton.parent(joint).map_or(DAffine3::IDENTITY, |parent| matrices[parent.index()]);
            let own = DAffine3::from_scale_rotation_translation(local.scale, local.rotation, local.translation);
            matrices.push(parent * own);
        }
        matrices
    }

    pub(crate) fn palette(&self, skin: &Skin) -> Vec<DAffine3> {
        let matrices = self.model_matrices(skin.skeleton());
        let slots = skin.joints().iter().zip(skin.inverse_binds());
        slots.map(|(joint, inverse_bind)| matrices[joint.index()] * affine(inverse_bind)).collect()
    }

    /// Rotations may differ by `angle`, and other values by `share` of their size.
    #[track_caller]
    pub(crate) fn assert_near(&self, expected: &Self, angle: f64, share: f64) {
        let is_near = |a: DVec3, b: DVec3| a.distance(b) <= share * b.length().max(1.0);
        for (joint, (a, b)) in self.locals.iter().zip(&expected.locals).enumerate() {
            let off = angle_between(a.rotation, b.rotation) + 4.0 * (a.rotation.length() - 1.0).abs();
            assert!(off <= angle, "joint {joint} is {off} rad out: {a:?} is not {b:?}");
            assert!(is_near(a.translation, b.translation) && is_near(a.scale, b.scale), "{joint}: {a:?} is not {b:?}");
        }
        for (a, b) in self.curves.iter().zip(&expected.curves) {
            assert!((a - b).abs() <= share * b.abs().max(1.0), "curve {a} is not {b}");
        }
    }
}

pub(crate) fn slerp(from: DQuat, to: DQuat, fraction: f64) -> DQuat {
    let (from, to) = (from.normalize(), to.normalize());
    let step = from.conjugate() * if from.dot(to) < 0.0 { -to } else { to };
    from * DQuat::from_scaled_axis(step.xyz().normalize_or_zero() * angle_between(from, to) * fraction)
}

fn sample<T: Keyable, D>(track: &Track<T>, time: Ticks, wide: fn(T) -> D, mix: fn(D, D, f64) -> D) -> D
where
    D: Add<Output = D> + Mul<f64, Output = D>,
{
    let (times, value) = (track.times(), |key: usize| wide(track.values()[key]));
    let next = times.partition_point(|&key| key <= time);
    if next == 0 || next == times.len() {
        return value(next.saturating_sub(1));
    }
    let key = next - 1;
    let span = (times[next].count() - times[key].count()) as f64;
    let t = (time.count() - times[key].count()) as f64 / span;
    match track.interpolation() {
        Interpolation::Step => value(key),
        Interpolation::Linear => mix(value(key), value(next), t),
        Interpolation::Cubic => {
            let (t2, t3, span) = (t * t, t * t * t, span / Ticks::SECOND.count() as f64);
            value(key) * (2.0 * t3 - 3.0 * t2 + 1.0)
                + wide(track.tangents()[key].leaving) * (span * (t3 - 2.0 * t2 + t))
                + value(next) * (3.0 * t2 - 2.0 * t3)
                + wide(track.tangents()[next].arriving) * (span * (t3 - t2))
        }
    }
}

pub(crate) fn affine(matrix: &JointMatrix) -> DAffine3 {
    DAffine3::from_mat4(matrix.to_mat4().as_dmat4())
}

pub(crate) struct Vertex {
    pub(crate) position: DVec3,
    /// Morphed, but not yet skinned.
    pub(crate) own_normal: DVec3,
    pub(crate) matrix: DMat3,
}

pub(crate) fn skin(mesh: &RawMesh, palette: &[DAffine3], morph_weights: &[f64]) -> Vec<Vertex> {
    let widen = |vectors: &[Vec3]| vectors.iter().map(|vector| vector.as_dvec3()).collect::<Vec<_>>();
    let (mut positions, mut normals) = (widen(&mesh.positions), widen(&mesh.normals));
    for (target, weight) in mesh.morph_targets.iter().zip(morph_weights) {
        for delta in &target.deltas {
            positions[delta.vertex as usize] += delta.position.as_dvec3() * weight;
            normals[delta.vertex as usize] += delta.normal.as_dvec3() * weight;
        }
    }
    let width = mesh.influences.len() / positions.len().max(1);
    let vertex = |index: usize| {
        let mut influences = mesh.influences[index * width..][..width].to_vec();
        influences.retain(|influence| influence.weight > 0.0);
        if influences.is_empty() {
            influences.push(Influence { slot: 0, weight: 1.0 });
        }
        let total: f64 = influences.iter().map(|influence| f64::from(influence.weight)).sum();
        let mut vertex = Vertex { position: DVec3::ZERO, own_normal: normals[index], matrix: DMat3::ZERO };
        for Influence { slot, weight } in influences {
            let (matrix, weight) = (palette[slot as usize], f64::from(weight) / total);
            vertex.position += matrix.transform_point3(positions[index]) * weight;
            vertex.matrix += matrix.matrix3 * weight;
        }
        vertex
    };
    (0..positions.len()).map(vertex).collect()
}

/// The farthest that a vertex of `model`'s one part is from its place in the other pose.
pub(crate) fn vertex_error(model: &Model, poses: [&SlowPose; 2]) -> f64 {
    let [a, b] = poses.map(|pose| skin(model.parts()[0].mesh.data(), &pose.palette(&model.skins()[0]), &pose.curves));
    worst(a.iter().zip(b).map(|(a, b)| a.position.distance(b.position)))
}

/// The same for each joint and the points `radius` along its axes.
pub(crate) fn joint_error(skeleton: &Skeleton, radius: f64, poses: [&SlowPose; 2]) -> f64 {
    let [a, b] = poses.map(|pose| pose.model_matrices(skeleton));
    let points = DVec3::AXES.into_iter().flat_map(|axis| [axis * radius, axis * -radius]);
    let errors =
        |point| a.iter().zip(&b).map(move |(a, b)| a.transform_point3(point).distance(b.transform_point3(point)));
    worst(points.flat_map(errors))
}

/// The largest of `errors`, or NaN if any is.
pub(crate) fn worst(errors: impl IntoIterator<Item = f64>) -> f64 {
    errors.into_iter().map(f64::abs).max_by(f64::total_cmp).unwrap_or(0.0)
}
