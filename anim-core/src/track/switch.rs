use std::ops::{Add, Mul};

use crate::Keyable;

/// One of several numbered things, such as the child of a node that is shown. Between two, it is the nearest whole
/// number, so it passes through those in between.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Switch(f32);

impl Switch {
    /// The switch at `index`.
    pub const fn new(index: u16) -> Self {
        Self(index as f32)
    }

    /// Which thing is chosen.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as u16 as usize
    }
}

impl Keyable for Switch {
    fn is_finite(self) -> bool {
        self.0.is_finite()
    }

    #[inline]
    fn normalized(self) -> Self {
        Self::new((self.0 + 0.5) as u16)
    }

    /// There may be nothing to choose beyond the ends, so it does not overshoot.
    #[inline(always)]
    fn moved(self, velocity: Self, fraction: f32) -> Self {
        (self + velocity * fraction.clamp(0.0, 1.0)).normalized()
    }
}

impl Add for Switch {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Mul<f32> for Switch {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self(self.0 * factor)
    }
}
