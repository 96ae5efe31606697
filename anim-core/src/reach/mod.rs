//! Bounds that need no pose.
//!
//! However its joints turn, a body stays within reach of its *anchor*, the joint where the skeleton first branches.
//! Clips record where the anchor goes, and how far their offsets and scales can extend that reach. The union of the
//! clips' own boxes would not do: a blend of two swings of an arm reaches farther than either.

mod envelope;
mod morphs;
mod path;
mod stored;
mod sweep;
mod trunk;

pub(crate) use envelope::Envelope;
pub(crate) use morphs::{MorphReach, Weights};
pub(crate) use path::AnchorPath;
pub use sweep::Sweep;
pub(crate) use trunk::{Reach, Trunk};
