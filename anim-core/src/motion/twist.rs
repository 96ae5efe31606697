use std::ops::{Add, Mul};

use glam::{DQuat, DVec3};

use crate::Motion;

/// A short [`Motion`] in a form that can be weighted and summed, and in which a steady curve stays a steady curve.
#[derive(Clone, Copy, Debug, Default)]
pub struct Twist {
    /// As seen half way through the turn.
    translation: DVec3,
    /// The axis, times the tangent of a quarter of the angle.
    turn: DVec3,
}

impl Twist {
    #[inline]
    fn half_turn(turn: DVec3) -> DQuat {
        if turn == DVec3::ZERO { DQuat::IDENTITY } else { DQuat::from_vec4(turn.extend(1.0)).normalize() }
    }
}

impl From<Motion> for Twist {
    #[inline]
    fn from(Motion { translation, rotation }: Motion) -> Self {
        let turn = rotation.xyz() / (rotation.w + 1.0_f64.copysign(rotation.w));
        Self { translation: Self::half_turn(turn).conjugate() * translation, turn }
    }
}

impl From<Twist> for Motion {
    #[inline]
    fn from(Twist { translation, turn }: Twist) -> Self {
        let half = Twist::half_turn(turn);
        Self { translation: half * translation, rotation: half * half }
    }
}

impl Add for Twist {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { translation: self.translation + other.translation, turn: self.turn + other.turn }
    }
}

impl Mul<f32> for Twist {
    type Output = Self;

    #[inline]
    fn mul(self, weight: f32) -> Self {
        Self { translation: self.translation * f64::from(weight), turn: self.turn * f64::from(weight) }
    }
}
