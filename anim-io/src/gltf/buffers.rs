//! The bytes behind buffer views. A buffer is loaded when it is first needed.

use std::cell::OnceCell;
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use percent_encoding::percent_decode_str;

use super::schema::{Buffer, BufferView, Document, Index, Whole};
use crate::error::{Locate, Result, invalid, unsupported};
use crate::files::LinkedFiles;

pub(super) struct Buffers<'a> {
    document: &'a Document,
    binary_chunk: Option<&'a [u8]>,
    pub(super) files: &'a LinkedFiles<'a>,
    loaded: Vec<OnceCell<Rc<Vec<u8>>>>,
    /// For each view that is compressed.
    #[cfg(feature = "meshopt")]
    decoded: Vec<OnceCell<Vec<u8>>>,
}

pub(super) struct View<'a> {
    pub(super) bytes: &'a [u8],
    /// From the start of one element to the start of the next, unless they are packed tightly.
    pub(super) stride: Option<usize>,
}

impl<'a> Buffers<'a> {
    pub(super) fn new(document: &'a Document, binary_chunk: Option<&'a [u8]>, files: &'a LinkedFiles<'a>) -> Self {
        Self {
            document,
            binary_chunk,
            files,
            loaded: vec![OnceCell::new(); document.buffers.len()],
            #[cfg(feature = "meshopt")]
            decoded: vec![OnceCell::new(); document.buffer_views.len()],
        }
    }

    pub(super) fn view(&self, index: Index<BufferView>) -> Result<View<'_>> {
        let view = index.find(&self.document.buffer_views)?;
        let stride = Some(view.byte_stride.get()).filter(|&stride| stride > 0);
        #[cfg(feature = "meshopt")]
        if let Some(stream) = &view.extensions.meshopt {
            let cell = &self.decoded[index.get()];
            if let Some(bytes) = cell.get() {
                return Ok(View { bytes, stride });
            }
            let compressed = self.span(index, stream.buffer, stream.byte_offset, stream.byte_length)?;
            let bytes = super::meshopt::decode(stream, compressed, self.files.budget).at(index)?;
            return Ok(View { bytes: cell.get_or_init(|| bytes), stride });
        }
        Ok(View { bytes: self.span(index, view.buffer, view.byte_offset, view.byte_length)?, stride })
    }

    /// The part of a buffer that `view` asks for.
    fn span(&self, view: Index<BufferView>, index: Index<Buffer>, offset: Whole, length: Whole) -> Result<&[u8]> {
        let (buffer, offset, length) = (self.buffer(index).via(view)?, offset.get(), length.get());
        let bytes = buffer.get(offset..).and_then(|rest| rest.get(..length));
        let misfit =
            || invalid(format!("{length} bytes from byte {offset} do not fit the {} of {index}", buffer.len()));
        bytes.ok_or_else(misfit).at(view)
    }

    fn buffer(&self, index: Index<Buffer>) -> Result<&[u8]> {
        let buffer = index.find(&self.document.buffers)?;
        let cell = &self.loaded[index.get()];
        let bytes = match (&buffer.uri, cell.get(), self.binary_chunk) {
            (_, Some(loaded), _) => loaded,
            (Some(uri), None, _) => {
                let bytes = self.load(uri).at("uri").at(index)?;
                cell.get_or_init(|| bytes).as_slice()
            }
            (None, None, Some(chunk)) if index.get() == 0 => chunk,
            (None, None, _) => return Err(invalid("the buffer has no `uri`, and no GLB chunk holds it")).at(index),
        };
        let length = buffer.byte_length.get();
        let truncated = || invalid(format!("the buffer is truncated: it has {} of {length} bytes", bytes.len()));
        bytes.get(..length).ok_or_else(truncated).at(index)
    }

    /// The bytes that the URI of a buffer or an image gives.
    pub(super) fn load(&self, uri: &str) -> Result<Rc<Vec<u8>>> {
        match scheme(uri) {
            Some(scheme) if scheme.eq_ignore_ascii_case("data") => decode_data(uri).map(Rc::new),
            Some(_) => Err(unsupported(format!("`{uri}` is a URL; only paths and `data:` URIs are read"))),
            None => self.files.read(&link(uri)?),
        }
    }
}

/// The files that the buffers of `document` are in.
pub(super) fn links(document: &Document) -> impl Iterator<Item = String> {
    let uris = document.buffers.iter().filter_map(|buffer| buffer.uri.as_deref());
    uris.filter(|uri| scheme(uri).is_none()).filter_map(|uri| link(uri).ok())
}

fn link(uri: &str) -> Result<String> {
    let path = percent_decode_str(uri).decode_utf8();
    path.map(Into::into).map_err(|_| invalid(format!("the escapes in `{uri}` are not UTF-8")))
}

/// What comes before a colon in the first segment. A single letter is a Windows drive, and so part of a path.
fn scheme(uri: &str) -> Option<&str> {
    let end = uri.find([':', '/', '\\'])?;
    (end > 1 && uri[end..].starts_with(':')).then(|| &uri[..end])
}

fn decode_data(uri: &str) -> Result<Vec<u8>> {
    let encoded = uri.split_once(',').filter(|(header, _)| header.to_ascii_lowercase().ends_with(";base64"));
    let (_, text) = encoded.ok_or_else(|| invalid("a `data:` URI must have `;base64,` before its data"))?;
    STANDARD_PAD_INDIFFERENT.decode(text).map_err(|error| invalid(format!("the data is not base64: {error}")))
}
