use anim_core::JointMatrix;

/// Memory that a crowd writes palettes into: a plain slice, or mapped GPU memory, which cannot be read back.
pub trait PaletteSink: Send + Sized {
    /// How many matrices it has room for.
    fn capacity(&self) -> usize;

    /// The first `matrices` matrices and the rest, for two threads to fill.
    fn split_at(self, matrices: usize) -> (Self, Self);

    /// Copies in `matrices`, from position `start`.
    fn write(&mut self, start: usize, matrices: &[JointMatrix]);

    /// Its memory, if it can lend it. Palettes are then made in place, and not in the cache first.
    fn as_slice(&mut self) -> Option<&mut [JointMatrix]> {
        None
    }
}

impl PaletteSink for &mut [JointMatrix] {
    fn capacity(&self) -> usize {
        self.len()
    }

    fn split_at(self, matrices: usize) -> (Self, Self) {
        self.split_at_mut(matrices)
    }

    fn write(&mut self, start: usize, matrices: &[JointMatrix]) {
        self[start..][..matrices.len()].copy_from_slice(matrices);
    }

    #[inline]
    fn as_slice(&mut self) -> Option<&mut [JointMatrix]> {
        Some(self)
    }
}
