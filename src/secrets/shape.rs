//! What a run of characters looks like.

use std::ops::Range;

/// A candidate is judged by this much of its start, which keeps the search linear.
const JUDGED_BYTES: usize = 256;
/// No English word is as long as this.
pub const LONGER_THAN_A_WORD: usize = 16;
/// A shorter part with a digit may be a version or a name, such as `utf8`.
const SHORTEST_RANDOM_PART: usize = 6;
/// Names in camel case have a capital less often than once in this many characters.
const CHARACTERS_PER_RANDOM_CAPITAL: usize = 8;
/// This many small letters in a row look like a word.
const SHORTEST_WORD: usize = 4;
/// Random text has under one part in this many in such words.
const CHARACTERS_PER_WORD_LETTER: usize = 3;

/// How many bytes at the start of a text are accepted.
pub fn run_length(text: &str, accepts: impl Fn(u8) -> bool) -> usize {
    text.bytes().take_while(|byte| accepts(*byte)).count()
}

/// The run at `start`, if its beginning is a secret's.
pub fn secret_run(
    text: &str,
    start: usize,
    accepts: impl Fn(u8) -> bool,
    is_secret: impl Fn(&str) -> bool,
) -> Option<Range<usize>> {
    let rest = &text[start..];
    let beginning = &rest[..rest.floor_char_boundary(JUDGED_BYTES)];
    is_secret(&beginning[..run_length(beginning, &accepts)])
        .then(|| start..start + run_length(rest, &accepts))
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_-".contains(&byte)
}

pub fn is_token_byte(byte: u8) -> bool {
    is_word_byte(byte) || b".+/=".contains(&byte)
}

pub fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

/// Words joined by dashes (`sk-learn-style-estimators`) are prose; a token has a long part, or one with digits.
pub fn looks_random(token: &str) -> bool {
    token.split(['-', '_', '.', '/']).any(|part| {
        let is_mixed = has_digit(part) || has_random_case(part);
        part.len() >= LONGER_THAN_A_WORD || (part.len() >= SHORTEST_RANDOM_PART && is_mixed)
    })
}

/// Whether capitals and small letters alternate more often than in any name.
pub fn has_random_case(text: &str) -> bool {
    let starts_capitals =
        |pair: &&[u8]| !pair[0].is_ascii_uppercase() && pair[1].is_ascii_uppercase();
    let capitals = text.as_bytes().windows(2).filter(starts_capitals).count();
    let small_runs = text.split(|c: char| !c.is_ascii_lowercase()).map(str::len);
    let letters_in_words: usize = small_runs.filter(|length| *length >= SHORTEST_WORD).sum();
    capitals * CHARACTERS_PER_RANDOM_CAPITAL >= text.len()
        && letters_in_words * CHARACTERS_PER_WORD_LETTER < text.len()
        && text.contains(|c: char| c.is_ascii_lowercase())
}
