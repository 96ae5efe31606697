//! Normals and tangents for a mesh whose shape or texture coordinates have changed.

use std::borrow::Cow;
use std::collections::BTreeMap;

use bevy_mikktspace::{Geometry, Ops, TangentSpace};
use glam::{Vec2, Vec3, Vec4};

use super::{MeshError, RawMesh};

impl RawMesh {
    /// Makes the normals fit the triangles. Vertices that shared a position and a normal still do, so a seam in the
    /// texture stays smooth and a crease stays sharp.
    pub fn recompute_normals(&mut self) -> Result<(), MeshError> {
        self.check()?;
        let mut firsts = BTreeMap::new();
        let first_alike = |vertex: usize| match self.normals.get(vertex) {
            // Adding zero turns -0 into 0.
            Some(&normal) => {
                let bits: [u32; 6] = bytemuck::cast([self.positions[vertex] + 0.0, normal + 0.0]);
                *firsts.entry(bits).or_insert(vertex as u32)
            }
            None => vertex as u32,
        };
        let welds: Vec<_> = (0..self.positions.len()).map(first_alike).collect();
        let triangles = self.triangles.iter().map(|corners| corners.map(|vertex| welds[vertex as usize])).collect();
        let normals = Self { positions: self.positions.clone(), triangles, ..Self::default() }.computed_normals();
        self.normals = welds.iter().map(|&first| normals[first as usize]).collect();
        Ok(())
    }

    /// Makes the tangents that normal maps are baked for, by MikkTSpace, from one of the two sets of [`uvs`](Self::uvs).
    /// As in glTF, v runs down the image and the bitangent up it.
    ///
    /// A vertex whose triangles need different tangents, as where a texture is mirrored, is split: its copies go last.
    pub fn recompute_tangents(&mut self, uv_set: usize) -> Result<(), MeshError> {
        self.check()?;
        let uvs = self.uvs.get(uv_set).filter(|uvs| uvs.len() == self.positions.len());
        let uvs = uvs.ok_or(MeshError::NoUvs { set: uv_set })?;
        let normals = self.normals_or_computed().into_owned();
        let mut corners =
            Corners { mesh: self, normals: &normals, uvs, tangents: vec![[None; 3]; self.triangles.len()] };
        // Its error type has no values.
        _ = bevy_mikktspace::generate_tangents(&mut corners);
        let wanted = corners.tangents;

        let mut tangents = vec![None; self.positions.len()];
        let (mut originals, mut copies) = (Vec::new(), BTreeMap::new());
        for (vertex, &tangent) in self.triangles.as_flattened_mut().iter_mut().zip(wanted.as_flattened()) {
            let Some(tangent) = tangent.filter(|&it| *tangents[*vertex as usize].get_or_insert(it) != it) else {
                continue;
            };
            *vertex = *copies.entry((*vertex, tangent.to_array().map(f32::to_bits))).or_insert_with(|| {
                originals.push(*vertex);
                tangents.push(Some(tangent));
                tangents.len() as u32 - 1
            });
        }
        self.normals = normals;
        self.duplicate_vertices(&originals);
        let or_any = |(tangent, &normal): (Option<Vec4>, _)| tangent.unwrap_or_else(|| any_tangent(normal));
        self.tangents = tangents.into_iter().zip(&self.normals).map(or_any).collect();
        Ok(())
    }

    pub(super) fn normals_or_computed(&self) -> Cow<'_, [Vec3]> {
        if self.normals.is_empty() { self.computed_normals().into() } else { (&self.normals).into() }
    }
}

pub(super) fn any_tangent(normal: Vec3) -> Vec4 {
    normal.normalize_or(Vec3::Y).any_orthonormal_vector().extend(1.0)
}

struct Corners<'a> {
    mesh: &'a RawMesh,
    normals: &'a [Vec3],
    uvs: &'a [Vec2],
    /// None where a triangle has no area, on the surface or in the texture.
    tangents: Vec<[Option<Vec4>; 3]>,
}

impl Corners<'_> {
    fn vertex(&self, triangle: usize, corner: usize) -> usize {
        self.mesh.triangles[triangle][corner] as usize
    }
}

impl Geometry<SameEverywhere> for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.mesh.triangles.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, triangle: usize, corner: usize) -> [f32; 3] {
        self.mesh.positions[self.vertex(triangle, corner)].into()
    }

    fn normal(&self, triangle: usize, corner: usize) -> [f32; 3] {
        self.normals[self.vertex(triangle, corner)].normalize_or(Vec3::Y).into()
    }

    fn tex_coord(&self, triangle: usize, corner: usize) -> [f32; 2] {
        let uv = self.uvs[self.vertex(triangle, corner)];
        [uv.x, -uv.y]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, triangle: usize, corner: usize) {
        let tangent = space.map(|space| Vec4::from(space.tangent_encoded()));
        self.tangents[triangle][corner] = tangent.filter(|tangent| tangent.truncate().is_normalized());
    }
}

struct SameEverywhere;

impl Ops for SameEverywhere {
    fn sqrt(x: f32) -> f32 {
        x.sqrt()
    }

    fn acos(x: f32) -> f32 {
        libm::acosf(x)
    }
}
