use std::hash::{Hash, Hasher};
use std::sync::Arc;

use anim_core::{Channels, Curve, PoseEditor, Skeleton};

use crate::checks::check_curve;
use crate::duplicate::Permit;
use crate::{
    AnyHandle, Controller, Duplicate, GraphError, Inputs, PoseModifier, Recorder, Signature, Slot, Unwired, WiringError,
};

/// Its input's pose with some curves at values that the game sets, such as the morph weights of a face.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "morph-group-controller")]
pub struct CurveController(Box<Values>);

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Values {
    #[cfg_attr(feature = "serde", serde(with = "crate::saving::asset"))]
    skeleton: Arc<Skeleton>,
    /// Sorted by curve.
    values: Vec<(Curve, f32)>,
}

impl CurveController {
    /// The pose of `input`, which is on `skeleton`, until [`set`](Self::set) changes it.
    pub fn new(input: impl Into<AnyHandle>, skeleton: &Arc<Skeleton>) -> Unwired<Self> {
        Unwired::new(Self(Box::new(Values { skeleton: skeleton.clone(), values: Vec::new() })), [input])
    }

    /// Holds every curve with this name at `value`, so that a head and its teeth open one jaw.
    #[doc(alias = "find-morph")]
    pub fn set(&mut self, name: &str, value: f32) -> Result<(), GraphError> {
        let Values { skeleton, values } = &mut *self.0;
        skeleton.curves_named(name)?.try_for_each(|curve| put(skeleton, values, curve, value))
    }

    /// Holds one curve at `value`.
    pub fn set_curve(&mut self, curve: Curve, value: f32) -> Result<(), GraphError> {
        put(&self.0.skeleton, &mut self.0.values, curve, value)
    }

    /// Gives every curve with this name back to the input.
    pub fn release(&mut self, name: &str) -> Result<(), GraphError> {
        let Values { skeleton, values } = &mut *self.0;
        skeleton.curves_named(name)?.for_each(|curve| values.retain(|&(other, _)| other != curve));
        Ok(())
    }

    /// The value that it holds `curve` at, if it holds it.
    pub fn value(&self, curve: Curve) -> Option<f32> {
        self.0.values.binary_search_by_key(&curve, |&(curve, _)| curve).ok().map(|place| self.0.values[place].1)
    }

    /// Gives every curve back to the input.
    pub fn clear(&mut self) {
        self.0.values.clear();
    }
}

fn put(skeleton: &Skeleton, values: &mut Vec<(Curve, f32)>, curve: Curve, value: f32) -> Result<(), GraphError> {
    check_curve(skeleton, curve, value)?;
    match values.binary_search_by_key(&curve, |&(curve, _)| curve) {
        Ok(place) => values[place].1 = value,
        Err(place) => values.insert(place, (curve, value)),
    }
    Ok(())
}

impl PoseModifier for Values {
    fn modify(&self, pose: &mut PoseEditor<'_>) {
        let curves = pose.curves_mut();
        self.values.iter().for_each(|&(curve, value)| curves[curve.index()] = value);
    }
}

impl Duplicate for CurveController {
    fn duplicate(&self, _: Permit) -> Self {
        Self(self.0.clone())
    }

    fn restore(&mut self, source: &Self, _: Permit) {
        super::share(&mut self.0.skeleton, &source.0.skeleton);
        self.0.values.clone_from(&source.0.values);
    }
}

impl Controller for CurveController {
    fn signature<'a>(&'a self, inputs: &Inputs<'a>) -> Result<Signature<'a>, WiringError> {
        let signature = inputs.expect_whole(&self.0.skeleton)?;
        if self.0.values.iter().any(|&(curve, value)| check_curve(&self.0.skeleton, curve, value).is_err()) {
            return Err(WiringError::Damaged { part: "curves" });
        }
        Ok(signature)
    }

    #[inline(never)]
    fn record<'a>(&'a self, plan: &mut Recorder<'a, '_>) -> Slot {
        plan.modify_input(0, &*self.0, f32::from(!self.0.values.is_empty()))
    }

    fn hash_state(&self, mut hasher: &mut dyn Hasher) {
        self.0.values.iter().for_each(|(curve, value)| (curve, value.to_bits()).hash(&mut hasher));
    }

    fn heap_bytes(&self) -> usize {
        size_of::<Values>() + self.0.values.capacity() * size_of::<(Curve, f32)>()
    }

    fn channels(&self, input: Channels) -> Channels {
        if self.0.values.is_empty() { input } else { input | Channels::CURVES }
    }
}
