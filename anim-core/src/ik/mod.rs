//! Inverse kinematics.
//!
//! Each solver works in the space of its first joint's parent, so that no scale or mirror above it can spoil its
//! answer. The sums are in `f64`, whose glam types are scalar and so round alike on every target.

mod chain;
mod error;
mod feet;
mod gaze;
mod goal;
mod limb;
mod posing;
mod socket;
mod turns;
mod two_bone;

pub use chain::Chain;
pub(crate) use chain::Link;
pub use error::{IkError, require};
pub use feet::{Feet, Ground};
pub use gaze::{Gaze, GazeLimits};
pub use goal::Goal;
pub use limb::Limb;
pub use socket::Socket;
pub(crate) use turns::{arc, twist};
pub use two_bone::{TwoBone, TwoBoneSolution};
