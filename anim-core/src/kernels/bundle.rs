//! From many poses of one skin to their palettes, with a character in each lane.
//!
//! A hierarchy is serial for one character but perfectly parallel across them, and the skin's own numbers are the same
//! in every lane. Even with a transposition on the way in and out, that is half the instructions of one at a time.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::lanes::{Floats, load_all, splat, store, store_all, transpose_quads, unrolled};
use super::scatter::Scatter;
use super::walk::Walk;
use crate::planes::{LANES, Plane, Planes, read_lane};
use crate::transform::matrix_rows;
use crate::{JointMatrix, Pose, PoseKind, Skin};

/// Each holds, for every joint of the walk's blocks, one vector for each component.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    rotations: Vec<[Plane; 4]>,
    translations: Vec<[Plane; 3]>,
    scales: Vec<[Plane; 3]>,
    kept: Vec<[[Plane; 4]; 3]>,
}

impl Scratch {
    #[inline]
    pub(super) fn make_room(&mut self, walk: &Walk) {
        let joints = LANES * walk.blocks.len();
        super::grow(&mut self.rotations, joints, Default::default);
        super::grow(&mut self.translations, joints, Default::default);
        super::grow(&mut self.scales, joints, Default::default);
        super::grow(&mut self.kept, walk.depth, || {
            JointMatrix::IDENTITY.0.map(|row| row.map(|entry| Plane([entry; LANES])))
        });
    }
}

type Matrices<S> = [[Floats<S>; 4]; 3];

/// There are at most as many `poses` as a vector has lanes. Each one's palette goes to its start in `out`.
#[simd]
pub(super) fn palettes<S: Simd>(
    simd: S,
    skin: &Skin,
    poses: &[Pose],
    scratch: &mut Scratch,
    out: &mut [JointMatrix],
    out_starts: &[usize],
) {
    let (walk, rest) = (&skin.walk, skin.skeleton().rest());
    // Spare lanes repeat the last character, down to writing its palette again.
    let lanes: [&Pose; LANES] = std::array::from_fn(|lane| &poses[lane.min(poses.len() - 1)]);
    let out_starts: [usize; LANES] = std::array::from_fn(|lane| out_starts[lane.min(poses.len() - 1)]);
    let changed = |of: fn(&Pose) -> &Planes<3>| {
        let blocks = |pose: &Pose| if pose.base == PoseKind::Whole { of(pose).changed() } else { usize::MAX };
        let changed = poses.iter().map(blocks).max().unwrap_or(0);
        &walk.blocks[..walk.blocks.partition_point(|&block| usize::from(block) < changed)]
    };
    let rotations = transpose(simd, &lanes, |pose| &pose.rotations, &walk.blocks, &mut scratch.rotations);
    let blocks = changed(|pose| &pose.translations);
    let translations = transpose(simd, &lanes, |pose| &pose.translations, blocks, &mut scratch.translations);
    let scales = transpose(simd, &lanes, |pose| &pose.scales, changed(|pose| &pose.scales), &mut scratch.scales);

    let (kept, inverse_binds) = (&mut scratch.kept[..], skin.inverse_binds());
    let (rest_translations, rest_scales) = (&*rest.translations, &*rest.scales);
    let scatter = Scatter::new(simd);
    let mut model: Matrices<S> = [[splat(simd, 0.0); 4]; 3];
    for step in &walk.descent {
        if let Some(parent) = step.recall {
            model = unrolled!(row in [0, 1, 2] => load_all(simd, &kept[usize::from(parent)][row], 0));
        }
        let lane = usize::from(step.lane);
        let translation = own_or_rest(simd, translations.get(lane), rest_translations, step.joint.index());
        let (one, rotation) = (splat(simd, 1.0), load_all(simd, &rotations[lane], 0));
        let local = match scales.get(lane) {
            None if walk.is_unscaled => matrix_rows(one, rotation, translation, [one; 3]),
            own => matrix_rows(one, rotation, translation, own_or_rest(simd, own, rest_scales, step.joint.index())),
        };
        model = unrolled!(row in [0, 1, 2] => row_times::<S>(model[row], local));
        if let Some(own) = step.keep {
            for (planes, row) in kept[usize::from(own)].iter_mut().zip(model) {
                store_all::<S, 4>(row, planes, 0);
            }
        }
        let Some(JointMatrix(bind)) = inverse_binds.get(usize::from(step.slot)) else { continue };
        let bind = unrolled!(row in [0, 1, 2] => unrolled!(column in [0, 1, 2, 3] => splat(simd, bind[row][column])));
        let rows = unrolled!(row in [0, 1, 2] => row_times::<S>(model[row], bind));
        scatter.matrices(simd, rows, &mut out[usize::from(step.slot)..], &out_starts);
    }
    out_starts[..poses.len()].iter().for_each(|&start| walk.finish(&mut out[start..]));
}

/// One row of a product of affine matrices, summed as [`JointMatrix`] sums it.
#[inline(always)]
fn row_times<S: Simd>([a, b, c, d]: [Floats<S>; 4], [x, y, z]: Matrices<S>) -> [Floats<S>; 4] {
    let [first, second, third] = unrolled!(i in [0, 1, 2] => a * x[i] + (b * y[i] + c * z[i]));
    [first, second, third, (a * x[3] + d) + (b * y[3] + c * z[3])]
}

#[inline(always)]
fn own_or_rest<S: Simd>(simd: S, own: Option<&[Plane; 3]>, rest: &[[Plane; 3]], joint: usize) -> [Floats<S>; 3] {
    match own {
        Some(planes) => load_all(simd, planes, 0),
        None => {
            let rest = read_lane(rest, joint);
            unrolled!(i in [0, 1, 2] => splat(simd, rest[i]))
        }
    }
}

/// Turns `blocks` of each pose from a joint in each lane to a pose in each lane.
#[inline(always)]
fn transpose<'a, S: Simd, const N: usize>(
    simd: S,
    poses: &[&Pose; LANES],
    property: impl Fn(&Pose) -> &Planes<N>,
    blocks: &[u16],
    out: &'a mut [[Plane; N]],
) -> &'a [[Plane; N]] {
    let width = Floats::<S>::LEN;
    let out = &mut out[..LANES * blocks.len()];
    for (&block, out) in blocks.iter().zip(out.as_chunks_mut::<LANES>().0) {
        let block = usize::from(block);
        let mut sources = [&property(poses[0])[block]; LANES];
        (1..width).for_each(|pose| sources[pose] = &property(poses[pose])[block]);
        for (quad, out) in out.as_chunks_mut::<4>().0.iter_mut().enumerate().take(poses[0].joints_from(block).div_ceil(4)) {
            for component in 0..N {
                let vectors = unrolled!(first in [0, 1, 2, 3] => {
                    let quads = unrolled!(i in [0, 1, 2, 3] => sources[first + 4 * i][component].0.as_chunks::<4>().0[quad]);
                    Floats::<S>::from_slice(simd, &quads.as_flattened()[..width])
                });
                for (out, vector) in out.iter_mut().zip(transpose_quads(simd, vectors)) {
                    store::<S>(vector, &mut out[component], 0);
                }
            }
        }
    }
    out
}
