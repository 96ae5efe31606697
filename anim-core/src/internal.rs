//! What the other crates of anim need of this one. It is no part of the stable API, and any release may change it.

pub use crate::brief::brief;
pub use crate::clip::{ClipLayout, Cycle, PackedNumber, RootPin, cues_of, prefetch_keys, sample_joints};
pub use crate::id::{Fingerprint, hash_floats};
pub use crate::ik::require;
pub use crate::kernels::{Chorus, MixKind, is_worth_a_bundle, palettes_ahead_of, sample_leading};
pub use crate::mask::{Shares, average_share, body_weight};
pub use crate::mesh::{duplicate_vertices, mesh_with_copies};
pub use crate::model::{coordinates_mut, decode_model, encode_model, warnings_mut};
pub use crate::motion::{Twist, repeated};
pub use crate::pose::ModelSpaceBlend;
pub use crate::prefetch::{Ahead, prefetch};
pub use crate::reach::Sweep;
pub use crate::retarget::check_renamable;
pub use crate::skeleton::depths;
pub use crate::skin::simplified;
pub use crate::stored::DecodeError;
pub use crate::time::{FRAME_GRIDS, evenly_to};
