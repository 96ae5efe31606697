use anim_gpu::Palettes;
use anim_graph::glam::camera::rh::{proj::directx, view};
use anim_graph::glam::{Mat4, Vec3, Vec4};
use anim_graph::{Bounds, JointMatrix};
use bytemuck::{Pod, Zeroable};

use super::{Bone, Camera, Figure};

/// Towards the sun, which is to the left of a camera that looks along -Z, and a little behind it.
const SUN: Vec3 = Vec3::new(-0.66, 0.58, 0.478);

/// All that one picture shows.
pub(crate) struct Scene<'a> {
    pub(crate) camera: Camera,
    /// Shadows fall only within this box.
    pub(crate) shadowed: Bounds,
    /// The distance at which haze hides two thirds of a thing.
    pub(crate) visibility: f32,
    /// How far apart the lines on the ground are, if it has any.
    pub(crate) grid: Option<f32>,
    pub(crate) troupe: Option<Troupe<'a>>,
    /// Drawn over everything else.
    pub(crate) bones: &'a [Bone],
}

/// Characters of one batch.
pub(crate) struct Troupe<'a> {
    pub(crate) figure: &'a Figure,
    /// Of a crowd with only that batch.
    pub(crate) palettes: &'a Palettes,
    /// In order of index.
    pub(crate) instances: &'a [Instance],
    /// How many of them, from the first, cast shadows.
    pub(crate) casters: usize,
    pub(crate) winding: Winding,
}

/// One character in its place.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Instance {
    pub(crate) to_world: JointMatrix,
    /// Multiplies the vertex colours whose channels are all above a half.
    pub(crate) dye: [f32; 3],
    /// Multiplies the other vertex colours.
    pub(crate) shade: f32,
    /// Its index in its batch.
    pub(crate) index: u32,
}

impl Instance {
    pub(super) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Uint32],
    };

    /// In the model's own colours.
    pub(crate) fn plain(index: u32, to_world: JointMatrix) -> Self {
        Self { to_world, dye: [1.0; 3], shade: 1.0, index }
    }
}

/// Whether the order of a triangle's corners still tells its front from its back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Winding {
    Kept,
    /// Some triangles are mirrored, so both sides of all are drawn.
    Mixed,
}

impl Winding {
    pub(crate) fn of(palettes: &[JointMatrix]) -> Self {
        let mirrors = |[x, y, z]: [Vec3; 3]| x.cross(y).dot(z) < 0.0;
        if palettes.iter().map(JointMatrix::axes).any(mirrors) { Self::Mixed } else { Self::Kept }
    }
}

/// As `View` in `scene.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct View {
    to_clip: Mat4,
    to_shadow: Mat4,
    to_ray: Mat4,
    eye_and_haze: Vec4,
    sun_and_texel: Vec4,
    ruling: Vec4,
}

impl Scene<'_> {
    /// The views from the sun and from the camera.
    pub(super) fn views(&self, aspect: f32, shadow_side: u32) -> [View; 2] {
        let to_sun = view::look_to_mat4(Vec3::ZERO, -SUN, Vec3::Y);
        let Bounds { min, max } = self.shadowed.transformed(&JointMatrix::from_mat4(to_sun));
        let to_shadow = directx::orthographic(min.x, max.x, min.y, max.y, -max.z, -min.z) * to_sun;
        let seen = View {
            to_clip: self.camera.to_clip(aspect),
            to_shadow,
            to_ray: self.camera.to_ray(aspect),
            eye_and_haze: self.camera.eye.extend(self.visibility.recip()),
            sun_and_texel: SUN.extend((max - min).truncate().max_element() / shadow_side as f32),
            ruling: Vec4::X * self.grid.map_or(0.0, f32::recip),
        };
        [View { to_clip: to_shadow, ..seen }, seen]
    }

    /// `bounds` and the shadow that they can cast, with room for its soft edge.
    pub(crate) fn with_shadow(bounds: Bounds) -> Bounds {
        let fallen = bounds.corners().map(|corner| corner - SUN * corner.y.max(0.0) / SUN.y);
        let Bounds { min, max } = bounds.union(Bounds::around(fallen));
        Bounds { min: min - 0.1, max: max + 0.1 }
    }
}
