//! The surface: tubes stretched over rings. Each has one colour, and hides any open end inside another.

use glam::{Vec3, vec3};

use super::skeleton::Bone::{self, *};
use super::skeleton::{HEEL, Side};
use crate::{Influence, MorphDelta, MorphTarget, RawMesh, Skeleton};

/// A cross-section of a tube: its centre, its half-size, and the weight of its bone, whose parent takes the rest.
///
/// The outline's first axis is scaled by the half-size's X, and its second by Y and Z together, so a ring can tilt or
/// stand upright. A ring of no size is a single vertex, which closes the tube.
struct Ring([f32; 3], [f32; 3], Bone, f32);

/// Rings run upwards, or backwards if they stand upright.
struct Tube {
    color: Vec3,
    outline: &'static [[f32; 2]],
    rings: &'static [Ring],
}

const POINT: [f32; 3] = [0.0; 3];
const SKIN: Vec3 = vec3(0.72, 0.42, 0.27);

const DIAMOND: &[[f32; 2]] = &[[1.0, 0.0], [0.0, -1.0], [-1.0, 0.0], [0.0, 1.0]];
const HEXAGON: &[[f32; 2]] = &[[1.0, 0.0], [0.55, -1.0], [-0.55, -1.0], [-1.0, 0.0], [-0.55, 1.0], [0.55, 1.0]];
const ARCH: &[[f32; 2]] = &[[1.0, -1.0], [-1.0, -1.0], [-0.75, 0.6], [0.0, 1.0], [0.75, 0.6]];
const OCTAGON: &[[f32; 2]] =
    &[[1.0, 0.45], [1.0, -0.45], [0.5, -1.0], [-0.5, -1.0], [-1.0, -0.45], [-1.0, 0.45], [-0.5, 1.0], [0.5, 1.0]];

const SHIRT: Tube = Tube {
    color: vec3(0.8, 0.8, 0.78),
    outline: OCTAGON,
    rings: &[
        Ring([0.0, 1.0, 0.0], POINT, Hips, 1.0),
        Ring([0.0, 0.97, 0.0], [0.172, 0.0, 0.115], Hips, 1.0),
        Ring([0.0, 1.12, 0.005], [0.148, 0.0, 0.1], Spine, 0.8),
        Ring([0.0, 1.3, 0.008], [0.172, 0.0, 0.12], Chest, 0.9),
        Ring([0.0, 1.425, -0.003], [0.172, 0.0, 0.082], Chest, 1.0),
        Ring([0.0, 1.5, -0.005], POINT, Chest, 1.0),
    ],
};
const FACE: Tube = Tube {
    color: SKIN,
    outline: OCTAGON,
    rings: &[
        Ring([0.0, 1.45, -0.005], [0.052, 0.0, 0.052], Neck, 0.3),
        Ring([0.0, 1.545, 0.003], [0.044, -0.015, 0.048], Head, 0.6),
        Ring([0.0, 1.56, 0.025], [0.072, -0.03, 0.08], Head, 1.0),
        Ring([0.0, 1.63, 0.012], [0.092, 0.0, 0.103], Head, 1.0),
        Ring([0.0, 1.74, 0.012], [0.088, 0.0, 0.1], Head, 1.0),
    ],
};
const HAIR: Tube = Tube {
    color: vec3(0.07, 0.03, 0.015),
    outline: OCTAGON,
    rings: &[
        Ring([0.0, 1.66, 0.0], POINT, Head, 1.0),
        Ring([0.0, 1.655, 0.015], [0.1, 0.07, 0.113], Head, 1.0),
        Ring([0.0, 1.745, 0.008], [0.102, 0.025, 0.12], Head, 1.0),
        Ring([0.0, 1.79, 0.005], [0.062, 0.008, 0.075], Head, 1.0),
        Ring([0.0, 1.8, 0.0], POINT, Head, 1.0),
    ],
};
const NOSE: Tube = Tube {
    color: vec3(0.66, 0.34, 0.22),
    outline: DIAMOND,
    rings: &[Ring([0.0, 1.62, 0.138], POINT, Head, 1.0), Ring([0.0, 1.632, 0.105], [0.02, 0.036, 0.0], Head, 1.0)],
};
const EYE: Tube = Tube {
    color: vec3(0.015, 0.012, 0.012),
    outline: HEXAGON,
    rings: &[
        Ring([0.033, 1.668, 0.121], POINT, Head, 1.0),
        Ring([0.032, 1.668, 0.1125], [0.013, 0.014, 0.0], Head, 1.0),
    ],
};
const SLEEVE: Tube = Tube {
    color: SHIRT.color,
    outline: HEXAGON,
    rings: &[
        Ring([0.207, 1.27, 0.0], POINT, UpperArm, 1.0),
        Ring([0.212, 1.24, 0.0], [0.056, 0.0, 0.055], UpperArm, 1.0),
        Ring([0.184, 1.398, 0.0], [0.064, 0.0, 0.06], UpperArm, 1.0),
        Ring([0.115, 1.455, 0.0], POINT, Chest, 1.0),
    ],
};
const ARM: Tube = Tube {
    color: SKIN,
    outline: HEXAGON,
    rings: &[
        Ring([0.244, 0.725, 0.005], POINT, Hand, 1.0),
        Ring([0.254, 0.795, 0.005], [0.026, 0.0, 0.052], Hand, 1.0),
        Ring([0.25, 0.88, 0.0], [0.024, 0.0, 0.024], Hand, 0.5),
        Ring([0.234, 1.07, 0.0], [0.044, 0.0, 0.042], Forearm, 0.9),
        Ring([0.228, 1.135, 0.0], [0.04, 0.0, 0.042], Forearm, 0.3),
        Ring([0.207, 1.28, 0.0], [0.046, 0.0, 0.045], UpperArm, 1.0),
    ],
};
const LEG: Tube = Tube {
    color: vec3(0.035, 0.07, 0.17),
    outline: OCTAGON,
    rings: &[
        Ring([0.09, 0.06, 0.0], [0.036, 0.0, 0.04], Foot, 0.8),
        Ring([0.09, 0.36, -0.008], [0.057, 0.0, 0.06], Shin, 1.0),
        Ring([0.09, 0.5, 0.003], [0.055, 0.0, 0.064], Shin, 0.35),
        Ring([0.09, 0.62, 0.003], [0.067, 0.0, 0.074], Thigh, 1.0),
        Ring([0.076, 0.86, -0.005], [0.088, 0.0, 0.098], Thigh, 0.7),
        Ring([0.045, 1.01, 0.0], [0.105, 0.0, 0.092], Hips, 1.0),
    ],
};
const SHOE: Tube = Tube {
    color: vec3(0.16, 0.06, 0.025),
    outline: ARCH,
    rings: &[
        Ring([0.09, 0.018, 0.21], POINT, Toe, 1.0),
        Ring([0.09, 0.021, 0.195], [0.04, 0.021, 0.0], Toe, 1.0),
        Ring([0.09, 0.032, Toe.position().z], [0.056, 0.032, 0.0], Toe, 0.5),
        Ring([0.09, 0.056, 0.03], [0.055, 0.056, 0.0], Foot, 1.0),
        Ring([0.09, 0.05, HEEL.z + 0.01], [0.046, 0.05, 0.01], Foot, 1.0),
        Ring([0.09, 0.045, HEEL.z], POINT, Foot, 1.0),
    ],
};

pub(super) fn mesh(skeleton: &Skeleton) -> RawMesh {
    let mut mesh = RawMesh::default();
    SHIRT.add_to(&mut mesh, Side::Left, skeleton);
    mesh.morph_targets.push(breath(&mesh.positions));
    for tube in [FACE, HAIR, NOSE] {
        tube.add_to(&mut mesh, Side::Left, skeleton);
    }
    for tube in [EYE, SLEEVE, ARM, LEG, SHOE] {
        Side::BOTH.into_iter().for_each(|side| tube.add_to(&mut mesh, side, skeleton));
    }
    mesh
}

/// Swells the shirt around the ribs.
fn breath(shirt: &[Vec3]) -> MorphTarget {
    let deltas = (0..).zip(shirt).filter_map(|(vertex, &position)| {
        let swell = 1.0 - (position.y - 1.3).abs() / 0.2;
        let position = position * vec3(0.04, 0.0, 0.12) * swell;
        (swell > 0.05).then_some(MorphDelta { vertex, position, ..MorphDelta::default() })
    });
    MorphTarget { deltas: deltas.collect() }
}

impl Tube {
    fn add_to(&self, mesh: &mut RawMesh, side: Side, skeleton: &Skeleton) {
        let rings: Vec<_> = self.rings.iter().map(|ring| self.add_ring(ring, mesh, side, skeleton)).collect();
        for [from, to] in rings.array_windows() {
            for step in 0..self.outline.len() {
                let at = |ring: &[u32], step: usize| ring[step % ring.len()];
                let [a, b, c, d] = [at(from, step), at(from, step + 1), at(to, step + 1), at(to, step)];
                // Against a single vertex, half of the quad has no area.
                let halves = [(a != b).then_some([a, b, c]), (c != d).then_some([a, c, d])].into_iter().flatten();
                mesh.triangles.extend(halves.map(|[a, b, c]| if side == Side::Left { [a, b, c] } else { [a, c, b] }));
            }
        }
    }

    /// Returns the new vertices.
    fn add_ring(&self, ring: &Ring, mesh: &mut RawMesh, side: Side, skeleton: &Skeleton) -> Vec<u32> {
        let &Ring(center, size, bone, weight) = ring;
        let joint = bone.joint(side, skeleton);
        let shares = [(joint, weight), (skeleton.parent(joint).unwrap_or(joint), 1.0 - weight)];
        let first = mesh.positions.len() as u32;
        for &[u, v] in if size == POINT { &self.outline[..1] } else { self.outline } {
            mesh.positions.push(side.mirror(Vec3::from(center) + Vec3::from(size) * vec3(u, v, v)));
            mesh.colors.push(self.color.extend(1.0));
            mesh.influences.extend(shares.map(|(joint, weight)| Influence { slot: joint.index() as u32, weight }));
        }
        (first..mesh.positions.len() as u32).collect()
    }
}
