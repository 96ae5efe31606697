//! How a call ends: a status, a message, and never a panic.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anim_graph::{GraphError, NameError, ParameterError};

use crate::labels::c_string;

/// How a call ended. Unless it is `ANIM_STATUS_OK`, `anim_message` says more.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnimStatus {
    /// It worked.
    Ok,
    /// A pointer that is needed is null.
    NullPointer,
    /// A handle has been freed, was never given out, or is for another kind of thing or another crowd.
    BadHandle,
    /// A buffer has too little room. The call's count says how much is needed.
    ShortBuffer,
    /// Nothing has this name, or several things do.
    UnknownName,
    /// A value is out of range, not finite, misaligned, of the wrong type, or not UTF-8.
    BadArgument,
    /// A model or a graph file cannot be read or used.
    BadFile,
    /// A blocking clip has yet to end.
    Blocked,
    /// A fault in the library. A crowd that the call was using can only be freed.
    Panic,
}

#[derive(Debug)]
pub(crate) struct Failure(AnimStatus, String);

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

impl AnimStatus {
    #[cold]
    pub(crate) fn because(self, message: impl Display) -> Failure {
        Failure(self, message.to_string())
    }
}

impl From<GraphError> for Failure {
    fn from(error: GraphError) -> Self {
        let status = match error {
            GraphError::Name(_) | GraphError::Parameter(ParameterError::Name(_)) => AnimStatus::UnknownName,
            GraphError::Blocked { .. } => AnimStatus::Blocked,
            _ => AnimStatus::BadArgument,
        };
        status.because(error)
    }
}

impl From<NameError> for Failure {
    fn from(error: NameError) -> Self {
        AnimStatus::UnknownName.because(error)
    }
}

/// The item at `index`, of those that are each called a `kind`.
pub(crate) fn nth<I: ExactSizeIterator>(mut items: I, index: usize, kind: &str) -> Result<I::Item> {
    let count = items.len();
    let missing = || AnimStatus::BadArgument.because(format_args!("there is no {kind} {index}, only {count}"));
    items.nth(index).ok_or_else(missing)
}

thread_local! {
    static HAS_FAILED: Cell<bool> = const { Cell::new(false) };
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// Runs the body of an exported function.
#[inline]
pub(crate) fn call(body: impl FnOnce() -> Result) -> AnimStatus {
    // What a panic can leave half changed is behind a mutex, which it poisons.
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|payload| Err(panicked(&*payload)));
    HAS_FAILED.set(outcome.is_err());
    outcome.map_or_else(report, |()| AnimStatus::Ok)
}

#[cold]
fn panicked(payload: &(dyn Any + Send)) -> Failure {
    let text = payload.downcast_ref::<&str>().copied().or_else(|| payload.downcast_ref::<String>().map(String::as_str));
    AnimStatus::Panic.because(format_args!("a fault in anim: {}", text.unwrap_or("no details")))
}

#[cold]
fn report(Failure(status, text): Failure) -> AnimStatus {
    // The destructor of a C++ global runs after its thread's storage has gone.
    _ = MESSAGE.try_with(|message| message.replace(c_string(&text)));
    status
}

/// Why this thread's last call failed, as one line, or "" if it did not. It is valid until the thread's next call.
#[unsafe(no_mangle)]
pub extern "C" fn anim_message() -> *const c_char {
    if !HAS_FAILED.get() {
        return c"".as_ptr();
    }
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"the thread is ending".as_ptr())
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn anim_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;
    use crate::handles::lock;

    #[test]
    fn a_panic_becomes_a_status_and_retires_what_it_was_changing() {
        let crowd = Mutex::new(0);
        let status = call(|| lock(&crowd).map(|count| panic!("{count} is too few")));
        assert_eq!(status, AnimStatus::Panic);
        MESSAGE.with_borrow(|message| assert_eq!(&**message, c"a fault in anim: 0 is too few"));
        assert_eq!(call(|| lock(&crowd).map(drop)), AnimStatus::Panic);
        assert_eq!(call(|| Ok(())), AnimStatus::Ok);
    }
}
