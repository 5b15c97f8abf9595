//! Finds keys and tokens in text, so that no draft, prompt, footer or error shows one.

mod assigned;
mod files;
mod issued;
mod names;
mod settings;
mod shape;

use std::borrow::Cow;
use std::ops::Range;

use assigned::Caution;
pub use files::{is_data_file, is_secret_file, is_secret_to_commit};
pub use names::may_name_secret;
pub use settings::{json_holds_secret, mask_setting};

pub const MASK: &str = "[masked]";
/// A shorter run of base64 is too often a name.
const SHORTEST_RANDOM_RUN: usize = 32;

pub fn holds_secret(text: &str) -> bool {
    !find(text).is_empty()
}

/// The secrets in a text, in order and apart.
pub fn find(text: &str) -> Vec<Range<usize>> {
    search(text, Caution::Usual)
}

pub fn mask(text: &str) -> Cow<'_, str> {
    replace(text, find(text))
}

/// As `mask`, for a line of a file that is to leave the machine, where a false alarm costs little. Plain words go
/// too if their name is a secret's, and so does any long run of random base64.
pub fn mask_line(line: &str) -> String {
    let mut masked = String::with_capacity(line.len());
    for piece in replace(line, search(line, Caution::High)).split_inclusive(is_gap) {
        let run = piece.trim_end_matches(is_gap);
        if is_random_run(run) {
            masked += MASK;
            masked += &piece[run.len()..];
        } else {
            masked += piece;
        }
    }
    masked
}

fn holds_random_run(text: &str) -> bool {
    text.split(is_gap).any(is_random_run)
}

/// Whether a character ends a run of base64.
fn is_gap(c: char) -> bool {
    !c.is_ascii_alphanumeric() && !"+/=".contains(c)
}

fn is_random_run(run: &str) -> bool {
    run.len() >= SHORTEST_RANDOM_RUN && shape::has_digit(run) && shape::has_random_case(run)
}

/// Whether a line starts a private key that goes on below it.
pub fn opens_private_key(line: &str) -> bool {
    line.contains("-----BEGIN ") && line.contains("PRIVATE KEY") && !line.contains("-----END")
}

/// Goes from word to word, and asks each kind of secret whether it starts there.
fn search(text: &str, caution: Caution) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut at = 0;
    while let Some(offset) = text.as_bytes()[at..]
        .iter()
        .position(u8::is_ascii_alphanumeric)
    {
        let start = at + offset;
        let word = start..start + shape::run_length(&text[start..], shape::is_word_byte);
        let secret = issued::token_in(text, word.clone())
            .or_else(|| issued::private_key(text, start))
            .or_else(|| issued::webhook(text, start))
            .or_else(|| assigned::url_password(text, word.end))
            .or_else(|| assigned::login_password(text, word.clone()))
            .or_else(|| assigned::after_scheme(text, word.clone()))
            .or_else(|| assigned::named_value(text, word.clone(), caution));
        at = secret
            .as_ref()
            .map_or(word.end, |span| span.end.max(word.end));
        spans.extend(secret);
    }
    spans
}

fn replace(text: &str, spans: Vec<Range<usize>>) -> Cow<'_, str> {
    if spans.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    for span in spans {
        masked.push_str(&text[copied..span.start]);
        masked.push_str(MASK);
        copied = span.end;
    }
    Cow::Owned(masked + &text[copied..])
}

#[cfg(test)]
mod tests;
