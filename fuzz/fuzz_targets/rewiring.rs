//! Edits a graph at random, and compares every result with a naive model or, beyond the model, with its invariants.
#![no_main]

#[path = "../../anim-graph/tests/graph/machine/mod.rs"]
mod machine;

use arbitrary::{Arbitrary, Unstructured};
use machine::{Edit, Machine, Scope};

/// Longer runs find little that shorter ones do not, and slow the search.
const MOST_EDITS: usize = 100;

/// As many edits as the bytes hold. A plain `Vec` would end at each edit with even odds.
#[derive(Debug)]
struct Edits(Vec<Edit>);

impl Arbitrary<'_> for Edits {
    fn arbitrary(bytes: &mut Unstructured<'_>) -> arbitrary::Result<Self> {
        let edits = std::iter::from_fn(|| (!bytes.is_empty()).then(|| bytes.arbitrary()));
        edits.take(MOST_EDITS).collect::<Result<_, _>>().map(Self)
    }
}

libfuzzer_sys::fuzz_target!(|run: (Scope, Edits)| {
    Machine::after(run.0, run.1.0);
});
