//! The camera that the mouse moves.

use anim_graph::glam::{Vec2, Vec3};

use crate::render::Camera;

const FIELD: f32 = 0.6;
/// The eye stays above the ground, which has no underside.
const LOWEST: f32 = 0.02;

/// A camera that goes round a focus.
#[derive(Clone, Copy)]
pub(crate) struct Orbit {
    /// In radians from the front, towards +X.
    azimuth: f32,
    elevation: f32,
    /// How far it is, as a multiple of the distance that just takes in the character.
    distance: f32,
    /// From the focus to what it looks at.
    offset: Vec3,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { azimuth: -0.5, elevation: 0.22, distance: 1.0, offset: Vec3::ZERO }
    }
}

impl Orbit {
    /// `drag` is in heights of the picture, to the right and down.
    pub(crate) fn turn(&mut self, drag: Vec2) {
        self.azimuth -= 4.0 * drag.x;
        self.elevation = (self.elevation + 3.0 * drag.y).clamp(-0.6, 1.55);
    }

    /// Drags along what is at the focus.
    pub(crate) fn pan(&mut self, drag: Vec2, room: Vec3) {
        let right = self.forward().cross(Vec3::Y).normalize();
        let height = 2.0 * self.reach(room) * libm::tanf(0.5 * FIELD);
        self.offset += height * (right.cross(self.forward()) * drag.y - right * drag.x);
    }

    pub(crate) fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance / factor).clamp(0.03, 100.0);
    }

    /// For a character that takes this much `room` around `focus`.
    pub(crate) fn camera(&self, focus: Vec3, room: Vec3) -> Camera {
        let reach = self.reach(room);
        let eye = focus + self.offset - reach * self.forward();
        Camera { eye: eye.with_y(eye.y.max(LOWEST)), forward: self.forward(), field: FIELD, near: 0.1 * reach }
    }

    /// How far it is from what it looks at.
    pub(crate) fn reach(&self, room: Vec3) -> f32 {
        self.distance * 0.68 * room.y.max(room.with_y(0.0).length()) / libm::tanf(0.5 * FIELD)
    }

    fn forward(&self) -> Vec3 {
        let level = libm::cosf(self.elevation);
        -Vec3::new(level * libm::sinf(self.azimuth), libm::sinf(self.elevation), level * libm::cosf(self.azimuth))
    }
}
