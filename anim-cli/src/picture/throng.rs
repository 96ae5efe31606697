//! The picture of a crowd: it stands in the camera's view, from the front row to the horizon.

use anim_gpu::Palettes;
use anim_graph::glam::{Mat4, Quat, Vec2, Vec3, Vec3Swizzles};
use anim_graph::{Batch, Bounds, Crowd, JointMatrix, Kernels, Model, SkinnedVertex};
use anyhow::{Context, Result, ensure};
use image::RgbaImage;
use rayon::prelude::*;

use super::scatter::{Wedge, scatter};
use crate::gpu::{Budget, Gpu};
use crate::measure;
use crate::render::{Camera, Canvas, Instance, Renderer, Scene, Size, Troupe, Winding};

const SIZE: Size = Size { width: 1600, height: 640 };
const TRIANGLE_BUDGET: Budget = Budget { software: 6_000_000, hardware: 200_000_000 };
/// The most joint matrices that are uploaded for a picture.
const MATRIX_BUDGET: usize = 5_000_000;
/// Any more characters would be lost in the haze.
const MOST_DRAWN: usize = 50_000;
/// How many characters the front row is chosen from. All are within reach of the shadows.
const AUDITIONED: usize = 24;
const SEED: u64 = 7;

// Distances are in units of a typical character's size, and angles in radians.
const EYE_HEIGHT: f32 = 1.55;
const PITCH: f32 = 0.135;
const FIELD: f32 = 0.49;
const FOREGROUND: f32 = 3.85;
const SHADOW_REACH: f32 = 18.0;
const VISIBILITY: f32 = 55.0;

/// Linear colours for shirts.
const DYES: [[f32; 3]; 10] = [
    [0.85, 0.07, 0.05],
    [1.0, 0.3, 0.04],
    [1.0, 0.66, 0.08],
    [0.16, 0.45, 0.13],
    [0.02, 0.45, 0.45],
    [0.06, 0.26, 0.8],
    [0.35, 0.62, 0.95],
    [0.36, 0.12, 0.52],
    [1.0, 0.36, 0.4],
    [1.0, 1.0, 1.0],
];

/// How characters are coloured.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wardrobe {
    AsModeled,
    /// Each has a shirt and a complexion of its own. This suits the built-in character.
    Varied,
}

impl Wardrobe {
    fn dress(self, instance: Instance, random: &mut fastrand::Rng) -> Instance {
        let (dye, shade) = (DYES[random.u32(..DYES.len() as u32) as usize], 0.25 + 0.85 * random.f32());
        if self == Self::Varied { Instance { dye, shade, ..instance } } else { instance }
    }
}

/// The first characters of a crowd of one model, as many as the adapter can draw in a moment.
pub(crate) struct Throng<'a> {
    gpu: &'a Gpu,
    model: &'a Model,
    pub(crate) drawn: usize,
    pub(crate) triangle_budget: usize,
}

/// The room that a posed character takes, in model space.
struct Footprint {
    bounds: Bounds,
    /// Around the upright line through the centre of the bounds.
    radius: f32,
}

impl<'a> Throng<'a> {
    pub(crate) fn new(gpu: &'a Gpu, model: &'a Model, count: usize) -> Self {
        let triangle_budget = gpu.allowance(TRIANGLE_BUDGET);
        // Vertices that no triangle uses still have to be measured.
        let cost = measure::triangles(model).max(measure::vertices(model) / 3).max(1);
        let matrices: usize = model.skins().iter().map(|skin| skin.joints().len()).sum();
        let affordable = (triangle_budget / cost).min(MATRIX_BUDGET / matrices.max(1));
        Self { gpu, model, drawn: count.min(affordable.clamp(1, MOST_DRAWN)), triangle_budget }
    }

    /// Draws a crowd that has never had a character despawned. It loses those not drawn.
    pub(crate) fn draw(&self, mut crowd: Crowd, palettes: &mut Palettes, wardrobe: Wardrobe) -> Result<RgbaImage> {
        let unseen: Vec<_> = crowd.iter().skip(self.drawn).map(|character| character.id()).collect();
        unseen.into_iter().rev().try_for_each(|id| crowd.despawn(id).map(drop))?;
        crowd.evaluate();
        let (_, batch) = crowd.batches().next().context("the crowd is empty")?;
        let footprints = self.footprints(batch, crowd.kernels());
        let winding = Winding::of(batch.palettes());
        palettes.upload(&mut crowd)?;

        let camera =
            Camera { eye: Vec3::Y * EYE_HEIGHT, forward: Camera::looking_down(PITCH), field: FIELD, near: 0.5 };
        // A little wider than the view, so that the crowd has no edge in it.
        let spread = 1.08 * camera.spread(SIZE.aspect())[0];
        let (instances, casters) = arrange(&footprints, spread, wardrobe)?;
        let reach = Vec3::new(spread * SHADOW_REACH, 1.5, -SHADOW_REACH);
        let shadowed = Bounds::around([reach, Vec3::new(-reach.x, 0.0, 2.0 - FOREGROUND)]);

        let renderer = Renderer::new(&self.gpu.context);
        let figure = &super::figure(&renderer, self.model)?;
        let troupe = Some(Troupe { figure, palettes, instances: &instances, casters, winding });
        let scene = Scene { camera, shadowed, visibility: VISIBILITY, grid: None, troupe, bones: &[] };
        self.gpu.photograph(&renderer, &scene, &Canvas::new(&self.gpu.context, SIZE)?)
    }

    fn footprints(&self, batch: &Batch, kernels: Kernels) -> Vec<Footprint> {
        let starts = measure::palette_starts(self.model);
        let measure = |vertices: &mut Vec<SkinnedVertex>, index: usize| {
            let (palettes, curves) = (&batch.palettes()[batch.matrices(index)], batch.curves());
            vertices.clear();
            for part in self.model.parts().iter().filter(|part| !part.mesh.data().triangles.is_empty()) {
                let start = vertices.len();
                vertices.resize(start + part.mesh.positions().len(), SkinnedVertex::default());
                let weights = &curves[index * batch.curve_len()..][part.morphs()];
                kernels.skin(&part.mesh, &palettes[starts[part.skin]..][part.slots()], weights, &mut vertices[start..]);
            }
            let points = || vertices.iter().map(|vertex| vertex.position);
            let bounds = Bounds::around(points());
            let center = bounds.center().xz();
            let radius = points().map(|point| point.xz().distance_squared(center)).fold(0.0, f32::max).sqrt();
            Footprint { bounds, radius }
        };
        (0..self.drawn).into_par_iter().map_init(Vec::new, measure).collect()
    }
}

/// Each character in its place, and how many are near enough to cast shadows.
fn arrange(footprints: &[Footprint], spread: f32, wardrobe: Wardrobe) -> Result<(Vec<Instance>, usize)> {
    let quantile = |share: f32, measure: &dyn Fn(&Footprint) -> f32| {
        let mut values: Vec<_> = footprints.iter().map(measure).collect();
        *values.select_nth_unstable_by((share * footprints.len() as f32) as usize, f32::total_cmp).1
    };
    // Some are in the air at any moment, and a few lie down or reach far.
    let floor = quantile(0.3, &|it| it.bounds.min.y);
    let scale = quantile(0.75, &|it| (it.bounds.max.y - floor).max(1.5 * it.radius)).recip();
    ensure!(
        scale.is_normal() && footprints.iter().all(|it| (it.bounds.diagonal() * scale) < 1e6),
        "the characters cannot be placed: their poses have no size, or no limit to it"
    );

    // Indices from front to back. The built-in character is widest in mid-stride, which is what a front row should show.
    let mut order: Vec<_> = (0..footprints.len()).collect();
    if wardrobe == Wardrobe::Varied {
        let front = &mut order[..footprints.len().min(AUDITIONED)];
        front.sort_by(|&a, &b| footprints[b].radius.total_cmp(&footprints[a].radius));
    }
    let mut random = fastrand::Rng::with_seed(SEED);
    let radii: Vec<_> =
        order.iter().map(|&index| (footprints[index].radius * scale).clamp(0.15, 30.0) + 0.07).collect();
    let widest = 2.5 * radii[0] * ((radii.len() - 1) as f32).sqrt();
    let spots = scatter(&radii, &Wedge { near: FOREGROUND + radii[0].min(1.0), spread, widest }, &mut random);
    let place = |(&index, spot): (&usize, &Vec2)| {
        let stature = if wardrobe == Wardrobe::Varied { 0.9 + 0.14 * random.f32() } else { 1.0 };
        let (size, spot) = (Vec3::splat(scale * stature), Vec3::new(spot.x, 0.0, -spot.y));
        let placed = Mat4::from_scale_rotation_translation(size, heading(&mut random), spot);
        let centered = Mat4::from_translation(-footprints[index].bounds.center().with_y(floor));
        wardrobe.dress(Instance::plain(index as u32, JointMatrix::from_mat4(placed * centered)), &mut random)
    };
    let mut instances: Vec<_> = order.iter().zip(&spots).map(place).collect();
    instances.sort_by_key(|instance| instance.index);
    Ok((instances, spots.partition_point(|spot| spot.y < SHADOW_REACH)))
}

/// Most are partly turned from the camera, which shows a stride best, and a few have their backs to it.
fn heading(random: &mut fastrand::Rng) -> Quat {
    let turn = 2.0 * random.f32() - 1.0;
    Quat::from_rotation_y(0.2 * turn.signum() + 1.1 * turn + 1.8 * turn.powi(15))
}
