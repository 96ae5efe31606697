use anim_core::JointMatrix;

/// Memory that a crowd writes palettes into: a plain slice, or mapped GPU memory, which cannot be read back.
pub trait PaletteSink: Send + Sized {
    /// How many matrices it has room for.
    fn capacity(&self) -> usize;

    /// The first `matrices` matrices and the rest, for two threads to fill.
    fn split_at(self, matrices: usize) -> (Self, Self);

    /// Calls `write` for each run of `scratch.len()` matrices, in order, and keeps the runs for which it returns true.
    ///
    /// A sink that cannot lend out its own memory lends `scratch`, and copies from it.
    fn fill(self, scratch: &mut [JointMatrix], write: impl FnMut(&mut [JointMatrix]) -> bool);
}

impl PaletteSink for &mut [JointMatrix] {
    fn capacity(&self) -> usize {
        self.len()
    }

    fn split_at(self, matrices: usize) -> (Self, Self) {
        self.split_at_mut(matrices)
    }

    #[inline]
    fn fill(self, scratch: &mut [JointMatrix], mut write: impl FnMut(&mut [JointMatrix]) -> bool) {
        let mut rest = self;
        while let Some(run) = rest.split_off_mut(..scratch.len()) {
            write(run);
        }
    }
}
