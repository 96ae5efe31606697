//! The way into the bundle kernel, for poses that were made one at a time.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::bundle::Locals;
use super::lanes::{Floats, load, splat, starts_within, store, transpose};
use super::walk::Walk;
use crate::Pose;
use crate::planes::{LANES, Plane, Planes};

/// For each joint, one vector for each component.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    rotations: Vec<[Plane; 4]>,
    translations: Vec<[Plane; 3]>,
    scales: Vec<[Plane; 3]>,
}

impl Scratch {
    #[inline]
    pub(super) fn make_room(&mut self, walk: &Walk) {
        let joints = joints_in(&walk.blocks);
        super::grow(&mut self.rotations, joints, Default::default);
        super::grow(&mut self.translations, joints, Default::default);
        super::grow(&mut self.scales, joints, Default::default);
    }
}

/// The joints of `walk`, with one of `poses` in each lane.
#[simd]
pub(super) fn locals<'a, S: Simd>(simd: S, walk: &Walk, poses: &[Pose], scratch: &'a mut Scratch) -> Locals<'a> {
    let changed = |of: fn(&Pose) -> &Planes<3>| {
        let changed = poses.iter().map(|pose| pose.not_at_rest(of(pose))).max().unwrap_or(0);
        &walk.blocks[..walk.blocks.partition_point(|&block| usize::from(block) < changed)]
    };
    let (moved, scaled) = (changed(|pose| &pose.translations), changed(|pose| &pose.scales));
    Locals {
        rotations: gather(simd, poses, |pose| &pose.rotations, &walk.blocks, &mut scratch.rotations),
        translations: gather(simd, poses, |pose| &pose.translations, moved, &mut scratch.translations),
        scales: gather(simd, poses, |pose| &pose.scales, scaled, &mut scratch.scales),
    }
}

/// How many joints there is room for up to the end of the last of `blocks`.
#[inline(always)]
fn joints_in(blocks: &[u16]) -> usize {
    blocks.last().map_or(0, |&last| LANES * (usize::from(last) + 1))
}

/// Turns `blocks` of each pose from a joint in each lane to a pose in each lane. Spare lanes repeat the last pose.
#[inline(always)]
fn gather<'a, S: Simd, const N: usize>(
    simd: S,
    poses: &[Pose],
    property: impl Fn(&Pose) -> &Planes<N>,
    blocks: &[u16],
    out: &'a mut [[Plane; N]],
) -> &'a [[Plane; N]] {
    let width = Floats::<S>::LEN;
    for block in blocks.iter().copied().map(usize::from) {
        let out = &mut out.as_chunks_mut::<LANES>().0[block];
        let mut sources = [&property(&poses[poses.len() - 1])[block]; LANES];
        sources[..width].iter_mut().zip(poses).for_each(|(source, pose)| *source = &property(pose)[block]);
        for lane in starts_within::<S>(poses[0].joints_from(block)) {
            for component in 0..N {
                let mut vectors = [splat(simd, 0.0); LANES];
                for pose in 0..width {
                    vectors[pose] = load(simd, &sources[pose][component].0, lane);
                }
                let vectors = transpose(simd, vectors);
                for joint in 0..width {
                    store::<S>(vectors[joint], &mut out[lane + joint][component], 0);
                }
            }
        }
    }
    &out[..joints_in(blocks)]
}
