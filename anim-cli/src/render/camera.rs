use anim_graph::glam::camera::rh::{proj::directx, view};
use anim_graph::glam::{Mat3, Mat4, Vec3};

/// An upright perspective camera.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Camera {
    pub(crate) eye: Vec3,
    /// Of unit length, and not vertical.
    pub(crate) forward: Vec3,
    /// From the bottom of the picture to its top, in radians.
    pub(crate) field: f32,
    /// Nothing nearer is drawn. There is no far limit.
    pub(crate) near: f32,
}

impl Camera {
    /// The direction along -Z, turned down by `radians`.
    pub(crate) fn looking_down(radians: f32) -> Vec3 {
        Vec3::new(0.0, -libm::sinf(radians), -libm::cosf(radians))
    }

    /// How far to the right and up the picture reaches, at a distance of 1.
    pub(crate) fn spread(&self, aspect: f32) -> [f32; 2] {
        let up = libm::tanf(0.5 * self.field);
        [aspect * up, up]
    }

    pub(crate) fn to_clip(self, aspect: f32) -> Mat4 {
        directx::perspective_infinite(self.field, aspect, self.near)
            * view::look_to_mat4(self.eye, self.forward, Vec3::Y)
    }

    /// From `(x, y, 1, 0)` in clip space to a direction in the world.
    pub(super) fn to_ray(self, aspect: f32) -> Mat4 {
        let ([across, up], right) = (self.spread(aspect), self.forward.cross(Vec3::Y).normalize());
        Mat4::from_mat3(Mat3::from_cols(right * across, right.cross(self.forward) * up, self.forward))
    }
}
