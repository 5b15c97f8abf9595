//! Finds the subject in whatever a model wrapped around it.

pub mod body;
mod thinking;

use serde_json::Value;

use crate::message::commit_type::CommitType;
use crate::message::header::{self, Header};
use crate::message::trailers;
use crate::{compose, text};
use thinking::without_thinking;

const MAX_LINES: usize = 200;
const MAX_CANDIDATES: usize = 10;
/// A whole paragraph of a body may stand on one line.
const MAX_LINE_CHARS: usize = 2000;
/// How many places in a line are tried as the start of a subject.
const MAX_STARTS: usize = 8;
const LINE_BREAKS: [char; 5] = ['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'];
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

/// Words before a colon that introduce a subject.
#[rustfmt::skip]
const LABELS: &[&str] = &[
    "subject", "message", "commit", "title", "header", "answer", "output", "response", "result",
    "suggestion", "assistant", "sure", "ok", "okay", "certainly", "final", "summary", "description", "text",
    "example",
];
/// Words before a colon on a line that is no subject, whatever follows.
#[rustfmt::skip]
const ASIDES: &[&str] = &[
    "error", "fatal", "warning", "warn", "info", "debug", "usage", "exception", "traceback", "panic",
    "sorry", "note", "notes", "type", "scope", "body", "footer", "explanation", "reason", "reasoning",
    "rationale", "fixes", "closes", "resolves", "refs", "http", "https",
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
/// Forges obey these anywhere in a message.
const CI_SWITCHES: &[&str] = &[
    "[skip ci]",
    "[ci skip]",
    "[no ci]",
    "[skip actions]",
    "[actions skip]",
    "***no_ci***",
];

#[rustfmt::skip]
const QUOTES: &[(&str, &str)] = &[
    ("```", "```"), ("**", "**"), ("__", "__"), ("`", "`"), ("\"", "\""), ("'", "'"), ("*", "*"), ("“", "”"),
    ("‘", "’"), ("«", "»"), ("「", "」"),
];

/// The lines of a reply that may be its subject, likeliest first. Each is one line, with no control character,
/// secret or trailer.
pub fn clean(reply: &str) -> Vec<String> {
    let lines = subject_lines(reply);
    let mut candidates = typed_parts(&lines);
    let first = lines
        .iter()
        .map(|line| unlabelled(line))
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

/// The lines of the answer itself, blank ones included.
fn answer_lines(reply: &str) -> Vec<String> {
    let plain = anstream::adapter::strip_str(reply).to_string();
    let answer = without_thinking(&plain);
    let answer = from_json(&answer).unwrap_or(answer).replace("\r\n", "\n");
    let lines = answer.trim_start().split(LINE_BREAKS).take(MAX_LINES);
    lines.map(str::to_owned).collect()
}

fn subject_lines(reply: &str) -> Vec<String> {
    let lines = answer_lines(reply).into_iter().map(|line| tidy(&line));
    let is_garbled = |line: &str| line.contains(char::REPLACEMENT_CHARACTER);
    lines
        .filter(|line| !line.is_empty() && !is_garbled(line) && !is_aside(bare(line)))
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
    (!is_only_a_prefix).then(|| format!("{prefix}: {description}"))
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
        && words.all(|word| is_one_of(COUNT_WORDS, word));
    if is_count { &subject[..start] } else { subject }
}

fn is_one_of(words: &[&str], word: &str) -> bool {
    words.contains(&word)
}

fn from_json(answer: &str) -> Option<String> {
    let json = answer.trim().trim_matches('`').trim_start_matches("json");
    let value: Value = serde_json::from_str(json).ok()?;
    let field = |names: &[&str]| names.iter().find_map(|name| value[name].as_str());
    if !value["error"].is_null() || value["is_error"] == true {
        return Some(String::new());
    }
    let line = field(&[
        "subject",
        "commit_message",
        "message",
        "title",
        "description",
        "result",
    ]);
    let line = line.or(value.as_str()).or(value[0].as_str())?;
    let subject = match field(&["type"]) {
        Some(kind) if typed_part(line).is_none() => {
            header::join(kind, field(&["scope"]).unwrap_or_default(), false, line)
        }
        _ => line.to_owned(),
    };
    Some(format!(
        "{subject}\n\n{}",
        field(&["body"]).unwrap_or_default()
    ))
}

/// One printable line, without what a chat template or a forge would act on.
fn tidy(line: &str) -> String {
    let mut line = compose::one_line(text::head(line.trim(), MAX_LINE_CHARS));
    // A model that runs past the end of its turn writes the marker out.
    let end = [
        "<|im_end|>",
        "<|eot_id|>",
        "<|end|>",
        "<|endoftext|>",
        "<|return|>",
        "</s>",
    ]
    .map(|mark| line.find(mark));
    line.truncate(end.into_iter().flatten().min().unwrap_or(line.len()));
    let switch = |line: &str| {
        let lower = line.to_ascii_lowercase();
        CI_SWITCHES
            .iter()
            .find_map(|switch| lower.find(switch).map(|at| at..at + switch.len()))
    };
    while let Some(span) = switch(&line) {
        line = compose::one_line(&format!("{} {}", &line[..span.start], &line[span.end..]));
    }
    line
}

/// A line without the marks of a list, a heading, a quotation or a tag around it.
fn bare(mut line: &str) -> &str {
    loop {
        line = line.trim();
        let is_marker = |word: &str| {
            let number = word
                .strip_suffix(['.', ')'])
                .filter(|number| number.parse::<u8>().is_ok());
            number.is_some() || word.chars().all(|c| "-*+•>#$".contains(c))
        };
        let after_marker = line
            .split_once(' ')
            .filter(|(word, _)| is_marker(word))
            .map(|(_, rest)| rest);
        match after_marker
            .or_else(|| inside_tag(line))
            .or_else(|| inside_quotes(line))
        {
            Some(inner) => line = inner,
            None => return line,
        }
    }
}

fn inside_tag(line: &str) -> Option<&str> {
    let (name, rest) = line.strip_prefix('<')?.split_once('>')?;
    rest.strip_suffix('>')?
        .strip_suffix(name)?
        .strip_suffix("</")
}

/// What the quotes that open `line` enclose. Words after them are a comment.
fn inside_quotes(line: &str) -> Option<&str> {
    let (close, rest) = QUOTES
        .iter()
        .find_map(|(open, close)| Some((close, line.strip_prefix(open)?)))?;
    let (inner, after) = rest.rsplit_once(close).unwrap_or((rest, ""));
    (!after.contains(char::is_alphanumeric) || prefix_word(inner).is_some()).then_some(inner)
}

// prefix = word [*SP "(" scope ")"] ["!"] ":", with more to follow
fn prefix_word(line: &str) -> Option<&str> {
    let (word, rest) = line.split_at(line.find(|c: char| !c.is_alphanumeric())?);
    let rest = match rest.trim_start().strip_prefix('(') {
        Some(scoped) => scoped.split_once(')')?.1,
        None => rest,
    };
    let description = rest
        .trim_start_matches(['!', ' '])
        .strip_prefix([':', '：'])?;
    (word.starts_with(char::is_alphabetic) && description.contains(char::is_alphanumeric))
        .then_some(word)
}

fn is_aside(line: &str) -> bool {
    let is_trailer = trailers::split(line).is_some_and(|(key, _)| key.contains('-'));
    let is_listed = |word: &str| is_one_of(ASIDES, &word.to_lowercase()) || word.ends_with("Error");
    let is_placeholder = [": <description>", ": <subject>", ": <summary>"]
        .iter()
        .any(|blank| line.ends_with(blank));
    // A program's banner may hold a line such as `Docs: https://…`.
    let is_link = line.split_once(": ").is_some_and(|(_, rest)| {
        rest.starts_with("http") && rest.contains("://") && !rest.contains(' ')
    });
    is_trailer || is_placeholder || is_link || prefix_word(line).is_some_and(is_listed)
}

/// The part of a line that starts with a type: all of it, or what a label or a quotation mark introduces.
fn typed_part(line: &str) -> Option<&str> {
    let line = bare(line);
    let is_opening = |at: usize| {
        let (before, word) = (
            &line[..at],
            prefix_word(&line[at + 1..]).unwrap_or_default(),
        );
        let is_lead_in = before.ends_with('!')
            || before.ends_with("subject is")
            || !before.contains(char::is_alphanumeric);
        before.trim_end_matches('*').ends_with(':')
            || (is_lead_in && word.starts_with(char::is_lowercase))
            || QUOTES
                .iter()
                .any(|(open, _)| line[at + 1..].starts_with(open))
    };
    let later = line
        .match_indices(' ')
        .filter(|(at, _)| is_opening(*at))
        .map(|(at, _)| bare(&line[at..]));
    let is_typed = |part: &&str| {
        prefix_word(part).is_some_and(|word| !is_one_of(LABELS, &word.to_lowercase()))
    };
    [line]
        .into_iter()
        .chain(later.take(MAX_STARTS))
        .find(is_typed)
        .filter(|part| !is_aside(part))
}

fn unlabelled(line: &str) -> &str {
    let line = bare(line);
    let is_label = |label: &str| {
        is_one_of(
            LABELS,
            &label.rsplit(' ').next().unwrap_or_default().to_lowercase(),
        )
    };
    line.split_once(": ")
        .filter(|(label, _)| is_label(label))
        .map_or(line, |(_, rest)| bare(rest))
}

/// An introduction, or what is left of a fence.
fn is_preamble(line: &str) -> bool {
    line.ends_with(':') || !line.contains(' ')
}

fn starts_like_description(line: &str) -> bool {
    let line = line.to_lowercase();
    let is_notice = line
        .split(|c: char| !c.is_alphanumeric())
        .any(|word| is_one_of(NOTICE_WORDS, word));
    !is_notice
        && line
            .split_once(' ')
            .is_some_and(|(word, _)| is_one_of(VERBS, word))
}

#[cfg(test)]
mod tests;
