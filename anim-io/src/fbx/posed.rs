//! Maya writes a skinned mesh's points as they were bound, but its normals as they are in the frame that was showing.
//! Skinned again, those turn twice. No flag says so, but the triangles do.

use glam::{Mat3, Vec3};
use ufbx::Mesh;

use super::values::matrix;
use crate::assembly::Corners;

/// How much nearer to their triangles' own the normals must come, as a mean cosine, to be taken for posed ones.
const CLEAR_GAIN: f64 = 0.005;

/// What the scene's own pose does to the axes at each point of a mesh.
pub(super) struct Posing(Vec<Mat3>);

impl Posing {
    /// `None` if the mesh is not skinned, or is as it was bound.
    pub(super) fn of(mesh: &Mesh) -> Option<Self> {
        let skin = mesh.skin_deformers.first().filter(|skin| skin.vertices.len() >= mesh.num_vertices)?;
        let placed = &mesh.element.instances.first()?.geometry_to_world;
        let axes = |all: &ufbx::Matrix| Mat3::from_mat4(matrix(all).to_mat4());
        let to_mesh = axes(placed).try_inverse()?;
        if skin.clusters.iter().all(|it| (to_mesh * axes(&it.geometry_to_world)).abs_diff_eq(Mat3::IDENTITY, 1e-2)) {
            return None;
        }
        let at = |point| to_mesh * axes(&ufbx::get_skin_vertex_matrix(skin, point, placed));
        Some(Self((0..mesh.num_vertices).map(at).collect()))
    }

    /// Takes normals and tangents back to the bind pose, if they fit the triangles better there, and says whether it did.
    pub(super) fn undo(&self, corners: &mut Corners, positions: &[Vec3]) -> bool {
        let axes = || corners.points.iter().map(|&point| self.0[point as usize]);
        let unposed = axes().zip(&corners.normals).map(|(axes, &normal)| axes.transpose() * normal);
        let unposed: Vec<_> = unposed.map(Vec3::normalize_or_zero).collect();
        if unposed.is_empty() {
            return false;
        }
        let gain = |triangle: &[u32; 3]| {
            let triangle = triangle.map(|corner| corner as usize);
            let [a, b, c] = triangle.map(|corner| positions[corners.points[corner] as usize]);
            let changes = triangle.map(|corner| unposed[corner] - corners.normals[corner].normalize_or_zero());
            f64::from((b - a).cross(c - a).normalize_or_zero().dot(changes.iter().sum()) / 3.0)
        };
        if corners.triangles.iter().map(gain).sum::<f64>() <= CLEAR_GAIN * corners.triangles.len() as f64 {
            return false;
        }
        for (axes, tangent) in axes().zip(&mut corners.tangents) {
            *tangent = (axes.inverse_or_zero() * tangent.truncate()).normalize_or_zero().extend(tangent.w);
        }
        corners.normals = unposed;
        true
    }
}
