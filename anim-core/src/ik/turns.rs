//! Rotations between directions, with no trigonometry and as few square roots as can be.

use glam::{DMat3, DQuat, DVec3};

/// The least turn from one direction to another, or none if either has no length.
#[inline]
pub(crate) fn arc(from: DVec3, to: DVec3) -> DQuat {
    let lengths = (from.length_squared() * to.length_squared()).sqrt();
    long_arc(from, to, lengths, || from.normalize().any_orthonormal_vector()).normalize()
}

/// [`arc`] as a quaternion of any length, for vectors whose lengths multiply to `lengths`. Opposite ones are half a
/// turn apart, about `axis`.
#[inline(always)]
pub(super) fn long_arc(from: DVec3, to: DVec3, lengths: f64, axis: impl FnOnce() -> DVec3) -> DQuat {
    let closeness = lengths + from.dot(to);
    if closeness > 1e-13 * lengths {
        DQuat::from_vec4(from.cross(to).extend(closeness))
    } else if lengths > 0.0 && lengths.is_finite() {
        DQuat::from_vec4(axis().extend(0.0))
    } else {
        DQuat::IDENTITY
    }
}

/// The direction in which `vector` leaves the unit vector `line`, unless it does so only by rounding.
#[inline]
pub(super) fn away_from(line: DVec3, vector: DVec3) -> Option<DVec3> {
    let across = vector.reject_from_normalized(line);
    let square = across.length_squared();
    (square > 1e-14 * vector.length_squared()).then(|| across * square.sqrt().recip())
}

/// The rotation that takes Y along `y`, and Z as near to `z` as it then can.
#[inline(always)]
pub(super) fn facing(y: DVec3, z: DVec3) -> Option<DQuat> {
    let x = y.cross(z);
    let (x, y) = (x.try_normalize()?, y.try_normalize()?);
    Some(DQuat::from_mat3(&DMat3::from_cols(x, y, x.cross(y))))
}

/// The turn about the unit vector `axis` that brings `from` nearest to `to`.
pub(crate) fn twist(axis: DVec3, from: DVec3, to: DVec3) -> DQuat {
    let across = away_from(axis, from).zip(away_from(axis, to));
    across.map_or(DQuat::IDENTITY, |(from, to)| long_arc(from, to, 1.0, || axis).normalize())
}

/// How far `vector` goes along each of `axes`.
#[inline(always)]
pub(super) fn dots([x, y, z]: &[DVec3; 3], vector: DVec3) -> DVec3 {
    DVec3::new(x.dot(vector), y.dot(vector), z.dot(vector))
}
