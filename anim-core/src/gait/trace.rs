//! The paths of a clip's feet.

use glam::Vec3;

use super::GaitMeter;
use crate::clip::even_times;
use crate::{Clip, Joint, Kernels, Pose, PoseKind, Ticks};

/// A joint can be on the ground when it is within this many leg lengths of its floor.
const LOW: f32 = 0.03;
/// The share of the time that a joint spends under its floor, so that one stray key does not set it.
const UNDER_FLOOR: f32 = 0.03;
/// Anything slower, in leg lengths a second, is standing still.
const STILL: f32 = 0.1;
/// A root travels if it ends this many leg lengths from where it began.
const ROOT_TRAVEL: f32 = 0.05;
/// The hips must go further, since they also move as a character sits or falls.
const HIPS_TRAVEL: f32 = 0.6;

/// A clip's hips and feet in model space, at evenly spaced times.
pub(super) struct Trace<'a> {
    pub(super) meter: &'a GaitMeter,
    pub(super) clip: &'a Clip,
    pub(super) times: Vec<Ticks>,
    pub(super) hips: Path,
    /// As in [`GaitMeter::soles`].
    pub(super) soles: Vec<[Path; 2]>,
}

/// Where one joint goes. Step `n` leads from time `n` to the next.
pub(super) struct Path {
    places: Vec<Vec3>,
    steps_per_second: f32,
    /// The height at which it is on the ground.
    floor: f32,
}

impl Path {
    pub(super) fn velocity(&self, step: usize) -> Vec3 {
        (self.places[step + 1] - self.places[step]) * self.steps_per_second
    }
}

impl<'a> Trace<'a> {
    /// None if there is nothing to measure.
    pub(super) fn of(meter: &'a GaitMeter, clip: &'a Clip) -> Option<Self> {
        if clip.kind() != PoseKind::Whole || clip.duration() == Ticks::ZERO {
            return None;
        }
        let times: Vec<_> = even_times(clip.duration()).collect();
        let joints: Vec<_> = meter.soles.as_flattened().iter().chain([&meter.hips]).collect();
        let mut places = vec![Vec::new(); joints.len()];
        let (kernels, mut pose, mut matrices) = (Kernels::detect(), Pose::default(), Vec::new());
        for &time in &times {
            kernels.sample(clip, time, &mut pose);
            meter.skeleton.write_model_matrices(&pose, &mut matrices);
            places.iter_mut().zip(&joints).for_each(|(path, joint)| path.push(matrices[joint.index()].translation()));
        }
        let steps_per_second = ((times.len() - 1) as f64 / clip.duration().seconds()) as f32;
        let mut paths = places.into_iter().map(|places| {
            let floor = quantile(places.iter().map(|&place| meter.height(place)), UNDER_FLOOR);
            Path { places, steps_per_second, floor }
        });
        let soles = meter.soles.iter().map(|_| Some([paths.next()?, paths.next()?])).collect::<Option<_>>()?;
        Some(Self { meter, clip, times, hips: paths.next()?, soles })
    }

    /// Whether a joint is low enough to be on the ground during a step.
    pub(super) fn is_low(&self, path: &Path, step: usize) -> bool {
        let height = self.meter.height(path.places[step].midpoint(path.places[step + 1]));
        height - path.floor < LOW * self.meter.leg_length
    }

    /// The velocity at which the character would have to go for the balls of its planted feet to stay put.
    pub(super) fn ground_velocity(&self) -> Vec3 {
        let mut seen = Vec::new();
        for [_, ball] in &self.soles {
            let low = (0..self.times.len() - 1).filter(|&step| self.is_low(ball, step));
            seen.extend(low.map(|step| self.meter.level(-ball.velocity(step))));
        }
        // The median leaves out landings and scuffs.
        let median = Vec3::from([0, 1, 2].map(|axis| quantile(seen.iter().map(|velocity| velocity[axis]), 0.5)));
        if median.is_finite() && median.length() > STILL * self.meter.leg_length { median } else { Vec3::ZERO }
    }

    /// The joint that takes the character away, and its mean velocity: the clip's own choice, or else the topmost.
    pub(super) fn travel(&self) -> Option<(Joint, Vec3)> {
        let Self { meter, clip, .. } = self;
        let start = clip.settings().loop_start;
        let [first, last] = [start, clip.duration()].map(|time| {
            let mut pose = Pose::default();
            Kernels::detect().sample(clip, time, &mut pose);
            meter.skeleton.model_matrices(&pose)
        });
        let shift = |joint: Joint| meter.level(last[joint.index()].translation() - first[joint.index()].translation());
        let goes_far = |&joint: &Joint| {
            let is_root = joint != meter.hips || clip.settings().root_motion == Some(joint);
            shift(joint).length() > meter.leg_length * if is_root { ROOT_TRAVEL } else { HIPS_TRAVEL }
        };
        let topmost = || meter.skeleton.lineage(meter.hips).filter(goes_far).last();
        let root = clip.settings().root_motion.filter(goes_far).or_else(topmost)?;
        Some((root, shift(root) / clip.loop_length().seconds() as f32))
    }
}

/// The value that `share` of `values` are under, or zero if there are none.
fn quantile(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<_> = values.collect();
    let rank = (values.len() as f32 * share) as usize;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(rank, f32::total_cmp).1 }
}
