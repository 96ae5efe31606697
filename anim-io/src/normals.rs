//! Normals from triangles. Exporters seldom write a morph target's, and a face that is lit as if at rest looks wrong.

use anim_core::{MorphDelta, RawMesh};
use glam::{DVec3, Vec3};

use crate::budget::Budget;
use crate::error::Result;

/// A change to a unit normal that is too small to see.
const UNSEEN: f32 = 1e-3;

/// A mesh's triangles, joined wherever they share a point and a normal: across a texture's seams, but not hard edges.
pub(crate) struct Shading {
    /// For each vertex, the first that is joined to it.
    leaders: Vec<u32>,
    /// Between leaders.
    triangles: Vec<[u32; 3]>,
    positions: Vec<DVec3>,
    /// For each leader, the sum of its triangles' normals, weighted by area.
    sums: Vec<DVec3>,
    /// The triangles at each leader, so that a morph target costs only what it moves.
    around: Vec<Vec<u32>>,
    /// By vertex and by leader, what the morph target in hand does to `positions` and `sums`. Otherwise zero.
    offsets: Vec<Vec3>,
    changes: Vec<DVec3>,
}

impl Shading {
    /// The vertices of `mesh` are at `points`, and those that are joined are together.
    pub(crate) fn new(mesh: &RawMesh, points: &[u32]) -> Self {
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
        Self { leaders, triangles, positions, sums, around: Vec::new(), offsets: Vec::new(), changes: Vec::new() }
    }

    pub(crate) fn normals(&self) -> Vec<Vec3> {
        self.leaders.iter().map(|&leader| self.sums[leader as usize].normalize_or(DVec3::Y).as_vec3()).collect()
    }

    /// `moves`, and what they do to the normals of the vertices around them.
    pub(crate) fn with_normals(
        &mut self,
        moves: impl Iterator<Item = MorphDelta>,
        budget: &Budget,
    ) -> Result<Vec<MorphDelta>> {
        self.prepare_to_morph();
        let (mut touched, mut bent) = (Vec::new(), Vec::new());
        for MorphDelta { vertex, position, .. } in moves {
            let around = &self.around[vertex as usize];
            budget.reserve(4 + around.len(), 1)?;
            self.offsets[vertex as usize] += position;
            touched.push(self.leaders[vertex as usize]);
            bent.extend(around);
        }
        for triangle in in_order(bent).into_iter().map(|triangle| self.triangles[triangle as usize]) {
            let corners = triangle.map(|vertex| vertex as usize);
            let change = area(corners.map(|vertex| self.positions[vertex] + self.offsets[vertex].as_dvec3()))
                - area(corners.map(|vertex| self.positions[vertex]));
            corners.iter().for_each(|&vertex| self.changes[vertex] += change);
            touched.extend(triangle);
        }
        let mut deltas = Vec::new();
        for leader in in_order(touched) {
            let normal = turn(self.sums[leader as usize], std::mem::take(&mut self.changes[leader as usize]));
            for vertex in (leader..).take_while(|&vertex| self.leaders.get(vertex as usize) == Some(&leader)) {
                let position = std::mem::take(&mut self.offsets[vertex as usize]);
                let is_changed = position != Vec3::ZERO || normal.length_squared() > UNSEEN * UNSEEN;
                budget.reserve(1, if is_changed { size_of::<MorphDelta>() } else { 4 })?;
                deltas.extend(is_changed.then_some(MorphDelta { vertex, position, normal, tangent: Vec3::ZERO }));
            }
        }
        Ok(deltas)
    }

    fn prepare_to_morph(&mut self) {
        let count = self.leaders.len();
        if self.around.len() != count {
            (self.around, self.offsets) = (vec![Vec::new(); count], vec![Vec3::ZERO; count]);
            self.changes = vec![DVec3::ZERO; count];
            for (number, triangle) in (0..).zip(&self.triangles) {
                triangle.iter().for_each(|&leader| self.around[leader as usize].push(number));
            }
        }
    }
}

fn in_order(mut numbers: Vec<u32>) -> Vec<u32> {
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}

/// Along a triangle's normal, and twice as long as its area.
pub(crate) fn area([a, b, c]: [DVec3; 3]) -> DVec3 {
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
