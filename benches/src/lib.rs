//! What the benchmarks run on, and a plain implementation to compare with.

mod baseline;
mod scene;
mod subjects;
mod takes;

pub use baseline::{PlainCrowd, skin_plainly};
pub use scene::Scene;
pub use subjects::{Subject, character_path, dense_capture, face, many_clips, rig};
pub use takes::{bvh_take, md3_take, scattered_keys, take};
