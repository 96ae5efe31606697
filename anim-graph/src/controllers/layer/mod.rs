mod average;
mod editing;
mod settings;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use anim_core::internal::body_weight;
use anim_core::{Mask, PoseKind, Skeleton};
pub use average::AverageLayer;
use settings::Settings;
pub use settings::{Layer, LayerMode};

use crate::duplicate::Permit;
use crate::{AnyHandle, Controller, Duplicate, Inputs, Port, Recorder, Signature, Slot, Unwired, WiringError};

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

    /// The mode of layer number `layer`, if there is one.
    pub fn mode(&self, layer: usize) -> Option<LayerMode> {
        self.layers.get(layer).map(|layer| layer.mode)
    }

    /// The mask of layer number `layer`, if it has one.
    pub fn mask(&self, layer: usize) -> Option<&Arc<Mask>> {
        self.layers.get(layer)?.mask.as_ref()
    }

    /// How much an input counts, given how far each mask counts and whether it is that input's own.
    #[inline]
    fn share(&self, input: usize, reach: impl Fn(&Mask, bool) -> f32) -> f32 {
        if input > 0 && self.layers[input - 1].weight.0 == 0.0 {
            return 0.0;
        }
        if input == 0 && self.layers.iter().all(|layer| layer.weight.0 == 0.0) {
            return 1.0;
        }
        let (mut share, mut next) = (f32::from(input == 0), 1);
        for run in self.layers.chunk_by(Settings::is_averaged_with) {
            let inputs = next..next + run.len();
            next = inputs.end;
            if input < inputs.end {
                let weight = |at: usize| {
                    let layer = &self.layers[at - 1];
                    layer.strength() * layer.mask.as_ref().map_or(1.0, |mask| reach(mask, at == input))
                };
                let total: f32 = inputs.clone().map(weight).sum();
                share = match (inputs.contains(&input), run[0].mode) {
                    (true, LayerMode::Additive) => total,
                    (true, _) => weight(input) / total.max(1.0),
                    (false, LayerMode::Additive) => share,
                    (false, _) => share * (1.0 - total.min(1.0)),
                };
            }
        }
        share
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
            if layer.mode == LayerMode::ModelSpace {
                base.expect(0, Signature { kind: PoseKind::Whole, ..base })?;
            }
            layer.mask.iter().try_for_each(|mask| base.expect_asset("mask", mask.skeleton_id()))?;
        }
        Ok(base)
    }

    #[inline]
    fn record<'a>(&'a self, plan: &mut Recorder<'a, '_>) -> Slot {
        // Layers that wait at weight 0 are looked at only once.
        let layers = &self.layers[..self.layers.iter().rposition(|it| it.weight.0 > 0.0).map_or(0, |top| top + 1)];
        let lowest_seen = layers.iter().rposition(Settings::is_opaque).map_or(0, |layer| layer + 1);
        let mut pose = plan.input(lowest_seen);
        for (input, layer) in (1..).zip(layers).skip(lowest_seen).filter(|(_, layer)| layer.weight.0 > 0.0) {
            let (top, mask) = (plan.input(input), layer.mask.as_deref());
            pose = match layer.mode {
                LayerMode::Override => plan.blend(pose, top, layer.weight.0.min(1.0), mask),
                LayerMode::Additive => plan.add(pose, top, layer.weight.0, mask),
                LayerMode::Average => {
                    AverageLayer { controller: self, layer: input as u16 - 1 }.record(pose, top, plan)
                }
                LayerMode::ModelSpace => {
                    plan.blend_in_model_space(plan.signature(0).skeleton, (pose, top), layer.weight.0, mask)
                }
            };
        }
        pose
    }

    fn set_port(&mut self, port: Port, value: f32) -> bool {
        let Port::Layer(layer) = port else { return false };
        self.layers.get_mut(layer).map(|layer| layer.weight = value.into()).is_some()
    }

    fn hash_state(&self, mut hasher: &mut dyn Hasher) {
        for Settings { mode, weight, mask } in &self.layers {
            (*mode as u8, weight.0.to_bits(), mask.as_ref().map_or(0, |mask| mask.id().to_bits())).hash(&mut hasher);
        }
    }

    #[inline]
    fn input_weight(&self, input: usize, _: usize) -> Option<f32> {
        Some(self.share(input, |_, is_own| f32::from(is_own)))
    }

    fn motion_weight(&self, input: usize, _: usize, skeleton: &Skeleton) -> f32 {
        self.share(input, |mask, _| body_weight(mask, skeleton))
    }

    fn heap_bytes(&self) -> usize {
        self.layers.capacity() * size_of::<Settings>()
    }
}
