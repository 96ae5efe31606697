//! The values that tracks and tweens move between.

use std::ops::{Add, Mul};

use glam::{DQuat, Quat, Vec2, Vec3, Vec4};

/// A value that a [`Track`](crate::Track) or a [`Tween`](crate::Tween) can hold.
///
/// For a type of your own that moves in straight lines, `is_finite` is the only method to write.
pub trait Keyable: Copy + Add<Output = Self> + Mul<f32, Output = Self> {
    /// Whether no part is NaN or infinite.
    fn is_finite(self) -> bool;

    /// The nearest legal value: for a rotation, the unit quaternion.
    fn normalized(self) -> Self {
        self
    }

    /// The same value, written as close to `other` as it can be: a quaternion and its negative are one rotation.
    fn aligned_with(self, _other: Self) -> Self {
        self
    }

    /// The value `fraction` of the way to `other`, at constant speed: for a rotation, along the shorter arc.
    #[inline]
    fn interpolate(self, other: Self, fraction: f32) -> Self {
        self.moved(self.velocity_to(other), fraction)
    }

    /// The rate of change on leaving for `other`, to arrive there at a fraction of 1. It is the costly half of
    /// [`interpolate`](Self::interpolate), which a tween works out once.
    #[inline]
    fn velocity_to(self, other: Self) -> Self {
        other + self * -1.0
    }

    /// Where a [velocity](Self::velocity_to) leads after `fraction`, which may overshoot either end.
    #[inline(always)]
    fn moved(self, velocity: Self, fraction: f32) -> Self {
        self + velocity * fraction
    }
}

macro_rules! straight {
    ($($type:ty),+) => {$(
        impl Keyable for $type {
            fn is_finite(self) -> bool {
                self.is_finite()
            }
        }
    )+};
}
straight!(f32, Vec2, Vec3, Vec4);

// glam sums a `Quat`'s lanes in an order that depends on the target. `DQuat` is scalar everywhere.
impl Keyable for Quat {
    fn is_finite(self) -> bool {
        self.is_finite()
    }

    fn normalized(self) -> Self {
        self.as_dquat().normalize().as_quat()
    }

    fn aligned_with(self, other: Self) -> Self {
        if self.as_dquat().dot(other.as_dquat()) < 0.0 { -self } else { self }
    }

    fn interpolate(self, other: Self, fraction: f32) -> Self {
        let ((from, to, angle), fraction) = (shorter_arc(self, other), f64::from(fraction));
        let weight = |share: f64| if angle < 1e-4 { share } else { libm::sin(share * angle) };
        DQuat::normalize(from * weight(1.0 - fraction) + to * weight(fraction)).as_quat()
    }

    fn velocity_to(self, other: Self) -> Self {
        let (from, to, angle) = shorter_arc(self, other);
        let stretch = if angle < 1e-4 { 1.0 } else { angle / libm::sin(angle) };
        ((to - from * libm::cos(angle)) * stretch).as_quat()
    }

    #[inline(always)]
    fn moved(self, velocity: Self, fraction: f32) -> Self {
        let step = velocity * fraction;
        let [x, y, z, w] = (Vec4::from(step) * Vec4::from(step)).to_array();
        let [cosine, sinc] = cosine_and_sinc((x + z) + (y + w));
        self * cosine + step * sinc
    }
}

/// Its ends, and the angle between them as unit vectors, which is half the turn.
fn shorter_arc(from: Quat, to: Quat) -> (DQuat, DQuat, f64) {
    let (from, to) = (from.as_dquat(), to.aligned_with(from).as_dquat());
    (from, to, 2.0 * libm::atan2((to - from).length(), (to + from).length()))
}

/// cos(x) and sin(x) / x, from x².
#[inline(always)]
pub(crate) fn cosine_and_sinc(square: f32) -> [f32; 2] {
    /// Just past the longest shorter arc, up to which the series are as good as an `f32`.
    const SERIES_REACH: f32 = 2.5;
    #[cold]
    fn overshot(angle: f32) -> [f32; 2] {
        [libm::cosf(angle), libm::sinf(angle) / angle]
    }
    if square > SERIES_REACH {
        return overshot(square.sqrt());
    }
    // Taylor's series of both, side by side in one register.
    let term = |cosine: f32, sinc: f32| Vec4::new(1.0 / cosine, 1.0 / sinc, 0.0, 0.0);
    let (x2, x4) = (Vec4::splat(square), Vec4::splat(square * square));
    let low = term(1.0, 1.0) - term(2.0, 6.0) * x2;
    let middle = term(24.0, 120.0) - term(720.0, 5_040.0) * x2;
    let high = term(40_320.0, 362_880.0) - term(3_628_800.0, 39_916_800.0) * x2;
    let last = term(479_001_600.0, 6_227_020_800.0) * x4;
    let both = (low + middle * x4) + (high + last) * (x4 * x4);
    [both.x, both.y]
}
