//! What a game would supply: a clock, a world and a player.

use anim_graph::glam::{Vec3, vec3};
use anim_graph::{Ground, Ticks};

use crate::Controls;

/// The length of a frame.
pub const FRAME: Ticks = Ticks::frames(1, 60);

/// A ray cast down on to a hillside that rises ahead and to the left.
pub fn ground_under(point: Vec3) -> Ground {
    const SLOPE: Vec3 = vec3(0.2, 0.0, 0.15);
    Ground { point: point.with_y(SLOPE.dot(point)), normal: Vec3::Y - SLOPE }
}

/// What the player does in each frame of ten seconds: stands, speeds up, aims, attacks, slows down and jumps.
pub fn script(frame: u32) -> Controls {
    let frame = frame % 600;
    let ramp = |from: u32, to: u32| (frame.saturating_sub(from) as f32 / (to - from) as f32).min(1.0);
    Controls {
        speed: 3.0 * (ramp(30, 210) - ramp(300, 400)),
        aim: ramp(120, 140) - ramp(340, 360),
        attacks: frame == 250,
        jumps: frame == 410,
    }
}
