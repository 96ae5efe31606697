//! Checks on the joints, curves and values that a game gives.

use anim_core::{Curve, Joint, Keyable, Skeleton, Transform};

use crate::GraphError;

pub(crate) fn check_joint(skeleton: &Skeleton, joint: Joint) -> Result<(), GraphError> {
    let (joint, count) = (joint.index(), skeleton.joints().len());
    if joint < count { Ok(()) } else { Err(GraphError::UnknownJoint { joint, count }) }
}

pub(crate) fn check_curve(skeleton: &Skeleton, curve: Curve, value: f32) -> Result<(), GraphError> {
    match skeleton.curves().len() {
        count if curve.index() >= count => Err(GraphError::UnknownCurve { curve: curve.index(), count }),
        _ if value.is_finite() => Ok(()),
        _ => Err(GraphError::NotFinite { name: skeleton.curve_name(curve).into() }),
    }
}

/// `transform` with its rotation normalised, if it is fit to be given to `joint`.
pub(crate) fn checked_local(skeleton: &Skeleton, joint: Joint, transform: Transform) -> Result<Transform, GraphError> {
    check_joint(skeleton, joint)?;
    let is_unit = (transform.rotation.as_dquat().length_squared() - 1.0).abs() < 1e-6;
    let transform =
        if is_unit { transform } else { Transform { rotation: transform.rotation.normalized(), ..transform } };
    if transform.is_finite() {
        Ok(transform)
    } else {
        Err(GraphError::NotFinite { name: skeleton.joint_name(joint).into() })
    }
}
