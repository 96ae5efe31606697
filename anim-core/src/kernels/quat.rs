//! Quaternions as four vectors: x, y, z and w.
//!
//! Nothing here fuses a multiply and an add, or estimates a reciprocal: those round differently from one processor
//! to the next, and a replay has to match bit for bit on all of them.

use fearless_simd::prelude::*;

use super::lanes::{Floats, splat, unrolled};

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
pub(super) fn unproject<S: Simd>(simd: S, [x, y, z]: [Floats<S>; 3]) -> Quats<S> {
    let scale = splat(simd, 2.0) / ((x * x + y * y) + (z * z + 1.0));
    [x * scale, y * scale, z * scale, scale - 1.0]
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use glam::{DMat3, DQuat, Quat};

    use super::*;

    fn series_slerp<S: Simd>(simd: S, from: Quat, to: Quat, fraction: f32) -> Quat {
        let [from, to] = [from, to].map(|end| end.to_array().map(|number| splat(simd, number)));
        Quat::from_array(Slerp::at(simd, splat(simd, fraction)).between(simd, from, to).map(|lanes| lanes[0]))
    }

    #[test]
    fn slerp_error_bounds_the_series() {
        const ROUNDING: f64 = 2e-6;
        // A quaternion's length matters most at half a turn from the identity, so the arcs start all round.
        for (start, degrees) in (0..360).step_by(15).flat_map(|start| (0..180).map(move |degrees| (start, degrees))) {
            let along =
                |share: f64| DQuat::from_rotation_z((f64::from(start) + f64::from(degrees) * share).to_radians());
            let (from, to) = (along(0.0).as_quat(), along(1.0).as_quat());
            let bound = f64::from(slerp_error(from.dot(to).abs()));
            for fraction in (0..=20).map(|step| step as f32 / 20.0) {
                let actual = dispatch!(Level::new(), simd => series_slerp(simd, from, to, fraction));
                let error =
                    (DMat3::from_quat(actual.as_dquat()) - DMat3::from_quat(along(fraction.into()))).x_axis.length();
                assert!(error <= bound + ROUNDING, "{error} is over {bound} at {fraction} of {degrees} degrees");
            }
        }
    }
}
