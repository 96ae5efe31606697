//! The crate's tests, in one binary so that they link once.

mod additive;
mod alpha;
mod baking;
mod bounds;
mod clips;
mod coordinates;
mod deform;
mod errors;
mod fixtures;
mod kernels;
mod limits;
mod mannequin;
mod masks;
mod meshes;
mod pitfalls;
mod random;
mod reuse;
mod slow;
mod storage;
mod time;
mod tracks;
mod transforms;
mod tweens;
