//! The text of `animation.cfg`: a few words, then a row of four numbers for each clip.

use anim_core::{IntoTicks, Skeleton, Ticks};

use super::player::Role;
use crate::error::{Locate, Result, check_limit};
use crate::scanner::{Scanner, is_line_break};

pub(super) const FILE_NAME: &str = "animation.cfg";
const ROW_LIMIT: u64 = 1024;
/// Over all the rows. A few digits can ask for any number.
const FRAME_LIMIT: u64 = Skeleton::LIMIT as u64;
/// The words that only the game has a use for, and how many values follow each.
const GAME_WORDS: [(&str, usize); 5] =
    [("sex", 1), ("footsteps", 1), ("headoffset", 3), ("fixedlegs", 0), ("fixedtorso", 0)];

pub(super) struct Config {
    /// Unless it says `nonsegmented`, its rows may be those of a player in three parts.
    pub(super) is_segmented: bool,
    pub(super) rows: Vec<Row>,
    /// The words before the rows that were passed over, each once.
    pub(super) unused_words: Vec<String>,
}

/// A run of frames.
pub(super) struct Row {
    pub(super) name: String,
    pub(super) moves: Vec<Role>,
    pub(super) first: i64,
    /// At least 1.
    pub(super) count: usize,
    pub(super) is_reversed: bool,
    /// How many frames at its end repeat, up to `count`.
    pub(super) looping: usize,
    pub(super) period: Ticks,
}

impl Config {
    pub(super) fn parse(original: &str) -> Result<Self> {
        let blanked = without_comments(original);
        let mut text = Scanner::new(&blanked);
        let mut config = Self { is_segmented: true, rows: Vec::new(), unused_words: Vec::new() };
        while text.skip_space() && !text.rest().starts_with(|first: char| first.is_ascii_digit() || first == '-') {
            config.read_word(&mut text);
        }
        config.unused_words.sort();
        config.unused_words.dedup();

        let mut frames = 0;
        while text.skip_space() {
            let start = text;
            let mut row = Row::parse(&mut text)?;
            let label = label(&original[original.len() - text.rest().len()..]);
            row.name = if label.is_empty() { format!("row {}", config.rows.len()) } else { label.into() };
            frames += row.count as u64;
            config.rows.push(row);
            check_limit("rows", config.rows.len() as u64, ROW_LIMIT)
                .and(check_limit("frames, over all the rows,", frames, FRAME_LIMIT))
                .or_else(|error| Err(error).at(start.place()))?;
        }
        Ok(config)
    }

    fn read_word(&mut self, text: &mut Scanner<'_>) {
        let word = text.word().to_lowercase();
        if word == "nonsegmented" {
            self.is_segmented = false;
            return;
        }
        let values = GAME_WORDS.iter().find(|(known, _)| *known == word).map_or(usize::MAX, |&(_, values)| values);
        for _ in 0..values {
            if !text.skip_space_in_line() {
                break;
            }
            text.word();
        }
        self.unused_words.push(word);
    }
}

impl Row {
    fn parse(text: &mut Scanner<'_>) -> Result<Self> {
        let first: u32 = text.integer("a first frame")?;
        let signed_count: i32 = text.integer("a number of frames")?;
        let looping: i32 = text.integer("a number of looping frames")?;
        text.skip_space();
        let place = *text;
        // The game takes a rate of 0 as 1, and shows the first frame of a row that has none.
        let period = text.number().and_then(|rate| (if rate == 0.0 { 1.0 } else { rate.recip() }).into_ticks().ok());
        let Some(period) = period.filter(|&period| period > Ticks::ZERO) else {
            return place.expected("a number of frames a second");
        };
        let count = signed_count.unsigned_abs().max(1) as usize;
        let looping = count.min(looping.max(0) as usize);
        Ok(Self {
            name: String::new(),
            moves: vec![Role::Whole],
            first: first.into(),
            count,
            is_reversed: signed_count < 0,
            looping,
            period,
        })
    }

    /// The frame at each of its keys. A loop ends on its own first frame, so that the seam is blended like any step.
    pub(super) fn frames(&self) -> impl Iterator<Item = i64> {
        let steps = (0..self.count).chain(self.loop_start());
        steps.map(|step| self.first + if self.is_reversed { self.count - 1 - step } else { step } as i64)
    }

    /// The key at which each lap after the first begins, if it loops.
    pub(super) fn loop_start(&self) -> Option<usize> {
        (self.looping > 0).then(|| self.count - self.looping)
    }
}

/// With a space for each byte of a comment, so that everything else keeps its place.
fn without_comments(mut text: &str) -> String {
    let mut blanked = String::with_capacity(text.len());
    while let Some(slash) = text.find('/') {
        blanked.push_str(&text[..slash]);
        text = &text[slash..];
        let length = match text.as_bytes().get(1) {
            Some(b'/') => text.bytes().position(is_line_break).unwrap_or(text.len()),
            Some(b'*') => text[2..].find("*/").map_or(text.len(), |end| end + 4),
            _ => {
                blanked.push('/');
                text = &text[1..];
                continue;
            }
        };
        blanked.extend(text[..length].bytes().map(|byte| if is_line_break(byte) { byte.into() } else { ' ' }));
        text = &text[length..];
    }
    blanked + text
}

/// The comment that `rest` starts with, without any remark after a tab or in brackets.
fn label(rest: &str) -> &str {
    let comment = rest.trim_start_matches([' ', '\t']).strip_prefix("//").unwrap_or_default();
    comment.trim_start_matches([' ', '\t']).split(['\r', '\n', '\t', '(']).next().unwrap_or_default().trim()
}
