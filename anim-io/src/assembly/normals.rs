//! Normals from triangles. Exporters seldom write a morph target's, and a face that is lit as if at rest looks wrong.

use anim_core::{MorphDelta, RawMesh};
use glam::{DVec3, Vec3};

use crate::budget::Budget;
use crate::error::Result;

/// A change to a unit normal that is too small to see.
const UNSEEN: f32 = 1e-3;

/// A mesh's triangles, joined wherever they share a point and a normal: across a texture's seams, but not hard edges.
pub(super) struct Shading {
    /// For each vertex, the first that is joined to it.
    leaders: Vec<u32>,
    /// Between leaders.
    triangles: Vec<[u32; 3]>,
    positions: Vec<DVec3>,
    /// For each leader, the sum of its triangles' normals, weighted by area.
    sums: Vec<DVec3>,
}

impl Shading {
    /// The vertices of `mesh` are at `points`, and those that are joined are together.
    pub(super) fn new(mesh: &RawMesh, points: &[u32]) -> Self {
        let mut leaders: Vec<u32> = Vec::with_capacity(points.len());
        for vertex in 0..points.len() {
            let is_joined =
                |&last: &usize| points[last] == points[vertex] && mesh.normals.get(last) == mesh.normals.get(vertex);
            leaders.push(vertex.checked_sub(1).filter(is_joined).map_or(vertex as u32, |last| leaders[last]));
        }
        let triangles: Vec<_> = mesh.triangles.iter().map(|all| all.map(|one| leaders[one as usize])).collect();
        let positions: Vec<_> = mesh.positions.iter().map(|position| position.as_dvec3()).collect();
        let mut sums = vec![DVec3::ZERO; points.len()];
        for triangle in &triangles {
            let area = area(triangle.map(|vertex| positions[vertex as usize]));
            triangle.iter().for_each(|&vertex| sums[vertex as usize] += area);
        }
        Self { leaders, triangles, positions, sums }
    }

    pub(super) fn normals(&self) -> Vec<Vec3> {
        self.leaders.iter().map(|&leader| self.sums[leader as usize].normalize_or(DVec3::Y).as_vec3()).collect()
    }

    /// `moves`, and what they do to the normals of the vertices around them.
    pub(super) fn with_normals(
        &self,
        moves: impl Iterator<Item = MorphDelta>,
        budget: &Budget,
    ) -> Result<Vec<MorphDelta>> {
        let mut moves = moves.peekable();
        if moves.peek().is_none() {
            return Ok(Vec::new());
        }
        budget.reserve(self.triangles.len() + self.leaders.len(), 1)?;
        let mut offsets = vec![Vec3::ZERO; self.leaders.len()];
        for MorphDelta { vertex, position, .. } in moves {
            budget.reserve(1, 4)?;
            offsets[vertex as usize] += position;
        }
        let mut changes = vec![DVec3::ZERO; self.leaders.len()];
        for triangle in self.triangles.iter().map(|triangle| triangle.map(|vertex| vertex as usize)) {
            if triangle.iter().any(|&vertex| offsets[vertex] != Vec3::ZERO) {
                let change = area(triangle.map(|vertex| self.positions[vertex] + offsets[vertex].as_dvec3()))
                    - area(triangle.map(|vertex| self.positions[vertex]));
                triangle.iter().for_each(|&vertex| changes[vertex] += change);
            }
        }
        let deltas = (0..).zip(offsets).zip(&self.leaders).filter_map(|((vertex, position), &leader)| {
            let normal = turn(self.sums[leader as usize], changes[leader as usize]);
            let is_changed = position != Vec3::ZERO || normal.length_squared() > UNSEEN * UNSEEN;
            is_changed.then_some(MorphDelta { vertex, position, normal, tangent: Vec3::ZERO })
        });
        let deltas: Vec<_> = deltas.collect();
        budget.reserve(deltas.len(), size_of::<MorphDelta>())?;
        Ok(deltas)
    }
}

/// Along a triangle's normal, and twice as long as its area.
fn area([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a)
}

/// What `change` adds to the direction of `sum`.
fn turn(sum: DVec3, change: DVec3) -> Vec3 {
    if change == DVec3::ZERO {
        return Vec3::ZERO;
    }
    let directions = sum.try_normalize().zip((sum + change).try_normalize());
    directions.map_or(Vec3::ZERO, |(before, after)| (after - before).as_vec3())
}
