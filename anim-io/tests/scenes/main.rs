//! FBX and COLLADA files, through the public API.

mod collada;
mod corpus;
mod fbx;
mod mutation;
mod support;
