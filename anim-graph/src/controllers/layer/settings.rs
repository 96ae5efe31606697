use std::sync::Arc;

use anim_core::Mask;

use crate::AnyHandle;
use crate::clamped::Clamped;

/// How a layer changes what is beneath it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum LayerMode {
    /// Replaces it, as far as weight times mask goes. A weight above 1 counts as 1.
    Override,
    /// Adds an additive pose to it. A weight above 1 exaggerates.
    Additive,
    /// Is averaged by weight with the layers of this mode that lie next to it. Together they replace what is beneath
    /// them, as far as their weights sum to 1.
    Average,
    /// Like [`Override`](Self::Override), with rotations blended in model space, so that an aim does not swing with
    /// the hips.
    ModelSpace,
}

/// One layer for a [`LayerController`](crate::LayerController).
#[derive(Clone, Debug)]
#[must_use]
pub struct Layer {
    pub(super) input: AnyHandle,
    pub(super) settings: Settings,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Settings {
    pub(super) mode: LayerMode,
    pub(super) weight: Clamped<{ Layer::WEIGHT_LIMIT }>,
    #[cfg_attr(feature = "serde", serde(with = "crate::saving::optional_asset"))]
    pub(super) mask: Option<Arc<Mask>>,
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

    /// A layer that is [averaged](LayerMode::Average) with its neighbours.
    pub fn averaged(input: impl Into<AnyHandle>) -> Self {
        Self::new(input, LayerMode::Average)
    }

    /// A layer that replaces what is beneath it in [model space](LayerMode::ModelSpace).
    pub fn in_model_space(input: impl Into<AnyHandle>) -> Self {
        Self::new(input, LayerMode::ModelSpace)
    }

    #[inline]
    pub(crate) fn clamp(weight: f32) -> f32 {
        Clamped::<{ Self::WEIGHT_LIMIT }>::from(weight).into()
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
    /// Its weight, as far as that has any effect.
    #[inline]
    pub(super) fn strength(&self) -> f32 {
        match self.mode {
            LayerMode::Override | LayerMode::ModelSpace => self.weight.0.min(1.0),
            LayerMode::Additive | LayerMode::Average => self.weight.0,
        }
    }

    /// Whether nothing beneath it shows.
    #[inline]
    pub(super) fn is_opaque(&self) -> bool {
        self.weight.0 >= 1.0 && self.mask.is_none() && self.mode == LayerMode::Override
    }

    pub(super) fn is_averaged_with(&self, other: &Self) -> bool {
        self.mode == LayerMode::Average && other.mode == LayerMode::Average
    }
}
