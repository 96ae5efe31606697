mod clothes;
mod cover;
mod simplify;
mod stored;

use std::sync::Arc;

use cover::Cover;
pub use simplify::simplified;

use crate::id::Fingerprint;
use crate::kernels::Walk;
use crate::{ContentId, Joint, JointMatrix, Skeleton};

/// Why joints and matrices do not make a skin, or a skin does not fit a mesh.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum SkinError {
    #[error("a skin has {count} joints, but it must have between 1 and {}", Skeleton::LIMIT)]
    Size { count: usize },
    #[error("there is no joint {joint} in a skeleton of {joints}")]
    MissingJoint { joint: usize, joints: usize },
    #[error("the mesh on `{node}` needs {needed} {kind}, but there are only {available}")]
    Shortfall { node: String, kind: &'static str, needed: usize, available: usize },
    #[error("the inverse bind matrix of joint `{name}` is not finite")]
    BadMatrix { name: String },
    #[error("the garment and the body have no joint name in common")]
    NoCommonJoint,
}

/// How a mesh's palette is made from a skeleton: which joint fills each *slot*, and that slot's inverse bind matrix.
///
/// One skeleton can have many skins, such as a body and its clothes.
#[derive(Debug)]
pub struct Skin {
    id: ContentId,
    skeleton: Arc<Skeleton>,
    joints: Vec<Joint>,
    inverse_binds: Vec<JointMatrix>,
    pub(crate) walk: Walk,
    pub(crate) cover: Option<Cover>,
    worn: Vec<Worn>,
}

/// A part that a skin covers, which counts towards the skin's ID.
#[derive(Debug)]
struct Worn {
    mesh: ContentId,
    first_slot: usize,
    first_morph: usize,
}

impl Skin {
    /// A skin with one slot for each of `slots`, in that order.
    pub fn new(
        skeleton: &Arc<Skeleton>,
        slots: impl IntoIterator<Item = (Joint, JointMatrix)>,
    ) -> Result<Arc<Self>, SkinError> {
        let (joints, inverse_binds): (Vec<_>, Vec<_>) = slots.into_iter().unzip();
        check(skeleton, &joints, &inverse_binds)?;
        Ok(Self::assemble(skeleton, joints, inverse_binds, None, Vec::new()))
    }

    fn assemble(
        skeleton: &Arc<Skeleton>,
        joints: Vec<Joint>,
        inverse_binds: Vec<JointMatrix>,
        cover: Option<Cover>,
        worn: Vec<Worn>,
    ) -> Arc<Self> {
        let mut fingerprint = Fingerprint::default();
        for &Worn { mesh, first_slot, first_morph } in &worn {
            fingerprint.id(mesh).value([first_slot as u64, first_morph as u64]);
        }
        let id = fingerprint.slice(&joints).slice(&inverse_binds).id(skeleton.id()).finish();
        let walk = Walk::new(skeleton, &joints, &inverse_binds);
        Arc::new(Self { id, skeleton: skeleton.clone(), joints, inverse_binds, walk, cover, worn })
    }

    /// A skin of every joint, by [`Joint::index`], for a mesh that was modelled in the rest pose.
    ///
    /// A joint that is scaled to nothing at rest gets the identity.
    pub fn at_rest(skeleton: &Arc<Skeleton>) -> Result<Arc<Self>, SkinError> {
        let invert = |matrix: JointMatrix| matrix.inverse().unwrap_or_default();
        Self::new(skeleton, skeleton.joints().zip(skeleton.model_matrices(skeleton.rest()).into_iter().map(invert)))
    }

    /// Equal for skins with equal content.
    #[inline]
    pub fn id(&self) -> ContentId {
        self.id
    }

    /// The skeleton that it follows.
    #[inline]
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.skeleton
    }

    /// The joint of each slot. A palette has as many matrices.
    #[inline]
    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    /// The joint and inverse bind matrix of each slot.
    pub fn slots(&self) -> impl ExactSizeIterator<Item = (Joint, JointMatrix)> {
        self.joints.iter().copied().zip(self.inverse_binds.iter().copied())
    }

    /// The matrix of each slot that takes the mesh into its joint's space.
    pub fn inverse_binds(&self) -> &[JointMatrix] {
        &self.inverse_binds
    }
}

fn check(skeleton: &Skeleton, joints: &[Joint], inverse_binds: &[JointMatrix]) -> Result<(), SkinError> {
    if !(1..=Skeleton::LIMIT).contains(&joints.len()) {
        return Err(SkinError::Size { count: joints.len() });
    }
    for (&joint, inverse_bind) in joints.iter().zip(inverse_binds) {
        if joint.index() >= skeleton.joints().len() {
            return Err(SkinError::MissingJoint { joint: joint.index(), joints: skeleton.joints().len() });
        }
        if !inverse_bind.is_finite() {
            return Err(SkinError::BadMatrix { name: skeleton.joint_name(joint).into() });
        }
    }
    Ok(())
}
