//! The `anim` command. It is a library only so that the benchmarks can run the same workloads.

mod commands;
mod input;
mod output;
pub mod workload;

pub use commands::main;
