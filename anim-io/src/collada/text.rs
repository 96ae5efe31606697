//! From bytes to XML.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use roxmltree::Document;

use crate::error::{Result, invalid, unsupported};

/// Comments can come before the root element.
const HEAD: usize = 16 * 1024;

pub(crate) fn recognizes(bytes: &[u8]) -> bool {
    let head = decode(&bytes[..bytes.len().min(HEAD)]);
    head.trim_start().starts_with('<') && head.contains("COLLADA")
}

/// By its byte-order mark, else its declaration, else as UTF-8.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let declared = || {
        let declaration = bytes.trim_ascii_start().strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
        let mut pieces = declaration.split(|&byte| matches!(byte, b'"' | b'\''));
        pieces.find(|piece| piece.trim_ascii_start().starts_with(b"encoding"))?;
        Encoding::for_label(pieces.next()?)
    };
    // A declaration that could be read as ASCII is not UTF-16, whatever it says.
    declared().map_or(UTF_8, Encoding::output_encoding).decode(bytes).0
}

pub(super) fn parse(text: &str) -> Result<Document<'_>> {
    let document = Document::parse(trimmed(text)).map_err(|error| match error {
        roxmltree::Error::DtdDetected => unsupported("the file has a DOCTYPE, which COLLADA does not use; remove it"),
        roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream => {
            invalid(format!("the file is cut short at line {}", text.lines().count()))
        }
        error => invalid(format!("the XML is malformed: {error}")),
    })?;
    match document.root_element().tag_name().name() {
        "COLLADA" => Ok(document),
        other => Err(unsupported(format!("the file is XML, but its root is <{other}> and not <COLLADA>"))),
    }
}

/// Editors leave blank lines before a declaration, and old tools a NUL or Ctrl-Z at the end. XML allows neither.
fn trimmed(text: &str) -> &str {
    let text = text.trim_end_matches(|character| character <= ' ');
    Some(text.trim_start()).filter(|rest| rest.starts_with("<?xml")).unwrap_or(text)
}
