//! What commands print.

use std::fmt;
use std::io::{self, BufWriter, ErrorKind, Write};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

/// The choice between text and JSON.
#[derive(clap::Args)]
pub(crate) struct Format {
    /// Print one JSON object instead of text
    #[arg(long)]
    json: bool,
}

impl Format {
    pub(crate) fn is_json(&self) -> bool {
        self.json
    }

    pub(crate) fn print(&self, report: &(impl Serialize + fmt::Display)) -> Result<()> {
        let mut out = BufWriter::new(io::stdout().lock());
        let written = if self.json {
            serde_json::to_writer(&mut out, report).map_err(io::Error::from).and_then(|()| writeln!(out))
        } else {
            write!(out, "{report}")
        };
        match written.and_then(|()| out.flush()) {
            // The reader has all that it wants, as `head` does.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            result => result.context("cannot write to standard output"),
        }
    }
}

/// Text from a file, with its control characters spelt out so that a terminal shows them and does not obey them.
pub(crate) fn plain(text: &str) -> String {
    let spell = |character: char| {
        if character.is_control() { character.escape_debug().collect() } else { character.to_string() }
    };
    text.chars().map(spell).collect()
}

/// Tells the user something on standard error.
pub(crate) fn note(label: &str, message: &str) {
    // With standard error closed, there is nobody to tell.
    let _ = writeln!(io::stderr(), "{label}: {}", plain(message));
}

/// A bar that counts `frames`. It shows only on a terminal, and goes when it is dropped.
pub(crate) fn progress_bar(activity: &'static str, frames: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} frames, {eta} left");
    let bar = ProgressBar::new(frames as u64).with_style(style.expect("the template is valid"));
    bar.with_message(activity).with_finish(ProgressFinish::AndClear)
}
