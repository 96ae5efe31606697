//! Exporters write NaN or zero shading data for degenerate triangles. That is no reason to refuse a character.

use anim_core::RawMesh;
use glam::{Vec2, Vec3, Vec4};

/// Replaces unusable normals, tangents and texture coordinates, and returns a sentence for each kind replaced.
///
/// Each attribute must have one entry for each position, or none, and there must be normals if there are tangents.
pub(crate) fn mend(mesh: &mut RawMesh) -> Vec<String> {
    let mut normals = 0;
    if !mesh.normals.iter().all(is_direction) {
        let computed = mesh.computed_normals();
        normals = replace(&mut mesh.normals, is_direction, |vertex| computed[vertex]);
    }
    let is_tangent = |tangent: &Vec4| is_direction(&tangent.truncate()) && tangent.w.is_finite();
    let across_normal = |vertex: usize| mesh.normals[vertex].normalize().any_orthonormal_vector().extend(1.0);
    let tangents = replace(&mut mesh.tangents, is_tangent, across_normal);
    let uvs = mesh.uvs.iter_mut().map(|uvs| replace(uvs, |uv| uv.is_finite(), |_| Vec2::ZERO)).sum();

    let deltas = mesh.morph_targets.iter_mut().flat_map(|target| &mut target.deltas);
    let changes = deltas.flat_map(|delta| [&mut delta.normal, &mut delta.tangent]);
    let changes = replace(changes, |change| change.is_finite(), |_| Vec3::ZERO);

    let counts = [
        (normals, "normals that are zero or not finite were computed from the triangles"),
        (tangents, "tangents that are zero or not finite were set at right angles to their normals"),
        (uvs, "texture coordinates that are not finite were set to zero"),
        (changes, "morphed normals or tangents that are not finite were left unmorphed"),
    ];
    counts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{what} ({count})")).collect()
}

fn is_direction(vector: &Vec3) -> bool {
    vector.length_squared().is_normal()
}

/// Returns how many of `values` were not sound.
fn replace<'a, T: 'a>(
    values: impl IntoIterator<Item = &'a mut T>,
    is_sound: impl Fn(&T) -> bool,
    replacement: impl Fn(usize) -> T,
) -> usize {
    let mut count = 0;
    for (index, value) in values.into_iter().enumerate().filter(|(_, value)| !is_sound(value)) {
        *value = replacement(index);
        count += 1;
    }
    count
}
