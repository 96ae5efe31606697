//! From a primitive to a mesh.

use std::fmt::Display;
use std::sync::Arc;

use anim_core::internal::mesh_with_copies;
use anim_core::{Influence, Mesh, RawMesh};
use glam::{Vec3, Vec4};

use super::accessor::{Number, check_vertex_count};
#[cfg(feature = "draco")]
use super::draco::Draco;
use super::schema::{ElementType, Mode, Primitive};
use super::{Reader, facets, morph};
use crate::error::{Locate, Result, invalid};
use crate::mend::mend;

/// What a mesh holds beyond the file's attributes: normals, an influence, triangles and the skinning kernel's copy.
pub(super) const BYTES_PER_VERTEX: usize = 64;

/// Our own attribute, for each vertex's share of dual-quaternion skinning.
pub(super) const DUAL_QUATERNION: &str = "_DUAL_QUATERNION";

/// Whether a mesh has a place for the attribute.
pub(super) fn is_read(attribute: &str) -> bool {
    ["POSITION", "NORMAL", "TANGENT", "TEXCOORD_0", "TEXCOORD_1", "COLOR_0", DUAL_QUATERNION].contains(&attribute)
        || ["JOINTS_", "WEIGHTS_"].iter().any(|prefix| attribute.starts_with(prefix))
}

/// What moves a mesh.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Binding {
    /// Its node.
    Rigid,
    /// The joints that its vertices name.
    Skinned,
}

/// The mesh with exactly `targets` morph targets, unless it has no positions.
pub(super) fn read(
    reader: &mut Reader<'_>,
    primitive: &Primitive,
    binding: Binding,
    targets: usize,
    place: impl Display + Copy,
) -> Result<Option<Arc<Mesh>>> {
    if !primitive.attributes.contains_key("POSITION") {
        reader.warnings.push(format!("{place}: the primitive has no positions, and is left out"));
        return Ok(None);
    }
    let (mesh, notes) = read_mesh(reader, primitive, binding, targets).at(place)?;
    reader.warnings.extend(notes.iter().map(|note| format!("{place}: {note}")));
    Ok(Some(mesh))
}

/// The mesh, and what was mended in it.
fn read_mesh(
    reader: &Reader<'_>,
    primitive: &Primitive,
    binding: Binding,
    targets: usize,
) -> Result<(Arc<Mesh>, Vec<String>)> {
    let (vertices, positions) = Vertices::open(reader, primitive)?;
    reader.budget.reserve(positions.len(), BYTES_PER_VERTEX)?;
    let corners = vertices.corners()?;
    let normals = converted(vertices.attribute("NORMAL", ElementType::Vec3)?);
    let uvs = |name| vertices.attribute::<f32, 2>(name, ElementType::Vec2).map(converted);
    let mut mesh = RawMesh {
        positions,
        // The specification has tangents ignored where there are no normals.
        tangents: if normals.is_empty() { Vec::new() } else { vertices.tangents()? },
        normals,
        uvs: [uvs("TEXCOORD_0")?, uvs("TEXCOORD_1")?],
        colors: vertices.colors()?,
        triangles: triangles(vertices.mode(), &corners),
        influences: if binding == Binding::Skinned { vertices.influences()? } else { Vec::new() },
        dual_quaternion_shares: vertices.attribute::<f32, 1>(DUAL_QUATERNION, ElementType::Scalar)?.into_flattened(),
        ..RawMesh::default()
    };
    mesh.morph_targets = morph::read(reader, primitive, &mesh, targets)?;

    let mut notes = mend(&mut mesh);
    if vertices.mode() == Mode::Triangles && !corners.len().is_multiple_of(3) {
        notes.push(format!("{} corners do not make whole triangles, and the spare ones are left out", corners.len()));
    }
    let copies = if mesh.normals.is_empty() { facets::separate(&mut mesh, reader.budget)? } else { 0 };
    Ok((mesh_with_copies(mesh, copies).map_err(invalid)?, notes))
}

fn converted<T: From<[f32; N]>, const N: usize>(elements: Vec<[f32; N]>) -> Vec<T> {
    elements.into_iter().map(T::from).collect()
}

struct Vertices<'a> {
    reader: &'a Reader<'a>,
    primitive: &'a Primitive,
    #[cfg(feature = "draco")]
    draco: Option<Draco<'a>>,
    count: usize,
}

impl<'a> Vertices<'a> {
    /// The vertices, and their positions.
    fn open(reader: &'a Reader<'a>, primitive: &'a Primitive) -> Result<(Self, Vec<Vec3>)> {
        #[cfg(feature = "draco")]
        let draco = primitive.extensions.draco.as_ref().map(|stream| Draco::decode(reader, stream));
        let vertices = Self {
            reader,
            primitive,
            #[cfg(feature = "draco")]
            draco: draco.transpose().at("extensions.KHR_draco_mesh_compression")?,
            count: 0,
        };
        let positions = vertices.elements("POSITION", ElementType::Vec3)?.unwrap_or_default();
        Ok((Self { count: positions.len(), ..vertices }, converted(positions)))
    }

    /// One element for each vertex, or none if the primitive lacks the attribute.
    fn attribute<T: Number, const N: usize>(&self, name: &str, expected: ElementType) -> Result<Vec<[T; N]>> {
        let Some(elements) = self.elements(name, expected)? else { return Ok(Vec::new()) };
        check_vertex_count(elements.len(), self.count)
            .at(self.primitive.attributes[name])
            .via(name)
            .at("attributes")?;
        Ok(elements)
    }

    fn elements<T: Number, const N: usize>(&self, name: &str, expected: ElementType) -> Result<Option<Vec<[T; N]>>> {
        let read = |&index| {
            let accessors = &self.reader.accessors;
            #[cfg(feature = "draco")]
            if let Some(draco) = &self.draco
                && let Some(elements) = draco.attribute(name, accessors.typed(index, expected)?).at(index)?
            {
                return Ok(elements);
            }
            accessors.read(index, expected)
        };
        self.primitive.attributes.get(name).map(read).transpose().via(name).at("attributes")
    }

    fn mode(&self) -> Mode {
        // Draco gives separate triangles, even for what was a strip.
        #[cfg(feature = "draco")]
        if self.draco.is_some() && self.primitive.mode != Mode::PointsOrLines {
            return Mode::Triangles;
        }
        self.primitive.mode
    }

    fn tangents(&self) -> Result<Vec<Vec4>> {
        self.attribute::<f32, 4>("TANGENT", ElementType::Vec4).map(converted)
    }

    fn colors(&self) -> Result<Vec<Vec4>> {
        let index = self.primitive.attributes.get("COLOR_0");
        let accessor = index.and_then(|index| self.reader.document.accessors.get(index.get()));
        if accessor.is_some_and(|accessor| accessor.element_type == ElementType::Vec3) {
            let colors = self.attribute::<f32, 3>("COLOR_0", ElementType::Vec3)?;
            return Ok(colors.into_iter().map(|color| Vec3::from(color).extend(1.0)).collect());
        }
        self.attribute::<f32, 4>("COLOR_0", ElementType::Vec4).map(converted)
    }

    /// Four for each vertex from each set.
    fn influences(&self) -> Result<Vec<Influence>> {
        let attributes = &self.primitive.attributes;
        let named = |prefix| attributes.keys().filter(|name| name.starts_with(prefix)).count();
        let read_set = |set| {
            let names = [format!("JOINTS_{set}"), format!("WEIGHTS_{set}")];
            if let Some(missing) = names.iter().find(|&name| !attributes.contains_key(name)) {
                return Err(invalid(format!(
                    "{missing} is missing: joints and weights come in pairs, numbered from 0"
                )))
                .at("attributes");
            }
            let slots = self.attribute::<u32, 4>(&names[0], ElementType::Vec4)?;
            Ok((slots, self.attribute::<f32, 4>(&names[1], ElementType::Vec4)?))
        };
        let sets: Vec<_> = (0..named("JOINTS_").max(named("WEIGHTS_"))).map(read_set).collect::<Result<_>>()?;
        let mut influences = Vec::with_capacity(4 * sets.len() * self.count);
        for vertex in 0..self.count {
            let pairs = sets.iter().flat_map(|(slots, weights)| slots[vertex].into_iter().zip(weights[vertex]));
            influences.extend(pairs.map(|(slot, weight)| Influence { slot, weight }));
        }
        Ok(influences)
    }

    /// The vertices in the order that they are drawn, if they are drawn as triangles.
    fn corners(&self) -> Result<Vec<u32>> {
        #[cfg(feature = "draco")]
        if let Some(draco) = &self.draco {
            return Ok(draco.corners());
        }
        Ok(match self.primitive.indices {
            _ if self.primitive.mode == Mode::PointsOrLines => Vec::new(),
            Some(index) => {
                self.reader.accessors.read::<u32, 1>(index, ElementType::Scalar).via("indices")?.into_flattened()
            }
            None => (0..self.count as u32).collect(),
        })
    }
}

fn triangles(mode: Mode, corners: &[u32]) -> Vec<[u32; 3]> {
    match mode {
        Mode::PointsOrLines => Vec::new(),
        Mode::Triangles => corners.as_chunks().0.to_vec(),
        Mode::TriangleStrip => {
            let wound =
                |(index, &[a, b, c]): (usize, &[u32; 3])| if index.is_multiple_of(2) { [a, b, c] } else { [a, c, b] };
            corners.array_windows().enumerate().map(wound).collect()
        }
        Mode::TriangleFan => corners.array_windows().map(|&[_, b, c]| [b, c, corners[0]]).collect(),
    }
}
