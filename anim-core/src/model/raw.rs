use std::sync::Arc;

use super::covering;
use crate::{Coordinates, Model, ModelError, Part, RawClip, Skeleton, Skin};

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
    /// Its unit and axes, as far as its file tells them.
    pub coordinates: Coordinates,
    /// What the reader left out or mended, for a person to read.
    pub warnings: Vec<String>,
}

impl RawModel {
    /// Checks that its skins, parts and clips are each sound, and fit its skeleton. Baking does so too.
    pub fn check(&self) -> Result<(), ModelError> {
        self.check_outline()?;
        self.parts.iter().try_for_each(|part| part.check_against(&self.skins[part.skin]))?;
        let check_clip = |(index, clip): (_, &RawClip)| {
            clip.check(&self.skeleton).map_err(|error| ModelError::Clip { index, error })
        };
        self.clips.iter().enumerate().try_for_each(check_clip)
    }

    /// The model with no parts. Its skins keep their bounds.
    pub fn without_meshes(self) -> Result<Self, ModelError> {
        self.check_outline()?;
        Ok(Self { skins: covering(&self.skins, &self.parts)?, parts: Vec::new(), ..self })
    }

    /// The part of [`check`](Self::check) that looks at no mesh or clip.
    pub(crate) fn check_outline(&self) -> Result<(), ModelError> {
        let Self { skeleton, skins, parts, clips, .. } = self;
        let joints = skeleton.joints().len();
        if clips.len().saturating_mul(joints) > Model::CLIP_JOINT_LIMIT {
            return Err(ModelError::TooManyClips { clips: clips.len(), joints });
        }
        if let Some(skin) = skins.iter().position(|skin| skin.skeleton().id() != skeleton.id()) {
            return Err(ModelError::ForeignSkin { skin });
        }
        match parts.iter().find(|part| part.skin >= skins.len()) {
            Some(part) => Err(ModelError::MissingSkin { skin: part.skin, count: skins.len() }),
            None => Ok(()),
        }
    }
}
