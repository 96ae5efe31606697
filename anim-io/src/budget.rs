//! A file can refer to the same data again and again, so checking counts against bytes does not bound a load.

use std::cell::Cell;

use anim_core::Mesh;

use crate::Loader;
use crate::error::{Result, check_limit};

/// What a skin holds for each of its joints, and for each of their ancestors.
pub(crate) const BYTES_PER_JOINT: usize = 64;
/// What is held for a polygon's corner until it is welded.
pub(crate) const BYTES_PER_CORNER: usize = 32;

/// What one load has asked for so far. Each request comes before the work that it pays for.
#[derive(Default)]
pub(crate) struct Budget {
    input_bytes: Cell<u64>,
    decoded: Cell<u64>,
    instanced: Cell<u64>,
}

impl Budget {
    /// A larger file may decode to more.
    pub(crate) fn add_input(&self, bytes: &[u8]) {
        add(&self.input_bytes, bytes.len() as u64);
    }

    /// Asks for the memory of `count` things of `size` bytes each.
    pub(crate) fn reserve(&self, count: usize, size: usize) -> Result<()> {
        let values = (count as u64).saturating_mul(size as u64).div_ceil(4);
        check_limit("decoded values", add(&self.decoded, values), self.limit())
    }

    /// What can still be reserved, for a decoder that finds its own sizes.
    #[cfg(feature = "draco")]
    pub(crate) fn bytes_left(&self) -> u64 {
        4 * self.limit().saturating_sub(self.decoded.get())
    }

    /// The most values of four bytes that the load can ask for in all.
    pub(crate) fn limit(&self) -> u64 {
        Loader::DECODE_LIMIT + Loader::DECODE_LIMIT_PER_BYTE * self.input_bytes.get()
    }

    /// Asks for one more use of `mesh`, which takes no memory but must be posed and measured for baking.
    pub(crate) fn instance(&self, mesh: &Mesh) -> Result<()> {
        let data = mesh.data();
        let deltas: usize = data.morph_targets.iter().map(|target| target.deltas.len()).sum();
        // Baking weighs every morph target at every slot.
        let measuring = mesh.slot_count() as u64 * (1 + data.morph_targets.len() as u64);
        let total = add(&self.instanced, (data.influences.len() + deltas) as u64 + measuring);
        check_limit("vertex influences and morph deltas, over every use of every mesh,", total, Loader::INSTANCE_LIMIT)
    }
}

fn add(total: &Cell<u64>, amount: u64) -> u64 {
    total.set(total.get().saturating_add(amount));
    total.get()
}
