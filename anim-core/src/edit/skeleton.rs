use std::sync::Arc;

use crate::{Joint, NameError, RawCurve, RawJoint, Skeleton, SkeletonError, Transform, find_name};

/// A joint in a [`SkeletonBuilder`]. Joints are numbered only when the skeleton is built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DraftJoint(usize);

/// A skeleton that grows a joint at a time.
///
/// Its methods panic if given a [`DraftJoint`] that it does not have.
///
/// ```
/// use anim_core::glam::Vec3;
/// use anim_core::{SkeletonBuilder, Transform};
///
/// let mut lamp = SkeletonBuilder::new();
/// let base = lamp.add_joint("base", None, Transform::IDENTITY);
/// lamp.add_joint("shade", base, Transform::from_translation(Vec3::Y));
/// let lamp = lamp.build()?;
/// assert_eq!(lamp.parent(lamp.joint("shade")?), Some(lamp.joint("base")?));
/// # Ok::<(), anim_core::EditError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct SkeletonBuilder {
    joints: Vec<RawJoint>,
    curves: Vec<RawCurve>,
    /// The sources of the skeleton that it began as, in order.
    taken: Vec<u32>,
    next_source: u32,
}

impl SkeletonBuilder {
    /// A builder with no joints.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a joint that is at `rest` relative to `parent`, or a root.
    pub fn add_joint(
        &mut self,
        name: impl Into<String>,
        parent: impl Into<Option<DraftJoint>>,
        rest: Transform,
    ) -> DraftJoint {
        let parent = parent.into().map(|DraftJoint(index)| self.joints[index].source);
        while self.taken.binary_search(&self.next_source).is_ok() {
            self.next_source = self.next_source.wrapping_add(1);
        }
        self.joints.push(RawJoint { name: name.into(), source: self.next_source, parent, rest });
        self.next_source = self.next_source.wrapping_add(1);
        DraftJoint(self.joints.len() - 1)
    }

    /// Adds a curve, after those that it has.
    pub fn add_curve(&mut self, name: impl Into<String>, rest: f32) {
        self.curves.push(RawCurve { name: name.into(), rest });
    }

    /// The only joint with this name.
    pub fn joint(&self, name: &str) -> Result<DraftJoint, NameError> {
        find_name("joint", name, self.joints.iter().map(|joint| joint.name.as_str())).map(DraftJoint)
    }

    /// Gives `joint` another name.
    pub fn rename(&mut self, DraftJoint(index): DraftJoint, name: impl Into<String>) {
        self.joints[index].name = name.into();
    }

    /// Gives `joint` another transform relative to its parent.
    pub fn set_rest(&mut self, DraftJoint(index): DraftJoint, rest: Transform) {
        self.joints[index].rest = rest;
    }

    /// Checks and orders the joints.
    pub fn build(&self) -> Result<Arc<Skeleton>, SkeletonError> {
        Skeleton::new(&self.joints, &self.curves)
    }
}

impl From<Joint> for DraftJoint {
    /// The same joint, in a builder that [began as its skeleton](Skeleton::to_builder).
    fn from(joint: Joint) -> Self {
        Self(joint.index())
    }
}

impl Skeleton {
    /// A builder that begins as this skeleton. Joints keep their [sources](Self::source), and curves their places.
    pub fn to_builder(&self) -> SkeletonBuilder {
        let mut taken: Vec<_> = self.joints().map(|joint| self.source(joint)).collect();
        taken.sort_unstable();
        SkeletonBuilder {
            joints: self.raw_joints(),
            curves: self.raw_curves(),
            next_source: taken.last().copied().unwrap_or(0),
            taken,
        }
    }
}
