//! Casting rays at characters.

use std::sync::{Mutex, OnceLock};

use anim_graph::glam::Vec3;
use anim_graph::{Capsules, Graph, GraphError, Joint, PosedModel, Ray, RayError};

use crate::crowd::{AnimCharacter, AnimCrowd, Member, Scratch, Stage, call_on};
use crate::handles::lock;
use crate::status::{AnimStatus, Result, nth};
use crate::values::AnimVec3;

/// What a ray is cast at.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum AnimShape {
    /// A capsule around what each joint moves: cheap enough for every bullet. A ray that starts inside hits at 0.
    Capsules,
    /// The skinned and morphed triangles: exact, but each character is skinned on the CPU first. Threads take
    /// turns to do that for one model.
    Mesh,
}

/// A ray in the world.
#[repr(C)]
pub struct AnimRay {
    origin: AnimVec3,
    /// Of any length but zero.
    direction: AnimVec3,
    /// How far it goes: above zero, or `INFINITY`.
    length: f32,
}

/// Where a ray hit, in the world.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct AnimHit {
    /// 0 if the ray hit nobody, and then so is all the rest.
    character: AnimCharacter,
    /// The joint that moves what was hit.
    joint: u32,
    distance: f32,
    position: AnimVec3,
    normal: AnimVec3,
    /// For a mesh, the part that was hit.
    part: u32,
    /// For a mesh, that part's triangle.
    triangle: u32,
}

/// A model's shapes, each made when it is first cast at.
#[derive(Default)]
pub(crate) struct Targets {
    capsules: OnceLock<std::result::Result<Vec<Capsules>, RayError>>,
    surface: OnceLock<Mutex<PosedModel>>,
}

/// One ray, and the nearest that it has hit so far.
pub(crate) struct Shot(Ray, AnimHit);

impl AnimRay {
    fn checked(&self) -> Result<Shot> {
        let ray = Ray::new(self.origin.into(), self.direction.into())
            .map_err(|error| AnimStatus::BadArgument.because(error))?;
        let short = || AnimStatus::BadArgument.because(format_args!("a ray cannot be {:?} long", self.length));
        (self.length > 0.0).then(|| Shot(ray.within(self.length), AnimHit::default())).ok_or_else(short)
    }
}

/// A hit in model space.
struct Found {
    joint: Joint,
    distance: f32,
    normal: Vec3,
    part: usize,
    triangle: usize,
}

/// Casts every shot at one shape of one character.
fn shoot(
    shots: &mut [Shot],
    character: AnimCharacter,
    member: &Member,
    cast: impl Fn(&Ray) -> Option<Found>,
) -> Result {
    for Shot(ray, nearest) in shots {
        let found = cast(&ray.relative_to(&member.world).ok_or(GraphError::FlatWorld)?);
        if let Some(found) = found.filter(|found| nearest.character == 0 || found.distance < nearest.distance) {
            let to_model = member.world.inverse().ok_or(GraphError::FlatWorld)?;
            *nearest = AnimHit {
                character,
                joint: found.joint.index() as u32,
                distance: found.distance,
                position: ray.at(found.distance).into(),
                normal: Vec3::from(to_model.axes().map(|axis| axis.dot(found.normal))).normalize_or_zero().into(),
                part: found.part as u32,
                triangle: found.triangle as u32,
            };
        }
    }
    Ok(())
}

impl AnimShape {
    fn cast(
        self,
        character: AnimCharacter,
        member: &Member,
        graph: &Graph,
        scratch: &mut Scratch,
        shots: &mut [Shot],
    ) -> Result {
        let (model, targets) = (&member.blueprint.loaded.model, &member.blueprint.loaded.targets);
        if model.parts().is_empty() {
            return Ok(());
        }
        match self {
            Self::Capsules => {
                let fit = || (0..model.skins().len()).map(|skin| Capsules::fit(model, skin)).collect();
                let all =
                    targets.capsules.get_or_init(fit).as_ref().map_err(|error| AnimStatus::BadFile.because(error))?;
                let mut palettes = scratch.palette(graph);
                model.skins().iter().zip(all).try_for_each(|(skin, capsules)| {
                    let palette = palettes.split_off(..skin.joints().len()).unwrap_or_default();
                    shoot(shots, character, member, |ray| {
                        let hit = capsules.cast(ray, palette)?;
                        Some(Found {
                            joint: hit.joint,
                            distance: hit.distance,
                            normal: hit.normal,
                            part: 0,
                            triangle: 0,
                        })
                    })
                })
            }
            Self::Mesh => {
                let mut surface = lock(targets.surface.get_or_init(|| Mutex::new(PosedModel::new(model))))?;
                surface.set_pose(scratch.evaluator.pose(graph, member.blueprint.output)?);
                shoot(shots, character, member, |ray| {
                    let anim_graph::MeshHit { joint, distance, normal, part, triangle, .. } = surface.cast(ray)?;
                    Some(Found { joint, distance, normal, part, triangle })
                })
            }
        }
    }
}

/// Writes each ray's nearest hit on the listed characters. `shape` is an `AnimShape`. Each character is evaluated once,
/// so list those that the engine finds in range, and cast a frame's rays together. Rays pass through one
/// that has no mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_crowd_cast_rays(
    crowd: AnimCrowd,
    characters: *const AnimCharacter,
    character_count: usize,
    shape: u32,
    rays: *const AnimRay,
    ray_count: usize,
    hits: *mut AnimHit,
    capacity: usize,
    count: *mut usize,
) -> AnimStatus {
    call_on(crowd, |Stage { cast, scratch, shots, .. }| {
        let shape = nth([AnimShape::Capsules, AnimShape::Mesh].into_iter(), shape as usize, "shape")?;
        shots.clear();
        for ray in input!(rays, ray_count) {
            shots.push(ray.checked()?);
        }
        let room = buffer!(hits, capacity, count).reserve(ray_count)?;
        for &character in input!(characters, character_count) {
            let (member, graph) = cast.get(character)?;
            shape.cast(character, member, graph, scratch, shots)?;
        }
        crate::memory::fill(room, shots.iter().map(|&Shot(_, hit)| hit));
        Ok(())
    })
}
