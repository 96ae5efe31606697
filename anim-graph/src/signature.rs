//! What a controller checks of its inputs, and says of itself, when it is wired.

use std::sync::Arc;

use anim_core::{ContentId, Joint, PoseKind, Skeleton};

use crate::WiringError;
use crate::graph::{Direction, Nodes};
use crate::handle::NodeKey;

/// What a controller gives.
#[derive(Clone, Copy, Debug)]
pub struct Signature<'a> {
    /// The skeleton of its pose.
    pub skeleton: &'a Arc<Skeleton>,
    /// Whether that pose is whole or additive.
    pub kind: PoseKind,
}

impl Signature<'_> {
    /// Checks that this, the signature of input number `input`, is `expected`.
    #[inline]
    pub fn expect(self, input: usize, expected: Signature<'_>) -> Result<(), WiringError> {
        if self.skeleton.id() != expected.skeleton.id() {
            Err(WiringError::ForeignInput { input })
        } else if self.kind != expected.kind {
            Err(WiringError::WrongKind { input, found: self.kind, expected: expected.kind })
        } else {
            Ok(())
        }
    }

    /// Checks that this skeleton has `joint`.
    pub fn expect_joint(self, joint: Joint) -> Result<(), WiringError> {
        let (joint, count) = (joint.index(), self.skeleton.joints().len());
        if joint < count { Ok(()) } else { Err(WiringError::UnknownJoint { joint, count }) }
    }

    /// Checks that an `asset`, such as a mask, was made for this skeleton.
    pub fn expect_asset(self, asset: &'static str, skeleton: ContentId) -> Result<(), WiringError> {
        if skeleton == self.skeleton.id() { Ok(()) } else { Err(WiringError::ForeignAsset { asset }) }
    }
}

/// The inputs that a controller is being wired to.
pub struct Inputs<'a> {
    pub(crate) nodes: &'a Nodes,
    pub(crate) keys: &'a [NodeKey],
    pub(crate) direction: &'a Option<Box<Direction>>,
}

impl<'a> Inputs<'a> {
    /// How many there are.
    #[inline]
    pub fn count(&self) -> usize {
        self.keys.len()
    }

    /// Checks that there are exactly `count`.
    #[inline]
    pub fn expect_count(&self, count: usize) -> Result<&Self, WiringError> {
        if self.count() == count { Ok(self) } else { Err(WiringError::InputCount { given: self.count() }) }
    }

    /// What input number `input` gives.
    #[inline]
    pub fn get(&self, input: usize) -> Result<Signature<'a>, WiringError> {
        let key = self.keys.get(input).ok_or(WiringError::InputCount { given: self.count() })?;
        Ok(self.nodes[*key].signature())
    }

    /// Checks that there is exactly one, which gives a whole pose of `skeleton`, and says so.
    pub(crate) fn expect_whole(&self, skeleton: &'a Arc<Skeleton>) -> Result<Signature<'a>, WiringError> {
        let signature = Signature { skeleton, kind: PoseKind::Whole };
        self.expect_count(1)?.get(0)?.expect(0, signature).map(|()| signature)
    }

    /// What they all give: there must be at least one, and they must agree.
    #[inline]
    pub fn common(&self) -> Result<Signature<'a>, WiringError> {
        let first = self.get(0)?;
        (1..self.count()).try_for_each(|input| self.get(input)?.expect(input, first))?;
        Ok(first)
    }
}
