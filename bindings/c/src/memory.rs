//! The caller's pointers, checked and turned into references. No other module dereferences one.
//!
//! Each macro names its parameter in any error. Use them only on an exported function's own parameters, for which the
//! header's contract holds: a pointer that is not null is to as many values as the caller says, and no output overlaps
//! another argument.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::status::{AnimStatus, Result};

/// A string that ends in NUL.
macro_rules! text {
    ($pointer:expr) => {
        unsafe { $crate::memory::text($pointer, stringify!($pointer)) }?
    };
}

/// One value to read, or several.
macro_rules! input {
    ($pointer:expr) => {
        &input!($pointer, 1)[0]
    };
    ($pointer:expr, $count:expr) => {
        unsafe { $crate::memory::inputs($pointer, $count, stringify!($pointer)) }?
    };
}

/// Room for one value, or for several.
macro_rules! output {
    ($pointer:expr) => {
        $crate::memory::Out(&mut output!($pointer, 1)[0])
    };
    ($pointer:expr, $count:expr) => {
        unsafe { $crate::memory::outputs($pointer, $count, stringify!($pointer)) }?
    };
}

/// Room for as many values as the library finds that there are.
macro_rules! buffer {
    ($pointer:expr, $capacity:expr, $count:expr) => {
        $crate::memory::Buffer {
            name: stringify!($pointer),
            room: output!($pointer, $capacity),
            count: output!($count),
        }
    };
}

#[inline]
fn check<T>(pointer: *const T, count: usize, name: &str) -> Result {
    if pointer.is_null() {
        Err(AnimStatus::NullPointer.because(format_args!("`{name}` is null")))
    } else if !pointer.is_aligned() {
        Err(AnimStatus::BadArgument.because(format_args!("`{name}` is not aligned to {} bytes", align_of::<T>())))
    } else if std::alloc::Layout::array::<T>(count).is_err() {
        Err(AnimStatus::BadArgument.because(format_args!("`{name}` cannot hold {count} values")))
    } else {
        Ok(())
    }
}

#[inline]
pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    check(pointer, 1, name)?;
    // SAFETY: it is not null, and the caller's strings end in NUL.
    let text = unsafe { CStr::from_ptr(pointer) }.to_str();
    text.map_err(|_| AnimStatus::BadArgument.because(format_args!("`{name}` is not UTF-8")))
}

#[inline]
pub(crate) unsafe fn inputs<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    // SAFETY: `check` and the header's contract cover all that a slice needs.
    check(pointer, count, name).map(|()| unsafe { std::slice::from_raw_parts(pointer, count) })
}

#[inline]
pub(crate) unsafe fn outputs<'a, T>(pointer: *mut T, count: usize, name: &str) -> Result<&'a mut [MaybeUninit<T>]> {
    if count == 0 {
        return Ok(&mut []);
    }
    // SAFETY: as for `inputs`, and nothing is assumed of what the memory holds.
    check(pointer, count, name).map(|()| unsafe { std::slice::from_raw_parts_mut(pointer.cast(), count) })
}

/// The caller's memory for one value.
pub(crate) struct Out<'a, T>(pub(crate) &'a mut MaybeUninit<T>);

impl<T> Out<'_, T> {
    /// Ends a call with its result.
    #[inline]
    pub(crate) fn give(self, value: T) -> Result {
        self.0.write(value);
        Ok(())
    }
}

/// The caller's memory for a list, with where to say how long the list is.
pub(crate) struct Buffer<'a, T> {
    pub(crate) name: &'static str,
    pub(crate) room: &'a mut [MaybeUninit<T>],
    pub(crate) count: Out<'a, usize>,
}

impl<'a, T> Buffer<'a, T> {
    /// Room for exactly `needed` values. The caller is told that number even if there is no such room.
    pub(crate) fn reserve(self, needed: usize) -> Result<&'a mut [MaybeUninit<T>]> {
        let (name, capacity) = (self.name, self.room.len());
        self.count.give(needed)?;
        self.room.get_mut(..needed).ok_or_else(|| {
            AnimStatus::ShortBuffer.because(format_args!("`{name}` has room for {capacity}, but needs it for {needed}"))
        })
    }

    pub(crate) fn fill(self, values: impl ExactSizeIterator<Item = T>) -> Result {
        self.reserve(values.len()).map(|room| fill(room, values))
    }
}

#[inline]
pub(crate) fn fill<T>(room: &mut [MaybeUninit<T>], values: impl IntoIterator<Item = T>) {
    room.iter_mut().zip(values).for_each(|(place, value)| _ = place.write(value));
}
