use std::ops::Range;
use std::sync::Arc;

use glam::Vec4;

use crate::{
    Bounds, Clip, ClipError, Joint, JointMatrix, Kernels, Mesh, NameError, PaletteScratch, Pose, RawClip, Skeleton,
    Skin, SkinnedVertex, Tolerance, name,
};

/// How a surface looks. The runtime only carries this to a renderer.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// Linear RGBA.
    pub base_color: Vec4,
}

impl Default for Material {
    fn default() -> Self {
        Self { base_color: Vec4::ONE }
    }
}

/// A mesh in its place in a model.
///
/// Every part is skinned. A rigid one, such as a sword, has a mesh with no influences and one slot of a skin.
#[derive(Clone, Debug)]
pub struct Part {
    /// The node that holds the mesh. Only the skin moves the mesh.
    pub node: Joint,
    /// Which of that node's surfaces this is.
    pub surface: usize,
    /// Its vertices.
    pub mesh: Arc<Mesh>,
    /// Which of the model's skins moves it.
    pub skin: usize,
    /// The slot of that skin's palette that the mesh calls slot 0.
    pub first_slot: usize,
    /// The index of the curve that weights its first morph target. The other targets' curves follow.
    pub first_morph: usize,
    /// How it looks.
    pub material: Material,
}

impl Part {
    /// The slots of its skin's palette that it uses.
    pub fn slots(&self) -> Range<usize> {
        self.first_slot..self.first_slot.saturating_add(self.mesh.slot_count())
    }

    /// Its morph weights' places in [`Pose::curves`].
    pub fn morphs(&self) -> Range<usize> {
        self.first_morph..self.first_morph.saturating_add(self.mesh.morph_reach().len())
    }
}

/// What one file holds, before its clips are baked.
#[derive(Clone, Debug)]
pub struct RawModel {
    /// Every node that matters, joint or not.
    pub skeleton: Arc<Skeleton>,
    /// Skins on that skeleton.
    pub skins: Vec<Arc<Skin>>,
    /// The meshes that they move.
    pub parts: Vec<Part>,
    /// Clips for that skeleton.
    pub clips: Vec<RawClip>,
    /// What the reader left out or mended, for a person to read.
    pub warnings: Vec<String>,
}

/// Why a model cannot be built, or lacks what was asked of it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum ModelError {
    #[error("skin {skin} is for another skeleton")]
    ForeignSkin { skin: usize },
    #[error("there is no skin {skin}: the model has {count}")]
    MissingSkin { skin: usize, count: usize },
    #[error("part {part} is on joint {joint}, but the skeleton has only {joints}")]
    MissingNode { part: usize, joint: usize, joints: usize },
    #[error("the mesh on `{node}` needs {needed} {kind}, but there are only {available}")]
    Shortfall { node: String, kind: &'static str, needed: usize, available: usize },
    #[error(
        "{clips} clips on {joints} joints are past the limit of {} for clips times joints",
        Model::CLIP_JOINT_LIMIT
    )]
    TooManyClips { clips: usize, joints: usize },
    #[error("the model's size at rest is not finite")]
    Overflow,
    #[error("a tolerance must be finite and above zero, but {0} was given")]
    BadTolerance(f32),
    #[error(transparent)]
    Clip(#[from] ClipError),
}

/// A skeleton with its skins, meshes and baked clips.
#[derive(Clone, Debug)]
pub struct Model {
    skeleton: Arc<Skeleton>,
    skins: Vec<Arc<Skin>>,
    parts: Vec<Part>,
    clips: Vec<Arc<Clip>>,
    warnings: Vec<String>,
    rest_bounds: Bounds,
    tolerance: Tolerance,
}

impl Model {
    /// The limit on a model's clips times its joints, which is what baking costs beyond the keys themselves.
    pub const CLIP_JOINT_LIMIT: usize = 50_000_000;

    /// Checks `raw` and bakes its clips to [`Tolerance::DEFAULT_FRACTION`] of its size.
    pub fn new(raw: RawModel) -> Result<Self, ModelError> {
        Self::with_tolerance(raw, Tolerance::DEFAULT_FRACTION)
    }

    /// Checks `raw` and bakes its clips so that no vertex strays by more than `fraction` of the diagonal of
    /// [`rest_bounds`](Self::rest_bounds).
    pub fn with_tolerance(raw: RawModel, fraction: f32) -> Result<Self, ModelError> {
        if !(fraction > 0.0 && fraction.is_finite()) {
            return Err(ModelError::BadTolerance(fraction));
        }
        check(&raw)?;
        let RawModel { skeleton, skins, parts, clips, mut warnings } = raw;
        for part in parts.iter().filter(|part| part.mesh.unweighted_vertices() > 0) {
            let (count, node) = (part.mesh.unweighted_vertices(), skeleton.joint_name(part.node));
            warnings
                .push(format!("{count} vertices of the mesh on `{node}` have no weight, and follow its first joint"));
        }
        let mut rest_bounds = Bounds::EMPTY;
        for vertices in pose_parts(&skins, &parts, skeleton.rest()) {
            rest_bounds = rest_bounds.union(Bounds::around(vertices.iter().map(|vertex| vertex.position)));
        }
        if rest_bounds.is_empty() {
            rest_bounds = Bounds::around(skeleton.model_matrices(skeleton.rest()).iter().map(JointMatrix::translation));
        }
        if !rest_bounds.diagonal().is_finite() {
            return Err(ModelError::Overflow);
        }
        let tolerance = Tolerance::at_vertices(&skeleton, &skins, &parts, rest_bounds.diagonal(), fraction);
        let clips = clips.into_iter().map(|clip| Clip::bake(&clip, &tolerance)).collect::<Result<_, _>>()?;
        Ok(Self { skeleton, skins, parts, clips, warnings, rest_bounds, tolerance })
    }

    /// Every node that matters, joint or not.
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.skeleton
    }

    /// The only joint with this name.
    pub fn joint(&self, name: &str) -> Result<Joint, NameError> {
        self.skeleton.joint(name)
    }

    /// Every skin.
    pub fn skins(&self) -> &[Arc<Skin>] {
        &self.skins
    }

    /// One of [`skins`](Self::skins).
    pub fn skin(&self, index: usize) -> Result<&Arc<Skin>, ModelError> {
        self.skins.get(index).ok_or(ModelError::MissingSkin { skin: index, count: self.skins.len() })
    }

    /// Every mesh, in its place.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// Every clip, in the file's order.
    pub fn clips(&self) -> &[Arc<Clip>] {
        &self.clips
    }

    /// The only clip with this name.
    pub fn clip(&self, name: &str) -> Result<&Arc<Clip>, NameError> {
        name::find("clip", name, self.clips.iter().map(|clip| clip.name())).map(|index| &self.clips[index])
    }

    /// What was left out or mended on the way in, for a person to read.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The box around the vertices at rest, or around the joints if there are none.
    pub fn rest_bounds(&self) -> Bounds {
        self.rest_bounds
    }

    /// What its clips were baked to. Pass it to [`Clip::bake`] for more clips on this model.
    pub fn tolerance(&self) -> &Tolerance {
        &self.tolerance
    }

    /// The vertices of each part in `pose`, in model space. This allocates; a frame uses [`Kernels::skin`].
    ///
    /// # Panics
    /// If `pose` is of another skeleton.
    pub fn posed_parts(&self, pose: &Pose) -> impl Iterator<Item = Vec<SkinnedVertex>> {
        pose_parts(&self.skins, &self.parts, pose)
    }
}

fn check(RawModel { skeleton, skins, parts, clips, .. }: &RawModel) -> Result<(), ModelError> {
    let joints = skeleton.joints().len();
    if clips.len().saturating_mul(joints) > Model::CLIP_JOINT_LIMIT {
        return Err(ModelError::TooManyClips { clips: clips.len(), joints });
    }
    if let Some(skin) = skins.iter().position(|skin| skin.skeleton().id() != skeleton.id()) {
        return Err(ModelError::ForeignSkin { skin });
    }
    for (index, part) in parts.iter().enumerate() {
        if part.node.index() >= joints {
            return Err(ModelError::MissingNode { part: index, joint: part.node.index(), joints });
        }
        let skin = skins.get(part.skin).ok_or(ModelError::MissingSkin { skin: part.skin, count: skins.len() })?;
        for (kind, needed, available) in [
            ("joints in its skin", part.slots().end, skin.joints().len()),
            ("curves for its morph targets", part.morphs().end, skeleton.curves().len()),
        ] {
            if needed > available {
                let node = skeleton.joint_name(part.node).into();
                return Err(ModelError::Shortfall { node, kind, needed, available });
            }
        }
    }
    Ok(())
}

fn pose_parts(skins: &[Arc<Skin>], parts: &[Part], pose: &Pose) -> impl Iterator<Item = Vec<SkinnedVertex>> {
    let kernels = Kernels::detect();
    let mut scratch = PaletteScratch::default();
    let mut palettes = vec![Vec::new(); skins.len()];
    parts.iter().map(move |part| {
        let (skin, palette) = (&skins[part.skin], &mut palettes[part.skin]);
        if palette.is_empty() {
            palette.resize(skin.joints().len(), JointMatrix::IDENTITY);
            kernels.palette(skin, pose, &mut scratch, palette);
        }
        let mut vertices = vec![SkinnedVertex::default(); part.mesh.positions().len()];
        kernels.skin(&part.mesh, &palette[part.slots()], &pose.curves()[part.morphs()], &mut vertices);
        vertices
    })
}
