//! Finding the ground, and what a flat foot is, from where a motion puts its feet.

use glam::{DMat3, DVec3};

use super::{Body, Leg, Sole};
use crate::ik::arc;
use crate::retarget::keys::Frames;
use crate::retarget::posture::{Posture, nearest_axis};
use crate::{Joint, RawClip};

/// How many moments are looked at, over all the clips.
const MOMENTS: usize = 2000;
/// The share of the moments, from the lowest, that may be glitches.
const OUTLIERS: f64 = 0.02;
/// Lengths here are shares of a leg's. An ankle within this of its lowest is on a flat foot.
const PLANTED: f64 = 0.03;
/// How far above the ground a human ankle is.
const ANKLE_HEIGHT: [f64; 2] = [0.04, 0.14];
/// The cosine of the most that a planted foot is taken to tilt. Past that, the actor is kneeling or lying.
const LEAST_FLAT: f64 = 0.8;

/// One foot at one moment.
struct Footfall {
    hip: DVec3,
    ankle: DVec3,
    axes: DMat3,
}

impl Body<'_> {
    pub(super) fn calibrate(&mut self, hips: Joint, legs: &[Leg], clips: &[&RawClip]) {
        let mut feet = self.footfalls(legs, clips);
        self.turn_upright(legs, &feet);
        let (up, length) = (self.up, self.leg_length);
        let height = |footfall: &Footfall| footfall.ankle.dot(up);
        let planted: Vec<_> = (feet.iter_mut())
            .map(|footfalls| {
                footfalls.sort_by(|a, b| height(a).total_cmp(&height(b)));
                let footfalls = &footfalls[(footfalls.len() as f64 * OUTLIERS) as usize..];
                let highest = height(&footfalls[0]) + PLANTED * length;
                &footfalls[..footfalls.partition_point(|footfall| height(footfall) <= highest).max(1)]
            })
            .collect();
        let levels: Vec<_> = planted.iter().map(|footfalls| height(&footfalls[footfalls.len() / 2])).collect();
        let lowest = levels.iter().copied().fold(f64::MAX, f64::min);
        let ankle_height = self.ankle_height(&legs[0], lowest);
        (self.ground, self.is_calibrated) = (lowest - ankle_height, true);

        for ((leg, footfalls), level) in legs.iter().zip(planted).zip(levels) {
            // A foot that never comes down, as in a hop, says nothing of the ground.
            let lands = level - lowest < PLANTED * length;
            if lands {
                self.flatten(leg, footfalls);
            }
            let ground =
                self.reference.position(leg.ankle).dot(up) - ankle_height - if lands { level - lowest } else { 0.0 };
            self.soles.push(Sole::new(self, leg, ground, None));
        }
        let seat = legs.iter().map(|leg| self.reference.position(leg.hip)).sum::<DVec3>() / legs.len() as f64;
        self.anchor = up * (lowest + length + (self.reference.position(hips) - seat).dot(up));
    }

    /// The floor is at zero if a `planted` ankle is a likely height above that. It is never above the foot's joints.
    fn ankle_height(&self, leg: &Leg, planted: f64) -> f64 {
        let [least, most] = ANKLE_HEIGHT.map(|share| share * self.leg_length);
        let drop = |joint| (self.reference.position(leg.ankle) - self.reference.position(joint)).dot(self.up);
        let by_joints = self.reference.skeleton.subtree(leg.ankle).into_iter().map(drop).fold(least, f64::max);
        by_joints.max(if planted <= most { planted } else { 0.0 }).min(most)
    }

    fn footfalls(&self, legs: &[Leg], clips: &[&RawClip]) -> Vec<Vec<Footfall>> {
        let mut feet: Vec<_> = legs.iter().map(|_| Vec::new()).collect();
        for clip in clips.iter().take(MOMENTS) {
            let mut posture = Posture::at_rest(self.reference.skeleton);
            for time in Frames::of(clip).at_most((MOMENTS / clips.len()) as u64).times() {
                posture.sample(clip, time);
                for (leg, footfalls) in legs.iter().zip(&mut feet) {
                    let (hip, ankle) = (posture.position(leg.hip), posture.position(leg.ankle));
                    footfalls.push(Footfall { hip, ankle, axes: posture[leg.ankle].axes });
                }
            }
        }
        feet
    }

    /// Some files rest along one axis and act along another. An actor who is only lying down has no feet at zero.
    fn turn_upright(&mut self, legs: &[Leg], feet: &[Vec<Footfall>]) {
        let count = feet.iter().flatten().count() as f64;
        let mean = |point: fn(&Footfall) -> DVec3| feet.iter().flatten().map(point).sum::<DVec3>() / count;
        let (hip, ankle) = (mean(|footfall| footfall.hip), mean(|footfall| footfall.ankle));
        let Some(up) = nearest_axis(hip - ankle).filter(|&up| up != self.up && up.max_element() > 0.0) else { return };
        if ankle.dot(up).abs() < 0.35 * self.leg_length {
            let turn = arc(self.up, up);
            self.reference.places.iter_mut().for_each(|place| *place = place.turned(turn, DVec3::ZERO));
            self.up = up;
            self.face(legs);
        }
    }

    /// Tilts the reference's foot to how it is when planted.
    fn flatten(&mut self, leg: &Leg, footfalls: &[Footfall]) {
        let in_foot: DVec3 = footfalls.iter().map(|footfall| footfall.axes.transpose() * self.up).sum();
        let normal = (self.reference[leg.ankle].axes * in_foot).normalize_or_zero();
        if normal.dot(self.up) > LEAST_FLAT || !self.is_neutral {
            let (turn, pivot) = (arc(normal, self.up), self.reference.position(leg.ankle));
            for joint in self.reference.skeleton.subtree(leg.ankle) {
                self.reference.places[joint.index()] = self.reference[joint].turned(turn, pivot);
            }
        }
    }
}
