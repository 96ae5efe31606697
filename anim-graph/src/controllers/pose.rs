use std::hash::Hasher;
use std::sync::Arc;

use anim_core::{Channels, Curve, Joint, Pose, PoseKind, Skeleton, Transform};

use crate::checks::{check_curve, checked_local};
use crate::duplicate::Permit;
use crate::{Controller, Duplicate, GraphError, Inputs, Recorder, Signature, Slot, Unwired, WiringError};

/// Gives a pose that the game sets, such as a ragdoll's.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(try_from = "Saved"))]
pub struct PoseController {
    skeleton: Arc<Skeleton>,
    pose: Box<Pose>,
    channels: Channels,
    kind: PoseKind,
}

impl PoseController {
    /// Starts with every joint at the identity, and every curve at zero.
    pub fn identity(skeleton: &Arc<Skeleton>) -> Unwired<Self> {
        Unwired::leaf(Self::holding(skeleton, skeleton.identity()))
    }

    /// Starts in the rest pose.
    pub fn at_rest(skeleton: &Arc<Skeleton>) -> Unwired<Self> {
        Unwired::leaf(Self::holding(skeleton, skeleton.rest()))
    }

    /// Starts in `pose`, which is whole or, for an additive layer, a difference.
    pub fn new(skeleton: &Arc<Skeleton>, pose: &Pose, kind: PoseKind) -> Result<Unwired<Self>, GraphError> {
        let mut controller = Self::blank(skeleton, kind);
        controller.set_pose(pose).map(|()| Unwired::leaf(controller))
    }

    pub(crate) fn blank(skeleton: &Arc<Skeleton>, kind: PoseKind) -> Self {
        Self { kind, ..Self::holding(skeleton, kind.base(skeleton)) }
    }

    pub(crate) fn pose_mut(&mut self) -> &mut Pose {
        &mut self.pose
    }

    fn holding(skeleton: &Arc<Skeleton>, pose: &Pose) -> Self {
        Self {
            skeleton: skeleton.clone(),
            pose: Box::new(pose.clone()),
            channels: Channels::all(),
            kind: PoseKind::Whole,
        }
    }

    /// The pose as it was set.
    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// Sets a joint's local transform. Its rotation is normalised.
    ///
    /// To set only one part, take the others from [`pose`](Self::pose).
    #[doc(alias = "setJointPose")]
    pub fn set_joint(&mut self, joint: Joint, local: Transform) -> Result<(), GraphError> {
        self.pose.set_local(joint, checked_local(&self.skeleton, joint, local)?);
        Ok(())
    }

    /// Sets the whole pose, such as one that [`Evaluator::pose`](crate::Evaluator::pose) gave.
    #[doc(alias = "setBuffer")]
    pub fn set_pose(&mut self, pose: &Pose) -> Result<(), GraphError> {
        if pose.skeleton_id() != self.skeleton.id() {
            return Err(GraphError::ForeignPose);
        }
        let checked = |joint| checked_local(&self.skeleton, joint, pose.local(joint));
        self.skeleton.joints().try_for_each(|joint| checked(joint).map(drop))?;
        self.skeleton
            .curves()
            .try_for_each(|curve| check_curve(&self.skeleton, curve, pose.curves()[curve.index()]))?;
        self.pose.curves_mut().copy_from_slice(pose.curves());
        self.skeleton.joints().try_for_each(|joint| checked(joint).map(|local| self.pose.set_local(joint, local)))
    }

    /// Sets a curve's value.
    pub fn set_curve(&mut self, curve: Curve, value: f32) -> Result<(), GraphError> {
        check_curve(&self.skeleton, curve, value).map(|()| self.pose.curves_mut()[curve.index()] = value)
    }

    /// Chooses which properties of its pose it gives: at first, all. The others are at rest.
    #[doc(alias = "setOutputChannels")]
    pub fn set_channels(&mut self, channels: Channels) {
        self.channels = channels & Channels::all();
    }
}

impl Duplicate for PoseController {
    fn duplicate(&self, _: Permit) -> Self {
        Self { channels: self.channels, kind: self.kind, ..Self::holding(&self.skeleton, &self.pose) }
    }

    fn restore(&mut self, source: &Self, _: Permit) {
        super::share(&mut self.skeleton, &source.skeleton);
        self.pose.clone_from(&source.pose);
        (self.channels, self.kind) = (source.channels, source.kind);
    }
}

impl Controller for PoseController {
    fn signature<'a>(&'a self, inputs: &Inputs<'a>) -> Result<Signature<'a>, WiringError> {
        inputs.expect_count(0)?;
        Ok(Signature { skeleton: &self.skeleton, kind: self.kind })
    }

    #[inline(never)]
    fn record<'a>(&'a self, plan: &mut Recorder<'a, '_>) -> Slot {
        plan.load(&self.skeleton, self.kind, &self.pose, self.channels)
    }

    fn hash_state(&self, hasher: &mut dyn Hasher) {
        hasher.write_u64(self.pose.content_id().to_bits());
        hasher.write(&[self.channels.bits(), self.kind as u8]);
    }

    fn heap_bytes(&self) -> usize {
        self.pose.bytes()
    }

    fn channels(&self, _: Channels) -> Channels {
        self.channels
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
struct Saved {
    #[serde(with = "crate::saving::asset")]
    skeleton: Arc<Skeleton>,
    joints: Vec<Transform>,
    curves: Vec<f32>,
    channels: Channels,
    kind: PoseKind,
}

#[cfg(feature = "serde")]
impl serde::Serialize for PoseController {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let joints = self.skeleton.joints().map(|joint| self.pose.local(joint)).collect();
        let (skeleton, curves) = (self.skeleton.clone(), self.pose.curves().into());
        Saved { skeleton, joints, curves, channels: self.channels, kind: self.kind }.serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl TryFrom<Saved> for PoseController {
    type Error = String;

    fn try_from(Saved { skeleton, joints, curves, channels, kind }: Saved) -> Result<Self, String> {
        if (joints.len(), curves.len()) != (skeleton.joints().len(), skeleton.curves().len()) {
            return Err(format!(
                "a pose of {} joints and {} curves does not fit its skeleton",
                joints.len(),
                curves.len()
            ));
        }
        let mut held = Self::blank(&skeleton, kind);
        held.set_channels(channels);
        let joints = skeleton.joints().zip(joints).try_for_each(|(joint, local)| held.set_joint(joint, local));
        let curves = skeleton.curves().zip(curves).try_for_each(|(curve, value)| held.set_curve(curve, value));
        joints.and(curves).map(|()| held).map_err(|error| error.to_string())
    }
}
