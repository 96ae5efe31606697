mod error;
mod raw;
mod stored;

use std::sync::Arc;

pub use error::ModelError;
pub use raw::RawModel;
pub use stored::{decode_model, encode_model};

use crate::{
    Bounds, Clip, ClipError, ClipSet, Coordinates, Joint, JointMatrix, Kernels, NameError, PaletteScratch, Part, Pose,
    Skeleton, Skin, SkinError, SkinnedVertex, Tolerance,
};

/// A skeleton with its skins, meshes and baked clips.
#[derive(Clone, Debug)]
pub struct Model {
    skeleton: Arc<Skeleton>,
    skins: Vec<Arc<Skin>>,
    parts: Vec<Part>,
    clips: Arc<ClipSet>,
    coordinates: Coordinates,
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
        raw.check_outline()?;
        let RawModel { skeleton, skins, parts, clips, coordinates, mut warnings } = raw;
        let skins = covering(&skins, &parts)?;
        for part in parts.iter().filter(|part| part.mesh.unweighted_vertices() > 0) {
            let (count, node) = (part.mesh.unweighted_vertices(), skeleton.joint_name(part.node));
            warnings
                .push(format!("{count} vertices of the mesh on `{node}` have no weight, and follow its first joint"));
        }
        let mut rest_bounds = Bounds::EMPTY;
        for vertices in pose_parts(&skins, &parts, skeleton.rest()) {
            if !vertices.iter().all(|vertex| vertex.position.is_finite()) {
                return Err(ModelError::Overflow);
            }
            rest_bounds = rest_bounds.union(Bounds::around(vertices.iter().map(|vertex| vertex.position)));
        }
        let joints = skeleton.model_matrices(skeleton.rest());
        if rest_bounds.is_empty() {
            rest_bounds = Bounds::around(joints.iter().map(JointMatrix::translation));
        }
        if !rest_bounds.diagonal().is_finite() || !joints.iter().all(JointMatrix::is_finite) {
            return Err(ModelError::Overflow);
        }
        let tolerance = Tolerance::at_vertices(&skeleton, &skins, &parts, rest_bounds, fraction);
        let bake = |(index, clip)| Clip::bake(&clip, &tolerance).map_err(|error| ModelError::Clip { index, error });
        let clips = clips.into_iter().enumerate().map(bake).collect::<Result<Vec<_>, _>>()?;
        let clips = ClipSet::new(&skeleton, clips)?;
        Ok(Self { skeleton, skins, parts, clips, coordinates, warnings, rest_bounds, tolerance })
    }

    /// The model with `clips` in place of its own, and no warning twice.
    pub(crate) fn holding(mut self, clips: Vec<Arc<Clip>>) -> Result<Self, ClipError> {
        let mut seen = std::collections::BTreeSet::new();
        self.warnings.retain(|warning| seen.insert(warning.clone()));
        Ok(Self { clips: ClipSet::new(&self.skeleton, clips)?, ..self })
    }

    /// The model with no parts. Its skins keep their bounds, and its clips their bits.
    #[must_use]
    pub fn without_meshes(self) -> Self {
        Self { parts: Vec::new(), ..self }
    }

    /// The model with `clips` in place of its own. They must be for its skeleton.
    pub fn with_clips(self, clips: impl IntoIterator<Item = Arc<Clip>>) -> Result<Self, ModelError> {
        Ok(Self { clips: ClipSet::new(&self.skeleton, clips)?, ..self })
    }

    /// The model with its clips as tracks again: see [`Clip::to_raw`].
    pub fn to_raw(&self) -> RawModel {
        RawModel {
            skeleton: self.skeleton.clone(),
            skins: self.skins.clone(),
            parts: self.parts.clone(),
            clips: self.clips().iter().map(|clip| clip.to_raw()).collect(),
            coordinates: self.coordinates,
            warnings: self.warnings.clone(),
        }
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
        self.clips.clips()
    }

    /// Its clips, for a controller that follows one with the next.
    pub fn clip_set(&self) -> &Arc<ClipSet> {
        &self.clips
    }

    /// The only clip with this name.
    pub fn clip(&self, name: &str) -> Result<&Arc<Clip>, NameError> {
        self.clips.clip(name)
    }

    /// Its unit and axes, as far as its file tells them. [`RawModel::converted`] changes them.
    pub fn coordinates(&self) -> Coordinates {
        self.coordinates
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
    /// Each vertex takes its [share of dual quaternions](crate::RawMesh::dual_quaternion_shares).
    ///
    /// # Panics
    /// If `pose` is of another skeleton.
    pub fn posed_parts(&self, pose: &Pose) -> impl Iterator<Item = Vec<SkinnedVertex>> {
        pose_parts(&self.skins, &self.parts, pose)
    }
}

/// The warnings of `model`, for its loader to add to.
pub fn warnings_mut(model: &mut Model) -> &mut Vec<String> {
    &mut model.warnings
}

/// What `model` says of its unit and axes, for its loader to complete.
pub fn coordinates_mut(model: &mut Model) -> &mut Coordinates {
    &mut model.coordinates
}

/// Each skin, covering its parts. One with no parts keeps whatever it covered.
fn covering(skins: &[Arc<Skin>], parts: &[Part]) -> Result<Vec<Arc<Skin>>, SkinError> {
    let mut worn = vec![Vec::new(); skins.len()];
    parts.iter().for_each(|part| worn[part.skin].push(part));
    let cover =
        |(skin, parts): (&Arc<Skin>, Vec<_>)| if parts.is_empty() { Ok(skin.clone()) } else { skin.covering(parts) };
    skins.iter().zip(worn).map(cover).collect()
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
        part.skin_into(kernels, palette, pose, &mut vertices);
        vertices
    })
}
