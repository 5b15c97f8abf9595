//! Finds a new `if` inside existing code.

use super::places::{self, MAX_NAMES};
use super::statements::{is_in_whole_function, is_small};
use super::{Candidates, Scene};
use crate::change::Class;
use crate::change::language::{self, Trait};
use crate::draft::facts::Line;
use crate::draft::finding::{Condition, Finding, Reaction};
use crate::draft::text::{is_identifier, is_quotable, is_word_char, quoted, tokens, words};

#[rustfmt::skip]
const MISSING: &[&str] = &[
    " is None", " == null", " === null", " == nil", " === undefined", ".is_none()", ".nil?",
];
const PRESENT: &[&str] = &[
    " is not None",
    " != null",
    " !== null",
    " != nil",
    " !== undefined",
];
#[rustfmt::skip]
const EMPTY: &[&str] = &[
    ".is_empty()", ".isEmpty()", ".isEmpty", ".length === 0", ".length == 0", " == \"\"", " === ''",
    " === \"\"", ".empty?",
];
/// Words in the names of switches, which are off and not missing.
const SWITCHES: &[&str] = &[
    "active", "debug", "dry", "force", "quiet", "ready", "strict", "valid", "verbose",
];
/// Shorter code says nothing, and longer code does not fit a subject.
const QUOTABLE_BYTES: std::ops::RangeInclusive<usize> = 3..=40;

/// `+if url is None:` `+    return None`: `handle missing url in fetch_page`.
pub fn added<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    if !is_small(facts) {
        return Vec::new();
    }
    let old_tests: Vec<&str> = facts.old_code.iter().filter_map(test_of).collect();
    let mut candidates = Vec::new();
    for line in facts
        .new_code
        .iter()
        .filter(|line| !is_in_whole_function(line, facts))
    {
        let replaces_test = facts
            .old_code
            .iter()
            .any(|old| std::ptr::eq(old.hunk, line.hunk) && old.is_condition());
        let Some(test) = test_of(line).filter(|test| !old_tests.contains(test) && !replaces_test)
        else {
            continue;
        };
        let body: Vec<&Line> = facts
            .new_code
            .iter()
            .filter(|inner| std::ptr::eq(inner.hunk, line.hunk) && inner.within.parent == line.text)
            .collect();
        let reaction = reaction(body.last().map_or(line.text, |last| last.text));
        let Some(condition) = condition(test, line, reaction) else {
            continue;
        };
        let wrapped = facts
            .old_code
            .iter()
            .filter(|old| body.iter().any(|new| new.text == old.text));
        let wraps_old_code = wrapped.clone().next().is_some();
        let share = facts.share_of_lines(body.iter().copied().chain([line]).chain(wrapped));
        let is_state = !matches!(condition, Condition::Code(_) | Condition::Is(..));
        // Around old code, a test says when that code runs, and not what is handled.
        if wraps_old_code && !is_state {
            continue;
        }
        let candidate = Finding::Guarded(condition, reaction).explaining(share, Class::Src);
        candidates.push(
            candidate
                .at(places::of_lines([line].into_iter()))
                .with_sign("state", is_state),
        );
    }
    candidates.truncate(MAX_NAMES);
    candidates
}

/// The test of an `if` that is all on one line.
pub fn test_of<'a>(line: &Line<'a>) -> Option<&'a str> {
    let text = line
        .text
        .trim_start_matches("} ")
        .trim_start_matches("else ");
    let rest = ["if ", "elif ", "elseif "]
        .iter()
        .find_map(|start| text.strip_prefix(start))?;
    if let Some(after) = crate::change::symbol::after_brackets(rest, '(', ')')
        && !after.starts_with(['&', '|', '=', '<', '>', '.'])
    {
        return rest[1..rest.len() - after.len()]
            .trim_end()
            .strip_suffix(')');
    }
    [" {", ":", " then"]
        .iter()
        .find_map(|end| rest.strip_suffix(end))
}

fn reaction(statement: &str) -> Reaction {
    let has = |keyword: &str| tokens(statement).any(|token| token == keyword);
    let returns_error =
        has("return") && (statement.contains("Err") || statement.contains("errors."));
    if has("throw") || has("raise") || has("bail") || returns_error {
        Reaction::Fails
    } else if has("return") {
        Reaction::Returns
    } else if has("continue") {
        Reaction::Skips
    } else {
        Reaction::Other
    }
}

fn condition(test: &str, line: &Line, reaction: Reaction) -> Option<Condition> {
    let name = |path: &str| {
        let name = path.trim_start_matches('$').rsplit(['.', '>']).next()?;
        let is_plain = is_identifier(name) && !path.contains([' ', '(']) && name.len() > 2;
        (is_plain && !name.to_lowercase().ends_with("err")).then(|| name.to_owned())
    };
    let before = |endings: &[&str]| name(endings.iter().find_map(|end| test.strip_suffix(end))?);
    let counted = test
        .strip_prefix("len(")
        .and_then(|rest| rest.strip_suffix(") == 0"));
    let negated = test.strip_prefix('!').or(test.strip_prefix("not "));
    let counted = counted.or_else(|| negated?.strip_suffix(".length"));
    let is_flag = |name: &String| {
        words(name)
            .next()
            .is_some_and(|word| ["is", "has", "can", "should"].contains(&word))
            || name.ends_with("ed")
            || words(name).any(|word| SWITCHES.contains(&word.to_lowercase().as_str()))
    };
    // Only where a value can stand for a truth, and the branch gives up, does `!x` mean no `x`.
    let may_be_absent =
        reaction != Reaction::Other && language::has(&line.file.path, Trait::Truthy);
    // Around code that is itself new, a test for presence is not the point of the change.
    let guards_old_code = !line.hunk.deleted.is_empty();
    if let Some(name) = before(EMPTY).or_else(|| name(counted?)) {
        Some(Condition::Empty(name))
    } else if let Some(name) = before(MISSING) {
        Some(Condition::Missing(name))
    } else if let Some(name) = before(PRESENT) {
        guards_old_code.then_some(Condition::Missing(name))
    } else if let Some(name) = before(&[" == 0", " === 0"]) {
        Some(Condition::Zero(name))
    } else if may_be_absent && let Some(name) = negated.and_then(name).filter(|name| !is_flag(name))
    {
        Some(Condition::Missing(name))
    } else if !is_readable(negated.unwrap_or(test)) {
        None
    } else if test.trim_start_matches("not ").contains(' ') {
        negated.is_none().then(|| Condition::Code(test.to_owned()))
    } else {
        Some(Condition::Is(
            negated.unwrap_or(test).to_owned(),
            negated.is_none(),
        ))
    }
}

/// Whether code is one clause that is short and plain enough to stand in a sentence.
pub fn is_readable(code: &str) -> bool {
    let is_plain = code
        .chars()
        .all(|c| is_word_char(c) || " .()<>=!\"'$-".contains(c));
    let says_nothing = tokens(code).any(|token| ["err", "ok", "let", "and", "or"].contains(&token));
    is_plain
        && !says_nothing
        && QUOTABLE_BYTES.contains(&code.len())
        && code.matches('(').count() == code.matches(')').count()
        && quoted(code).all(|(text, _)| text.is_empty() || is_quotable(text))
}
