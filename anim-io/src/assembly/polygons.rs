//! From polygons over shared points to a mesh, in which a point is a vertex for each different look that it has.

use std::sync::Arc;

use anim_core::{Influence, Mesh, MorphDelta, MorphTarget, RawMesh};
use glam::{Vec2, Vec3, Vec4};

use super::Omissions;
use crate::budget::Budget;
use crate::error::{Result, invalid};
use crate::mend::mend;
use crate::normals::Shading;

/// A vertex's attributes, and the skinning kernel's copy.
const BYTES_PER_VERTEX: usize = 128;

/// What all the polygons that meet at a point share.
#[derive(Default)]
pub(crate) struct Points {
    pub(crate) positions: Vec<Vec3>,
    /// For every point, unless the mesh is rigid.
    pub(crate) weights: Option<Weights>,
    /// One for each point, or none.
    pub(crate) dual_quaternion_shares: Vec<f32>,
    pub(crate) shapes: Vec<Shape>,
}

/// The points that a morph target moves, and how far.
pub(crate) type Shape = Vec<(u32, Vec3)>;

/// Any number of influences for each point.
pub(crate) struct Weights {
    /// The slot for a point that no joint moves.
    spare_slot: u32,
    starts: Vec<usize>,
    influences: Vec<Influence>,
}

/// One surface's triangles. Each attribute has an entry for each corner, or none.
#[derive(Default)]
pub(crate) struct Corners {
    /// Each is one of the mesh's points.
    pub(crate) points: Vec<u32>,
    pub(crate) normals: Vec<Vec3>,
    pub(crate) tangents: Vec<Vec4>,
    /// From the bottom left of an image.
    pub(crate) uvs: [Vec<Vec2>; 2],
    pub(crate) colors: Vec<Vec4>,
    /// Each of three corners.
    pub(crate) triangles: Vec<[u32; 3]>,
}

/// `tangent`, with the side that `bitangent` is on.
pub(crate) fn tangent(normal: Vec3, tangent: Vec3, bitangent: Vec3) -> Vec4 {
    tangent.extend(if normal.cross(tangent).dot(bitangent) < 0.0 { -1.0 } else { 1.0 })
}

impl Weights {
    /// For a skin of so many joints. A point with no weight follows the slot after theirs.
    pub(crate) fn new(joints: usize) -> Self {
        Self { spare_slot: joints as u32, starts: vec![0], influences: Vec::new() }
    }

    /// Adds the next point.
    pub(crate) fn push(&mut self, influences: impl IntoIterator<Item = Influence>) {
        let start = self.influences.len();
        self.influences.extend(influences.into_iter().filter(|influence| influence.weight != 0.0));
        if self.influences.len() == start {
            self.influences.push(Influence { slot: self.spare_slot, weight: 1.0 });
        }
        self.starts.push(self.influences.len());
    }

    /// As many for each of `points` as any has.
    fn padded(&self, points: &[u32], budget: &Budget) -> Result<Vec<Influence>> {
        let of = |&point: &u32| &self.influences[self.starts[point as usize]..self.starts[point as usize + 1]];
        let width = points.iter().map(|point| of(point).len()).max().unwrap_or(1);
        budget.reserve(points.len(), 2 * width * size_of::<Influence>())?;
        let mut padded = vec![Influence::default(); points.len() * width];
        for (padded, influences) in padded.chunks_exact_mut(width).zip(points.iter().map(of)) {
            padded[..influences.len()].copy_from_slice(influences);
        }
        Ok(padded)
    }
}

impl Points {
    /// The mesh of one surface of the mesh called `name`. Its vertices are in the order of their points.
    pub(crate) fn mesh(
        &self,
        corners: &Corners,
        name: &str,
        budget: &Budget,
        omissions: &Omissions,
    ) -> Result<Arc<Mesh>> {
        let (kept, vertex_of_corner) = corners.weld();
        budget.reserve(kept.len(), BYTES_PER_VERTEX)?;
        let points = gather(&corners.points, &kept);
        let from_top_left = |uv: Vec2| Vec2::new(uv.x, 1.0 - uv.y);
        let mut mesh = RawMesh {
            positions: gather(&self.positions, &points),
            normals: gather(&corners.normals, &kept),
            tangents: gather(&corners.tangents, &kept),
            uvs: corners.uvs.each_ref().map(|uvs| gather(uvs, &kept).into_iter().map(from_top_left).collect()),
            colors: gather(&corners.colors, &kept),
            triangles: corners.triangles.iter().map(|all| all.map(|one| vertex_of_corner[one as usize])).collect(),
            dual_quaternion_shares: gather(&self.dual_quaternion_shares, &points),
            ..RawMesh::default()
        };
        if let Some(weights) = &self.weights {
            mesh.influences = weights.padded(&points, budget)?;
        }
        if mesh.normals.is_empty() || !self.shapes.is_empty() {
            let mut shading = Shading::new(&mesh, &points);
            if mesh.normals.is_empty() {
                mesh.normals = shading.normals();
            }
            for shape in &self.shapes {
                budget.reserve(shape.len() + 16, 4)?;
                let deltas = shading.with_normals(deltas(shape, &points), budget)?;
                mesh.morph_targets.push(MorphTarget { deltas });
            }
        }
        mend(&mut mesh).into_iter().for_each(|remark| omissions.note(remark, name));
        Mesh::new(mesh).map_err(invalid)
    }
}

impl Corners {
    /// The corners that become vertices, by point and then by normal, and the vertex of each corner.
    fn weld(&self) -> (Vec<u32>, Vec<u32>) {
        let mut order: Vec<_> = self.points.iter().copied().zip(0_u32..).collect();
        order.sort_unstable();
        let (mut kept, mut vertex_of_corner, mut looks) = (Vec::new(), vec![0; order.len()], Vec::new());
        for at_point in order.chunk_by(|a, b| a.0 == b.0) {
            looks.clear();
            looks.extend(at_point.iter().map(|&(_, corner)| (self.look(corner as usize), corner)));
            looks.sort_unstable();
            for alike in looks.chunk_by(|a, b| a.0 == b.0) {
                alike.iter().for_each(|&(_, corner)| vertex_of_corner[corner as usize] = kept.len() as u32);
                kept.push(alike[0].1);
            }
        }
        (kept, vertex_of_corner)
    }

    /// The bits of a corner's attributes, normal first.
    fn look(&self, corner: usize) -> [[u32; 4]; 4] {
        let [first, second] = self.uvs.each_ref().map(|uvs| uvs.get(corner).copied().unwrap_or_default());
        let normal = self.normals.get(corner).copied().unwrap_or_default().extend(0.0);
        let [tangent, color] = [&self.tangents, &self.colors].map(|all| all.get(corner).copied().unwrap_or_default());
        // Adding zero makes -0 the same as 0.
        [normal, Vec4::new(first.x, first.y, second.x, second.y), tangent, color]
            .map(|four: Vec4| (four + 0.0).to_array().map(f32::to_bits))
    }
}

/// The entries of `values` at `indices`, unless it has none.
fn gather<T: Copy>(values: &[T], indices: &[u32]) -> Vec<T> {
    if values.is_empty() { Vec::new() } else { indices.iter().map(|&index| values[index as usize]).collect() }
}

/// What `shape` does to the vertices of `points`, which are in order.
fn deltas<'a>(shape: &'a Shape, points: &'a [u32]) -> impl Iterator<Item = MorphDelta> + 'a {
    shape.iter().filter(|(_, offset)| *offset != Vec3::ZERO).flat_map(move |&(point, position)| {
        let first = points.partition_point(|&other| other < point);
        let vertices = (first..points.len()).take_while(move |&vertex| points[vertex] == point);
        vertices.map(move |vertex| MorphDelta { vertex: vertex as u32, position, ..MorphDelta::default() })
    })
}
