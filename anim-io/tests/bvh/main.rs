//! BVH files, through the public API.

mod bad_input;
mod channels;
mod export;
mod files;
mod mutation;
mod saved_forms;
#[path = "../survival/mod.rs"]
mod survival;
#[path = "../survival/words.rs"]
mod words;
