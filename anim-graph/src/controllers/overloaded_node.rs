use std::hash::Hasher;
use std::sync::Arc;

use anim_core::{Channels, Joint, PoseKind};

use crate::duplicate::Permit;
use crate::{
    AnyHandle, Controller, Duplicate, Graph, GraphError, Handle, Inputs, Recorder, Signature, Slot, Unwired,
    WiringError,
};

/// A base pose with some joints put where other controllers' joints are: a head on a neck, a rider on a saddle.
///
/// The sources may be on other skeletons. They are inputs 1 and up, and this controller does not run them: they get
/// time only if they are outputs or beneath one.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct OverloadedNodeController {
    /// By joint, so that a parent is in place before its child.
    overloads: Arc<[Overload]>,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Overload {
    joint: Joint,
    source: Joint,
}

impl OverloadedNodeController {
    /// The pose of `base`, until [`Graph::add_overload`] changes it.
    pub fn new(base: impl Into<AnyHandle>) -> Unwired<Self> {
        Unwired::new(Self { overloads: Arc::new([]) }, [base])
    }

    /// Each source's joint with the joint that it overloads, in the order of the sources among the inputs.
    pub fn overloads(&self) -> impl ExactSizeIterator<Item = (Joint, Joint)> {
        self.overloads.iter().map(|overload| (overload.source, overload.joint))
    }
}

impl Graph {
    /// Gives `joint` the model transform that `source_joint` has in `source`, whatever its parent, in place of any
    /// overload that it had. Shear cannot be carried over, and is lost.
    #[doc(alias = "addOverload")]
    pub fn add_overload(
        &mut self,
        handle: Handle<OverloadedNodeController>,
        source: impl Into<AnyHandle>,
        source_joint: Joint,
        joint: Joint,
    ) -> Result<(), GraphError> {
        self.splice_overload(handle, joint, Some((source.into(), Overload { joint, source: source_joint })))
    }

    /// Gives `joint` back to the base, if it was overloaded.
    pub fn remove_overload(
        &mut self,
        handle: Handle<OverloadedNodeController>,
        joint: Joint,
    ) -> Result<(), GraphError> {
        self.splice_overload(handle, joint, None)
    }

    fn splice_overload(
        &mut self,
        handle: Handle<OverloadedNodeController>,
        joint: Joint,
        new: Option<(AnyHandle, Overload)>,
    ) -> Result<(), GraphError> {
        self.edit(handle, |Unwired { controller, inputs, .. }| {
            let others =
                inputs.drain(1..).zip(controller.overloads.iter().copied()).filter(|(_, old)| old.joint != joint);
            let mut all: Vec<_> = others.chain(new).collect();
            all.sort_by_key(|(_, overload)| overload.joint);
            inputs.extend(all.iter().map(|&(source, _)| source));
            controller.overloads = all.iter().map(|&(_, overload)| overload).collect();
            Ok(())
        })
    }
}

impl Duplicate for OverloadedNodeController {
    #[inline]
    fn duplicate(&self, _: Permit) -> Self {
        Self { overloads: self.overloads.clone() }
    }
}

impl Controller for OverloadedNodeController {
    fn signature<'a>(&'a self, inputs: &Inputs<'a>) -> Result<Signature<'a>, WiringError> {
        let base = inputs.expect_count(self.overloads.len() + 1)?.get(0)?;
        let check = |input: usize, joint: Option<Joint>| {
            let signature = inputs.get(input)?;
            signature.expect(input, Signature { kind: PoseKind::Whole, ..signature })?;
            joint.map_or(Ok(()), |joint| signature.expect_joint(joint))
        };
        check(0, None)?;
        for (input, overload) in (1..).zip(&*self.overloads) {
            check(0, Some(overload.joint))?;
            check(input, Some(overload.source))?;
        }
        Ok(base)
    }

    #[inline(never)]
    fn record<'a>(&'a self, plan: &mut Recorder<'a, '_>) -> Slot {
        let (skeleton, mut pose) = (plan.signature(0).skeleton, plan.input(0));
        for (input, overload) in (1..).zip(&*self.overloads) {
            let source = plan.input(input);
            pose = plan.attach(
                pose,
                (skeleton, overload.joint),
                source,
                (plan.signature(input).skeleton, overload.source),
            );
        }
        pose
    }

    fn hash_state(&self, hasher: &mut dyn Hasher) {
        self.overloads
            .iter()
            .flat_map(|overload| [overload.joint, overload.source])
            .for_each(|joint| hasher.write_u32(joint.index() as u32));
    }

    #[inline]
    fn input_weight(&self, input: usize, _: usize) -> Option<f32> {
        (input == 0).then_some(1.0)
    }

    fn channels(&self, base: Channels) -> Channels {
        if self.overloads.is_empty() { base } else { base | Channels::all().difference(Channels::CURVES) }
    }
}
