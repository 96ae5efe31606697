use std::hash::Hasher;

use crate::clamped::Clamped;
use crate::{AnyHandle, Controller, Inputs, Port, Recorder, Signature, Slot, Unwired, WiringError};

/// Blends along a row of inputs with one number. All of them run, and only the pair around that number is evaluated.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BlendController {
    delta: Clamped<1>,
}

impl BlendController {
    /// A blend of one or more inputs that starts at the first. List handles of different types with `.any()`.
    pub fn new(inputs: impl IntoIterator<Item = impl Into<AnyHandle>>) -> Unwired<Self> {
        Unwired::new(Self { delta: Clamped::default() }, inputs)
    }

    /// Where it is along its inputs.
    pub fn delta(&self) -> f32 {
        self.delta.0
    }

    /// Moves to the first input at 0 and the last at 1, with the others evenly between. Others are clamped; NaN is 0.
    #[inline]
    #[doc(alias = "setBlendDelta")]
    pub fn set_delta(&mut self, delta: f32) {
        self.delta = delta.into();
    }

    /// The first input of the active pair, and the weight of the second.
    #[inline]
    fn active_pair(&self, count: usize) -> (usize, f32) {
        let position = self.delta.0 * (count as u32 - 1) as f32;
        let first = position as u32;
        (first as usize, position - first as f32)
    }
}

impl Controller for BlendController {
    fn signature<'a>(&'a self, inputs: &Inputs<'a>) -> Result<Signature<'a>, WiringError> {
        inputs.common()
    }

    #[inline]
    fn record<'a>(&'a self, plan: &mut Recorder<'a, '_>) -> Slot {
        let (first, weight) = self.active_pair(plan.input_count());
        plan.blend_inputs(first, first + 1, weight)
    }

    fn set_port(&mut self, port: Port, value: f32) -> bool {
        (port == Port::Delta).then(|| self.set_delta(value)).is_some()
    }

    fn hash_state(&self, hasher: &mut dyn Hasher) {
        hasher.write_u32(self.delta.0.to_bits());
    }

    #[inline]
    fn input_weight(&self, input: usize, count: usize) -> Option<f32> {
        let (first, weight) = self.active_pair(count);
        Some(match input.wrapping_sub(first) {
            0 => 1.0 - weight,
            1 => weight,
            _ => 0.0,
        })
    }
}
