//! Words and numbers of a text that know their place.

use std::fmt::Display;
use std::str::FromStr;

use crate::error::{Locate, Result, invalid};

/// A place in a text, which moves forward over words and numbers. A copy is a bookmark.
#[derive(Clone, Copy)]
pub(crate) struct Scanner<'a> {
    text: &'a str,
    offset: usize,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, offset: 0 }
    }

    /// What has not been read yet.
    pub(crate) fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    /// Moves to the next word, and says whether there is one.
    #[inline]
    pub(crate) fn skip_space(&mut self) -> bool {
        self.skip(is_space).is_some()
    }

    /// Moves to the next word on this line, and says whether there is one.
    #[inline]
    pub(crate) fn skip_space_in_line(&mut self) -> bool {
        self.skip(|byte| is_space(byte) && !is_line_break(byte)).is_some_and(|byte| !is_line_break(byte))
    }

    /// Everything up to the first byte that `ends` accepts, which must be ASCII, or to the end of the text.
    pub(crate) fn until(&mut self, ends: impl Fn(u8) -> bool) -> &'a str {
        let start = self.offset;
        self.skip(|byte| !ends(byte));
        &self.text[start..self.offset]
    }

    /// The word that starts here, which is empty at the end. A brace or a colon is a word by itself.
    pub(crate) fn word(&mut self) -> &'a str {
        let start = self.offset;
        if self.until(ends_word).is_empty() && self.offset < self.text.len() {
            self.offset += 1;
        }
        &self.text[start..self.offset]
    }

    /// Reads the next word if it is `keyword`, in any letter case. Otherwise it stops just before that word.
    pub(crate) fn accept(&mut self, keyword: &str) -> bool {
        self.skip_space();
        let mut ahead = *self;
        let is_keyword = ahead.word().eq_ignore_ascii_case(keyword);
        if is_keyword {
            *self = ahead;
        }
        is_keyword
    }

    /// Reads the word that starts here if it is a number that an `f32` can hold.
    #[inline]
    pub(crate) fn number(&mut self) -> Option<f64> {
        let rest = &self.text.as_bytes()[self.offset..];
        let (number, length) = fast_float2::parse_partial::<f64, _>(rest).ok()?;
        let is_whole_word = rest.get(length).is_none_or(|&byte| ends_word(byte));
        (is_whole_word && (number as f32).is_finite()).then(|| {
            self.offset += length;
            number
        })
    }

    /// Reads the next word as a whole number, or fails because it is not the `meaning` that belongs there.
    pub(crate) fn integer<T: FromStr>(&mut self, meaning: impl Display) -> Result<T> {
        self.skip_space();
        let start = *self;
        self.word().parse().or_else(|_| start.expected(meaning))
    }

    /// Fails, because the word that starts here is not `wanted`.
    #[cold]
    pub(crate) fn expected<T>(mut self, wanted: impl Display) -> Result<T> {
        let start = self;
        match self.word() {
            "" => start.fail(format_args!("the file ends where {wanted} should be")),
            word => start.fail(format_args!("expected {wanted}, but found `{word}`")),
        }
    }

    /// Fails here.
    #[cold]
    pub(crate) fn fail<T>(self, cause: impl Display) -> Result<T> {
        Err(invalid(cause)).at(self.place())
    }

    /// The line and the column, counted from 1. This reads all the text before them.
    pub(crate) fn place(&self) -> String {
        let before = &self.text[..self.offset];
        let breaks = before.bytes().filter(|&byte| is_line_break(byte)).count() - before.matches("\r\n").count();
        let column = before.chars().rev().take_while(|character| !matches!(character, '\n' | '\r')).count();
        format!("line {}, column {}", breaks + 1, column + 1)
    }

    /// Returns the byte that it stopped at.
    #[inline]
    fn skip(&mut self, is_skipped: impl Fn(u8) -> bool) -> Option<u8> {
        loop {
            let byte = *self.text.as_bytes().get(self.offset)?;
            if !is_skipped(byte) {
                return Some(byte);
            }
            self.offset += 1;
        }
    }
}

#[inline]
pub(crate) fn is_line_break(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// Control codes count, since old tools end a file with NUL or Ctrl-Z.
#[inline]
fn is_space(byte: u8) -> bool {
    byte <= b' '
}

#[inline]
fn ends_word(byte: u8) -> bool {
    is_space(byte) || matches!(byte, b'{' | b'}' | b':')
}
