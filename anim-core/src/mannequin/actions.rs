//! The clips of a game character's actions. Each starts and ends in the same pose.

use glam::{Quat, Vec3, vec3};

use super::motion::{ease, record, sine, stand};
use super::posture::{Footing, Posture, pitch, yaw};
use super::skeleton::Side;
use crate::{ClipSettings, Marker, Playback, RawClip, Skeleton, Ticks};

pub(super) fn clips(skeleton: &Skeleton) -> [RawClip; 3] {
    let once = |clip| RawClip { settings: ClipSettings { playback: Playback::Once, ..ClipSettings::DEFAULT }, ..clip };
    let hit = Marker::range("hit", Ticks::frames(9, 30), Ticks::frames(13, 30)).expect("frames are times");
    [
        once(record(skeleton, "Jump", 36, jump)),
        record(skeleton, "Aim", 60, aim),
        once(RawClip { markers: vec![hit], ..record(skeleton, "Attack", 24, attack) }),
    ]
}

fn jump(body: &mut Posture<'_>, phase: f32) {
    let (takeoff, landing) = (0.25, 0.75);
    let flown = ((phase - takeoff) / (landing - takeoff)).clamp(0.0, 1.0);
    let height = 0.44 * 4.0 * flown * (1.0 - flown);
    let crouch = ease(&[(0.0, 0.0), (0.15, 0.2), (0.28, 0.0), (0.72, 0.0), (0.84, 0.2), (1.0, 0.0)], phase);
    let tuck = ease(&[(0.3, 0.0), (0.5, 0.2), (0.72, 0.0)], phase);
    let tilt = ease(&[(0.18, 0.0), (0.3, 0.6), (0.68, 0.3), (0.78, 0.0)], phase);
    let swing = ease(&[(0.0, -0.06), (0.13, -0.7), (0.36, 1.3), (0.7, 0.4), (0.84, 0.5), (1.0, -0.06)], phase);
    let lean = 2.4 * crouch + 0.6 * tuck;
    let hips = vec3(0.0, height - crouch - 0.005, 0.01 - 0.4 * crouch);
    body.carry(hips, pitch(0.7 * lean), pitch(lean), pitch(0.3 * lean));
    for side in Side::BOTH {
        body.swing_arm(side, swing, 0.22 + 2.0 * (crouch + tuck));
        body.place_foot(side, Footing { offset: vec3(0.035, height + tuck, 0.0), tilt, splay: 0.15 });
    }
}

fn aim(body: &mut Posture<'_>, phase: f32) {
    let drift = Vec3::Y * 0.006 * sine(phase);
    stand(body, 0.0, Quat::IDENTITY, Quat::IDENTITY);
    body.twist_chest(yaw(-0.6), pitch(0.1));
    body.place_hand(Side::Left, vec3(-0.1, 1.34, 0.48) + 2.0 * drift);
    body.place_hand(Side::Right, vec3(-0.14, 1.32, 0.17) + drift);
}

fn attack(body: &mut Posture<'_>, phase: f32) {
    let wind = ease(&[(0.0, 0.0), (0.25, 1.0), (0.42, 0.0)], phase);
    let strike = ease(&[(0.25, 0.0), (0.44, 1.0), (0.55, 1.0), (1.0, 0.0)], phase);
    stand(body, 0.0, Quat::IDENTITY, Quat::IDENTITY);
    body.twist_chest(yaw(0.55 * strike - 0.45 * wind), Quat::IDENTITY);
    body.place_hand(Side::Left, vec3(0.15, 1.33, 0.26) + wind * vec3(-0.03, 0.02, 0.12) - strike * Vec3::Z * 0.1);
    let fist = vec3(-0.16, 1.32, 0.24) + wind * vec3(-0.1, 0.02, -0.13) + strike * vec3(0.1, 0.08, 0.35);
    body.place_hand(Side::Right, fist);
}
