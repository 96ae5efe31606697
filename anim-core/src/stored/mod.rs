//! A baked model as bytes, which `docs/native.md` lays out.
//!
//! Users' files must open in every later release. So a field is never moved, changed or removed, and a new one goes at
//! the end of its record, with the value that older files get: see [`record`]. Each type with private fields has a
//! `stored` module of its own, which takes it apart exhaustively and checks all that the kernels rely on.

mod primitives;
mod values;

use std::fmt::Display;

/// Why bytes are not a baked model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}{}{cause}", if place.is_empty() { "" } else { ": " })]
pub struct DecodeError {
    /// The fields that lead to the fault, such as `clips[3].rows`.
    pub place: String,
    /// What is wrong there.
    pub cause: String,
}

pub(crate) type Result<T> = std::result::Result<T, DecodeError>;

#[cold]
pub(crate) fn refuse(cause: impl Display) -> DecodeError {
    DecodeError { place: String::new(), cause: cause.to_string() }
}

pub(crate) fn ensure(holds: bool, cause: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(refuse(cause)) }
}

impl DecodeError {
    #[cold]
    fn within(self, step: impl Display) -> Self {
        let dot = if self.place.is_empty() || self.place.starts_with('[') { "" } else { "." };
        Self { place: format!("{step}{dot}{}", self.place), ..self }
    }
}

/// What is left for the work that a file's size does not bound.
pub(crate) struct Allowance(pub(crate) usize);

impl Allowance {
    pub(crate) fn spend(&mut self, steps: usize) -> Result<()> {
        let refusal =
            || refuse("the skins' joints and the root motions' frames are more than the limit for a file of this size");
        self.0.checked_sub(steps).map(|left| self.0 = left).ok_or_else(refusal)
    }
}

/// A value that can be written and read with nothing else at hand.
pub(crate) trait Stored: Sized {
    fn write(&self, out: &mut Writer<'_>);

    fn read(input: &mut Reader<'_>) -> Result<Self>;

    /// Plain numbers override this and [`read_list`](Self::read_list) with one copy.
    fn write_list(list: &[Self], out: &mut Writer<'_>) {
        out.each(list.iter(), Self::write);
    }

    fn read_list(input: &mut Reader<'_>) -> Result<Vec<Self>> {
        input.each(Self::read)
    }
}

pub(crate) struct Writer<'a>(pub(crate) &'a mut Vec<u8>);

impl Writer<'_> {
    pub(crate) fn put(&mut self, value: &impl Stored) -> &mut Self {
        value.write(self);
        self
    }

    pub(crate) fn list<T: Stored>(&mut self, list: &[T]) -> &mut Self {
        T::write_list(list, self);
        self
    }

    /// A count, and then each of `items`.
    pub(crate) fn each<T>(
        &mut self,
        items: impl ExactSizeIterator<Item = T>,
        mut write: impl FnMut(T, &mut Self),
    ) -> &mut Self {
        self.put(&items.len());
        items.for_each(|item| write(item, self));
        self
    }

    /// A length in bytes, and then the fields that `write` puts.
    pub(crate) fn record(&mut self, write: impl FnOnce(&mut Self) -> &mut Self) {
        let start = self.put(&0_u32).0.len();
        let length = (write(self).0.len() - start) as u32;
        self.0[start - size_of::<u32>()..start].copy_from_slice(&length.to_le_bytes());
    }
}

pub(crate) struct Reader<'a>(pub(crate) &'a [u8]);

impl<'a> Reader<'a> {
    pub(crate) fn get<T: Stored>(&mut self, field: &str) -> Result<T> {
        self.field(field, T::read)
    }

    pub(crate) fn field<T>(&mut self, field: &str, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        read(self).map_err(|error| error.within(field))
    }

    /// The list grows as it is read, so a false count allocates nothing.
    pub(crate) fn each<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..usize::read(self)?)
            .map(|index| read(self).map_err(|error| error.within(format_args!("[{index}]"))))
            .collect()
    }

    pub(crate) fn record<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let length = usize::read(self)?;
        Self(self.take(length)?).all(read)
    }

    /// Reads all that is left as one value.
    pub(crate) fn all<T>(mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let value = read(&mut self)?;
        ensure(self.0.is_empty(), "there are bytes after its last field").map(|()| value)
    }

    /// A list of bytes, without copying it.
    pub(crate) fn bytes(&mut self) -> Result<&'a [u8]> {
        usize::read(self).and_then(|length| self.take(length))
    }

    fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        let left = self.0.len();
        self.0.split_off(..length).ok_or_else(|| refuse(format_args!("it needs {length} bytes, but {left} are left")))
    }
}

/// Stores a struct as a record of its fields, in the order given.
///
/// A field that joins after the format's first version is written `field = value`, for the files that end before it.
macro_rules! record {
    ($type:ty { $($field:ident $(= $absent:expr)?),+ $(,)? }) => {
        impl $crate::stored::Stored for $type {
            fn write(&self, out: &mut $crate::stored::Writer<'_>) {
                let Self { $($field),+ } = self;
                out.record(|out| out$(.put($field))+);
            }

            fn read(input: &mut $crate::stored::Reader<'_>) -> $crate::stored::Result<Self> {
                input.record(|input| {
                    Ok(Self { $($field: $(if input.0.is_empty() { $absent } else)? { input.get(stringify!($field))? }),+ })
                })
            }
        }
    };
}
pub(crate) use record;

/// Stores an enum with no fields as one byte.
macro_rules! choice {
    ($type:ty { $($number:literal => $variant:ident),+ $(,)? }) => {
        impl $crate::stored::Stored for $type {
            fn write(&self, out: &mut $crate::stored::Writer<'_>) {
                out.put(&match self { $(Self::$variant => $number as u8),+ });
            }

            fn read(input: &mut $crate::stored::Reader<'_>) -> $crate::stored::Result<Self> {
                match <u8 as $crate::stored::Stored>::read(input)? {
                    $($number => Ok(Self::$variant),)+
                    other => Err($crate::stored::unknown_choice(other)),
                }
            }
        }
    };
}
pub(crate) use choice;

pub(crate) fn unknown_choice(number: u8) -> DecodeError {
    refuse(format_args!("{number} is not one of its choices"))
}
