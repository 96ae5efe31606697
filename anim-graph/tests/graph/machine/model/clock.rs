//! A position and a rate, in numbers too wide to overflow.

/// Positions are counted in this many parts to the tick.
pub(super) const PARTS: i128 = 1 << 32;

#[derive(Clone, Copy)]
pub(crate) struct Clock {
    pub(super) position: i128,
    pub(crate) rate: f32,
}

impl Clock {
    pub(crate) const START: Self = Self { position: 0, rate: 1.0 };

    pub(super) fn velocity(self) -> i128 {
        (f64::from(self.rate) * PARTS as f64) as i128
    }

    pub(crate) fn time(self, length: i64) -> i64 {
        self.position.div_euclid(PARTS).clamp(0, length.into()) as i64
    }

    pub(crate) fn keep_within(&mut self, length: i64) {
        self.position = self.position.min(i128::from(length) * PARTS);
    }

    /// The first tick by which it has gone `distance`.
    pub(super) fn ticks_for(self, distance: i128) -> i64 {
        let speed = self.velocity().abs();
        ((distance.max(0) + speed - 1) / speed).min(i64::MAX.into()) as i64
    }
}
