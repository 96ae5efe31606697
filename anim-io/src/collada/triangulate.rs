//! From polygons, which can be concave and have holes, to triangles.

use glam::DVec3;

/// Triangles that face as the polygon does, as indices into `corners`. Each of `holes` is where a hole's corners start.
pub(super) fn triangulate(corners: &[DVec3], holes: &[u32], mut emit: impl FnMut([u32; 3])) {
    let outline = &corners[..holes.first().map_or(corners.len(), |&start| start as usize)];
    let count = outline.len();
    let edge = |index: usize| outline[(index + 1) % count] - outline[index % count];
    let normal: DVec3 = (1..count).map(|index| (outline[index] - outline[0]).cross(edge(index))).sum();
    let is_convex = holes.is_empty() && (0..count).all(|index| edge(index).cross(edge(index + 1)).dot(normal) >= 0.0);
    let Some(normal) = normal.try_normalize().filter(|_| !is_convex && corners.iter().all(|it| it.is_finite())) else {
        return (2..count as u32).for_each(|last| emit([0, last - 1, last]));
    };

    let (across, up) = normal.any_orthonormal_pair();
    let mut indices = Vec::<u32>::new();
    earcut::Earcut::new().earcut(
        corners.iter().map(|corner| [corner.dot(across), corner.dot(up)]),
        holes,
        &mut indices,
    );
    for &[a, b, c] in indices.as_chunks().0 {
        let [first, second, third] = [a, b, c].map(|index| corners[index as usize]);
        emit(if (second - first).cross(third - first).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] });
    }
}
