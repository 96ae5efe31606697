//! The replay gives the pinned hash on whatever this runs on.

use anim_graph::{Kernels, SimdLevel};

#[test]
fn the_replay_gives_the_pinned_hash_at_every_simd_level() {
    for level in SimdLevel::available() {
        let ledger = anim_replay::replay(Kernels::at(level).unwrap()).unwrap();
        let advice = "if results are meant to change, run `replay/run --pin`";
        assert_eq!(ledger.hash(), include_str!("../hash").trim(), "at {level}; {advice}\n{ledger}");
    }
}
