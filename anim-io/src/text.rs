//! Text from files, and text for warnings.

use std::borrow::Cow;
use std::fmt::Display;

/// UTF-8 or, after a byte-order mark that says so, UTF-16. What is neither becomes U+FFFD.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// `bytes` without the byte-order mark of UTF-8.
pub(crate) fn without_byte_order_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// A list for a warning, unless there is nothing to list.
pub(crate) fn quoted(names: impl IntoIterator<Item = impl Display>) -> Option<String> {
    let names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    (!names.is_empty()).then(|| names.join(", "))
}
