//! Explains a header that is not `type(scope): description`, and finds the one that was meant.

use super::commit_type::TYPES;
use super::fix::Incomplete;
use super::rule::{Finding, RuleContext, found};
use super::{Fix, RuleId};
use crate::message::commit_type::CommitType;
use crate::message::header::{self, Expected, Header, Malformed};
use crate::message::{sections, words};

/// Types that no sentence starts with, so that `feat add retry` only lacks its colon.
const NOT_WORDS: &[CommitType] = &[CommitType::Feat, CommitType::Chore];
/// Types that give the type of a sentence that starts with them. `Build the index lazily` does not.
const SELF_EVIDENT: &[CommitType] = &[
    CommitType::Fix,
    CommitType::Refactor,
    CommitType::Revert,
    CommitType::Docs,
    CommitType::Ci,
    CommitType::Perf,
];

pub fn malformed(context: &RuleContext, fault: Malformed) -> Vec<Finding> {
    let line = context.message.header_line;
    if sections::breaking_note(line).is_some()
        && context
            .linter
            .settings
            .get(RuleId::HeaderBreakingChange)
            .is_some()
    {
        return breaking_header(context);
    }
    let first_word = line
        .split(|c: char| !c.is_alphanumeric())
        .next()
        .unwrap_or_default();
    let has_prefix = known_types(context)
        .iter()
        .any(|commit_type| commit_type.eq_ignore_ascii_case(first_word))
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
    found(at..end, message, fix_for(context, line.trim()))
}

pub fn breaking_header(context: &RuleContext) -> Vec<Finding> {
    let line = context.message.header_line;
    let note = sections::breaking_note(line).unwrap_or_default();
    let words = note.trim();
    let incomplete = Incomplete {
        breaking: true,
        description: words.to_owned(),
        fallback_type: type_meant(context, CommitType::Feat.name()),
        ..Incomplete::default()
    };
    found(
        0..line.len() - note.len(),
        "mark a breaking change with `!` after the type, as in `feat!: drop v1`",
        incomplete.fix(),
    )
}

pub fn known_types(context: &RuleContext) -> Vec<String> {
    match context.linter.settings.allowed(RuleId::TypeEnum) {
        [] => TYPES
            .iter()
            .map(|commit_type| (*commit_type).to_owned())
            .collect(),
        allowed => allowed.to_vec(),
    }
}

/// The allowed type that a word stands for: itself, a synonym or a misspelling.
pub fn type_meant(context: &RuleContext, word: &str) -> Option<String> {
    let (types, word) = (known_types(context), word.to_lowercase());
    let exact = types
        .iter()
        .find(|commit_type| commit_type.to_lowercase() == word);
    let standard = CommitType::spelled(&word);
    let synonym = || {
        types
            .iter()
            .find(|commit_type| standard.is_some() && CommitType::spelled(commit_type) == standard)
    };
    if let Some(commit_type) = exact.or_else(synonym) {
        return Some(commit_type.clone());
    }
    // A standard type that this team does not allow was typed on purpose, and is no misspelling of another.
    if TYPES.contains(&word.as_str()) {
        return None;
    }
    crate::text::misspelling_of(&word, &types).map(str::to_owned)
}

/// The fix for a line that is not `type(scope): description`.
fn fix_for(context: &RuleContext, line: &str) -> Option<Fix> {
    if let Some(header) = with_tag_moved(context, line) {
        return Some(Fix::Header(header));
    }
    if let Some(loose) = LooseHeader::parse(line)
        && let Some(fix) = loose.repair(context, line)
    {
        if loose.words.is_empty() {
            return None;
        }
        return Some(fix);
    }
    let sentence = Incomplete {
        description: line.to_owned(),
        ..Incomplete::default()
    };
    sentence.fix()
}

/// An emoji or a ticket in front of a good header moves behind its colon: `ENG-1 fix: a` becomes `fix: ENG-1 a`.
fn with_tag_moved(context: &RuleContext, line: &str) -> Option<String> {
    let (tag, rest) = line.split_once(' ')?;
    let header = Header::parse(rest).ok()?;
    let is_word = tag.chars().all(char::is_alphabetic);
    if is_word
        || !known_types(context)
            .iter()
            .any(|commit_type| commit_type == header.commit_type())
    {
        return None;
    }
    let prefix = &rest[..header.subject_span.start];
    Some(format!("{prefix}{tag} {}", header.subject()))
}

/// A header read with any of the punctuation that people put around a type.
struct LooseHeader<'a> {
    word: &'a str,
    scope: &'a str,
    breaking: bool,
    has_colon: bool,
    /// Whether punctuation sets the first word apart from the sentence.
    is_marked: bool,
    words: &'a str,
}

impl<'a> LooseHeader<'a> {
    /// The way to a well-formed header, if the first word stands for a type.
    fn repair(&self, context: &RuleContext, line: &str) -> Option<Fix> {
        let commit_type = match type_meant(context, self.word) {
            Some(commit_type) => commit_type,
            None if self.has_colon => self.word.to_owned(),
            None => return None,
        };
        let is_among = |types: &[CommitType]| {
            types
                .iter()
                .any(|commit_type| commit_type.name().eq_ignore_ascii_case(self.word))
        };
        if self.is_marked || is_among(NOT_WORDS) {
            let header = header::join(&commit_type, self.scope, self.breaking, self.words);
            Some(Fix::Header(header))
        } else if is_among(SELF_EVIDENT) {
            // The sentence gives the type, and the change may give a scope.
            Some(Fix::NeedsPrefix(Incomplete {
                description: words::without_repeated_type(&commit_type, line).to_owned(),
                commit_type: Some(commit_type),
                ..Incomplete::default()
            }))
        } else {
            None
        }
    }

    // loose = ["["] word ["]"] ["!"] [*SP ("(" / "[") scope [")" / "]"]] *SP ["!"] [":" / ";" / "-"] words
    fn parse(line: &'a str) -> Option<Self> {
        let unbracketed = line.strip_prefix('[').unwrap_or(line);
        let word_end = unbracketed.find(|c: char| !c.is_alphabetic());
        let (word, rest) = unbracketed.split_at(word_end.unwrap_or(unbracketed.len()));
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
        if !is_apart {
            return None;
        }
        Some(Self {
            word,
            scope: scope.trim(),
            breaking: between.contains('!'),
            has_colon: after_colon.is_some(),
            is_marked: !between.trim().is_empty(),
            words: words.trim(),
        })
    }
}
