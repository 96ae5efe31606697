use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher, RandomState};
use std::marker::PhantomData;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::Controller;

slotmap::new_key_type! {
    /// A controller's place in its graph's arena.
    pub(crate) struct NodeKey;
}

impl NodeKey {
    /// A small number that no other controller in the graph has.
    #[inline]
    pub(crate) fn index(self) -> usize {
        slotmap::Key::data(&self).as_ffi() as u32 as usize
    }
}

/// A [`NodeKey`] in half the space, which fits all but those of very large or very much edited graphs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ShortKey(u32);

impl ShortKey {
    const INDEX_BITS: u32 = 10;

    #[inline]
    pub(crate) fn new(key: NodeKey) -> Option<Self> {
        let bits = slotmap::Key::data(&key).as_ffi();
        Some(Self(((bits >> 32) as u32) << Self::INDEX_BITS | bits as u32)).filter(|short| short.get() == key)
    }

    #[inline(always)]
    pub(crate) fn get(self) -> NodeKey {
        let (version, index) = (self.0 >> Self::INDEX_BITS, self.0 % (1 << Self::INDEX_BITS));
        slotmap::KeyData::from_ffi(u64::from(version) << 32 | u64::from(index)).into()
    }
}

/// What tells a controller or character from any other that takes its place in an arena, in this graph or a clone.
///
/// Stamps affect no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Stamp(u64);

impl Stamp {
    pub(crate) fn new() -> Self {
        // A random start keeps this process's stamps apart from those in a graph that another one saved.
        static NEXT: LazyLock<AtomicU64> = LazyLock::new(|| AtomicU64::new(RandomState::new().hash_one(())));
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A controller of type `C` in a [`Graph`](crate::Graph), and in every clone made of that graph afterwards.
///
/// A handle that is stale, or from another graph or a rolled-back future, is an error and never another controller.
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(bound = ""))]
pub struct Handle<C: ?Sized> {
    pub(crate) key: NodeKey,
    pub(crate) stamp: Stamp,
    #[cfg_attr(feature = "serde", serde(skip))]
    kind: PhantomData<fn() -> C>,
}

/// A controller of any type. [`Graph::downcast`](crate::Graph::downcast) gives its type back.
pub type AnyHandle = Handle<dyn Controller>;

impl<C: ?Sized> Handle<C> {
    #[inline]
    pub(crate) fn new(key: NodeKey, stamp: Stamp) -> Self {
        Self { key, stamp, kind: PhantomData }
    }

    /// A handle to nothing.
    #[inline]
    pub(crate) fn none() -> Self {
        Self::new(NodeKey::default(), Stamp(0))
    }

    /// The same handle without its type, to list beside handles of other types.
    #[inline]
    pub fn any(self) -> AnyHandle {
        Handle::new(self.key, self.stamp)
    }
}

impl<C: Controller> From<Handle<C>> for AnyHandle {
    #[inline]
    fn from(handle: Handle<C>) -> Self {
        handle.any()
    }
}

impl<C: ?Sized> Clone for Handle<C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C: ?Sized> Copy for Handle<C> {}

impl<C: ?Sized, D: ?Sized> PartialEq<Handle<D>> for Handle<C> {
    fn eq(&self, other: &Handle<D>) -> bool {
        self.stamp == other.stamp
    }
}

impl<C: ?Sized> Eq for Handle<C> {}

impl<C: ?Sized> Hash for Handle<C> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.stamp.hash(state);
    }
}

impl<C: ?Sized> fmt::Debug for Handle<C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Handle({:?})", slotmap::Key::data(&self.key))
    }
}
