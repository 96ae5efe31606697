//! An MD3 file links to nothing. What belongs with it is found by name, in any letter case, as the game finds it.

use std::rc::Rc;

use crate::error::Result;
use crate::files::LinkedFiles;

/// A file's name and its content.
pub(super) type Found<'a> = (&'a str, Rc<Vec<u8>>);

pub(super) struct Folder<'a> {
    pub(super) files: &'a LinkedFiles<'a>,
    names: Vec<String>,
}

impl<'a> Folder<'a> {
    pub(super) fn list(files: &'a LinkedFiles<'a>) -> Result<Self> {
        Ok(Self { files, names: files.names()? })
    }

    /// The first of `wanted` that is there, as the file system spells it.
    pub(super) fn find(&self, wanted: &[impl AsRef<str>]) -> Option<&str> {
        let find = |wanted: &str| self.names.iter().find(|name| name.eq_ignore_ascii_case(wanted));
        wanted.iter().find_map(|wanted| find(wanted.as_ref())).map(String::as_str)
    }

    /// The first of `wanted` that is there.
    pub(super) fn read(&self, wanted: &[impl AsRef<str>]) -> Result<Option<Found<'_>>> {
        self.find(wanted).map(|name| Ok((name, self.files.read(name)?))).transpose()
    }
}
