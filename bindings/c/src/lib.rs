//! The anim runtime for C and C++. `include/anim.h` is generated from this crate, and states the contract that every
//! `unsafe` here relies on.

#[macro_use]
mod memory;

mod handles;
mod labels;

// The header lists these in this order, which the blank lines keep.
mod status;

mod values;

mod model;

mod mesh;

mod graph;

mod crowd;

mod character;

mod playing;

mod placing;

mod events;

mod palettes;

mod pose;

mod rays;

mod snapshot;
