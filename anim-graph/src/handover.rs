use anim_core::{IntoTicks, Ticks};

use crate::GraphError;

/// How the pose gets from one state or choice to the next. Lengths are in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Handover {
    /// At once.
    Cut,
    /// Both play, and the weight goes steadily from one to the other.
    Fade(f32),
    /// Only the new one plays. It starts from where the old one was, at the speed that it had, and eases into its own
    /// motion.
    Inertialize(f32),
}

impl Default for Handover {
    /// A fade of 0.2 s.
    fn default() -> Self {
        Self::Fade(0.2)
    }
}

impl Handover {
    /// How long it takes.
    pub fn length(self) -> Ticks {
        match self {
            Self::Cut => Ticks::ZERO,
            Self::Fade(seconds) | Self::Inertialize(seconds) => seconds.into_ticks().unwrap_or_default(),
        }
    }

    pub(crate) fn check(self) -> Result<(), GraphError> {
        match self {
            Self::Fade(seconds) | Self::Inertialize(seconds) if !(seconds >= 0.0 && seconds.into_ticks().is_ok()) => {
                Err(GraphError::Handover { seconds })
            }
            _ => Ok(()),
        }
    }
}
