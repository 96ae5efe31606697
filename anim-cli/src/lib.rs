//! The `anim` command. It is a library only so that the benchmarks can run the same workloads, and has no stable API.

mod commands;
mod gpu;
mod graphs;
mod input;
mod measure;
mod output;
mod picture;
mod render;
#[cfg(feature = "viewer")]
mod viewer;
#[doc(hidden)]
pub mod workload;

#[doc(hidden)]
pub use commands::main;
