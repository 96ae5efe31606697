//! A file's text, read one value at a time so that each error knows its place.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::marker::PhantomData;

use anim_core::find_name;
use ron::error::{Error, Position, SpannedError};
use ron::extensions::Extensions;
use ron::value::RawValue;
use serde::de::{DeserializeOwned, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{GraphFile, GraphFileError};

pub(super) type Result<T> = std::result::Result<T, GraphFileError>;

/// Where in the [`Source`] a value of type `T` is written.
pub(super) struct Written<T> {
    address: usize,
    len: usize,
    kind: PhantomData<T>,
}

pub(super) type Name = Written<String>;

impl<T> Written<T> {
    fn of(text: &str) -> Self {
        Self { address: text.as_ptr().addr(), len: text.len(), kind: PhantomData }
    }

    /// The same text as another type, for a value that can be written in several ways.
    pub(super) fn cast<U>(self) -> Written<U> {
        Written { address: self.address, len: self.len, kind: PhantomData }
    }
}

impl<T> Clone for Written<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Written<T> {}

impl<'de, T> Deserialize<'de> for Written<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let raw = <&RawValue>::deserialize(deserializer)?.get_ron();
        // A raw value starts with the comments before it, which a new deserializer passes over.
        Ok(Self::of(ron::Deserializer::from_str(raw).map_or(raw, |value| value.remainder())))
    }
}

/// A map from names, in the order written.
pub(super) struct Table<T>(pub(super) Vec<(Name, Written<T>)>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T> Deserialize<'de> for Table<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de, T> Visitor<'de> for Table<T> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a map from names")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> std::result::Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Source<'a>(&'a str);

impl<'a> Source<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self(text.trim_start_matches('\u{feff}'))
    }

    pub(super) fn whole<T>(self) -> Written<T> {
        Written::of(self.0)
    }

    fn offset<T>(self, value: Written<T>) -> usize {
        value.address - self.0.as_ptr().addr()
    }

    pub(super) fn text<T>(self, value: Written<T>) -> &'a str {
        &self.0[self.offset(value)..][..value.len]
    }

    /// The value as a name, if it is written as a string.
    pub(super) fn as_name<T>(self, value: Written<T>) -> Option<Name> {
        ["\"", "r\"", "r#\"", "r##"].iter().any(|quote| self.text(value).starts_with(quote)).then(|| value.cast())
    }

    pub(super) fn read<T: DeserializeOwned>(self, value: Written<T>) -> Result<T> {
        let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        options.from_str(self.text(value)).map_err(|SpannedError { code, span }| {
            let (message, is_about_last_word) = explain(&code);
            let Position { line, col } = if is_about_last_word { span.start } else { span.end };
            let start = self.error(value, message);
            let column = if line == 1 { start.column + col - 1 } else { col };
            GraphFileError { line: start.line + line - 1, column, ..start }
        })
    }

    /// What `find` makes of a name.
    pub(super) fn look_up<T, E: Display>(
        self,
        name: Name,
        find: impl FnOnce(&str) -> std::result::Result<T, E>,
    ) -> Result<T> {
        self.check(name, find(&self.read(name)?))
    }

    /// The entries of a table of `kind`s, whose names all differ.
    pub(super) fn entries<T>(self, kind: &str, table: &Table<T>) -> Result<Vec<(String, Written<T>)>> {
        let mut seen = BTreeSet::new();
        let entry = |&(key, value): &(Name, Written<T>)| match self.read(key)? {
            _ if seen.len() == GraphFile::COUNT_LIMIT => Err(self.too_many(key, kind)),
            name if name.chars().count() > GraphFile::NAME_LIMIT => {
                Err(self.error(key, format!("a name can have at most {} characters", GraphFile::NAME_LIMIT)))
            }
            name if !seen.insert(name.clone()) => Err(self.error(key, format!("two {kind}s are named `{name}`"))),
            name => Ok((name, value)),
        };
        table.0.iter().map(entry).collect()
    }

    pub(super) fn too_many<T>(self, place: Written<T>, kind: &str) -> GraphFileError {
        self.error(place, format!("there can be at most {} {kind}s", GraphFile::COUNT_LIMIT))
    }

    pub(super) fn check<T, U>(self, place: Written<U>, result: std::result::Result<T, impl Display>) -> Result<T> {
        result.map_err(|error| self.error(place, error))
    }

    pub(super) fn error<T>(self, place: Written<T>, message: impl Display) -> GraphFileError {
        let before = &self.0[..self.offset(place)];
        let column = 1 + before.chars().rev().take_while(|&character| character != '\n').count();
        GraphFileError { line: 1 + before.matches('\n').count(), column, message: message.to_string() }
    }
}

/// An error in our words, and whether it is about what was just read and not about what comes next.
fn explain(error: &Error) -> (String, bool) {
    let unknown = |kind, found: &str, expected: &[&str]| {
        find_name(kind, found, expected.iter().copied()).map_or_else(|it| it.to_string(), |_| error.to_string())
    };
    match error {
        Error::NoSuchStructField { expected, found, .. } => (unknown("field", found, expected), true),
        Error::NoSuchEnumVariant { expected, found, .. } => (unknown("choice", found, expected), true),
        Error::DuplicateStructField { field, .. } => (format!("the field `{field}` is given twice"), true),
        Error::MissingStructField { field, .. } => (format!("the field `{field}` is missing"), false),
        Error::ExceededRecursionLimit => {
            ("this is nested too deeply; give the inner nodes names, under `nodes`".into(), false)
        }
        other => {
            let message = other.to_string();
            let mut letters = message.chars();
            (letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect(), false)
        }
    }
}
