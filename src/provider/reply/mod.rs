//! Finds the subject in whatever a model wrapped around it.

mod answer;
pub mod body;
mod line;
mod thinking;

use crate::message::commit_type::CommitType;
use crate::message::header::Header;
use answer::{answer_lines, printable_line};
use line::{is_aside, typed_part, without_label, without_markup};

const MAX_CANDIDATES: usize = 10;
/// The words of a note such as "(18 chars)" or "[length: 42/72]".
const COUNT_WORDS: &[&str] = &[
    "char",
    "chars",
    "character",
    "characters",
    "length",
    "count",
    "total",
    "long",
];

/// A line without a type is taken for a description only if it starts like one. An apology or an error does not.
#[rustfmt::skip]
const VERBS: &[&str] = &[
    "add", "adjust", "allow", "avoid", "bump", "cache", "change", "clarify", "clean", "convert", "correct",
    "create", "delete", "deprecate", "disable", "document", "drop", "enable", "ensure", "expose", "extend",
    "extract", "fix", "guard", "handle", "implement", "improve", "increase", "introduce", "limit", "make",
    "migrate", "move", "optimize", "optimise", "prevent", "reduce", "refactor", "reject", "remove",
    "rename", "reorder", "replace", "restore", "revert", "rewrite", "simplify", "skip", "speed", "split",
    "stop", "support", "switch", "tidy", "update", "upgrade", "validate",
];
/// A notice to the user may start with such a verb too: "Upgrade your plan to continue".
#[rustfmt::skip]
const NOTICE_WORDS: &[&str] = &[
    "you", "your", "please", "sorry", "required", "continue", "billing", "credits", "quota", "available",
];
/// The lines of a reply that may be its subject, likeliest first. Each is one line, with no control character,
/// secret or trailer.
pub fn clean(reply: &str) -> Vec<String> {
    let lines = subject_lines(reply);
    let mut candidates = typed_parts(&lines);
    let first = lines
        .iter()
        .map(|line| without_label(line))
        .find(|line| !is_preamble(line));
    if let Some(line) = first.map(without_count)
        && starts_like_description(line)
        && !candidates.iter().any(|typed| typed == line)
    {
        candidates.push(line.to_owned());
    }
    candidates
}

/// As `clean`, for output that may hold a program's notices. Each line has a type, and those whose type
/// is in lower case, as a notice's label seldom is, come first.
pub fn typed_lines(reply: &str) -> Vec<String> {
    let mut candidates = typed_parts(&subject_lines(reply));
    candidates.sort_by_key(|line| !line.starts_with(char::is_lowercase));
    candidates
}

fn subject_lines(reply: &str) -> Vec<String> {
    let lines = answer_lines(reply)
        .into_iter()
        .map(|line| printable_line(&line));
    let is_garbled = |line: &str| line.contains(char::REPLACEMENT_CHARACTER);
    lines
        .filter(|line| !line.is_empty() && !is_garbled(line) && !is_aside(without_markup(line)))
        .collect()
}

fn typed_parts(lines: &[String]) -> Vec<String> {
    let parts = lines.iter().filter_map(|line| typed_part(line));
    parts
        .take(MAX_CANDIDATES)
        .filter_map(|part| without_echo(without_count(part)))
        .collect()
}

/// Told how to start, a small model may quote what follows, or start again. `None` if it wrote nothing more.
fn without_echo(subject: &str) -> Option<String> {
    let Some((prefix, description)) = subject.split_once(": ") else {
        return Some(subject.to_owned());
    };
    // A revert's description is rightly another subject.
    if prefix.starts_with("revert") {
        return Some(subject.to_owned());
    }
    let unquoted = description
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    let description = unquoted
        .filter(|inner| !inner.contains('"'))
        .unwrap_or(description);
    let has_type = |text: &str| {
        Header::parse(text).is_ok_and(|header| CommitType::named(header.kind()).is_some())
    };
    if has_type(description) {
        return Some(description.to_owned());
    }
    let is_only_a_prefix = description == prefix
        || (description.ends_with(')') && has_type(&format!("{description}: x")));
    if is_only_a_prefix {
        return None;
    }
    Some(format!("{prefix}: {description}"))
}

/// A subject without the count of its characters, which some models add to show that it fits.
fn without_count(subject: &str) -> &str {
    let marks = [" (", " [", " - ", " – ", " — "];
    let Some(start) = marks.iter().filter_map(|mark| subject.rfind(mark)).max() else {
        return subject;
    };
    let note = subject[start..].to_lowercase();
    let mut words = note
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
        .peekable();
    let is_count = note.contains(|c: char| c.is_ascii_digit())
        && words.peek().is_some()
        && words.all(|word| COUNT_WORDS.contains(&word));
    if is_count { &subject[..start] } else { subject }
}

/// An introduction, or what is left of a fence.
fn is_preamble(line: &str) -> bool {
    line.ends_with(':') || !line.contains(' ')
}

fn starts_like_description(line: &str) -> bool {
    let line = line.to_lowercase();
    let is_notice = line
        .split(|c: char| !c.is_alphanumeric())
        .any(|word| NOTICE_WORDS.contains(&word));
    !is_notice
        && line
            .split_once(' ')
            .is_some_and(|(word, _)| VERBS.contains(&word))
}

#[cfg(test)]
mod tests;
