use std::sync::Arc;

use super::parts::PartDraft;
use super::{DraftJoint, EditError, IntoJoint};
use crate::{
    Channel, Clip, ClipError, Coordinates, Curve, Joint, Mesh, Model, ModelError, Part, RawClip, RawModel, Skeleton,
    Skin, Tolerance, Track, Transform, find_name,
};

/// A copy of a model to change: its skeleton, clips and meshes. The model itself, which characters may be playing,
/// stays as it is.
///
/// A call that fails changes nothing. What is changed through a `&mut` is checked by [`finish`](Self::finish).
#[derive(Clone, Debug)]
pub struct ModelEditor {
    pub(super) skeleton: Arc<Skeleton>,
    pub(super) skins: Vec<Arc<Skin>>,
    pub(super) parts: Vec<PartDraft>,
    clips: Vec<ClipDraft>,
    coordinates: Coordinates,
    warnings: Vec<String>,
    tolerance: f32,
}

#[derive(Clone, Debug)]
enum ClipDraft {
    /// With its tracks, once they have been asked for.
    Baked(Arc<Clip>, Option<RawClip>),
    New(RawClip),
}

impl Model {
    /// Starts a changed copy.
    pub fn edit(&self) -> ModelEditor {
        let baked = |clip: &Arc<Clip>| ClipDraft::Baked(clip.clone(), None);
        ModelEditor {
            skeleton: self.skeleton().clone(),
            skins: self.skins().into(),
            parts: self.parts().iter().map(|part| PartDraft::new(part.clone(), self.skins())).collect(),
            clips: self.clips().iter().map(baked).collect(),
            coordinates: self.coordinates(),
            warnings: self.warnings().into(),
            tolerance: self.tolerance().fraction(),
        }
    }
}

impl RawModel {
    /// Starts changing a model whose clips are still its author's tracks, so that they are baked only once.
    pub fn edit(self) -> Result<ModelEditor, ModelError> {
        self.check()?;
        let Self { skeleton, skins, parts, clips, coordinates, warnings } = self;
        let parts = parts.into_iter().map(|part| PartDraft::new(part, &skins)).collect();
        let clips = clips.into_iter().map(ClipDraft::New).collect();
        Ok(ModelEditor { skins, parts, clips, coordinates, warnings, ..ModelEditor::new(&skeleton) })
    }
}

impl ModelEditor {
    /// Starts a model that has only a skeleton.
    pub fn new(skeleton: &Arc<Skeleton>) -> Self {
        Self {
            skeleton: skeleton.clone(),
            skins: Vec::new(),
            parts: Vec::new(),
            clips: Vec::new(),
            coordinates: Coordinates::default(),
            warnings: Vec::new(),
            tolerance: Tolerance::DEFAULT_FRACTION,
        }
    }

    /// The skeleton as it is now. A new joint renumbers the others.
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.skeleton
    }

    /// Moves the skins, parts and clips to a skeleton that was [made from](Skeleton::to_builder) this one.
    ///
    /// Whatever a clip leaves at rest takes the new rest pose.
    pub fn set_skeleton(&mut self, skeleton: &Arc<Skeleton>) -> Result<(), EditError> {
        let old = self.skeleton.clone();
        if old.id() == skeleton.id() {
            return Ok(());
        }
        let dropped = |kind, name: &str| EditError::Dropped { kind, name: name.into() };
        if let Some(curve) = old.curves().find(|&curve| {
            curve.index() >= skeleton.curves().len() || skeleton.curve_name(curve) != old.curve_name(curve)
        }) {
            return Err(dropped("curve", old.curve_name(curve)));
        }
        let find = |joint| {
            skeleton.joint_from_source(old.source(joint)).ok_or_else(|| dropped("joint", old.joint_name(joint)))
        };
        let joints = old.joints().map(find).collect::<Result<Vec<_>, _>>()?;
        // A joint that the old skeleton lacked stays one that the new lacks, for `finish` to report.
        let moved = |joint: Joint| joints.get(joint.index()).copied().unwrap_or(Joint(u16::MAX));
        let move_skin = |skin: &Arc<Skin>| {
            // Where the meshes were let go, only the old skin knows where their vertices are.
            let is_only_record = self.parts.is_empty() && skin.has_bounds();
            let new = Skin::new(skeleton, skin.slots().map(|(joint, bind)| (moved(joint), bind)));
            new.map(|new| if is_only_record { new.covering_as(skin, Some) } else { new })
        };

        self.skins = self.skins.iter().map(move_skin).collect::<Result<_, _>>()?;
        self.parts.iter_mut().for_each(|part| part.checked.node = moved(part.checked.node));
        for clip in self.clips.iter_mut().map(ClipDraft::tracks) {
            clip.settings.root_motion = clip.settings.root_motion.map(moved);
            for channel in &mut clip.channels {
                if let Channel::Rotation(joint, _) | Channel::Translation(joint, _) | Channel::Scale(joint, _) = channel
                {
                    *joint = moved(*joint);
                }
            }
        }
        self.skeleton = skeleton.clone();
        Ok(())
    }

    /// Adds a joint that is at `rest` relative to `parent`, such as a socket or a tail.
    pub fn add_joint(&mut self, name: &str, parent: impl IntoJoint, rest: Transform) -> Result<(), EditError> {
        let mut builder = self.skeleton.to_builder();
        builder.add_joint(name, DraftJoint::from(parent.into_joint(&self.skeleton)?), rest);
        self.set_skeleton(&builder.build()?)
    }

    /// Adds a curve, which is `rest` wherever a clip leaves it alone.
    pub fn add_curve(&mut self, name: &str, rest: f32) -> Result<Curve, EditError> {
        Ok(Curve(self.add_curves([(name, rest)])? as u16))
    }

    /// Gives the index of the first.
    pub(super) fn add_curves(
        &mut self,
        curves: impl IntoIterator<Item = (impl Into<String>, f32)>,
    ) -> Result<usize, EditError> {
        let (first, mut builder) = (self.skeleton.curves().len(), self.skeleton.to_builder());
        curves.into_iter().for_each(|(name, rest)| builder.add_curve(name, rest));
        self.set_skeleton(&builder.build()?)?;
        Ok(first)
    }

    /// Adds a clip for the skeleton [as it is now](Self::skeleton).
    pub fn add_clip(&mut self, clip: RawClip) {
        self.clips.push(ClipDraft::New(clip));
    }

    /// The tracks, markers and settings of the only clip with this name.
    pub fn clip_mut(&mut self, name: &str) -> Result<&mut RawClip, EditError> {
        let index = self.find_clip(name)?;
        Ok(self.clips[index].tracks())
    }

    /// Makes `track` drive every curve named `curve` in `clip`. If there is none, one is added, at rest at 0.
    pub fn set_curve(&mut self, clip: &str, curve: &str, track: Track<f32>) -> Result<(), EditError> {
        let index = self.find_clip(clip)?;
        if self.skeleton.curve_names.all(curve).is_empty() {
            self.add_curve(curve, 0.0)?;
        }
        let channels = &mut self.clips[index].tracks().channels;
        for curve in self.skeleton.curves_named(curve)? {
            channels.retain(|channel| !matches!(channel, Channel::Curve(driven, _) if *driven == curve));
            channels.push(Channel::Curve(curve, track.clone()));
        }
        Ok(())
    }

    fn find_clip(&self, name: &str) -> Result<usize, EditError> {
        Ok(find_name("clip", name, self.clips.iter().map(ClipDraft::name))?)
    }

    /// Checks everything, and makes the model. It shares the meshes and keys that did not change.
    ///
    /// A baked clip whose tracks or skeleton changed is baked again, which adds at most a quarter of the tolerance.
    pub fn finish(&self) -> Result<Model, EditError> {
        let part = |(part, PartDraft { checked, edited, .. }): (_, &PartDraft)| {
            let mesh = edited.clone().map_or_else(|| Ok(checked.mesh.clone()), Mesh::new);
            mesh.map(|mesh| Part { mesh, ..checked.clone() }).map_err(|error| EditError::Mesh { part, error })
        };
        let raw = RawModel {
            skeleton: self.skeleton.clone(),
            skins: self.skins.clone(),
            parts: self.parts.iter().enumerate().map(part).collect::<Result<_, _>>()?,
            clips: Vec::new(),
            coordinates: self.coordinates,
            warnings: self.warnings.clone(),
        };
        let model = Model::with_tolerance(raw, self.tolerance)?;
        let clips = self.clips.iter().map(|clip| clip.bake(model.tolerance())).collect::<Result<_, _>>()?;
        Ok(model.holding(clips)?)
    }
}

impl ClipDraft {
    fn name(&self) -> &str {
        match self {
            Self::New(raw) | Self::Baked(_, Some(raw)) => &raw.name,
            Self::Baked(clip, None) => clip.name(),
        }
    }

    fn tracks(&mut self) -> &mut RawClip {
        match self {
            Self::New(raw) => raw,
            Self::Baked(clip, raw) => raw.get_or_insert_with(|| clip.to_raw()),
        }
    }

    fn bake(&self, tolerance: &Tolerance) -> Result<Arc<Clip>, ClipError> {
        match self {
            Self::New(raw) => Clip::bake(raw, tolerance),
            Self::Baked(clip, None) => Ok(clip.clone()),
            Self::Baked(clip, Some(raw)) => clip.revised(raw, tolerance),
        }
    }
}
