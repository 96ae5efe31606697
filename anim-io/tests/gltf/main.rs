//! The glTF reader, through its public API, on documents that the tests build.

mod accessors;
mod animations;
mod bad_input;
mod builder;
mod containers;
mod corpus;
mod limits;
mod materials;
mod meshes;
mod mutation;
mod nodes;
mod paths;
mod servers;
mod skins;
