//! From a `<mesh>`'s primitives to corners and triangles.

use glam::{Vec2, Vec3, Vec4};

use super::triangulate::triangulate;
use super::xml::Element;
use crate::assembly::{Corners, tangent};
use crate::budget::BYTES_PER_CORNER;
use crate::error::Result;

/// The points of a `<mesh>`.
pub(super) fn positions(mesh: Element<'_>) -> Result<Vec<Vec3>> {
    let table = mesh.required("vertices")?.required_input("POSITION")?.table()?;
    mesh.reserve(table.len(), size_of::<Vec3>())?;
    Ok(table.values.chunks_exact(table.width).map(|row| filled(row).truncate()).collect())
}

/// With 0 for a missing coordinate, and 1 for a missing alpha.
fn filled(row: &[f64]) -> Vec4 {
    let mut vector = Vec4::W;
    row.iter().take(4).enumerate().for_each(|(index, &number)| vector[index] = number as f32);
    vector
}

/// An `<input>`, and where in each corner its index is.
#[derive(Clone, Copy)]
struct Input<'a> {
    element: Element<'a>,
    offset: usize,
    set: u32,
}

/// A `<triangles>`, a `<polylist>` or one of their like.
pub(super) struct Primitive<'a> {
    element: Element<'a>,
    /// By set.
    inputs: Vec<Input<'a>>,
    /// How many indices a corner has.
    stride: usize,
    indices: Vec<i32>,
}

impl<'a> Primitive<'a> {
    pub(super) const TAGS: [&'static str; 5] = ["triangles", "polylist", "polygons", "trifans", "tristrips"];

    pub(super) fn new(element: Element<'a>, mesh: Element<'a>) -> Result<Self> {
        let (mut inputs, mut stride) = (Vec::new(), 1);
        for input in element.children("input") {
            let (offset, set) = (input.number::<u16>("offset")?.unwrap_or(0).into(), input.number("set")?.unwrap_or(0));
            stride = stride.max(offset + 1);
            if input.means("VERTEX") {
                let shared = mesh.required("vertices")?.children("input");
                inputs.extend(shared.map(|element| Input { element, offset, set }));
            } else {
                inputs.push(Input { element: input, offset, set });
            }
            input.reserve(inputs.len(), 4)?;
        }
        inputs.sort_by_key(|input| input.set);
        Ok(Self { element, inputs, stride, indices: Vec::new() })
    }

    /// The numbers that the file gives its sets of texture coordinates, in the order of a mesh's.
    pub(super) fn uv_sets(&self) -> Vec<u32> {
        self.with("TEXCOORD").map(|input| input.set).take(3).collect()
    }

    fn with(&self, semantic: &'static str) -> impl Iterator<Item = Input<'a>> {
        self.inputs.iter().copied().filter(move |input| input.element.means(semantic))
    }

    /// `positions` are those of its mesh, which is called `name`.
    pub(super) fn corners(mut self, positions: &[Vec3], name: &str) -> Result<Corners> {
        let Some(vertex) = self.with("POSITION").next() else { return self.element.fail("there is no VERTEX input") };
        let mut corners = Corners::default();
        let mut faces = 0;
        for list in self.element.elements().filter(|child| matches!(child.tag(), "p" | "ph")) {
            faces += self.add(list, vertex, positions, &mut corners)?;
        }
        let omissions = self.element.file.omissions;
        if self.element.number("count")?.is_some_and(|count: usize| count != faces) {
            omissions.note("read all the polygons of these meshes, though their `count` disagrees", name);
        }
        for (kind, semantic, kept) in
            [("UV sets after the second", "TEXCOORD", 2), ("colour sets after the first", "COLOR", 1)]
        {
            self.with(semantic).nth(kept).inspect(|_| omissions.leave_out(kind, name));
        }

        corners.normals = self.attribute("NORMAL", 0, Vec4::truncate)?;
        corners.colors = self.attribute("COLOR", 0, |color| if color.is_finite() { color } else { Vec4::ONE })?;
        for (set, uvs) in corners.uvs.iter_mut().enumerate() {
            *uvs = self.attribute("TEXCOORD", set, |uv| Vec2::new(uv.x, uv.y))?;
        }
        let tangents = self.attribute("TEXTANGENT", 0, Vec4::truncate)?;
        let frames = corners.normals.iter().zip(tangents).zip(self.attribute("TEXBINORMAL", 0, Vec4::truncate)?);
        corners.tangents = frames.map(|((&normal, along), across)| tangent(normal, along, across)).collect();
        Ok(corners)
    }

    /// Adds the points and triangles of a `<p>` or a `<ph>`, and returns how many faces it is.
    fn add(
        &mut self,
        list: Element<'a>,
        vertex: Input<'a>,
        positions: &[Vec3],
        corners: &mut Corners,
    ) -> Result<usize> {
        let Corners { points, triangles, .. } = corners;
        let first = points.len();
        let mut holes = Vec::new();
        let rings: Vec<_> = if list.tag() == "ph" { list.elements().collect() } else { vec![list] };
        for (number, ring) in rings.into_iter().enumerate() {
            let indices = ring.integers::<i32>()?;
            if !indices.len().is_multiple_of(self.stride) {
                return ring.fail(format_args!("{} indices do not make corners of {}", indices.len(), self.stride));
            }
            ring.reserve(indices.len() / self.stride, BYTES_PER_CORNER)?;
            holes.extend((number > 0).then_some((points.len() - first) as u32));
            for point in indices.chunks_exact(self.stride).map(|corner| corner[vertex.offset]) {
                if point as usize >= positions.len() {
                    return ring.fail(format_args!("it uses position {point}, but there are {}", positions.len()));
                }
                points.push(point as u32);
            }
            self.indices.extend(indices);
        }

        let (count, start) = (points.len() - first, first as u32);
        let mut places = Vec::new();
        let mut polygon = |first: usize, count: usize, holes: &[u32]| {
            // Clipping ears takes quadratic time at worst.
            list.reserve(count, count / 16)?;
            places.clear();
            places.extend(points[first..][..count].iter().map(|&point| positions[point as usize].as_dvec3()));
            triangulate(&places, holes, |triangle| triangles.push(triangle.map(|corner| first as u32 + corner)));
            Ok(1)
        };
        match self.element.tag() {
            "polygons" => polygon(first, count, &holes),
            "polylist" => {
                let sizes = self.element.required("vcount")?.integers::<u32>()?;
                let total: u64 = sizes.iter().copied().map(u64::from).sum();
                if total != count as u64 {
                    return list.fail(format_args!("<vcount> adds up to {total} corners, but there are {count}"));
                }
                sizes
                    .iter()
                    .try_fold(first, |next, &size| polygon(next, size as usize, &[]).map(|_| next + size as usize))?;
                Ok(sizes.len())
            }
            "triangles" if !count.is_multiple_of(3) => list.fail(format_args!("{count} corners do not make triangles")),
            "triangles" => {
                triangles.extend((start..).step_by(3).take(count / 3).map(|corner| [corner, corner + 1, corner + 2]));
                Ok(count / 3)
            }
            tag => {
                triangles.extend((2..count as u32).map(|last| match tag {
                    "trifans" => [0, last - 1, last].map(|corner| start + corner),
                    _ => [last - 2 + last % 2, last - 1 - last % 2, last].map(|corner| start + corner),
                }));
                Ok(1)
            }
        }
    }

    /// A value for each corner from one of the inputs with `semantic`, or none if there are too few of those.
    fn attribute<T>(&self, semantic: &'static str, nth: usize, value: impl Fn(Vec4) -> T) -> Result<Vec<T>> {
        let Some(Input { element, offset, .. }) = self.with(semantic).nth(nth) else { return Ok(Vec::new()) };
        let table = element.table()?;
        element.reserve(self.indices.len() / self.stride, size_of::<T>())?;
        let look_up = |index: i32| match table.row(index as usize) {
            Some(row) => Ok(value(filled(row))),
            // Exporters write -1 at a corner that has no such value, which is mended later.
            None if index == -1 => Ok(value(Vec4::NAN)),
            None => element.fail(format_args!("a corner uses {semantic} {index}, but there are {}", table.len())),
        };
        self.indices.chunks_exact(self.stride).map(|corner| look_up(corner[offset])).collect()
    }
}
