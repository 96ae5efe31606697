use std::hash::Hasher;

use xxhash_rust::xxh3::Xxh3Default;

/// A hasher that 32-bit and 64-bit machines agree on. `Hash` gives it every length and enum variant as a `usize`.
#[derive(Default)]
pub(crate) struct StateHasher(Xxh3Default);

impl Hasher for StateHasher {
    fn finish(&self) -> u64 {
        self.0.digest()
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn write_usize(&mut self, value: usize) {
        self.write_u64(value as u64);
    }

    fn write_isize(&mut self, value: isize) {
        self.write_i64(value as i64);
    }
}
