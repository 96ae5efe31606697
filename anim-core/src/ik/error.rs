use glam::Vec3;

use crate::{Joint, Skeleton};

/// Why joints or values are of no use to inverse kinematics.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum IkError {
    #[error("there is no joint {joint} in a skeleton of {count}")]
    UnknownJoint { joint: usize, count: usize },
    #[error("joint `{joint}` is not beneath `{above}`; name joints from the body outwards")]
    NotBeneath { joint: String, above: String },
    #[error("the leg at `{joint}` is part of the leg at `{above}`")]
    NestedLegs { joint: String, above: String },
    #[error("there is no foot {foot}, only {count}")]
    UnknownFoot { foot: usize, count: usize },
    #[error("{name} must be {rule}")]
    Value { name: &'static str, rule: &'static str },
}

/// Fails, saying that `name` must be `rule`, unless `is_kept`.
#[inline]
pub fn require(is_kept: bool, name: &'static str, rule: &'static str) -> Result<(), IkError> {
    if is_kept { Ok(()) } else { Err(IkError::Value { name, rule }) }
}

/// Checks that the skeleton has all of `joints`, and that each is beneath the one before.
pub(super) fn check_descent(skeleton: &Skeleton, joints: impl IntoIterator<Item = Joint>) -> Result<(), IkError> {
    let (count, mut previous) = (skeleton.joints().len(), None);
    for joint in joints {
        if joint.index() >= count {
            return Err(IkError::UnknownJoint { joint: joint.index(), count });
        }
        if let Some(above) = previous.replace(joint)
            && !skeleton.is_above(above, joint)
        {
            let [joint, above] = [joint, above].map(|joint| skeleton.joint_name(joint).into());
            return Err(IkError::NotBeneath { joint, above });
        }
    }
    Ok(())
}

/// `direction` at unit length.
pub(super) fn unit(direction: Vec3, name: &'static str) -> Result<Vec3, IkError> {
    let unit = direction.as_dvec3().try_normalize().map(|unit| unit.as_vec3());
    unit.ok_or(IkError::Value { name, rule: "finite and not zero" })
}

pub(super) fn check_unit(direction: Vec3, name: &'static str) -> Result<(), IkError> {
    require(direction.is_normalized(), name, "of unit length")
}
