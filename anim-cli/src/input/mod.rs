//! Reading the files that a command line names.

mod clips;
mod reading;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anim_graph::{GraphFile, Model};
use anyhow::{Context, Result};
pub(crate) use clips::{chosen_clips, clip};
pub(crate) use reading::Reading;

/// Reads a graph file. As a new version of an `earlier` one, it keeps that one's handles.
pub(crate) fn graph_file(path: &Path, model: &Model, earlier: Option<GraphFile>) -> Result<GraphFile> {
    let build = |text: String| match earlier {
        Some(mut file) => Ok(file.reload(&text, model).map(|()| file)?),
        None => Ok(GraphFile::new(&text, model)?),
    };
    graph_text(path).and_then(build).with_context(|| path.display().to_string())
}

fn graph_text(path: &Path) -> Result<String> {
    // UTF-16 takes twice the bytes. Whatever is cut off here is still over the limit once it is decoded.
    let mut bytes = Vec::new();
    File::open(path)?.take(2 * GraphFile::SIZE_LIMIT as u64 + 4).read_to_end(&mut bytes)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// Whether the extension of `path` is one of these, in any case.
pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}
