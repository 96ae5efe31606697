use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3};

use crate::id::Fingerprint;
use crate::{Channels, ContentId, Joint, Transform};

/// How many joints or curves share a [`Plane`].
pub(crate) const LANES: usize = 16;

/// One component of sixteen joints, or sixteen curves.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Plane(pub(crate) [f32; LANES]);

impl Plane {
    const ZERO: Self = Self([0.0; LANES]);
    const ONE: Self = Self([1.0; LANES]);
}

/// The local transform of every joint of a skeleton, and the value of every curve.
///
/// Start from a clone of [`Skeleton::rest`](crate::Skeleton::rest), or from the empty default, which takes the shape
/// of whatever is sampled or copied into it.
#[derive(Debug)]
pub struct Pose {
    skeleton: ContentId,
    joint_count: u16,
    curve_count: u16,
    pub(crate) rotations: Vec<[Plane; 4]>,
    pub(crate) translations: Vec<[Plane; 3]>,
    pub(crate) scales: Vec<[Plane; 3]>,
    pub(crate) curves: Vec<[Plane; 1]>,
}

impl Pose {
    pub(crate) fn identity(skeleton: ContentId, joint_count: usize, curve_count: usize) -> Self {
        let blocks = joint_count.div_ceil(LANES);
        Self {
            skeleton,
            joint_count: joint_count as u16,
            curve_count: curve_count as u16,
            rotations: vec![[Plane::ZERO, Plane::ZERO, Plane::ZERO, Plane::ONE]; blocks],
            translations: vec![[Plane::ZERO; 3]; blocks],
            scales: vec![[Plane::ONE; 3]; blocks],
            curves: vec![[Plane::ZERO]; curve_count.div_ceil(LANES)],
        }
    }

    /// The [`id`](crate::Skeleton::id) of the skeleton that this is a pose of.
    #[inline]
    pub fn skeleton_id(&self) -> ContentId {
        self.skeleton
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
    #[inline]
    pub fn local(&self, joint: Joint) -> Transform {
        let index = self.checked(joint);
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
        let index = self.checked(joint);
        write_lane(&mut self.translations, index, local.translation.to_array());
        write_lane(&mut self.rotations, index, local.rotation.to_array());
        write_lane(&mut self.scales, index, local.scale.to_array());
    }

    /// The value of each curve, by [`Curve::index`](crate::Curve::index).
    #[inline]
    pub fn curves(&self) -> &[f32] {
        &bytemuck::cast_slice(&self.curves)[..self.curve_count.into()]
    }

    /// The value of each curve, to change.
    #[inline]
    pub fn curves_mut(&mut self) -> &mut [f32] {
        &mut bytemuck::cast_slice_mut(&mut self.curves)[..self.curve_count.into()]
    }

    /// Takes the properties in `channels` from `other`.
    ///
    /// # Panics
    /// If `other` is of another skeleton.
    pub fn copy_channels(&mut self, other: &Self, channels: Channels) {
        assert_eq!(self.skeleton, other.skeleton, "the poses are of different skeletons");
        for channel in channels {
            match channel {
                Channels::ROTATION => self.rotations.copy_from_slice(&other.rotations),
                Channels::TRANSLATION => self.translations.copy_from_slice(&other.translations),
                Channels::SCALE => self.scales.copy_from_slice(&other.scales),
                Channels::CURVES => self.curves.copy_from_slice(&other.curves),
                _ => {}
            }
        }
    }

    #[inline]
    fn checked(&self, joint: Joint) -> usize {
        assert!(joint.0 < self.joint_count, "joint {} is not one of this pose's {}", joint.0, self.joint_count);
        joint.index()
    }

    /// Becomes a pose of the same skeleton as `other`, with any values.
    #[inline]
    pub(crate) fn take_shape(&mut self, other: &Self) {
        if self.skeleton != other.skeleton {
            self.clone_from(other);
        }
    }
}

#[inline]
pub(crate) fn read_lane<const N: usize>(blocks: &[[Plane; N]], index: usize) -> [f32; N] {
    blocks[index / LANES].each_ref().map(|plane| plane.0[index % LANES])
}

#[inline]
pub(crate) fn write_lane<const N: usize>(blocks: &mut [[Plane; N]], index: usize, values: [f32; N]) {
    blocks[index / LANES].iter_mut().zip(values).for_each(|(plane, value)| plane.0[index % LANES] = value);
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
        (self.skeleton, self.joint_count, self.curve_count) = (source.skeleton, source.joint_count, source.curve_count);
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
