use crate::Controller;

/// How a graph copies a controller. Every controller that is `Clone` has this.
///
/// The built-in ones that hold assets are not `Clone`, so that nobody can overwrite one behind its graph's back.
pub trait Duplicate: Sized {
    #[doc(hidden)]
    fn duplicate(&self, _: Permit) -> Self;

    #[doc(hidden)]
    #[inline]
    fn restore(&mut self, source: &Self, permit: Permit) {
        *self = source.duplicate(permit);
    }
}

mod sealed {
    /// Only this crate can make one.
    #[derive(Clone, Copy)]
    pub struct Permit(pub(crate) ());
}

pub(crate) use sealed::Permit;

pub(crate) const PERMIT: Permit = Permit(());

impl<C: Controller + Clone> Duplicate for C {
    #[inline]
    fn duplicate(&self, _: Permit) -> Self {
        self.clone()
    }

    #[inline]
    fn restore(&mut self, source: &Self, _: Permit) {
        self.clone_from(source);
    }
}
