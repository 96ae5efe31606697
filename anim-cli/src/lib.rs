//! The `anim` command. It is a library only so that the benchmarks can run the same workloads.

mod commands;
mod gpu;
mod input;
mod output;
mod picture;
mod render;
#[cfg(feature = "viewer")]
mod viewer;
pub mod workload;

pub use commands::main;
