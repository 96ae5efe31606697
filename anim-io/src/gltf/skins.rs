use std::sync::Arc;

use anim_core::internal::depths;
use anim_core::{JointMatrix, Skin};
use glam::Mat4;

use super::schema::{self, ElementType};
use super::{Reader, Rig, Scene};
use crate::budget::BYTES_PER_JOINT;
use crate::error::{Locate, Result, invalid};

/// One skin for each that `scene` lists.
pub(super) fn read(reader: &Reader<'_>, scene: &Scene, rig: &Rig) -> Result<Vec<Arc<Skin>>> {
    let depths = depths(&rig.skeleton);
    let read = |skin: &schema::Skin| {
        let joints = skin.joints.iter().map(|&node| rig.joint(node));
        let ancestors = joints.clone().map(|joint| depths[joint.index()]).fold(0, usize::saturating_add);
        reader.budget.reserve(joints.len() + ancestors.min(depths.len()), BYTES_PER_JOINT)?;
        Skin::new(&rig.skeleton, joints.zip(inverse_binds(reader, skin).via("inverseBindMatrices")?)).map_err(invalid)
    };
    scene.skins.iter().map(|index| read(&reader.document.skins[index.get()]).at(index)).collect()
}

/// At least one for each joint.
fn inverse_binds(reader: &Reader<'_>, skin: &schema::Skin) -> Result<Vec<JointMatrix>> {
    let joints = skin.joints.len();
    let Some(accessor) = skin.inverse_bind_matrices else { return Ok(vec![JointMatrix::IDENTITY; joints]) };
    let matrices = reader.accessors.read(accessor, ElementType::Mat4)?;
    if matrices.len() < joints {
        return Err(invalid(format!("there are {} matrices for {joints} joints", matrices.len()))).at(accessor);
    }
    Ok(matrices.iter().map(|matrix| JointMatrix::from_mat4(Mat4::from_cols_array(matrix))).collect())
}
