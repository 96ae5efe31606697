//! The clips. Each is a function of its phase, which runs from 0 to 1 over a loop.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, vec3};

use super::posture::{Footing, Posture, pitch, roll, yaw};
use super::skeleton::{Bone, Side};
use crate::{Channel, Compose, KeyTimes, Keyable, Pose, RawClip, Skeleton, Track};

const FRAME_RATE: f32 = 30.0;

/// A way of travelling. Phases count from the landing of the left heel; lengths are in metres.
struct Gait {
    frames: u16,
    /// How fast a planted foot moves backwards, each second.
    speed: f32,
    /// The phase at which the foot leaves the ground.
    toe_off: f32,
    /// How far ahead of the hips the foot lands.
    reach: f32,
    /// How much nearer the centre line the feet are than at rest.
    narrowing: f32,
    /// The foot's height and its [`Footing::tilt`], as keys for [`ease`].
    lift: &'static [(f32, f32)],
    tilt: &'static [(f32, f32)],
    /// The hips sink by `crouch` on average, and by `bob` more at the phase `lowest`.
    crouch: f32,
    bob: f32,
    lowest: f32,
    sway: f32,
    twist: f32,
    lean: f32,
    arm_swing: f32,
    elbow: f32,
}

const WALK: Gait = Gait {
    frames: 30,
    speed: 1.3,
    toe_off: 0.57,
    reach: 0.32,
    narrowing: 0.01,
    lift: &[(0.0, 0.0), (0.57, 0.0), (0.68, 0.055), (0.87, 0.025), (1.0, 0.0)],
    tilt: &[(0.0, -0.35), (0.13, 0.0), (0.37, 0.0), (0.67, 1.0), (1.0, -0.35)],
    crouch: 0.025,
    bob: 0.018,
    lowest: 0.0,
    sway: 0.02,
    twist: 0.1,
    lean: 0.04,
    arm_swing: 0.32,
    elbow: 0.35,
};

const RUN: Gait = Gait {
    frames: 20,
    speed: 3.5,
    toe_off: 0.35,
    reach: 0.28,
    narrowing: 0.025,
    lift: &[(0.0, 0.0), (0.35, 0.0), (0.56, 0.21), (0.87, 0.1), (1.0, 0.0)],
    tilt: &[(0.0, -0.2), (0.1, 0.0), (0.17, 0.0), (0.46, 1.45), (1.0, -0.2)],
    crouch: 0.064,
    bob: 0.03,
    lowest: 0.14,
    sway: 0.01,
    twist: 0.14,
    lean: 0.2,
    arm_swing: 0.65,
    elbow: 1.6,
};

pub(super) fn clips(skeleton: &Skeleton) -> Vec<RawClip> {
    vec![
        record(skeleton, "Idle", 120, idle),
        record(skeleton, "Walk", WALK.frames, |body, phase| WALK.travel(body, phase)),
        record(skeleton, "Run", RUN.frames, |body, phase| RUN.travel(body, phase)),
        record(skeleton, "Wave", 60, wave),
    ]
}

fn idle(body: &mut Posture<'_>, phase: f32) {
    let (shift, breath) = (sine(phase), 0.5 - 0.5 * cosine(phase));
    let glance = ease(&[(0.1, 0.0), (0.22, 0.35), (0.42, 0.35), (0.58, -0.3), (0.78, -0.3), (0.92, 0.0)], phase);
    stand(body, shift, yaw(0.12 * glance).after(roll(-0.02 * shift)).after(pitch(0.02 - 0.03 * breath)), yaw(glance));
    for side in Side::BOTH {
        body.swing_arm(side, -0.06 + 0.03 * sine(own_phase(side, phase) - 0.1), 0.22 + 0.05 * breath);
        body.turn(Bone::Shoulder, side, roll(0.04 * breath));
    }
    body.pose.curves_mut().fill(breath);
}

fn wave(body: &mut Posture<'_>, phase: f32) {
    let beat = |lag: f32| sine(3.0 * phase - lag);
    stand(body, 0.4 * sine(phase), roll(-0.05 + 0.01 * beat(0.0)), roll(0.05).after(pitch(-0.04)));
    body.swing_arm(Side::Left, -0.04 + 0.08 * cosine(2.0 * phase), 0.3);
    // The arm is turned outwards, so that the elbow's hinge swings the hand from side to side with its palm forwards.
    body.turn(Bone::Shoulder, Side::Right, roll(0.35));
    body.turn(Bone::UpperArm, Side::Right, yaw(-0.35).after(roll(1.6 + 0.06 * beat(-0.08))).after(yaw(1.45)));
    body.turn(Bone::Forearm, Side::Right, pitch(-1.05 - 0.42 * beat(0.0)));
    body.turn(Bone::Hand, Side::Right, pitch(-0.25 * beat(0.15)));
}

/// Plants both feet, with the weight on the left one when `shift` is 1 and on the right when it is -1.
pub(super) fn stand(body: &mut Posture<'_>, shift: f32, chest: Quat, head: Quat) {
    body.carry(vec3(0.025 * shift, -0.005, 0.01), roll(0.03 * shift), chest, head);
    for side in Side::BOTH {
        body.place_foot(side, Footing { offset: Vec3::X * 0.035, tilt: 0.0, splay: 0.15 });
    }
}

impl Gait {
    fn travel(&self, body: &mut Posture<'_>, phase: f32) {
        // The first is 1 when the left leg leads, and the second when it bears the weight.
        let lead = |phase: f32| cosine(phase + 0.3 - self.toe_off / 2.0);
        let load = cosine(phase - self.toe_off / 2.0);
        let dip = cosine(2.0 * (phase - self.lowest));
        let twist = self.twist * lead(phase);
        body.carry(
            vec3(self.sway * load, -self.crouch - self.bob * dip, 0.0),
            yaw(-twist).after(roll(0.05 * cosine(phase - 0.15))).after(pitch(0.7 * self.lean)),
            pitch(self.lean + 0.5 * self.bob * dip).after(yaw(1.2 * twist)),
            pitch(0.3 * self.lean).after(yaw(0.2 * twist)),
        );
        for side in Side::BOTH {
            let phase = own_phase(side, phase);
            let swing = -self.arm_swing * lead(phase) - 0.12 * self.elbow - 0.04;
            body.swing_arm(side, swing, self.elbow - 0.2 * lead(phase - 0.06));
            body.place_foot(side, self.footing(phase));
        }
    }

    fn footing(&self, phase: f32) -> Footing {
        // The foot never stops drifting back with the ground, but regains a whole stride while it is in the air.
        let stride = self.speed * f32::from(self.frames) / FRAME_RATE;
        let ahead = self.reach + stride * (ease(&[(self.toe_off, 0.0), (1.0, 1.0)], phase) - phase);
        let offset = vec3(-self.narrowing, ease(self.lift, phase), ahead);
        Footing { offset, tilt: ease(self.tilt, phase), splay: 0.0 }
    }
}

/// The right side is half a loop behind the left.
fn own_phase(side: Side, phase: f32) -> f32 {
    if side == Side::Left { phase } else { (phase + 0.5).fract() }
}

pub(super) fn sine(turns: f32) -> f32 {
    libm::sinf(TAU * turns)
}

fn cosine(turns: f32) -> f32 {
    libm::cosf(TAU * turns)
}

/// A curve through `(phase, value)` keys that comes to rest at each.
pub(super) fn ease(keys: &[(f32, f32)], phase: f32) -> f32 {
    keys.array_windows().fold(keys[0].1, |value, &[(start, from), (end, to)]| {
        let t = ((phase - start) / (end - start)).clamp(0.0, 1.0);
        value + (to - from) * t * t * (3.0 - 2.0 * t)
    })
}

/// Keys whatever `act` moves at every frame, and repeats the first frame at the end.
pub(super) fn record(skeleton: &Skeleton, name: &str, frames: u16, act: impl Fn(&mut Posture<'_>, f32)) -> RawClip {
    let pose_at = |frame: u16| {
        let mut body = Posture::at_rest(skeleton);
        act(&mut body, f32::from(frame % frames) / f32::from(frames));
        body.pose
    };
    let poses: Vec<_> = (0..=frames).map(pose_at).collect();
    let times = KeyTimes::new((0..=frames).map(|frame| f32::from(frame) / FRAME_RATE)).expect("frames are in order");
    let take = Take { rest: skeleton.rest(), poses, times };
    let mut channels = Vec::new();
    for joint in skeleton.joints() {
        channels.extend(take.track(|pose| pose.local(joint).rotation).map(|keys| Channel::Rotation(joint, keys)));
        channels.extend(take.track(|pose| pose.local(joint).translation).map(|keys| Channel::Translation(joint, keys)));
    }
    for curve in skeleton.curves() {
        channels.extend(take.track(|pose| pose.curves()[curve.index()]).map(|keys| Channel::Curve(curve, keys)));
    }
    RawClip { name: name.into(), duration: take.times.end(), channels, ..RawClip::default() }
}

struct Take<'a> {
    rest: &'a Pose,
    poses: Vec<Pose>,
    times: KeyTimes,
}

impl Take<'_> {
    /// The track of one property, unless it stays at rest.
    fn track<T: Keyable + PartialEq>(&self, read: impl Fn(&Pose) -> T) -> Option<Track<T>> {
        let values: Vec<_> = self.poses.iter().map(&read).collect();
        let moves = values.iter().any(|&value| value != read(self.rest));
        moves.then(|| Track::linear(self.times.clone(), values).expect("there is a finite value for each frame"))
    }
}
