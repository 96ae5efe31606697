use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use glam::Vec3;

use super::lanes::{Floats, load, load_all, splat, unrolled};
use super::packets::Packets;
use super::scatter::Scatter;
use crate::JointMatrix;
use crate::planes::LANES;

/// A vertex after morphing and skinning, in model space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct SkinnedVertex {
    /// Where it is.
    pub position: Vec3,
    /// Of unit length, and right under any scale from 1e-9 to 1e9. Beyond those, it is the mesh's own.
    pub normal: Vec3,
}

type Vectors<S> = [Floats<S>; 3];

#[simd]
pub(super) fn skin<S: Simd>(
    simd: S,
    mesh: &Packets,
    palette: &[JointMatrix],
    morph_weights: &[f32],
    out: &mut [SkinnedVertex],
) {
    let scatter = Scatter::new(simd);
    for packet in &mesh.packets {
        let (slots, weights) = (&mesh.slots[packet.influences.clone()], &mesh.weights[packet.influences.clone()]);
        let (targets, deltas) = (&mesh.targets[packet.morphs.clone()], &mesh.deltas[packet.morphs.clone()]);
        for lane in (0..LANES).step_by(Floats::<S>::LEN).rev() {
            let mut vertex = load_all(simd, &packet.planes, lane);
            for (&target, deltas) in targets.iter().zip(deltas) {
                let weight = morph_weights[target as usize];
                if weight != 0.0 {
                    vertex = unrolled!(i in [0, 1, 2, 3, 4, 5] => vertex[i] + load(simd, &deltas[i].0, lane) * weight);
                }
            }
            let mut columns = weighted_columns::<S>(&palette[usize::from(slots[0])], load(simd, &weights[0].0, lane));
            for (&slot, weight) in slots[1..].iter().zip(&weights[1..]) {
                let more = weighted_columns::<S>(&palette[usize::from(slot)], load(simd, &weight.0, lane));
                columns = unrolled!(c in [0, 1, 2, 3] => unrolled!(r in [0, 1, 2] => columns[c][r] + more[c][r]));
            }
            let ([x, y, z, origin], [px, py, pz, nx, ny, nz]) = (columns, vertex);
            let position = unrolled!(r in [0, 1, 2] => (x[r] * px + y[r] * py) + (z[r] * pz + origin[r]));
            let normal = turn_normal(simd, [x, y, z], [nx, ny, nz]);
            let vertex = unrolled!(i in [0, 1, 2, 3, 4, 5] => [position, normal][i / 3][i % 3]);
            scatter.vertices(simd, vertex, out, &packet.vertices[lane..][..Floats::<S>::LEN]);
        }
    }
}

#[inline(always)]
fn weighted_columns<S: Simd>(JointMatrix(rows): &JointMatrix, weight: Floats<S>) -> [Vectors<S>; 4] {
    unrolled!(c in [0, 1, 2, 3] => unrolled!(r in [0, 1, 2] => weight * rows[r][c]))
}

/// `normal` through the inverse transpose of the matrix with these columns. Cofactors give it with no inverse.
#[inline(always)]
fn turn_normal<S: Simd>(simd: S, [x, y, z]: [Vectors<S>; 3], normal: Vectors<S>) -> Vectors<S> {
    // (y × z)·nx + (z × x)·ny + (x × y)·nz, with x factored out of the last two.
    let yz = cross::<S>(y, z);
    let rest = cross::<S>(x, unrolled!(r in [0, 1, 2] => y[r] * normal[2] - z[r] * normal[1]));
    let turned = unrolled!(r in [0, 1, 2] => yz[r] * normal[0] + rest[r]);
    let square = dot::<S>(turned, turned);
    let factor = splat(simd, 1.0).copysign(dot::<S>(x, yz)) / square.sqrt();
    let has_direction = square.simd_ge(f32::MIN_POSITIVE) & square.simd_le(f32::MAX);
    unrolled!(r in [0, 1, 2] => has_direction.select(turned[r] * factor, normal[r]))
}

#[inline(always)]
fn cross<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Vectors<S> {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[inline(always)]
fn dot<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Floats<S> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}
