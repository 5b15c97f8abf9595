//! Git's grammar of one trailer line, and our two trailers in it.

use std::ops::Range;

pub const TASK_KEY: &str = "TASK-ID";
pub const SNAPSHOT_KEY: &str = "devs-state-snapshot";
pub const MAX_ID_CHARS: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Task,
    Snapshot,
}

/// The key and the value of `Key: value`. A key has letters, digits and `-`, and a URL is no trailer.
pub fn split(line: &str) -> Option<(&str, &str)> {
    let key_length = line
        .bytes()
        .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'-')
        .count();
    let (key, rest) = line.split_at(key_length);
    let value = rest.trim_start_matches([' ', '\t']).strip_prefix(':')?;
    (!key.is_empty() && !value.starts_with("//")).then(|| (key, value.trim_ascii()))
}

/// The key and the value of a `TASK-ID` or a snapshot line. Git ignores a key's case.
pub fn ours(line: &str) -> Option<(Key, &str)> {
    let (key, value) = split(line)?;
    if key.eq_ignore_ascii_case(TASK_KEY) {
        Some((Key::Task, value))
    } else if key.eq_ignore_ascii_case(SNAPSHOT_KEY) {
        Some((Key::Snapshot, value))
    } else {
        None
    }
}

/// Whether the value of a trailer that people also write themselves, such as `Refs`, is one task id.
pub fn is_one_id(value: &str) -> bool {
    let is_list_or_link = value.contains(',') || value.contains("://");
    let has_gap = value.contains(|c: char| c.is_whitespace() || crate::text::is_control(c));
    !value.is_empty() && !is_list_or_link && !has_gap && value.chars().nth(MAX_ID_CHARS).is_none()
}

/// Each line without its break, and its place with it.
pub fn lines(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let mut end = 0;
    text.split_inclusive('\n').map(move |line| {
        end += line.len();
        (end - line.len()..end, line.trim_end_matches(['\n', '\r']))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_is_no_trailer() {
        assert_eq!(split("Refs : a b "), Some(("Refs", "a b")));
        assert_eq!(split("https://example.com"), None);
        assert_eq!(split("BREAKING CHANGE: a"), None);
    }

    #[test]
    fn a_list_or_a_link_is_not_one_id() {
        assert!(is_one_id("#4") && is_one_id("ENG-204"));
        for value in ["", "#4, #5", "#4,#5", "see above", "https://example.com/4"] {
            assert!(!is_one_id(value), "{value}");
        }
    }
}
