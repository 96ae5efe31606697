use std::cmp::Ordering;

use glam::DVec2;
use spade::handles::DirectedEdgeHandle;
use spade::{DelaunayTriangulation, Point2, Triangulation};

use super::edge::Edge;

/// A triangle on the outline is a sliver if its height is under this share of its base.
const SLIVER: f64 = 1e-3;

type Side<'a> = DirectedEdgeHandle<'a, Point2<f64>, (), (), ()>;

/// The Delaunay triangulation of a space's samples, laid out for walking from one triangle to the next.
#[derive(Clone, Debug)]
pub(super) struct Triangles {
    points: Vec<DVec2>,
    /// Empty if the samples lie on one line.
    triangles: Vec<Triangle>,
    /// The sides of the convex hull, in order, each running from the one before to the one after.
    outline: Vec<Edge>,
}

#[derive(Clone, Debug)]
struct Triangle {
    /// Anticlockwise.
    corners: [usize; 3],
    /// What lies across the side that starts at each corner.
    across: [Across; 3],
    /// Weights would leap across a sliver, so the side of the outline that it lies along stands in for it.
    sliver_of: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
enum Across {
    Triangle(usize),
    Outline(usize),
}

impl Triangles {
    /// `points` are distinct, finite, within the range of `f32`, and at least one.
    pub(super) fn new(points: Vec<DVec2>) -> Self {
        let mut delaunay = DelaunayTriangulation::<Point2<f64>>::new();
        for point in &points {
            // An exact scaling, which lifts the smallest `f32` into the range that spade takes.
            delaunay.insert((*point * 1024.0).to_array().into()).expect("every finite f32 is in range");
        }
        if delaunay.all_vertices_on_line() {
            let line = Edge::new(points[points.len() - 1] - points[0], &points, 0..points.len());
            return Self { points, triangles: Vec::new(), outline: vec![line] };
        }

        let hull: Vec<_> = delaunay.convex_hull().collect();
        let across = |side: Side<'_>| match triangle_left_of(side.rev()) {
            Some(triangle) => Across::Triangle(triangle),
            None => Across::Outline(hull.iter().position(|&outer| outer == side.rev()).expect("the side is outermost")),
        };
        let triangle = |sides: [Side<'_>; 3]| Triangle {
            corners: sides.map(|side| side.from().index()),
            across: sides.map(across),
            sliver_of: None,
        };
        let triangles = delaunay.inner_faces().map(|face| triangle(face.adjacent_edges())).collect();
        let mut built = Self { points, triangles, outline: Vec::new() };
        hull.into_iter().for_each(|outer| built.add_to_outline(outer));
        built
    }

    /// Adds a side of the hull, with the samples of the slivers that lie along it.
    fn add_to_outline(&mut self, outer: Side<'_>) {
        let mut samples = outer.vertices().map(|vertex| vertex.index()).to_vec();
        let mut bases = vec![outer.rev()];
        while let Some(base) = bases.pop() {
            let Some(triangle) = triangle_left_of(base) else { continue };
            let corners = [base.from(), base.to(), base.next().to()].map(|vertex| vertex.index());
            let [from, to, apex] = corners.map(|corner| self.points[corner]);
            let is_over_base = (apex - from).dot(to - from) > 0.0 && (apex - to).dot(from - to) > 0.0;
            let is_sliver = is_over_base && (to - from).perp_dot(apex - from) < SLIVER * from.distance_squared(to);
            if is_sliver && !samples.contains(&corners[2]) {
                self.triangles[triangle].sliver_of = Some(self.outline.len());
                samples.push(corners[2]);
                bases.extend([base.next().rev(), base.prev().rev()]);
            }
        }
        self.outline.push(Edge::new(self.points[samples[1]] - self.points[samples[0]], &self.points, samples));
    }

    /// The samples that count at `at`, in any order.
    pub(super) fn weights(&self, at: DVec2) -> [(usize, f32); 3] {
        let Some(mut triangle) = self.triangles.get(self.triangles.len() / 2) else {
            return self.outline[0].weights(at);
        };
        // A walk towards a point meets no Delaunay triangle twice, unless rounding has two disown their shared side.
        let mut steps_left = self.triangles.len();
        loop {
            let [a, b, c] = triangle.corners.map(|corner| self.points[corner]);
            let areas = [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(at - from));
            match areas.iter().position(|&area| area < 0.0).map(|side| triangle.across[side]) {
                Some(Across::Outline(side)) => return self.nearest_side(side, at).weights(at),
                Some(Across::Triangle(next)) if steps_left > 0 => triangle = &self.triangles[next],
                _ => {
                    return triangle
                        .sliver_of
                        .map_or_else(|| triangle.mix(areas), |side| self.outline[side].weights(at));
                }
            }
            steps_left -= 1;
        }
    }

    /// Follows the outline from a side that faces `at`. Comparing distances instead would fail far away.
    fn nearest_side(&self, mut side: usize, at: DVec2) -> &Edge {
        let (heading, last) = (self.outline[side].place(at), self.outline.len() - 1);
        for _ in 0..last {
            side = match heading {
                Ordering::Equal => break,
                Ordering::Less => side.checked_sub(1).unwrap_or(last),
                Ordering::Greater if side == last => 0,
                Ordering::Greater => side + 1,
            };
            if self.outline[side].place(at) != heading {
                break;
            }
        }
        &self.outline[side]
    }
}

impl Triangle {
    /// Each corner weighs as much as the area between the position and the side opposite.
    fn mix(&self, areas: [f64; 3]) -> [(usize, f32); 3] {
        let areas = areas.map(|area| area.max(0.0));
        let (whole, [a, b, c]) = (areas[0] + areas[1] + areas[2], self.corners);
        if whole == 0.0 {
            return [(a, 1.0), (b, 0.0), (c, 0.0)];
        }
        [(c, areas[0]), (a, areas[1]), (b, areas[2])].map(|(corner, area)| (corner, (area / whole) as f32))
    }
}

fn triangle_left_of(side: Side<'_>) -> Option<usize> {
    // Face 0 is the outside.
    side.face().index().checked_sub(1)
}
