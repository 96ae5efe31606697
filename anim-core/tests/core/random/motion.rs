use anim_core::glam::{Quat, Vec3, Vec4};
use anim_core::*;

use super::Random;
use crate::fixtures::raw_clip;

/// Where a clip's keys fall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Timing {
    Frames,
    Thinned,
    Jittered,
    Odd,
    Repeated,
    BeforeZero,
    OneKey,
    TicksApart,
}

impl Timing {
    pub(crate) const ALL: [Self; 8] = [
        Self::Frames,
        Self::Thinned,
        Self::Jittered,
        Self::Odd,
        Self::Repeated,
        Self::BeforeZero,
        Self::OneKey,
        Self::TicksApart,
    ];
}

/// A kind of clip.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motion {
    pub(crate) kind: PoseKind,
    pub(crate) timing: Timing,
    /// With none, each track has its own.
    pub(crate) interpolation: Option<Interpolation>,
    pub(crate) frames: i32,
    /// The most that a joint turns from one key to the next.
    pub(crate) degrees: f32,
    /// The chances that a joint has a track for its rotation, translation and scale.
    pub(crate) shares: [f32; 3],
    /// The most that a translation, scale or curve changes from one key to the next.
    pub(crate) stride: f32,
}

const INTERPOLATIONS: [Interpolation; 3] = [Interpolation::Step, Interpolation::Linear, Interpolation::Cubic];

impl Random {
    pub(crate) fn motion(&mut self) -> Motion {
        let interpolation = self.pick(&INTERPOLATIONS);
        Motion {
            kind: PoseKind::Whole,
            timing: self.pick(&Timing::ALL),
            interpolation: self.pick(&[None, Some(interpolation), Some(Interpolation::Linear)]),
            frames: self.pick(&[1, 3, 12]),
            degrees: self.pick(&[0.01, 3.0, 30.0, 180.0]),
            shares: [[0.0, 0.1, 1.0], [0.0, 0.1, 0.5], [0.0, 0.05, 0.2]].map(|options| self.pick(&options)),
            stride: self.pick(&[1e-4, 0.02, 0.5]),
        }
    }

    pub(crate) fn clip(&mut self, skeleton: &Skeleton, motion: Motion) -> RawClip {
        let (base, stride) = (motion.kind.base(skeleton), motion.stride);
        let mut channels = Vec::new();
        for joint in skeleton.joints() {
            let local = base.local(joint);
            if self.chance(motion.shares[0]) {
                let next = |random: &mut Self, last: Quat| {
                    let step = random.rotation(motion.degrees);
                    // A spline between opposite signs swings right round, which no author means.
                    let is_spline = motion.interpolation.is_none_or(|kind| kind == Interpolation::Cubic);
                    last * if is_spline && step.w < 0.0 { -step } else { step }
                };
                let slope = |random: &mut Self| {
                    Quat::from_vec4(Vec4::from((random.vector(motion.degrees.min(30.0) * 0.1), 0.0)))
                };
                channels.push(Channel::Rotation(joint, self.track(motion, local.rotation, next, slope)));
            }
            let next = |random: &mut Self, last: Vec3| last + random.vector(stride);
            let slope = |random: &mut Self| random.vector(10.0 * stride);
            if self.chance(motion.shares[1]) {
                channels.push(Channel::Translation(joint, self.track(motion, local.translation, next, slope)));
            }
            if self.chance(motion.shares[2]) {
                let next = |random: &mut Self, last| if random.chance(0.05) { Vec3::ZERO } else { next(random, last) };
                channels.push(Channel::Scale(joint, self.track(motion, local.scale, next, slope)));
            }
        }
        for curve in skeleton.curves() {
            if self.chance(motion.shares[1]) {
                let change = |random: &mut Self| random.between(-stride, stride) * 4.0;
                let next = |random: &mut Self, last| last + change(random);
                channels.push(Channel::Curve(curve, self.track(motion, base.curves()[curve.index()], next, change)));
            }
        }
        self.0.shuffle(&mut channels);
        RawClip { kind: motion.kind, ..raw_clip(channels) }
    }

    /// A time in a clip or a little outside it.
    pub(crate) fn time(&mut self, clip: &Clip) -> Ticks {
        clip.duration().scaled(self.between(-0.1, 1.1))
    }

    fn track<T: Keyable>(
        &mut self,
        motion: Motion,
        mut value: T,
        next: impl Fn(&mut Self, T) -> T,
        slope: impl Fn(&mut Self) -> T,
    ) -> Track<T> {
        let times = self.key_times(motion);
        let values = times.iter().map(|_| {
            value = next(self, value);
            value
        });
        let values = values.collect();
        let tangents = times.iter().map(|_| Tangents { arriving: slope(self), leaving: slope(self) }).collect();
        match motion.interpolation.unwrap_or_else(|| self.pick(&INTERPOLATIONS)) {
            Interpolation::Step => Track::step(times, values),
            Interpolation::Linear => Track::linear(times, values),
            Interpolation::Cubic => Track::cubic(times, values, tangents),
        }
        .unwrap()
    }

    fn key_times(&mut self, Motion { timing, frames, .. }: Motion) -> KeyTimes {
        let (frame, end) = (Ticks::frames(1, 30).count(), Ticks::frames(frames, 30).count());
        let grid = (0..=i64::from(frames)).map(|index| index * frame);
        let mut times: Vec<_> = match timing {
            Timing::Frames => grid.collect(),
            Timing::Thinned => grid.filter(|&time| time == end || self.chance(0.4)).collect(),
            Timing::Jittered => grid.map(|time| time + self.0.i64(0..20_000)).collect(),
            Timing::Odd => grid.map(|_| self.0.i64(0..end)).collect(),
            Timing::Repeated => grid.flat_map(|time| vec![time; self.pick(&[1, 1, 1, 1, 2, 3])]).collect(),
            Timing::BeforeZero => grid.map(|time| time - end / 3 - 777).collect(),
            Timing::OneKey => vec![self.0.i64(0..end)],
            Timing::TicksApart => grid.map(|_| self.0.i64(0..40)).collect(),
        };
        times.sort_unstable();
        KeyTimes::new(times.into_iter().map(Ticks::new)).unwrap()
    }
}
