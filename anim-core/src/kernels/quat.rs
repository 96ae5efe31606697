//! Quaternions as four vectors: x, y, z and w.
//!
//! Nothing here fuses a multiply and an add, or estimates a reciprocal: those round differently from one processor
//! to the next, and a replay has to match bit for bit on all of them.

use fearless_simd::prelude::*;

use super::lanes::{Floats, splat, unrolled};
use crate::clip::rows::Arcs;

pub(super) type Quats<S> = [Floats<S>; 4];

/// The last term of the series stands in for all that follow.
const TAIL: f32 = 1.8;

/// Slerp at fixed fractions, from the series of sin(tθ) / sin(θ) in cos(θ) − 1. It needs no trigonometry or division.
#[derive(Clone, Copy)]
pub(super) struct Slerp<S: Simd> {
    from: [Floats<S>; 5],
    to: [Floats<S>; 5],
}

impl<S: Simd> Slerp<S> {
    #[inline(always)]
    pub(super) fn at(simd: S, fraction: Floats<S>) -> Self {
        Self { from: series::<S>(splat(simd, 1.0) - fraction), to: series::<S>(fraction) }
    }

    /// Along the shorter arc, within [`slerp_error`] and so not quite of unit length.
    #[inline(always)]
    pub(super) fn between(&self, simd: S, from: Quats<S>, to: Quats<S>) -> Quats<S> {
        let [from_weight, to_weight] = self.weights(simd, dot::<S>(from, to));
        unrolled!(i in [0, 1, 2, 3] => from[i] * from_weight + to[i] * to_weight)
    }

    /// Between two [projected](unproject) rotations.
    #[inline(always)]
    pub(super) fn between_projected(&self, simd: S, arcs: Arcs, from: [Floats<S>; 3], to: [Floats<S>; 3]) -> Quats<S> {
        match arcs {
            Arcs::Short => self.along_short_arc(simd, from, to),
            Arcs::Any => self.between(simd, unproject(simd, from), unproject(simd, to)),
        }
    }

    /// The same for two that are near each other, within [`short_slerp_error`].
    ///
    /// The projection keeps angles, so the distance between the points gives the cosine with no need to unproject.
    #[inline(always)]
    fn along_short_arc(&self, simd: S, from: [Floats<S>; 3], to: [Floats<S>; 3]) -> Quats<S> {
        let [x, y, z] = unrolled!(i in [0, 1, 2] => to[i] - from[i]);
        let chord = Chord::<S>::new(simd, from, to);
        let versine = (x * x + y * y + z * z) * chord.scale;
        chord.rotation(unrolled!(end in [0, 1] => {
            let terms = [&self.from, &self.to][end];
            terms[0] - (terms[1] - terms[2] * versine) * versine
        }))
    }

    /// [`along_short_arc`](Self::along_short_arc) from `point` to itself, whose last bits depend on the fraction.
    #[inline(always)]
    pub(super) fn held(&self, simd: S, point: [Floats<S>; 3]) -> Quats<S> {
        Chord::<S>::new(simd, point, point).rotation([self.from[0], self.to[0]])
    }

    /// [`between`](Self::between) the identity and `to`.
    #[inline(always)]
    pub(super) fn part_of(&self, simd: S, [x, y, z, w]: Quats<S>) -> Quats<S> {
        let [identity, weight] = self.weights(simd, w);
        [x * weight, y * weight, z * weight, identity + w * weight]
    }

    #[inline(always)]
    fn weights(&self, simd: S, cosine: Floats<S>) -> [Floats<S>; 2] {
        let x = cosine.abs() - 1.0;
        let sign = cosine.bitcast::<S::u32s>() & S::u32s::splat(simd, 1 << 31);
        let to_weight: Floats<S> = (polynomial::<S>(&self.to, x).bitcast::<S::u32s>() ^ sign).bitcast();
        [polynomial::<S>(&self.from, x), to_weight]
    }
}

/// Two projected rotations, which one division unprojects.
struct Chord<S: Simd> {
    ends: [[Floats<S>; 3]; 2],
    divisors: [Floats<S>; 2],
    scale: Floats<S>,
}

impl<S: Simd> Chord<S> {
    #[inline(always)]
    fn new(simd: S, from: [Floats<S>; 3], to: [Floats<S>; 3]) -> Self {
        let divisors = [divisor::<S>(from), divisor::<S>(to)];
        Self { ends: [from, to], divisors, scale: splat(simd, 2.0) / (divisors[0] * divisors[1]) }
    }

    /// The weighted sum of its ends' quaternions.
    #[inline(always)]
    fn rotation(self, [from_weight, to_weight]: [Floats<S>; 2]) -> Quats<S> {
        let Self { ends: [from, to], divisors: [from_divisor, to_divisor], scale } = self;
        let (a, b) = (from_weight * (to_divisor * scale), to_weight * (from_divisor * scale));
        let [x, y, z] = unrolled!(i in [0, 1, 2] => from[i] * a + to[i] * b);
        [x, y, z, (a + b) - (from_weight + to_weight)]
    }
}

#[inline(always)]
fn series<S: Simd>(t: Floats<S>) -> [Floats<S>; 5] {
    let square = t * t;
    let first = t * (square - 1.0) * (1.0 / 3.0);
    let second = first * (square * (1.0 / 10.0) - 4.0 / 10.0);
    let third = second * (square * (1.0 / 21.0) - 9.0 / 21.0);
    [t, first, second, third, third * (square * (TAIL / 36.0) - TAIL * 16.0 / 36.0)]
}

#[inline(always)]
fn polynomial<S: Simd>(terms: &[Floats<S>; 5], x: Floats<S>) -> Floats<S> {
    let square = x * x;
    (terms[0] + terms[1] * x) + square * ((terms[2] + terms[3] * x) + terms[4] * square)
}

/// The most that [`Slerp::between`] can misplace a point at distance 1, given the dot product of its ends.
pub(crate) fn slerp_error(cosine: f32) -> f32 {
    let square = (1.0 - cosine) * (1.0 - cosine);
    0.08 * square * square
}

/// The same for [`Slerp::along_short_arc`], whose ends must be on the same side.
pub(crate) fn short_slerp_error(cosine: f32) -> f32 {
    0.25 * (1.0 - cosine) * (1.0 - cosine) * (1.0 - cosine)
}

#[inline(always)]
fn dot<S: Simd>(a: Quats<S>, b: Quats<S>) -> Floats<S> {
    (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3])
}

/// One Newton step towards unit length, which is enough for what [`Slerp`] gives.
#[inline(always)]
pub(super) fn renormalized<S: Simd>(q: Quats<S>) -> Quats<S> {
    let factor = dot::<S>(q, q) * -0.5 + 1.5;
    unrolled!(i in [0, 1, 2, 3] => q[i] * factor)
}

#[inline(always)]
pub(super) fn product<S: Simd>([x, y, z, w]: Quats<S>, [i, j, k, l]: Quats<S>) -> Quats<S> {
    [
        (w * i + x * l) + (y * k - z * j),
        (w * j + y * l) + (z * i - x * k),
        (w * k + z * l) + (x * j - y * i),
        (w * l - x * i) - (y * j + z * k),
    ]
}

/// [`unproject`](crate::clip::rows::unproject), a vector at a time.
#[inline(always)]
fn unproject<S: Simd>(simd: S, [x, y, z]: [Floats<S>; 3]) -> Quats<S> {
    let scale = splat(simd, 2.0) / divisor::<S>([x, y, z]);
    [x * scale, y * scale, z * scale, scale - 1.0]
}

#[inline(always)]
fn divisor<S: Simd>([x, y, z]: [Floats<S>; 3]) -> Floats<S> {
    (x * x + y * y) + (z * z + 1.0)
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use fearless_simd::{Level, dispatch};
    use glam::{DMat3, DQuat, Quat};

    use super::*;
    use crate::clip::rows::project;

    fn series_slerp<S: Simd>(simd: S, arcs: Arcs, ends: [Quat; 2], fraction: f32) -> Quat {
        let slerp = Slerp::at(simd, splat(simd, fraction));
        let [from, to] = ends.map(|end| end.to_array().map(|number| splat(simd, number)));
        let [from_point, to_point] = ends.map(|end| project(end).map(|number| splat(simd, number)));
        let rotation = match arcs {
            Arcs::Short => slerp.along_short_arc(simd, from_point, to_point),
            Arcs::Any => slerp.between(simd, from, to),
        };
        Quat::from_array(rotation.map(|lanes| lanes[0]))
    }

    /// A quaternion's length matters most at half a turn from the identity, so the arcs start all round.
    fn assert_bounded(arcs: Arcs, starts: Range<i32>, lengths: Range<i32>, error_at: fn(f32) -> f32) {
        const ROUNDING: f64 = 2e-6;
        for (start, degrees) in starts.step_by(15).flat_map(|start| lengths.clone().map(move |it| (start, it))) {
            let along =
                |share: f64| DQuat::from_rotation_z((f64::from(start) + f64::from(degrees) * share).to_radians());
            let (from, to) = (along(0.0).as_quat(), along(1.0).as_quat());
            let bound = f64::from(error_at(from.dot(to).abs()));
            for fraction in (0..=20).map(|step| step as f32 / 20.0) {
                let actual = dispatch!(Level::new(), simd => series_slerp(simd, arcs, [from, to], fraction));
                let error =
                    (DMat3::from_quat(actual.as_dquat()) - DMat3::from_quat(along(fraction.into()))).x_axis.length();
                assert!(error <= bound + ROUNDING, "{error} is over {bound} at {fraction} of {degrees} degrees");
            }
        }
    }

    #[test]
    fn slerp_error_bounds_the_series() {
        assert_bounded(Arcs::Any, 0..360, 0..180, slerp_error);
    }

    /// Rows hold no rotation of more than 240 degrees either way.
    #[test]
    fn short_slerp_error_bounds_the_short_series() {
        assert_bounded(Arcs::Short, -240..121, 0..121, short_slerp_error);
    }
}
