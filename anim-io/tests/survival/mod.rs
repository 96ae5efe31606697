//! Whatever is done to a file, it loads and can be posed, or is refused in one line.

use anim_core::{Kernels, Model};
use anim_io::LoadError;
use fastrand::Rng;

const ROUNDS: u64 = 2000;

/// Loads `ROUNDS` changed files, and checks that `load` reaches both outcomes often.
pub(crate) fn survive(load: impl Fn(&mut Rng) -> Result<Model, LoadError> + std::panic::RefUnwindSafe) {
    let loads = |&seed: &u64| {
        let outcome = std::panic::catch_unwind(|| exercise(load(&mut Rng::with_seed(seed))));
        outcome.unwrap_or_else(|_| panic!("seed {seed} panicked"))
    };
    let loaded = (0..ROUNDS).filter(loads).count() as u64;
    assert!((ROUNDS / 20..ROUNDS * 19 / 20).contains(&loaded), "{loaded} of {ROUNDS} loaded");
}

fn exercise(loaded: Result<Model, LoadError>) -> bool {
    let Ok(model) = loaded.inspect_err(|error| assert_eq!(error.to_string().lines().count(), 1)) else { return false };
    let mut pose = model.skeleton().rest().clone();
    for clip in model.clips() {
        Kernels::detect().sample(clip, clip.duration().scaled(0.4), &mut pose);
        assert_eq!(model.posed_parts(&pose).count(), model.parts().len());
    }
    true
}
