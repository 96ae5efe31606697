use std::sync::Arc;

use crate::id::Fingerprint;
use crate::planes::{LANES, Plane, read_lane, write_lane};
use crate::{ContentId, Curve, Joint, NameError, Skeleton};

mod morphs;
mod pattern;
mod shares;

pub use shares::{Shares, average_share, body_weight};

/// Why a mask cannot be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum MaskError {
    #[error("in the mask pattern: {0}")]
    Name(NameError),
    #[error("the mask pattern has a quote that is not closed, or not followed by a space, at `{at}`")]
    Quote { at: String },
    #[error("the mask pattern has a sign with no name after it, at `{at}`")]
    LoneSign { at: String },
    #[error("the mask has {given} weights for {kind}, but the skeleton has {expected}")]
    Length { kind: &'static str, given: usize, expected: usize },
    #[error("the mask gives `{name}` the weight {}, which is not between 0 and 1", crate::internal::brief(.weight))]
    Weight { name: String, weight: f32 },
}

// Not `#[from]`, which would have error reports print the cause twice.
impl From<NameError> for MaskError {
    fn from(error: NameError) -> Self {
        Self::Name(error)
    }
}

/// A weight from 0 to 1 for each joint and curve of a skeleton.
#[derive(Debug)]
pub struct Mask {
    id: ContentId,
    skeleton: ContentId,
    pub(crate) joints: Vec<[Plane; 1]>,
    pub(crate) curves: Vec<[Plane; 1]>,
    /// Every weight is 0 or 1, so a blend at full weight only has to choose.
    pub(crate) is_hard: bool,
    pub(crate) splits_trunk: bool,
    /// Each parent and child whose weights differ.
    pub(crate) edges: Vec<[Joint; 2]>,
}

impl Mask {
    /// A mask from a pattern such as `*waist -*knee foot`.
    ///
    /// Pieces are separated by white space and apply from left to right, starting from nothing:
    ///
    /// | Piece | Effect |
    /// |---|---|
    /// | `name` | Includes that joint or, if no joint has the name, every curve that has |
    /// | `*name` | Includes the joint and all its descendants |
    /// | `-name`, `-*name` | Leaves them out again |
    /// | `"left arm"` | A name with spaces; `""` inside it is one quote |
    /// | `#12` | The joint with that [`source`](crate::RawJoint::source) number, for names that repeat |
    pub fn from_pattern(skeleton: &Skeleton, pattern: &str) -> Result<Arc<Self>, MaskError> {
        Self::from_flags(skeleton, &vec![false; skeleton.joints().len()])?.with_pattern(skeleton, pattern)
    }

    /// A mask of the joints whose flag is set, by [`Joint::index`], and of no curve.
    pub fn from_flags(skeleton: &Skeleton, joints: &[bool]) -> Result<Arc<Self>, MaskError> {
        let joints: Vec<_> = joints.iter().map(|&flag| f32::from(flag)).collect();
        Self::from_weights(skeleton, &joints, &vec![0.0; skeleton.curves().len()])
    }

    /// A mask from a weight for each joint, by [`Joint::index`], and each curve, by [`Curve::index`].
    pub fn from_weights(skeleton: &Skeleton, joints: &[f32], curves: &[f32]) -> Result<Arc<Self>, MaskError> {
        Ok(Arc::new(Self {
            id: Fingerprint::default().id(skeleton.id()).slice(joints).slice(curves).finish(),
            skeleton: skeleton.id(),
            joints: planes("joints", joints, skeleton.joints().map(|joint| skeleton.joint_name(joint)))?,
            curves: planes("curves", curves, skeleton.curves().map(|curve| skeleton.curve_name(curve)))?,
            splits_trunk: skeleton.trunk.is_split_by(joints),
            edges: edges(skeleton, joints),
            is_hard: joints.iter().chain(curves).all(|&weight| weight == 0.0 || weight == 1.0),
        }))
    }

    /// This mask with a [pattern](Self::from_pattern) applied on top.
    ///
    /// # Panics
    /// If the mask was made for another skeleton.
    pub fn with_pattern(&self, skeleton: &Skeleton, pattern: &str) -> Result<Arc<Self>, MaskError> {
        assert_eq!(self.skeleton, skeleton.id(), "the mask was made for another skeleton");
        let mut joints: Vec<_> = skeleton.joints().map(|joint| self.joint(joint)).collect();
        let mut curves: Vec<_> = skeleton.curves().map(|curve| self.curve(curve)).collect();
        pattern::apply(skeleton, pattern, &mut joints, &mut curves)?;
        Self::from_weights(skeleton, &joints, &curves)
    }

    /// Equal for masks with equal content.
    pub fn id(&self) -> ContentId {
        self.id
    }

    /// The [`id`](Skeleton::id) of the skeleton that the mask is for.
    pub fn skeleton_id(&self) -> ContentId {
        self.skeleton
    }

    /// The weight of `joint`.
    pub fn joint(&self, joint: Joint) -> f32 {
        read_lane(&self.joints, joint.index())[0]
    }

    /// The weight of `curve`.
    pub fn curve(&self, curve: Curve) -> f32 {
        read_lane(&self.curves, curve.index())[0]
    }
}

fn edges(skeleton: &Skeleton, weights: &[f32]) -> Vec<[Joint; 2]> {
    let bones = skeleton.joints().filter_map(|joint| Some([skeleton.parent(joint)?, joint]));
    bones.filter(|[parent, joint]| weights[parent.index()] != weights[joint.index()]).collect()
}

fn planes<'a>(
    kind: &'static str,
    weights: &[f32],
    names: impl ExactSizeIterator<Item = &'a str>,
) -> Result<Vec<[Plane; 1]>, MaskError> {
    if weights.len() != names.len() {
        return Err(MaskError::Length { kind, given: weights.len(), expected: names.len() });
    }
    let mut planes = vec![[Plane::default()]; weights.len().div_ceil(LANES)];
    for (index, (&weight, name)) in weights.iter().zip(names).enumerate() {
        if !(0.0..=1.0).contains(&weight) {
            return Err(MaskError::Weight { name: name.into(), weight });
        }
        write_lane(&mut planes, index, [weight]);
    }
    Ok(planes)
}
