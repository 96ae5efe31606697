//! `anim view`. Its `state` needs no window or GPU; the `window` draws that state, and turns input into actions on it.

mod state;
mod window;

pub(crate) use state::{Sources, Viewer};
pub(crate) use window::run;
