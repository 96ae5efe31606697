//! Boxes in boxes around a mesh's triangles. Skin keeps its neighbours as it moves, so only the boxes are redone.

use glam::{DVec2, DVec3, Vec3, Vec3A};

use super::Ray;
use crate::{Mesh, SkinnedVertex};

const LEAF: usize = 8;

/// A complete binary tree. The root is box 1, the children of box n are 2n and 2n + 1, and the second half are leaves.
#[derive(Clone, Debug)]
pub(super) struct Tree {
    /// The mesh's numbers for the triangles of each leaf, leaf after leaf.
    numbers: Vec<u32>,
    corners: Vec<[u32; 3]>,
    boxes: Vec<[Vec3A; 2]>,
}

/// A ray through a triangle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crossing {
    pub(super) triangle: usize,
    pub(super) distance: f32,
    pub(super) weights: Vec3,
}

const EMPTY: [Vec3A; 2] = [Vec3A::INFINITY, Vec3A::NEG_INFINITY];

fn union([a, b]: [Vec3A; 2], [c, d]: [Vec3A; 2]) -> [Vec3A; 2] {
    [a.min(c), b.max(d)]
}

impl Tree {
    /// Its boxes are empty until it is [refitted](Self::refit).
    pub(super) fn new(mesh: &Mesh) -> Self {
        let triangles = &mesh.data().triangles;
        let middle = |corners: &[u32; 3]| corners.iter().map(|&vertex| mesh.positions()[vertex as usize] / 3.0).sum();
        let mut middles: Vec<(u32, Vec3)> = (0..).zip(triangles.iter().map(middle)).collect();
        let leaves = triangles.len().div_ceil(LEAF).next_power_of_two();
        for level in (1..=leaves.ilog2()).rev() {
            for group in middles.chunks_mut(LEAF << level).filter(|group| group.len() > LEAF << (level - 1)) {
                let [low, high] = group.iter().map(|&(_, middle)| [middle.into(); 2]).fold(EMPTY, union);
                let axis = (high - low).max_position();
                group.select_nth_unstable_by(LEAF << (level - 1), |a, b| a.1[axis].total_cmp(&b.1[axis]));
            }
        }
        let numbers: Vec<_> = middles.into_iter().map(|(number, _)| number).collect();
        let corners = numbers.iter().map(|&number| triangles[number as usize]).collect();
        Self { numbers, corners, boxes: vec![EMPTY; 2 * leaves] }
    }

    pub(super) fn refit(&mut self, vertices: &[SkinnedVertex]) {
        let leaves = self.boxes.len() / 2;
        // The fourth lane takes the start of the normal, so that a position is one load.
        let point = |vertex: u32| {
            let [x, y, z, spare, ..]: [f32; 6] = bytemuck::cast(vertices[vertex as usize]);
            Vec3A::from_vec4([x, y, z, spare].into())
        };
        for (leaf, triangles) in self.boxes[leaves..].iter_mut().zip(self.corners.chunks(LEAF)) {
            let around = |&[a, b, c]: &[u32; 3]| union(union([point(a); 2], [point(b); 2]), [point(c); 2]);
            *leaf = triangles.iter().map(around).fold(EMPTY, union);
        }
        (1..leaves).rev().for_each(|node| self.boxes[node] = union(self.boxes[2 * node], self.boxes[2 * node + 1]));
    }

    /// The nearest crossing, or of several equally near, that of the lowest triangle.
    pub(super) fn cast(&self, ray: &Ray, vertices: &[SkinnedVertex]) -> Option<Crossing> {
        let mut search = Search { tree: self, vertices, sight: Sight::new(ray), length: ray.length, nearest: None };
        search.visit(1, search.sight.entry(self.boxes[1]));
        search.nearest
    }
}

struct Search<'a> {
    tree: &'a Tree,
    vertices: &'a [SkinnedVertex],
    sight: Sight,
    length: f32,
    nearest: Option<Crossing>,
}

impl Search<'_> {
    fn visit(&mut self, node: usize, entry: Option<f32>) {
        if entry.is_none_or(|entry| entry > self.length) {
            return;
        }
        let Tree { numbers, corners, boxes } = self.tree;
        let Some(leaf) = node.checked_sub(boxes.len() / 2) else {
            let [left, right] = [2 * node, 2 * node + 1].map(|child| (child, self.sight.entry(boxes[child])));
            let in_order = if left.1 <= right.1 { [left, right] } else { [right, left] };
            return in_order.into_iter().for_each(|(child, entry)| self.visit(child, entry));
        };
        for (&number, corners) in numbers.iter().zip(corners).skip(leaf * LEAF).take(LEAF) {
            let points = corners.map(|vertex| self.vertices[vertex as usize].position);
            let Some((distance, weights)) = self.sight.crossing(points) else { continue };
            let (triangle, rival) = (number as usize, self.nearest.map_or(usize::MAX, |nearest| nearest.triangle));
            if (distance, triangle) < (self.length, rival) {
                (self.length, self.nearest) = (distance, Some(Crossing { triangle, distance, weights }));
            }
        }
    }
}

/// A ray, ready to meet many boxes and triangles.
struct Sight {
    origin: Vec3A,
    per_step: Vec3A,
    /// Across, up and along it: coordinates in which it runs from zero, a step at a time, in Z.
    axes: [DVec3; 3],
}

impl Sight {
    fn new(ray: &Ray) -> Self {
        let step = ray.step.as_dvec3();
        let (across, up) = step.normalize().any_orthonormal_pair();
        let axes = [across, up, step / step.length_squared()];
        Self { origin: ray.origin.into(), per_step: ray.step.recip().into(), axes }
    }

    /// No more than the distance at which it enters a box.
    #[inline]
    fn entry(&self, corners: [Vec3A; 2]) -> Option<f32> {
        const ROUNDING: f32 = 1.0 - 1e-6;
        let [low, high] = corners.map(|corner| (corner - self.origin) * self.per_step);
        let is_forward = self.per_step.cmpgt(Vec3A::ZERO);
        let (enter, leave) = (Vec3A::select(is_forward, low, high), Vec3A::select(is_forward, high, low));
        // A ray that runs in one of the box's faces gives NaN, which limits nothing.
        let enter = Vec3A::select(enter.cmpgt(Vec3A::ZERO), enter, Vec3A::ZERO).max_element() * ROUNDING;
        (!leave.cmplt(Vec3A::splat(enter)).any()).then_some(enter)
    }

    /// The distance, and the weight of each corner. Triangles that share an edge compute its side from the same
    /// numbers, so no ray slips between them.
    #[inline]
    fn crossing(&self, corners: [Vec3; 3]) -> Option<(f32, Vec3)> {
        let offsets = corners.map(|corner| corner.as_dvec3() - self.origin.as_dvec3());
        let [a, b, c] = offsets.map(|offset| DVec2::new(offset.dot(self.axes[0]), offset.dot(self.axes[1])));
        let areas = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        if areas.cmplt(DVec3::ZERO).any() && areas.cmpgt(DVec3::ZERO).any() {
            return None;
        }
        let weights = areas / areas.element_sum();
        let distance = weights.dot(offsets.map(|offset| offset.dot(self.axes[2])).into());
        (distance >= 0.0).then(|| (distance as f32, weights.as_vec3()))
    }
}
