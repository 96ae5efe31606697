//! A model can move without its textures, so an image that cannot be read is only a warning.

use std::collections::HashMap;
use std::sync::Arc;

use anim_core::EncodedImage;

use super::Omissions;
use crate::budget::Budget;
use crate::error::Result;
use crate::files::{LinkedFiles, file_name};

/// A model's images by their paths, each read at most once.
pub(crate) struct Images<'a> {
    files: &'a LinkedFiles<'a>,
    budget: &'a Budget,
    omissions: &'a Omissions,
    found: HashMap<String, Option<Arc<EncodedImage>>>,
}

impl<'a> Images<'a> {
    pub(crate) fn new(files: &'a LinkedFiles<'a>, budget: &'a Budget, omissions: &'a Omissions) -> Self {
        Self { files, budget, omissions, found: HashMap::new() }
    }

    /// The image called `path`: `embedded` unless that is empty, and otherwise a file.
    pub(crate) fn get(&mut self, path: &str, embedded: &[u8]) -> Option<Arc<EncodedImage>> {
        if self.files.wants_images && !self.found.contains_key(path) {
            let image = if embedded.is_empty() { self.linked(path) } else { self.copy(path, embedded) };
            let warn = |error: &_| self.omissions.note(format!("{error}; left out the texture"), file_name(path));
            self.found.insert(path.into(), image.inspect_err(warn).ok());
        }
        self.found.get(path)?.clone()
    }

    /// A path is often that of the author's machine, and the image has since been put beside the model.
    fn linked(&self, path: &str) -> Result<Arc<EncodedImage>> {
        let beside = |error| self.files.read(file_name(path)).map_err(|_| error);
        self.copy(path, &self.files.read(path).or_else(beside)?)
    }

    fn copy(&self, path: &str, bytes: &[u8]) -> Result<Arc<EncodedImage>> {
        self.budget.reserve(bytes.len(), 1)?;
        Ok(Arc::new(EncodedImage { name: file_name(path).into(), bytes: bytes.to_vec() }))
    }
}
