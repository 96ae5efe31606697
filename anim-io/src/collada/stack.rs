//! A node's transform, which is a list of steps that channels can drive number by number.

use std::ops::Range;

use anim_core::{JointMatrix, Transform};
use glam::{DMat4, DQuat, DVec3};

use super::source::matrix;
use super::xml::Element;
use crate::decompose::decompose;
use crate::error::Result;

/// Stands for a scale of zero while a matrix is taken apart, so that the rotation is not lost.
const LEAST_SCALE: f64 = 1e-12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Matrix,
    Translate,
    Rotate,
    Scale,
    LookAt,
}

pub(super) struct Step<'a> {
    pub(super) kind: Kind,
    pub(super) sid: Option<&'a str>,
    /// Its part of [`Stack::numbers`].
    pub(super) numbers: Range<usize>,
}

pub(super) struct Stack<'a> {
    node: Element<'a>,
    pub(super) steps: Vec<Step<'a>>,
    /// At rest.
    pub(super) numbers: Vec<f64>,
}

impl<'a> Stack<'a> {
    pub(super) fn read(node: Element<'a>) -> Result<Self> {
        let (mut steps, mut numbers) = (Vec::new(), Vec::new());
        for child in node.elements() {
            let (kind, count) = match child.tag() {
                "matrix" => (Kind::Matrix, 16),
                "translate" => (Kind::Translate, 3),
                "rotate" => (Kind::Rotate, 4),
                "scale" => (Kind::Scale, 3),
                "lookat" => (Kind::LookAt, 9),
                "skew" if child.finite_floats(7)?[0] != 0.0 => {
                    node.file.omissions.leave_out("the shear of nodes", node.label());
                    continue;
                }
                _ => continue,
            };
            child.reserve(1, size_of::<Step<'_>>() + count * size_of::<f64>())?;
            steps.push(Step { kind, sid: child.attribute("sid"), numbers: numbers.len()..numbers.len() + count });
            numbers.extend(child.finite_floats(count)?);
        }
        Ok(Self { node, steps, numbers })
    }

    /// The node's transform when its steps hold `numbers`.
    pub(super) fn transform(&self, numbers: &[f64]) -> Result<Transform> {
        // A matrix cannot say which axes were mirrored, so a scale that passes through zero would become a half turn.
        let (mut product, mut signs, mut is_flat) = (DMat4::IDENTITY, DVec3::ONE, glam::BVec3::FALSE);
        for step in &self.steps {
            let numbers = &numbers[step.numbers.clone()];
            let vector = |index: usize| DVec3::from_slice(&numbers[3 * index..]);
            product *= match step.kind {
                Kind::Matrix => matrix(numbers),
                Kind::Translate => DMat4::from_translation(vector(0)),
                Kind::Rotate => rotation(vector(0), numbers[3]),
                Kind::LookAt => look_at(vector(0), vector(1), vector(2)),
                Kind::Scale => {
                    signs *= vector(0).signum();
                    is_flat |= vector(0).cmpeq(DVec3::ZERO);
                    DMat4::from_scale(vector(0).abs().max(DVec3::splat(LEAST_SCALE)) * vector(0).signum())
                }
            };
        }
        product *= DMat4::from_scale(signs);
        if !product.as_mat4().is_finite() {
            return self.node.fail("its transform is not finite");
        }
        let local = decompose(product).unwrap_or_else(|_| {
            self.node.file.omissions.leave_out("the shear of nodes", self.node.label());
            Transform::from_matrix(&JointMatrix::from_mat4(product.as_mat4()))
        });
        Ok(Transform { scale: local.scale * DVec3::select(is_flat, DVec3::ZERO, signs).as_vec3(), ..local })
    }
}

/// Exporters write no rotation as an axis of zero.
fn rotation(axis: DVec3, degrees: f64) -> DMat4 {
    let (sine, cosine) = libm::sincos(degrees.to_radians() / 2.0);
    let turn = axis.try_normalize().map(|axis| DQuat::from_vec4((axis * sine).extend(cosine)));
    turn.map_or(DMat4::IDENTITY, DMat4::from_quat)
}

/// Stands at `eye`, with -Z towards `interest`.
fn look_at(eye: DVec3, interest: DVec3, up: DVec3) -> DMat4 {
    let z = (eye - interest).normalize_or(DVec3::Z);
    let x = up.cross(z).normalize_or(z.any_orthonormal_vector());
    DMat4::from_cols(x.extend(0.0), z.cross(x).extend(0.0), z.extend(0.0), eye.extend(1.0))
}
