use std::hash::{Hash, Hasher};
use std::sync::Arc;

use anim_core::BlendSpace;
use anim_core::glam::Vec2;

use crate::duplicate::Permit;
use crate::{
    AnyHandle, Controller, Duplicate, Inputs, Port, Recorder, Signature, Slot, Step, SyncMode, Unwired, WiringError,
};

/// Blends the inputs whose points in a [`BlendSpace`] are around its own. The others do not run, and cost nothing.
///
/// Its clips keep in step by their [footfalls](SyncMode::Footfalls), unless [`Graph::set_sync`](crate::Graph::set_sync)
/// says otherwise.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BlendSpaceController(Box<Place>);

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Place {
    space: Arc<BlendSpace>,
    position: Vec2,
    weights: [(usize, f32); 3],
    /// The weights when time last advanced. Those inputs hand their phase on to the new ones.
    previous: [(usize, f32); 3],
}

impl BlendSpaceController {
    /// A blend with an input for each point of `space` in order, which starts at the origin.
    pub fn new(space: &Arc<BlendSpace>, inputs: impl IntoIterator<Item = impl Into<AnyHandle>>) -> Unwired<Self> {
        let weights = space.weights(Vec2::ZERO);
        let place = Place { space: space.clone(), position: Vec2::ZERO, weights, previous: weights };
        Unwired::new(Self(Box::new(place)), inputs).synchronized(SyncMode::Footfalls)
    }

    /// Where its inputs are.
    pub fn space(&self) -> &Arc<BlendSpace> {
        &self.0.space
    }

    /// Where it is.
    pub fn position(&self) -> Vec2 {
        self.0.position
    }

    /// Moves it. Outside the points it gives the nearest place within them. A coordinate that is not finite is 0.
    #[inline]
    pub fn set_position(&mut self, position: Vec2) {
        self.0.position = Vec2::select(position.is_finite_mask(), position, Vec2::ZERO);
        self.0.weights = self.0.space.weights(self.0.position);
    }

    /// Moves it along the first axis, which is all that a line has.
    #[inline]
    pub fn set_x(&mut self, x: f32) {
        self.set_position(self.0.position.with_x(x));
    }

    #[inline]
    fn running(&self) -> impl Iterator<Item = (usize, f32)> {
        let leaving = self.0.previous.iter().filter(|(_, weight)| *weight > 0.0).map(|&(input, _)| (input, 0.0));
        self.0.weights.into_iter().filter(|(_, weight)| *weight > 0.0).chain(leaving)
    }

    /// Has the inputs that ran in an earlier version of it hand their phase on, under their new numbers.
    #[cfg(feature = "graph-files")]
    pub(crate) fn take_over(&mut self, old: &Self, renumber: impl Fn(usize) -> Option<usize>) {
        self.0.previous = old.0.previous.map(|(input, weight)| renumber(input).map_or((0, 0.0), |it| (it, weight)));
    }

    /// The first input from number `from` on that it runs.
    #[inline]
    pub(crate) fn next_input(&self, from: usize) -> usize {
        self.running().map(|(input, _)| input).filter(|&input| input >= from).min().unwrap_or(usize::MAX)
    }
}

impl Duplicate for BlendSpaceController {
    fn duplicate(&self, _: Permit) -> Self {
        Self(self.0.clone())
    }

    fn restore(&mut self, source: &Self, _: Permit) {
        super::share(&mut self.0.space, &source.0.space);
        (self.0.position, self.0.weights, self.0.previous) = (source.0.position, source.0.weights, source.0.previous);
    }
}

impl Controller for BlendSpaceController {
    fn signature<'a>(&'a self, inputs: &Inputs<'a>) -> Result<Signature<'a>, WiringError> {
        if self.0.weights != self.0.space.weights(self.0.position) {
            return Err(WiringError::Damaged { part: "weights" });
        }
        inputs.expect_count(self.0.space.points().len())?.common()
    }

    #[inline(never)]
    fn record<'a>(&'a self, plan: &mut Recorder<'a, '_>) -> Slot {
        plan.average(self.0.weights, |input, plan| plan.input(input)).unwrap_or_else(|| plan.input(0))
    }

    fn hash_state(&self, mut hasher: &mut dyn Hasher) {
        (self.0.space.id(), self.0.position.to_array().map(f32::to_bits)).hash(&mut hasher);
        self.running().for_each(|(input, _)| hasher.write_u64(input as u64));
    }

    #[inline]
    fn advance(&mut self, _: &mut Step<'_>) {
        self.0.previous = self.0.weights;
    }

    #[inline]
    fn input_weight(&self, input: usize, _: usize) -> Option<f32> {
        self.running().find(|&(running, _)| running == input).map(|(_, weight)| weight)
    }

    fn set_port(&mut self, port: Port, value: f32) -> bool {
        match port {
            Port::X => self.set_x(value),
            Port::Y => self.set_position(self.0.position.with_y(value)),
            _ => return false,
        }
        true
    }

    fn restart(&mut self) {
        self.0.previous = self.0.weights;
    }

    fn heap_bytes(&self) -> usize {
        size_of::<Place>()
    }
}
