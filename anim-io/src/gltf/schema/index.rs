//! The JSON's whole numbers, and those that refer to an entry of a list.

use std::fmt;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::{Deserializer, Error, Unexpected, Visitor};

use super::{
    Accessor, Animation, Buffer, BufferView, Image, Material, Mesh, Node, Sampler, Scene, Skin, Texture, TextureSampler,
};
use crate::error::{Result, invalid};

/// A count, size or code. glTF allows `1.0` and `1e2` for these, which serde's own integers refuse.
#[derive(Clone, Copy, Default)]
pub(crate) struct Whole(pub(crate) u32);

impl Whole {
    pub(crate) fn get(self) -> usize {
        self.0 as usize
    }
}

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_u32(WholeVisitor)
    }
}

struct WholeVisitor;

impl Visitor<'_> for WholeVisitor {
    type Value = Whole;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "a whole number from 0 to {}", u32::MAX)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Whole, E> {
        number.try_into().map(Whole).map_err(|_| E::invalid_value(Unexpected::Unsigned(number), &self))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Whole, E> {
        let whole = number as u32;
        if f64::from(whole) == number {
            Ok(Whole(whole))
        } else {
            Err(E::invalid_value(Unexpected::Float(number), &self))
        }
    }
}

/// What an [`Index`] can refer to.
pub(crate) trait Listed {
    /// The name of its list in the JSON.
    const LIST: &'static str;
}

macro_rules! listed {
    ($($entry:ty => $list:literal),*) => {
        $(impl Listed for $entry {
            const LIST: &'static str = $list;
        })*
    };
}

listed!(
    Accessor => "accessors", Animation => "animations", Buffer => "buffers", BufferView => "bufferViews",
    Image => "images", Material => "materials", Mesh => "meshes", Node => "nodes", Sampler => "samplers",
    Scene => "scenes", Skin => "skins", Texture => "textures", TextureSampler => "samplers"
);

/// A position in a list of `T`, which may be past its end. It prints as a place, such as `nodes[3]`.
#[derive(Deserialize)]
#[serde(from = "Whole", bound = "")]
pub(crate) struct Index<T>(u32, PhantomData<fn() -> T>);

impl<T: Listed> Index<T> {
    pub(crate) const FIRST: Self = Self(0, PhantomData);

    /// Every entry of `list`, with its index.
    pub(crate) fn all(list: &[T]) -> impl Iterator<Item = (Self, &T)> {
        (0..=u32::MAX).map(|index| Self(index, PhantomData)).zip(list)
    }

    pub(crate) fn get(self) -> usize {
        self.0 as usize
    }

    /// The entry that it refers to.
    pub(crate) fn find(self, list: &[T]) -> Result<&T> {
        list.get(self.get()).ok_or_else(|| invalid(format!("there is no {self}: the list has {}", list.len())))
    }
}

impl<T> From<Whole> for Index<T> {
    fn from(Whole(index): Whole) -> Self {
        Self(index, PhantomData)
    }
}

impl<T> From<Index<T>> for u32 {
    fn from(index: Index<T>) -> Self {
        index.0
    }
}

impl<T: Listed> fmt::Display for Index<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}[{}]", T::LIST, self.0)
    }
}

// Deriving these would ask the same of `T`.
impl<T> Clone for Index<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Index<T> {}
