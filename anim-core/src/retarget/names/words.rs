use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Side {
    Left,
    Right,
}

impl Side {
    pub(crate) const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The side that a lower-case word names.
    pub(super) fn named(word: &str) -> Option<Self> {
        match word {
            "l" | "left" => Some(Self::Left),
            "r" | "right" => Some(Self::Right),
            _ => None,
        }
    }
}

/// The words and numbers of a name after its namespace, in lower case: `rig:LeftArm_01` has `left`, `arm` and `01`.
pub(super) fn words(name: &str) -> Vec<String> {
    spans(name).into_iter().map(|span| name[span].to_lowercase()).collect()
}

pub(super) fn is_number(word: &str) -> bool {
    word.starts_with(char::is_numeric)
}

/// A name without its namespace, case or punctuation.
pub(crate) fn plain(name: &str) -> String {
    words(name).concat()
}

/// The name of the same thing on the other side, spelt the same way.
pub(crate) fn swap_sides(name: &str) -> String {
    const OPPOSITES: [[&str; 2]; 5] = [["l", "r"], ["L", "R"], ["left", "right"], ["Left", "Right"], ["LEFT", "RIGHT"]];
    let (mut swapped, mut copied) = (String::new(), 0);
    for span in spans(name) {
        let word = &name[span.clone()];
        if let Some(&[left, right]) = OPPOSITES.iter().find(|pair| pair.contains(&word)) {
            swapped.extend([&name[copied..span.start], if word == left { right } else { left }]);
            copied = span.end;
        }
    }
    swapped + &name[copied..]
}

fn spans(name: &str) -> Vec<Range<usize>> {
    let start = name.rfind([':', '|']).map_or(0, |separator| separator + 1);
    let mut letters = name.char_indices().skip_while(|&(at, _)| at < start).peekable();
    let mut spans: Vec<Range<usize>> = Vec::new();
    let mut previous = ' ';
    while let Some((at, letter)) = letters.next() {
        let precedes_lower = letters.peek().is_some_and(|(_, next)| next.is_lowercase());
        let is_capital = letter.is_uppercase() && (previous.is_lowercase() || precedes_lower);
        let is_joined = previous.is_alphanumeric() && previous.is_numeric() == letter.is_numeric() && !is_capital;
        match spans.last_mut() {
            _ if !letter.is_alphanumeric() => {}
            // `Lefthand` is two words.
            Some(word) if is_joined && !is_whole_side(&name[word.clone()]) => word.end += letter.len_utf8(),
            _ => spans.push(at..at + letter.len_utf8()),
        }
        previous = letter;
    }
    spans
}

fn is_whole_side(word: &str) -> bool {
    word.eq_ignore_ascii_case("left") || word.eq_ignore_ascii_case("right")
}
