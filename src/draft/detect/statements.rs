//! Finds the statements that come or go inside existing code.

use super::places::{self, MAX_NAMES};
use super::{Candidates, Scene, only_in};
use crate::change::Class;
use crate::change::language::{self, Trait};
use crate::draft::facts::{Facts, Line};
use crate::draft::finding::{Action, Candidate, Condition, Finding, Noun, Reaction, Thing};
use crate::draft::text::{
    distinct, is_identifier, is_path, is_quotable, is_word_char, quoted, setting, tokens, words,
};
use crate::draft::vocabulary::is_telling;

/// A change with more statements than this is about none of them.
const MAX_LINES: usize = 60;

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
#[rustfmt::skip]
const LOGGERS: &[&str] = &[
    "log.", "logger.", "logging.", "console.", "log::", "tracing::", "warn!", "debug!", "info!",
    "trace!", "print(", "dbg!", "slog.", "self.log", "this.log", "Log.", "_logger.",
];
/// Words of an import that are not the name of what it brings in.
#[rustfmt::skip]
const IMPORT_WORDS: &[&str] = &[
    "from", "import", "type", "self", "use", "pub", "include", "require", "require_relative",
    "source", "export", "part", "using",
];

fn is_small(facts: &Facts) -> bool {
    facts.code().count() <= MAX_LINES && facts.main_class() == Class::Src
}

/// `+if url is None:` `+    return None`: `handle missing url in fetch_page`.
pub fn guards<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    if !is_small(facts) {
        return Vec::new();
    }
    let old_tests: Vec<&str> = facts.old_code.iter().filter_map(test_of).collect();
    let mut candidates = Vec::new();
    for line in &facts.new_code {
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
fn test_of<'a>(line: &Line<'a>) -> Option<&'a str> {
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
    let is_flag = |name: &String| {
        words(name)
            .next()
            .is_some_and(|word| ["is", "has", "can", "should"].contains(&word))
            || name.ends_with("ed")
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
        && (3..=40).contains(&code.len())
        && code.matches('(').count() == code.matches(')').count()
        && quoted(code).all(|(text, _)| text.is_empty() || is_quotable(text))
}

/// `-log.debug("sending")` in `sendBatch`: `remove logging from sendBatch`. Also a call, a `catch`,
/// a `case`, a `throw` or an assignment.
pub fn simple<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    if !is_small(facts) {
        return Vec::new();
    }
    let read = |lines: &[Line<'a>], is_added| -> Vec<(Finding<'a>, Line<'a>)> {
        lines
            .iter()
            .filter_map(|line| Some((statement(line, is_added)?, *line)))
            .collect()
    };
    let mut candidates: Vec<Candidate> = Vec::new();
    for (own, other, is_added) in [
        (&facts.new_code, &facts.old_code, true),
        (&facts.old_code, &facts.new_code, false),
    ] {
        let (found, opposite) = (read(own, is_added), read(other, is_added));
        for (finding, line) in &found {
            let is_known = candidates.iter().any(|known| known.finding == *finding);
            if is_known
                || opposite.iter().any(|(other, _)| other == finding)
                || is_mentioned(finding, other)
            {
                continue;
            }
            let alike = found
                .iter()
                .filter(|(other, _)| other == finding)
                .map(|(_, line)| line);
            let is_part = |inner: &&Line| {
                alike.clone().any(|line| {
                    std::ptr::eq(inner.hunk, line.hunk)
                        && (inner.text == line.text || inner.within.parent == line.text)
                })
            };
            // A `catch` brings its `try`, and indents the lines between them.
            let share = match finding {
                Finding::Edited(Action::Catch, _) => facts.share_of_hunk(line.file, line.hunk),
                _ => facts.share_of_lines(own.iter().filter(is_part)),
            };
            candidates.push(
                finding
                    .clone()
                    .explaining(share, Class::Src)
                    .at(places::of_lines(alike)),
            );
        }
    }
    candidates.sort_by(|a, b| b.explains.total_cmp(&a.explains));
    candidates.truncate(MAX_NAMES);
    candidates
}

/// Whether the other side of the change has the name too, so that it was only rewritten.
fn is_mentioned(finding: &Finding, lines: &[Line]) -> bool {
    let Finding::Edited(_, thing) = finding else {
        return false;
    };
    let last_parts = thing
        .names
        .iter()
        .filter_map(|name| name.rsplit('.').next());
    last_parts.into_iter().any(|name| {
        lines
            .iter()
            .any(|line| tokens(line.text).any(|token| token == name))
    })
}

fn statement<'a>(line: &Line, is_added: bool) -> Option<Finding<'a>> {
    let text = line.text.trim_start_matches("} ").trim_end_matches(';');
    let edited = |action, noun, name: &str| Some(Finding::Edited(action, Thing::named(noun, name)));
    if LOGGERS.iter().any(|start| text.starts_with(start)) {
        let is_warning = text.split('(').next()?.to_lowercase().contains("warn");
        let logging = Thing::unnamed(
            if is_warning {
                Noun::Warning
            } else {
                Noun::Logging
            },
            1,
        );
        return Some(if is_added {
            Finding::Added(logging)
        } else {
            Finding::Removed(logging)
        });
    }
    line.within.function?;
    if let Some(callee) = callee(text) {
        return edited(
            if is_added {
                Action::Call
            } else {
                Action::StopCalling
            },
            Noun::Name,
            callee,
        );
    }
    let mut error_names = tokens(text).filter(|token| {
        words(token).count() > 1 && (token.ends_with("Error") || token.ends_with("Exception"))
    });
    match tokens(text).next()? {
        "if" if !is_added => {
            let name = tokens(test_of(line)?)
                .filter(|token| is_telling(token))
                .last()?;
            (!line.hunk.added.iter().any(|new| new.contains(name)))
                .then(|| Finding::Removed(Thing::named(Noun::Check, name)))
        }
        _ if !is_added => None,
        "catch" | "except" | "rescue" => edited(
            Action::Catch,
            Noun::Name,
            error_names.next().unwrap_or_default(),
        ),
        "throw" | "raise" => edited(Action::Throw, Noun::Name, error_names.next()?),
        "defer" => edited(
            Action::Close,
            Noun::Name,
            text.strip_prefix("defer ")?.strip_suffix(".Close()")?,
        ),
        _ if let Some(label) = case_label(line) => edited(Action::Handle, Noun::Value, label),
        _ => assignment(line),
    }
}

/// What a statement calls, if the call is all that it does.
fn callee(text: &str) -> Option<&str> {
    let (callee, _) = text.trim_start_matches("await ").split_once('(')?;
    let callee = callee
        .trim_start_matches("self.")
        .trim_start_matches("this.");
    let is_telling = callee.rsplit('.').next().is_some_and(is_telling);
    (is_path(callee) && is_telling && !text.ends_with([',', '{'])).then_some(callee)
}

/// The label of a `case`, or the pattern of an arm of a `match`.
fn case_label<'a>(line: &Line<'a>) -> Option<&'a str> {
    let label = match line.text.strip_prefix("case ") {
        Some(rest) => rest.rsplit_once(':')?.0,
        None if line.within.parent.contains("match ") => line.text.split_once(" => ")?.0,
        None => return None,
    };
    match quoted(label).next() {
        Some((text, _)) => is_quotable(text).then_some(text),
        None => tokens(label.split(['(', '{']).next()?)
            .last()
            .filter(|name| is_telling(name)),
    }
}

/// `user.seen = true`, or `timeout: 5,` among a call's arguments.
fn assignment<'a>(line: &Line) -> Option<Finding<'a>> {
    let (target, value) = setting(line.text)?;
    let name = target
        .trim_start_matches("self.")
        .trim_start_matches("this.");
    let is_field = target.contains('.') || line.text.ends_with(',');
    if !is_field || !is_path(name) || !line.hunk.deleted.is_empty() {
        return None;
    }
    Some(match value.to_lowercase().as_str() {
        "true" | "false" => Finding::Set {
            name: name.to_owned(),
            old: None,
            new: value.to_owned(),
        },
        "nil" | "null" | "none" | "undefined" => {
            Finding::Edited(Action::Clear, Thing::named(Noun::Name, name))
        }
        _ => Finding::Edited(Action::Set, Thing::named(Noun::Name, name)),
    })
}

/// `+import sys` and nothing else: `import sys in app`.
pub fn imports<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    let is_import = |line: &&Line| line.is_import && line.file.class == facts.main_class();
    let (added, deleted) = (
        facts.added.iter().filter(is_import),
        facts.deleted.iter().filter(is_import),
    );
    let lines = added.clone().chain(deleted.clone());
    if facts.code().next().is_some() || lines.clone().next().is_none() || facts.is_formatting() {
        return Vec::new();
    }
    let is_passed_on = |line: &&Line| line.text.starts_with("pub use ");
    let names = |lines: &mut dyn Iterator<Item = &Line<'a>>| {
        distinct(lines.take(200).flat_map(imported_names))
    };
    let (after, before) = (names(&mut added.clone()), names(&mut deleted.clone()));
    let (new, old) = (only_in(&after, &before), only_in(&before, &after));
    let passed_on = only_in(
        &names(&mut added.filter(is_passed_on)),
        &names(&mut deleted.filter(is_passed_on)),
    );
    let finding = match (passed_on.len(), new.len(), old.len()) {
        (1..=MAX_NAMES, _, 0) => {
            Finding::Edited(Action::Reexport, Thing::all(Noun::Name, passed_on))
        }
        (0, 1..=MAX_NAMES, 0) => Finding::Edited(Action::Import, Thing::all(Noun::Name, new)),
        (0, 0, 1..=2) => Finding::Removed(Thing::all(Noun::Import, old)),
        (0, 0, count @ 3..) => Finding::Removed(Thing::unnamed(Noun::Import, count)),
        (0, 1, 1) => Finding::Replaced {
            old: Thing::all(Noun::Import, old),
            new: Thing::all(Noun::Name, new),
        },
        _ => Finding::Edited(Action::Update, Thing::unnamed(Noun::Import, 2)),
    };
    let place = places::file_of_lines(lines.clone());
    vec![
        finding
            .explaining(facts.share_of_lines(lines), facts.main_class())
            .at(place),
    ]
}

/// What an import brings in: the last name of each of its items, or else its quoted module.
fn imported_names<'a>(line: &Line<'a>) -> Vec<&'a str> {
    if line.text.starts_with("package ") || line.text.starts_with("namespace ") {
        return Vec::new();
    }
    let code = line
        .text
        .trim_start_matches('#')
        .split(['"', '\'', '#'])
        .next()
        .unwrap_or_default();
    let code = code.split("//").next().unwrap_or_default();
    let items = code.split_once("import ").map_or(code, |(_, items)| items);
    let is_name = |word: &&str| word.contains(char::is_alphabetic) && !IMPORT_WORDS.contains(word);
    let last_name = |item: &'a str| {
        item.split(" as ")
            .next()?
            .rsplit(|c| " {}()<>;:\\".contains(c))
            .find(is_name)
    };
    let names: Vec<&str> = items.split(',').filter_map(last_name).collect();
    if names.is_empty() {
        return quoted(line.text)
            .map(|(module, _)| module)
            .take(1)
            .collect();
    }
    names
}
