//! MD3 files, through the public API, on models that the tests build.

mod bad_input;
mod builder;
mod corpus;
mod frames;
mod mutation;
mod players;
#[path = "../survival/mod.rs"]
mod survival;
#[path = "../survival/words.rs"]
mod words;
