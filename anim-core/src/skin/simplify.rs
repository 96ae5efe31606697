//! A skin that follows fewer joints, for characters far away.

use std::sync::Arc;

use super::Skin;
use crate::{Joint, JointMatrix, Mask};

/// Inverse binds that differ by less than this share of their largest entry differ only by an exporter's rounding.
const ROUNDING: f32 = 1e-4;

/// A skin with the slots of `skin` that follows only the joints in `kept`, their ancestors and the roots. Every other
/// joint rides on the nearest of those above it, as it does at rest.
///
/// # Panics
/// If the mask was made for another skeleton.
pub fn simplified(skin: &Skin, kept: &Mask) -> Arc<Skin> {
    let skeleton = &skin.skeleton;
    assert_eq!(kept.skeleton_id(), skeleton.id(), "the mask was made for another skeleton");
    let mut is_kept: Vec<_> = skeleton.joints().map(|joint| kept.joint(joint) > 0.0).collect();
    for joint in skeleton.joints().rev() {
        match skeleton.parent(joint) {
            Some(parent) => is_kept[parent.index()] |= is_kept[joint.index()],
            None => is_kept[joint.index()] = true,
        }
    }
    let mut mounts: Vec<(Joint, JointMatrix)> = Vec::new();
    for joint in skeleton.joints() {
        let above = skeleton.parent(joint).filter(|_| !is_kept[joint.index()]).map(|parent| mounts[parent.index()]);
        let ride = |(mount, offset)| (mount, offset * skeleton.rest().local(joint).to_matrix());
        mounts.push(above.map_or((joint, JointMatrix::IDENTITY), ride));
    }
    let mut own_binds = vec![None; mounts.len()];
    skin.slots().for_each(|(joint, bind)| _ = own_binds[joint.index()].get_or_insert(bind));
    let (joints, inverse_binds) = skin
        .slots()
        .map(|(joint, bind)| {
            let (mount, offset) = mounts[joint.index()];
            let folded = offset * bind;
            // A slot that equals another is copied, not worked out.
            let twin = own_binds[mount.index()].filter(|own| is_near(own, &folded));
            (mount, if mount == joint { bind } else { twin.unwrap_or(folded) })
        })
        .unzip();
    Skin::assemble(skeleton, joints, inverse_binds, None, Vec::new())
}

fn is_near(a: &JointMatrix, b: &JointMatrix) -> bool {
    a.0.iter().zip(&b.0).all(|(a, b)| {
        let size = a.iter().fold(0.0, |size, entry| entry.abs().max(size));
        a.iter().zip(b).all(|(a, b)| (a - b).abs() <= ROUNDING * size)
    })
}
