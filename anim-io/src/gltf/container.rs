//! Between a file's bytes and its document: the GLB wrapper, the JSON and the version.

use serde::Deserialize;

use super::schema::{Asset, Document};
use crate::error::{Locate, Result, invalid, unsupported};
use crate::text::without_byte_order_mark;

const MAGIC: &[u8] = b"glTF";
const JSON_CHUNK: u32 = u32::from_le_bytes(*b"JSON");
const BINARY_CHUNK: u32 = u32::from_le_bytes(*b"BIN\0");

pub(crate) fn recognizes(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || without_byte_order_mark(bytes).trim_ascii_start().starts_with(b"{")
}

/// The JSON, and the binary chunk of a GLB that has one.
pub(super) fn open(bytes: &[u8]) -> Result<(&str, Option<&[u8]>)> {
    let (json, binary) = if bytes.starts_with(MAGIC) { split_glb(bytes)? } else { (bytes, None) };
    let text = str::from_utf8(without_byte_order_mark(json))
        .map_err(|error| invalid(format!("the JSON is not UTF-8 text: {error}")))?;
    // Some writers pad a GLB's JSON with zeros where spaces belong.
    Ok((text.trim_end_matches('\0'), binary))
}

fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let cut_short = |needed| invalid(format!("the file is truncated: it has {} of {needed} bytes", bytes.len()));
    let ([_, version, length], body) = words(bytes).ok_or_else(|| cut_short(12)).at("GLB header")?;
    if version != 2 {
        return Err(unsupported(format!("this is version {version}, and only version 2 is read"))).at("GLB header");
    }
    let surplus = bytes.len().checked_sub(length as usize).ok_or_else(|| cut_short(length)).at("GLB header")?;

    let mut rest = &body[..body.len().saturating_sub(surplus)];
    let (mut json, mut binary) = (None, None);
    while let Some(([length, kind], after)) = words(rest) {
        let Some((chunk, after)) = after.split_at_checked(length as usize) else {
            return Err(invalid(format!("the chunk is truncated: it has {} of {length} bytes", after.len())))
                .at(format_args!("GLB chunk at byte {}", bytes.len() - surplus - rest.len()));
        };
        match kind {
            JSON_CHUNK => json = json.or(Some(chunk)),
            BINARY_CHUNK => binary = binary.or(Some(chunk)),
            _ => {}
        }
        rest = after;
    }
    Ok((json.ok_or_else(|| invalid("the GLB has no JSON chunk"))?, binary))
}

/// A GLB of `json` and `binary`, whose length is a multiple of four, unless it would be too long.
pub(super) fn wrap(json: String, binary: &[u8]) -> Option<Vec<u8>> {
    let mut json = json.into_bytes();
    json.resize(json.len().next_multiple_of(4), b' ');
    let chunks = [(JSON_CHUNK, &json[..]), (BINARY_CHUNK, binary)].into_iter().filter(|(_, data)| !data.is_empty());
    let length = u32::try_from(12 + chunks.clone().map(|(_, data)| 8 + data.len()).sum::<usize>()).ok()?;
    let mut bytes = Vec::with_capacity(length as usize);
    bytes.extend([MAGIC, &2_u32.to_le_bytes(), &length.to_le_bytes()].concat());
    for (kind, data) in chunks {
        bytes.extend([data.len() as u32, kind].map(u32::to_le_bytes).as_flattened());
        bytes.extend(data);
    }
    Some(bytes)
}

/// The first `N` words of `bytes`, and what follows them.
fn words<const N: usize>(bytes: &[u8]) -> Option<([u32; N], &[u8])> {
    let words: &[[u8; 4]; N] = bytes.as_chunks().0.first_chunk()?;
    Some((words.map(u32::from_le_bytes), &bytes[4 * N..]))
}

pub(super) fn parse(text: &str) -> Result<Document> {
    let document: Document = serde_json::from_str(text).or_else(|error| {
        // glTF has the last of a repeated key win. A tree of values does that, where a struct refuses.
        let tree = error.to_string().starts_with("duplicate field").then(|| serde_json::from_str(text).ok());
        tree.flatten().and_then(|tree| serde_json::from_value(tree).ok()).map_or_else(|| explain(text, error), Ok)
    })?;
    check_version(&document.asset)?;
    Ok(document)
}

/// Fails with the best account of `error`. That takes slower passes over the text, which a sound file is spared.
fn explain(text: &str, error: serde_json::Error) -> Result<Document> {
    #[derive(Deserialize)]
    struct Header {
        asset: Asset,
    }

    // Another version, or a cut in the middle of a number, would otherwise be blamed on one field.
    let error = match serde_json::from_str(text) {
        Ok(Header { asset }) => check_version(&asset).map(|()| error)?,
        Err(cut) if cut.is_eof() => cut,
        Err(_) => error,
    };
    let kind = if error.is_eof() { "truncated" } else { "not valid glTF" };
    let failure = Err(invalid(format!("the JSON is {kind}: {error}")));
    let located = serde_path_to_error::deserialize::<_, Document>(&mut serde_json::Deserializer::from_str(text));
    let path = located.err().map(|located| located.path().to_string()).unwrap_or_default();
    // The root prints as `.`, and a key that could not be read as `?`.
    failure.at(path.trim_end_matches(['.', '?']))
}

fn check_version(Asset { version, min_version }: &Asset) -> Result<()> {
    let refuse = |version| Err(unsupported(format!("the file needs glTF {version}, and only 2.0 is read")));
    match min_version {
        Some(least) if least != "2.0" => refuse(least).at("asset.minVersion"),
        _ if version.split('.').next() != Some("2") => refuse(version).at("asset.version"),
        _ => Ok(()),
    }
}
