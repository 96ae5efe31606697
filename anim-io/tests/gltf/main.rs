//! The glTF reader and writer, through their public API, on documents that the tests build.

mod accessors;
mod animations;
mod bad_input;
mod builder;
#[cfg(all(feature = "draco", feature = "meshopt"))]
mod compression;
mod containers;
mod export;
mod export_clips;
mod limits;
mod materials;
mod meshes;
mod mutation;
mod nodes;
mod paths;
mod pointers;
mod round_trip;
mod servers;
mod settings;
mod skins;
