use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use crate::text::quoted;

/// A file can leave out thousands of things, with names of any length.
const LISTED_NAMES: usize = 50;
const NAME_LENGTH: usize = 200;

/// What a reader left out or mended: a line for each kind of thing, with the names of those things.
#[derive(Default)]
pub(crate) struct Omissions(RefCell<BTreeMap<String, BTreeSet<String>>>);

impl Omissions {
    /// `kind` is a plural noun.
    pub(crate) fn leave_out(&self, kind: &str, name: &str) {
        self.note(format!("left out {kind}"), name);
    }

    pub(crate) fn note(&self, remark: impl Into<String>, name: &str) {
        self.0.borrow_mut().entry(remark.into()).or_default().insert(name.chars().take(NAME_LENGTH).collect());
    }

    pub(crate) fn into_warnings(self) -> Vec<String> {
        let line = |(remark, names): (String, BTreeSet<String>)| {
            let listed = quoted(names.iter().take(LISTED_NAMES)).unwrap_or_default();
            match names.len().saturating_sub(LISTED_NAMES) {
                0 => format!("{remark}: {listed}"),
                more => format!("{remark}: {listed} and {more} more"),
            }
        };
        self.0.into_inner().into_iter().map(line).collect()
    }
}
