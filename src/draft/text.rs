//! Words, tokens and versions in a line of text.

use std::cmp::Ordering;

/// Git shows this many digits of a commit id, or more.
const MIN_ID_DIGITS: usize = 7;
/// A word of this length is random if its letters and digits take this many turns.
const MIN_RANDOM_BYTES: usize = 5;
const MIN_RANDOM_RUNS: usize = 4;
/// Versions are padded to this many numbers, so that `1.2` equals `1.2.0`.
const VERSION_PARTS: usize = 6;

/// Runs of two or more letters, split at camelCase, in their own case.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphabetic())
        .flat_map(humps)
        .filter(|word| word.len() > 1)
}

/// `parseHTTPHeader` gives `parse`, `HTTP` and `Header`.
pub fn humps(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let bytes = text.as_bytes();
        let starts_hump = |&at: &usize| {
            // The `s` of `URLs` starts no word.
            let starts_word = || {
                bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase) && &bytes[at + 1..] != b"s"
            };
            // Nor is the `O` of `OAuth` a word.
            bytes[at].is_ascii_uppercase()
                && (at > 1 || !bytes[0].is_ascii_uppercase())
                && (!bytes[at - 1].is_ascii_uppercase() || starts_word())
        };
        let (hump, rest) = text.split_at((1..bytes.len()).find(starts_hump).unwrap_or(bytes.len()));
        text = rest;
        (!hump.is_empty()).then_some(hump)
    })
}

/// An identifier as words: `parseHTTPHeader` gives `parse HTTP header`.
pub fn spell_out(name: &str) -> String {
    let is_shouted = !name.contains(char::is_lowercase);
    let parts = name.split(['_', '-', ' ']).flat_map(humps);
    let word = |part: &str| match part.chars().nth(1) {
        Some(second) if second.is_uppercase() && !is_shouted => part.to_owned(),
        _ => part.to_lowercase(),
    };
    parts
        .filter(|part| !part.is_empty())
        .map(word)
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn is_word_char(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Identifiers, numbers with their dots, and single other characters; no white space.
pub fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start();
        let first = text.chars().next()?;
        let is_number = text
            .trim_start_matches('v')
            .starts_with(|character: char| character.is_ascii_digit());
        let run = text
            .find(|next| !(is_word_char(next) || (is_number && next == '.')))
            .unwrap_or(text.len());
        let (token, rest) = text.split_at(
            text[..run]
                .trim_end_matches('.')
                .len()
                .max(first.len_utf8()),
        );
        text = rest;
        Some(token)
    })
}

pub fn is_identifier(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && token.chars().all(is_word_char)
}

/// Whether a word looks like a hash or another generated id: digits and letters by turns.
pub fn is_random(word: &str) -> bool {
    let runs = word
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
        .count();
    let is_jumbled = word.len() >= MIN_RANDOM_BYTES
        && runs >= MIN_RANDOM_RUNS
        && versions(word).next().is_none();
    let is_hash = word.len() >= MIN_ID_DIGITS
        && runs >= 2
        && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_jumbled || is_hash
}

/// Markdown or reStructuredText as the words that a reader sees, without references to issues.
pub fn without_markup(marked: &str) -> String {
    const REFERENCES: [&str; 6] = ["issue", "pr", "pull", "gh", "user", "commit"];
    let marked = marked.replace("``", "`");
    let parts: Vec<&str> = marked.split('`').collect();
    let mut text = String::new();
    for (at, part) in parts.iter().enumerate() {
        let is_code = at % 2 == 1;
        if !is_code {
            // A link's text in backticks is followed by underscores.
            let part = if at > 0 {
                part.trim_start_matches('_')
            } else {
                part
            };
            let part = if at + 1 < parts.len() {
                split_role(part).0
            } else {
                part
            };
            text.extend(
                part.chars()
                    .filter(|c| *c != '*' && (c.is_ascii() || c.is_alphanumeric())),
            );
        } else if !REFERENCES.contains(&split_role(parts[at - 1]).1) {
            let label = part.split_once(" <").filter(|_| part.ends_with('>'));
            text.push_str(
                label
                    .map_or(*part, |(label, _)| label)
                    .trim_start_matches('~'),
            );
        }
    }
    for (open, close) in [
        ("](", ')'),
        ("][", ']'),
        ("{#", '}'),
        ("<a ", '>'),
        ("<code", '>'),
        ("</", '>'),
    ] {
        while let Some(start) = text.find(open)
            && let Some(length) = text[start + 1..].find(close)
        {
            let label = text[..start].rfind('[').filter(|_| open.starts_with(']'));
            text.replace_range(start..=start + 1 + length, "");
            if let Some(bracket) = label {
                text.remove(bracket);
            }
        }
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The text before a role such as `:py:func:` or `{func}` that ends it, and the role's name.
fn split_role(text: &str) -> (&str, &str) {
    let start = text.rfind([' ', '(']).map_or(0, |at| at + 1);
    let role = &text[start..];
    let is_role = role.starts_with([':', '{']) && role.ends_with([':', '}']);
    if is_role {
        (&text[..start], role.trim_matches([':', '{', '}']))
    } else {
        (text, "")
    }
}

/// The contents of each quoted string, with the text that follows it.
pub fn quoted(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let start = text.find(['"', '\'', '`'])?;
        let (quote, inner) = text[start..].split_at(1);
        let (end, _) = inner
            .match_indices(quote)
            .find(|(at, _)| !inner[..*at].ends_with('\\'))?;
        text = &inner[end + 1..];
        Some((&inner[..end], text))
    })
}

pub fn unquote(text: &str) -> &str {
    text.trim()
        .trim_end_matches([',', ';'])
        .trim_matches(['"', '\'', '`'])
}

/// The key and value of `key = value`, `key: value` or `<key>value</key>`, unquoted.
pub fn setting(line: &str) -> Option<(&str, &str)> {
    let line = line.trim().trim_start_matches("- ");
    if let Some(element) = line.strip_prefix('<') {
        let (key, rest) = element.split_once('>')?;
        return Some((key, rest.split_once("</")?.0));
    }
    let (key, rest) = if line.starts_with(['"', '\'']) {
        quoted(line).next()?
    } else {
        line.split_at(line.find(|c| !is_word_char(c) && !"-./@$".contains(c))?)
    };
    let rest = rest.trim_start();
    let value = [":=", "?=", "=>", "=", ":"]
        .iter()
        .find_map(|mark| rest.strip_prefix(mark))?;
    let is_other_use = value.starts_with(['=', ':']) || value.starts_with("//");
    (!key.is_empty() && !is_other_use)
        .then(|| (key, unquote(value.split(" #").next().unwrap_or(value))))
}

/// Each dotted version in a text, such as `1.2` or `2.0.0-rc.1`, without a leading `v`.
pub fn versions(text: &str) -> impl Iterator<Item = &str> {
    let runs = text
        .split(|character: char| !character.is_ascii_alphanumeric() && !".-+".contains(character));
    runs.filter_map(|run| {
        let follows_mark = |at: usize| at == 0 || run[..at].ends_with(['v', 'V', '-']);
        let (start, _) = run
            .match_indices(|digit: char| digit.is_ascii_digit())
            .find(|(at, _)| follows_mark(*at))?;
        let version = run[start..].trim_end_matches(['.', '-']);
        let (major, rest) = version.split_once('.')?;
        let is_number = major.bytes().all(|byte| byte.is_ascii_digit());
        (is_number && rest.starts_with(|digit: char| digit.is_ascii_digit())).then_some(version)
    })
}

/// `None` where the two cannot be ordered, as with commit ids.
pub fn compare_versions(old: &str, new: &str) -> Option<Ordering> {
    fn split(version: &str) -> Option<(Vec<u64>, &str)> {
        let version = version.trim_start_matches('v');
        let end = version.find(|character: char| !character.is_ascii_digit() && character != '.');
        let (core, suffix) = version.split_at(end.unwrap_or(version.len()));
        let mut numbers: Vec<u64> = core
            .trim_end_matches('.')
            .split('.')
            .map(|part| part.parse().ok())
            .collect::<Option<_>>()?;
        let is_commit_id = numbers.len() == 1
            && version.len() >= MIN_ID_DIGITS
            && version.bytes().all(|byte| byte.is_ascii_hexdigit());
        numbers.resize(VERSION_PARTS, 0);
        (!is_commit_id).then_some((numbers, suffix))
    }
    let ((old_core, old_suffix), (new_core, new_suffix)) = (split(old)?, split(new)?);
    let stage = |suffix: &str| {
        let letters = suffix
            .trim_start_matches('-')
            .trim_end_matches(|last: char| !last.is_alphabetic());
        let stages = [
            "snapshot", "dev", "a", "alpha", "b", "beta", "pre", "rc", "",
        ];
        let number = suffix
            .rsplit(|character: char| !character.is_ascii_digit())
            .next()?
            .parse::<u64>()
            .unwrap_or(0);
        Some((
            stages
                .iter()
                .position(|stage| stage.eq_ignore_ascii_case(letters))?,
            number,
        ))
    };
    match old_core.cmp(&new_core) {
        Ordering::Equal => Some(stage(old_suffix)?.cmp(&stage(new_suffix)?)),
        order => Some(order),
    }
}

/// The items in their order, each once.
pub fn distinct<T: Clone + Eq + std::hash::Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = std::collections::HashSet::new();
    items
        .into_iter()
        .filter(|item| seen.insert(item.clone()))
        .collect()
}

/// The one value that all items have.
pub fn sole<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    let first = items.next()?;
    items.all(|item| item == first).then_some(first)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_spelled_out_with_its_acronyms() {
        assert_eq!(spell_out("parseHTTPHeader"), "parse HTTP header");
        assert_eq!(spell_out("MAX_RETRIES"), "max retries");
    }

    #[test]
    fn markup_leaves_the_words_that_a_reader_sees() {
        for marked in [
            "Fix `get_pager` here",
            "Fix ``get_pager`` here",
            "Fix {func}`get_pager` here {issue}`12`",
            "Fix :py:func:`~get_pager` here :pr:`12`",
            "Fix `get_pager <https://example.com>`_ here",
            "**Fix** [`get_pager`](api.md) [here][1]",
            "Fix <code>get_pager</code> here",
        ] {
            assert_eq!(without_markup(marked), "Fix get_pager here", "{marked}");
        }
    }

    #[test]
    fn a_setting_is_read_in_each_notation() {
        for line in [
            "port = 80",
            "\"port\": 80,",
            "- port: '80'",
            "<port>80</port>",
        ] {
            assert_eq!(setting(line), Some(("port", "80")), "{line}");
        }
        assert_eq!(setting("port == 80"), None);
    }

    #[test]
    fn a_candidate_comes_before_its_release() {
        assert_eq!(
            compare_versions("1.0.0-rc.1", "1.0.0"),
            Some(Ordering::Less)
        );
        assert_eq!(compare_versions("1.10", "1.9"), Some(Ordering::Greater));
    }

    #[test]
    fn a_hash_is_random_and_a_technical_word_is_not() {
        assert!(is_random("3fa85f64") && is_random("x7k2p"));
        assert!(!is_random("oauth2") && !is_random("sha256") && !is_random("i18n"));
    }
}
