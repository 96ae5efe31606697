//! A whole game character: locomotion, a jump, upper-body aim and attack, root motion, and feet on a slope.
//!
//! [`Hero`] is the part to copy. [`Names`] fits it to a model, and the rest stands in for a game.

mod game;
mod hero;
mod names;
mod rollback;

pub use game::{FRAME, ground_under, script};
pub use hero::{Controls, Hero};
pub use names::{Names, load};
pub use rollback::Match;
