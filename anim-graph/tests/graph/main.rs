//! The graph as a user sees it. Tests that start with a code, such as `t07` or `p13`, pin the right value for a fault
//! that other animation systems have had.

mod allocations;
mod attachments;
mod bounds;
mod callbacks;
mod clocks;
mod crowd;
mod custom;
mod detail;
mod determinism;
mod errors;
mod events;
mod inertialization;
mod inspection;
mod layers;
mod limits;
mod machine;
mod masks;
mod parameters;
mod playback;
mod poses;
mod properties;
mod queries;
mod ranges;
mod rewiring;
mod root_motion;
mod saving;
mod skinned_node;
mod state_machines;
mod support;
mod synchronization;
mod transitions;
mod unison;
mod workloads;
