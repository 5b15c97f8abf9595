//! Finds the statements that come or go inside existing code.

use super::guards::test_of;
use super::places::{self, MAX_NAMES};
use super::{Candidates, Scene};
use crate::change::Class;
use crate::draft::facts::{Facts, Line};
use crate::draft::finding::{Action, Candidate, Finding, Noun, Thing};
use crate::draft::text::{is_path, is_quotable, quoted, setting, tokens, words};
use crate::draft::vocabulary::is_telling;

/// A change with more statements than this is about none of them.
const MAX_LINES: usize = 60;

#[rustfmt::skip]
const LOGGERS: &[&str] = &[
    "log.", "logger.", "logging.", "console.", "log::", "tracing::", "warn!", "debug!", "info!",
    "trace!", "print(", "dbg!", "slog.", "self.log", "this.log", "Log.", "_logger.",
];
/// Whether a line is in a function that comes or goes as a whole, and so is no edit of old code.
pub fn is_in_whole_function(line: &Line, facts: &Facts) -> bool {
    let mut symbols = facts.new_symbols.iter().chain(&facts.removed_symbols);
    symbols.any(|found| line.within.function == Some(found.symbol))
}

pub fn is_small(facts: &Facts) -> bool {
    facts.code().count() <= MAX_LINES && facts.main_class() == Class::Src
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
            .filter(|line| !is_in_whole_function(line, facts))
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
    // Under a new `if`, the condition is the point of the change.
    let mut new_lines = line.hunk.added.iter().map(|text| text.trim());
    let is_conditional =
        line.within.parent.starts_with("if") && new_lines.any(|text| text == line.within.parent);
    if !is_field || !is_path(name) || is_conditional || !line.hunk.deleted.is_empty() {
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
