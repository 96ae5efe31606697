//! The edits that touch several of a mesh's arrays at once. One that fails changes nothing.

use std::iter;

use glam::{Vec2, Vec3, Vec4};

use super::shading::any_tangent;
use super::{Influence, MeshError, MorphDelta, RawMesh};
use crate::JointMatrix;

impl RawMesh {
    /// One surface with the vertices and triangles of all of `surfaces`, in order. Slots and morph targets keep their
    /// numbers.
    ///
    /// A surface that lacks what another has gets computed normals, any tangents square to those, texture coordinates
    /// of zero, white, and slot 0.
    pub fn merged<'a>(surfaces: impl IntoIterator<Item = &'a Self>) -> Result<Self, MeshError> {
        let surfaces: Vec<_> = surfaces.into_iter().collect();
        let mut width = 0;
        for surface in &surfaces {
            surface.check()?;
            width = width.max(surface.influence_width()?);
        }
        let tangents = |mesh: &Self| mesh.normals_or_computed().iter().copied().map(any_tangent).collect();
        let mut merged = Self {
            positions: joined(&surfaces, |mesh| &mesh.positions, filled(Vec3::ZERO)),
            normals: joined(&surfaces, |mesh| &mesh.normals, Self::computed_normals),
            tangents: joined(&surfaces, |mesh| &mesh.tangents, tangents),
            uvs: [0, 1].map(|set| joined(&surfaces, |mesh| &mesh.uvs[set], filled(Vec2::ZERO))),
            colors: joined(&surfaces, |mesh| &mesh.colors, filled(Vec4::ONE)),
            dual_quaternion_shares: joined(&surfaces, |mesh| &mesh.dual_quaternion_shares, filled(0.0)),
            influences: surfaces.iter().flat_map(|mesh| mesh.widened_influences(width)).collect(),
            triangles: Vec::new(),
            morph_targets: Vec::new(),
        };
        let mut first = 0;
        for Self { positions, triangles, morph_targets, .. } in surfaces {
            merged.triangles.extend(triangles.iter().map(|corners| corners.map(|vertex| first + vertex)));
            merged.morph_targets.resize_with(merged.morph_targets.len().max(morph_targets.len()), Default::default);
            for (all, own) in merged.morph_targets.iter_mut().zip(morph_targets) {
                all.deltas.extend(own.deltas.iter().map(|delta| MorphDelta { vertex: first + delta.vertex, ..*delta }));
            }
            first += positions.len() as u32;
        }
        Ok(merged)
    }

    /// Moves the surface by `matrix`, with its normals, tangents and morph targets. A mirror keeps its front outside.
    pub fn transform(&mut self, matrix: &JointMatrix) -> Result<(), MeshError> {
        self.check()?;
        let inverse = matrix.inverse().filter(|_| matrix.is_finite()).ok_or(MeshError::Matrix)?;
        let [x, y, z] = matrix.precise_axes();
        let is_mirror = x.cross(y).dot(z) < 0.0;
        let mut moved = self.clone();
        moved.positions.iter_mut().for_each(|position| *position = matrix.transform_point(*position));
        // A morph's change to a direction shrinks with that direction, when it is made a unit again.
        let shrunk = |change: Vec3, direction: Vec3| {
            let length = direction.as_dvec3().length();
            if length > 0.0 { (change.as_dvec3() / length).as_vec3() } else { change }
        };
        let normal = |vertex: usize, change| {
            let own = self.normals.get(vertex).copied().unwrap_or_default();
            shrunk(inverse.transform_transposed(change), inverse.transform_transposed(own))
        };
        let tangent = |vertex: usize, change| {
            let own = self.tangents.get(vertex).copied().unwrap_or_default();
            shrunk(matrix.transform_vector(change), matrix.transform_vector(own.truncate()))
        };
        moved.normals.iter_mut().enumerate().for_each(|(vertex, own)| *own = normal(vertex, *own));
        for (vertex, own) in moved.tangents.iter_mut().enumerate() {
            *own = tangent(vertex, own.truncate()).extend(if is_mirror { -own.w } else { own.w });
        }
        for delta in moved.morph_targets.iter_mut().flat_map(|target| &mut target.deltas) {
            delta.position = matrix.transform_vector(delta.position);
            delta.normal = normal(delta.vertex as usize, delta.normal);
            delta.tangent = tangent(delta.vertex as usize, delta.tangent);
        }
        if is_mirror {
            moved.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
        }
        moved.check()?;
        *self = moved;
        Ok(())
    }

    /// The slots that move `vertex`, some of which may have no weight.
    pub fn influences_of(&self, vertex: usize) -> Result<&[Influence], MeshError> {
        if vertex >= self.positions.len() {
            return Err(MeshError::Vertex { vertex, vertices: self.positions.len() });
        }
        Ok(match self.influence_width()? {
            0 => &[Influence::WHOLLY_FIRST],
            width => &self.influences[vertex * width..][..width],
        })
    }

    /// Replaces the slots that move `vertex`. There can be more than any other vertex has.
    pub fn set_influences(&mut self, vertex: usize, influences: &[Influence]) -> Result<(), MeshError> {
        self.check_influences(vertex, influences)?;
        if influences.len() > self.influence_width()? {
            self.influences = self.widened_influences(influences.len()).collect();
        }
        let width = self.influence_width()?;
        let own = &mut self.influences[vertex * width..][..width];
        own.fill(Influence::default());
        own[..influences.len()].copy_from_slice(influences);
        Ok(())
    }

    pub(crate) fn check_influences(&self, vertex: usize, influences: &[Influence]) -> Result<(), MeshError> {
        self.influences_of(vertex)?;
        influences.iter().try_for_each(|influence| influence.check(vertex))?;
        let has_weight = influences.iter().any(|influence| influence.weight > 0.0);
        if has_weight { Ok(()) } else { Err(MeshError::Unweighted { vertex }) }
    }

    /// `width` for each vertex of a mesh whose influences fit its vertices.
    fn widened_influences(&self, width: usize) -> impl Iterator<Item = Influence> {
        let own = (0..self.positions.len()).flat_map(|vertex| self.influences_of(vertex));
        own.flat_map(move |own| own.iter().copied().chain(iter::repeat(Influence::default())).take(width))
    }

    /// Appends a copy of each of `originals`, to a mesh that has been checked.
    pub(super) fn duplicate_vertices(&mut self, originals: &[u32]) {
        fn repeat<T: Clone>(values: &mut Vec<T>, vertices: usize, originals: &[u32]) {
            let width = values.len() / vertices.max(1);
            originals
                .iter()
                .for_each(|&vertex| values.extend_from_within(vertex as usize * width..(vertex as usize + 1) * width));
        }
        let Self {
            positions,
            normals,
            tangents,
            uvs,
            colors,
            influences,
            dual_quaternion_shares,
            morph_targets,
            triangles: _,
        } = self;
        let count = positions.len();
        [positions, normals].into_iter().for_each(|values| repeat(values, count, originals));
        [tangents, colors].into_iter().for_each(|values| repeat(values, count, originals));
        uvs.iter_mut().for_each(|values| repeat(values, count, originals));
        repeat(influences, count, originals);
        repeat(dual_quaternion_shares, count, originals);

        let mut copies = vec![Vec::new(); count];
        originals.iter().zip(count as u32..).for_each(|(&original, copy)| copies[original as usize].push(copy));
        for target in morph_targets {
            let of_copies = |&delta: &MorphDelta| {
                copies[delta.vertex as usize].iter().map(move |&vertex| MorphDelta { vertex, ..delta })
            };
            let more: Vec<_> = target.deltas.iter().flat_map(of_copies).collect();
            target.deltas.extend(more);
        }
    }
}

/// One attribute of every surface, unless none has it.
fn joined<T: Clone>(
    surfaces: &[&RawMesh],
    attribute: impl Fn(&RawMesh) -> &Vec<T>,
    missing: impl Fn(&RawMesh) -> Vec<T>,
) -> Vec<T> {
    if surfaces.iter().all(|mesh| attribute(mesh).is_empty()) {
        return Vec::new();
    }
    surfaces
        .iter()
        .flat_map(|mesh| if attribute(mesh).is_empty() { missing(mesh) } else { attribute(mesh).clone() })
        .collect()
}

fn filled<T: Copy>(value: T) -> impl Fn(&RawMesh) -> Vec<T> {
    move |mesh| vec![value; mesh.positions.len()]
}
