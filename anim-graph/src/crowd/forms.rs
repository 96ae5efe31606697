//! The skins with fewer joints that a batch uses at each level, and the fades between them.

use std::sync::Arc;

use anim_core::internal::simplified;
use anim_core::{Skin, Ticks};

use super::detail::Levels;
use super::{Detail, Lod};
use crate::evaluator::Outfit;

/// One of a batch's [`Outfit`]s. Levels that keep the same joints have the same form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Form(u8);

/// A batch's skins at each level.
#[derive(Clone, Debug, Default)]
pub(super) struct Forms {
    outfits: Option<Arc<[Outfit]>>,
    of_level: [Form; Lod::ALL.len()],
}

impl Forms {
    pub(super) fn new(skins: &[Arc<Skin>], levels: &Levels) -> Self {
        let mut outfits: Vec<Outfit> = Vec::new();
        let of_level = Lod::ALL.map(|lod| {
            let simplify = |skin: &Arc<Skin>| {
                let mask = levels.of(lod).joints.iter().find(|mask| mask.skeleton_id() == skin.skeleton().id());
                mask.map_or_else(|| skin.clone(), |mask| simplified(skin, mask))
            };
            let outfit = Outfit::new(skins.iter().map(simplify).collect());
            let place = outfits.iter().position(|other| *other == outfit).unwrap_or_else(|| {
                outfits.push(outfit);
                outfits.len() - 1
            });
            Form(place as u8)
        });
        Self { outfits: Some(outfits.into()), of_level }
    }

    /// Whether the crowd has levels of detail.
    #[inline]
    pub(super) fn are_set(&self) -> bool {
        self.outfits.is_some()
    }

    #[inline]
    pub(super) fn of(&self, lod: Lod) -> Form {
        self.of_level[lod as usize]
    }

    pub(super) fn outfit(&self, form: Form) -> &Outfit {
        &self.outfits.as_deref().unwrap_or_default()[usize::from(form.0)]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Form, &Outfit)> {
        (0..).map(Form).zip(self.outfits.as_deref().unwrap_or_default())
    }
}

/// The form that a character is drawn in, which follows its level without a jump.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Look {
    /// It has not been advanced, so it takes its level's form at once.
    #[default]
    New,
    Settled(Form),
    Fading {
        from: Form,
        to: Form,
        progress: Progress,
    },
}

/// A share of [`Detail::FADE`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Progress(u16);

impl Progress {
    pub(super) fn of(step: Ticks) -> Self {
        let (step, whole) = (step.min(Detail::FADE).count() as u64, Detail::FADE.count() as u64);
        Self((step * u64::from(u16::MAX)).div_ceil(whole) as u16)
    }

    pub(super) fn share(self) -> f32 {
        f32::from(self.0) / f32::from(u16::MAX)
    }
}

impl Look {
    /// One step nearer to `wanted`. A fade turns back if it is wanted where it began, and otherwise ends first.
    #[inline]
    pub(super) fn towards(self, wanted: Form, step: Progress) -> Self {
        let (from, to, Progress(done)) = match self {
            Self::Settled(from) if from != wanted => (from, wanted, Progress(0)),
            Self::New | Self::Settled(_) => return Self::Settled(wanted),
            Self::Fading { from, to, progress } if from == wanted => (to, from, Progress(u16::MAX - progress.0)),
            Self::Fading { from, to, progress } => (from, to, progress),
        };
        match done.saturating_add(step.0) {
            u16::MAX => Self::Settled(to),
            done => Self::Fading { from, to, progress: Progress(done) },
        }
    }

    /// Its form, unless it is between two.
    #[inline]
    pub(super) fn form(self, of_level: impl FnOnce() -> Form) -> Option<Form> {
        match self {
            Self::New => Some(of_level()),
            Self::Settled(form) => Some(form),
            Self::Fading { .. } => None,
        }
    }
}
