//! The `.anim` file: a header, and a baked model. `docs/native.md` lays both out.

use anim_core::Model;
use anim_core::internal::{decode_model, encode_model};

use crate::error::{Locate, Result, invalid};
use crate::{Encoded, LoadCause, Loader, SaveCause};

#[cfg(target_endian = "big")]
compile_error!("`.anim` files are copied to and from memory, so the feature `native` needs a little-endian target");

/// The high bit and the line ending show whether something has treated the file as text.
const MAGIC: [u8; 8] = *b"\x89ANIM\r\n\x1a";
/// Goes up whenever the body gains anything. The header never changes, so every release can tell damaged from newer.
const VERSION: u32 = 1;
/// The magic number, a checksum of all that follows the checksum, the version, and the length of the whole file.
const HEADER: usize = 24;
const CHECKED_FROM: usize = 12;

/// A file whose magic number is slightly damaged, or cut short, is still told that it is damaged.
pub(crate) fn recognizes(bytes: &[u8]) -> bool {
    let agreeing = bytes.iter().zip(MAGIC).filter(|&(&byte, magic)| byte == magic).count();
    bytes.starts_with(&MAGIC[..5]) || agreeing >= (MAGIC.len() - 1).min(bytes.len().max(1))
}

pub(crate) fn read(bytes: &[u8]) -> Result<Model> {
    let damaged = |fault: String| Err(LoadCause::Damaged(fault).into());
    let Some((header, body)) = bytes.split_first_chunk::<HEADER>() else {
        return damaged(format!("it has only {} bytes", bytes.len()));
    };
    let [_, _, checksum, version, low, high] =
        std::array::from_fn(|word| u32::from_le_bytes(header.as_chunks().0[word]));
    let length = u64::from(high) << 32 | u64::from(low);
    if header[..MAGIC.len()] != MAGIC {
        return damaged("its magic number has been changed, as copying it as text can do".into());
    }
    if length != bytes.len() as u64 {
        return damaged(format!("it has {} bytes, but its header says {length}", bytes.len()));
    }
    if crc32fast::hash(&bytes[CHECKED_FROM..]) != checksum {
        let claim =
            if version > VERSION { format!(", and it claims the newer version {version}") } else { String::new() };
        return damaged(format!("its checksum does not match its content{claim}"));
    }
    match version {
        0 => Err(invalid("there is no version 0 of the format")),
        1..=VERSION => decode_model(body).or_else(|error| match error.place.as_str() {
            "" => Err(invalid(error.cause)),
            place => Err(invalid(&error.cause)).at(place),
        }),
        _ => Err(LoadCause::Newer { version, known: VERSION }.into()),
    }
}

pub(crate) fn write(model: &Model) -> Result<Encoded, SaveCause> {
    let mut bytes = vec![0; HEADER];
    encode_model(model, &mut bytes);
    let length = bytes.len() as u64;
    if length > Loader::FILE_LIMIT {
        return Err(SaveCause::Unsupported(format!("its {length} bytes are past the limit of {}", Loader::FILE_LIMIT)));
    }
    // Past a limit of the reader's, it is better to say so now than when the original is gone.
    decode_model(&bytes[HEADER..]).map_err(|error| SaveCause::Unsupported(error.to_string()))?;
    bytes[CHECKED_FROM..HEADER].copy_from_slice(&[&VERSION.to_le_bytes()[..], &length.to_le_bytes()].concat());
    let checksum = crc32fast::hash(&bytes[CHECKED_FROM..]);
    bytes[..CHECKED_FROM].copy_from_slice(&[&MAGIC[..], &checksum.to_le_bytes()].concat());
    Ok(Encoded { bytes, warnings: Vec::new() })
}
