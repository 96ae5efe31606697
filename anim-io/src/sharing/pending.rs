use std::sync::Arc;

use anim_core::{Clip, ClipError, ClipSettings, RawClip, Tolerance};

use crate::error::Result;
use crate::{LoadCause, LoadError};

/// A clip on its way into a model. One that came baked stays so, unless its tracks must change.
pub(super) enum Pending {
    Tracks(RawClip),
    Baked(Arc<Clip>),
}

impl Pending {
    pub(super) fn name(&self) -> &str {
        match self {
            Self::Tracks(clip) => &clip.name,
            Self::Baked(clip) => clip.name(),
        }
    }

    pub(super) fn settings(&self) -> &ClipSettings {
        match self {
            Self::Tracks(clip) => &clip.settings,
            Self::Baked(clip) => clip.settings(),
        }
    }

    /// Gives it a name, and that of the clip that follows it.
    pub(super) fn relabel(&mut self, name: &str, next: Option<String>) -> Result<()> {
        let settings = ClipSettings { next, ..self.settings().clone() };
        match self {
            Self::Tracks(clip) => (clip.name, clip.settings) = (name.into(), settings),
            Self::Baked(clip) => *clip = clip.with_name(name).with_settings(settings).map_err(refused)?,
        }
        Ok(())
    }

    pub(super) fn into_tracks(self) -> RawClip {
        match self {
            Self::Tracks(clip) => clip,
            Self::Baked(clip) => clip.to_raw(),
        }
    }

    pub(super) fn bake(self, tolerance: &Tolerance) -> Result<Arc<Clip>> {
        match self {
            Self::Tracks(clip) => Clip::bake(&clip, tolerance).map_err(refused),
            Self::Baked(clip) => Ok(clip),
        }
    }
}

fn refused(error: ClipError) -> LoadError {
    LoadCause::Bake(error.into()).into()
}
