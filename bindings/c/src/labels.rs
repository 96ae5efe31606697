//! Names as C strings.

use std::ffi::{CString, c_char};

use rustc_hash::FxHashMap;

/// Every name that one object has given out. Each stays where it is until the object is freed.
#[derive(Default)]
pub(crate) struct Labels(FxHashMap<Box<str>, CString>);

impl Labels {
    pub(crate) fn of(&mut self, name: &str) -> *const c_char {
        match self.0.get(name) {
            Some(known) => known.as_ptr(),
            None => self.0.entry(name.into()).or_insert(c_string(name)).as_ptr(),
        }
    }
}

/// A NUL in a file's name for something would cut the name short.
pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}
