//! Rules for the text between the header and the first footer.

use super::rule::{Finding, Part, RULE, Rule, RuleContext, Takes, found};
use super::setting::{Level, When};
use super::{Fix, RuleId, length, shared};

const BODY: Rule = Rule {
    part: Part::Body,
    good: "fix: retry the upload\n\nthe proxy drops idle links",
    ..RULE
};

pub const RULES: &[Rule] = &[
    Rule {
        id: RuleId::BodyLeadingBlank,
        level: Level::Error,
        when: Some(When::Always),
        about: "A blank line follows the header. Without it, git takes the next line for part of the subject.",
        bad: "fix: retry the upload\nthe proxy drops idle links",
        check: leading_blank,
        ..BODY
    },
    Rule {
        id: RuleId::BodyEmpty,
        when: Some(When::Never),
        about: "The body is missing.",
        bad: "fix: retry the upload",
        check: shared::empty,
        ..BODY
    },
    Rule {
        id: RuleId::BodyCase,
        when: Some(When::Always),
        takes: Takes::Cases(&["lower-case"]),
        about: "The body is in one of the given cases.",
        bad: "fix: retry the upload\n\nThe proxy drops idle links",
        check: shared::letter_case,
        ..BODY
    },
    Rule {
        id: RuleId::BodyFullStop,
        when: Some(When::Never),
        takes: Takes::Text("."),
        about: "The body ends with the given character.",
        bad: "fix: retry the upload\n\nthe proxy drops idle links.",
        check: shared::plain_full_stop,
        ..BODY
    },
    Rule {
        id: RuleId::BodyMaxLineLength,
        level: Level::Error,
        takes: Takes::Number(Some(100)),
        about: "Each line of the body has at most this many characters, unless it holds a URL.",
        example: "30",
        bad: "fix: retry the upload\n\nthe proxy drops idle links after a minute",
        check: length::max_line_length,
        ..BODY
    },
    Rule {
        id: RuleId::BodyMaxLength,
        takes: Takes::Number(None),
        about: "The body has at most this many characters.",
        example: "30",
        bad: "fix: retry the upload\n\nthe proxy drops idle links\nafter a minute",
        check: length::max_length,
        ..BODY
    },
    Rule {
        id: RuleId::BodyMinLength,
        takes: Takes::Number(None),
        about: "A body, where there is one, has at least this many characters.",
        example: "20",
        bad: "fix: retry the upload\n\nproxy",
        check: length::min_length,
        ..BODY
    },
    Rule {
        id: RuleId::BodyPattern,
        when: Some(When::Always),
        takes: Takes::Pattern,
        about: "The given regex matches somewhere in the body, where there is one. With `(?m)`, `^` and `$` match at \
                each line.",
        example: r#"{ when = "never", value = 'TODO' }"#,
        bad: "fix: retry the upload\n\nTODO explain why",
        check: shared::pattern,
        ..BODY
    },
];

fn leading_blank(context: &RuleContext) -> Vec<Finding> {
    let start = context.message.header_line.len() + 1;
    let second = context
        .message
        .text
        .get(start..)
        .and_then(|rest| rest.split('\n').next());
    match second {
        Some(line) if !context.is_never() && !line.is_empty() => found(
            start..start + line.len(),
            "leave a blank line under the subject",
            Some(Fix::BlankLine),
        ),
        Some("") if context.is_never() && !context.text().is_empty() => found(
            start..start,
            "no blank line is allowed under the subject",
            None,
        ),
        _ => Vec::new(),
    }
}
