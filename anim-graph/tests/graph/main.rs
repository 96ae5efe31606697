//! The graph as a user sees it. Tests that start with a code, such as `t07` or `p13`, pin the right value for a fault
//! that other animation systems have had.

mod allocations;
mod attachments;
mod bounds;
mod callbacks;
mod clocks;
mod crowd;
mod custom;
mod determinism;
mod errors;
mod events;
mod inspection;
mod layers;
mod limits;
mod machine;
mod masks;
mod poses;
mod properties;
mod queries;
mod ranges;
mod rewiring;
mod saving;
mod skinned_node;
mod support;
mod transitions;
mod workloads;
