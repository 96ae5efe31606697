use std::hash::Hasher;
use std::sync::Arc;

use anim_core::internal::body_weight;
use anim_core::{Mask, Skeleton};

use crate::duplicate::Permit;
use crate::{
    AnyHandle, Controller, Duplicate, Graph, GraphError, Handle, Inputs, Recorder, Signature, Slot, Unwired,
    WiringError,
};

/// Takes each joint from the last input whose mask has it. A joint in no mask is at rest.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MaskController {
    masks: Arc<[InputMask]>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct InputMask(#[cfg_attr(feature = "serde", serde(with = "crate::saving::optional_asset"))] Option<Arc<Mask>>);

impl MaskController {
    /// A mix of one or more inputs, each with its mask.
    pub fn new<'a>(inputs: impl IntoIterator<Item = (impl Into<AnyHandle>, &'a Arc<Mask>)>) -> Unwired<Self> {
        let (inputs, masks): (Vec<_>, Vec<_>) =
            inputs.into_iter().map(|(input, mask)| (input, InputMask(Some(mask.clone())))).unzip();
        Unwired::new(Self { masks: masks.into() }, inputs)
    }

    /// A mix of inputs that give nothing until [`Graph::set_mask`] gives them masks.
    pub fn without_masks(inputs: impl IntoIterator<Item = impl Into<AnyHandle>>) -> Unwired<Self> {
        let (inputs, masks): (Vec<_>, Vec<_>) = inputs.into_iter().map(|input| (input, InputMask(None))).unzip();
        Unwired::new(Self { masks: masks.into() }, inputs)
    }

    /// The mask of input number `input`, if it has one.
    pub fn mask(&self, input: usize) -> Option<&Arc<Mask>> {
        self.masks.get(input)?.0.as_ref()
    }
}

impl Graph {
    /// Replaces the whole mask of one input of a [`MaskController`].
    #[doc(alias = "setMask")]
    pub fn set_mask(
        &mut self,
        handle: Handle<MaskController>,
        input: usize,
        mask: &Arc<Mask>,
    ) -> Result<(), GraphError> {
        self.edit(handle, |Unwired { controller, inputs, .. }| {
            let missing = WiringError::UnknownInput { input, count: inputs.len() };
            *Arc::make_mut(&mut controller.masks).get_mut(input).ok_or(missing)? = InputMask(Some(mask.clone()));
            Ok(())
        })
    }
}

impl Duplicate for MaskController {
    #[inline]
    fn duplicate(&self, _: Permit) -> Self {
        Self { masks: self.masks.clone() }
    }
}

impl Controller for MaskController {
    fn signature<'a>(&'a self, inputs: &Inputs<'a>) -> Result<Signature<'a>, WiringError> {
        let signature = inputs.expect_count(self.masks.len())?.common()?;
        self.masks
            .iter()
            .flat_map(|mask| &mask.0)
            .try_for_each(|mask| signature.expect_asset("mask", mask.skeleton_id()))?;
        Ok(signature)
    }

    #[inline(never)]
    fn record<'a>(&'a self, plan: &mut Recorder<'a, '_>) -> Slot {
        let Signature { skeleton, kind } = plan.signature(0);
        let mut pose = plan.clear(skeleton, kind);
        for (input, mask) in self.masks.iter().enumerate().filter_map(|(input, mask)| Some((input, mask.0.as_deref()?)))
        {
            let layer = plan.input(input);
            pose = plan.blend(pose, layer, 1.0, Some(mask));
        }
        pose
    }

    fn hash_state(&self, hasher: &mut dyn Hasher) {
        self.masks.iter().for_each(|mask| hasher.write_u64(mask.0.as_ref().map_or(0, |mask| mask.id().to_bits())));
    }

    #[inline]
    fn input_weight(&self, input: usize, _: usize) -> Option<f32> {
        Some(f32::from(self.mask(input).is_some()))
    }

    fn motion_weight(&self, input: usize, count: usize, skeleton: &Skeleton) -> f32 {
        let reach = |input| self.mask(input).map_or(0.0, |mask| body_weight(mask, skeleton));
        (input + 1..count).fold(reach(input), |weight, above| weight * (1.0 - reach(above)))
    }
}
