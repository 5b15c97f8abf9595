//! Describes a few changed lines by their conditions, fallbacks, calls and assignments.

use super::edits::is_quotable;
use super::settings::{assignment, is_sensitive};
use super::statements::{is_called, is_condition, is_telling, only_on};
use super::{Brief, Offers, place_of, placed};
use crate::change::{Class, listed};
use crate::draft::facts::Line;
use crate::draft::text::{
    distinct, is_identifier, is_word_char, list, quoted, setting, sole, tokens,
};

type Reading = fn(&Brief) -> Option<String>;

/// Readings that account for the whole of a small edit.
pub fn exact(brief: &Brief) -> Offers {
    read(brief, 6, &[inverted, presence_check, fallback])
}

/// A condition in its own words, which say more than one name from it.
pub fn conditions(brief: &Brief) -> Offers {
    read(brief, 6, &[guard, clause, new_condition])
}

/// Readings that are worth more than the bare place.
pub fn loose(brief: &Brief) -> Offers {
    read(
        brief,
        16,
        &[assigned, called, listed_item, new_condition, revalued],
    )
}

fn read(brief: &Brief, max_lines: usize, readings: &[Reading]) -> Offers {
    if !(1..=max_lines).contains(&brief.lines().count()) || !brief.is_about(Class::Src) {
        return Vec::new();
    }
    let place = place_of(brief.lines());
    readings
        .iter()
        .find_map(|reading| reading(brief))
        .map(|phrase| placed(phrase, "in", place))
        .unwrap_or_default()
}

/// The test of an `if` that is all on one line.
fn condition<'a>(line: &Line<'a>) -> Option<&'a str> {
    let text = line
        .text
        .trim_start_matches("} ")
        .trim_start_matches("else ");
    let rest = ["if ", "elif ", "elseif "]
        .iter()
        .find_map(|start| text.strip_prefix(start))?;
    let test = [" {", ":", " then"]
        .iter()
        .find_map(|end| rest.strip_suffix(end))
        .unwrap_or(rest);
    let inner = test
        .strip_prefix('(')
        .and_then(|inner| inner.strip_suffix(')'))
        .filter(|inner| is_balanced(inner));
    Some(inner.unwrap_or(test))
        .filter(|test| is_balanced(test) && (inner.is_some() || test.len() < rest.len()))
}

fn is_balanced(code: &str) -> bool {
    let step = |depth: usize, character| match character {
        '(' => Some(depth + 1),
        ')' => depth.checked_sub(1),
        _ => Some(depth),
    };
    code.chars().try_fold(0, step) == Some(0)
}

fn clauses(test: &str) -> Vec<&str> {
    let split = |parts: Vec<_>, mark| {
        parts
            .into_iter()
            .flat_map(|part: &str| part.split(mark))
            .collect()
    };
    [" && ", " || ", " and ", " or "]
        .into_iter()
        .fold(vec![test], split)
}

fn negated(test: &str) -> Option<&str> {
    test.strip_prefix('!').or(test.strip_prefix("not "))
}

/// A name, or a path of names such as `user.active`.
fn is_path(code: &str) -> bool {
    code.len() <= 36 && code.split('.').all(is_identifier)
}

/// Code that is short enough to stand in a sentence, and holds no value that could be a secret.
fn shown(code: &str) -> Option<&str> {
    let is_plain = code
        .chars()
        .all(|character| is_word_char(character) || " .()<>=!\"'$-".contains(character));
    let is_harmless =
        !is_sensitive(code) && quoted(code).all(|(text, _)| text.is_empty() || is_quotable(text));
    let is_silent = tokens(code).any(|token| listed("err ok let", token));
    (is_plain && is_harmless && !is_silent && is_balanced(code) && (3..=40).contains(&code.len()))
        .then_some(code)
}

/// A test as the words that follow `when`.
fn in_words(test: &str) -> Option<String> {
    let test = shown(test).filter(|test| clauses(test).len() == 1)?;
    let states = [
        (" == nil", "is nil"),
        (" ~= nil", "is set"),
        (" != nil", "is set"),
        (" == \"\"", "is empty"),
        (" != \"\"", "is set"),
        (".is_empty()", "is empty"),
    ];
    let state = states.iter().find_map(|(end, state)| {
        Some((test.strip_suffix(end).filter(|name| is_path(name))?, state))
    });
    Some(match (state, negated(test)) {
        (Some((name, state)), _) => format!("when {name} {state}"),
        (_, Some(inner)) if !inner.contains(' ') => format!("unless {inner}"),
        _ if is_path(test) => format!("when {test} is set"),
        _ => format!("when {test}"),
    })
}

/// The old and the new test, where one `if` is all that changes.
fn changed_test<'a>(brief: &Brief<'a>) -> Option<(&'a str, &'a str)> {
    let ([old], [new]) = (&brief.deleted[..], &brief.added[..]) else {
        return None;
    };
    condition(old)
        .zip(condition(new))
        .filter(|_| std::ptr::eq(old.hunk, new.hunk))
}

fn inverted(brief: &Brief) -> Option<String> {
    let (old, new) = changed_test(brief).filter(|(old, _)| clauses(old).len() == 1)?;
    let test = [(old, new), (new, old)]
        .into_iter()
        .find(|(plain, other)| negated(other) == Some(plain))?
        .0;
    Some(if is_path(test) {
        format!("invert the {test} check")
    } else {
        "invert the condition".to_owned()
    })
}

/// `user && user.active` in place of `user.active`.
fn presence_check(brief: &Brief) -> Option<String> {
    let (old, new) = changed_test(brief)?;
    let head = new.strip_suffix(old)?;
    let name = head.strip_suffix(" && ").or(head.strip_suffix(" and "))?;
    (is_path(name) && old.contains(&format!("{name}."))).then(|| format!("handle missing {name}"))
}

fn fallback(brief: &Brief) -> Option<String> {
    let marks = [" ?? ", " ?: ", ".unwrap_or("];
    let has_mark = |line: &Line| marks.iter().any(|mark| line.text.contains(mark));
    if brief.deleted.is_empty() || brief.deleted.iter().any(has_mark) {
        return None;
    }
    let values = brief
        .added
        .iter()
        .filter(|line| !is_condition(line))
        .filter_map(|line| {
            let (head, rest) = marks.iter().find_map(|mark| line.text.split_once(mark))?;
            let value = rest.split([',', ';', ')', '}']).next()?.trim();
            // The new part is the value, and not what it stands in for.
            let is_new = !brief.deleted.iter().any(|old| old.text.contains(value));
            shown(value).filter(|_| is_new && !is_sensitive(head))
        });
    sole(values).map(|value| format!("fall back to {value}"))
}

/// A new `if` whose body gives up.
fn guard(brief: &Brief) -> Option<String> {
    let [first, exit, ..] = &brief.added[..] else {
        return None;
    };
    let test =
        in_words(condition(first).filter(|_| brief.deleted.is_empty() && brief.added.len() <= 3)?)?;
    let is_error = exit.text.contains("Err") || exit.text.contains("errors.");
    match tokens(exit.text)
        .next()
        .filter(|_| exit.within.parent == first.text)?
    {
        "return" if is_error => Some(format!("return an error {test}")),
        "return" => Some(format!("return early {test}")),
        "continue" => Some(format!("skip an item {test}")),
        "break" => Some(format!("stop the loop {test}")),
        _ => None,
    }
}

/// One part that joins or leaves a condition.
fn clause(brief: &Brief) -> Option<String> {
    let (old, new) = changed_test(brief).map(|(old, new)| (clauses(old), clauses(new)))?;
    let gained: Vec<&str> = new
        .iter()
        .copied()
        .filter(|part| !old.contains(part))
        .collect();
    let lost: Vec<&str> = old
        .iter()
        .copied()
        .filter(|part| !new.contains(part))
        .collect();
    match (&gained[..], &lost[..]) {
        ([part], []) => Some(format!(
            "also check {}",
            shown(negated(part).unwrap_or(part))?
        )),
        ([], [part]) => Some(format!(
            "stop checking {}",
            shown(negated(part).unwrap_or(part))?
        )),

        _ => None,
    }
}

/// One new statement that sets a field.
fn assigned(brief: &Brief) -> Option<String> {
    let ([line], []) = (&brief.added[..], &brief.deleted[..]) else {
        return None;
    };
    let (target, value) = line.text.trim_end_matches(';').split_once(" = ")?;
    let is_field = is_path(target) && target.contains('.') && line.within.function.is_some();
    let name = Some(
        target
            .trim_start_matches("self.")
            .trim_start_matches("this."),
    )
    .filter(|_| is_field)?;
    Some(match value.to_lowercase().as_str() {
        "true" | "false" => format!("set {name} to {value}"),
        "nil" | "null" | "none" | "undefined" => format!("clear {name}"),
        _ => format!("set {name}"),
    })
}

/// Calls that are the only new names, or nearly so.
fn called(brief: &Brief) -> Option<String> {
    let (added, deleted) = (&brief.added, &brief.deleted);
    let is_statement = |line: &Line<'_>| {
        let callee = line.text.trim_start_matches("await ").split_once('(')?.0;
        let is_call =
            is_path(callee) && tokens(callee).any(is_telling) && line.within.function.is_some();
        is_call.then(|| {
            callee
                .trim_start_matches("self.")
                .trim_start_matches("this.")
                .to_owned()
        })
    };
    let statements = |lines: &[Line]| {
        lines
            .iter()
            .map(is_statement)
            .collect::<Option<Vec<_>>>()
            .map(distinct)
    };
    match statements(added).zip(statements(deleted)) {
        Some((new, old)) if old.is_empty() && new.len() <= 2 => {
            return Some(format!("call {}", list(new)));
        }
        Some((new, old)) if new.is_empty() && old.len() <= 2 => {
            return Some(format!("stop calling {}", list(old)));
        }
        _ => {}
    }
    let gained = only_on(added, deleted);
    let [name] = gained[..] else { return None };
    (is_called(name, added) && !deleted.is_empty()).then(|| format!("call {name}"))
}

/// One name or string that joins the lines, which may be laid out anew around it.
fn listed_item(brief: &Brief) -> Option<String> {
    let names = |lines: &[Line<'_>]| -> Vec<String> {
        lines
            .iter()
            .flat_map(|line| tokens(line.text))
            .filter(|token| token.contains(is_word_char))
            .map(str::to_owned)
            .collect()
    };
    let (mut gained, old) = (names(&brief.added), names(&brief.deleted));
    for name in &old {
        gained.remove(gained.iter().position(|other| other == name)?);
    }
    let name =
        sole(gained).filter(|name| is_quotable(name) && is_identifier(name) && !old.is_empty())?;
    let is_item = |line: &Line| line.text.trim_matches([',', '"', '\'', '|', ' ', ';']) == name;
    let is_harmless = !brief
        .lines()
        .any(|line| is_sensitive(line.text) || is_sensitive(line.within.parent));
    (brief.added.iter().any(is_item) && is_harmless).then(|| format!("include {name}"))
}

/// The one new `if` among the lines.
fn new_condition(brief: &Brief) -> Option<String> {
    let test = sole(
        brief
            .added
            .iter()
            .filter(|line| is_condition(line))
            .map(condition),
    )??;
    let is_new = !brief.deleted.iter().any(is_condition);
    let words = in_words(test).filter(|_| is_new)?;
    words
        .strip_prefix("when ")
        .map(|state| format!("handle the case where {state}"))
}

/// Lines that all give one name another value.
fn revalued(brief: &Brief) -> Option<String> {
    let key = sole(
        brief
            .lines()
            .map(|line| setting(line.text).map(|(key, _)| key)),
    )??;
    let is_value = brief
        .lines()
        .all(|line| line.text.ends_with(',') || line.within.function.is_none());
    let switch = |line: &Line<'_>| {
        ["true", "false"].into_iter().find(|state| {
            line.text
                .to_lowercase()
                .trim_end_matches([',', ';'])
                .ends_with(&format!(" {state}"))
        })
    };
    let (old, new) = (
        sole(brief.deleted.iter().map(switch)).flatten(),
        sole(brief.added.iter().map(switch)).flatten(),
    );
    (is_value && is_telling(key) && brief.added.len() == brief.deleted.len()).then(|| match new {
        Some(state) if old != new => assignment(key, old, state),
        _ => format!("change {key}"),
    })
}
