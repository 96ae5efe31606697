//! Arithmetic on whole poses, or on the part that a mask lets through.

use glam::Vec3;

use crate::{Curve, Joint, Kernels, Mask, Pose, Skeleton, Transform};

/// A scale below this has no reciprocal.
pub(crate) const LEAST_SCALE: f32 = 1e-6;

/// NaN is 0.
fn clamped(weight: f32, most: f32) -> f32 {
    if weight > 0.0 { weight.min(most) } else { 0.0 }
}

/// # Panics
/// Each of these panics if the poses and the mask are not all for one skeleton.
impl Pose {
    /// Takes the joints and curves of `other`.
    #[doc(alias = "copyBuffer")]
    pub fn copy_from(&mut self, other: &Self, mask: Option<&Mask>) {
        match mask {
            Some(_) => self.lerp(other, 1.0, mask),
            None => {
                assert_eq!(self.skeleton, other.skeleton, "the poses are of different skeletons");
                self.clone_from(other);
            }
        }
    }

    /// Goes back to the rest pose. For the pose that adds nothing, copy from [`Skeleton::identity`].
    #[doc(alias("clearBuffer", "clearFrame"))]
    pub fn clear(&mut self, skeleton: &Skeleton, mask: Option<&Mask>) {
        self.copy_from(skeleton.rest(), mask);
    }

    /// Moves towards `other` by `weight`, clamped between 0 and 1. Rotations take the shorter arc.
    #[doc(alias = "lerpBuffer")]
    pub fn lerp(&mut self, other: &Self, weight: f32, mask: Option<&Mask>) {
        Kernels::detect().blend(self, other, clamped(weight, 1.0), mask);
    }

    /// Applies `other` as a difference, by `weight`, clamped between 0 and 255: its rotations go after these, its
    /// translations and curves are added, and its scales multiply.
    #[doc(alias = "mulBuffer")]
    pub fn multiply(&mut self, other: &Self, weight: f32, mask: Option<&Mask>) {
        Kernels::detect().add(self, other, clamped(weight, 255.0), mask);
    }

    /// Becomes what undoes it in [`multiply`](Self::multiply), wherever the mask is above 0. A scale of 0 becomes 1.
    ///
    /// So an inverted reference pose times another is the difference to put in an additive layer.
    #[doc(alias = "inverseBuffer")]
    pub fn invert(&mut self, mask: Option<&Mask>) {
        assert!(mask.is_none_or(|mask| mask.skeleton_id() == self.skeleton), "the mask is for another skeleton");
        for joint in (0..self.joint_count).map(Joint).filter(|&joint| mask.is_none_or(|mask| mask.joint(joint) > 0.0)) {
            let Transform { translation, rotation, scale } = self.local(joint);
            let scale = Vec3::select(scale.abs().cmplt(Vec3::splat(LEAST_SCALE)), Vec3::ONE, scale.recip());
            self.set_local(joint, Transform { translation: -translation, rotation: rotation.conjugate(), scale });
        }
        for (index, value) in (0..).zip(self.curves_mut()) {
            if mask.is_none_or(|mask| mask.curve(Curve(index)) > 0.0) {
                *value = -*value;
            }
        }
    }
}
