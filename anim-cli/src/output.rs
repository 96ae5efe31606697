//! What commands print.

use std::fmt;
use std::io::{self, BufWriter, ErrorKind, Write};

use anim_graph::EventKind;
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

/// The choice between text and JSON.
#[derive(clap::Args)]
pub(crate) struct Printing {
    /// Print one JSON object instead of text
    #[arg(long)]
    json: bool,
}

impl Printing {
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

/// What a kind of event is called in JSON, and the name of the clip, state or marker that it is about.
pub(crate) fn event_words(kind: &EventKind) -> (&'static str, Option<&str>) {
    match kind {
        EventKind::Looped => ("looped", None),
        EventKind::LoopsSkipped(_) => ("loops_skipped", None),
        EventKind::Finished => ("finished", None),
        EventKind::TransitionFinished => ("transition_finished", None),
        EventKind::ClipChanged(clip) => ("clip_changed", Some(clip.name())),
        EventKind::Completed(_) => ("completed", None),
        EventKind::Interrupted(_) => ("interrupted", None),
        EventKind::StateEntered(state) => ("state_entered", Some(&**state)),
        EventKind::StateExited(state) => ("state_exited", Some(&**state)),
        EventKind::Marker(marker) => ("marker", Some(&*marker.name)),
        EventKind::RangeBegan(marker) => ("range_began", Some(&*marker.name)),
        EventKind::RangeEnded(marker) => ("range_ended", Some(&*marker.name)),
        _ => ("other", None),
    }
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

pub(crate) fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| note("warning", warning));
}
