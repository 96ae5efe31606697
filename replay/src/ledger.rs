use std::collections::BTreeMap;
use std::fmt;

use bytemuck::NoUninit;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

/// A hash for each kind of result, so that a difference can be traced. It prints them, and then the hash of them all.
#[derive(Default)]
pub struct Ledger(BTreeMap<&'static str, Xxh3Default>);

impl Ledger {
    pub(crate) fn note(&mut self, topic: &'static str, values: &[impl NoUninit]) {
        self.0.entry(topic).or_default().update(bytemuck::cast_slice(values));
    }

    /// The hash of every result, in hexadecimal.
    pub fn hash(&self) -> String {
        let parts: Vec<_> = self.0.values().map(Xxh3Default::digest).collect();
        format!("{:016x}", xxh3_64(bytemuck::cast_slice(&parts)))
    }
}

impl fmt::Display for Ledger {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(topic, hasher)| writeln!(out, "{:016x} {topic}", hasher.digest()))?;
        write!(out, "{}", self.hash())
    }
}
