mod hierarchy;
mod raw;
mod stored;

use std::sync::Arc;

use glam::{Quat, Vec3};
pub use hierarchy::depths;
use raw::level_order;
pub use raw::{RawCurve, RawJoint, SkeletonError};

use crate::id::Fingerprint;
use crate::name::{self, Names};
use crate::reach::Trunk;
use crate::{ContentId, JointMatrix, Keyable, NameError, Pose, Transform};

/// Exporters that decompose matrices leave a scale of 1 this far off. Made exact, it need not be multiplied by.
const SCALE_NOISE: f32 = 2e-6;

/// A joint of a [`Skeleton`]. Parents come before their children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, bytemuck::NoUninit)]
#[repr(transparent)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Joint(pub(crate) u16);

impl Joint {
    /// The joint's position in [`Skeleton::joints`].
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A named number that is animated and blended along with the joints, such as a morph weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Curve(pub(crate) u16);

impl Curve {
    /// The curve's position in [`Skeleton::curves`] and [`Pose::curves`].
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A hierarchy of joints with their rest pose, and the names of its curves.
///
/// Joints are in level order, which puts a body's busy joints in the first SIMD blocks and its fingers in the last.
#[derive(Debug)]
pub struct Skeleton {
    id: ContentId,
    parents: Vec<Option<Joint>>,
    pub(crate) names: Names,
    sources: Vec<u32>,
    by_source: Vec<Joint>,
    pub(crate) curve_names: Names,
    rest: Pose,
    identity: Pose,
    pub(crate) trunk: Trunk,
}

impl Skeleton {
    /// The most joints, and the most curves, that a skeleton can have.
    pub const LIMIT: usize = 65_535;

    /// Checks and orders `joints`, which may be listed in any order. Curves keep theirs.
    pub fn new(joints: &[RawJoint], curves: &[RawCurve]) -> Result<Arc<Self>, SkeletonError> {
        Self::normalizing(joints, curves, Keyable::normalized)
    }

    fn normalizing(
        joints: &[RawJoint],
        curves: &[RawCurve],
        normalize: fn(Quat) -> Quat,
    ) -> Result<Arc<Self>, SkeletonError> {
        for (kind, count) in [("joints", joints.len()), ("curves", curves.len())] {
            if count > Self::LIMIT {
                return Err(SkeletonError::TooLarge { kind, count });
            }
        }
        if let Some(curve) = curves.iter().find(|curve| !curve.rest.is_finite()) {
            return Err(SkeletonError::BadCurve { name: curve.name.clone() });
        }
        let ordered = level_order(joints)?;
        let mut fingerprint = Fingerprint::default();
        let mut locals = Vec::with_capacity(ordered.len());
        for &(joint, parent) in &ordered {
            let is_unit = joint.rest.scale.abs_diff_eq(Vec3::ONE, SCALE_NOISE);
            let scale = if is_unit { Vec3::ONE } else { joint.rest.scale };
            let rest = Transform { rotation: normalize(joint.rest.rotation), scale, ..joint.rest };
            if !rest.is_finite() {
                return Err(SkeletonError::BadRest { number: joint.source, name: joint.name.clone() });
            }
            fingerprint.slice(joint.name.as_bytes()).value(parent.map_or(u16::MAX, |parent| parent.0));
            fingerprint.value(joint.source).value(rest.translation).value(rest.rotation).value(rest.scale);
            locals.push(rest);
        }
        for curve in curves {
            fingerprint.slice(curve.name.as_bytes()).value(curve.rest);
        }

        let id = fingerprint.finish();
        let identity = Pose::identity(id, joints.len(), curves.len());
        let mut rest = identity.clone();
        (0..).zip(locals).for_each(|(index, local): (u32, _)| rest.set_local(Joint(index as u16), local));
        rest.curves_mut().iter_mut().zip(curves).for_each(|(value, curve)| *value = curve.rest);
        rest.settle_as_rest();
        let sources: Vec<_> = ordered.iter().map(|(joint, _)| joint.source).collect();
        let mut by_source: Vec<_> = (0..sources.len() as u16).map(Joint).collect();
        by_source.sort_unstable_by_key(|joint| sources[joint.index()]);
        let parents: Vec<_> = ordered.iter().map(|&(_, parent)| parent).collect();
        Ok(Arc::new(Self {
            id,
            trunk: Trunk::new(&parents, &rest),
            parents,
            names: Names::new(ordered.iter().map(|(joint, _)| joint.name.clone()).collect()),
            sources,
            by_source,
            curve_names: Names::new(curves.iter().map(|curve| curve.name.clone()).collect()),
            rest,
            identity,
        }))
    }

    /// Equal for skeletons with equal content, which can share clips, masks and poses.
    #[inline]
    pub fn id(&self) -> ContentId {
        self.id
    }

    /// Every joint, parents first.
    pub fn joints(&self) -> impl DoubleEndedIterator<Item = Joint> + ExactSizeIterator + Clone + use<> {
        (0..self.parents.len() as u16).map(Joint)
    }

    /// Every curve, in the order given.
    pub fn curves(&self) -> impl DoubleEndedIterator<Item = Curve> + ExactSizeIterator + Clone + use<> {
        (0..self.curve_names.len() as u16).map(Curve)
    }

    /// The only joint with this name.
    pub fn joint(&self, name: &str) -> Result<Joint, NameError> {
        self.names.find("joint", name).map(Joint)
    }

    /// The only curve with this name.
    pub fn curve(&self, name: &str) -> Result<Curve, NameError> {
        self.curve_names.find("curve", name).map(Curve)
    }

    /// Every curve with this name, of which there is at least one. Each mesh with a morph target has its own curve.
    pub fn curves_named(&self, name: &str) -> Result<impl Iterator<Item = Curve> + use<'_>, NameError> {
        match self.curve_names.all(name) {
            [] => Err(name::unknown("curve", name, self.curve_names.iter().map(String::as_str))),
            all => Ok(all.iter().copied().map(Curve)),
        }
    }

    /// The joint that was given this [`source`](RawJoint::source) number.
    pub fn joint_from_source(&self, source: u32) -> Option<Joint> {
        let found = self.by_source.binary_search_by_key(&source, |&joint| self.source(joint));
        found.ok().map(|index| self.by_source[index])
    }

    /// The [`source`](RawJoint::source) number that `joint` was given.
    pub fn source(&self, joint: Joint) -> u32 {
        self.sources[joint.index()]
    }

    /// The name of `joint`.
    pub fn joint_name(&self, joint: Joint) -> &str {
        &self.names[joint.index()]
    }

    /// The name of `curve`.
    pub fn curve_name(&self, curve: Curve) -> &str {
        &self.curve_names[curve.index()]
    }

    /// The parent of `joint`, unless it is a root.
    #[inline]
    pub fn parent(&self, joint: Joint) -> Option<Joint> {
        self.parents[joint.index()]
    }

    /// The children of `parent`, or the roots for `None`.
    pub fn children(&self, parent: impl Into<Option<Joint>>) -> impl ExactSizeIterator<Item = Joint> {
        // In level order, the parents are sorted.
        let parent = parent.into();
        let first = self.parents.partition_point(|&other| other < parent);
        (first as u16..self.parents.partition_point(|&other| other <= parent) as u16).map(Joint)
    }

    /// `joint`, then its parent, and so on to a root.
    pub fn lineage(&self, joint: Joint) -> impl Iterator<Item = Joint> {
        std::iter::successors(Some(joint), |&joint| self.parent(joint))
    }

    /// The pose of whatever a clip leaves unkeyed.
    #[inline]
    pub fn rest(&self) -> &Pose {
        &self.rest
    }

    /// The pose with identity joints and zero curves, which adds nothing as an additive layer.
    #[inline]
    pub fn identity(&self) -> &Pose {
        &self.identity
    }

    /// Every joint's model matrix in `pose`. This allocates; a frame uses [`Kernels::palette`](crate::Kernels::palette).
    ///
    /// # Panics
    /// If `pose` is of another skeleton.
    pub fn model_matrices(&self, pose: &Pose) -> Vec<JointMatrix> {
        let mut matrices = Vec::with_capacity(self.parents.len());
        self.write_model_matrices(pose, &mut matrices);
        matrices
    }

    /// Makes `matrices` what [`model_matrices`](Self::model_matrices) returns, in the memory that it has.
    pub fn write_model_matrices(&self, pose: &Pose, matrices: &mut Vec<JointMatrix>) {
        assert!(pose.skeleton_id() == self.id, "the pose is of another skeleton");
        matrices.clear();
        for joint in self.joints() {
            let parent = self.parent(joint).map_or(JointMatrix::IDENTITY, |parent| matrices[parent.index()]);
            matrices.push((parent * pose.local(joint).to_matrix()).finite_or_zero());
        }
    }
}
