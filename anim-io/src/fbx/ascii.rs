//! What ufbx lets pass in a text file, though it then loads only a part of the scene.

use std::borrow::Cow;

use crate::error::{Locate, Result, invalid};
use crate::text::without_byte_order_mark;

/// Comments can come before the first section.
const HEAD: usize = 16 * 1024;

pub(super) fn recognizes(bytes: &[u8]) -> bool {
    let is_header = |line: &[u8]| {
        let line = line.trim_ascii_start();
        let comment = line.strip_prefix(b";").map(<[u8]>::trim_ascii_start);
        line.starts_with(b"FBXHeaderExtension:") || comment.is_some_and(|comment| comment.starts_with(b"FBX "))
    };
    without_byte_order_mark(&bytes[..bytes.len().min(HEAD)]).split(|byte| b"\r\n".contains(byte)).any(is_header)
}

/// The text as ufbx needs it, unless it is cut short.
pub(super) fn prepared(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    let mut text = Cow::Borrowed(without_byte_order_mark(bytes));
    // Only a line feed ends a comment.
    if !text.contains(&b'\n') {
        text.to_mut().iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
    }
    if !is_whole(&text) {
        return Err(invalid("the FBX file is cut short")).at(place(&text));
    }
    Ok(text)
}

/// Where `text` ends.
pub(super) fn place(text: &[u8]) -> String {
    format!("near line {}", text.split(|&byte| byte == b'\n').count())
}

/// Whether it closes every brace, and gets as far as the section that joins its objects.
fn is_whole(mut text: &[u8]) -> bool {
    let (mut depth, mut has_connections) = (0_usize, false);
    while let Some(position) = text.iter().position(|byte| matches!(byte, b'{' | b'}' | b'"' | b';')) {
        let (before, mark, after) = (&text[..position], text[position], &text[position + 1..]);
        let past = |end: u8| after.iter().position(|&byte| byte == end).map_or(&[][..], |end| &after[end + 1..]);
        has_connections |= depth == 0 && before.trim_ascii_end().ends_with(b"Connections:");
        (depth, text) = match mark {
            b'{' => (depth + 1, after),
            b'}' => (depth.saturating_sub(1), after),
            b'"' => (depth, past(b'"')),
            _ => (depth, past(b'\n')),
        };
    }
    depth == 0 && has_connections
}
