//! Rules for the type.

use super::{reshape, shared};
use crate::lint::Fix;
use crate::lint::rule::{Finding, Part, Probe, RULE, Rule, Takes, found};
use crate::lint::setting::{Level, When};
use crate::message::header;
use crate::text;

pub const TYPES: &[&str] = &[
    "build", "chore", "ci", "docs", "feat", "fix", "perf", "refactor", "revert", "style", "test",
    "task",
];

const TYPE: Rule = Rule {
    part: Part::Type,
    ..RULE
};

pub const RULES: &[Rule] = &[
    Rule {
        name: "type-empty",
        level: Level::Error,
        when: Some(When::Never),
        about: "The type is missing, as it is from any header that is not `type(scope): description`.",
        bad: "retry the upload",
        check: empty,
        ..TYPE
    },
    Rule {
        name: "type-case",
        level: Level::Error,
        when: Some(When::Always),
        takes: Takes::Cases(&["lower-case"]),
        about: "The type is in one of the given cases.",
        bad: "Fix: retry the upload",
        check: shared::letter_case,
        ..TYPE
    },
    Rule {
        name: "type-enum",
        level: Level::Error,
        when: Some(When::Always),
        takes: Takes::Names(TYPES),
        about: "The type is one of the given names.",
        bad: "bugfix: retry the upload",
        check: listed,
        ..TYPE
    },
    Rule {
        name: "type-max-length",
        takes: Takes::Number(None),
        about: "The type has at most this many characters.",
        example: "5",
        bad: "refactor: split the upload",
        check: shared::max_length,
        ..TYPE
    },
    Rule {
        name: "type-min-length",
        takes: Takes::Number(None),
        about: "The type has at least this many characters.",
        example: "3",
        bad: "ci: cache the build",
        check: shared::min_length,
        ..TYPE
    },
];

/// Serves the description too: a malformed header has neither.
pub fn empty(probe: &Probe) -> Vec<Finding> {
    match probe.message.header {
        Err(fault) if probe.is_never() => reshape::malformed(probe, fault),
        _ => shared::empty(probe),
    }
}

fn listed(probe: &Probe) -> Vec<Finding> {
    let (kind, names) = (probe.text(), probe.setting.list());
    let Ok(header) = &probe.message.header else {
        return Vec::new();
    };
    if kind.is_empty() || !probe.breaks(names.iter().any(|name| name == kind)) {
        return Vec::new();
    }
    if probe.is_never() {
        return found(
            probe.span(),
            format!("the type {} is not allowed here", text::quoted(kind)),
            None,
        );
    }
    // An unknown word before the colon, as in `parser: skip blanks`, most often names the scope.
    let from_change = || {
        let (guessed, _) = probe.guess_prefix(header.subject())?;
        let names_scope = header.scope().is_empty()
            && !TYPES.contains(&kind)
            && !kind.eq_ignore_ascii_case("wip");
        let scope = if names_scope {
            &kind.to_lowercase()
        } else {
            header.scope()
        };
        Some(Fix::Header(header::join(
            &guessed,
            scope,
            header.breaking,
            header.subject(),
        )))
    };
    let fix = reshape::type_meant(probe, kind)
        .and_then(|meant| probe.replace(probe.span(), &meant))
        .or_else(from_change);
    found(
        probe.span(),
        format!(
            "{} is not a type; use one of {}",
            text::quoted(kind),
            shared::listed(names)
        ),
        fix,
    )
}
