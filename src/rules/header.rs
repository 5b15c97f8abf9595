//! Rules for the whole first line.

use super::rule::{Finding, Part, RULE, Rule, RuleContext, Takes, found};
use super::setting::{Level, When};
use super::{Fix, RuleId, length, reshape, shared};
use crate::message::sections;

const HEADER: Rule = Rule {
    part: Part::Header,
    ..RULE
};

pub const RULES: &[Rule] = &[
    Rule {
        id: RuleId::HeaderTrim,
        level: Level::Error,
        about: "The header has no white space at either end.",
        bad: " fix: retry the upload",
        check: trim,
        ..HEADER
    },
    Rule {
        id: RuleId::HeaderBreakingChange,
        level: Level::Error,
        when: Some(When::Never),
        about: "The header starts with `BREAKING CHANGE:`. That belongs in the footer; a header uses `!`.",
        good: "feat!: drop v1",
        bad: "BREAKING CHANGE: drop v1",
        check: breaking_change,
        ..HEADER
    },
    Rule {
        id: RuleId::HeaderCase,
        when: Some(When::Always),
        takes: Takes::Cases(&["lower-case"]),
        about: "The header is in one of the given cases.",
        bad: "fix: retry the Upload",
        check: letter_case,
        ..HEADER
    },
    Rule {
        id: RuleId::HeaderFullStop,
        when: Some(When::Never),
        takes: Takes::Text("."),
        about: "The header ends with the given character.",
        bad: "fix: retry the upload.",
        check: shared::plain_full_stop,
        ..HEADER
    },
    Rule {
        id: RuleId::HeaderMaxLength,
        level: Level::Error,
        takes: Takes::Number(Some(100)),
        about: "The header has at most this many characters.",
        example: "30",
        bad: "fix: retry the upload after a timeout",
        check: length::max_length,
        ..HEADER
    },
    Rule {
        id: RuleId::HeaderMinLength,
        takes: Takes::Number(None),
        about: "The header has at least this many characters.",
        example: "15",
        bad: "fix: retry",
        check: length::min_length,
        ..HEADER
    },
    Rule {
        id: RuleId::HeaderPattern,
        when: Some(When::Always),
        takes: Takes::Pattern,
        about: "The given regex matches somewhere in the header.",
        example: r#"{ when = "never", value = '(?i)\bwip\b' }"#,
        bad: "fix: retry the upload (WIP)",
        check: shared::pattern,
        ..HEADER
    },
];

/// As in commitlint, a header that does not start with an ASCII letter has no case.
fn letter_case(context: &RuleContext) -> Vec<Finding> {
    if !context
        .text()
        .starts_with(|c: char| c.is_ascii_alphabetic())
    {
        return Vec::new();
    }
    shared::letter_case(context)
}

fn trim(context: &RuleContext) -> Vec<Finding> {
    let line = context.text();
    let (start, end) = (line.len() - line.trim_start().len(), line.trim_end().len());
    let fix = || Some(Fix::Header(line.trim().to_owned()));
    if start > 0 {
        found(
            0..start,
            "the header must not start with white space",
            fix(),
        )
    } else if end < line.len() {
        found(
            end..line.len(),
            "the header must not end with white space",
            fix(),
        )
    } else {
        Vec::new()
    }
}

fn breaking_change(context: &RuleContext) -> Vec<Finding> {
    match sections::breaking_note(context.text()) {
        Some(_) if context.is_never() => reshape::breaking_header(context),
        None if !context.is_never() => {
            found(0..0, "the header must start with `BREAKING CHANGE:`", None)
        }
        _ => Vec::new(),
    }
}
