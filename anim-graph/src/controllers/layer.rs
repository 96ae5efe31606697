use std::hash::{Hash, Hasher};
use std::sync::Arc;

use anim_core::{Mask, PoseKind};

use super::Clamped;
use crate::controller::Permit;
use crate::{AnyHandle, Controller, Duplicate, Inputs, Recorder, Signature, Slot, Unwired, WiringError};

/// How a layer changes what is beneath it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum LayerMode {
    /// Replaces it, as far as weight times mask goes. A weight above 1 counts as 1.
    Override,
    /// Adds an additive pose to it. A weight above 1 exaggerates.
    Additive,
}

/// One layer for a [`LayerController`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Layer {
    input: AnyHandle,
    settings: Settings,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Settings {
    mode: LayerMode,
    weight: Clamped<{ Layer::WEIGHT_LIMIT }>,
    #[cfg_attr(feature = "serde", serde(with = "crate::saving::optional_asset"))]
    mask: Option<Arc<Mask>>,
}

impl Layer {
    /// Weights are clamped between 0 and this. NaN is 0.
    pub const WEIGHT_LIMIT: u8 = 16;

    /// A layer of `input` at weight 1, on every joint and curve.
    pub fn new(input: impl Into<AnyHandle>, mode: LayerMode) -> Self {
        Self { input: input.into(), settings: Settings { mode, weight: 1.0.into(), mask: None } }
    }

    /// A layer that replaces what is beneath it.
    pub fn over(input: impl Into<AnyHandle>) -> Self {
        Self::new(input, LayerMode::Override)
    }

    /// A layer that adds to what is beneath it. Its clips come from [`Clip::additive`](anim_core::Clip::additive).
    pub fn additive(input: impl Into<AnyHandle>) -> Self {
        Self::new(input, LayerMode::Additive)
    }

    /// The layer at another weight.
    pub fn weighted(mut self, weight: f32) -> Self {
        self.settings.weight = weight.into();
        self
    }

    /// The layer only where `mask` lets it through.
    pub fn masked(mut self, mask: &Arc<Mask>) -> Self {
        self.settings.mask = Some(mask.clone());
        self
    }
}

impl Settings {
    /// How much of everything beneath it the layer replaces.
    #[inline]
    fn cover(&self) -> f32 {
        if self.mode == LayerMode::Override && self.mask.is_none() { self.weight.0.min(1.0) } else { 0.0 }
    }
}

/// A base pose with layers on top, applied in order. Input 0 is the base, and input `n + 1` is layer `n`.
///
/// All of them run. Layers of weight 0, and whatever a full layer hides, are not evaluated.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LayerController {
    layers: Vec<Settings>,
}

impl LayerController {
    /// The most layers that one controller can have.
    pub const LAYER_LIMIT: usize = 256;

    /// `layers` on top of `base`, the last uppermost.
    pub fn new(base: impl Into<AnyHandle>, layers: impl IntoIterator<Item = Layer>) -> Unwired<Self> {
        let (inputs, mut layers): (Vec<_>, Vec<_>) =
            layers.into_iter().map(|layer| (layer.input, layer.settings)).unzip();
        layers.shrink_to_fit();
        Unwired::new(Self { layers }, [base.into()].into_iter().chain(inputs))
    }

    /// How many layers are on top of the base.
    pub fn layer_count(&self) -> usize {
        self.layers.len()
    }

    /// The weight of layer number `layer`.
    ///
    /// # Panics
    /// If there is no such layer.
    pub fn weight(&self, layer: usize) -> f32 {
        self.layers[layer].weight.0
    }

    /// Sets the weight of layer number `layer`, clamped between 0 and [`Layer::WEIGHT_LIMIT`].
    ///
    /// # Panics
    /// If there is no such layer.
    #[inline]
    pub fn set_weight(&mut self, layer: usize, weight: f32) {
        self.layers[layer].weight = weight.into();
    }
}

impl Duplicate for LayerController {
    fn duplicate(&self, _: Permit) -> Self {
        Self { layers: self.layers.clone() }
    }

    fn restore(&mut self, source: &Self, _: Permit) {
        self.layers.clone_from(&source.layers);
    }
}

impl Controller for LayerController {
    fn signature<'a>(&'a self, inputs: &Inputs<'a>) -> Result<Signature<'a>, WiringError> {
        if self.layers.len() > Self::LAYER_LIMIT {
            return Err(WiringError::TooManyLayers { count: self.layers.len() });
        }
        let base = inputs.expect_count(self.layers.len() + 1)?.get(0)?;
        for (input, layer) in (1..).zip(&self.layers) {
            let kind = if layer.mode == LayerMode::Additive { PoseKind::Additive } else { base.kind };
            inputs.get(input)?.expect(input, Signature { kind, ..base })?;
            layer.mask.iter().try_for_each(|mask| base.expect_asset("mask", mask.skeleton_id()))?;
        }
        Ok(base)
    }

    #[inline]
    fn record<'a>(&'a self, plan: &mut Recorder<'a, '_>) -> Slot {
        let lowest_seen = self.layers.iter().rposition(|layer| layer.cover() == 1.0).map_or(0, |layer| layer + 1);
        let mut pose = plan.input(lowest_seen);
        for (input, layer) in (1..).zip(&self.layers).skip(lowest_seen).filter(|(_, layer)| layer.weight.0 > 0.0) {
            let (top, mask) = (plan.input(input), layer.mask.as_deref());
            pose = match layer.mode {
                LayerMode::Override => plan.blend(pose, top, layer.weight.0.min(1.0), mask),
                LayerMode::Additive => plan.add(pose, top, layer.weight.0, mask),
            };
        }
        pose
    }

    fn hash_state(&self, mut hasher: &mut dyn Hasher) {
        for Settings { mode, weight, mask } in &self.layers {
            (*mode as u8, weight.0.to_bits(), mask.as_ref().map_or(0, |mask| mask.id().to_bits())).hash(&mut hasher);
        }
    }

    #[inline]
    fn input_weight(&self, input: usize, _: usize) -> Option<f32> {
        let own = input.checked_sub(1).map(|layer| &self.layers[layer]).map_or(1.0, |layer| match layer.mode {
            LayerMode::Override => layer.weight.0.min(1.0),
            LayerMode::Additive => layer.weight.0,
        });
        Some(self.layers[input..].iter().fold(own, |weight, above| weight * (1.0 - above.cover())))
    }
}
