//! Explains a header that is not `type(scope): description`, and finds the one that was meant.

use super::shared;
use crate::lint::rule::{Finding, Probe, found};
use crate::lint::{Fix, rules};
use crate::message::header::{self, Expected, Header, Malformed};
use crate::message::sections;

/// Other words that people use for a type.
#[rustfmt::skip]
const SYNONYMS: &[&[&str]] = &[
    &["feat", "feature", "features"], &["fix", "bugfix", "bug", "hotfix", "fixes", "fixed"],
    &["docs", "doc", "documentation"], &["test", "tests", "testing"], &["perf", "performance"],
    &["refactor", "refactoring", "refactored", "refact"], &["style", "format", "formatting", "fmt"],
];

/// Types that also start ordinary sentences, as in `build the index lazily`.
const VERBS: &[&str] = &["build", "style", "test", "task"];

pub fn malformed(probe: &Probe, fault: Malformed) -> Vec<Finding> {
    let line = probe.message.header_line;
    if sections::breaking_note(line).is_some()
        && probe
            .linter
            .settings
            .get("header-breaking-change")
            .is_some()
    {
        return breaking_header(probe);
    }
    let first_word = line
        .split(|c: char| !c.is_alphanumeric())
        .next()
        .unwrap_or_default();
    let has_prefix = known_types(probe)
        .iter()
        .any(|kind| kind.eq_ignore_ascii_case(first_word))
        || line[first_word.len()..].starts_with(['(', ':', '!']);
    let (at, message) = match fault.expected {
        _ if !has_prefix || first_word.is_empty() => {
            (0, "expected a type here, as in `feat: add retry`")
        }
        Expected::Space if fault.at == line.len() => {
            (fault.at, "expected a description after the colon")
        }
        Expected::Space => (fault.at, "expected a space after the colon"),
        Expected::ClosingParenthesis => (fault.at, "expected `)` to close the scope"),
        Expected::Colon | Expected::Type => (fault.at, "expected a colon and a space here"),
    };
    let end = at + line[at..].chars().next().map_or(0, char::len_utf8);
    found(at..end, message, meant(probe, line.trim()).map(Fix::Header))
}

pub fn breaking_header(probe: &Probe) -> Vec<Finding> {
    let line = probe.message.header_line;
    let note = sections::breaking_note(line).unwrap_or_default();
    let words = note.trim();
    let fallback = || Some((type_meant(probe, "feat")?, String::new()));
    let prefix = probe
        .guess_prefix(words)
        .or_else(fallback)
        .filter(|_| !words.is_empty());
    let fix = prefix.map(|(kind, scope)| Fix::Header(header::join(&kind, &scope, true, words)));
    found(
        0..line.len() - note.len(),
        "mark a breaking change with `!` after the type, as in `feat!: drop v1`",
        fix,
    )
}

fn known_types(probe: &Probe) -> Vec<String> {
    match probe.linter.settings.allowed("type-enum") {
        [] => rules::kind::TYPES
            .iter()
            .map(|kind| (*kind).to_owned())
            .collect(),
        allowed => allowed.to_vec(),
    }
}

/// The allowed type that a word stands for: itself, a synonym or a misspelling.
pub fn type_meant(probe: &Probe, word: &str) -> Option<String> {
    let (types, word) = (known_types(probe), word.to_lowercase());
    let exact = types.iter().find(|kind| kind.to_lowercase() == word);
    let family = SYNONYMS
        .iter()
        .find(|family| family.contains(&word.as_str()));
    let synonym = || {
        types.iter().find(|kind| {
            family.is_some_and(|family| family.contains(&kind.to_lowercase().as_str()))
        })
    };
    // A standard type that this team does not allow is no slip of the fingers.
    let misspelling = || {
        shared::misspelling_of(&word, &types)
            .filter(|_| !rules::kind::TYPES.contains(&word.as_str()))
    };
    exact
        .or_else(synonym)
        .map(String::as_str)
        .or_else(misspelling)
        .map(str::to_owned)
}

fn meant(probe: &Probe, line: &str) -> Option<String> {
    // An emoji or a ticket in front of a good header moves behind its colon.
    if let Some((tag, rest)) = line
        .split_once(' ')
        .filter(|(tag, _)| !tag.chars().all(char::is_alphabetic))
        && let Some(header) = Header::parse(rest)
            .ok()
            .filter(|header| known_types(probe).iter().any(|kind| kind == header.kind()))
    {
        return Some(format!(
            "{}{tag} {}",
            &rest[..header.subject_span.start],
            header.subject()
        ));
    }
    if let Some(loose) = Loose::parse(line) {
        let word = loose.word.to_lowercase();
        let is_plain_type = known_types(probe).contains(&word) && !VERBS.contains(&word.as_str());
        let kind = type_meant(probe, loose.word).filter(|_| loose.is_marked || is_plain_type);
        if let Some(kind) = kind.or_else(|| loose.has_colon.then(|| loose.word.to_owned())) {
            return (!loose.words.is_empty())
                .then(|| header::join(&kind, loose.scope, loose.breaking, loose.words));
        }
    }
    let (kind, scope) = probe
        .guess_prefix(line)
        .filter(|_| line.contains(char::is_alphanumeric))?;
    Some(header::join(&kind, &scope, false, line))
}

/// A header read with any of the punctuation that people put around a type.
struct Loose<'a> {
    word: &'a str,
    scope: &'a str,
    breaking: bool,
    has_colon: bool,
    /// Whether punctuation sets the first word apart from the sentence.
    is_marked: bool,
    words: &'a str,
}

impl<'a> Loose<'a> {
    // loose = ["["] word ["]"] ["!"] [*SP ("(" / "[") scope [")" / "]"]] *SP ["!"] [":" / ";" / "-"] words
    fn parse(line: &'a str) -> Option<Self> {
        let unbracketed = line.strip_prefix('[').unwrap_or(line);
        let (word, rest) = unbracketed.split_at(
            unbracketed
                .find(|c: char| !c.is_alphabetic())
                .unwrap_or(unbracketed.len()),
        );
        let after_word = rest.trim_start_matches([']', '!']);
        let (scope, after_scope) = match after_word.trim_start().strip_prefix(['(', '[']) {
            Some(inside) => inside.split_at(inside.find([')', ']', ':'])?),
            None => ("", after_word),
        };
        let punctuation = after_scope.trim_start_matches([')', ']', '!', ' ', '\t']);
        let after_colon = punctuation
            .strip_prefix([':', '：'])
            .filter(|after| !after.starts_with([':', '/']));
        let words = after_colon
            .or_else(|| {
                punctuation
                    .strip_prefix([';', '-', '–', '—'])?
                    .strip_prefix(' ')
            })
            .unwrap_or(punctuation);
        let words = words.strip_prefix("! ").unwrap_or(words);
        let between = &rest[..rest.len() - words.len()];
        let is_apart = !word.is_empty() && (!between.is_empty() || words.is_empty());
        is_apart.then(|| Self {
            word,
            scope: scope.trim(),
            breaking: between.contains('!'),
            has_colon: after_colon.is_some(),
            is_marked: !between.trim().is_empty(),
            words: words.trim(),
        })
    }
}
