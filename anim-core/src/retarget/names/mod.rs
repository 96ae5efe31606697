//! What joints' names say: which are the same joint, which are left and right, and which part of a body each is.

mod humanoid;
mod matching;
mod namesakes;
mod vocabulary;
mod words;

pub(super) use humanoid::{Humanoid, Role};
pub(super) use matching::{counterparts, match_curves, match_joints};
pub(super) use words::{Side, plain, swap_sides};
