use std::hash::{Hash, Hasher};
use std::sync::Arc;

use anim_core::{Channels, Joint, JointMatrix, PoseEditor, Skeleton, Transform};

use crate::checks::checked_local;
use crate::clamped::Clamped;
use crate::duplicate::Permit;
use crate::{
    AnyHandle, Controller, Duplicate, GraphError, Inputs, Port, PoseModifier, Recorder, Signature, Slot, Unwired,
    WiringError,
};

/// What a transform is relative to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Space {
    /// The joint's parent.
    Local,
    /// The character.
    Model,
    /// The world, in which [`OverrideController::set_world`] places the character.
    World,
}

/// Where to put one joint, for an [`OverrideController`].
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Override {
    space: Space,
    transform: Transform,
    weight: Clamped<1>,
    channels: Channels,
    takes_children: bool,
}

impl Override {
    /// Puts the joint at `transform`, and takes its children along.
    #[doc(alias("setBoneChildsTransform", "setWorldBoneChildsTransform", "setFrameBoneTransform"))]
    pub fn new(space: Space, transform: Transform) -> Self {
        Self { space, transform, weight: 1.0.into(), channels: Channels::all(), takes_children: true }
    }

    /// Leaves the joint's children where they are in model space.
    #[doc(alias("setBoneTransform", "setWorldBoneTransform"))]
    pub fn without_children(self) -> Self {
        Self { takes_children: false, ..self }
    }

    /// Sets only these properties. A ragdoll leaves out scale, which physics knows nothing of.
    pub fn only(self, channels: Channels) -> Self {
        Self { channels, ..self }
    }

    /// Moves the joint only this share of the way, from 0 to 1.
    pub fn weighted(self, weight: f32) -> Self {
        Self { weight: weight.into(), ..self }
    }
}

/// Its input's pose with some joints put where the game says: a turret, a held prop, or a whole ragdoll.
///
/// Parents are placed before their children. Its own weight then blends between the two poses in local space, so that
/// limbs keep their lengths on the way into a ragdoll and out of it.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct OverrideController(Box<Overrides>);

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Overrides {
    #[cfg_attr(feature = "serde", serde(with = "crate::saving::asset"))]
    skeleton: Arc<Skeleton>,
    /// By joint, which puts parents first.
    joints: Vec<(Joint, Override)>,
    world_to_model: [[f32; 4]; 3],
    weight: Clamped<1>,
}

impl OverrideController {
    /// The pose of `input`, which is on `skeleton`, until [`set`](Self::set) changes it.
    pub fn new(input: impl Into<AnyHandle>, skeleton: &Arc<Skeleton>) -> Unwired<Self> {
        let (skeleton, world_to_model) = (skeleton.clone(), JointMatrix::IDENTITY.0);
        Unwired::new(
            Self(Box::new(Overrides { skeleton, joints: Vec::new(), world_to_model, weight: 1.0.into() })),
            [input],
        )
    }

    /// Overrides `joint`, in place of any override that it had.
    pub fn set(&mut self, joint: Joint, to: Override) -> Result<(), GraphError> {
        let to = Override { transform: checked_local(&self.0.skeleton, joint, to.transform)?, ..to };
        match self.find(joint) {
            Ok(place) => self.0.joints[place].1 = to,
            Err(place) => self.0.joints.insert(place, (joint, to)),
        }
        Ok(())
    }

    /// Whether `joint` is overridden.
    #[doc(alias = "isFrameBoneTransform")]
    pub fn contains(&self, joint: Joint) -> bool {
        self.find(joint).is_ok()
    }

    /// Gives `joint` back to the input.
    pub fn release(&mut self, joint: Joint) {
        self.0.joints.retain(|(other, _)| *other != joint);
    }

    /// Gives every joint back to the input.
    pub fn clear(&mut self) {
        self.0.joints.clear();
    }

    /// Says where the character is, for overrides in [`Space::World`].
    pub fn set_world(&mut self, world: JointMatrix) -> Result<(), GraphError> {
        world.inverse().map(|inverse| self.0.world_to_model = inverse.0).ok_or(GraphError::FlatWorld)
    }

    pub(super) fn place(&mut self, world: JointMatrix) -> bool {
        let before = self.0.world_to_model;
        self.set_world(world).is_ok() && self.0.world_to_model != before
    }

    /// How far the overrides count.
    pub fn weight(&self) -> f32 {
        self.0.weight.into()
    }

    /// Sets how far the overrides count, from 0 to 1. At 0 they cost nothing.
    pub fn set_weight(&mut self, weight: f32) {
        self.0.weight = weight.into();
    }

    fn find(&self, joint: Joint) -> Result<usize, usize> {
        self.0.joints.binary_search_by_key(&joint, |&(joint, _)| joint)
    }
}

impl PoseModifier for Overrides {
    fn modify(&self, pose: &mut PoseEditor<'_>) {
        for &(joint, Override { space, transform, weight, channels, takes_children }) in &self.joints {
            let target = match space {
                Space::Local => Some(transform),
                Space::Model => pose.local_for(joint, &transform.to_matrix()),
                Space::World => pose.local_for(joint, &(JointMatrix(self.world_to_model) * transform.to_matrix())),
            };
            let (old, weight) = (pose.local(joint), f32::from(weight));
            let Some(target) = target.filter(|_| weight > 0.0) else { continue };
            let source = |channel| if channels.contains(channel) { &target } else { &old };
            let target = Transform {
                translation: source(Channels::TRANSLATION).translation,
                rotation: source(Channels::ROTATION).rotation,
                scale: source(Channels::SCALE).scale,
            };
            let new = if weight < 1.0 { old.lerp(&target, weight) } else { target };
            pose.set_local(joint, new);
            let Some(back) = (!takes_children).then(|| new.to_matrix().inverse()).flatten() else { continue };
            for child in self.skeleton.joints().filter(|&child| self.skeleton.parent(child) == Some(joint)) {
                let local = back * old.to_matrix() * pose.local(child).to_matrix();
                pose.set_local(child, Transform::from_matrix(&local));
            }
        }
    }
}

impl Duplicate for OverrideController {
    fn duplicate(&self, _: Permit) -> Self {
        Self(self.0.clone())
    }

    fn restore(&mut self, source: &Self, _: Permit) {
        super::share(&mut self.0.skeleton, &source.0.skeleton);
        self.0.joints.clone_from(&source.0.joints);
        (self.0.world_to_model, self.0.weight) = (source.0.world_to_model, source.0.weight);
    }
}

impl Controller for OverrideController {
    fn signature<'a>(&'a self, inputs: &Inputs<'a>) -> Result<Signature<'a>, WiringError> {
        let signature = inputs.expect_whole(&self.0.skeleton)?;
        self.0.joints.iter().try_for_each(|&(joint, _)| signature.expect_joint(joint))?;
        Ok(signature)
    }

    #[inline(never)]
    fn record<'a>(&'a self, plan: &mut Recorder<'a, '_>) -> Slot {
        let weight = if self.0.joints.is_empty() { 0.0 } else { self.weight() };
        plan.modify_input(0, &*self.0, weight)
    }

    fn set_port(&mut self, port: Port, value: f32) -> bool {
        (port == Port::Weight).then(|| self.set_weight(value)).is_some()
    }

    fn hash_state(&self, mut hasher: &mut dyn Hasher) {
        (self.0.world_to_model.map(|row| row.map(f32::to_bits)), self.0.weight).hash(&mut hasher);
        for (joint, Override { space, transform, weight, channels, takes_children }) in &self.0.joints {
            let rows = transform.to_matrix().0.map(|row| row.map(f32::to_bits));
            (joint, space, rows, weight, channels, takes_children).hash(&mut hasher);
        }
    }

    fn heap_bytes(&self) -> usize {
        size_of::<Overrides>() + self.0.joints.capacity() * size_of::<(Joint, Override)>()
    }

    fn channels(&self, input: Channels) -> Channels {
        input | self.0.joints.iter().map(|(_, to)| to.channels.difference(Channels::CURVES)).collect()
    }
}
