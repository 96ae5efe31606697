//! BVH files, through the public API.

mod bad_input;
mod channels;
mod files;
mod saved_forms;
