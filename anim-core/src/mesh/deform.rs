//! Plain skinning, one vertex at a time, with tangents and dual quaternions: what a shader must agree with.

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Quat, Vec3};

use super::{Influence, Mesh, MorphDelta, weighted};
use crate::{JointMatrix, SkinnedVertex};

/// How the joints that share a vertex are blended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum SkinningMethod {
    /// As matrices, which is what glTF means. A twisted limb loses volume.
    #[default]
    Linear,
    /// As dual quaternions, which keeps a twisted limb's volume. Scale, shear and mirroring are blended linearly.
    DualQuaternion,
}

/// A vertex after morphing and skinning, in model space, with its tangent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct DeformedVertex {
    /// Where it is.
    pub position: Vec3,
    /// Of unit length, and right under any scale. Where its joints are scaled to nothing, it is the mesh's own.
    pub normal: Vec3,
    /// Likewise, but zero if the mesh has no tangents.
    pub tangent: Vec3,
    /// The bitangent is `normal.cross(tangent)` times this. A mirror reverses it.
    pub bitangent_sign: f32,
}

impl Mesh {
    /// The method nearest to its vertices' [shares of dual quaternions](crate::RawMesh::dual_quaternion_shares).
    pub fn skinning_method(&self) -> SkinningMethod {
        let lead: f64 = self.data.dual_quaternion_shares.iter().map(|&share| f64::from(share) - 0.5).sum();
        if lead > 0.0 { SkinningMethod::DualQuaternion } else { SkinningMethod::Linear }
    }

    /// Moves each of the linearly skinned `vertices` by its share of the way to where dual quaternions put it.
    pub(crate) fn mix_in_dual_quaternions(
        &self,
        palette: &[JointMatrix],
        weights: &[f32],
        vertices: &mut [SkinnedVertex],
    ) {
        let shares = &self.data.dual_quaternion_shares;
        if shares.is_empty() {
            return;
        }
        let mut duals = vec![DeformedVertex::default(); vertices.len()];
        self.deform(SkinningMethod::DualQuaternion, palette, weights, &mut duals);
        for ((vertex, dual), &share) in vertices.iter_mut().zip(duals).zip(shares) {
            vertex.position = vertex.position.lerp(dual.position, share);
            vertex.normal = direction(vertex.normal.lerp(dual.normal, share), dual.normal);
        }
    }

    /// Morphs and then skins every vertex. For linear blending with no tangents, [`Kernels::skin`](crate::Kernels::skin)
    /// is many times faster.
    ///
    /// # Panics
    /// If `palette` is shorter than [`slot_count`](Self::slot_count), or there is not one weight for each morph target
    /// and one place in `out` for each vertex.
    pub fn deform(
        &self,
        method: SkinningMethod,
        palette: &[JointMatrix],
        morph_weights: &[f32],
        out: &mut [DeformedVertex],
    ) {
        self.assert_fits(palette, morph_weights);
        assert_eq!(out.len(), self.positions().len(), "there must be one place for each vertex");
        out.iter_mut().enumerate().for_each(|(index, out)| *out = self.undeformed(index));
        for (deltas, weight) in self.active_morphs(morph_weights) {
            deltas.iter().for_each(|delta| out[delta.vertex as usize].morph(delta, weight));
        }
        for (vertex, influences) in out.iter_mut().zip(self.influences()) {
            *vertex = vertex.skinned(method, palette, influences);
        }
    }

    /// What [`deform`](Self::deform) makes of one vertex, if the mesh has it.
    ///
    /// # Panics
    /// If `palette` is shorter than [`slot_count`](Self::slot_count), or there is not one weight for each morph target.
    pub fn deform_vertex(
        &self,
        method: SkinningMethod,
        palette: &[JointMatrix],
        morph_weights: &[f32],
        index: usize,
    ) -> Option<DeformedVertex> {
        self.assert_fits(palette, morph_weights);
        let influences = self.influences().nth(index)?;
        let mut vertex = self.undeformed(index);
        for (deltas, weight) in self.active_morphs(morph_weights) {
            if let Ok(place) = deltas.binary_search_by_key(&index, |delta| delta.vertex as usize) {
                vertex.morph(&deltas[place], weight);
            }
        }
        Some(vertex.skinned(method, palette, influences))
    }

    pub(crate) fn assert_fits(&self, palette: &[JointMatrix], morph_weights: &[f32]) {
        assert!(palette.len() >= self.slot_count(), "{} matrices for {} slots", palette.len(), self.slot_count());
        let targets = self.data.morph_targets.len();
        assert_eq!(morph_weights.len(), targets, "there must be one weight for each morph target");
    }

    fn undeformed(&self, index: usize) -> DeformedVertex {
        let (position, normal) = (self.data.positions[index], self.data.normals[index]);
        let tangent = self.data.tangents.get(index).copied().unwrap_or_default();
        DeformedVertex { position, normal, tangent: tangent.truncate(), bitangent_sign: tangent.w }
    }

    fn active_morphs(&self, weights: &[f32]) -> impl Iterator<Item = (&[MorphDelta], f32)> {
        let all = self.data.morph_targets.iter().zip(weights).map(|(target, &weight)| (&*target.deltas, weight));
        all.filter(|&(_, weight)| weight != 0.0)
    }
}

impl DeformedVertex {
    fn morph(&mut self, delta: &MorphDelta, weight: f32) {
        self.position += delta.position * weight;
        self.normal += delta.normal * weight;
        self.tangent += delta.tangent * weight;
    }

    fn skinned(self, method: SkinningMethod, palette: &[JointMatrix], influences: &[Influence]) -> Self {
        let (position, axes) = match method {
            SkinningMethod::Linear => blend_matrices(palette, influences, self.position),
            SkinningMethod::DualQuaternion => blend_dual_quaternions(palette, influences, self.position),
        };
        self.turned(position, axes)
    }

    fn turned(self, position: Vec3, axes: Mat3) -> Self {
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = axes;
        // Cofactors give the inverse transpose with no inverse, but for the determinant's sign.
        let cofactors = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let handedness = if x.dot(cofactors.x_axis) < 0.0 { -1.0 } else { 1.0 };
        Self {
            position,
            normal: direction(cofactors * self.normal * handedness, self.normal),
            tangent: direction(axes * self.tangent, self.tangent),
            bitangent_sign: self.bitangent_sign * handedness,
        }
    }
}

fn direction(vector: Vec3, otherwise: Vec3) -> Vec3 {
    if vector.length_squared() >= f32::MIN_POSITIVE { vector.normalize() } else { otherwise }
}

fn axes_of(matrix: &JointMatrix) -> Mat3 {
    let [x, y, z] = matrix.axes();
    Mat3::from_cols(x, y, z)
}

/// Where `position` goes, and the axes around it.
fn blend_matrices(palette: &[JointMatrix], influences: &[Influence], position: Vec3) -> (Vec3, Mat3) {
    weighted(influences).fold((Vec3::ZERO, Mat3::ZERO), |(moved, axes), &Influence { slot, weight }| {
        let matrix = &palette[slot as usize];
        (moved + matrix.transform_point(position) * weight, axes + axes_of(matrix) * weight)
    })
}

/// Each joint's dual quaternion is taken about the vertex itself. For rigid joints that changes nothing, and it lets
/// a scaled joint say where it puts the vertex without a pivot to scale about.
fn blend_dual_quaternions(palette: &[JointMatrix], influences: &[Influence], position: Vec3) -> (Vec3, Mat3) {
    let zero = Quat::from_array([0.0; 4]);
    let (mut real, mut dual, mut stretch, mut heaviest) = (zero, zero, Mat3::ZERO, None);
    for &Influence { slot, weight } in weighted(influences) {
        let matrix = &palette[slot as usize];
        let turn = rotation_of(matrix);
        let rotation = Quat::from_mat3(&turn);
        let is_far_side = dot(rotation, *heaviest.get_or_insert(rotation)) < 0.0;
        let rotation = rotation * if is_far_side { -weight } else { weight };
        real += rotation;
        dual += shifted(matrix.transform_point(position), rotation);
        stretch += turn.transpose() * axes_of(matrix) * weight;
    }
    let square = dot(real, real);
    let moved = (real.w * dual.xyz() - dual.w * real.xyz() + real.xyz().cross(dual.xyz())) / square;
    (moved, Mat3::from_quat(real / square.sqrt()) * stretch)
}

/// Summed in one order on every processor, as glam's own is not.
fn dot(a: Quat, b: Quat) -> f32 {
    a.xyz().dot(b.xyz()) + a.w * b.w
}

/// The product of a vector and a quaternion.
fn shifted(shift: Vec3, rotation: Quat) -> Quat {
    Quat::from_vec4((shift * rotation.w + shift.cross(rotation.xyz())).extend(-shift.dot(rotation.xyz())))
}

/// The rotation that keeps the matrix's X axis and its XY plane. A mirror is left to Z.
fn rotation_of(matrix: &JointMatrix) -> Mat3 {
    let [x, y, z] = matrix.axes();
    let x = direction(x, direction(y.cross(z), Vec3::X));
    let any_square = x.cross(if x.x.abs() < 0.6 { Vec3::X } else { Vec3::Y }).normalize();
    let square = x.cross(y);
    // Of axes that are all but parallel, rounding would choose the plane.
    let z =
        direction(if square.length_squared() > 1e-8 * y.length_squared() { square } else { Vec3::ZERO }, any_square);
    Mat3::from_cols(x, z.cross(x), z)
}
