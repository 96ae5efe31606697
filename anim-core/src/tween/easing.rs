use std::f32::consts::{FRAC_PI_2, TAU};

use crate::track::cosine_and_sinc;

/// How a tween speeds up and slows down: a map from the share of its time to the share of its way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Easing {
    /// At constant speed.
    #[default]
    Linear,
    /// 3t² − 2t³, which starts and ends at rest.
    Smooth,
    /// The shape at the start.
    In(Ease),
    /// The shape at the end.
    Out(Ease),
    /// The shape at both ends.
    InOut(Ease),
}

/// The shapes of Robert Penner's easings, as they are at the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Ease {
    /// A quarter of a sine wave.
    Sine,
    /// t².
    Quad,
    /// t³.
    Cubic,
    /// t⁴.
    Quart,
    /// t⁵.
    Quint,
    /// Doubles ten times.
    Expo,
    /// A quarter of a circle.
    Circ,
    /// Draws back by a tenth first.
    Back,
    /// Swings wider and wider.
    Elastic,
    /// Bounces higher and higher.
    Bounce,
}

impl Easing {
    /// The share of the way at `time`, which is clamped to 0 to 1. It is exact at both ends, and in between only
    /// [`Back`](Ease::Back) and [`Elastic`](Ease::Elastic) go beyond them.
    #[inline(always)]
    pub fn apply(self, time: f32) -> f32 {
        match self {
            _ if time <= 0.0 => 0.0,
            _ if time >= 1.0 => 1.0,
            Self::Linear => time,
            Self::Smooth => time * time * (3.0 - 2.0 * time),
            Self::In(ease) => ease.rise(time, WHOLE),
            Self::Out(ease) => 1.0 - ease.rise(1.0 - time, WHOLE),
            // Mirrored about the middle by signs, since which half a tween is in cannot be predicted.
            Self::InOut(ease) => {
                let offset = time - 0.5;
                0.5 + 0.5_f32.copysign(offset) * (1.0 - ease.rise(1.0 - 2.0 * offset.abs(), HALF))
            }
        }
    }
}

/// The customary constants, which differ for a shape that is squeezed into half of the time.
#[derive(Clone, Copy)]
struct Tuning {
    pull: f32,
    period: f32,
}

const WHOLE: Tuning = Tuning { pull: 1.70158, period: 0.3 };
const HALF: Tuning = Tuning { pull: WHOLE.pull * 1.525, period: WHOLE.period * 1.5 };

impl Ease {
    #[inline(always)]
    fn rise(self, t: f32, Tuning { pull, period }: Tuning) -> f32 {
        let square = t * t;
        let doubling = || libm::exp2f(10.0 * (t - 1.0));
        match self {
            Self::Sine => 1.0 - cosine_and_sinc(square * (FRAC_PI_2 * FRAC_PI_2))[0],
            Self::Quad => square,
            Self::Cubic => square * t,
            Self::Quart => square * square,
            Self::Quint => square * square * t,
            Self::Expo => doubling(),
            Self::Circ => 1.0 - (1.0 - square).sqrt(),
            Self::Back => square * (t + pull * (t - 1.0)),
            Self::Elastic => doubling() * libm::cosf((t - 1.0) * (TAU / period)),
            Self::Bounce => bounce(t),
        }
    }
}

/// Hops under one gravity, each twice as long as the last, and then the rising half of a fourth.
fn bounce(t: f32) -> f32 {
    const FIRST_HOPS: f32 = 11.0;
    let time = t * FIRST_HOPS;
    let length = [1.0, 2.0, 4.0].into_iter().find(|length| time < 2.0 * length - 1.0).unwrap_or(8.0);
    let airborne = time - (length - 1.0);
    airborne * (length - airborne) / 16.0
}
