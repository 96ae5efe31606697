use std::hash::Hasher;
use std::sync::Arc;

use anim_core::Skin;

use crate::duplicate::Permit;
use crate::{
    AnyHandle, Controller, Duplicate, Graph, GraphError, Handle, Inputs, Recorder, Signature, Slot, Unwired,
    WiringError,
};

/// An output: turns its input's pose into a skinning palette.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SkinController {
    #[cfg_attr(feature = "serde", serde(with = "crate::saving::asset"))]
    skin: Arc<Skin>,
}

impl SkinController {
    /// Skins the pose of `input`.
    pub fn new(input: impl Into<AnyHandle>, skin: &Arc<Skin>) -> Unwired<Self> {
        Unwired::new(Self { skin: skin.clone() }, [input])
    }

    /// Its skin. [`Graph::set_skin`] changes it.
    #[inline]
    pub fn skin(&self) -> &Arc<Skin> {
        &self.skin
    }
}

impl Graph {
    /// Changes to another skin on the same skeleton. To change skeleton, [`replace`](Self::replace) the controller.
    #[doc(alias = "setSkeleton")]
    pub fn set_skin(&mut self, handle: Handle<SkinController>, skin: &Arc<Skin>) -> Result<(), GraphError> {
        self.edit(handle, |unwired| {
            unwired.controller.skin = skin.clone();
            Ok(())
        })
    }
}

impl Duplicate for SkinController {
    #[inline]
    fn duplicate(&self, _: Permit) -> Self {
        Self { skin: self.skin.clone() }
    }
}

impl Controller for SkinController {
    fn signature<'a>(&'a self, inputs: &Inputs<'a>) -> Result<Signature<'a>, WiringError> {
        inputs.expect_whole(self.skin.skeleton())
    }

    #[inline]
    fn record<'a>(&'a self, plan: &mut Recorder<'a, '_>) -> Slot {
        plan.input(0)
    }

    fn hash_state(&self, hasher: &mut dyn Hasher) {
        hasher.write_u64(self.skin.id().to_bits());
    }
}
