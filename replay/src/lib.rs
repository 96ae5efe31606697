//! A scripted replay, from reading and baking to palettes, events and root motion, that gives one hash everywhere.
//!
//! `replay/hash` pins it, and `replay/run` checks it on other targets: see `docs/platforms.md`.

#![deny(clippy::disallowed_methods)]

mod assets;
mod ledger;
mod march;
mod script;

use anim_graph::Kernels;
pub use ledger::Ledger;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// One more than the widest kernels take at once.
const CHARACTERS: u32 = 17;

/// Loads and bakes the assets, and plays a mixed crowd and a like one on `kernels`.
pub fn replay(kernels: Kernels) -> Result<Ledger> {
    let mut ledger = Ledger::default();
    let hero = assets::load(&mut ledger)?;
    script::play(&hero, kernels, &mut ledger)?;
    march::play(&hero, kernels, &mut ledger)?;
    Ok(ledger)
}
