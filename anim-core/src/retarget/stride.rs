//! Keeping feet planted.
//!
//! Each ankle goes where the motion's does, scaled, plus an *offset* along the ground that allows for wider hips and
//! longer feet. The offset changes only so as to hold the heel or the ball still, or in proportion to how far the
//! motion's foot is moving anyway. So there is no threshold for contact, and a foot that stands still stays still.

use glam::{DMat3, DQuat, DVec3, Vec3};

use super::body::{Leg, Toes};
use super::posture::Posture;
use crate::{Retargeter, TwoBone};

/// Lengths here are shares of a leg's. A foot's offset is made good over a step of this length.
const SETTLING: f64 = 0.25;
/// A leg is straightened no further than this, or than the motion's, since the last part makes a knee snap.
const STRAIGHTEST: f64 = 0.985;
/// The hips come down for a foot below this height, and less and less for one up to twice as high.
const NEAR_GROUND: f64 = 0.06;
const DEEPEST_CROUCH: f64 = 0.3;

/// One foot's way through a clip.
#[derive(Clone, Default)]
pub(super) struct Stride {
    offset: DVec3,
    /// The offset on the first frame.
    start: DVec3,
    /// The motion's heel and ball on the last frame, and how far the model's were from them, the offset aside.
    last: Option<[[DVec3; 2]; 2]>,
    /// How much offsets have been free to change so far.
    freedom: f64,
    /// What each unit of that adds to the goal, so that a loop ends as it starts.
    drift: DVec3,
}

/// Where an ankle should be.
struct Goal {
    ankle: DVec3,
    /// How far the hips must come down for it.
    crouch: f64,
}

impl Stride {
    /// The stride to start a loop again with, now that this one has been once round it.
    pub(super) fn closed(&self) -> Self {
        Self { drift: (self.start - self.offset) / self.freedom.max(1.0), ..Self::default() }
    }

    fn step(&mut self, pivots: [DVec3; 2], mismatches: [DVec3; 2], wanted: DVec3, leg_length: f64) -> DVec3 {
        let Some([last_pivots, last_mismatches]) = self.last.replace([pivots, mismatches]) else {
            (self.offset, self.start) = (wanted, wanted);
            return wanted;
        };
        let [heel, ball] = [0, 1].map(|pivot| pivots[pivot].distance_squared(last_pivots[pivot]));
        let [at_heel, at_ball] = [0, 1].map(|pivot| mismatches[pivot] - last_mismatches[pivot]);
        self.offset -= at_heel.lerp(at_ball, if heel > 0.0 { heel / (heel + ball) } else { 0.0 });
        let freedom = (heel.min(ball).sqrt() / (SETTLING * leg_length)).min(1.0);
        (self.offset, self.freedom) = (self.offset.lerp(wanted, freedom), self.freedom + freedom);
        self.offset + self.drift * self.freedom
    }
}

impl Retargeter<'_> {
    /// Moves the hips and legs of `pose`, which follows `motion` so far only by turning its joints.
    pub(super) fn plant_feet(&self, motion: &Posture<'_>, pose: &mut Posture<'_>, strides: &mut [Stride]) {
        let goals: Vec<_> =
            strides.iter_mut().enumerate().map(|(leg, stride)| self.goal(leg, motion, pose, stride)).collect();
        let crouch = goals.iter().map(|goal| goal.crouch).fold(0.0, f64::max);
        if crouch > 0.0 {
            pose.move_to(self.hips, pose.position(self.hips) - self.to.up * crouch);
            pose.place_all();
        }
        goals.iter().enumerate().for_each(|(leg, goal)| self.reach(leg, goal.ankle, pose));
    }

    fn goal(&self, index: usize, motion: &Posture<'_>, pose: &mut Posture<'_>, stride: &mut Stride) -> Goal {
        let (from, to, up) = (&self.from, &self.to, self.to.up);
        let ((driver, leg), from_sole, to_sole) = (self.legs[index], &from.soles[index], &to.soles[index]);
        let (followed, ankle) = (self.carry(motion.position(driver.ankle)), pose.position(leg.ankle));
        let pivots = from_sole.pivots.map(|pivot| self.carry(pivot.at(motion)));
        let mismatches =
            [0, 1].map(|pivot| to.level((to_sole.pivots[pivot].at(pose) - ankle) - (pivots[pivot] - followed)));
        let hip = pose.position(leg.hip);
        let offset =
            stride.step(pivots, mismatches, to.level(hip - self.carry(motion.position(driver.hip))), to.leg_length);

        let (clearance, height) = self.set_down(index, motion, pose);
        let ankle = to.level(followed) + offset + up * height;

        let knee = pose.position(leg.knee);
        let length = hip.distance(knee) + knee.distance(to_sole.leg_end.at(pose));
        let reach = length * (driver.rise(motion).length() / driver.length(motion)).max(STRAIGHTEST);
        let (rise, sideways) = ((hip - ankle).dot(up), to.level(hip - ankle).length_squared());
        let shortfall = (rise - (reach * reach - sideways).max(0.0).sqrt()).min(DEEPEST_CROUCH * length);
        let contact = (2.0 - clearance / (NEAR_GROUND * to.leg_length)).clamp(0.0, 1.0);
        // Lowering a body that is lying down would only bury it.
        let standing = (rise / (0.3 * reach) - 1.0).clamp(0.0, 1.0);
        Goal { ankle, crouch: shortfall * contact * standing }
    }

    /// The toes of a leg whose motion does not show how far its own reach. They bend, where they would lift the foot.
    pub(super) fn yielding_toes(&self, index: usize) -> Option<&Toes> {
        self.to.soles[index].toes.as_ref().filter(|_| !self.from.soles[index].has_tip)
    }

    /// Bends any yielding toes, and gives the sole's clearance above the ground and the height for the ankle.
    fn set_down(&self, index: usize, motion: &Posture<'_>, pose: &mut Posture<'_>) -> (f64, f64) {
        let (sole, ankle, up) = (&self.to.soles[index], self.legs[index].1.ankle, self.to.up);
        let toes = self.yielding_toes(index).map(|toes| (toes, toes.dip(pose, up))).filter(|&(_, dip)| dip > 0.0);
        if let Some((toes, dip)) = toes {
            toes.bend(pose, dip);
        }
        let depth = pose.position(ankle).dot(up) - sole.lowest(pose, up);
        let clearance = self.clearance(index, motion, depth - sole.ankle_height(pose, ankle));
        // They straighten as the foot leaves the ground.
        if let Some((toes, dip)) = toes {
            toes.bend(pose, -toes.angle_within(clearance.max(0.0)).min(dip));
        }
        (clearance, self.to.ground + clearance + depth)
    }

    /// How far above the ground a sole should be, whose tilt takes it `droop` farther below its ankle than when flat.
    fn clearance(&self, index: usize, motion: &Posture<'_>, droop: f64) -> f64 {
        let (from, sole, ankle) = (&self.from, &self.from.soles[index], self.legs[index].0.ankle);
        let clearance = (sole.lowest(motion, from.up) - from.ground) * self.ratio;
        // A capture's feet go through the floor by mistake. An animator's may be swimming.
        let clearance = if from.is_calibrated { clearance.max(0.0) } else { clearance };
        if sole.has_tip {
            return clearance;
        }
        // The actor's foot went on past its last joint, so only the ankle tells how high it was.
        let lift = motion.position(ankle).dot(from.up) - from.ground - sole.ankle_height(motion, ankle);
        (lift * self.ratio - droop).max(0.0).min(clearance)
    }

    /// Bends a leg to put its ankle at `goal`, and leaves its foot turned as it is.
    fn reach(&self, index: usize, goal: DVec3, pose: &mut Posture<'_>) {
        let (_, Leg { hip, knee, ankle, .. }) = self.legs[index];
        // From the hip, so that precision does not fall with the distance walked.
        let origin = pose.position(hip);
        let near = |point: DVec3| (point - origin).as_vec3();
        let (middle, tip) = (near(pose.position(knee)), near(self.to.soles[index].leg_end.at(pose)));
        let bend = (pose[hip].axes * self.knee_directions[index]).as_vec3();
        let solution = TwoBone { root: Vec3::ZERO, middle, tip, bend }.solve(near(goal), None);

        let [upper, lower] =
            [solution.upper, solution.lower].map(|turn| DMat3::from_quat(DQuat::normalize(turn.as_dquat())));
        pose.orient(hip, pose.parent(hip).axes, upper * pose[hip].axes);
        pose.orient(knee, upper * pose.parent(knee).axes, lower * pose[knee].axes);
        if pose.skeleton.is_above(knee, ankle) {
            pose.orient(ankle, lower * pose.parent(ankle).axes, pose[ankle].axes);
        } else {
            pose.move_to(ankle, origin + solution.tip.as_dvec3());
        }
    }
}
