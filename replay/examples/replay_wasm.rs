//! The replay as a WebAssembly module, which `node.mjs` runs.

use std::ffi::{CString, c_char};

/// The replay's hashes or its error, as a string in the module's memory.
#[expect(unsafe_code, reason = "nothing else has this name")]
#[unsafe(no_mangle)]
pub extern "C" fn replay() -> *const c_char {
    let text = anim_replay::replay(anim_graph::Kernels::detect()).map_or_else(|it| it.to_string(), |it| it.to_string());
    CString::new(text).unwrap_or_default().into_raw()
}
