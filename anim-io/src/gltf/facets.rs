//! Flat normals, which glTF asks for where a primitive has none of its own.

use std::collections::HashMap;

use anim_core::internal::duplicate_vertices;
use anim_core::{MorphDelta, RawMesh};

use super::primitive::BYTES_PER_VERTEX;
use crate::budget::Budget;
use crate::error::Result;
use crate::normals::{Shading, area};

/// Parts the triangles of `mesh` so that normals computed from them are flat, and gives its morph targets theirs.
///
/// Its vertices keep their numbers. Returns how many copies of them now follow.
pub(super) fn separate(mesh: &mut RawMesh, budget: &Budget) -> Result<usize> {
    // Bad triangles are refused later.
    if mesh.triangles.as_flattened().iter().any(|&corner| corner as usize >= mesh.positions.len()) {
        return Ok(0);
    }
    let originals = renumber_corners(mesh, budget)?;
    if !originals.is_empty() {
        reserve_copies(mesh, &originals, budget)?;
        duplicate_vertices(mesh, &originals);
    }
    if !mesh.morph_targets.is_empty() {
        let mut shading = Shading::new(mesh, &Vec::from_iter(0..mesh.positions.len() as u32));
        for target in &mut mesh.morph_targets {
            target.deltas = shading.with_normals(target.deltas.iter().copied(), budget)?;
        }
    }
    Ok(originals.len())
}

/// Leaves each vertex to the triangles that face as its first does, and returns the original of each new number.
fn renumber_corners(mesh: &mut RawMesh, budget: &Budget) -> Result<Vec<u32>> {
    let RawMesh { positions, triangles, morph_targets, .. } = mesh;
    let can_fold = morph_targets.iter().any(|target| !target.deltas.is_empty());
    let (mut facings, mut copies, mut originals) = (vec![None; positions.len()], HashMap::new(), Vec::new());
    for (number, corners) in (0..).zip(triangles) {
        let facing = match area(corners.map(|vertex| positions[vertex as usize].as_dvec3())).try_normalize() {
            // A morph target can turn any two triangles apart.
            _ if can_fold => [number; 3],
            // Adding zero makes -0 the same as 0.
            Some(normal) => (normal.as_vec3() + 0.0).to_array().map(f32::to_bits),
            None => continue,
        };
        for vertex in corners.iter_mut().filter(|vertex| *facings[**vertex as usize].get_or_insert(facing) != facing) {
            let next = (positions.len() + originals.len()) as u32;
            let copy = if can_fold { next } else { *copies.entry((*vertex, facing)).or_insert(next) };
            if copy == next {
                budget.reserve(1, BYTES_PER_VERTEX)?;
                originals.push(*vertex);
            }
            *vertex = copy;
        }
    }
    Ok(originals)
}

/// Asks for the attributes and morph deltas that the copies of `originals` will have.
fn reserve_copies(mesh: &RawMesh, originals: &[u32], budget: &Budget) -> Result<()> {
    let RawMesh { positions, uvs: [first, second], colors, influences, .. } = mesh;
    let attributes = size_of_val(&positions[..]) + size_of_val(&first[..]) + size_of_val(&second[..]);
    let attributes = attributes + size_of_val(&colors[..]) + size_of_val(&influences[..]);
    budget.reserve(originals.len(), attributes / positions.len())?;

    let mut copies = vec![0; positions.len()];
    originals.iter().for_each(|&vertex| copies[vertex as usize] += 1);
    let mut deltas = mesh.morph_targets.iter().flat_map(|target| &target.deltas);
    deltas.try_for_each(|delta| budget.reserve(copies[delta.vertex as usize], size_of::<MorphDelta>()))
}
