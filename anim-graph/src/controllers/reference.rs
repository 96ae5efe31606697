use std::hash::Hasher;

use crate::{
    AnyHandle, Controller, Graph, GraphError, Handle, Inputs, Recorder, Signature, Slot, Unwired, WiringError,
};

/// Stands for another controller, so that everything above it can be switched to a new one at once.
///
/// Time, rate and queries go through it to its target.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ReferenceController(());

impl ReferenceController {
    /// A reference to `target`.
    pub fn new(target: impl Into<AnyHandle>) -> Unwired<Self> {
        Unwired::new(Self(()), [target])
    }
}

impl Graph {
    /// Points a reference at another controller. The old target stays in the graph, and stops if nothing else runs it.
    #[doc(alias = "setReferenceController")]
    pub fn redirect(
        &mut self,
        reference: Handle<ReferenceController>,
        target: impl Into<AnyHandle>,
    ) -> Result<(), GraphError> {
        self.set_input(reference, 0, target)
    }

    /// The controller that `handle` stands for, through any number of references: itself, if it is not one.
    pub fn target(&self, handle: impl Into<AnyHandle>) -> Result<AnyHandle, GraphError> {
        let mut key = self.key(handle.into())?;
        while self.nodes()[key].controller.downcast_ref::<ReferenceController>().is_some() {
            key = self.nodes()[key].inputs[0];
        }
        Ok(self.handle(key))
    }

    /// The [`target`](Self::target) of `handle` with its type, to reach its own methods.
    pub fn resolve<C: Controller>(&self, handle: impl Into<AnyHandle>) -> Result<Handle<C>, GraphError> {
        self.downcast(self.target(handle)?)
    }
}

impl Controller for ReferenceController {
    #[inline]
    fn signature<'a>(&'a self, inputs: &Inputs<'a>) -> Result<Signature<'a>, WiringError> {
        inputs.expect_count(1)?.get(0)
    }

    #[inline]
    fn record<'a>(&'a self, plan: &mut Recorder<'a, '_>) -> Slot {
        plan.input(0)
    }

    fn hash_state(&self, _: &mut dyn Hasher) {}
}
