//! Playing one skeleton's clips on another. `docs/retargeting.md` describes the methods.

mod align;
mod bind;
mod body;
mod copy;
mod error;
mod keys;
mod landmarks;
mod likeness;
mod link;
mod map;
mod map_text;
mod names;
mod posture;
mod retargeter;
mod rig;
mod seam;
mod stride;

pub use bind::{Binder, BoundClip, UnboundTrack, check_renamable};
pub use error::{JointMapError, RetargetError};
pub use map::JointMap;
pub use retargeter::Retargeter;
pub use rig::Rig;
