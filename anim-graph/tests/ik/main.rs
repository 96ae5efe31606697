//! IK and sockets as a user sees them, on rigs whose answers can be worked out by hand.

mod chains;
mod feet;
mod gaze;
mod limbs;
mod random;
mod rig;
mod state;
#[allow(dead_code, reason = "the graph's own tests use the rest")]
#[path = "../graph/support.rs"]
mod support;
