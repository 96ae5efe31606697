mod algebra;
mod editor;
mod kind;
mod model_space;

pub(crate) use algebra::LEAST_SCALE;
pub use editor::{MatrixCache, PoseEditor};
use glam::{Quat, Vec3};
pub use kind::PoseKind;
pub use model_space::ModelSpaceBlend;

use crate::id::Fingerprint;
use crate::planes::{LANES, Plane, Planes, read_lane};
use crate::{Channels, ContentId, Joint, Transform};

/// The local transform of every joint of a skeleton, and the value of every curve.
///
/// Start from a clone of [`Skeleton::rest`](crate::Skeleton::rest), or from the empty default, which takes the shape
/// of whatever is sampled or copied into it.
#[derive(Debug)]
pub struct Pose {
    skeleton: ContentId,
    /// Which of the skeleton's two poses the unchanged blocks come from.
    pub(crate) base: PoseKind,
    joint_count: u16,
    curve_count: u16,
    pub(crate) rotations: Planes<4>,
    pub(crate) translations: Planes<3>,
    pub(crate) scales: Planes<3>,
    pub(crate) curves: Planes<1>,
}

impl Pose {
    pub(crate) fn identity(skeleton: ContentId, joint_count: usize, curve_count: usize) -> Self {
        Self {
            skeleton,
            base: PoseKind::Additive,
            joint_count: joint_count as u16,
            curve_count: curve_count as u16,
            rotations: Planes::filled([Plane::ZERO, Plane::ZERO, Plane::ZERO, Plane::ONE], joint_count),
            translations: Planes::filled([Plane::ZERO; 3], joint_count),
            scales: Planes::filled([Plane::ONE; 3], joint_count),
            curves: Planes::filled([Plane::ZERO], curve_count),
        }
    }

    /// The [`id`](crate::Skeleton::id) of the skeleton that this is a pose of.
    #[inline]
    pub fn skeleton_id(&self) -> ContentId {
        self.skeleton
    }

    /// All the memory that it holds.
    pub fn bytes(&self) -> usize {
        let planes = size_of_val(&*self.rotations) + size_of_val(&*self.translations) + size_of_val(&*self.scales);
        size_of::<Self>() + planes + size_of_val(&*self.curves)
    }

    /// Equal for poses with equal values.
    pub fn content_id(&self) -> ContentId {
        let mut fingerprint = Fingerprint::default();
        for local in (0..self.joint_count).map(|index| self.local(Joint(index))) {
            fingerprint.value(local.translation).value(local.rotation).value(local.scale);
        }
        fingerprint.slice(self.curves()).id(self.skeleton).finish()
    }

    /// The transform of `joint` relative to its parent.
    ///
    /// # Panics
    /// If the skeleton has no such joint.
    #[inline(always)]
    pub fn local(&self, joint: Joint) -> Transform {
        self.local_in_lane(self.checked(joint))
    }

    /// The transform in one lane, counted over all the blocks.
    #[inline(always)]
    pub(crate) fn local_in_lane(&self, index: usize) -> Transform {
        Transform {
            translation: Vec3::from_array(read_lane(&self.translations, index)),
            rotation: Quat::from_array(read_lane(&self.rotations, index)),
            scale: Vec3::from_array(read_lane(&self.scales, index)),
        }
    }

    /// Sets the transform of `joint` relative to its parent.
    ///
    /// # Panics
    /// If the skeleton has no such joint.
    #[inline]
    pub fn set_local(&mut self, joint: Joint, local: Transform) {
        self.set_local_in_lane(self.checked(joint), local);
    }

    #[inline]
    pub(crate) fn set_local_in_lane(&mut self, index: usize, local: Transform) {
        self.translations.set_lane(index, local.translation.to_array());
        self.rotations.set_lane(index, local.rotation.to_array());
        self.scales.set_lane(index, local.scale.to_array());
    }

    /// The value of each curve, by [`Curve::index`](crate::Curve::index).
    #[inline]
    pub fn curves(&self) -> &[f32] {
        &bytemuck::cast_slice(&self.curves)[..self.curve_count.into()]
    }

    /// The value of each curve, to change.
    #[inline]
    pub fn curves_mut(&mut self) -> &mut [f32] {
        let blocks = self.curves.len();
        &mut bytemuck::cast_slice_mut(self.curves.change(blocks))[..self.curve_count.into()]
    }

    /// Takes the properties in `channels` from `other`.
    ///
    /// # Panics
    /// If `other` is of another skeleton.
    pub fn copy_channels(&mut self, other: &Self, channels: Channels) {
        assert_eq!(self.skeleton, other.skeleton, "the poses are of different skeletons");
        for channel in channels {
            match channel {
                Channels::ROTATION => self.rotations.overwrite(&other.rotations),
                Channels::TRANSLATION => self.translations.overwrite(&other.translations),
                Channels::SCALE => self.scales.overwrite(&other.scales),
                Channels::CURVES => self.curves.overwrite(&other.curves),
                _ => {}
            }
        }
    }

    /// How many joints there are from the start of `block` on.
    #[inline(always)]
    pub(crate) fn joints_from(&self, block: usize) -> usize {
        usize::from(self.joint_count).wrapping_sub(block * LANES)
    }

    /// How many leading blocks of one of its properties may differ from the rest pose.
    #[inline(always)]
    pub(crate) fn not_at_rest(&self, property: &Planes<3>) -> usize {
        if self.base == PoseKind::Whole { property.changed() } else { property.len() }
    }

    #[inline]
    fn checked(&self, joint: Joint) -> usize {
        assert!(joint.0 < self.joint_count, "joint {} is not one of this pose's {}", joint.0, self.joint_count);
        joint.index()
    }

    /// Declares that this is its skeleton's rest pose.
    pub(crate) fn settle_as_rest(&mut self) {
        self.base = PoseKind::Whole;
        self.rotations.settle_from(0);
        self.translations.settle_from(0);
        self.scales.settle_from(0);
        self.curves.settle_from(0);
    }

    /// Becomes a pose with the base `other`, and any changes from it.
    #[inline]
    pub(crate) fn take_shape(&mut self, other: &Self) {
        if self.skeleton != other.skeleton || self.base != other.base {
            self.clone_from(other);
        }
    }

    /// The same for the poses of a [`Chorus`](crate::internal::Chorus), which have a block for each joint and curve.
    #[inline]
    pub(crate) fn take_shape_by_character(&mut self, other: &Self) {
        if self.skeleton != other.skeleton || self.base != other.base {
            self.take_counts(other);
            self.rotations.spread_from(&other.rotations, other.joint_count.into());
            self.translations.spread_from(&other.translations, other.joint_count.into());
            self.scales.spread_from(&other.scales, other.joint_count.into());
            self.curves.spread_from(&other.curves, other.curve_count.into());
        }
    }

    fn take_counts(&mut self, other: &Self) {
        (self.skeleton, self.base) = (other.skeleton, other.base);
        (self.joint_count, self.curve_count) = (other.joint_count, other.curve_count);
    }
}

impl Default for Pose {
    fn default() -> Self {
        Self::identity(Fingerprint::default().finish(), 0, 0)
    }
}

impl Clone for Pose {
    fn clone(&self) -> Self {
        let mut pose = Self::identity(self.skeleton, 0, 0);
        pose.clone_from(self);
        pose
    }

    fn clone_from(&mut self, source: &Self) {
        self.take_counts(source);
        self.rotations.clone_from(&source.rotations);
        self.translations.clone_from(&source.translations);
        self.scales.clone_from(&source.scales);
        self.curves.clone_from(&source.curves);
    }
}

impl PartialEq for Pose {
    fn eq(&self, other: &Self) -> bool {
        self.skeleton == other.skeleton
            && self.curves() == other.curves()
            && (0..self.joint_count).all(|index| self.local(Joint(index)) == other.local(Joint(index)))
    }
}
