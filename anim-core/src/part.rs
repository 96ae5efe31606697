use std::ops::Range;
use std::sync::Arc;

use crate::{
    Curve, Joint, JointMatrix, Kernels, Material, Mesh, NameError, Pose, Skeleton, Skin, SkinError, SkinnedVertex,
    find_name,
};

/// A mesh in its place in a model.
///
/// Every part is skinned. A rigid one, such as a sword, has a mesh with no influences and one slot of a skin.
#[derive(Clone, Debug)]
pub struct Part {
    /// The node that holds the mesh. Only the skin moves the mesh.
    pub node: Joint,
    /// Which of that node's surfaces this is.
    pub surface: usize,
    /// Its vertices.
    pub mesh: Arc<Mesh>,
    /// Which of the model's skins moves it.
    pub skin: usize,
    /// The slot of that skin's palette that the mesh calls slot 0.
    pub first_slot: usize,
    /// The index of the curve that weights its first morph target. The other targets' curves follow.
    pub first_morph: usize,
    /// How it looks.
    pub material: Material,
}

impl Part {
    /// The slots of its skin's palette that it uses.
    pub fn slots(&self) -> Range<usize> {
        self.first_slot..self.first_slot.saturating_add(self.mesh.slot_count())
    }

    /// Its morph weights' places in [`Pose::curves`](crate::Pose::curves).
    pub fn morphs(&self) -> Range<usize> {
        self.first_morph..self.first_morph.saturating_add(self.mesh.data().morph_targets.len())
    }

    /// The curve of its model's `skeleton` that weights its only morph target with this name.
    pub fn morph(&self, skeleton: &Skeleton, name: &str) -> Result<Curve, NameError> {
        let names = skeleton.curve_names[..].get(self.morphs()).unwrap_or_default().iter().map(String::as_str);
        find_name("morph target", name, names).map(|target| Curve((self.first_morph + target) as u16))
    }

    /// Its vertices in `pose`, of which `palette` is its whole skin's.
    pub(crate) fn skin_into(&self, kernels: Kernels, palette: &[JointMatrix], pose: &Pose, out: &mut [SkinnedVertex]) {
        let (palette, weights) = (&palette[self.slots()], &pose.curves()[self.morphs()]);
        kernels.skin(&self.mesh, palette, weights, out);
        self.mesh.mix_in_dual_quaternions(palette, weights, out);
    }

    /// Checks that `skin` and its skeleton have all that the part uses.
    pub(crate) fn check_against(&self, skin: &Skin) -> Result<(), SkinError> {
        let skeleton = skin.skeleton();
        if self.node.index() >= skeleton.joints().len() {
            return Err(SkinError::MissingJoint { joint: self.node.index(), joints: skeleton.joints().len() });
        }
        for (kind, needed, available) in [
            ("joints in its skin", self.slots().end, skin.joints().len()),
            ("curves for its morph targets", self.morphs().end, skeleton.curves().len()),
        ] {
            if needed > available {
                return Err(SkinError::Shortfall {
                    node: skeleton.joint_name(self.node).into(),
                    kind,
                    needed,
                    available,
                });
            }
        }
        Ok(())
    }
}
