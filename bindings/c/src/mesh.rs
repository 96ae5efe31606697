//! What a renderer needs to draw with a palette.

use crate::memory::fill;
use crate::model::{AnimModel, MODELS};
use crate::status::{AnimStatus, call, nth};
use crate::values::{AnimMatrix, AnimVec3};

/// One matrix of a palette, which is its joint's model matrix times its inverse bind matrix.
#[repr(C)]
pub struct AnimSlot {
    joint: u32,
    inverse_bind: AnimMatrix,
}

/// A vertex before skinning.
#[repr(C)]
pub struct AnimVertex {
    position: AnimVec3,
    normal: AnimVec3,
    /// Zero if the mesh has none.
    uv: [f32; 2],
    /// The places in a character's palette of its four heaviest influences.
    slots: [u32; 4],
    /// They sum to 1.
    weights: [f32; 4],
}

/// What each matrix of a palette stands for, to match it with meshes from the engine's own loader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_model_slots(
    model: AnimModel,
    slots: *mut AnimSlot,
    capacity: usize,
    count: *mut usize,
) -> AnimStatus {
    call(|| {
        let loaded = MODELS.get(model)?;
        let slot = |(joint, bind): (anim_graph::Joint, anim_graph::JointMatrix)| AnimSlot {
            joint: joint.index() as u32,
            inverse_bind: bind.into(),
        };
        let room = buffer!(slots, capacity, count).reserve(loaded.palette_len)?;
        fill(room, loaded.skins.iter().flat_map(|skin| skin.slots()).map(slot));
        Ok(())
    })
}

/// The vertices of one part. Every part is skinned: a rigid one follows a single slot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_model_vertices(
    model: AnimModel,
    part: usize,
    vertices: *mut AnimVertex,
    capacity: usize,
    count: *mut usize,
) -> AnimStatus {
    call(|| {
        let loaded = MODELS.get(model)?;
        let part = nth(loaded.model.parts().iter(), part, "part")?;
        let first = loaded.skins[..part.skin].iter().map(|skin| skin.joints().len()).sum::<usize>() + part.first_slot;
        let (mesh, (influences, _)) = (part.mesh.data(), part.mesh.heaviest_influences::<4>());
        buffer!(vertices, capacity, count).fill(influences.iter().enumerate().map(|(vertex, influences)| AnimVertex {
            position: mesh.positions[vertex].into(),
            normal: mesh.normals[vertex].into(),
            uv: mesh.uvs[0].get(vertex).copied().unwrap_or_default().into(),
            slots: influences.map(|influence| first as u32 + influence.slot),
            weights: influences.map(|influence| influence.weight),
        }))
    })
}

/// The vertices of one part's triangles, three for each, counter-clockwise from the front.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_model_indices(
    model: AnimModel,
    part: usize,
    indices: *mut u32,
    capacity: usize,
    count: *mut usize,
) -> AnimStatus {
    call(|| {
        let loaded = MODELS.get(model)?;
        let triangles = &nth(loaded.model.parts().iter(), part, "part")?.mesh.data().triangles;
        buffer!(indices, capacity, count).fill(triangles.as_flattened().iter().copied())
    })
}
