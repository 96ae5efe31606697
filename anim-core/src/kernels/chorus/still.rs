//! Values that are the same in every lane.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::Pose;
use crate::kernels::lanes::{splat, store};
use crate::planes::{Plane, Planes, read_lane};

/// `poses` must have the shape of `base`, to which they go back.
#[simd]
pub(super) fn clear<S: Simd>(simd: S, base: &Pose, poses: &mut Pose) {
    settle(simd, &base.rotations, &mut poses.rotations);
    settle(simd, &base.translations, &mut poses.translations);
    settle(simd, &base.scales, &mut poses.scales);
    settle(simd, &base.curves, &mut poses.curves);
}

#[inline(always)]
fn settle<S: Simd, const P: usize>(simd: S, base: &Planes<P>, out: &mut Planes<P>) {
    rest(simd, base, 0, out.change(out.changed()));
    out.settle_from(0);
}

/// Gives each joint or curve of `out`, starting at `from`, its value in `base`.
#[inline(always)]
pub(super) fn rest<S: Simd, const P: usize>(simd: S, base: &Planes<P>, from: usize, out: &mut [[Plane; P]]) {
    for (index, out) in out.iter_mut().enumerate().skip(from) {
        repeat(simd, read_lane(base, index), out);
    }
}

#[inline(always)]
pub(super) fn repeat<S: Simd, const P: usize>(simd: S, values: [f32; P], out: &mut [Plane; P]) {
    for (value, plane) in values.into_iter().zip(out) {
        store::<S>(splat(simd, value), plane, 0);
    }
}
