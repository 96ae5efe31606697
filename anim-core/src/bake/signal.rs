use glam::{Quat, Vec3, Vec4};

use crate::clip::rows::{Axis, project};
use crate::kernels::{short_slerp_error, slerp_error};
use crate::{Bounds, Interpolation, Keyable, Track};

/// What baking needs to know about a type of key.
pub(super) trait Signal: Keyable {
    /// The largest component, without its sign.
    fn magnitude(self) -> f32;

    /// The error between two values; for rotations, in radians.
    fn distance(self, other: Self) -> f32;

    /// The best single value to stand for `track`, if its hull says anything about where it goes.
    fn middle(track: &Track<Self>) -> Option<Self>;

    /// The numbers that a row stores for each of `rows`.
    fn coordinates(rows: &[Self]) -> Vec<Vec3>;

    /// The most that an error of 1 in any of `coordinates` changes the value.
    fn gain(_coordinates: &[Vec3]) -> f32 {
        1.0
    }

    /// What the sampler does to errors between two of `rows`.
    fn sampling(rows: &[Self], _coordinates: &[Vec3], _axis: Axis) -> Sampling {
        let largest = rows.iter().map(|row| row.magnitude()).fold(0.0, f32::max);
        let error = 2.0 * f32::EPSILON * largest;
        Sampling { error, short_arc_error: error, bulge: 1.0, safe_rounding: f32::INFINITY }
    }
}

/// How interpolation between rows adds to their errors.
#[derive(Clone, Copy)]
pub(super) struct Sampling {
    /// How far the sampler can stray from [`Keyable::interpolate`], by its series or by rounding.
    pub(super) error: f32,
    /// The same in a clip of [`Arcs::Short`](crate::clip::rows::Arcs::Short).
    pub(super) short_arc_error: f32,
    /// The most that an error at both ends of an arc grows by its middle.
    pub(super) bulge: f32,
    /// With more rounding than this, the shorter arc between two rows may be the other one.
    pub(super) safe_rounding: f32,
}

impl Signal for f32 {
    fn magnitude(self) -> f32 {
        self.abs()
    }

    fn distance(self, other: Self) -> f32 {
        (self - other).abs()
    }

    fn middle(track: &Track<Self>) -> Option<Self> {
        Some(Bounds::around(track.hull().map(Vec3::splat)).center().x)
    }

    fn coordinates(rows: &[Self]) -> Vec<Vec3> {
        rows.iter().map(|&value| Vec3::X * value).collect()
    }
}

impl Signal for Vec3 {
    fn magnitude(self) -> f32 {
        self.abs().max_element()
    }

    fn distance(self, other: Self) -> f32 {
        self.distance(other)
    }

    fn middle(track: &Track<Self>) -> Option<Self> {
        Some(Bounds::around(track.hull()).center())
    }

    fn coordinates(rows: &[Self]) -> Vec<Vec3> {
        rows.to_vec()
    }
}

/// A track that turns farther from the identity than this is stored key by key on the near side.
const LOWEST_W: f32 = -0.5;

impl Signal for Quat {
    fn magnitude(self) -> f32 {
        Vec4::from(self).abs().max_element()
    }

    /// Twice the sine of half the angle: how far the difference moves a point at distance 1.
    fn distance(self, other: Self) -> f32 {
        let difference = self.as_dquat().conjugate() * other.as_dquat();
        2.0 * (difference.xyz().length_squared() / difference.length_squared()).sqrt() as f32
    }

    fn middle(track: &Track<Self>) -> Option<Self> {
        let first = track.values()[0];
        // A spline does not take the shorter arc, so between opposite signs it swings right round.
        if track.interpolation() == Interpolation::Cubic && track.hull().any(|point| dot(point, first) <= 0.0) {
            return None;
        }
        let points = track.hull().map(|point| Vec4::from(nearer(point, first)));
        let (low, high) = points.fold((Vec4::MAX, Vec4::MIN), |(low, high), point| (low.min(point), high.max(point)));
        Some(Quat::from_vec4(low + high).normalized()).filter(|middle| middle.is_finite())
    }

    fn coordinates(rows: &[Self]) -> Vec<Vec3> {
        let mut path = rows.to_vec();
        (1..path.len()).for_each(|row| path[row] = nearer(path[row], path[row - 1]));
        let (low, high) = path.iter().fold((1.0_f32, -1.0_f32), |(low, high), row| (low.min(row.w), high.max(row.w)));
        let (sign, lowest) = if low >= -high { (1.0, low) } else { (-1.0, -high) };
        let chosen = |row: Quat| if lowest >= LOWEST_W { row * sign } else { nearer(row, Quat::IDENTITY) };
        path.into_iter().map(|row| project(chosen(row)).into()).collect()
    }

    fn gain(coordinates: &[Vec3]) -> f32 {
        4.0 / (1.0 + coordinates.iter().map(|point| point.length_squared()).fold(f32::INFINITY, f32::min))
    }

    fn sampling(rows: &[Self], coordinates: &[Vec3], axis: Axis) -> Sampling {
        let arcs = rows.array_windows().filter(|_| !axis.is_stepped());
        let cosine = arcs.map(|&[a, b]| dot(a, b).abs() as f32).fold(1.0, f32::min);
        // With its sign, since a track that is stored key by key on the near side can jump to the other.
        let versine = |&[a, b]: &[Vec3; 2]| {
            2.0 * a.distance_squared(b) / ((1.0 + a.length_squared()) * (1.0 + b.length_squared()))
        };
        let versine = coordinates.array_windows().filter(|_| !axis.is_stepped()).map(versine).fold(0.0, f32::max);
        Sampling {
            error: slerp_error(cosine),
            short_arc_error: if versine < 0.5 { short_slerp_error(1.0 - versine) } else { f32::INFINITY },
            bulge: (2.0 / (1.0 + cosine)).sqrt(),
            safe_rounding: 0.5 * cosine - 1e-6,
        }
    }
}

fn dot(a: Quat, b: Quat) -> f64 {
    a.as_dquat().dot(b.as_dquat())
}

/// Whichever sign of `rotation` is on the same side as `to`.
fn nearer(rotation: Quat, to: Quat) -> Quat {
    if dot(rotation, to) < 0.0 { -rotation } else { rotation }
}
