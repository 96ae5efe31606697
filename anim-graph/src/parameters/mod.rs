mod setting;
mod table;

use std::fmt;
use std::marker::PhantomData;

pub(crate) use table::Parameters;

/// What a [`Parameter`] is known by in every graph: a hash of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ParameterId(u64);

impl ParameterId {
    pub(crate) fn of(name: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(name.as_bytes()))
    }
}

/// A graph's named `f32`, `bool`, `i32` or [`Trigger`]. It works in any graph that has a parameter of that name and
/// type, such as a clone or one that was reloaded.
#[derive(Debug, PartialEq, Eq)]
pub struct Parameter<T>(pub(crate) ParameterId, PhantomData<fn() -> T>);

impl<T> Clone for Parameter<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Parameter<T> {}

/// Whether something has been asked for. It stays set until a transition uses it, or it is cleared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[allow(missing_docs, reason = "described by their names")]
pub enum Trigger {
    #[default]
    Clear,
    Set,
}

/// The value of a parameter of any type.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[allow(missing_docs, reason = "described by their types")]
pub enum Value {
    Float(f32),
    Bool(bool),
    Integer(i32),
    Trigger(Trigger),
}

impl Value {
    /// The name of its type, for people.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Float(_) => f32::KIND,
            Self::Bool(_) => bool::KIND,
            Self::Integer(_) => i32::KIND,
            Self::Trigger(_) => Trigger::KIND,
        }
    }

    /// The value as a number, in which true and set are 1.
    #[inline]
    pub fn number(self) -> f64 {
        match self {
            Self::Float(value) => value.into(),
            Self::Bool(value) => value.into(),
            Self::Integer(value) => value.into(),
            Self::Trigger(value) => (value == Trigger::Set).into(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Float(value) => value.fmt(out),
            Self::Bool(value) => value.fmt(out),
            Self::Integer(value) => value.fmt(out),
            Self::Trigger(Trigger::Set) => out.write_str("set"),
            Self::Trigger(Trigger::Clear) => out.write_str("clear"),
        }
    }
}

/// `f32`, `bool`, `i32` or [`Trigger`].
pub trait ParameterType: Copy + Into<Value> {
    #[doc(hidden)]
    const KIND: &'static str;

    #[doc(hidden)]
    fn from_value(value: Value) -> Option<Self>;
}

macro_rules! parameter_types {
    ($($variant:ident($type:ty) = $kind:literal),+) => {$(
        impl ParameterType for $type {
            const KIND: &'static str = $kind;

            #[inline]
            fn from_value(value: Value) -> Option<Self> {
                if let Value::$variant(value) = value { Some(value) } else { None }
            }
        }

        impl From<$type> for Value {
            #[inline]
            fn from(value: $type) -> Self {
                Self::$variant(value)
            }
        }
    )+};
}
parameter_types!(
    Float(f32) = "a float",
    Bool(bool) = "a bool",
    Integer(i32) = "an integer",
    Trigger(Trigger) = "a trigger"
);

/// A setting of a controller that a parameter can be [bound](crate::Graph::bind) to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Port {
    /// The rate of its clock or of the nearest clocks beneath it, as [`Graph::set_rate`](crate::Graph::set_rate) sets.
    Rate,
    /// Where a clip or a timeline is held, from 0 to 1.
    Position,
    /// Where a blend is along its inputs.
    Delta,
    /// A blend space's first coordinate.
    X,
    /// A blend space's second coordinate.
    Y,
    /// The number of the input that a selector gives.
    Choice,
    /// The weight of the layer with this number.
    Layer(usize),
    /// How far an override or an IK solver counts.
    Weight,
    /// Whatever a controller of your own takes this number to mean.
    Custom(u32),
}
