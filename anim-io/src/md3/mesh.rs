//! A surface's frame at rest is its mesh, and each other one a morph target.

use std::f32::consts::TAU;
use std::sync::{Arc, LazyLock};

use anim_core::{Mesh, MorphDelta, MorphTarget, RawMesh};
use glam::Vec3;

use super::file::Surface;
use crate::budget::Budget;
use crate::error::{Result, invalid};
use crate::mend::mend;

/// `surface` must have vertices.
pub(super) fn read(
    surface: &Surface<'_>,
    rest_frame: usize,
    budget: &Budget,
    warnings: &mut Vec<String>,
) -> Result<Arc<Mesh>> {
    let mut frames: Vec<_> = surface.vertices.chunks(surface.uvs().len()).collect();
    // Surfaces can overlap in the file, so its size does not bound them.
    budget.reserve(surface.vertices.len(), 2 * size_of::<MorphDelta>())?;
    budget.reserve(surface.triangles().len(), size_of::<[u32; 3]>())?;
    // A frame of one vertex still takes a whole SIMD packet.
    budget.reserve(frames.len(), 512)?;

    let rest = frames.remove(rest_frame);
    let target = |frame: &[[u8; 8]]| {
        let changed = (0..).zip(rest.iter().zip(frame)).filter(|(_, (from, to))| from != to);
        let deltas = changed.map(|(vertex, (from, to))| MorphDelta {
            vertex,
            position: position(to) - position(from),
            normal: normal(to) - normal(from),
            tangent: Vec3::ZERO,
        });
        MorphTarget { deltas: deltas.collect() }
    };
    let mut raw = RawMesh {
        positions: rest.iter().map(position).collect(),
        normals: rest.iter().map(normal).collect(),
        uvs: [surface.uvs().collect(), Vec::new()],
        triangles: surface.triangles().collect(),
        morph_targets: frames.into_iter().map(target).collect(),
        ..RawMesh::default()
    };
    warnings.extend(mend(&mut raw).into_iter().map(|mended| format!("surface `{}`: {mended}", surface.name)));
    let mesh = Mesh::new(raw).map_err(invalid)?;
    budget.instance(&mesh)?;
    Ok(mesh)
}

fn position(vertex: &[u8; 8]) -> Vec3 {
    Vec3::from_array([0, 2, 4].map(|at| f32::from(i16::from_le_bytes([vertex[at], vertex[at + 1]])) / 64.0))
}

/// From an angle down from +Z and an angle around it, each in 256ths of a turn.
fn normal(&[.., down, around]: &[u8; 8]) -> Vec3 {
    static SINES_AND_COSINES: LazyLock<[(f32, f32); 256]> =
        LazyLock::new(|| std::array::from_fn(|step| libm::sincosf(step as f32 * (TAU / 256.0))));
    let [(radius, z), (y, x)] = [down, around].map(|angle| SINES_AND_COSINES[usize::from(angle)]);
    Vec3::new(x * radius, y * radius, z)
}
